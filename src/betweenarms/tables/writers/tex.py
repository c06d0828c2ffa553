"""A table for LaTeX, to be read into a document with `\\input`."""

import re

from betweenarms.style.theme import Theme
from betweenarms.tables.printed import Line, PrintedTable
from betweenarms.tables.writers import layout
from betweenarms.tables.writers.layout import Page

_ESCAPES = str.maketrans(
    {letter: f"\\{letter}" for letter in "&%$#_{}"}
    # After the end of a row, LaTeX would take a bracket or a star for an option.
    | {letter: f"{{{letter}}}" for letter in "[]*"}
    | {
        "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}",
        "<": r"\textless{}", ">": r"\textgreater{}", "`": r"\textasciigrave{}", '"': r'\texttt{"}',
        "−": "$-$", "≤": r"$\leq$", "≥": r"$\geq$", "∞": r"$\infty$", "χ": r"$\chi$", "μ": r"$\mu$",
        "\xa0": "~", "\u2003": r"\hspace*{1em}", "\u2009": r"\,", "\u202f": r"\,", "\n": " ",
    }
)  # fmt: skip
_LIGATURE = re.compile(r"([-',])(?=\1)")
_RANGE_MARK = re.compile(r"(?<=\d)–(?=\d)")


def write(table: PrintedTable, theme: Theme) -> bytes:
    """Return a `longtable`, whose header repeats on each page. It takes the document's own font."""
    table = layout.unbroken(table)
    page = Page.fitting(table)
    columns = (
        _column(width / page.edges[-1], is_text=k < table.text_columns)
        for k, width in enumerate(page.columns)
    )
    header, *rows = (_row(table, line) for line in table.lines_with_header)
    head = [r"\toprule", header, r"\midrule"]
    note = rf"\multicolumn{{{len(table.header)}}}{{{_column(1)}}}{{\footnotesize {_text(table.note)}}}\\"
    parts = [
        r"% Needs \usepackage{array,booktabs,longtable,pdflscape}.",
        "% Compile with LuaLaTeX or XeLaTeX if the table has letters that are not Latin.",
        r"\begin{landscape}" if page.is_landscape else "",
        rf"{{\small\setlength{{\tabcolsep}}{{{layout.PADDING}pt}}\setlength{{\LTcapwidth}}{{\linewidth}}",
        rf"\begin{{longtable}}{{{''.join(columns)}}}",
        rf"\caption*{{{_text(table.title)}}}\\" if table.title else "",
        *(*head, r"\endfirsthead", *head, r"\endhead"),
        *(r"\bottomrule", r"\endfoot", r"\bottomrule", note if table.note else "", r"\endlastfoot"),
        *rows,
        r"\end{longtable}}",
        r"\end{landscape}" if page.is_landscape else "",
    ]
    return "".join(f"{part}\n" for part in parts if part).encode()


def _column(share: float, *, is_text: bool = True) -> str:
    side = "right" if is_text else "left"
    return rf">{{\ragged{side}\arraybackslash}}p{{\dimexpr {share:.4f}\linewidth-2\tabcolsep\relax}}"


def _row(table: PrintedTable, line: Line) -> str:
    cells = [_cell(text, bold=line.bold) for text in line.cells]
    if line.indented:
        cells[0] = rf"\leftskip=1em\relax {cells[0]}"
    if len(cells) < len(table.header):
        return rf"\multicolumn{{{len(table.header)}}}{{{_column(1)}}}{{{cells[0]}}} \\*"
    return rf"{' & '.join(cells)} \\"


def _cell(text: str, *, bold: bool) -> str:
    first, *further = map(_text, text.split("\n"))
    first = rf"\textbf{{{first}}}" if bold and first else first
    return "".join([first, *(rf"\leavevmode\par{{\footnotesize {line}}}" for line in further)])


def _text(text: str) -> str:
    escaped = _LIGATURE.sub(r"\1{}", layout.printable(text).translate(_ESCAPES))
    return _RANGE_MARK.sub(r"\\mbox{–}", layout.dates_unbroken(escaped, r"\mbox{-}"))
