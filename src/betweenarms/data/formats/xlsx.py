"""Looks into an .xlsx archive for what the workbook reader passes over: formulas, and far-flung cells."""

import io
import re
from collections.abc import Iterator, Sequence
from functools import cache, reduce
from pathlib import PurePosixPath
from typing import NamedTuple
from xml.etree import ElementTree
from zipfile import ZipFile

from betweenarms.data.limits import MOST_SHEET_CELLS, require_within

WORKBOOK = "xl/workbook.xml"

_EXTENT = re.compile(rb'<(?:\w+:)?dimension ref="[A-Z]+\d+:([A-Z]+)(\d+)"')
_CELL = re.compile(rb'(?P<tag><(?:\w+:)?c [^>]*?\br=")(?P<column>[A-Z]+)(?P<row>\d+)(?="[^>]*(?<!/)>)')
_FORMULA = re.compile(
    rb"<(?:\w+:)?c (?P<attributes>[^>]*)>\s*<(?:\w+:)?f\b[^>]*?(?:/>|>[^<]*</[\w:]+>)\s*"
    rb"(?:<(?:\w+:)?v\b[^>]*>(?P<value>[^<]*))?"
)
_REFERENCE = re.compile(rb'\br="([A-Z]+)(\d+)"')
_SMALL_SHEET = 500_000


class Packed(NamedTuple):
    """A workbook in which one sheet's cells were moved together, with the places that they came from."""

    content: bytes
    rows: Sequence[int]
    columns: Sequence[int]


class Worksheet:
    """One sheet's XML. Rows and columns are counted from zero."""

    def __init__(self, archive: ZipFile, name: str) -> None:
        self._archive = archive
        self._path = _path_of(archive, name)
        self._xml = archive.read(self._path)

    def uncalculated(self) -> list[tuple[int, int]]:
        """Return the row and column of each formula whose value no spreadsheet has yet stored."""
        if not re.search(rb"</(?:\w+:)?f>", self._xml):
            return []
        formulas = [(cell["attributes"], cell["value"]) for cell in _FORMULA.finditer(self._xml)]
        # Some programs store zero for every formula, and ask for all to be calculated on opening.
        asks = re.search(rb'fullCalcOnLoad="(1|true)"', self._archive.read(WORKBOOK))
        if not (asks and all(value in (None, b"", b"0") for _, value in formulas)):
            formulas = [(tag, value) for tag, value in formulas if not _is_stored(tag, value)]
        references = [found for tag, _ in formulas if (found := _REFERENCE.search(tag))]
        return [(int(cell[2]) - 1, _column_number(cell[1])) for cell in references]

    def packed(self, source: str) -> Packed | None:
        """Close the gaps in a mostly empty sheet, since the reader takes memory for empty cells too."""
        if extent := _EXTENT.search(self._xml, 0, 4096):
            area = (_column_number(extent[1]) + 1) * int(extent[2])
            if area < max(_SMALL_SHEET, len(self._xml) // 10):
                require_within(area, MOST_SHEET_CELLS, "cells in a sheet", source)
                return None
        rows = sorted({row for row, _ in self._places()})
        columns = sorted({column for _, column in self._places()})
        require_within(len(rows) * len(columns), MOST_SHEET_CELLS, "cells in a sheet", source)
        if not rows or (rows[-1] + 1) * (columns[-1] + 1) < max(_SMALL_SHEET, 2 * len(rows) * len(columns)):
            return None
        new_rows = {row: k + 1 for k, row in enumerate(rows)}
        new_columns = {column: _column_letters(k) for k, column in enumerate(columns)}

        def moved(cell: re.Match[bytes]) -> bytes:
            row, column = _place(cell)
            return b"%b%b%d" % (cell["tag"], new_columns[column], new_rows[row])

        return Packed(self._workbook_with(_CELL.sub(moved, self._xml)), rows, columns)

    def _places(self) -> Iterator[tuple[int, int]]:
        return map(_place, _CELL.finditer(self._xml))

    def _workbook_with(self, xml: bytes) -> bytes:
        stream = io.BytesIO()
        with ZipFile(stream, "w") as copy:
            for path in self._archive.namelist():
                copy.writestr(path, xml if path == self._path else self._archive.read(path))
        return stream.getvalue()


def _path_of(archive: ZipFile, name: str) -> str:
    """Find the part of the archive that holds the named sheet."""
    sheets = ElementTree.fromstring(archive.read(WORKBOOK)).iterfind(".//{*}sheet")
    (sheet,) = (sheet for sheet in sheets if sheet.get("name") == name)
    (link,) = (value for key, value in sheet.items() if key.endswith("}id"))
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    (target,) = (entry.attrib["Target"] for entry in links if entry.get("Id") == link)
    return str(PurePosixPath("/xl", target)).lstrip("/")


def _is_stored(attributes: bytes, value: bytes | None) -> bool:
    """An empty value is a result only where the formula gives text."""
    return bool(value) or (value is not None and b't="str"' in attributes)


def _place(cell: re.Match[bytes]) -> tuple[int, int]:
    return int(cell["row"]) - 1, _column_number(cell["column"])


@cache
def _column_number(letters: bytes) -> int:
    return reduce(lambda total, letter: 26 * total + letter - ord("A") + 1, letters, 0) - 1


def _column_letters(number: int) -> bytes:
    return (_column_letters(number // 26 - 1) if number >= 26 else b"") + bytes([ord("A") + number % 26])
