"""Small pictures that several figures hold: an effect along something, and a histogram."""

import numpy as np
import pandas as pd

from betweenarms.arrays import Floats
from betweenarms.endpoints.measures import EffectCurve, Estimate
from betweenarms.endpoints.spread import Histogram
from betweenarms.figures.layout.axis import Axis
from betweenarms.figures.layout.effects import effect_axis
from betweenarms.figures.layout.page import Ink
from betweenarms.figures.layout.plot import Plot
from betweenarms.figures.layout.sheet import DASHED, PAPER
from betweenarms.style.theme import Theme

_WILDEST = 100  # A ratio beyond this says only that the data are too few.


def overall_line(theme: Theme) -> Ink:
    return Ink(theme.accent, theme.line_width / 2, DASHED)


def course_axis(course: EffectCurve, overall: Estimate, title: str, *others: float) -> Axis:
    """The vertical axis for an effect. It holds the limits too, unless they flare far beyond the rest."""
    known = ~np.isnan(course.lower + course.upper)
    usual = (
        [np.quantile(course.lower[known], 0.1), np.quantile(course.upper[known], 0.9)] if known.any() else []
    )
    needed = np.r_[course.estimate, usual]
    if overall.measure.is_ratio:
        needed = np.clip(needed, 1 / _WILDEST, _WILDEST)
    needed = np.r_[needed, overall.estimate, others]
    axis = effect_axis(overall.measure, needed, title)
    limits = np.clip(axis.share(np.r_[course.lower, course.upper]), -0.5, 1.5)
    return effect_axis(overall.measure, np.r_[needed, axis.value(limits)], title)


def draw_course(plot: Plot, course: EffectCurve, overall: Estimate | None = None) -> None:
    """A curve in its band; or where the points are separate, each with its interval."""
    sheet, theme = plot.sheet, plot.sheet.theme
    if not course.names:
        plot.band(course.at, course.lower, course.upper, Ink(fill=theme.band), "band")
    plot.horizontal(overall.measure.null if overall else 0, sheet.rule(), "no effect")
    if overall:
        plot.horizontal(overall.estimate, overall_line(theme), "overall")
    if course.names:
        plot.line(course.at[:, None], np.c_[course.lower, course.upper], sheet.curve(theme.ink), "interval")
        plot.marker(course.at, course.estimate, "square", 0.5 * sheet.em, Ink(fill=theme.ink), "estimate")
    else:
        plot.line(course.at, course.estimate, sheet.curve(theme.ink), "estimate")


def draw_histogram(
    plot: Plot, histogram: Histogram, heights: Floats, colour: str, name: str = "histogram"
) -> None:
    edges = histogram.edges
    shown = (heights > 0) & (edges[1:] > plot.x.low) & (edges[:-1] < plot.x.high)
    plot.bars(edges[:-1][shown], edges[1:][shown], 0, heights[shown], Ink(PAPER, 0.3, fill=colour), name)


def shares(histogram: Histogram) -> Floats:
    """Each group's share of its patients in each bin."""
    return np.asarray(histogram.counts / np.maximum(histogram.counts.sum(axis=1, keepdims=True), 1))


def course_table(course: EffectCurve, name: str) -> pd.DataFrame:
    place = {"level": list(map(str, course.names))} if course.names else {"at": course.at}
    return pd.DataFrame(
        {"part": name, **place, "estimate": course.estimate, "lower": course.lower, "upper": course.upper}
    )


def histogram_table(histogram: Histogram, name: str, arms: tuple[str, ...] = ()) -> pd.DataFrame:
    bins = {"part": name, "from": histogram.edges[:-1], "to": histogram.edges[1:]}
    groups = [
        bins | ({"arm": arms[k]} if arms else {}) | {"patients": counts}
        for k, counts in enumerate(histogram.counts)
    ]
    return pd.concat(map(pd.DataFrame, groups), ignore_index=True)
