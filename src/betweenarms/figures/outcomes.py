"""The one place where a type of outcome picks its figure."""

from collections.abc import Callable, Sequence
from typing import Any

from betweenarms.analysis.comparison import Comparison
from betweenarms.endpoints.longitudinal.histories import OccupancySummary
from betweenarms.endpoints.ordinal import OrdinalSummary
from betweenarms.endpoints.spread import SpreadSummary
from betweenarms.endpoints.summary import Summary
from betweenarms.endpoints.survival.outcome import SurvivalSummary
from betweenarms.figures.distributions import distributions
from betweenarms.figures.figure import Figure
from betweenarms.figures.ordinal_shift import ordinal_shift
from betweenarms.figures.state_occupancy import state_occupancy
from betweenarms.figures.survival.kaplan_meier import kaplan_meier

_FOR_ALL: dict[type[Summary], Callable[..., Figure]] = {SurvivalSummary: kaplan_meier}
_FOR_EACH: dict[type[Summary], Callable[..., Figure]] = {
    OrdinalSummary: ordinal_shift,
    SpreadSummary: distributions,
    OccupancySummary: state_occupancy,
}


def outcome_figures(results: Sequence[Comparison], **look: Any) -> list[Figure]:
    """The picture of an endpoint's outcome: one with a panel for each treatment, one for each, or none."""
    kind = type(results[0].summary)
    if kind in _FOR_ALL:
        return [_FOR_ALL[kind](results, **look)]
    return [_FOR_EACH[kind](result, **look) for result in results if kind in _FOR_EACH]
