"""A document as a Word file, with real headings and tables that can be edited."""

import io
from datetime import datetime
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import docx
from docx.enum.text import WD_ALIGN_PARAGRAPH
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
    Section,
    Span,
    TableBlock,
)
from betweenarms.report.formats.paintings import Paintings
from betweenarms.report.formats.word_pictures import add_figure, add_picture
from betweenarms.report.formats.word_text import (
    Numbering,
    add_link,
    add_paragraph,
    add_runs,
    begin_field,
    bookmarked,
    element,
    end_field,
)
from betweenarms.report.navigation import Navigation
from betweenarms.report.templates import SIGNS, Templates
from betweenarms.style.theme import Theme
from betweenarms.tables.printed import Line
from betweenarms.tables.writers.layout import office_font, printable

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


def render(document: Document, templates: Templates, paintings: Paintings) -> bytes:
    """Return the content of the Word file."""
    file = blank(document, templates)
    if document.has_front_matter:
        if logo := templates.logo(document):
            file.add_picture(io.BytesIO(logo.content), height=Mm(14))
        add_paragraph(file, [Span(document.title)], "Title")
    for line in filter(None, [document.subtitle if document.has_front_matter else "", document.status]):
        add_paragraph(file, [Span(line)], "Subtitle")
    body = _Body(file, document, paintings)
    for depth, section in document.outline:
        body.add_section(section, depth)
    about = file.core_properties
    about.title, about.keywords = printable(document.title)[:255], document.provenance["mark"]
    about.author = about.comments = about.last_modified_by = ""
    about.revision, about.language = 1, document.theme.language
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
        add_runs(paragraph, [Span("   ".join(filter(None, [text, document.status, " "])))])
        paragraph._p.insert(int(paragraph._p.pPr is not None), paragraph._p[-1])  # Before the page's number.
    for footer in word_reference.footers(file) if document.status else ():
        if not any(document.status in paragraph.text for paragraph in footer.paragraphs):
            add_paragraph(footer, [Span(document.status)], "Footer")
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
        style.font.name, style.font.size = office_font(theme), Pt(size)
        style.font.bold, style.font.italic = name.startswith(("Heading", "Title")), False
        style.font.color.rgb = RGBColor.from_string((theme.accent if name == "Heading 1" else theme.ink)[1:])
        style.paragraph_format.space_after = Pt(5)
    for language in file.styles.element.xpath(".//w:lang"):
        language.set(qn("w:val"), theme.language)
    footer = page.footer.paragraphs[0]
    footer.alignment = WD_ALIGN_PARAGRAPH.RIGHT
    footer._p.append(element("fldSimple", instr="PAGE"))
    return file


class _Body:
    """This adds a document's sections to a file, in order."""

    def __init__(self, file: Any, document: Document, paintings: Paintings) -> None:
        self.file, self.document, self.paintings = file, document, paintings
        self.navigation = Navigation(document)
        self.bookmarks = {anchor: number for number, anchor in enumerate(self.navigation.anchors.values(), 1)}
        self.tables, self.figures = Numbering("Table"), Numbering("Figure")

    def add_section(self, section: Section, depth: int) -> None:
        """Add a heading and its blocks, without its subsections."""
        if section is self.navigation.after_contents:
            self._add_contents()
        heading = self.file.add_paragraph(style=f"Heading {min(depth, 4)}")
        heading.paragraph_format.page_break_before = section.starts_page or None
        with bookmarked(heading, self.bookmarks[self.navigation.anchors[section]]):
            add_runs(heading, [Span(section.title)])
        for block in section.blocks:
            self._add_block(block)

    def _add_contents(self) -> None:
        """Only Word can know the page numbers, and it adds them when the field is updated."""
        title = add_paragraph(self.file, [Span(self.document.wording["contents"], bold=True)], "Subtitle")
        title.paragraph_format.keep_with_next, title.paragraph_format.space_before = True, Pt(18)
        entries = [entry for entry in self.navigation.entries if not entry.label]
        lines = [self.file.add_paragraph() for _ in entries]
        begin_field(lines[0], r'TOC \o "1-2" \h \z')
        for line, entry in zip(lines, entries, strict=True):
            line.paragraph_format.left_indent = Mm(5 * (entry.depth - 1))
            line.paragraph_format.space_after = Pt(1)
            add_link(line, Span(entry.title), self.bookmarks[entry.anchor])
        end_field(lines[-1])

    def _add_block(self, block: Block) -> None:
        file = self.file
        match block:
            case Paragraph():
                if block.role == "caution":
                    lead = Span(f"{self.document.wording['caution']} ", bold=True)
                else:
                    lead = Span(f"{block.bullet}\t" if block.bullet else "")
                paragraph = add_paragraph(file, [lead, *block.spans], small=block.role == "note")
                paragraph.paragraph_format.left_indent = Mm(6 * block.depth)
                paragraph.paragraph_format.first_line_indent = Mm(-6 if block.bullet else 0)
            case Finding():
                self._add_finding(block)
            case TableBlock():
                if block.title:
                    layout = self._add_caption(block, block.title, self.tables).paragraph_format
                    layout.keep_with_next, layout.space_before = True, Pt(10)
                _table(file, block)
                add_paragraph(file, [Span(block.note)], small=True).paragraph_format.space_before = Pt(3)
            case Picture():
                add_figure(file, block.figure, self.paintings.svgs(block.figure))
                self._add_caption(block, block.figure.caption, self.figures)
            case Image():
                add_picture(file, block.content, block.width, block.caption)
                self._add_caption(block, block.caption, self.figures)

    def _add_finding(self, finding: Finding) -> None:
        heading = self.file.add_paragraph()
        heading.paragraph_format.keep_with_next, heading.paragraph_format.space_before = True, Pt(8)
        add_link(heading, Span(finding.heading, bold=True), self.bookmarks.get(finding.link))
        if finding.verdict:
            heading.add_run("  ")
            _add_verdict(heading, finding, self.document.theme)
        add_paragraph(self.file, [Span(f"{finding.text} "), Span(finding.caution, italic=True)])

    def _add_caption(self, block: Block, text: str, numbering: Numbering) -> Any:
        caption = self.file.add_paragraph(style="Caption")
        caption.paragraph_format.keep_together = True
        with bookmarked(caption, self.bookmarks[self.navigation.anchors[block]]):
            numbering.add_label(caption, self.document.labels[block], self.document.numbers[block])
        add_runs(caption, [Span(f" {text}")])
        return caption


