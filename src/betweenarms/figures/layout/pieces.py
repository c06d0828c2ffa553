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
    """Return the ink of the line that marks the overall estimate."""
    return Ink(theme.accent, theme.line_width / 2, DASHED)


def curve_axis(curve: EffectCurve, overall: Estimate, title: str, *others: float) -> Axis:
    """Return the vertical axis for an effect. It holds the limits, unless they flare far beyond the rest."""
    known = ~np.isnan(curve.lower + curve.upper)
    usual = (
        [np.quantile(curve.lower[known], 0.1), np.quantile(curve.upper[known], 0.9)] if known.any() else []
    )
    needed = np.r_[curve.estimate, usual]
    if overall.measure.is_ratio:
        needed = np.clip(needed, 1 / _WILDEST, _WILDEST)
    needed = np.r_[needed, overall.estimate, others]
    axis = effect_axis(overall.measure, needed, title)
    limits = np.clip(axis.share(np.r_[curve.lower, curve.upper]), -0.5, 1.5)
    return effect_axis(overall.measure, np.r_[needed, axis.value(limits)], title)


def draw_curve(plot: Plot, curve: EffectCurve, overall: Estimate | None = None) -> None:
    """Draw a curve in its band, or separate points each with its interval."""
    sheet, theme = plot.sheet, plot.sheet.theme
    if not curve.names:
        plot.band(curve.at, curve.lower, curve.upper, Ink(fill=theme.band), "band")
    plot.horizontal(overall.measure.null if overall else 0, sheet.rule(), "no effect")
    if overall:
        plot.horizontal(overall.estimate, overall_line(theme), "overall")
    if curve.names:
        plot.line(curve.at[:, None], np.c_[curve.lower, curve.upper], sheet.curve(theme.ink), "interval")
        plot.marker(curve.at, curve.estimate, "square", 0.5 * sheet.em, Ink(fill=theme.ink), "estimate")
    else:
        plot.line(curve.at, curve.estimate, sheet.curve(theme.ink), "estimate")


def draw_effect(plot: Plot, effect: Estimate) -> None:
    """Draw one effect with its interval across the middle of a plot, and the line of no effect."""
    sheet, accent = plot.sheet, plot.sheet.theme.accent
    plot.vertical(effect.measure.null, sheet.rule(), "no effect")
    plot.line([effect.lower, effect.upper], 0.5, sheet.curve(accent), "interval")
    plot.marker(effect.estimate, 0.5, "square", 0.6 * sheet.em, Ink(fill=accent), "estimate")


def draw_histogram(
    plot: Plot, histogram: Histogram, heights: Floats, colour: str, name: str = "histogram"
) -> None:
    """Draw a bar for each bin that has patients and lies on the axis."""
    edges = histogram.edges
    shown = (heights > 0) & (edges[1:] > plot.x.low) & (edges[:-1] < plot.x.high)
    plot.bars(edges[:-1][shown], edges[1:][shown], 0, heights[shown], Ink(PAPER, 0.3, fill=colour), name)


def shares(histogram: Histogram) -> Floats:
    """Return each group's share of its patients in each bin."""
    return np.asarray(histogram.counts / np.maximum(histogram.counts.sum(axis=1, keepdims=True), 1))


def curve_table(curve: EffectCurve, name: str) -> pd.DataFrame:
    """Return a curve's plotted numbers, as the part of a figure with this name."""
    place = {"level": list(map(str, curve.names))} if curve.names else {"at": curve.at}
    return pd.DataFrame(
        {"part": name, **place, "estimate": curve.estimate, "lower": curve.lower, "upper": curve.upper}
    )


def histogram_table(histogram: Histogram, name: str, arms: tuple[str, ...] = ()) -> pd.DataFrame:
    """Return a histogram's plotted numbers, as the part of a figure with this name."""
    bins = {"part": name, "from": histogram.edges[:-1], "to": histogram.edges[1:]}
    groups = [
        bins | ({"arm": arms[k]} if arms else {}) | {"patients": counts}
        for k, counts in enumerate(histogram.counts)
    ]
    return pd.concat(map(pd.DataFrame, groups), ignore_index=True)
