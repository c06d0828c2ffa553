"""The names of a report's tables and figures, and what the author asks of each by that name."""

import copy
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, count
from typing import Literal, Self

from pydantic import Field, field_validator, model_validator

from betweenarms.errors import ErrorCollector, InputError, quoted
from betweenarms.figures.panels import panels
from betweenarms.report.document import AnyExhibit, Image, Picture, Section, TableBlock, is_exhibit
from betweenarms.report.quotations import Quotations
from betweenarms.report.readouts import placed
from betweenarms.spec import Name, Several, Spec
from betweenarms.style.options import FigureOptions, Mark

_LONGEST_PART = 32  # So that a name of several parts, in any script, fits a file system's limit.


class ExhibitOptions(Spec):
    """Your own changes to one table or figure: a value of a plan's `[exhibits]`."""

    number: int | str | None = None
    """Its number, such as 2, "S4" or "14.2.1". The others take the numbers that are left, in order."""
    caption: str | None = Field(default=None, min_length=1, max_length=5000)
    """Its whole caption, which may quote results by name. A table keeps its footnotes."""
    place: Literal["paper", "supplement"] | None = None
    """Where a submission has it."""
    title: Name | None = None
    """A heading to print over a figure, or over its own panel if it has `panels`."""
    marks: Several[Mark] = ()
    """A figure's reference lines, shaded periods and notes, in place of any that it had."""
    notes: bool = True
    """Explain a figure's bands and lines in a key under it. False moves those sentences to the caption."""
    panels: Several[Name] = Field(default=(), max_length=11)
    """The names of other figures, which leave their places and follow this one as its lettered panels."""
    columns: int | None = Field(default=None, ge=1)
    """How many of the `panels` stand side by side. The default is as many as fit."""

    @model_validator(mode="after")
    def _has_panels(self) -> Self:
        if self.columns and not self.panels:
            raise InputError("`columns` goes with `panels`. Add those, or remove it.")
        return self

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

    def each_changed(change: Callable[[AnyExhibit, ExhibitOptions], AnyExhibit]) -> list[Section]:
        def changed(exhibit: AnyExhibit, _: Section) -> AnyExhibit:
            if options := asked.get(exhibit.name):
                with faults.catch(f"exhibits.{exhibit.name}"):
                    return change(exhibit, options)
            return exhibit

        return [section.with_exhibits(changed) for section in sections]

    sections = each_changed(_redrawn)
    by_name = {exhibit.name: exhibit for section in sections for exhibit in section.exhibits}
    sections = each_changed(lambda exhibit, options: _with_panels(exhibit, options, by_name))
    sections = each_changed(lambda exhibit, options: _with_options(exhibit, options, quotations))
    exhibits = [exhibit for section in sections for exhibit in section.exhibits]
    hosts = {panel: host for host in exhibits if host.name in asked for panel in asked[host.name].panels}
    names = list(by_name)
    with faults, faults.catch("exhibits"):
        wanted = dict.fromkeys([*asked, *(panel for options in asked.values() for panel in options.panels)])
        unknown = [name for name in wanted if name not in names]
        if unknown and is_whole:
            raise InputError(
                f"no table or figure is named {quoted(unknown)}. This report's are: {', '.join(names)}."
            )
        if clashes := [*_clashes(exhibits), *_panel_faults(asked)]:
            raise InputError(*clashes)
    return [_without_panels(section, hosts) for section in sections]


def _redrawn(exhibit: AnyExhibit, options: ExhibitOptions) -> AnyExhibit:
    """Apply the options that only a figure of this library's can honour."""
    given = {key: value for key, value in options.given.items() if key in FigureOptions.model_fields}
    if not (given or options.panels):
        return exhibit
    if not isinstance(exhibit, Picture):
        keys = quoted([*given, "panels"] if options.panels else given)
        raise InputError(f"only a figure that betweenarms draws takes {keys}. Use `caption` here.")
    if not given:
        return exhibit
    figure = exhibit.figure.but(**given)
    return replace(exhibit, figure=figure, readouts=placed(exhibit.readouts, figure))


def _with_panels(
    exhibit: AnyExhibit, options: ExhibitOptions, by_name: Mapping[str, AnyExhibit]
) -> AnyExhibit:
    others = [by_name[name] for name in options.panels if name in by_name]
    if not (others and isinstance(exhibit, Picture)):
        return exhibit
    if unfit := [other.name for other in others if not isinstance(other, Picture)]:
        raise InputError(f"only a figure that betweenarms draws can be a panel. Remove {quoted(unfit)}.")
    figures = [picture.figure for picture in (exhibit, *others) if isinstance(picture, Picture)]
    return replace(exhibit, figure=panels(*figures, columns=options.columns), readouts=())


def _panel_faults(asked: Mapping[str, ExhibitOptions]) -> Iterator[str]:
    uses = Counter(panel for options in asked.values() for panel in options.panels)
    for name, times in uses.items():
        if times > 1:
            yield f'"{name}" is named twice among `panels`. Remove one.'
        if name in asked and (keys := asked[name].given.keys() - FigureOptions.model_fields.keys()):
            yield f'"{name}" is a panel, so it has no {quoted(sorted(keys))} of its own. Remove that.'


def _without_panels(section: Section, hosts: Mapping[str, AnyExhibit]) -> Section:
    """Take out the figures that became panels. Their text cites the whole figure, and follows it."""
    joined = [hosts[block.name] for block in section.blocks if is_exhibit(block) and block.name in hosts]
    cites = [hosts[name].name if name in hosts else name for name in section.cites]
    return replace(
        section,
        blocks=[block for block in section.blocks if not (is_exhibit(block) and block.name in hosts)],
        sections=[_without_panels(part, hosts) for part in section.sections],
        cites=[*cites, *(host.name for host in joined)],
        is_main=section.is_main or any(host.is_main for host in joined),
    )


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
