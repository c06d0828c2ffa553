"""Turns the cells of one sheet into a table, as a person who looks at the sheet would read them."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from betweenarms.data.dataset import Dataset
from betweenarms.data.formats import r_missing
from betweenarms.data.formats.frames import plain
from betweenarms.data.formats.layout import assembled, header_place, without_empty_rows
from betweenarms.data.notes import Notes
from betweenarms.data.numerals import usual_mark
from betweenarms.data.spelling import spelled

Place = tuple[int, int]
"""A row and a column of a sheet, each counted from zero."""


@dataclass
class Sheet:
    cells: list[list[Any]]
    """The rows that hold anything. An empty cell is an empty text."""
    rows: Sequence[int]
    """The place in the sheet of each row of `cells`."""
    columns: Sequence[int]
    """The place in the sheet of each column of `cells`."""
    merged: Sequence[tuple[Place, Place]]
    """The first and last cell of each merged range."""
    uncalculated: Sequence[Place]
    """The formulas that have no stored value."""

    @property
    def has_table(self) -> bool:
        """Whether it holds a table. A sheet of notes, with one cell to a row, does not."""
        return any(len(row) - row.count("") > 1 for row in self.cells)

    def table(self, source: str) -> Dataset:
        ranges = self._merged_ranges()
        for rows, columns in ranges:
            self._fill(rows, columns[:1])
        header = _header_rows(header_place(self.cells, source), ranges)
        for rows, columns in ranges:
            # A title or a footnote that spans the table is no value of each column, nor is a column's name.
            is_alone = sum(cell != "" for cell in self.cells[rows[0]]) == 1
            if header[-1] not in rows and not (is_alone and rows[0] not in header):
                self._fill(rows, columns)
        body = self.cells[header.stop :]
        numbers = [row + 1 for row in self.rows[header.stop :]]
        cells = pd.DataFrame(body, numbers, range(len(self.columns)), dtype=object)
        frame = pd.DataFrame({k: plain(column.where(column != "")) for k, column in cells.items()})
        names = _names([self.cells[k] for k in header])
        mark = usual_mark({cell.strip() for row in body[:500] for cell in row if isinstance(cell, str)})
        missing = r_missing.NA if r_missing.is_among_numbers(frame) else frozenset()
        faults = self._formula_faults(self.rows[header[-1]], names, source)
        notes = [
            Notes(missing=missing, decimal_mark=mark, fault=faults.get(k, "")) for k in range(len(names))
        ]
        return assembled(without_empty_rows(frame), names, source, notes)

    def _merged_ranges(self) -> list[tuple[range, range]]:
        """Return the rows and columns of `cells` that each merged range covers, if it holds a value."""
        ranges = []
        for (top, left), (bottom, right) in self.merged:
            rows = range(bisect_left(self.rows, top), bisect_right(self.rows, bottom))
            columns = range(bisect_left(self.columns, left), bisect_right(self.columns, right))
            if rows and columns and self.cells[rows[0]][columns[0]] != "":
                ranges.append((rows, columns))
        return ranges

    def _fill(self, rows: range, columns: range) -> None:
        values = [self.cells[rows[0]][columns[0]]] * len(columns)
        for row in rows:
            self.cells[row][columns.start : columns.stop] = values

    def _formula_faults(self, header_row: int, names: Sequence[str], source: str) -> dict[int, str]:
        faults: dict[int, str] = {}
        for row, column in self.uncalculated:
            k = bisect_left(self.columns, column)
            if row > header_row and k < len(names) and self.columns[k] == column and k not in faults:
                faults[k] = (
                    f'column "{names[k]}" of {source}, row {row + 1}: this formula has no stored value. '
                    "Open the workbook in a spreadsheet program, recalculate it and save it."
                )
        return faults


def _header_rows(place: int, ranges: Sequence[tuple[range, range]]) -> range:
    """Widen the header to all the rows over which its cells are merged."""
    spans = [range(place, place + 1), *(rows for rows, _ in ranges if place in rows)]
    return range(min(span.start for span in spans), max(span.stop for span in spans))


def _names(header: Sequence[Sequence[object]]) -> list[str]:
    """Name each column by its lowest heading, or by all its headings where that one is not unique."""
    headings = [list(dict.fromkeys(filter(None, map(spelled, cells)))) for cells in zip(*header, strict=True)]
    uses = Counter(parts[-1] for parts in headings if parts)
    return [parts[-1] if parts and uses[parts[-1]] == 1 else " ".join(parts) for parts in headings]
