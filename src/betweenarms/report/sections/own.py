"""The authors' own sections: their text, table or picture."""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal, Self

import pandas as pd
from pydantic import Field, model_validator

from betweenarms.data.files import read
from betweenarms.data.spelling import spelled
from betweenarms.errors import InputError
from betweenarms.figures.figure import Figure
from betweenarms.report import blinding, listings
from betweenarms.report.document import TEXT_WIDTH, Block, Image, Line, Picture, Section, Table
from betweenarms.report.study import Study
from betweenarms.spec import Name, Spec, read_text
from betweenarms.style.theme import Theme

_MOST_ROWS, _MOST_COLUMNS = 2000, 20


class OwnSection(Spec):
    """A section of your own: an item of a plan's `[[sections]]`."""

    title: Name = Field(kw_only=False)
    """Its heading."""
    text: str = ""
    """Its text, in Markdown."""
    file: Path | None = None
    """In place of `text`: a Markdown file."""
    table: Path | Any = None
    """A table of summaries: a data file, or in Python a data frame. It may not have a row per patient."""
    figure: Path | Any = None
    """A PNG or JPEG file; or in Python, a matplotlib figure or one of this library's."""
    caption: str = ""
    """Of the table or the figure."""
    place: Literal["start", "end"] = "end"
    """After the summary, or after the results."""

    @model_validator(mode="after")
    def _has_content(self) -> Self:
        if self.text and self.file:
            raise InputError("a section takes `text` or `file`, not both. Remove one.")
        if not (self.text or self.file) and self.table is None and self.figure is None:
            raise InputError("a section needs `text`, a `file`, a `table` or a `figure`. Give it one.")
        return self


def build(own: OwnSection, study: Study) -> Section:
    blocks = list(_blocks(own, study))
    for block in blocks:
        if isinstance(block, Table):
            listings.require_summaries(block, study.given)
        blinding.require_masked(block, study.given)
    return Section(own.title, blocks)


def _blocks(own: OwnSection, study: Study) -> Iterator[Block]:
    if own.text or own.file:
        from betweenarms.report.markdown import blocks

        yield from blocks(read_text(own.file) if own.file else own.text)
    if own.table is not None:
        yield _table(own, study)
    if isinstance(own.figure, Figure):
        figure = own.figure.resized(TEXT_WIDTH, study.look["theme"])
        figure.caption = own.caption or figure.caption
        yield Picture(figure)
    elif own.figure is not None:
        yield _image(own.figure, own.caption or own.title)


def _table(own: OwnSection, study: Study) -> Table:
    frame = _with_index(own.table) if isinstance(own.table, pd.DataFrame) else read(own.table).frame
    if len(frame) > _MOST_ROWS or frame.shape[1] > _MOST_COLUMNS:
        raise InputError(f"its table is over {_MOST_ROWS:,} rows or {_MOST_COLUMNS} columns. Shorten it.")
    header = [" ".join(map(str, name)).strip() if isinstance(name, tuple) else str(name) for name in frame]
    lines = [Line([_cell(study.theme, value) for value in row]) for row in frame.itertuples(index=False)]
    return Table(own.caption or own.title, header, lines)


def _with_index(frame: pd.DataFrame) -> pd.DataFrame:
    """An index that only numbers the rows is not printed."""
    if not any(frame.index.names) and frame.index.dtype.kind in "iu":
        return frame
    return frame.reset_index(names=[name or "" for name in frame.index.names], allow_duplicates=True)


def _cell(theme: Theme, value: Any) -> str:
    if pd.isna(value):
        return ""
    is_fraction = isinstance(value, float) and math.isfinite(value) and not value.is_integer()
    return theme.suited_to([value]).exact(value) if is_fraction else spelled(value)


def _image(figure: Any, caption: str) -> Image:
    if isinstance(figure, str | Path):
        return Image.read(Path(figure), caption)
    if not hasattr(figure, "savefig"):
        raise InputError(
            f"its figure is a {type(figure).__name__}. Give a matplotlib figure, or a PNG or JPEG file."
        )
    from betweenarms.figures.paint import exported

    return Image.read(exported([figure], "png", 300), caption)
