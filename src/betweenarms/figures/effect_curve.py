"""The treatment effect along a continuous variable, against the indifference zone."""

from dataclasses import replace
from functools import partial

import pandas as pd

from betweenarms.analysis.result import Result
from betweenarms.analysis.subgroups import Subgroups
from betweenarms.endpoints.measures import EffectCurve, Estimate
from betweenarms.endpoints.spread import Histogram
from betweenarms.errors import InputError
from betweenarms.figures.figure import Figure, ThemeLike
from betweenarms.figures.layout.axis import Axis
from betweenarms.figures.layout.effects import Names
from betweenarms.figures.layout.frame import framed, x_axis
from betweenarms.figures.layout.grid import columns_for, grid
from betweenarms.figures.layout.key import Meaning, key
from betweenarms.figures.layout.page import Ink
from betweenarms.figures.layout.pieces import (
    course_axis,
    course_table,
    draw_course,
    draw_histogram,
    histogram_table,
    overall_line,
    shares,
)
from betweenarms.figures.layout.sheet import Sheet
from betweenarms.prose.benefit import curve_caption
from betweenarms.prose.formatter import ResultFormatter
from betweenarms.style.theme import Theme


def effect_curve(
    result: Subgroups | Result,
    variable: str | None = None,
    *,
    theme: ThemeLike = None,
    width: float | None = None,
) -> Figure:
    """The effect along one `variable` of a result, or along each continuous one among some subgroups."""
    if isinstance(result, Result):
        result, variable = result.subgroups(variable), None
    curves = [
        (own, own.curve, own.histogram)
        for own in getattr(result, "variables", ())
        if own.curve and own.histogram and variable in (None, own.name)
    ]
    if not curves:
        raise InputError(
            "effect_curve needs a number with 10 or more values. Draw any other variable with `forest`."
        )
    formatter = ResultFormatter(result.comparison, Theme.of(theme))
    zone = result.known_zone
    parts = {own.name: partial(_panel, formatter, zone, course, bins) for own, course, bins in curves}

    def draw(sheet: Sheet) -> None:
        grid(
            sheet, parts, columns_for(sheet, len(parts)), footer=partial(_key, formatter=formatter, zone=zone)
        )

    def numbers() -> pd.DataFrame:
        tables = [course_table(course, own.name) for own, course, _ in curves]
        return pd.concat(
            tables + [histogram_table(bins, own.name) for own, _, bins in curves], ignore_index=True
        )

    caption = curve_caption(formatter, [own for own, *_ in curves], bool(zone))
    return Figure("effect_curve", draw, caption, numbers, formatter.theme, width)


def _panel(
    formatter: ResultFormatter, zone: Estimate | None, course: EffectCurve, histogram: Histogram, sheet: Sheet
) -> None:
    overall, theme = formatter.comparison.effect, sheet.theme
    x = (
        Axis(float(course.at[0]), float(course.at[-1]), course.axis)
        if course.at[0] < course.at[-1]
        else Axis.around(course.at, course.axis)
    )
    y = course_axis(
        course, overall, formatter.title(overall.measure), *((zone.lower, zone.upper) if zone else ())
    )
    plot = framed(sheet, "effect", x, y, sheet.plot_height(0.5, least=13, most=20))
    if zone:
        plot.bars(x.low, x.high, zone.lower, zone.upper, Ink(fill=theme.zone, behind=True), "zone")
    draw_course(plot, course, overall)
    for edge in (zone.lower, zone.upper) if zone else ():
        plot.horizontal(edge, sheet.rule(theme.benefit))  # The band may cover the zone.
    sheet.bottom += 0.3 * sheet.em
    under = framed(sheet, "patients", x, None, 2.2 * sheet.em, left=plot.box.left)
    heights = shares(histogram)[0]
    draw_histogram(replace(under, y=Axis(0, heights.max())), histogram, heights, theme.muted)
    x_axis(under)


def _key(sheet: Sheet, formatter: ResultFormatter, zone: Estimate | None) -> None:
    theme, (control, treatment, notes) = sheet.theme, Names.of(formatter)
    meanings = [
        Meaning("Estimate", sheet.curve(theme.ink)),
        Meaning(f"Pointwise {formatter.ci}", Ink(fill=theme.band)),
    ]
    meanings += (
        [Meaning(f"Indifference zone, {formatter.span(zone)}", Ink(theme.benefit, fill=theme.zone))]
        if zone
        else []
    )
    sides = {
        -1: f"Below it favours {treatment} over {control}",
        0: f"Below it the {formatter.comparison.effect.measure.quantity} is lower with {treatment}",
        1: f"Above it favours {treatment} over {control}",
    }
    favoured = Meaning(f"No effect. {sides[formatter.comparison.toward_benefit]}", sheet.rule())
    key(
        sheet,
        [
            *meanings,
            Meaning("Overall estimate", overall_line(theme)),
            Meaning("Patients", Ink(fill=theme.muted)),
            favoured,
            *notes,
        ],
    )
