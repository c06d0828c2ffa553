"""What the writers of pages share: where a line may break, and how wide each column and the page are."""

import math
import re
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import accumulate
from typing import Self
from unicodedata import east_asian_width

import numpy as np

from betweenarms.style.theme import Theme
from betweenarms.tables.printed import Line, PrintedTable

TYPE, SMALL_TYPE = 9, 8
"""Sizes of type in points: of the table, and of second lines and footnotes."""
PADDING, INDENT, MARGIN = 4, 9, 50
"""Lengths in points: on each side of a cell, before a level's label, and around the page."""

_A4 = 595, 842
_LONGEST_WORD, _NARROWEST_LABELS, _WIDEST_LABELS = 150, 110, 220
_BOLDER = 1.12
_HELD_TOGETHER = re.compile(r"\((?=[^()]*\d)[^()]{1,22}\)|\d \d")
_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_UNPRINTABLE = re.compile("[\x00-\x09\x0b-\x1f\x7f\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    """Put a space for each control character but the end of a line, since no format can hold them all."""
    return _UNPRINTABLE.sub(" ", text)


def held_together(text: str) -> str:
    """Join the parts of each number and each interval with spaces at which no line may break."""
    return _HELD_TOGETHER.sub(lambda found: found[0].replace(" ", "\xa0"), text)


def unbroken(table: PrintedTable) -> PrintedTable:
    """Hold together the numbers in every column of numbers."""

    def joined(column: int, text: str) -> str:
        return text if column < table.text_columns else held_together(text)

    def of_line(line: Line) -> Line:
        return line._replace(cells=[joined(column, text) for column, text in enumerate(line.cells)])

    return replace(table, header=of_line(Line(table.header)).cells, lines=list(map(of_line, table.lines)))


def dates_unbroken(text: str, hyphen: str) -> str:
    """Write the dates in a text with a format's own hyphen at which no line may break."""
    return _DATE.sub(lambda date: date[0].replace("-", hyphen), text)


def office_font(theme: Theme) -> str:
    """Name the theme's font for an office program. Arial has the bundled font's widths."""
    return theme.font.replace("Liberation Sans", "Arial")


@dataclass(frozen=True)
class Page:
    """The widths of a table's columns, and the size of a page that holds them, all in points."""

    columns: list[float]
    width: float
    height: float

    @classmethod
    def fitting(cls, table: PrintedTable, *, compact: bool = False) -> Self:
        """Choose A4, on its side if numbers would wrap otherwise. It grows only so that no word breaks.

        A compact table is in small type, and puts intervals under their estimates before it turns the page.
        """
        needs = np.transpose([_needs(table, column) for column in range(len(table.header))])
        if compact:
            needs = needs * SMALL_TYPE / TYPE
        totals, (width, height) = needs.sum(axis=1), _A4
        if totals[0 if compact else 1] > width - 2 * MARGIN:
            width, height = max(height, math.ceil(totals[0]) + 2 * MARGIN), width
        room = width - 2 * MARGIN
        columns = np.array([np.interp(room, totals, widths) for widths in needs.T])
        return cls((columns + (room - columns.sum()) / len(columns)).tolist(), width, height)

    @property
    def is_landscape(self) -> bool:
        return self.width > self.height

    @property
    def edges(self) -> list[float]:
        """The right edge of each column."""
        return list(accumulate(self.columns))


def twips(points: float) -> int:
    """Convert a length to the twentieths of a point that Word and RTF count in."""
    return round(20 * points)


def _needs(table: PrintedTable, column: int) -> list[float]:
    """Return three widths of a column: at which no word breaks, no numbers wrap, and nothing wraps."""
    is_text = column < table.text_columns
    words, numbers, whole = 0.0, 0.0, 0.0
    for place, line in enumerate(table.lines_with_header):
        if len(line.cells) < len(table.header):
            continue
        for k, text in enumerate(line.cells[column].split("\n")):
            size = SMALL_TYPE if k else TYPE * (_BOLDER if line.bold else 1)
            words = max(words, size * max(map(_ems, text.split(" "))))
            whole = max(whole, size * _ems(text))
            if place and not is_text and text.lstrip("−<>")[:1].isdigit():
                numbers = max(numbers, size * _ems(text))
    words = min(words, _LONGEST_WORD)
    if is_text:
        words = max(words, min(whole, _NARROWEST_LABELS))
    widths = accumulate([words, min(numbers, _LONGEST_WORD), min(whole, _WIDEST_LABELS)], max)
    return [width + 2 * PADDING + (0 if column else INDENT) for width in widths]


@lru_cache(maxsize=10_000)
def _ems(text: str) -> float:
    """Estimate a text's width on the generous side, as the reader's font may not be the theme's."""
    if len(text) != 1:
        return sum(map(_ems, text))
    if text in " \xa0.,:;·()[]/-ijlft":
        return 0.36
    if text in "%−<>MWmw∞\u2003" or east_asian_width(text) in "WF":
        return 1
    return 0.76 if text.isupper() else 0.64
