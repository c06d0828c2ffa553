"""Lines of a plan, for drafts and messages. A name or a value stays inside its string or its comment."""

import json
import re
from collections.abc import Mapping, Sequence

from betweenarms.data.spelling import words
from betweenarms.spec import Value

MOST_LISTED = 20
_UNITS = ("days", "weeks", "months", "years")

Written = Value | Sequence[Value] | Mapping[str, "Written"]


def setting(key: str, value: Written) -> str:
    """Write a key and its value as a line of TOML."""
    return f"{key} = {_toml(value)}"


def offer(key: str, value: Written, question: str, choices: Sequence[str] = ()) -> str:
    """Write a setting as a comment, which waits for the user to confirm it."""
    among = f". One of {listed(choices)}" if choices else ""
    return f"# {setting(key, value)}  # CONFIRM: {question}{among}"


def heading(name: str, kind: str) -> list[str]:
    """Write the first lines of an endpoint's table."""
    return ["", "[[endpoints]]", setting("name", name[:200]), setting("type", kind)]


def unit_in(text: str) -> str:
    """Offer the unit of time that a name mentions, or else days."""
    unit = next((unit for unit in _UNITS if {unit, unit[:-1]} & set(words(text))), "days")
    return offer("unit", unit, "the unit of time", _UNITS)


def better_hazard() -> str:
    """Offer a lower hazard as the good one."""
    return offer(
        "better", "lower", 'which hazard is good: "higher" if the event is a good one, such as recovery'
    )


def listed(values: Sequence[str]) -> str:
    """Write the first few values as a plan would."""
    rest = f" and {len(values) - MOST_LISTED} more" if len(values) > MOST_LISTED else ""
    return ", ".join(map(_toml, values[:MOST_LISTED])) + rest


def _toml(value: Written) -> str:
    """JSON's texts and lists are TOML's too, once all that could end a line or a comment is escaped."""
    if isinstance(value, Mapping):
        keys = (key if re.fullmatch(r"\w+", key, re.ASCII) else _toml(key) for key in value)
        return f"{{ {', '.join(map(setting, keys, value.values()))} }}"
    text = json.dumps(value, ensure_ascii=False)
    return re.sub("[\x7f-\x9f\u2028\u2029]", lambda match: f"\\u{ord(match[0]):04x}", text)
