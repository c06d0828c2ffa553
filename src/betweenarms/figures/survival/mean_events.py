"""Each arm's mean number of recurrent events over time, with the band for their difference."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, Unpack

import numpy as np
import pandas as pd

from betweenarms.analysis.comparison import Comparison
from betweenarms.arrays import Floats
from betweenarms.endpoints.recurrent.endpoint import RecurrentEvents
from betweenarms.endpoints.recurrent.outcome import RecurrenceSummary
from betweenarms.figures.arms import ArmResults
from betweenarms.figures.figure import Figure, ThemeLike
from betweenarms.figures.layout.axis import Axis
from betweenarms.figures.layout.frame import heading
from betweenarms.figures.layout.grid import columns_for, grid
from betweenarms.figures.layout.key import key
from betweenarms.figures.layout.sheet import Sheet
from betweenarms.figures.survival.axes import CurveAxes, shared_time_axis, stops
from betweenarms.figures.survival.curve_panel import CurvePanel
from betweenarms.figures.survival.kaplan_meier import meanings
from betweenarms.figures.survival.traces import Traces
from betweenarms.prose.curves import mean_events_caption
from betweenarms.signatures import shows_options
from betweenarms.style.options import CurveOptions, MeanEventKeywords, MeanEventOptions
from betweenarms.style.theme import Theme


class _MeanTraces(Traces):
    """The drawn values of curves that are counts, and so are neither turned over nor held below 1."""

    @property
    def rising(self) -> bool:
        return True

    @cached_property
    def difference(self) -> Floats:
        estimate, se = self.summary.curves.difference(self.times)
        return np.asarray(estimate + np.array([[0], [-1], [1]]) * self._critical * se)

    def _shown(self, free: Any) -> Floats:
        return np.asarray(free, float)


@shows_options(MeanEventOptions)
def mean_events(
    results: Comparison | Sequence[Comparison],
    *,
    theme: ThemeLike = None,
    width: float | None = None,
    **options: Unpack[MeanEventKeywords],
) -> Figure:
    """Draw the mean number of events per patient in two arms, with one band for their difference.

    Parameters
    ----------
    results
        A recurrent-events result from `trial.compare`. A list from `trial.compare_each` gives a panel for
        each treatment.
    theme
        A `Theme`, the name of a built-in one, or the path of a theme's file.
    width
        The printed width in mm. The default is the theme's.
    title
        A heading to print over the figure.
    marks
        Your own reference lines, shaded periods and notes.
    notes
        Explain bands and lines in a key under the figure. False moves those sentences to the caption.
    difference
        Add a panel of the difference over time.
    band
        Draw the band for the difference, or "none".
    end
        Where the curves stop: by default, when an arm is down to a tenth. "none" draws all follow-up.
    x_title
        The title of the time axis, in place of "Time since randomization" and its unit.
    y_title
        The title of the vertical axis, in place of the usual one.
    x_ticks
        The times of the ticks and the numbers at risk, or the distance between them.

    Returns
    -------
    Figure
        Its axes are "curves" and "at_risk", with "difference" if that is asked for.

    Examples
    --------
    >>> admissions = ba.RecurrentEvents("Admissions", time="months", event="admitted", better="lower")
    >>> ba.mean_events(trial.compare(admissions)).save("admissions.pdf")
    """
    compared = ArmResults.of(results, theme, "mean_events", RecurrentEvents)
    first = compared.formatters[0]
    chosen = MeanEventOptions.of(first.comparison.endpoint).but(**options)
    of_curves = CurveOptions(**chosen.given)
    comparisons = [
        _MeanTraces(result, result.summary, of_curves)
        for result in compared.results
        if isinstance(result.summary, RecurrenceSummary)
    ]
    axes, ends = _axes(comparisons, first.theme), [traces.end for traces in comparisons]
    arms = [arm for result in compared.results for arm in result.arms]
    panels = {traces.result.arms[1].name: CurvePanel([traces], axes, arms) for traces in comparisons}

    def explain(sheet: Sheet) -> None:
        if sheet.notes:  # The caption always says as much.
            key(sheet, meanings(sheet, first, of_curves, ends, []))

    def draw(sheet: Sheet) -> None:
        if population := first.comparison.selection:
            heading(sheet, first.theme.say("figures.kaplan_meier.population", population=population))
        lettered = all(len(name) > 1 for name in panels)
        grid(sheet, panels, columns_for(sheet, len(panels)), lettered=lettered, footer=explain)

    def numbers() -> pd.DataFrame:
        times = tuple(stops(first.comparison, axes.x))
        return pd.concat(
            (replace(traces, also_at=times).table() for traces in comparisons), ignore_index=True
        )

    caption = mean_events_caption(compared.formatters, of_curves, ends)
    rows = [row for traces in comparisons for row in traces.rows()]
    return Figure("mean_events", draw, caption, numbers, first.theme, width, rows, options=chosen)


def _axes(comparisons: Sequence[Traces], theme: Theme) -> CurveAxes:
    first = comparisons[0]
    title = first.options.y_title or theme.say("recurrent.figure.axis", endpoint=first.result.endpoint.name)
    heights = np.concatenate([np.ravel(part) for each in comparisons for part in (each.values, each.shading)])
    y = Axis(0, 1.1 * float(np.nanmax(heights)) or 1, title).rounded()
    differences = np.concatenate([[0], *(np.ravel(traces.difference) for traces in comparisons)])
    difference = Axis.around(differences, theme.say("recurrent.figure.difference_axis"))
    return CurveAxes(shared_time_axis(comparisons, theme), y, y, difference)
