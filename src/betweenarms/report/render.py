"""One document in each format."""

import base64
import json
import re
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import typst
from jinja2 import TemplateError

from betweenarms.analysis.tabular import distinct
from betweenarms.errors import InputError
from betweenarms.figures import render_pool
from betweenarms.figures.layout import fonts
from betweenarms.output import unwritable
from betweenarms.report.document import Document, Image, Picture, Section
from betweenarms.report.templates import Templates

FORMATS = ("html", "pdf", "docx", "json")
RESULTS_FORMAT = 1


class Renderer:
    """Each figure is painted once, as SVG, for both the HTML and the PDF."""

    def __init__(self, templates: Path | None, executor: Executor | None) -> None:
        self._templates, self._executor = Templates(templates), executor
        self._paintings: dict[Picture, list[Callable[[], str]]] = {}

    def start_painting(self, section: Section) -> None:
        for picture in section.pictures:
            self._paintings[picture] = [
                render_pool.start(page, self._executor) for page in picture.figure.pages
            ]

    def check(self, document: Document) -> None:
        """Raise the faults of every format. Word's can come only from its reference file."""
        self.render(document, "html")
        self.render(document, "pdf")
        if self._templates.own("reference.docx"):
            from betweenarms.report import word

            word.blank(document, self._templates)

    def render(self, document: Document, format: str) -> bytes:
        try:
            return {"html": self._html, "pdf": self._pdf, "docx": self._docx, "json": _results}[format](
                document
            )
        except (TemplateError, typst.TypstError) as error:
            if self._templates.folder is None:
                raise
            raise InputError(
                f"templates: the {format} report cannot be built: {error}. Correct it in "
                f"{self._templates.folder}."
            ) from None

    def _svgs(self, picture: Picture) -> list[str]:
        return [painting() for painting in self._paintings[picture]]

    def _html(self, document: Document) -> bytes:
        def inline(picture: Picture) -> list[str]:
            # Within one page, the pictures' numbered groups would clash.
            return [re.sub(r'<g id="[^"]*"', "<g", svg[svg.index("<svg") :]) for svg in self._svgs(picture)]

        def address(image: Image) -> str:
            return f"data:image/{image.format};base64,{base64.b64encode(image.content).decode()}"

        return self._templates.render("report.html", document=document, svgs=inline, address=address).encode()

    def _pdf(self, document: Document) -> bytes:
        with _scratch() as folder:
            saved: list[Path] = []

            def save(content: bytes, ending: str) -> str:
                saved.append(Path(folder, f"{len(saved)}.{ending}"))
                saved[-1].write_bytes(content)
                return saved[-1].name

            source = self._templates.render(
                "report.typ",
                document=document,
                svgs=lambda picture: [save(svg.encode(), "svg") for svg in self._svgs(picture)],
                address=lambda image: save(image.content, image.format),
            )
            for line in source.splitlines():
                if not line.isascii():
                    fonts.require_letters(line, document.theme.font)  # Typst would print an empty box.
            folders = sorted(
                {fonts.BUNDLED, fonts.FALLBACK, Path(fonts.face(document.theme.font).path).parent}
            )
            known = typst.Fonts(include_system_fonts=False, include_embedded_fonts=False, font_paths=folders)
            return typst.compile(Path(folder, save(source.encode(), "typ")), font_paths=known)

    def _docx(self, document: Document) -> bytes:
        from betweenarms.report import word

        return word.render(document, self._templates)


@contextmanager
def _scratch() -> Iterator[str]:
    try:
        with tempfile.TemporaryDirectory() as folder:
            yield folder
    except OSError as error:
        raise unwritable(error.filename or "The folder for temporary files (TMPDIR)", error) from None


def _results(document: Document) -> bytes:
    """A row to a line, so that two data cuts can be compared with diff."""
    dump = partial(json.dumps, ensure_ascii=False, allow_nan=False)
    rows = ",\n".join(f"  {dump(row.record())}" for row in distinct(document.rows))
    head = f'"format": {RESULTS_FORMAT},\n "provenance": {dump(document.provenance)}'
    return f'{{{head},\n "results": [\n{rows}\n]}}\n'.encode()
