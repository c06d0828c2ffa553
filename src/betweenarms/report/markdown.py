"""The authors' Markdown as blocks of a document. HTML in it stays text."""

from collections.abc import Iterator
from functools import partial

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.tree import SyntaxTreeNode

from betweenarms.errors import InputError
from betweenarms.report.document import Block, Paragraph, Span, TableBlock
from betweenarms.report.quotations import PLACEHOLDER, Quotations
from betweenarms.style.theme import Theme
from betweenarms.tables.cells import TextCell
from betweenarms.tables.table import Column, Row, Table


def blocks(text: str, theme: Theme, quotations: Quotations | None = None) -> Iterator[Block]:
    """Read CommonMark, with tables and quoted results."""
    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    if quotations:
        parser.inline.ruler.push("result", partial(_quotation, quotations))
    return _blocks(SyntaxTreeNode(parser.parse(text)), theme)


def _quotation(quotations: Quotations, state: StateInline, silent: bool) -> bool:
    """Read a placeholder as one piece of text, so that neither its names nor its result become markup."""
    if not (placeholder := PLACEHOLDER.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        state.pending += quotations.printed(placeholder)
    state.pos = placeholder.end()
    return True


def _blocks(parent: SyntaxTreeNode, theme: Theme, depth: int = 0, bullet: str = "") -> Iterator[Block]:
    for node in parent.children:
        if node.type in ("bullet_list", "ordered_list"):
            for number, item in enumerate(node.children, int(node.attrs.get("start", 1))):
                yield from _blocks(
                    item, theme, depth + 1, f"{number}." if node.type == "ordered_list" else "•"
                )
        elif node.type == "blockquote":
            yield from _blocks(node, theme, depth + 1)
        elif node.type == "table":
            yield TableBlock.of(_table(node, theme))
        elif node.type in ("fence", "code_block"):
            yield from (
                Paragraph([Span(line, code=True)], "item", depth=depth + 1)
                for line in node.content.splitlines()
            )
        elif spans := list(_spans(node, Span("", bold=node.type == "heading"))):
            yield Paragraph(spans, "item" if depth else "text", bullet, depth)
        bullet = ""


def _table(node: SyntaxTreeNode, theme: Theme) -> Table:
    """Read a table. Its numbers start at the first column that is aligned to the right."""
    lines = [line for part in node.children for line in part.children]
    header, *body = (
        ["".join(span.text for span in _spans(cell)) for cell in line.children] for line in lines
    )
    is_right = ["right" in str(cell.attrs.get("style")) for cell in lines[0].children]
    rows = [Row(label, [TextCell(text) for text in texts]) for label, *texts in body]
    columns = [Column(heading) for heading in header]
    return Table(columns, rows, theme=theme, text_columns=[*is_right, True].index(True))


def _spans(node: SyntaxTreeNode, style: Span = Span("")) -> Iterator[Span]:  # noqa: B008
    if node.type == "image":
        raise InputError("Markdown may not hold an image. Give it a section of its own, as `figure`.")
    if node.type in ("text", "code_inline", "softbreak", "hardbreak"):
        yield style._replace(
            text=node.content if "break" not in node.type else " ", code=node.type == "code_inline"
        )
        return
    link = str(node.attrs["href"]) if node.type == "link" else ""
    style = Span(
        "",
        bold=style.bold or node.type == "strong",
        italic=style.italic or node.type == "em",
        link=link if link.startswith(("https://", "http://", "mailto:")) else style.link,
    )
    for child in node.children:
        yield from _spans(child, style)
