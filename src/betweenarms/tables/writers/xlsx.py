"""A table as an Excel workbook. Every cell is text, so none becomes a formula or a date."""

import io
import math
from datetime import datetime
from functools import cache
from typing import Any

from xlsxwriter import Workbook

from betweenarms.errors import InputError
from betweenarms.style.theme import Theme
from betweenarms.tables.printed import PrintedTable
from betweenarms.tables.writers import layout

_POINTS_PER_LETTER, _LINE_HEIGHT = 4.5, 12.5
_A4 = 9


def write(table: PrintedTable, theme: Theme) -> bytes:
    """Return one sheet with the caption, the table and the footnotes. The header stays in view."""
    content, page = io.BytesIO(), layout.Page.fitting(table)
    with Workbook(content, {"in_memory": True}) as book:
        book.set_properties({"created": datetime(1980, 1, 1)})
        sheet, last = book.add_worksheet(), len(table.header) - 1
        font = {"font_name": layout.office_font(theme), "font_size": layout.TYPE}

        @cache
        def style(**keys: Any) -> Any:
            return book.add_format(font | {"num_format": "@", "text_wrap": True, "valign": "top"} | keys)

        def put(row: int, column: int, text: str, **keys: Any) -> None:
            if sheet.write_string(row, column, layout.printable(text), style(**keys)):
                raise InputError("The table has more rows or a longer text than Excel holds. Save it as CSV.")

        def across(row: int, text: str, **keys: Any) -> None:
            if last:
                sheet.merge_range(row, 0, row, last, "", style(**keys))
            put(row, 0, text, **keys)
            # Excel does not fit the height of merged cells.
            lines = math.ceil(len(text) * _POINTS_PER_LETTER / page.edges[-1]) + text.count("\n")
            sheet.set_row(row, _LINE_HEIGHT * max(lines, 1) + 2)

        top = int(bool(table.title))
        if table.title:
            across(0, table.title, bold=True)
        for place, line in enumerate(table.lines_with_header):
            look = {"bold": line.bold, "top": int(place == 0), "bottom": int(place in (0, len(table.lines)))}
            if len(line.cells) <= last:
                across(top + place, line.cells[0], indent=int(line.indented), **look)
                continue
            for column, text in enumerate(line.cells):
                align = "left" if column < table.text_columns else "right"
                put(top + place, column, text, align=align, indent=int(line.indented and not column), **look)
        if table.note:
            across(top + len(table.lines) + 1, table.note, font_size=layout.SMALL_TYPE)
        _set_up(sheet, page, top)
    return content.getvalue()


def _set_up(sheet: Any, page: layout.Page, header: int) -> None:
    for column, width in enumerate(page.columns):
        sheet.set_column_pixels(column, column, round(width * 96 / 72))
    sheet.freeze_panes(header + 1, 0)
    sheet.repeat_rows(header)
    sheet.hide_gridlines(2)
    sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
    sheet.set_paper(_A4)
    sheet.fit_to_pages(1, 0)
    if page.is_landscape:
        sheet.set_landscape()
