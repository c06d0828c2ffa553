"""The key under a figure: swatches with their meanings, set like running text."""

from collections import Counter
from collections.abc import Iterable

from betweenarms.figures.layout.page import Box, Ink
from betweenarms.figures.layout.sheet import DOTTED, Marker, Meaning, Sheet

__all__ = ["Meaning", "key", "swatch"]


def key(sheet: Sheet, meanings: Iterable[Meaning], *, gap: float = 0.7, colour: str | None = None) -> None:
    """Set a key `gap` ems under what the sheet holds.

    A key with a `colour` names the data, and stays where it is. One without explains, and its entries may
    move to the caption or to a key that panels share.
    """
    if colour is None and not sheet.notes:
        meanings = _left_by_caption(sheet, list(meanings))
    if colour is None and sheet.shared_key is not None:
        sheet.shared_key += meanings
        return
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


def _left_by_caption(sheet: Sheet, meanings: list[Meaning]) -> list[Meaning]:
    """Move entries to the caption, and return those whose swatches words could not tell apart."""
    looks, kept = Counter(map(_look, meanings)), []
    for meaning in meanings:
        if meaning.ink and looks[_look(meaning)] > 1:
            kept.append(meaning)
        elif meaning.text:
            text = meaning.text.removesuffix(".")
            sheet.for_caption.append(sheet.theme.say(f"marks.in_caption.{_look(meaning)}", text=text))
    return kept


def _look(meaning: Meaning) -> str:
    """Name an entry's swatch, as the catalogue does."""
    if meaning.ink is None:
        return "note"
    if meaning.marker or meaning.ink.fill:
        return meaning.marker or "area"
    return {(): "solid", DOTTED: "dotted"}.get(meaning.ink.dashes, "dashed")
