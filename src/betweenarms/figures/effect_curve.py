"""The treatment effect along a continuous variable, against the indifference zone."""

from dataclasses import replace
from functools import partial

import pandas as pd

from betweenarms.analysis.comparison import comparison_of
from betweenarms.analysis.result import Result
from betweenarms.analysis.subgroups import Subgroups
from betweenarms.endpoints.measures import EffectCurve, Estimate
from betweenarms.endpoints.spread import Histogram
from betweenarms.errors import InputError
from betweenarms.figures.figure import Figure, ThemeLike
from betweenarms.figures.layout.axis import Axis
from betweenarms.figures.layout.effects import ArmLabels
from betweenarms.figures.layout.frame import framed, x_axis
from betweenarms.figures.layout.grid import columns_for, grid
from betweenarms.figures.layout.key import Meaning, key
from betweenarms.figures.layout.page import Ink
from betweenarms.figures.layout.pieces import (
    curve_axis,
    curve_table,
    draw_curve,
    draw_histogram,
    histogram_table,
    overall_line,
    shares,
)
from betweenarms.figures.layout.sheet import Sheet
from betweenarms.prose import subgroups
from betweenarms.prose.benefit import curve_caption
from betweenarms.prose.formatter import ResultFormatter
from betweenarms.style.options import ForestOptions
from betweenarms.style.theme import Theme


def effect_curve(
    result: Subgroups | Result,
    variable: str | None = None,
    *,
    theme: ThemeLike = None,
    width: float | None = None,
) -> Figure:
    """Draw the treatment effect along a continuous variable, against the indifference zone.

    Parameters
    ----------
    result
        A result from patient data, or its subgroups.
    variable
        The variable's column. The default is a panel for each continuous variable among the subgroups.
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
    >>> ba.effect_curve(result, "age").save("age.pdf")
    """
    if not isinstance(result, Subgroups):
        if getattr(result, "patients", None) is None:
            raise InputError("effect_curve needs a result from patient data, or its subgroups. Give it one.")
        result, variable = result.subgroups(variable), None
    curves = [
        (modifier, modifier.curve, modifier.histogram)
        for modifier in result.variables
        if modifier.curve and modifier.histogram and variable in (None, modifier.name)
    ]
    if not curves:
        raise InputError(
            "effect_curve needs a number with 10 or more values. Draw any other variable with `forest`."
        )
    formatter = ResultFormatter(comparison_of(result), Theme.of(theme))
    zone = result.known_zone if ForestOptions.of(result.comparison.endpoint).zone else None
    ci = subgroups.ci(formatter, result)
    parts = {modifier.name: partial(_panel, formatter, zone, curve, bins) for modifier, curve, bins in curves}

    def draw(sheet: Sheet) -> None:
        grid(
            sheet,
            parts,
            columns_for(sheet, len(parts)),
            footer=partial(_key, formatter=formatter, zone=zone, ci=ci),
        )

    def numbers() -> pd.DataFrame:
        tables = [curve_table(curve, modifier.name) for modifier, curve, _ in curves]
        return pd.concat(
            tables + [histogram_table(bins, modifier.name) for modifier, _, bins in curves], ignore_index=True
        )

    caption = curve_caption(formatter, [modifier for modifier, *_ in curves], bool(zone), ci)
    return Figure("effect_curve", draw, caption, numbers, formatter.theme, width)


def _panel(
    formatter: ResultFormatter, zone: Estimate | None, curve: EffectCurve, histogram: Histogram, sheet: Sheet
) -> None:
    overall, theme = formatter.comparison.effect, sheet.theme
    title, first, last = theme.text(curve.axis), float(curve.at[0]), float(curve.at[-1])
    x = Axis(first, last, title) if first < last else Axis.around(curve.at, title)
    y = curve_axis(
        curve, overall, formatter.title(overall.measure), *((zone.lower, zone.upper) if zone else ())
    )
    plot = framed(sheet, "effect", x, y, sheet.plot_height(0.5, least=13, most=20))
    if zone:
        plot.bars(x.low, x.high, zone.lower, zone.upper, Ink(fill=theme.zone, behind=True), "zone")
    draw_curve(plot, curve, overall)
    for edge in (zone.lower, zone.upper) if zone else ():
        plot.horizontal(edge, sheet.rule(theme.benefit))  # The band may cover the zone.
    sheet.bottom += 0.3 * sheet.em
    under = framed(sheet, "patients", x, None, 2.2 * sheet.em, left=plot.box.left)
    heights = shares(histogram)[0]
    draw_histogram(replace(under, y=Axis(0, heights.max())), histogram, heights, theme.muted)
    x_axis(under)


def _key(sheet: Sheet, formatter: ResultFormatter, zone: Estimate | None, ci: str) -> None:
    theme, names, result = sheet.theme, ArmLabels.of(formatter), formatter.comparison
    meanings = [
        Meaning(theme.say("figures.estimate"), sheet.curve(theme.ink)),
        Meaning(formatter.say("figures.pointwise", ci=ci), Ink(fill=theme.band)),
    ]
    if zone:
        limits = formatter.span(zone)
        meanings.append(
            Meaning(theme.say("figures.zone", limits=limits), Ink(theme.benefit, fill=theme.zone))
        )
    side = {-1: "below_favours", 0: "below_is_lower", 1: "above_favours"}[result.toward_benefit]
    no_effect = theme.say(
        f"figures.effect_curve.{side}",
        treatment=names.treatment,
        control=names.control,
        quantity=result.effect.measure.quantity,
    )
    meanings += [
        Meaning(theme.say("figures.overall_estimate"), overall_line(theme)),
        Meaning(theme.say("figures.patients"), Ink(fill=theme.muted)),
        Meaning(no_effect, sheet.rule()),
    ]
    key(sheet, [*meanings, *names.notes])
