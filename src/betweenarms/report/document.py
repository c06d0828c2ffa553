"""A report in no particular format. Every text in it is plain, and each format escapes it in its own way."""

import io
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import zip_longest
from pathlib import Path
from typing import Any, Literal, NamedTuple, Self

import numpy as np

from betweenarms.arrays import Floats
from betweenarms.endpoints.measures import Estimate
from betweenarms.errors import InputError
from betweenarms.figures.figure import Figure
from betweenarms.figures.layout.fonts import ems
from betweenarms.figures.layout.page import POINTS_PER_MM, SIGNATURE
from betweenarms.style.theme import Theme

TEXT_WIDTH = 170
"""In mm, on A4 and on Letter."""
TALLEST = 195
"""Of a figure, which leaves room for its caption on Letter."""
_LINE = TEXT_WIDTH * POINTS_PER_MM
_PADDING, _LABELS, _LONGEST_WORD = 1.3, 14, 19  # In ems.


class Span(NamedTuple):
    text: str
    bold: bool = False
    italic: bool = False
    code: bool = False
    link: str = ""


class _Block:
    @property
    def kind(self) -> str:
        """By which templates tell blocks apart."""
        return type(self).__name__.lower()


@dataclass(frozen=True, eq=False)
class Paragraph(_Block):
    text: str | Sequence[Span]
    role: Literal["text", "caution", "note", "item"] = "text"
    bullet: str = ""
    """An item's bullet or number."""
    depth: int = 0

    @property
    def spans(self) -> Sequence[Span]:
        return [Span(self.text)] if isinstance(self.text, str) else self.text


@dataclass(frozen=True, eq=False)
class Finding(_Block):
    """An answer on page one."""

    heading: str
    verdict: str
    text: str
    caution: str = ""
    is_adverse: bool = False


class Line(NamedTuple):
    """A table's row. One with a single cell heads those under it."""

    cells: Sequence[str]
    indented: bool = False
    bold: bool = False


@dataclass(frozen=True, eq=False)
class Table(_Block):
    title: str
    header: Sequence[str]
    lines: Sequence[Line]
    note: str = ""
    text_columns: int = 1
    """How many columns, from the left, hold words and not numbers."""

    @property
    def columns(self) -> list[tuple[str, list[str]]]:
        """The heading and the filled cells of each column that has any."""
        cells = [list(filter(None, column)) for column in zip_longest(*(line.cells for line in self.lines))]
        return [(heading, filled) for heading, filled in zip(self.header, cells, strict=False) if filled]

    @property
    def is_short(self) -> bool:
        """Short enough to keep on one page."""
        return len(self.lines) <= 20 and sum(len(cell) for line in self.lines for cell in line.cells) < 2500

    @property
    def type_size(self) -> float:
        """In points. A crowded table gets smaller type."""
        return 8.5 if self._widths[1].sum() * 8.5 <= 1.1 * _LINE else 7.5

    @property
    def shares(self) -> list[float]:
        """Each column's share of the width. The longest cells wrap first, and words break last."""
        least, wanted = self._widths
        for cap in np.linspace(wanted.max(), 0, 200):
            if (widths := np.maximum(least, np.minimum(wanted, cap))).sum() * self.type_size <= _LINE:
                break
        return [float(share) for share in widths / widths.sum()]

    @cached_property
    def _widths(self) -> tuple[Floats, Floats]:
        full = [line for line in self.lines if len(line.cells) == len(self.header)]
        columns = (
            [(line.cells[k], line.indented and not k) for line in full] for k in range(len(self.header))
        )
        least, wanted = np.transpose(list(map(_needs, self.header, columns)))
        least[0] = max(least[0], min(wanted[0], _LABELS))
        return least, wanted


def _needs(header: str, cells: list[tuple[str, bool]]) -> tuple[float, float]:
    """The least width of a column, in ems, at which no word breaks, and that at which no cell wraps."""
    least, wanted = [1.06 * ems(word) for word in header.split()], [0.6 * ems(header)]
    for text, indented in cells:
        first, _, second = text.partition("\n")  # The second line is in smaller type.
        least += [ems(word) + indented for word in text.split()]
        wanted.append(max(1.04 * ems(first), 0.9 * ems(second)) + indented)
    floor = min(max(least, default=0), _LONGEST_WORD)
    return floor + _PADDING, max(floor, *wanted) + _PADDING


@dataclass(frozen=True, eq=False)
class Picture(_Block):
    figure: Figure
    readouts: Sequence[Mapping[str, Any]] = ()
    """What the HTML reads out along each of its curves."""


@dataclass(frozen=True, eq=False)
class Image(_Block):
    """The authors' own picture."""

    content: bytes
    format: str
    width: float
    """In mm."""
    caption: str
    made_from: frozenset[str] = frozenset()
    """The names of this library's figures that it shows, as far as its file says."""

    @classmethod
    def read(cls, source: Path | bytes, caption: str) -> Self:
        """A PNG or a JPEG, at its own size if that fits the page."""
        from PIL.Image import DecompressionBombError
        from PIL.Image import open as opened

        try:
            content = source if isinstance(source, bytes) else source.read_bytes()
            image = opened(io.BytesIO(content), formats=["PNG", "JPEG"])
            image.load()
        except (OSError, DecompressionBombError):
            raise InputError(
                f"{source!s:.200} cannot be read as a PNG or JPEG file. Check its path and format."
            ) from None
        natural = image.width / (image.info.get("dpi", [0])[0] or 150) * 25.4
        return cls(
            content,
            str(image.format).lower(),
            min(natural, TEXT_WIDTH, TALLEST * image.width / image.height),
            caption,
            frozenset(image.info.get(SIGNATURE, "").split()),
        )


Block = Paragraph | Finding | Table | Picture | Image


@dataclass(frozen=True, eq=False)
class Section:
    title: str
    blocks: Sequence[Block] = ()
    sections: Sequence["Section"] = ()
    rows: Sequence[Estimate] = ()
    """What it adds to results.json."""
    methods: Sequence[str] = ()
    """Paragraphs that it adds to the methods section."""
    headlines: Sequence[Finding] = ()
    """What page one must say before anything else."""

    def walk(self, depth: int = 1) -> Iterator[tuple[int, "Section"]]:
        """This section and all within it, each with its depth."""
        yield depth, self
        for section in self.sections:
            yield from section.walk(depth + 1)

    @property
    def pictures(self) -> list[Picture]:
        return [block for _, part in self.walk() for block in part.blocks if isinstance(block, Picture)]


@dataclass(frozen=True, eq=False)
class Document:
    title: str
    subtitle: str
    status: str
    """Says on every page that the report is interim or blinded."""
    sections: Sequence[Section]
    theme: Theme
    paper: Literal["a4", "letter"]
    provenance: Mapping[str, Any] = field(default_factory=dict)

    @cached_property
    def outline(self) -> list[tuple[int, Section]]:
        return [part for section in self.sections for part in section.walk()]

    @cached_property
    def numbers(self) -> dict[Block, int]:
        """Each figure's number, and each table's that has a title."""
        blocks = [block for _, section in self.outline for block in section.blocks]
        tables: list[Block] = [block for block in blocks if isinstance(block, Table) and block.title]
        series = (tables, [block for block in blocks if isinstance(block, Picture | Image)])
        return {block: number for own in series for number, block in enumerate(own, 1)}

    @property
    def pictures(self) -> list[Picture]:
        return [picture for section in self.sections for picture in section.pictures]

    @property
    def rows(self) -> list[Estimate]:
        return [row for _, section in self.outline for row in section.rows]
