"""A PDF's pages, as a viewer reads them."""

from typing import NamedTuple

import pypdfium2


class Page(NamedTuple):
    width: float
    """In points, as is the height."""
    height: float
    text: str
    """With its spaces evened out."""


def pages_of(path):
    with pypdfium2.PdfDocument(path.read_bytes()) as pdf:
        return [Page(*page.get_size(), _text(page)) for page in pdf]


def _text(page):
    # PDFium has a character of its own for a hyphen at the end of a line.
    return " ".join(page.get_textpage().get_text_range().replace("\ufffe", "-").split())
