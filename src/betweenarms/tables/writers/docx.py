"""A table as a Word file. Its XML is written directly, as python-docx is slow with thousands of rows."""

import io
from html import escape
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from betweenarms.style.theme import Theme
from betweenarms.tables.printed import Line, PrintedTable
from betweenarms.tables.writers import layout
from betweenarms.tables.writers.layout import Page, twips

_SCHEMAS = "http://schemas.openxmlformats.org"
_WORD = f'xmlns:w="{_SCHEMAS}/wordprocessingml/2006/main"'
_KIND = "application/vnd.openxmlformats-officedocument.wordprocessingml"
_CONTENT_TYPES = (
    f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">'
    '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
    f'<Override PartName="/word/document.xml" ContentType="{_KIND}.document.main+xml"/>'
    f'<Override PartName="/word/styles.xml" ContentType="{_KIND}.styles+xml"/></Types>'
)
_TEXT = '<w:t xml:space="preserve">'
_KEEP_WITH_NEXT = "<w:keepNext/>"


def write(table: PrintedTable, theme: Theme, *, compact: bool = False) -> bytes:
    """Return the content of the file. Its parts bear no date, so a table always gives the same bytes."""
    parts = {
        "[Content_Types].xml": _CONTENT_TYPES,
        "_rels/.rels": _relationship("officeDocument", "word/document.xml"),
        "word/_rels/document.xml.rels": _relationship("styles", "styles.xml"),
        "word/styles.xml": _styles(theme),
        "word/document.xml": _document(layout.unbroken(table), compact),
    }
    content = io.BytesIO()
    with ZipFile(content, "w") as archive:
        for name, xml in parts.items():
            archive.writestr(ZipInfo(name), f'<?xml version="1.0" encoding="UTF-8"?>\n{xml}', ZIP_DEFLATED)
    return content.getvalue()


def _relationship(kind: str, target: str) -> str:
    return (
        f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships"><Relationship Id="rId1" '
        f'Type="{_SCHEMAS}/officeDocument/2006/relationships/{kind}" Target="{target}"/></Relationships>'
    )


def _styles(theme: Theme) -> str:
    font = escape(layout.office_font(theme))
    return (
        f'<w:styles {_WORD}><w:style w:type="paragraph" w:default="1" w:styleId="Normal">'
        '<w:name w:val="Normal"/><w:pPr><w:spacing w:before="40" w:after="40"/></w:pPr>'
        f'<w:rPr><w:rFonts w:ascii="{font}" w:hAnsi="{font}" w:cs="{font}"/>'
        f'<w:sz w:val="{2 * layout.TYPE}"/></w:rPr></w:style>'
        '<w:style w:type="paragraph" w:styleId="Caption"><w:name w:val="caption"/><w:basedOn w:val="Normal"/>'
        f'<w:pPr>{_KEEP_WITH_NEXT}<w:spacing w:after="120"/></w:pPr><w:rPr><w:b/></w:rPr></w:style>'
        "</w:styles>"
    )


def _document(table: PrintedTable, compact: bool) -> str:
    page = Page.fitting(table, compact=compact)
    caption = _paragraph(_run(table.title), '<w:pStyle w:val="Caption"/>') if table.title else ""
    note = _paragraph(_run(table.note, small=True), '<w:spacing w:before="100"/>')
    margins = " ".join(f'w:{side}="{twips(layout.MARGIN)}"' for side in ("top", "right", "bottom", "left"))
    section = (
        f'<w:sectPr><w:pgSz w:w="{twips(page.width)}" w:h="{twips(page.height)}" '
        f'w:orient="{"landscape" if page.is_landscape else "portrait"}"/>'
        f'<w:pgMar {margins} w:header="0" w:footer="0" w:gutter="0"/></w:sectPr>'
    )
    return f"<w:document {_WORD}><w:body>{caption}{_table(table, page)}{note}{section}</w:body></w:document>"


def _table(table: PrintedTable, page: Page) -> str:
    padding = "".join(f'<w:{side} w:w="{twips(layout.PADDING)}" w:type="dxa"/>' for side in ("left", "right"))
    grid = "".join(f'<w:gridCol w:w="{twips(width)}"/>' for width in page.columns)
    rows = "".join(
        _row(table, page, line, is_header=k == 0) for k, line in enumerate(table.lines_with_header)
    )
    return (
        f'<w:tbl><w:tblPr><w:tblW w:w="{twips(page.edges[-1])}" w:type="dxa"/>'
        f'<w:tblBorders>{_rule("top", 8)}{_rule("bottom", 8)}</w:tblBorders><w:tblLayout w:type="fixed"/>'
        f"<w:tblCellMar>{padding}</w:tblCellMar></w:tblPr><w:tblGrid>{grid}</w:tblGrid>{rows}</w:tbl>"
    )


def _row(table: PrintedTable, page: Page, line: Line, *, is_header: bool) -> str:
    spans = len(line.cells) < len(table.header)
    if is_header:
        look = f'<w:tcBorders>{_rule("bottom", 4)}</w:tcBorders><w:vAlign w:val="bottom"/>'
    else:
        look = f'<w:gridSpan w:val="{len(table.header)}"/>' if spans else ""
    cells = []
    for column, text in enumerate(line.cells):
        first, *rest = text.split("\n", 1)
        runs = _run(first, bold=line.bold) + "".join(_run(f"\n{second}", small=True) for second in rest)
        setting = [
            _KEEP_WITH_NEXT if spans or is_header else "",
            f'<w:ind w:left="{twips(layout.INDENT)}"/>' if line.indented and column == 0 else "",
            '<w:jc w:val="right"/>' if column >= table.text_columns else "",
        ]
        width = f'<w:tcW w:w="{twips(page.edges[-1] if spans else page.columns[column])}" w:type="dxa"/>'
        cells.append(f"<w:tc><w:tcPr>{width}{look}</w:tcPr>{_paragraph(runs, ''.join(setting))}</w:tc>")
    repeats = "<w:tblHeader/>" if is_header else ""
    return f"<w:tr><w:trPr><w:cantSplit/>{repeats}</w:trPr>{''.join(cells)}</w:tr>"


def _rule(side: str, eighths_of_a_point: int) -> str:
    return f'<w:{side} w:val="single" w:sz="{eighths_of_a_point}"/>'


def _paragraph(runs: str, setting: str) -> str:
    return f"<w:p><w:pPr>{setting}</w:pPr>{runs}</w:p>"


def _run(text: str, *, bold: bool = False, small: bool = False) -> str:
    look = ("<w:b/>" if bold else "") + (f'<w:sz w:val="{2 * layout.SMALL_TYPE}"/>' if small else "")
    content = layout.dates_unbroken(escape(layout.printable(text)), f"</w:t><w:noBreakHyphen/>{_TEXT}")
    content = content.replace("\n", f"</w:t><w:br/>{_TEXT}")
    return f"<w:r><w:rPr>{look}</w:rPr>{_TEXT}{content}</w:t></w:r>"
