"""The writer of a table as HTML that needs no style sheet, as a notebook shows it."""

from html import escape

from betweenarms.style.theme import Theme
from betweenarms.tables.printed import Line, PrintedTable


def write(table: PrintedTable, theme: Theme) -> bytes:
    """Return a page that holds the table."""
    return f'<!DOCTYPE html>\n<meta charset="utf-8">\n{fragment(table, theme)}'.encode()


def fragment(table: PrintedTable, theme: Theme) -> str:
    """Return a `table` element. Every text in it is escaped."""
    caption = f'<caption style="caption-side: top; text-align: left">{escape(table.title)}</caption>'
    note = f'<td colspan="{len(table.header)}" style="text-align: left">{escape(table.note)}</td>'
    parts = [
        '<table style="border-collapse: collapse; font-variant-numeric: tabular-nums">',
        caption if table.title else "",
        f"<thead>{_row(table, Line(table.header, bold=True), is_header=True)}</thead>",
        '<tbody style="border-block: 1px solid">',
        *(_row(table, line) for line in table.lines),
        "</tbody>",
        f'<tfoot style="font-size: smaller"><tr>{note}</tr></tfoot>' if table.note else "",
        "</table>",
    ]
    font = escape(f"font-family: '{theme.font}', Arial, sans-serif")
    return "\n".join([f'<div style="{font}">', *filter(None, parts), "</div>"])


def _row(table: PrintedTable, line: Line, *, is_header: bool = False) -> str:
    cells = []
    for column, text in enumerate(line.cells):
        tag = "th" if is_header or column == 0 else "td"
        scope = f' scope="{"col" if is_header else "row"}"' if tag == "th" else ""
        span = f' colspan="{len(table.header)}"' if len(line.cells) < len(table.header) else ""
        style = (
            f"text-align: {'left' if column < table.text_columns else 'right'}; "
            f"font-weight: {'bold' if line.bold else 'normal'}; "
            f"padding: 0.25em 0.5em 0.25em {1.5 if line.indented and column == 0 else 0.5}em"
        )
        first, _, second = escape(text).partition("\n")
        content = f"{first}<br><small>{second}</small>" if second else first
        cells.append(f'<{tag}{scope}{span} style="{style}">{content}</{tag}>')
    return f"<tr>{''.join(cells)}</tr>"
