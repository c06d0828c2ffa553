"""Checked settings. One class validates a call in Python and a table in a plan, with the same keys."""

import tomllib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any, Self, TypeVar, get_args

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from betweenarms.encoding import decoded
from betweenarms.errors import InputError, nearest, quoted

T = TypeVar("T")


def _listed(given: object) -> object:
    return (given,) if isinstance(given, str | int | float | Mapping | Spec) else given


Several = Annotated[tuple[T, ...], BeforeValidator(_listed)]
"""A list, which may be written as its one item."""

Value = str | bool | int | float
"""A cell of the data, as a plan names it."""

Positive = Annotated[float, Field(gt=0)]
Probability = Annotated[float, Field(gt=0, lt=1)]
Name = Annotated[str, Field(min_length=1, max_length=300)]

_LARGEST_FILE = 1_000_000


class Spec(BaseModel):
    """Frozen settings whose faults are raised as one `InputError`.

    A field declared with `kw_only=False` may be given by position.
    """

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    def __init__(self, /, *leading: Any, **keys: Any) -> None:
        names = [name for name, field in type(self).model_fields.items() if field.kw_only is False]
        if len(leading) > len(names):
            raise InputError(f"{type(self).__name__} takes {len(names)} value(s) by position. Name the rest.")
        keys = dict(zip(names, leading, strict=False)) | keys
        try:
            super().__init__(**keys)
        except ValidationError as error:
            raise InputError(*_faults(type(self), keys, error)) from None

    @property
    def given(self) -> dict[str, Any]:
        """The keys that were set, as against those left at their defaults."""
        return {
            name: getattr(self, name) for name in type(self).model_fields if name in self.model_fields_set
        }

    def but(self, **changes: Any) -> Self:
        """A copy with some keys changed, and checked again."""
        return type(self)(**self.given | changes) if changes else self


def read_text(path: Path) -> str:
    try:
        if not path.is_file() or path.stat().st_size > _LARGEST_FILE:
            raise InputError(f"{path} is not a file, or is over the limit of 1 MB for text. Check the path.")
        return decoded(path.read_bytes(), str(path))[0]
    except OSError as error:
        raise InputError(f"{path} cannot be read ({error.strerror}). Check the path.") from None


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(path))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(
            f"{path} is not valid TOML: {error}. Put text in straight quotes, use ordinary spaces, and write "
            "decimals with a point and paths with forward slashes."
        ) from None


def _faults(owner: type[Spec], keys: dict[str, Any], error: ValidationError) -> Iterator[str]:
    """One message for each faulty key, though a key with several allowed forms fails once per form."""
    by_place: dict[str, list[Any]] = {}
    for detail in error.errors(include_url=False):
        by_place.setdefault(_place(keys, detail["loc"]), []).append(detail)
    for place, details in by_place.items():
        first, prefix = details[0], f"{place}: " if place else ""
        causes = [d["ctx"]["error"] for d in details if d["type"] == "value_error"]
        if causes:
            yield from (prefix + fault for fault in causes[0].args)
        elif first["type"] == "extra_forbidden":
            yield f'"{place}" is not a known key. {nearest(place, owner.model_fields)}'
        elif first["type"] == "missing":
            yield f'"{place}" is required{_choices(owner, place)}. Add it.'
        elif first["type"] == "union_tag_not_found":
            yield f'{prefix}"type" is required. Add it.'
        elif first["type"] == "union_tag_invalid":
            tag, tags = first["ctx"]["tag"], first["ctx"]["expected_tags"].replace("'", "").split(", ")
            yield f'{prefix}type "{tag}" is not known. {nearest(tag, tags)}'
        elif not any(other.startswith((f"{place}.", f"{place}[")) for other in by_place):
            rules = dict.fromkeys(_rule(detail["msg"]) for detail in details)
            yield f"{prefix}{repr(first['input'])[:80]} is not allowed. It should {', or '.join(rules)}."


def _rule(message: str) -> str:
    rule = message.partition("should ")[2] or message
    return rule.replace("valid tuple", "list").replace(" after validation", "").split(", unable")[0]


def _choices(owner: type[Spec], key: str) -> str:
    field = owner.model_fields.get(key)
    choices = [choice for choice in get_args(field and field.annotation) if isinstance(choice, str)]
    return f", as one of {quoted(choices)}" if choices else ""


def _place(given: Any, steps: tuple[int | str, ...]) -> str:
    """The path to a key as its writer sees it: counted from 1, without pydantic's names for forms."""
    place = ""
    for step in steps:
        if isinstance(step, int) and isinstance(given, list | tuple) and step < len(given):
            place, given = f"{place}[{step + 1}]", given[step]
        elif isinstance(given, Mapping) and (step in given or not place):
            place, given = f"{place}.{step}", given.get(step)
    return place.removeprefix(".")
