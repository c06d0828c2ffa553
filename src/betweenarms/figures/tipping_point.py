"""The effect against a shift in the treated arm's missing outcomes."""

import math
from functools import partial

import numpy as np

from betweenarms.analysis.comparison import Comparison
from betweenarms.analysis.missing.tipping import TippingPoint
from betweenarms.analysis.result import Result
from betweenarms.errors import InputError
from betweenarms.figures.figure import Figure, ThemeLike
from betweenarms.figures.layout.axis import Axis
from betweenarms.figures.layout.effects import effect_axis
from betweenarms.figures.layout.frame import framed, x_axis
from betweenarms.figures.layout.key import Meaning, key
from betweenarms.figures.layout.page import Ink
from betweenarms.figures.layout.pieces import curve_table
from betweenarms.figures.layout.sheet import DASHED, Sheet
from betweenarms.prose.formatter import ResultFormatter
from betweenarms.prose.missing_outcomes import shift_text, tipping_caption
from betweenarms.style.theme import Theme


def tipping_point(result: Comparison, *, theme: ThemeLike = None, width: float | None = None) -> Figure:
    """Draw the effect against a shift in the treated arm's missing outcomes, and where the verdict changes.

    Parameters
    ----------
    result
        A result from `trial.compare`, with outcomes missing in the treated arm.
    theme
        A `Theme`, the name of a built-in one, or the path of a theme's file.
    width
        The printed width in mm. The default is the theme's.

    Returns
    -------
    Figure
        The figure, with its caption, its alt text and its plotted numbers.

    Examples
    --------
    >>> ba.tipping_point(result).save("tipping-point.pdf")  # doctest: +SKIP
    """
    if not isinstance(result, Result):
        raise InputError("tipping_point needs one result from patient data. Give it what `compare` returns.")
    formatter, tipping = ResultFormatter(result, Theme.of(theme)), result.tipping_point()
    draw, numbers = partial(_draw, formatter, tipping), partial(curve_table, tipping.curve, "effect")
    return Figure("tipping_point", draw, tipping_caption(formatter, tipping), numbers, formatter.theme, width)


def _draw(formatter: ResultFormatter, tipping: TippingPoint, sheet: Sheet) -> None:
    theme, say, curve, tested = sheet.theme, formatter.say, tipping.curve, tipping.tested
    title = say(f"imputation.tipping.axis.{tipping.scale}")
    if tipping.scale == "units" and (unit := formatter.unit(tested.measure)):
        title = say("common.with_note", label=title, note=unit)
    y = effect_axis(
        tested.measure, np.r_[curve.lower, curve.upper, tipping.boundary], formatter.row_title(tested)
    )
    plot = framed(
        sheet, "effect", Axis.around(curve.at, title), y, sheet.plot_height(0.55, least=14, most=20)
    )
    band, line = Ink(fill=theme.band), sheet.curve(theme.ink)
    plot.band(curve.at, curve.lower, curve.upper, band, "band")
    plot.horizontal(tested.measure.null, sheet.rule(), "no effect")
    plot.line(curve.at, curve.estimate, line, "estimate")
    plot.line(0, [tested.lower, tested.upper], line, "interval")
    plot.marker(0, tested.estimate, "square", 0.5 * sheet.em, Ink(fill=theme.ink), "reported")
    meanings = [
        Meaning(theme.say("figures.estimate"), line),
        Meaning(formatter.ci, band),
        Meaning(say("imputation.tipping.no_effect"), sheet.rule()),
    ]
    if tested.threshold is not None:
        margin = sheet.rule(theme.muted, DASHED)
        plot.horizontal(tested.threshold, margin, "margin")
        value = formatter.with_unit(formatter.chosen(tested.measure, tested.threshold), tested.measure)
        meanings.append(Meaning(say("imputation.tipping.margin", value=value), margin))
    if math.isfinite(tipping.shift):
        mark = Ink(theme.accent, theme.line_width, DASHED)
        plot.vertical(tipping.shift, mark, "tipping point")
        shift = shift_text(formatter, tipping, tipping.shift)
        meanings.append(Meaning(say("imputation.tipping.point", shift=shift), mark))
    x_axis(plot)
    key(sheet, meanings)
