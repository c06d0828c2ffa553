"""A binary outcome: each arm's share with the event, and the difference with its interval."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple, Unpack

from betweenarms.analysis.comparison import Comparison
from betweenarms.analysis.result import Result
from betweenarms.analysis.tabular import frame_of
from betweenarms.endpoints.binary import Binary
from betweenarms.endpoints.measures import ArmCounts, Estimate
from betweenarms.figures.arms import ArmResults
from betweenarms.figures.figure import Figure, ThemeLike
from betweenarms.figures.layout.axis import Axis
from betweenarms.figures.layout.effects import ArmLabels, effect_axis, favours
from betweenarms.figures.layout.frame import framed, heading, x_axis
from betweenarms.figures.layout.key import Meaning, key
from betweenarms.figures.layout.page import Ink
from betweenarms.figures.layout.pieces import draw_effect
from betweenarms.figures.layout.sheet import Sheet
from betweenarms.prose.formatter import ResultFormatter, capital
from betweenarms.prose.outcomes import shares_caption
from betweenarms.signatures import shows_options
from betweenarms.style.options import FigureKeywords, ShareOptions
from betweenarms.style.theme import Arm


class _Bar(NamedTuple):
    """One arm's share, with the counts that give it."""

    arm: Arm
    share: Estimate
    counts: ArmCounts
    imputed: int
    """The further patients that the share is over, whose outcome was imputed."""


@shows_options(ShareOptions)
def shares(
    results: Comparison | Sequence[Comparison],
    *,
    theme: ThemeLike = None,
    width: float | None = None,
    **options: Unpack[FigureKeywords],
) -> Figure:
    """Draw each arm's share of patients with the event, over the difference with its interval.

    Parameters
    ----------
    results
        A binary result from `trial.compare`, or one endpoint's results from `trial.compare_each`.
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

    Returns
    -------
    Figure
        It has a plot named after each arm, and one named "difference" for the first treatment.

    Examples
    --------
    >>> result = trial.compare(ba.Binary("Death by day 28", outcome="died", better="lower"))
    >>> ba.shares(result).save("death.pdf")
    """
    arms = ArmResults.of(results, theme, "shares", Binary)
    chosen = ShareOptions.of(arms.results[0].endpoint).but(**options)
    formatters, bars = arms.formatters, [_bar(*side) for side in arms.sides]

    def draw(sheet: Sheet) -> None:
        _bars(sheet, formatters[0], bars)
        _differences(sheet, formatters, any(bar.share.has_interval for bar in bars))

    differences = [row for result in arms.results for row in result.with_keys([_difference(result)])]
    numbers = partial(frame_of, [*(bar.share for bar in bars), *differences])
    caption = shares_caption(formatters, differences[0])
    return Figure("shares", draw, caption, numbers, formatters[0].theme, width, options=chosen)


def _bar(result: Result, side: int) -> _Bar:
    arm, counts = result.arms[side], result.arm_counts
    # An arm's observed share comes before any that a model gives.
    share = next(row for row in result.summary.rows if row.arm == arm.name)
    imputed = result.patients.imputed[side] if result.patients else 0
    return _Bar(arm, result.with_keys([share])[0], counts[side], imputed)


def _difference(result: Comparison) -> Estimate:
    effect = result.effect
    return effect if effect.measure.scale == "points" else result.summary.absolute or effect


def _bars(sheet: Sheet, formatter: ResultFormatter, bars: Sequence[_Bar]) -> None:
    theme = sheet.theme
    longest = max(bar.share.upper if bar.share.has_interval else bar.share.estimate for bar in bars)
    axis = Axis(0, longest or 1, formatter.say("outcome_figures.shares.axis"), percent=True).rounded()
    for bar in bars:
        share, patients = formatter.value(bar.share), bar.counts.patients
        if bar.imputed:
            aside = theme.say("imputation.shares.arm", share=share, observed=patients, imputed=bar.imputed)
        else:
            events = bar.counts.events or 0
            aside = theme.say("outcome_figures.shares.arm", share=share, events=events, patients=patients)
        heading(sheet, sheet.arm_name(bar.arm, sheet.width), aside)
        plot = framed(sheet, bar.arm.name, axis, None, 1.9 * sheet.em * sheet.stretch)
        plot.bars(0, bar.share.estimate, 0.25, 1, Ink(fill=theme.tint(bar.arm, 0.6)), "share")
        if bar.share.has_interval:
            plot.line([bar.share.lower, bar.share.upper], 0.625, sheet.curve(theme.ink), "interval")
    x_axis(plot)


def _differences(sheet: Sheet, formatters: Sequence[ResultFormatter], has_arm_intervals: bool) -> None:
    first, theme = formatters[0], sheet.theme
    rows = [_difference(formatter.comparison) for formatter in formatters]
    limits = [value for row in rows for value in (row.lower, row.upper)]
    axis = effect_axis(rows[0].measure, limits, first.row_title(rows[0]))
    names = ArmLabels.of(first) if len(rows) == 1 else ArmLabels.roles(theme)
    sheet.bottom += 0.9 * sheet.em
    for place, (formatter, row) in enumerate(zip(formatters, rows, strict=True), 1):
        title = capital(formatter.name(row)) if len(rows) == 1 else formatter.versus
        heading(sheet, title, formatter.full(row))
        plot = framed(sheet, f"difference {place}" if place > 1 else "difference", axis, None, 2 * sheet.em)
        draw_effect(plot, row)
    x_axis(plot)
    favours(plot, rows[0].measure.null, names.sides(first.comparison.toward_benefit))
    whiskers = Meaning(first.say("outcome_figures.shares.arm_interval"), sheet.curve(theme.ink))
    key(sheet, [*([whiskers] if has_arm_intervals else []), *names.notes])
