"""Reads Excel and OpenDocument workbooks."""

import io
from collections.abc import Iterator, Sequence
from typing import Any
from xml.etree import ElementTree
from zipfile import ZipFile, is_zipfile

from python_calamine import CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from betweenarms.data.dataset import Dataset
from betweenarms.data.formats import xlsx
from betweenarms.data.formats.sheet import Place, Sheet
from betweenarms.data.limits import MOST_BYTES, MOST_SHEET_CELLS, require_within
from betweenarms.errors import InputError, nearest, quoted

_ODS_CONTENT = "content.xml"
_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


def read(content: bytes, source: str, sheet: str | None = None) -> Dataset:
    if is_zipfile(io.BytesIO(content)):  # A small archive can unpack to any size.
        size = sum(part.file_size for part in ZipFile(io.BytesIO(content)).infolist())
        require_within(size, MOST_BYTES, "bytes when unpacked", source)
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    if sheet is not None:
        if sheet not in book.sheet_names:
            raise InputError(f'sheet: {source} has no sheet "{sheet}". {nearest(sheet, book.sheet_names)}')
        return _loaded(content, book, sheet, source).table(f'{source} (sheet "{sheet}")')
    visible = [
        entry.name
        for entry in book.sheets_metadata
        if entry.typ == SheetTypeEnum.WorkSheet and entry.visible == SheetVisibleEnum.Visible
    ]
    tables = {name: found for name in visible if (found := _loaded(content, book, name, source)).has_table}
    if len(tables) > 1 or not visible:
        raise InputError(
            f"{source} has the sheets {quoted(tables or book.sheet_names, 30)}. Name one with `sheet`."
        )
    return next(iter(tables.values()), Sheet([], [], [], [], [])).table(source)


def _loaded(content: bytes, book: CalamineWorkbook, name: str, source: str) -> Sheet:
    archive = ZipFile(io.BytesIO(content)) if is_zipfile(io.BytesIO(content)) else None
    packed, uncalculated, merged = None, [], None
    if archive and xlsx.WORKBOOK in archive.namelist():
        worksheet = xlsx.Worksheet(archive, name)
        packed, uncalculated = worksheet.packed(source), worksheet.uncalculated()
    elif archive and _ODS_CONTENT in archive.namelist():
        merged = list(_merged_in_ods(archive.read(_ODS_CONTENT), name))
    if packed:
        book = CalamineWorkbook.from_filelike(io.BytesIO(packed.content))
    sheet = book.get_sheet_by_name(name, load_merged_cells=merged is None)
    require_within(sheet.height * sheet.width, MOST_SHEET_CELLS, "cells in a sheet", source)
    every_row: Sequence[list[Any]] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    rows: Sequence[int] = packed.rows if packed else range(len(every_row))
    filled = {
        rows[k]: _with_errors_as_text(row) for k, row in enumerate(every_row) if row.count("") < len(row)
    }
    columns = packed.columns if packed else range(len(every_row[0]) if every_row else 0)
    merged = sheet.merged_cell_ranges if merged is None else merged
    return Sheet(list(filled.values()), list(filled), columns, merged, uncalculated)


def _with_errors_as_text(row: list[Any]) -> list[Any]:
    """#N/A is a spreadsheet's missing value. Any other error stays in sight, to be refused among numbers."""
    if CellError not in map(type, row):
        return row
    return [cell.value.replace("#N/A", "") if isinstance(cell, CellError) else cell for cell in row]


def _merged_in_ods(xml: bytes, name: str) -> Iterator[tuple[Place, Place]]:
    """Find an OpenDocument sheet's merged ranges, which the workbook reader does not give."""
    if b"-spanned=" not in xml:
        return
    tables = ElementTree.fromstring(xml).iter(f"{_ODS}table")
    (table,) = (table for table in tables if table.get(f"{_ODS}name") == name)
    top = 0
    for row in table.iter(f"{_ODS}table-row"):
        left = 0
        for cell in row:
            height, width = (_ods_count(cell, f"{axis}-spanned") for axis in ("rows", "columns"))
            if height * width > 1:
                yield (top, left), (top + height - 1, left + width - 1)
            left += _ods_count(cell, "columns-repeated")
        top += _ods_count(row, "rows-repeated")


def _ods_count(element: ElementTree.Element, what: str) -> int:
    return max(1, int(element.get(f"{_ODS}number-{what}", 1)))  # pandas writes 0 for no span.
