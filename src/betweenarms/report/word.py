"""A document as a Word file, with real headings and tables that can be edited."""

import io
import re
from collections.abc import Iterable
from datetime import datetime
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import docx
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Mm, Pt, RGBColor
from markupsafe import Markup

from betweenarms.report import word_reference
from betweenarms.report.document import (
    TEXT_WIDTH,
    Block,
    Document,
    Finding,
    Image,
    Paragraph,
    Picture,
    Span,
    TableBlock,
)
from betweenarms.report.templates import Templates
from betweenarms.tables.printed import Line

_PAPER = {"a4": (210, 297), "letter": (215.9, 279.4)}
_SIZES = {
    "Normal": 10,
    "Title": 20,
    "Subtitle": 11,
    "Heading 1": 14,
    "Heading 2": 11.5,
    "Heading 3": 10,
    "Heading 4": 10,
    "Caption": 9,
    "Footer": 8,
}
_NOT_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]")


def render(document: Document, templates: Templates) -> bytes:
    """Return the content of the Word file."""
    file = blank(document, templates)
    if logo := templates.logo(document):
        file.add_picture(io.BytesIO(logo.content), height=Mm(14))
    _paragraph(file, [Span(document.title)], "Title")
    for line in filter(None, [document.subtitle, document.status]):
        _paragraph(file, [Span(line)], "Subtitle")
    for depth, section in document.outline:
        _paragraph(file, [Span(section.title)], f"Heading {min(depth, 4)}")
        for block in section.blocks:
            _block(file, block, document)
    about = file.core_properties
    about.title, about.keywords = _NOT_XML.sub(" ", document.title)[:255], document.provenance["mark"]
    about.author = about.comments = about.last_modified_by = ""
    about.revision = 1
    about.created = about.modified = datetime(1980, 1, 1)
    return _undated(file)


def blank(document: Document, templates: Templates) -> Any:
    """Make a file with styles and a footer, and no text yet. Every page gives the report's status."""
    if reference := templates.users_file("reference.docx"):
        file, vacant = word_reference.emptied(reference, _SIZES, document.theme)
    else:
        file = _styled(document)
        vacant = file.sections[0].footer.paragraphs
    text = Markup(templates.render("footer.html", document)).striptags()
    for paragraph in vacant:
        _runs(paragraph, [Span("   ".join(filter(None, [text, document.status, " "])))])
        paragraph._p.insert(int(paragraph._p.pPr is not None), paragraph._p[-1])  # Before the page's number.
    for footer in word_reference.footers(file) if document.status else ():
        if not any(document.status in paragraph.text for paragraph in footer.paragraphs):
            _paragraph(footer, [Span(document.status)], "Footer")
    return file


def _styled(document: Document) -> Any:
    file, theme = docx.Document(), document.theme
    page = file.sections[0]
    width, height = _PAPER[document.paper]
    page.page_width, page.page_height = Mm(width), Mm(height)
    page.left_margin = page.right_margin = Mm((width - TEXT_WIDTH) / 2)
    page.top_margin = page.bottom_margin = Mm(22)
    for name, size in _SIZES.items():
        style: Any = file.styles[name]
        for inherited in style.element.xpath(".//w:rFonts | .//w:pBdr"):
            inherited.getparent().remove(inherited)
        # Arial has the bundled font's metrics, and Word has it.
        style.font.name, style.font.size = theme.font.replace("Liberation Sans", "Arial"), Pt(size)
        style.font.bold, style.font.italic = name.startswith(("Heading", "Title")), False
        style.font.color.rgb = RGBColor.from_string((theme.accent if name == "Heading 1" else theme.ink)[1:])
        style.paragraph_format.space_after = Pt(5)
    footer = page.footer.paragraphs[0]
    footer.alignment = WD_ALIGN_PARAGRAPH.RIGHT
    footer._p.append(_element("fldSimple", instr="PAGE"))
    return file


