"""Reads dates that are written as text. A column is read in one order throughout, so no cell is guessed."""

import re
from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from betweenarms.arrays import Floats

_UNAMBIGUOUS_FORMATS = ("%Y %m %d", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%Y %b %d", "%Y %B %d")
_DAY_FIRST, _MONTH_FIRST = "%d %m %Y", "%m %d %Y"

_TIME_OF_DAY = re.compile(r"[t :]\s*\d\d?:\d\d(:\d\d([.,]\d+)?)?\s*([ap]m|z|utc|[+-]\d\d:?\d\d)?$")
_SEPARATOR = re.compile(r"[-/.,\s]+|(?<=\d)(?=[a-z])|(?<=[a-z])(?=\d)")
_MONTH = r"(\d\d?|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*)"
_WHOLE_DATE = re.compile(rf"\d{{4}} {_MONTH} \d\d?|(\d\d? {_MONTH}|{_MONTH} \d\d?) \d{{4}}")
_SHORT_YEAR = re.compile(r"\d\d?([-/.])\d\d?\1\d\d|\d\d?[- ]?[A-Za-z]{3}[- ]?\d\d")
_YEAR_FIRST = re.compile(r"\d{4}-(?P<month>\d\d)-(?P<day>\d\d)")
_YEAR_LAST = re.compile(r"\d\d?([-/.])\d\d?\1\d\d")


def calendar_days(moments: "pd.Series[pd.Timestamp]") -> Floats:
    """Count the days since 1970-01-01 by the local calendar, whatever the time of day."""
    days = moments.dt.tz_localize(None).to_numpy().astype("datetime64[D]")
    return np.where(np.isnat(days), np.nan, days.astype(float))


def readings(texts: Sequence[str]) -> list[Floats]:
    """Read the texts as days, first with the day first and then with the month first. NaN is no date."""
    tidy = pd.Series([_tidied(text) for text in texts], dtype=object)
    days = np.full(len(tidy), np.nan)
    for form in _UNAMBIGUOUS_FORMATS:
        days = _filled(days, tidy, form)
    return [_filled(days, tidy, form) for form in (_DAY_FIRST, _MONTH_FIRST)]


def is_date(text: str) -> bool:
    """Say whether the text has the shape of a date, if only of one whose year is too short to be read."""
    return bool(_tidied(text) or _SHORT_YEAR.fullmatch(text))


def half_converted(texts: Iterable[str]) -> tuple[str, str] | None:
    """Find a text and a date which show that a spreadsheet took the days in a column for months.

    It then turns 01/02/2020 into the wrong date, but has to leave 13/02/2020 as text. So no converted date
    falls after the 12th of its month.
    """
    texts = list(texts)
    left = next(filter(_YEAR_LAST.match, texts), None)
    converted = [date for text in texts if (date := _YEAR_FIRST.match(text))] if left else []
    swappable = [date[0] for date in converted if date["day"] != date["month"]]
    if left and swappable and all(int(date["day"]) <= 12 for date in converted):
        return left, swappable[0]
    return None


def _tidied(text: str) -> str:
    """Return a date's three parts with spaces between them, or nothing if the text has another shape."""
    parts = _SEPARATOR.sub(" ", _TIME_OF_DAY.sub("", text.lower())).strip().replace("sept ", "sep ")
    return parts if _WHOLE_DATE.fullmatch(parts) else ""


def _filled(days: Floats, texts: "pd.Series[str]", form: str) -> Floats:
    """Return the days, with the gaps filled wherever the text is in this format."""
    filled, gaps = days.copy(), np.isnan(days)
    filled[gaps] = calendar_days(pd.to_datetime(texts[gaps], format=form, errors="coerce"))
    return filled
