"""A table in Markdown, with the pipes that GitHub, Quarto and Pandoc read."""

import re

from betweenarms.style.theme import Theme
from betweenarms.tables.printed import Line, PrintedTable
from betweenarms.tables.writers import layout

_MARKUP = re.compile(r"[\\`*_\[\]{}<>|~&#$^@]")
_START_OF_A_LIST = re.compile(r"^(\d*)([-+.):=])")


def write(table: PrintedTable, theme: Theme) -> bytes:
    """Return the caption, the table and the footnotes, with a blank line between each and the next."""
    table = layout.unbroken(table)
    alignments = [":--" if k < table.text_columns else "--:" for k in range(len(table.header))]
    rows = [_cells(table, Line(table.header)), alignments, *(_cells(table, line) for line in table.lines)]
    grid = "\n".join(f"| {' | '.join(cells)} |" for cells in rows)
    blocks = filter(None, [_paragraph(table.title), grid, _paragraph(table.note)])
    return ("\n\n".join(blocks) + "\n").encode()


def _cells(table: PrintedTable, line: Line) -> list[str]:
    cells = [_text(text.strip()) for text in line.cells]
    if line.bold:
        cells = [text and f"**{text}**" for text in cells]
    depth = line.indented + len(line.cells[0]) - len(line.cells[0].lstrip("\u2003"))
    return ["&emsp;" * depth + cells[0], *cells[1:], *[""] * (len(table.header) - len(cells))]


def _paragraph(text: str) -> str:
    return _START_OF_A_LIST.sub(r"\1\\\2", _text(text).strip())


def _text(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", layout.printable(text)).replace("\n", "<br>")
