"""Cells as text, and the order in which such texts are listed."""

import re
import unicodedata

import numpy as np

# Besides white space, the invisible characters that come with text pasted from other programs.
_PADDING = " \t\r\n\x0b\x0c\x1a\xa0\u2007\u2009\u200b\u202f\u3000\ufeff"

BLANKS = frozenset({"NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "."})
"""How programs write a missing number or date. Among other text, the plan must say what they are."""

_SIGNS = {"<": -2.0, "<=": -1.0, "≤": -1.0, None: 0.0, ">=": 1.0, "≥": 1.0, ">": 2.0}
_BOUNDED_NUMBER = re.compile(r"(?:([<>]=?|[≤≥]) ?)?((?:(?<![^<>=≤≥])-)?\d+(?:\.\d+)?)")


def spelled(value: object) -> str:
    """Write a cell as text, so that 2, 2.0 and "2" name the same level."""
    if isinstance(value, str):
        return unicodedata.normalize("NFC", value.strip(_PADDING))
    if isinstance(value, bool | np.bool_):
        return str(value).lower()
    if isinstance(value, float | np.floating):
        # A whole number keeps every digit, since it may be an identifier.
        return str(int(value)) if abs(float(value)) < 1e20 and value == int(value) else f"{value:.15g}"
    return str(value).strip()


def words(name: str) -> list[str]:
    """Return a name in lower case, whole and then word by word."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()
    return [spaced.replace(" ", ""), *re.findall(r"[^\W\d_]+|\d+", spaced)]


def natural(level: str) -> list[tuple[float, str]]:
    """Return a sort key that puts "Site 2" before "Site 10", and "65-80" between "<65" and ">80"."""
    first, *rest = _BOUNDED_NUMBER.split(level.casefold())
    key = [(0.0, first)]
    for sign, number, text in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        key += [(float(number), ""), (_SIGNS[sign], text)]
    return [*key, (-np.inf, level)]
