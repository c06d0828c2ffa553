"""A continuous outcome patient by patient: as a waterfall, and as cumulative distributions."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Unpack

import numpy as np
import pandas as pd

from betweenarms.analysis.changes import MOST_RANKS, Changes
from betweenarms.analysis.comparison import Comparison
from betweenarms.arrays import Floats
from betweenarms.endpoints.continuous import Continuous
from betweenarms.figures.arms import ArmResults
from betweenarms.figures.figure import Figure, ThemeLike
from betweenarms.figures.layout.axis import Axis
from betweenarms.figures.layout.effects import with_unit
from betweenarms.figures.layout.frame import framed, heading, x_axis
from betweenarms.figures.layout.key import Meaning, key
from betweenarms.figures.layout.page import Box, Ink
from betweenarms.figures.layout.plot import Plot, stepped
from betweenarms.figures.layout.sheet import Sheet
from betweenarms.prose.formatter import ResultFormatter
from betweenarms.prose.outcomes import changes_caption
from betweenarms.signatures import shows_options
from betweenarms.style.options import ChangeKeywords, ChangeOptions, CumulativeOptions, WaterfallOptions

_NARROWEST_BAR = 1.2  # In points. Narrower bars have no gaps, and are drawn as one outline.


@shows_options(WaterfallOptions)
def waterfall(
    results: Comparison | Sequence[Comparison],
    *,
    theme: ThemeLike = None,
    width: float | None = None,
    **options: Unpack[ChangeKeywords],
) -> Figure:
    """Draw a bar for each patient's change from baseline, in order from the worst to the best in each arm.

    An option that is not given here is taken from the endpoint's `waterfall`, if that has it.

    Parameters
    ----------
    results
        A continuous result from `trial.compare`, or one endpoint's results from `trial.compare_each`.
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
    values
        What to draw. The default is the change if the endpoint has a `baseline`, and else the outcome.
    limits
        The ends of the axis of the values. A percentage is a share here, so that 30% is 0.3.
    axis_title
        The title of that axis, in place of the usual one.

    Returns
    -------
    Figure
        It has a plot for each arm, such as "Placebo/waterfall".

    Examples
    --------
    >>> ba.waterfall(result, values="percent", marks={"y": -0.3, "label": "Response"})
    """
    arms = ArmResults.of(results, theme, "waterfall", Continuous)
    chosen = WaterfallOptions.of(arms.results[0].endpoint).but(**options)
    changes, first = [Changes.of(*side, chosen.values) for side in arms.sides], arms.formatters[0]
    rising = first.comparison.toward_benefit > 0

    def numbers() -> pd.DataFrame:
        columns = (
            {"arm": arm.arm.name, "rank": arm.ranks + 1, arm.quantity: arm.values[arm.ranks]}
            for arm in changes
        )
        return pd.concat(map(pd.DataFrame, columns), ignore_index=True)

    draw = partial(_waterfalls, first, changes, _axis(first, changes, chosen), rising)
    caption = changes_caption("waterfall", arms.formatters, changes)
    return Figure("waterfall", draw, caption, numbers, first.theme, width, options=chosen)


@shows_options(CumulativeOptions)
def cumulative_distributions(
    results: Comparison | Sequence[Comparison],
    *,
    theme: ThemeLike = None,
    width: float | None = None,
    **options: Unpack[ChangeKeywords],
) -> Figure:
    """Draw, for each arm, the share of patients whose change from baseline is at or below each value.

    An option that is not given here is taken from the endpoint's `cumulative_distributions`, if that has it.

    Parameters
    ----------
    results
        A continuous result from `trial.compare`, or one endpoint's results from `trial.compare_each`.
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
    values
        What to draw. The default is the change if the endpoint has a `baseline`, and else the outcome.
    limits
        The ends of the axis of the values. A percentage is a share here, so that 30% is 0.3.
    axis_title
        The title of that axis, in place of the usual one.

    Returns
    -------
    Figure
        Its one plot is "curves".

    Examples
    --------
    >>> ba.cumulative_distributions(result, marks={"x": -5, "label": "Important change"})
    """
    arms = ArmResults.of(results, theme, "cumulative_distributions", Continuous)
    chosen = CumulativeOptions.of(arms.results[0].endpoint).but(**options)
    changes, first = [Changes.of(*side, chosen.values) for side in arms.sides], arms.formatters[0]
    axis = _axis(first, changes, chosen)

    def numbers() -> pd.DataFrame:
        steps = ((arm, _steps(arm, axis)) for arm in changes)
        columns = ({"arm": arm.arm.name, arm.quantity: at, "share": arm.share_up_to(at)} for arm, at in steps)
        return pd.concat(map(pd.DataFrame, columns), ignore_index=True)

    caption = changes_caption("cumulative", arms.formatters, changes)
    draw = partial(_curves, changes, axis)
    return Figure("cumulative_distributions", draw, caption, numbers, first.theme, width, options=chosen)


def _axis(formatter: ResultFormatter, changes: Sequence[Changes], options: ChangeOptions) -> Axis:
    """Return the axis of the values, which holds 0 where they are changes or the lengths of bars."""
    quantity, theme = changes[0].quantity, formatter.theme
    title = theme.say(f"outcome_figures.axis.{quantity}", endpoint=formatter.endpoint)
    if quantity != "percent":
        title = with_unit(theme, title, formatter.comparison.endpoint.value_unit)
    ends = [end for arm in changes for end in arm.values[[0, -1]]]
    has_zero = quantity != "outcome" or isinstance(options, WaterfallOptions)
    axis = Axis.around(
        [*ends, 0] if has_zero else ends, options.axis_title or title, percent=quantity == "percent"
    )
    return replace(axis, low=options.limits[0], high=options.limits[1]) if options.limits else axis


def _waterfalls(
    formatter: ResultFormatter, changes: Sequence[Changes], y: Axis, rising: bool, sheet: Sheet
) -> None:
    theme = sheet.theme
    order = "ranked" if formatter.comparison.toward_benefit else "falling"
    x = Axis(0, 1, theme.say(f"outcome_figures.waterfall.{order}"), percent=True)
    # One title over the plots serves them all, and has room for a long name.
    sheet.put(sheet.text(y.title, sheet.width), 0, sheet.bottom)
    for arm in changes:
        sheet.bottom += 0.5 * sheet.em
        heading(sheet, sheet.arm_name(arm.arm, sheet.width), formatter.size(len(arm.values)))
        height = sheet.plot_height(0.6 / len(changes), least=6, most=13)
        plot = framed(sheet, f"{arm.arm.name}/waterfall", x, replace(y, title=""), height)
        heights = arm.values[arm.ranks][:: 1 if rising else -1]
        edges, ink = np.linspace(0, 1, len(heights) + 1), Ink(fill=theme.tint(arm.arm, 0.75))
        if plot.box.width / len(heights) >= _NARROWEST_BAR:
            gap = 0.1 * edges[1]
            plot.bars(edges[:-1] + gap, edges[1:] - gap, 0, heights, ink, "bars")
        else:
            plot.band(np.repeat(edges, 2)[1:-1], 0, np.repeat(heights, 2), ink, "bars")
        plot.horizontal(0, sheet.rule(), "no change")
        x_axis(plot, labelled=arm is changes[-1])
    if any(arm.values[0] < y.low or arm.values[-1] > y.high for arm in changes):
        key(sheet, [Meaning(theme.say("outcome_figures.waterfall.cut_off"))])


def _steps(arm: Changes, axis: Axis) -> Floats:
    """Return the values at which an arm's curve is drawn: where it steps, and the ends of the axis."""
    distinct = np.unique(arm.values)
    steps = distinct if len(distinct) <= MOST_RANKS else arm.values[arm.ranks]
    return np.unique(np.clip(np.r_[axis.low, steps, axis.high], axis.low, axis.high))


