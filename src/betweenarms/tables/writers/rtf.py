"""A table in Rich Text Format, which regulators and many trial units ask for."""

import re
import struct

from betweenarms.style.theme import Theme
from betweenarms.tables.printed import Line, PrintedTable
from betweenarms.tables.writers import layout
from betweenarms.tables.writers.layout import Page, twips

_SPECIAL = re.compile(r"[\\{}]|[^ -~]")
_NAMED = {"\\": r"\\", "{": r"\{", "}": r"\}", "\n": r"\line "}
_TYPE, _SMALL_TYPE = rf"\plain\f0\fs{2 * layout.TYPE}", rf"\plain\f0\fs{2 * layout.SMALL_TYPE}"


def write(table: PrintedTable, theme: Theme) -> bytes:
    """Return the content of the file, which is ASCII whatever the table's letters."""
    table = layout.unbroken(table)
    page = Page.fitting(table)
    margins = "".join(rf"\marg{side}{twips(layout.MARGIN)}" for side in "lrtb")
    parts = [
        rf"{{\rtf1\ansi\ansicpg1252\uc1\deff0{{\fonttbl{{\f0\fswiss {_text(layout.office_font(theme))};}}}}",
        rf"\paperw{twips(page.width)}\paperh{twips(page.height)}{margins}",
        r"\landscape" if page.is_landscape else "",
        rf"\pard\keepn\sa120{_TYPE}\b {_text(table.title)}\par" if table.title else "",
        *(_row(table, page, line, place) for place, line in enumerate(table.lines_with_header)),
        rf"\pard\sb100{_SMALL_TYPE} {_text(table.note)}\par}}",
    ]
    return "\n".join(filter(None, parts)).encode("ascii")


def _row(table: PrintedTable, page: Page, line: Line, place: int) -> str:
    spans = len(line.cells) < len(table.header)
    if place == 0:
        look = r"\clvertalb\clbrdrt\brdrs\brdrw20\clbrdrb\brdrs\brdrw10"
    else:
        look = r"\clbrdrb\brdrs\brdrw20" if place == len(table.lines) else ""
    parts = [rf"\trowd\trgaph{twips(layout.PADDING)}\trkeep", r"\trhdr" if place == 0 else ""]
    parts += [rf"{look}\cellx{twips(edge)}" for edge in page.edges[-len(line.cells) :]]
    for column, text in enumerate(line.cells):
        first, _, second = text.partition("\n")
        parts += [
            r"\pard\intbl\sb40\sa40",
            r"\keepn" if spans else "",
            rf"\li{twips(layout.INDENT)}" if line.indented and column == 0 else "",
            r"\ql" if column < table.text_columns else r"\qr",
            rf"{_TYPE}\b{int(line.bold)} {_text(first)}",
            rf"{_SMALL_TYPE}\line {_text(second)}" if second else "",
            r"\cell",
        ]
    return "".join([*parts, r"\row"])


def _text(text: str) -> str:
    escaped = _SPECIAL.sub(lambda found: _NAMED.get(found[0]) or _unicode(found[0]), layout.printable(text))
    return layout.dates_unbroken(escaped, r"\_")


def _unicode(letter: str) -> str:
    """Write a letter as signed 16-bit numbers, each with a question mark for readers that know no Unicode."""
    return "".join(rf"\u{unit}\'3f" for (unit,) in struct.iter_unpack("<h", letter.encode("utf-16-le")))
