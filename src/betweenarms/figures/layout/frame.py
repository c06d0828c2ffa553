"""Axes around a plot: lines, ticks, titles, and the margins that they need."""

from collections.abc import Callable

import numpy as np

from betweenarms.figures.layout.axis import Axis
from betweenarms.figures.layout.page import Box, Crowded
from betweenarms.figures.layout.plot import UNIT, Plot
from betweenarms.figures.layout.sheet import Sheet, TextBlock

_TICK = 0.35  # In ems, as are the other lengths here.
_NARROWEST = 6


def framed(
    sheet: Sheet, name: str, x: Axis, y: Axis | None, height: float, *, left: float = 0, right: float = 0
) -> Plot:
    """Add a plot with its y axis, under what the sheet holds so far. Draw the data, then call `x_axis`.

    `left` and `right` are the least margins. Plots that share an x axis need their largest `y_margin`.
    """
    em = sheet.em
    last = [end if end in (*x.fixed, x.landmark) else float(f"{end:.2g}") for end in (x.low, x.high)]
    ends = [sheet.text(x.label(end, sheet.theme)).width / 2 for end in last]
    left = max(left, sheet.margins[0], ends[0], y_margin(sheet, y, height) if y else 0)
    right, top = max(right, sheet.margins[1], ends[1] + em / 4), sheet.bottom + (0.7 * em if y else 0)
    if sheet.width - left - right < _NARROWEST * em:
        raise Crowded("its labels would leave no room for the plot")
    plot = Plot(sheet, name, Box(left, top, sheet.width - right, top + height), x, y or UNIT)
    if y:
        _y_axis(plot)
    return plot


def y_margin(sheet: Sheet, y: Axis, height: float) -> float:
    """Return the room that a y axis takes to the left of its plot."""
    labels = [sheet.text(y.label(tick, sheet.theme)).width for tick in _y_ticks(sheet, y, height)]
    title = sheet.text(y.title, height + sheet.em).height
    return title + max(labels, default=0) + (_TICK + 0.3 + (0.45 if title else 0)) * sheet.em


def x_axis(plot: Plot, needs: Callable[[float], float] = lambda _: 0, *, labelled: bool = True) -> None:
    """Draw the x axis. `needs` gives the width of anything else that will stand under a tick."""
    sheet, box, x = plot.sheet, plot.box, plot.x

    def width(tick: float) -> float:
        return sheet.text(x.label(tick, sheet.theme)).width

    def room(tick: float) -> float:
        return max(width(tick) + 0.8 * sheet.em, needs(tick) + 0.5 * sheet.em, 2 * sheet.em)

    ticks = x.ticks(box.width, room)
    plot.ticks = [t for t in ticks if width(t) / 2 <= plot.across(t) <= sheet.width - width(t) / 2]
    places, foot = plot.across(plot.ticks), box.bottom + _TICK * sheet.em
    sheet.draw([box.left, box.right], box.bottom, sheet.rule())
    sheet.draw(places[:, None], [box.bottom, foot], sheet.rule())
    if labelled:
        for tick, place in zip(plot.ticks, places.tolist(), strict=True):
            sheet.put(x.label(tick, sheet.theme), place, foot + 0.15 * sheet.em, "center")
        centred(sheet, x.title, box.center, sheet.bottom + 0.2 * sheet.em, f"{plot.name}/x")


def centred(sheet: Sheet, text: str, x: float, top: float, title_of: str = "") -> None:
    """Write text centred as near to x as the sheet's edges allow."""
    block = sheet.text(text, sheet.width)
    if block.lines:
        x = float(np.clip(x, block.width / 2, sheet.width - block.width / 2))
        sheet.put(block, x, top, "center", title_of=title_of)


def heading(sheet: Sheet, text: TextBlock | str, aside: str = "") -> None:
    """Write a bold line over the plot that follows. An `aside` stands at its right, or else under it."""
    title = sheet.put(
        sheet.text(text, sheet.width, bold=True) if isinstance(text, str) else text, 0, sheet.bottom
    )
    rest = sheet.text(aside, sheet.width)
    if title.right + sheet.em + rest.width <= sheet.width:
        sheet.put(rest, sheet.width, title.top, "right")
    else:
        sheet.put(rest, 0, title.bottom)
    sheet.bottom += 0.2 * sheet.em


def _y_ticks(sheet: Sheet, y: Axis, height: float) -> list[float]:
    return y.ticks(height, lambda _: (1.3 if y.names or y.fixed else 2.1) * sheet.em)


def _y_axis(plot: Plot) -> None:
    sheet, box, y = plot.sheet, plot.box, plot.y
    ticks = _y_ticks(sheet, y, box.height)
    places, edge = plot.down(ticks), box.left - _TICK * sheet.em
    if sheet.theme.gridlines:
        sheet.draw([box.left, box.right], places[:, None], sheet.rule(sheet.theme.faint, behind=True))
    sheet.draw(box.left, [box.top, box.bottom], sheet.rule())
    sheet.draw([edge, box.left], places[:, None], sheet.rule())
    for tick, place in zip(ticks, places.tolist(), strict=True):
        sheet.put(y.label(tick, sheet.theme), edge - 0.3 * sheet.em, place, "right", "middle")
    title = sheet.text(y.title, box.height + sheet.em)
    left = box.left - y_margin(sheet, y, box.height)
    sheet.put(title, left, box.middle, "center", rotated=True, title_of=f"{plot.name}/y")
    # The lowest label hangs below the plot, beside the x axis's ticks and not above them.
    sheet.bottom = box.bottom
