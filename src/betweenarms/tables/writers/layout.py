"""What the writers of pages share: where a line may break, and how wide each column and the page are."""

import re
from dataclasses import dataclass, replace
from functools import cache
from itertools import accumulate
from typing import Self
from unicodedata import east_asian_width

from betweenarms.style.theme import Theme
from betweenarms.tables.printed import Line, PrintedTable

TYPE, SMALL_TYPE = 9, 8
"""Sizes of type in points: of the table, and of second lines and footnotes."""
PADDING, INDENT, MARGIN = 4, 9, 57
"""Lengths in points: on each side of a cell, before a level's label, and around the page."""

_A4 = 595, 842
_LONGEST_WORD, _NARROWEST_LABELS, _WIDEST_LABELS = 150, 100, 260
_HELD_TOGETHER = re.compile(r"\((?=[^()]*\d)[^()]{1,30}\)|\d \d")
_UNPRINTABLE = re.compile("[\x00-\x09\x0b-\x1f\x7f\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    """Put a space for each control character but the end of a line, since no format can hold them all."""
    return _UNPRINTABLE.sub(" ", text)


def unbroken(table: PrintedTable) -> PrintedTable:
    """Join the parts of each number and each interval with spaces at which no line may break."""

    def joined(column: int, text: str) -> str:
        if column < table.text_columns:
            return text
        return _HELD_TOGETHER.sub(lambda found: found[0].replace(" ", "\xa0"), text)

    def of_line(line: Line) -> Line:
        return line._replace(cells=[joined(column, text) for column, text in enumerate(line.cells)])

    return replace(table, header=of_line(Line(table.header)).cells, lines=list(map(of_line, table.lines)))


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
    def fitting(cls, table: PrintedTable) -> Self:
        """Choose A4, upright or else on its side. A table that fits neither gets a wider page."""
        least, wanted = zip(*(_needs(table, k) for k in range(len(table.header))), strict=True)
        width, height = _A4
        if sum(least) > width - 2 * MARGIN:
            width, height = max(height, round(sum(least)) + 2 * MARGIN), width
        spare, lacking = width - 2 * MARGIN - sum(least), sum(wanted) - sum(least)
        granted = min(1, max(spare, 0) / lacking) if lacking else 0
        columns = [low + granted * (high - low) for low, high in zip(least, wanted, strict=True)]
        extra = (width - 2 * MARGIN - sum(columns)) / len(columns)
        return cls([column + extra for column in columns], width, height)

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


def _needs(table: PrintedTable, column: int) -> tuple[float, float]:
    """Return two widths of a column: that at which no word breaks, and that at which no cell wraps."""
    texts = {line.cells[column] for line in table.lines_with_header if len(line.cells) == len(table.header)}
    parts = {part for text in texts for part in text.split("\n")}
    least = min(max(_width(word) for part in parts for word in part.split(" ")), _LONGEST_WORD)
    wanted = min(max(map(_width, parts)), _WIDEST_LABELS)
    if column == 0:
        least, wanted = max(least, min(wanted, _NARROWEST_LABELS)) + INDENT, wanted + INDENT
    return least + 2 * PADDING, wanted + 2 * PADDING


def _width(text: str) -> float:
    return TYPE * sum(map(_ems, text))


@cache
def _ems(letter: str) -> float:
    """Estimate a letter's width on the generous side, as the reader's font may not be the theme's."""
    if letter in " \xa0.,:;·()[]/ijlft":
        return 0.34
    if letter in "%MWmw∞\u2003" or east_asian_width(letter) in "WF":
        return 1
    return 0.76 if letter.isupper() else 0.6