def _add_verdict(paragraph: Any, finding: Finding, theme: Theme) -> None:
    """A verdict's sign, fill and outline all differ by its kind, so that it can be told in greyscale."""
    fill, colour, outline, eighths_of_a_point = {
        "favourable": (theme.accent, "#ffffff", "none", 0),
        "adverse": ("#ffffff", theme.harm, "single", 12),
        "neutral": (theme.zone, theme.ink, "single", 4),
        "open": ("#ffffff", theme.muted, "dashed", 4),
    }[finding.verdict_kind]
    run = paragraph.add_run(printable(f"\xa0{SIGNS[finding.verdict_kind]}\xa0{finding.verdict}\xa0"))
    run.bold, run.font.color.rgb = True, RGBColor.from_string(colour[1:])
    border = element("bdr", val=outline, sz=eighths_of_a_point, space=0, color=colour[1:])
    run.element.rPr.extend([border, element("shd", val="clear", color="auto", fill=fill[1:])])


def _table(file: Any, block: TableBlock) -> None:
    lines = [Line(block.header, bold=True), *block.lines]
    table = file.add_table(0, len(block.header))
    borders = element("tblBorders")
    borders.extend(element(side, val="single", sz="6") for side in ("top", "bottom"))
    table._tbl.tblPr.insert_element_before(borders, "w:shd", "w:tblLayout", "w:tblCellMar", "w:tblLook")
    for column, share in zip(table.columns, block.shares, strict=True):
        column.width = Mm(TEXT_WIDTH * share)
    for k, line in enumerate(lines):
        row = table.add_row()
        rules = ["cantSplit", "tblHeader"] if k == 0 else ["cantSplit"]
        row._tr.get_or_add_trPr().extend(map(element, rules))
        if len(line.cells) < len(block.header):
            row.cells[0].merge(row.cells[-1])
        for column, (cell, text) in enumerate(zip(row.cells, line.cells, strict=False)):
            paragraph = cell.paragraphs[0]
            add_runs(paragraph, [Span(text, bold=line.bold)], block.type_size)
            layout = paragraph.paragraph_format
            layout.space_before = layout.space_after = Pt(1.5)
            layout.left_indent = Mm(3 if line.indented and column == 0 else 0)
            layout.alignment = (
                WD_ALIGN_PARAGRAPH.LEFT if column < block.text_columns else WD_ALIGN_PARAGRAPH.RIGHT
            )
            layout.keep_with_next = block.is_short or k == 0
            if k == 0:
                cell._tc.get_or_add_tcPr().append(rule := element("tcBorders"))
                rule.append(element("bottom", val="single", sz="4"))


def _undated(file: Any) -> bytes:
    """Save the file without the clock's time on each part of its archive."""
    dated, undated = io.BytesIO(), io.BytesIO()
    file.save(dated)
    with ZipFile(dated) as source, ZipFile(undated, "w") as target:
        for name in source.namelist():
            target.writestr(ZipInfo(name), source.read(name), ZIP_DEFLATED)
    return undated.getvalue()