def _block(file: Any, block: Block, document: Document) -> None:
    label = document.labels.get(block, "")
    match block:
        case Paragraph():
            if block.role == "caution":
                lead = Span(f"{document.wording['caution']} ", bold=True)
            else:
                lead = Span(f"{block.bullet}\t" if block.bullet else "")
            paragraph = _paragraph(file, [lead, *block.spans], small=block.role == "note")
            paragraph.paragraph_format.left_indent = Mm(6 * block.depth)
            paragraph.paragraph_format.first_line_indent = Mm(-6 if block.bullet else 0)
        case Finding():
            key = "report.summary.heading_and_verdict"
            heading = document.theme.say(key, heading=block.heading, verdict=block.verdict)
            _paragraph(file, [Span(heading, bold=True)]).paragraph_format.keep_with_next = True
            _paragraph(file, [Span(f"{block.text} "), Span(block.caution, italic=True)])
        case TableBlock():
            if block.title:
                _caption(file, label, block.title).paragraph_format.keep_with_next = True
            _table(file, block)
            _paragraph(file, [Span(block.note)], small=True).paragraph_format.space_before = Pt(3)
        case Picture():
            for content in block.figure.files(Path("figure.png"), 300).values():
                _picture(file, content, block.figure.width, block.figure.alt)
            _caption(file, label, block.figure.caption)
        case Image():
            _picture(file, block.content, block.width, block.caption)
            _caption(file, label, block.caption)


def _table(file: Any, block: TableBlock) -> None:
    lines = [Line(block.header, bold=True), *block.lines]
    table = file.add_table(0, len(block.header))
    borders = _element("tblBorders")
    borders.extend(_element(side, val="single", sz="6") for side in ("top", "bottom"))
    table._tbl.tblPr.insert_element_before(borders, "w:shd", "w:tblLayout", "w:tblCellMar", "w:tblLook")
    for column, share in zip(table.columns, block.shares, strict=True):
        column.width = Mm(TEXT_WIDTH * share)
    for k, line in enumerate(lines):
        row = table.add_row()
        rules = ["cantSplit", "tblHeader"] if k == 0 else ["cantSplit"]
        row._tr.get_or_add_trPr().extend(map(_element, rules))
        if len(line.cells) < len(block.header):
            row.cells[0].merge(row.cells[-1])
        for column, (cell, text) in enumerate(zip(row.cells, line.cells, strict=False)):
            paragraph = cell.paragraphs[0]
            _runs(paragraph, [Span(text, bold=line.bold)], block.type_size)
            layout = paragraph.paragraph_format
            layout.space_before = layout.space_after = Pt(1.5)
            layout.left_indent = Mm(3 if line.indented and column == 0 else 0)
            layout.alignment = (
                WD_ALIGN_PARAGRAPH.LEFT if column < block.text_columns else WD_ALIGN_PARAGRAPH.RIGHT
            )
            layout.keep_with_next = block.is_short or k == 0
            if k == 0:
                cell._tc.get_or_add_tcPr().append(rule := _element("tcBorders"))
                rule.append(_element("bottom", val="single", sz="4"))


def _picture(file: Any, content: bytes, width: float, alt: str) -> None:
    paragraph = file.add_paragraph()
    paragraph.paragraph_format.keep_with_next = True
    paragraph.add_run().add_picture(io.BytesIO(content), width=Mm(width))._inline.docPr.set(
        "descr", _NOT_XML.sub(" ", alt)
    )


def _caption(file: Any, label: str, text: str) -> Any:
    return _paragraph(file, [Span(f"{label} ", bold=True), Span(text)], "Caption")


def _paragraph(file: Any, spans: Iterable[Span], style: str | None = None, *, small: bool = False) -> Any:
    paragraph = file.add_paragraph(style=style)
    _runs(paragraph, spans, 8.5 if small else None)
    return paragraph


def _runs(paragraph: Any, spans: Iterable[Span], size: float | None = None) -> None:
    for span in (span for span in spans if span.text):
        address = f" ({span.link})" if span.link and span.link != span.text else ""
        font = paragraph.add_run(_NOT_XML.sub(" ", span.text + address)).font
        font.bold, font.italic = span.bold or None, span.italic or None
        font.name, font.size = "Courier New" if span.code else None, Pt(size) if size else None


def _element(name: str, **attributes: str) -> Any:
    return OxmlElement(f"w:{name}", {qn(f"w:{key}"): value for key, value in attributes.items()})


def _undated(file: Any) -> bytes:
    """Save the file without the clock's time on each part of its archive."""
    dated, undated = io.BytesIO(), io.BytesIO()
    file.save(dated)
    with ZipFile(dated) as source, ZipFile(undated, "w") as target:
        for name in source.namelist():
            target.writestr(ZipInfo(name), source.read(name), ZIP_DEFLATED)
    return undated.getvalue()
