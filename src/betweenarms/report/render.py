"""The third step of a report: from its document to a file in each format."""

import base64
import json
import re
import tempfile
from collections.abc import Callable, Iterator, Sequence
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
from betweenarms.report.analyse import Progress, no_progress
from betweenarms.report.document import Document, Image, Picture
from betweenarms.report.navigation import Navigation
from betweenarms.report.templates import Templates

FORMATS = ("html", "pdf", "docx", "json")
RESULTS_FORMAT = 1

_WITH_SVG = ("html", "pdf")


class _Paintings:
    """The figures as SVG. Each is painted once, for both the HTML and the PDF."""

    def __init__(self, pictures: Sequence[Picture], executor: Executor | None) -> None:
        self._pages = {
            picture: [render_pool.start(page, executor) for page in picture.figure.pages]
            for picture in pictures
        }

    def svgs(self, picture: Picture) -> list[str]:
        """Wait for the pages of one figure."""
        return [finished() for finished in self._pages[picture]]


def render(
    document: Document,
    formats: Sequence[str] = FORMATS,
    executor: Executor | None = None,
    progress: Progress = no_progress,
) -> dict[str, bytes]:
    """Return the content of each format's file. An executor paints the figures while the rest is done."""
    templates = Templates(document.templates)
    paintings = _Paintings(document.pictures if set(formats) & set(_WITH_SVG) else [], executor)
    # The formats that need not wait for the paintings come first.
    writers: dict[str, Callable[[], bytes]] = {
        "json": partial(_json, document),
        "docx": partial(_docx, document, templates),
        "html": partial(_html, document, templates, paintings),
        "pdf": partial(_pdf, document, templates, paintings),
    }
    files = {}
    for format, write in writers.items():
        if format in formats:
            progress(f"Writing {format}")
            with _blaming(templates, format):
                files[format] = write()
    return {format: files[format] for format in formats}


def check(document: Document, executor: Executor | None = None) -> None:
    """Raise the faults of every format. Word's can come only from its reference file."""
    render(document, _WITH_SVG, executor)
    templates = Templates(document.templates)
    if templates.users_file("reference.docx"):
        from betweenarms.report import word

        word.blank(document, templates)


def _json(document: Document) -> bytes:
    """Write a row to a line, so that two data cuts can be compared with diff."""
    dump = partial(json.dumps, ensure_ascii=False, allow_nan=False)
    rows = ",\n".join(f"  {dump(row.record())}" for row in distinct(document.rows))
    head = f'"format": {RESULTS_FORMAT},\n "provenance": {dump(document.provenance)}'
    return f'{{{head},\n "results": [\n{rows}\n]}}\n'.encode()


def _docx(document: Document, templates: Templates) -> bytes:
    from betweenarms.report import word

    return word.render(document, templates)


def _html(document: Document, templates: Templates, paintings: _Paintings) -> bytes:
    def inline(picture: Picture) -> list[str]:
        # Within one page, the pictures' numbered groups would clash.
        return [re.sub(r'<g id="[^"]*"', "<g", svg[svg.index("<svg") :]) for svg in paintings.svgs(picture)]

    def address(image: Image) -> str:
        return f"data:image/{image.format};base64,{base64.b64encode(image.content).decode()}"

    return templates.render("report.html", document, svgs=inline, address=address).encode()


def _pdf(document: Document, templates: Templates, paintings: _Paintings) -> bytes:
    font = document.theme.font
    folders = sorted({fonts.BUNDLED, fonts.FALLBACK, Path(fonts.face(font).path).parent})
    known = typst.Fonts(include_system_fonts=False, include_embedded_fonts=False, font_paths=folders)
    names = Navigation(document).names
    with _scratch() as folder:
        saved: list[Path] = []

        def save(content: bytes, ending: str) -> str:
            saved.append(Path(folder, f"{len(saved)}.{ending}"))
            saved[-1].write_bytes(content)
            return saved[-1].name

        source = templates.render(
            "report.typ",
            document,
            svgs=lambda picture: [save(svg.encode(), "svg") for svg in paintings.svgs(picture)],
            address=lambda image: save(image.content, image.format),
            on_page=lambda block: document.theme.say("formats.on_page", exhibit=names[block], page="{page}"),
        )
        for line in source.splitlines():
            if not line.isascii():
                fonts.require_letters(line, font)  # Typst would print an empty box.
        return typst.compile(Path(folder, save(source.encode(), "typ")), font_paths=known)


@contextmanager
def _blaming(templates: Templates, format: str) -> Iterator[None]:
    """Report a template's failure as bad input, if the user has templates. Otherwise it is our fault."""
    try:
        yield
    except (TemplateError, typst.TypstError) as error:
        if templates.folder is None:
            raise
        raise InputError(
            f"templates: the {format} report cannot be built: {error}. Correct it in {templates.folder}."
        ) from None


@contextmanager
def _scratch() -> Iterator[str]:
    try:
        with tempfile.TemporaryDirectory() as folder:
            yield folder
    except OSError as error:
        raise unwritable(error.filename or "The folder for temporary files (TMPDIR)", error) from None
