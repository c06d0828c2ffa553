"""The key under a figure: swatches with their meanings, set like running text."""

from collections.abc import Iterable
from typing import NamedTuple

from betweenarms.figures.layout.page import Box, Ink
from betweenarms.figures.layout.sheet import Marker, Sheet


class Meaning(NamedTuple):
    """One entry of a key."""

    text: str
    ink: Ink | None = None
    """The ink of the line or area which it explains. A note has none."""
    marker: Marker | None = None


def key(sheet: Sheet, meanings: Iterable[Meaning], *, gap: float = 0.7, colour: str | None = None) -> None:
    """Set a key `gap` ems under what the sheet holds."""
    em = sheet.em
    x, top = 0.0, sheet.bottom + gap * em
    for meaning in meanings:
        indent = 0 if meaning.ink is None else (1.2 if meaning.marker else 1.9) * em
        text = sheet.text(meaning.text, sheet.width - indent, small=True, colour=colour or sheet.theme.muted)
        if x and (len(text.lines) > 1 or x + indent + text.width > sheet.width):
            x, top = 0, sheet.bottom + 0.2 * em
        if meaning.ink:
            swatch(
                sheet,
                Box(x, top + 0.18 * em, x + indent - 0.45 * em, top + 0.9 * em),
                meaning.ink,
                meaning.marker,
            )
        end = sheet.put(text, x + indent, top).right
        x = end + 1.1 * em if len(text.lines) == 1 else sheet.width


def swatch(sheet: Sheet, box: Box, ink: Ink, marker: Marker | None = None) -> None:
    """Draw a sample of a marker, an area or a line in a box."""
    if marker:
        sheet.marker(
            box.center, box.middle + 0.1 * box.height * (marker == "triangle"), marker, 0.75 * box.height, ink
        )
    elif ink.fill:
        sheet.rectangle(box, ink)
    else:
        sheet.draw([box.left, box.right], box.middle, ink)
