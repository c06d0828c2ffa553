"""Reads numbers that are written as text, with a decimal point or a decimal comma."""

import re
from collections.abc import Iterable, Sequence

import numpy as np

from betweenarms.arrays import Floats

_SPACES = " '’\xa0\u2009\u202f"
_FORMS = {
    mark: (
        re.compile(
            rf"[-+−]?(?:(?:\d+|[1-9]\d{{0,2}}(?:[{group}{_SPACES}]\d{{3}})+)(?:[{mark}]\d*)?|[{mark}]\d+)"
            r"(?:[eE][-+]?\d+)?"
        ),
        str.maketrans(f"{mark}−", ".-", group + _SPACES),
    )
    for mark, group in (".,", ",.")
}
_CODE = re.compile(r"0\d+|\d{16,}")
_QUANTITY = re.compile(r"[$€£]\s?-?\d[\d.,]*|-?\d[\d.,]*\s?[%€]|-?\d[\d.,]*\s[^\W\d][\w/²]*")


def number(text: str, mark: str = ".") -> float:
    """Read a number with the given decimal mark, or return NaN if the text is none."""
    form, plain = _FORMS[mark]
    return float(text.translate(plain)) if form.fullmatch(text) else np.nan


def readings(texts: Sequence[str], mark: str) -> list[Floats]:
    """Read the texts as numbers, once for each decimal mark that they leave possible.

    The file's own `mark` may settle that 1,234 or 1.234 is a fraction, but never that it is over a thousand.
    """
    point = np.array([number(text) for text in texts], float)
    if not any("," in text for text in texts) and (mark == "." or not any("." in text for text in texts)):
        return [point]
    comma = np.array([number(text, ",") for text in texts], float)
    if mark == "," and not any("." in text.strip(".") for text in texts):
        return [comma]
    return [point, comma]


def decimal_marks(texts: Iterable[str]) -> set[str]:
    """Return the decimal marks shown by texts that can be read in only one way."""
    marks: set[str] = set()
    for text in texts:
        possible = [mark for mark in _FORMS if not np.isnan(number(text, mark))]
        marks.update(possible if len(possible) == 1 else ())
    return marks


def usual_mark(texts: Iterable[str]) -> str:
    """Return the decimal point, or nothing if the texts put it in doubt by showing only decimal commas."""
    return "" if decimal_marks(texts) == {","} else "."


def is_code(text: str) -> bool:
    """Say whether digits would lose something as a number: leading zeros, or their last places."""
    return bool(_CODE.fullmatch(text))


def is_quantity(text: str) -> bool:
    """Say whether the text is a number with a unit."""
    return bool(_QUANTITY.fullmatch(text))
