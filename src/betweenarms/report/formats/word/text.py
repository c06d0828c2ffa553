"""Text in a Word file: paragraphs, runs, fields and bookmarks."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Pt

from betweenarms.report.document import Span
from betweenarms.tables.writers.layout import printable

_LAST_NUMBER = re.compile(r"(.*?)([1-9][0-9]*)([^0-9]*)", re.DOTALL)


def element(tag: str, /, **attributes: object) -> Any:
    """Make an element of Word's own namespace."""
    return OxmlElement(f"w:{tag}", {qn(f"w:{key}"): str(value) for key, value in attributes.items()})


def add_paragraph(
    parent: Any, spans: Iterable[Span], style: str | None = None, *, small: bool = False
) -> Any:
    """Add a paragraph to a file or a footer."""
    paragraph = parent.add_paragraph(style=style)
    add_runs(paragraph, spans, 8.5 if small else None)
    return paragraph


def add_runs(paragraph: Any, spans: Iterable[Span], size: float | None = None) -> None:
    """Add text to a paragraph. A link's address is printed after it."""
    for span in (span for span in spans if span.text):
        address = f" ({span.link})" if span.link and span.link != span.text else ""
        font = paragraph.add_run("\t".join(map(printable, (span.text + address).split("\t")))).font
        font.bold, font.italic = span.bold or None, span.italic or None
        font.name, font.size = "Courier New" if span.code else None, Pt(size) if size else None


def begin_field(paragraph: Any, instruction: str, *, bold: bool = False) -> None:
    """Open a field. What is added until `end_field` is shown until Word updates it."""
    code = element("instrText")
    code.text = f" {instruction} "
    code.set(qn("xml:space"), "preserve")
    for part in (element("fldChar", fldCharType="begin"), code, element("fldChar", fldCharType="separate")):
        run = paragraph.add_run()
        run.bold = bold or None
        run.element.append(part)


def end_field(paragraph: Any) -> None:
    """Close the field that was opened last."""
    paragraph.add_run().element.append(element("fldChar", fldCharType="end"))


@contextmanager
def bookmarked(paragraph: Any, number: int) -> Iterator[None]:
    """Put a bookmark around what is added to a paragraph meanwhile."""
    paragraph._p.append(element("bookmarkStart", id=number, name=_bookmark(number)))
    yield
    paragraph._p.append(element("bookmarkEnd", id=number))


def add_link(paragraph: Any, span: Span, bookmark: int | None) -> None:
    """Add text that leads to a bookmark, if there is one."""
    add_runs(paragraph, [span])
    if bookmark is not None and span.text:
        run, link = paragraph._p[-1], element("hyperlink", anchor=_bookmark(bookmark))
        run.addprevious(link)
        link.append(run)


class Numbering:
    """A series of captions, whose numbers are fields that give the same numbers when Word updates them."""

    def __init__(self, series: str) -> None:
        self._series, self._last = series, 0

    def add_label(self, paragraph: Any, label: str, number: str) -> None:
        """Add a label, such as "Table 14.2.1.". The field is the last whole number in the author's own."""
        before, found, after = label.rpartition(number)
        if not (found and (parts := _LAST_NUMBER.fullmatch(number))):
            add_runs(paragraph, [Span(label, bold=True)])
            begin_field(paragraph, rf"SEQ {self._series} \c \h")  # Hidden, for Word's list of captions.
            end_field(paragraph)
            return
        prefix, digits, suffix = parts.groups()
        restart = "" if int(digits) == self._last + 1 else rf" \r {digits}"
        self._last = int(digits)
        add_runs(paragraph, [Span(before + prefix, bold=True)])
        begin_field(paragraph, rf"SEQ {self._series} \* ARABIC{restart}", bold=True)
        add_runs(paragraph, [Span(digits, bold=True)])
        end_field(paragraph)
        add_runs(paragraph, [Span(suffix + after, bold=True)])


def _bookmark(number: int) -> str:
    # Word allows only 40 letters and no hyphen, and hides a name that starts with an underscore.
    return f"_Ref{number}"
