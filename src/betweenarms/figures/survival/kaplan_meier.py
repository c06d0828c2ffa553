"""Two curves, and between them the band for their difference."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from betweenarms.analysis.comparison import Comparison
from betweenarms.errors import InputError
from betweenarms.figures.figure import Figure, ThemeLike
from betweenarms.figures.layout.axis import Axis, time_axis
from betweenarms.figures.layout.frame import heading
from betweenarms.figures.layout.grid import columns_for, grid
from betweenarms.figures.layout.key import Meaning, key
from betweenarms.figures.layout.page import Ink
from betweenarms.figures.layout.sheet import DOTTED, Sheet
from betweenarms.figures.survival.curve_panel import CurvePanel
from betweenarms.figures.survival.traces import Traces
from betweenarms.prose import curves as prose
from betweenarms.prose.formatter import ResultFormatter
from betweenarms.style.theme import Theme

_CROWDED = 0.7  # Falling curves that stay above this get an axis that starts above 0.


def kaplan_meier(
    result: Comparison | Sequence[Comparison],
    *,
    theme: ThemeLike = None,
    width: float | None = None,
    **options: Any,
) -> Figure:
    """Survival or cumulative incidence in two arms. A list of results gives a panel for each.

    The `options` are those of `CurveOptions`, and default to the endpoint's `kaplan_meier`.
    """
    theme, results = Theme.of(theme), list(result) if isinstance(result, Sequence) else [result]
    traces = [Traces.of(one, options) for one in results]
    if len({(own.endpoint.name, own.selection) for own in results}) != 1 or len(
        {own.arms for own in results}
    ) < len(results):
        raise InputError(
            "kaplan_meier draws one endpoint, with each treatment once. Join other results with `panels`."
        )
    panels = _panels(traces, theme)
    each, ends, chosen = [panel.formatter for panel in panels], [own.end for own in traces], traces[0].options

    def explain(sheet: Sheet) -> None:
        band = Meaning(prose.band_key(each[0], chosen), Ink(fill=theme.band))
        end = Meaning(prose.ending(each[0], chosen, ends), sheet.rule(theme.muted, DOTTED))
        key(sheet, [band, end])

    def draw(sheet: Sheet) -> None:
        if population := results[0].selection:
            heading(sheet, f"Population: {population}")
        named = {panel.traces.result.arms[1].name: panel for panel in panels}
        lettered = all(len(name) > 1 for name in named)  # A panel B that shows arm C would confuse.
        grid(sheet, named, columns_for(sheet, len(panels)), lettered=lettered, footer=explain)

    def numbers() -> pd.DataFrame:
        return pd.concat([own.table() for own in traces], ignore_index=True)

    caption = prose.caption(each, traces[0].summary, chosen, ends, panels[0].y.low)
    figure = Figure("kaplan_meier", draw, caption, numbers, theme, width)
    figure.rows = [row for panel in traces for row in panel.rows()]
    return figure


def _panels(traces: list[Traces], theme: Theme) -> list[CurvePanel]:
    first = traces[0]
    x = time_axis(max(own.end for own in traces), first.result.endpoint.time_unit)
    x = replace(x, title=first.options.x_title or x.title)
    close_up = _vertical(traces, first.title)
    y = replace(close_up, low=0, high=1, steps=()) if first.options.inset else close_up
    gaps = np.concatenate([[0], *(np.ravel(own.difference) for own in traces)])
    compared = f" in {first.summary.value.label}" if first.is_turned else ""
    gap = Axis.around(gaps, f"Difference{compared} (points)", percent=True)
    arms = [arm for own in traces for arm in own.result.arms]
    return [CurvePanel(own, ResultFormatter(own.result, theme), x, y, close_up, gap, arms) for own in traces]


def _vertical(traces: list[Traces], title: str) -> Axis:
    drawn = np.concatenate([np.ravel([*own.values, *own.shading]) for own in traces])
    low, high = max(float(np.nanmin(drawn)), 0), min(float(np.nanmax(drawn)), 1)
    if traces[0].rising:
        return Axis(0, min(1.15 * high, 1) or 1, title, percent=True).rounded()
    floor = 1 - 1.35 * (1 - low) if _CROWDED < low < 1 else 0
    return Axis(floor, 1, title, percent=True).rounded()
