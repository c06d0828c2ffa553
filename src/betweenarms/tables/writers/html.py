"""A table as HTML that needs no style sheet, for a notebook or as a page of its own."""

from html import escape

from betweenarms.style.theme import Theme
from betweenarms.tables.printed import Line, PrintedTable
from betweenarms.tables.writers import layout


def write(table: PrintedTable, theme: Theme) -> bytes:
    """Return a page that holds only the table."""
    parts = [
        '<!DOCTYPE html>\n<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{_text(table.title or table.header[0])}</title>",
        fragment(table, theme),
    ]
    return "".join(f"{part}\n" for part in parts).encode()


def fragment(table: PrintedTable, theme: Theme) -> str:
    """Return the table as part of a page. Every text in it is escaped."""
    table = layout.unbroken(table)
    caption_style = "caption-side: top; text-align: left; font-weight: bold; padding: 0.5em"
    note_style = "text-align: left; padding: 0.5em"
    note = f'<td colspan="{len(table.header)}" style="{note_style}">{_text(table.note)}</td>'
    parts = [
        '<table style="border-collapse: collapse; font-variant-numeric: tabular-nums; max-width: 60em">',
        f'<caption style="{caption_style}">{_text(table.title)}</caption>' if table.title else "",
        '<thead style="border-top: 2px solid; border-bottom: 1px solid; vertical-align: bottom">',
        _row(table, table.lines_with_header[0], is_header=True),
        '</thead>\n<tbody style="border-bottom: 2px solid; vertical-align: top">',
        *(_row(table, line) for line in table.lines),
        "</tbody>",
        # A browser would print a footer's notes on every page.
        f'<tbody style="font-size: smaller"><tr>{note}</tr></tbody>' if table.note else "",
        "</table>",
    ]
    style = escape(f"font-family: '{theme.font}', Arial, sans-serif; overflow-x: auto")
    # The classes keep Jupyter from reading a label's dollar signs as mathematics.
    opening = f'<div class="tex2jax_ignore mathjax_ignore" style="{style}">'
    return "\n".join([opening, *filter(None, parts), "</div>"])


def _row(table: PrintedTable, line: Line, *, is_header: bool = False) -> str:
    cells = []
    for column, text in enumerate(line.cells):
        tag = "th" if is_header or column == 0 else "td"
        scope = f' scope="{"col" if is_header else "row"}"' if tag == "th" else ""
        span = f' colspan="{len(table.header)}"' if len(line.cells) < len(table.header) else ""
        is_text = column < table.text_columns
        style = (
            f"text-align: {'left' if is_text else 'right'}; "
            f"font-weight: {'bold' if line.bold else 'normal'}; "
            f"padding: 0.25em 0.5em 0.25em {1.5 if line.indented and column == 0 else 0.5}em"
        )
        first, _, second = _text(text).replace("\n", "<br>").partition("<br>")
        if not (is_text or is_header) and any(map(str.isdigit, text.partition("\n")[0])):
            first = " ".join(f'<span style="white-space: nowrap">{word}</span>' for word in first.split(" "))
        content = f'{first}<br><small style="font-weight: normal">{second}</small>' if second else first
        cells.append(f'<{tag}{scope}{span} style="{style}">{content}</{tag}>')
    return f"<tr>{''.join(cells)}</tr>"


def _text(text: str) -> str:
    return escape(layout.printable(text))
