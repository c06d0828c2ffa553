"""The author's own reference lines, shaded periods and notes, added to any figure once it is laid out."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from betweenarms.errors import InputError, nearest
from betweenarms.figures.layout.axis import Axis
from betweenarms.figures.layout.key import Meaning, key
from betweenarms.figures.layout.page import Box, Crowded, Ink, Shape
from betweenarms.figures.layout.plot import Plot
from betweenarms.figures.layout.sheet import DASHED, DOTTED, PAPER, Sheet
from betweenarms.style.options import Mark
from betweenarms.style.theme import mixed

_SHADE, _STRENGTH = "#9a7b00", 0.11
_DASHES = {"dash-dot": (7.0, 2.5, 1.5, 2.5), "solid": (), "dashed": DASHED, "dotted": DOTTED}
_NEAR = 2.5  # In ems. A label that is farther than this from its mark would seem to be about something else.


def add_marks(first_page: Sheet, marks: Sequence[Mark]) -> None:
    """Add marks to a figure's pages."""
    names = [name for sheet in first_page.sheets() for name in sheet.frames]
    if marks and not names:
        raise InputError("This figure has no axes on which to place `marks`. Remove them.")
    for sheet in first_page.sheets():
        marked = [(mark, name) for mark in marks for name in _targets(mark, names) if name in sheet.frames]
        # Lines go first, so that labels keep clear of them, and shading goes under the labels' backing.
        for mark, name in marked:
            _require_on_axes(mark, Plot.on(sheet, name))
            _line(sheet, mark, name)
        unlabelled = [mark for mark, name in marked if not _labelled(Plot.on(sheet, name), mark)]
        for mark, name in marked:
            _shade(sheet, mark, name)
        meanings = [Meaning(mark.label or "", _ink(sheet, mark)) for mark in dict.fromkeys(unlabelled)]
        key(sheet, meanings, gap=0.3, colour=sheet.theme.ink)


def _targets(mark: Mark, names: list[str]) -> list[str]:
    """Return the plots that a mark is for. "curves" stands for the curves of every panel."""
    wanted = mark.plot or names[0].rpartition("/")[2]
    if targets := [name for name in names if wanted in (name, name.rpartition("/")[2])]:
        return targets
    raise InputError(f'marks: the figure has no plot "{wanted}". {nearest(wanted, names)}')


def _require_on_axes(mark: Mark, plot: Plot) -> None:
    if mark.y is not None and plot.name.endswith(("at_risk", "effects")):
        raise InputError(f'marks: "{plot.name}" has rows, and no vertical scale. Give `x` alone.')
    for letter, place, axis in (("x", mark.x, plot.x), ("y", mark.y, plot.y)):
        if place is not None and not _reaches(axis, place):
            raise InputError(
                f"marks: {letter} = {np.asarray(place).tolist()} lies off the axis, which runs from "
                f"{axis.low:.3g} to {axis.high:.3g} in the data's units. Move it, or widen the axis."
            )


def _reaches(axis: Axis, place: float | tuple[float, float]) -> bool:
    shares = axis.share(place)
    return bool(shares.max() >= -1e-9 and shares.min() <= 1 + 1e-9)


def _ink(sheet: Sheet, mark: Mark) -> Ink:
    if isinstance(mark.x, tuple) or isinstance(mark.y, tuple):
        return Ink(fill=mixed(_SHADE, PAPER, _STRENGTH), behind=True)
    return sheet.rule(sheet.theme.muted, _DASHES[mark.style])


def _extent(plot: Plot, mark: Mark) -> Box:
    """Return what a mark covers: a point, a line or a rectangle."""
    across = plot.across((plot.x.low, plot.x.high) if mark.x is None else mark.x)
    down = plot.down((plot.y.low, plot.y.high) if mark.y is None else mark.y)
    return Box(float(across.min()), float(down.min()), float(across.max()), float(down.max()))


def _extents(sheet: Sheet, mark: Mark, name: str) -> dict[str, Box]:
    """An upright mark goes on through the panel's other plots of the same x, such as an inset."""
    panel, marked = name.rpartition("/")[0], sheet.frames[name]
    alike = [
        other
        for other, frame in sheet.frames.items()
        if other.rpartition("/")[0] == panel and frame.x == marked.x and not other.endswith("at_risk")
    ]
    names = alike if mark.y is None and not mark.plot else [name]
    return {name: _extent(Plot.on(sheet, name), mark) for name in names}


def _line(sheet: Sheet, mark: Mark, name: str) -> None:
    """Draw a reference line, which breaks where it would cross text."""
    if (ink := _ink(sheet, mark)).fill or None not in (mark.x, mark.y):
        return
    for plot, box in _extents(sheet, mark, name).items():
        x, y = np.linspace(box[:2], box[2:], round(box.width + box.height) + 2).T
        clear = np.ones(len(x), bool)
        for left, top, right, bottom in (label.box.grown(2) for label in sheet.labels):
            clear &= ~((left < x) & (x < right) & (top < y) & (y < bottom))
        ends = np.flatnonzero(np.diff(np.r_[False, clear, False])).reshape(-1, 2) - [0, 1]
        sheet.draw(x[ends], y[ends], ink, "mark", plot)


def _shade(sheet: Sheet, mark: Mark, name: str) -> None:
    """Shade a stretch under all else. Print has no transparency, so each backdrop over it is tinted too."""
    if not (ink := _ink(sheet, mark)).fill:
        return
    for plot, box in _extents(sheet, mark, name).items():
        sheet.rectangle(box, ink, "mark")
        *others, shading = sheet.shapes
        sheet.shapes = [shading]
        for shape in others:
            sheet.shapes.append(shape)
            if shape.plot == plot and shape.ink.behind and shape.ink.fill:
                tinted = Ink(fill=mixed(_SHADE, shape.ink.fill, _STRENGTH), behind=True)
                sheet.shapes.append(Shape(np.clip(shape.points, box[:2], box[2:]), tinted, plot=plot))


def _labelled(plot: Plot, mark: Mark) -> bool:
    """Write a mark's label in empty space beside it, and say whether that is settled."""
    if not mark.label:
        return True
    sheet, extent, gap = plot.sheet, _extent(plot, mark), plot.sheet.em / 4
    for name, frame in sheet.frames.items():
        if name.endswith("inset") and name != plot.name:
            plot.space.take(frame.box.grown(2.4 * sheet.em))  # With its ticks' labels.
    is_note = None not in (mark.x, mark.y)
    if mark.x is None:
        places = [(x, extent.middle - 1) for x in np.linspace(extent.right, extent.left, 6)]
    else:
        places = [(extent.center + 1, y) for y in np.linspace(extent.top, extent.bottom, 6)]
    for share, (x, y) in product((0.5, 0.3, 0.18), dict.fromkeys(places)):
        text = sheet.text(mark.label, share * plot.box.width, small=True)
        box = plot.space.nearest(text.width + 2 * gap, text.height + 2 * gap, x, y)
        if box and _distance(box, extent) <= (_NEAR if is_note else 0.5) * sheet.em:
            plot.write([text], box.grown(-gap))
            return True
    if is_note:
        raise Crowded(f'the note "{mark.label}" finds no empty space near its place')
    return False


def _distance(first: Box, second: Box) -> float:
    return max(
        first.left - second.right,
        second.left - first.right,
        first.top - second.bottom,
        second.top - first.bottom,
    )
