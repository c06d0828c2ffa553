"""A table as comma-separated text, as it is printed. `Table.to_frame` gives the numbers unrounded."""

import csv
import io
import re

from betweenarms.style.theme import Theme
from betweenarms.tables.printed import PrintedTable
from betweenarms.tables.writers import layout

_FORMULA = re.compile(r"(?!-\d+(\.\d+)?\Z)\s*[-+=@]")


def write(table: PrintedTable, theme: Theme) -> bytes:
    """Return the header, the rows, the caption and the footnotes, marked as UTF-8 so that Excel knows."""
    rows = [
        [f"\u2003{line.cells[0]}" if line.indented else line.cells[0], *line.cells[1:]]
        for line in table.lines_with_header
    ]
    rows += [[text] for text in (table.title, table.note) if text]
    content = io.StringIO()
    # Quotes keep a cell whole in a spreadsheet that also splits at semicolons.
    csv.writer(content, quoting=csv.QUOTE_ALL).writerows(
        [*map(_text, row), *[""] * (len(table.header) - len(row))] for row in rows
    )
    return content.getvalue().encode("utf-8-sig")


def _text(text: str) -> str:
    """Put an apostrophe before anything that a spreadsheet would run as a formula."""
    text = layout.printable(text)
    return f"'{text}" if _FORMULA.match(text) else text
