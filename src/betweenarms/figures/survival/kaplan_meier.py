"""Two curves, and between them the band for their difference."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Unpack

import numpy as np
import pandas as pd

from betweenarms.analysis.comparison import Comparison
from betweenarms.errors import InputError
from betweenarms.figures.figure import Figure, ThemeLike
from betweenarms.figures.keywords import shows_options
from betweenarms.figures.layout.axis import Axis, time_axis
from betweenarms.figures.layout.effects import with_unit
from betweenarms.figures.layout.frame import heading
from betweenarms.figures.layout.grid import columns_for, grid
from betweenarms.figures.layout.key import Meaning, key
from betweenarms.figures.layout.page import Ink
from betweenarms.figures.layout.sheet import DOTTED, Sheet
from betweenarms.figures.survival.curve_panel import CurvePanel
from betweenarms.figures.survival.traces import Traces
from betweenarms.prose import curves as prose
from betweenarms.prose.formatter import ResultFormatter, time_unit
from betweenarms.style.options import CurveKeywords, CurveOptions
from betweenarms.style.theme import Theme

_CROWDED = 0.7  # Falling curves that stay above this get an axis that starts above 0.


@shows_options(CurveOptions)
def kaplan_meier(
    result: Comparison | Sequence[Comparison],
    *,
    theme: ThemeLike = None,
    width: float | None = None,
    **options: Unpack[CurveKeywords],
) -> Figure:
    """Draw survival or cumulative incidence in two arms, with one band for their difference.

    An option that is not given here is taken from the endpoint's `kaplan_meier`, if that has it.

    Parameters
    ----------
    result
        A time-to-event result from `trial.compare`. A list from `trial.compare_each` gives a panel for each
        treatment.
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
    rising
        Draw the share with the event. Curves with competing events always rise.
    difference
        Add a panel of the difference over time.
    band
        A simultaneous band holds for all drawn times at once. It is simulated, with a fixed seed.
    end
        Where the curves stop: by default, when an arm is down to a tenth. "none" draws all follow-up.
    censor_marks
        Mark censored patients on the curves.
    medians
        Print the medians, with a guide to each that is reached.
    counts
        Running totals to print under the numbers at risk.
    arm_bands
        Draw each arm's own interval in place of the band for the difference.
    inset
        Draw the full 0 to 100% axis, with the same curves enlarged in an inset.
    x_title
        The title of the time axis, in place of "Time since randomization" and its unit.
    y_title
        The title of the vertical axis, in place of the usual one.

    Returns
    -------
    Figure
        Its axes are "curves" and "at_risk", with "difference" and "inset" if they are asked for.

    Examples
    --------
    >>> result = trial.compare(ba.TimeToEvent("Overall survival", time="years", event="died"))
    >>> ba.kaplan_meier(result, difference=True, width=89).save("figure1.pdf")
    """
    theme = Theme.of(theme)
    results = list(result) if isinstance(result, Sequence) else [result]
    comparisons = [Traces.of(result, options) for result in results]
    endpoints = {(result.endpoint.name, result.selection) for result in results}
    if len(endpoints) != 1 or len({result.arms for result in results}) < len(results):
        raise InputError(
            "kaplan_meier draws one endpoint, with each treatment once. Join other results with `panels`."
        )
    panels = _panels(comparisons, theme)
    formatters, ends = [panel.formatter for panel in panels], [traces.end for traces in comparisons]
    chosen = comparisons[0].options

    def explain(sheet: Sheet) -> None:
        band = Meaning(prose.band_key(formatters[0], chosen), Ink(fill=theme.band))
        end = Meaning(prose.ending(formatters[0], chosen, ends), sheet.rule(theme.muted, DOTTED))
        if sheet.notes:  # The caption always says as much.
            key(sheet, [band, end])

    def draw(sheet: Sheet) -> None:
        if population := results[0].selection:
            heading(sheet, theme.say("figures.kaplan_meier.population", population=population))
        named = {panel.traces.result.arms[1].name: panel for panel in panels}
        lettered = all(len(name) > 1 for name in named)  # A panel B that shows arm C would confuse.
        grid(sheet, named, columns_for(sheet, len(panels)), lettered=lettered, footer=explain)

    def numbers() -> pd.DataFrame:
        return pd.concat([traces.table() for traces in comparisons], ignore_index=True)

    caption = prose.caption(formatters, comparisons[0].summary, chosen, ends, panels[0].y.low)
    rows = [row for traces in comparisons for row in traces.rows()]
    return Figure("kaplan_meier", draw, caption, numbers, theme, width, rows, options=chosen)


def _panels(comparisons: list[Traces], theme: Theme) -> list[CurvePanel]:
    """Make a panel for each comparison, all on the same axes."""
    first = comparisons[0]
    unit = first.result.endpoint.time_unit
    x_title = first.options.x_title or with_unit(
        theme, theme.say("figures.kaplan_meier.time"), time_unit(unit)
    )
    x = time_axis(max(traces.end for traces in comparisons), unit, x_title)
    close_up = _vertical_axis(comparisons, theme.text(first.title))
    y = replace(close_up, low=0, high=1, steps=()) if first.options.inset else close_up
    differences = np.concatenate([[0], *(np.ravel(traces.difference) for traces in comparisons)])
    difference_axis = Axis.around(differences, theme.text(first.difference_title), percent=True)
    arms = [arm for traces in comparisons for arm in traces.result.arms]
    return [
        CurvePanel(traces, ResultFormatter(traces.result, theme), x, y, close_up, difference_axis, arms)
        for traces in comparisons
    ]


def _vertical_axis(comparisons: list[Traces], title: str) -> Axis:
    """Return the smallest usual axis that holds every curve and band."""
    drawn = np.concatenate([np.ravel([*traces.values, *traces.shading]) for traces in comparisons])
    low, high = max(float(np.nanmin(drawn)), 0), min(float(np.nanmax(drawn)), 1)
    if comparisons[0].rising:
        return Axis(0, min(1.15 * high, 1) or 1, title, percent=True).rounded()
    floor = 1 - 1.35 * (1 - low) if _CROWDED < low < 1 else 0
    return Axis(floor, 1, title, percent=True).rounded()