def _curves(changes: Sequence[Changes], x: Axis, sheet: Sheet) -> None:
    y = Axis(0, 1, sheet.theme.say("outcome_figures.cumulative.axis"), percent=True)
    plot = framed(sheet, "curves", x, y, sheet.plot_height(0.6, least=14))
    if changes[0].quantity != "outcome":
        plot.vertical(0, sheet.rule(sheet.theme.muted, behind=True), "no change")
    for arm in reversed(changes):
        at = _steps(arm, x)
        plot.line(*stepped(at, arm.share_up_to(at)), sheet.curve(arm.arm), f"arm {arm.arm.place}")
    x_axis(plot)
    unnamed = [arm for arm in changes if not _named(plot, arm, changes)]
    key(
        sheet,
        [Meaning(sheet.theme.name(arm.arm), sheet.curve(arm.arm)) for arm in unnamed],
        colour=sheet.theme.ink,
    )


def _named(plot: Plot, arm: Changes, changes: Sequence[Changes]) -> bool:
    """Write an arm's name where its curve is the farthest left or right, and say whether there was room."""
    sheet, gap = plot.sheet, plot.sheet.em / 2
    text = sheet.arm_name(arm.arm, 0.35 * plot.box.width)
    for share in (0.5, 0.6, 0.4, 0.7, 0.3, 0.8, 0.2):
        # The name must clear the curve over its whole height, which the curve crosses from left to right.
        reach = (text.height / 2 + gap) / plot.box.height
        ends = {other.arm: plot.across(other.quantiles([share - reach, share + reach])) for other in changes}
        left, right = ends.pop(arm.arm)
        others = np.array(list(ends.values()))
        starts = [left - gap - text.width] if (others > [left, right]).all() else []
        starts += [right + gap] if (others < [left, right]).all() else []
        for start in starts:
            box = Box(0, 0, text.width, text.height).moved(start, float(plot.down(share)) - text.height / 2)
            if plot.space.is_free(box.grown(1)):
                plot.write([text], box)
                return True
    return False
