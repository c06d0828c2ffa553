"""The catalogue of whole sentences with named slots, and the checks on a plan's own wording."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from betweenarms.errors import InputError, nearest, quoted

SLOT = re.compile(r"\{(\w+)\}")
"""A slot is a bare name in braces. Nothing in a sentence is evaluated."""

_ENGLISH = Path(__file__).with_name("english")
_LONGEST = 5000


def template(key: str, is_one: bool, overrides: Mapping[str, str]) -> str:
    """Return a key's sentence. One that depends on a count has the forms `one` and `other`."""
    built_in = _topic(key.partition(".")[0])
    if key not in built_in:
        key = f"{key}.{'one' if is_one else 'other'}"
    return overrides.get(key, built_in[key])


def english() -> dict[str, str]:
    """Return every built-in sentence by its key."""
    return {key: text for path in sorted(_ENGLISH.glob("*.toml")) for key, text in _topic(path.stem).items()}


def checked(overrides: Mapping[str, Any]) -> dict[str, str]:
    """Return a user's wording by dotted key, provided that each key and each slot exists."""
    flat = dict(_flattened(overrides))
    known = english() if flat else {}
    if faults := [fault for key, text in flat.items() if (fault := _fault(key, text, known))]:
        raise InputError(*faults)
    return flat


def _fault(key: str, text: object, known: Mapping[str, str]) -> str | None:
    if key not in known:
        return f'"{key}" is not a sentence of the catalogue. {nearest(key, known)}'
    if not isinstance(text, str) or len(text) > _LONGEST:
        return f'"{key}" must be text of at most {_LONGEST:,} characters. Put it in quotes.'
    slots = SLOT.findall(known[key]) + (["count"] if key.endswith((".one", ".other")) else [])
    if unknown := [slot for slot in SLOT.findall(text) if slot not in slots]:
        remedy = f"Its slots are {quoted(dict.fromkeys(slots), 30)}." if slots else "It takes none."
        return f'"{key}" has no slot {quoted(unknown)}. {remedy}'
    return None


@cache
def _topic(name: str) -> dict[str, str]:
    """Read one topic's file when it is first needed. Its keys start with its name."""
    return dict(_flattened({name: tomllib.loads((_ENGLISH / f"{name}.toml").read_text(encoding="utf-8"))}))


def _flattened(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, entry in table.items():
        if isinstance(entry, Mapping):
            yield from _flattened(entry, f"{prefix}{name}.")
        else:
            yield f"{prefix}{name}", entry
