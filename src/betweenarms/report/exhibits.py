"""The names of a report's tables and figures, and what the author asks of each by that name."""

import copy
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, count
from typing import Literal

from pydantic import Field, field_validator

from betweenarms.errors import ErrorCollector, InputError, quoted
from betweenarms.report.document import AnyExhibit, Image, Picture, Section, TableBlock
from betweenarms.report.quotations import Quotations
from betweenarms.spec import Spec

_LONGEST_PART = 32  # So that a name of several parts, in any script, fits a file system's limit.


class ExhibitOptions(Spec):
    """Your own number, caption or place for one table or figure: a value of a plan's `[exhibits]`."""

    number: int | str | None = None
    """Its number, such as 2, "S4" or "14.2.1". The others take the numbers that are left, in order."""
    caption: str | None = Field(default=None, min_length=1, max_length=5000)
    """Its whole caption, which may quote results by name. A table keeps its footnotes."""
    place: Literal["paper", "supplement"] | None = None
    """Where a submission has it."""

    @field_validator("number")
    @classmethod
    def _fits_a_file_name(cls, number: int | str | None) -> int | str | None:
        if number is not None and not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9.-]{0,19}", str(number)):
            raise InputError('a number has up to 20 letters, digits, points and hyphens, as in "14.2.1".')
        return number


def name_of(*parts: str) -> str:
    """Join words into a name that can be a key of a plan and part of a file's name."""
    words = ("-".join(re.findall(r"[^\W_]+", part.lower()))[:_LONGEST_PART].strip("-") for part in parts)
    return "-".join(filter(None, words))


def named(sections: Sequence[Section]) -> list[Section]:
    """Give every table and figure a name that no other has."""
    taken: set[str] = set()

    def with_name(exhibit: AnyExhibit, section: Section) -> AnyExhibit:
        wanted = exhibit.name or _usual_name(exhibit, section)
        candidates = chain([wanted], (f"{wanted}-{number}" for number in count(2)))
        taken.add(name := next(name for name in candidates if name not in taken))
        return replace(exhibit, name=name)

    return [section.with_exhibits(with_name) for section in sections]


def _usual_name(exhibit: AnyExhibit, section: Section) -> str:
    if isinstance(exhibit, Picture):
        return name_of(exhibit.figure.name)
    return name_of(section.title, "table" if isinstance(exhibit, TableBlock) else "figure")


def as_asked(
    sections: Sequence[Section],
    asked: Mapping[str, ExhibitOptions],
    quotations: Quotations,
    *,
    is_whole: bool,
) -> list[Section]:
    """Apply the author's options. A report that is not whole, as when blinded, lacks some that they name."""
    faults = ErrorCollector()

    def changed(exhibit: AnyExhibit, _: Section) -> AnyExhibit:
        if options := asked.get(exhibit.name):
            with faults.catch(f"exhibits.{exhibit.name}"):
                return _with_options(exhibit, options, quotations)
        return exhibit

    sections = [section.with_exhibits(changed) for section in sections]
    exhibits = [exhibit for section in sections for exhibit in section.exhibits]
    names = [exhibit.name for exhibit in exhibits]
    with faults, faults.catch("exhibits"):
        unknown = [name for name in asked if name not in names]
        if unknown and is_whole:
            raise InputError(
                f"no table or figure is named {quoted(unknown)}. This report's are: {', '.join(names)}."
            )
        if clashes := list(_clashes(exhibits)):
            raise InputError(*clashes)
    return sections


def _with_options(exhibit: AnyExhibit, options: ExhibitOptions, quotations: Quotations) -> AnyExhibit:
    if options.number is not None:
        exhibit = replace(exhibit, number=str(options.number))
    if options.place:
        exhibit = replace(exhibit, is_main=options.place == "paper")
    if not options.caption:
        return exhibit
    caption = quotations.filled(options.caption)
    match exhibit:
        case TableBlock():
            return replace(exhibit, title=caption, table=replace(exhibit.table, caption=caption))
        case Picture():
            figure = copy.copy(exhibit.figure)
            figure.caption = caption
            return replace(exhibit, figure=figure)
        case Image():
            return replace(exhibit, caption=caption)


def _clashes(exhibits: Sequence[AnyExhibit]) -> Iterator[str]:
    first_with: dict[tuple[bool, str], str] = {}
    for exhibit in (exhibit for exhibit in exhibits if exhibit.number):
        first = first_with.setdefault((isinstance(exhibit, TableBlock), exhibit.number), exhibit.name)
        if first != exhibit.name:
            yield f'"{first}" and "{exhibit.name}" both have the number {exhibit.number}. Change one.'
