"""The one place where a type of outcome picks its figure. To add one, add a line to `_FIGURES`."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from betweenarms.analysis.cluster_points import has_pairs
from betweenarms.analysis.comparison import Comparison
from betweenarms.analysis.result import Result
from betweenarms.endpoints.binary import Binary
from betweenarms.endpoints.continuous import Continuous
from betweenarms.endpoints.endpoint import Endpoint
from betweenarms.endpoints.hierarchical.outcome import WinSummary
from betweenarms.endpoints.longitudinal.histories import OccupancySummary
from betweenarms.endpoints.ordinal import OrdinalSummary
from betweenarms.endpoints.recurrent.outcome import RecurrenceSummary
from betweenarms.endpoints.repeated.summary import TrajectorySummary
from betweenarms.endpoints.spread import SpreadSummary
from betweenarms.endpoints.summary import Summary
from betweenarms.endpoints.survival.outcome import SurvivalSummary
from betweenarms.figures.changes import cumulative_distributions, waterfall
from betweenarms.figures.clusters import clusters
from betweenarms.figures.distributions import distributions
from betweenarms.figures.figure import Figure, ThemeLike
from betweenarms.figures.ordinal_shift import ordinal_shift
from betweenarms.figures.paired import paired
from betweenarms.figures.repeated.missingness import missingness
from betweenarms.figures.repeated.trajectory import trajectory
from betweenarms.figures.shares import shares
from betweenarms.figures.state_occupancy import state_occupancy
from betweenarms.figures.survival.kaplan_meier import kaplan_meier
from betweenarms.figures.survival.mean_events import mean_events
from betweenarms.figures.wins import wins


class _OutcomeFigure(NamedTuple):
    draw: Callable[..., Figure]
    has_panels: bool = False
    """Whether it takes a list of results, and draws a panel for each treatment."""


_FIGURES: dict[type[Summary | Endpoint], _OutcomeFigure] = {
    Binary: _OutcomeFigure(shares, has_panels=True),
    SurvivalSummary: _OutcomeFigure(kaplan_meier, has_panels=True),
    RecurrenceSummary: _OutcomeFigure(mean_events, has_panels=True),
    WinSummary: _OutcomeFigure(wins),
    OrdinalSummary: _OutcomeFigure(ordinal_shift),
    SpreadSummary: _OutcomeFigure(distributions),
    OccupancySummary: _OutcomeFigure(state_occupancy),
    TrajectorySummary: _OutcomeFigure(trajectory, has_panels=True),
}


def outcome_figures(
    results: Sequence[Comparison], *, theme: ThemeLike = None, width: float | None = None
) -> list[Figure]:
    """Draw one endpoint's outcome, given a result for each treatment. Some types have no figure."""
    kinds = (type(results[0].summary), *type(results[0].endpoint).__mro__)
    figure = next((_FIGURES[kind] for kind in kinds if kind in _FIGURES), None)
    if figure is None:
        return []
    if figure.has_panels:
        drawn = [figure.draw, missingness] if any(map(_has_missed_visits, results)) else [figure.draw]
        return [draw(results, theme=theme, width=width) for draw in drawn]
    return [figure.draw(result, theme=theme, width=width) for result in results]


def _has_missed_visits(result: Comparison) -> bool:
    return isinstance(result.summary, TrajectorySummary) and not result.summary.patterns.all()


def design_figures(
    results: Sequence[Comparison], *, theme: ThemeLike = None, width: float | None = None
) -> list[tuple[Figure, Comparison]]:
    """Draw the clusters of a cluster trial or the pairs of a crossover, each with its first comparison."""
    grouped = [result for result in results if isinstance(result, Result) and result.sample.grouping]
    grouped = [result for result in grouped if result.sample.outcome.observations is not None]
    if grouped and grouped[0].patients.people is None:
        return [(clusters(grouped, theme=theme, width=width), grouped[0])]
    pairs = [result for result in grouped if isinstance(result.endpoint, Continuous) and has_pairs(result)]
    return [(paired(result, theme=theme, width=width), result) for result in pairs]


def requested_figures(
    results: Sequence[Comparison], *, theme: ThemeLike = None, width: float | None = None
) -> list[Figure]:
    """Draw the further figures that an endpoint asks for, each under a key of the figure's name."""
    return [
        draw(results, theme=theme, width=width)
        for draw in (waterfall, cumulative_distributions)
        if getattr(results[0].endpoint, draw.__name__, False)
    ]
