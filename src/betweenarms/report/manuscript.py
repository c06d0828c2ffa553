"""Each figure as a journal wants it: in files of its own, with its caption and its source data."""

import re
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from betweenarms.errors import ErrorCollector
from betweenarms.figures.figure import Figure
from betweenarms.report.document import Document
from betweenarms.report.folder import CAPTIONS


def figures(document: Document, width: float | None) -> dict[str, Figure]:
    """Return each figure by its number, laid out at the width of its own files."""
    by_number = {}
    with ErrorCollector() as faults:
        for picture in document.pictures:
            number = document.numbers[picture]
            with faults.catch(f"figure_width: Figure {number}"):
                by_number[number] = picture.figure.resized(width, document.theme)
    return by_number


def files(document: Document, folder: Path, formats: Sequence[str], width: float | None) -> dict[Path, bytes]:
    """Return each figure's files and its numbers as CSV, and one file of all the captions."""
    contents: dict[Path, bytes] = {}
    captions = [f"<!-- {document.provenance['mark']} -->"]
    for number, figure in figures(document, width).items():
        stem = f"figure-{number:0>2}-{figure.name.replace('_', '-')}"
        for format in formats:
            contents |= figure.files(folder / f"{stem}.{format}")
        contents[folder / f"{stem}.csv"] = _csv(figure.table())
        captions += [
            f"## {_markdown(document.theme.say('report.captions.heading', number=number, file=stem))}",
            _markdown(figure.caption),
            _markdown(document.theme.say("report.captions.alt_text", text=figure.alt)),
        ]
    return contents | {folder / CAPTIONS: ("\n\n".join(captions) + "\n").encode()}


def _csv(table: pd.DataFrame) -> bytes:
    """A spreadsheet would run a label such as "=A1" as a formula, unless an apostrophe comes first."""

    def inert(cell: object) -> object:
        return (
            f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")) else cell
        )

    return table.map(inert).rename(columns=inert).to_csv(index=False, lineterminator="\n").encode("utf-8-sig")


def _markdown(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>&#$|~])", r"\\\1", text)
