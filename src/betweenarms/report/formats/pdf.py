"""A document as a PDF, set by Typst. What goes on each page is decided in templates/pages.typ."""

import json
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import cast

import typst

from betweenarms.figures.layout import fonts
from betweenarms.output import unwritable
from betweenarms.report.document import Document
from betweenarms.report.formats.paintings import Paintings
from betweenarms.report.navigation import name_of
from betweenarms.report.templates import Templates

_MEASURE = "#layout(page => [#metadata(page.height.mm()) <text-height>])"


def render(document: Document, templates: Templates, paintings: Paintings) -> bytes:
    """Return the content of the PDF."""
    with _compiler(document, templates, paintings) as compiler:
        return cast(bytes, compiler.compile())  # Only pictures come as a list of pages.


def text_height(document: Document, templates: Templates) -> float:
    """Return the height in mm between a page's margins, as the templates set them."""
    empty = replace(document, sections=[], has_front_matter=False)
    with _compiler(empty, templates, Paintings(None), _MEASURE) as compiler:
        compiler.compile()  # A query would report a faulty template as a bare RuntimeError.
        return float(json.loads(compiler.query("<text-height>", field="value", one=True)))


@contextmanager
def _compiler(
    document: Document, templates: Templates, paintings: Paintings, last_line: str = ""
) -> Iterator[typst.Compiler]:
    """Give a compiler of the filled templates, for as long as their pictures are on disk."""
    theme = document.theme
    folders = sorted({fonts.BUNDLED, fonts.FALLBACK, Path(fonts.face(theme.font).path).parent})
    known = typst.Fonts(include_system_fonts=False, include_embedded_fonts=False, font_paths=folders)
    with _scratch() as folder:
        saved: list[Path] = []

        def save(content: bytes, ending: str) -> str:
            saved.append(Path(folder, f"{len(saved)}.{ending}"))
            saved[-1].write_bytes(content)
            return saved[-1].name

        source = templates.render(
            "report.typ",
            document,
            svgs=lambda picture: [save(svg.encode(), "svg") for svg in paintings.svgs(picture.figure)],
            address=lambda image: save(image.content, image.format),
            # Typst fills in the page.
            on_page=lambda block: theme.say(
                "formats.on_page", exhibit=name_of(block, document), page="{page}"
            ),
        )
        for line in source.splitlines():
            if not line.isascii():
                fonts.require_letters(line, theme.font)  # Typst would print an empty box.
        yield typst.Compiler(Path(folder, save(f"{source}\n{last_line}".encode(), "typ")), font_paths=known)


@contextmanager
def _scratch() -> Iterator[str]:
    try:
        with tempfile.TemporaryDirectory() as folder:
            yield folder
    except OSError as error:
        raise unwritable(error.filename or "The folder for temporary files (TMPDIR)", error) from None
