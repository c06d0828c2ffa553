"""Recognizes the dates that SAS, Stata and SPSS store as numbers, by their display formats."""

import re
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype


class Clock(NamedTuple):
    """A way of counting time, with the display formats that imply it."""

    formats: str
    """A regular expression that matches those formats."""
    seconds: float
    """The length of one unit."""
    origin: str | None
    """The day that is counted as zero, or None for a duration or a time of day."""


_WIDTH = r"\d*\.?\d*"
SAS = (
    Clock(
        r"(DATE|(DDMMYY|MMDDYY|YYMMDD|MMYY|YYMM|YYQR?)[BCDNPS]?|(WORD|WEEK)DAT[EX]|NLDATE[A-Z]*|(B|E|IS)8601DA"
        rf"|JULIAN|MONYY|YYMON|MINGUO|NENGO|[A-Z]{{3}}DF(DD|DE|MY|WDX|WKX)){_WIDTH}",
        86_400,
        "1960-01-01",
    ),
    Clock(
        r"(DATETIME|DATEAMPM|MDYAMPM|DT(DATE|MONYY|WKDATX|YEAR|YYQC)|NLDATM[A-Z]*|(B|E|IS)8601(D[NTXZ]|LX)"
        rf"|[A-Z]{{3}}DFDT){_WIDTH}",
        1,
        "1960-01-01",
    ),
    Clock(rf"(TIME|TIMEAMPM|TOD|HHMM|NLTIME|(B|E|IS)8601(T[MXZ]|LZ)){_WIDTH}", 1, None),
)
STATA = (Clock(r"%-?t?d.*", 86_400, "1960-01-01"), Clock(r"%-?tc.*", 0.001, "1960-01-01"))
SPSS = (
    Clock(rf"([AEJS]?DATE|DATETIME|YMDHMS|MOYR|QYR|WKYR){_WIDTH}", 1, "1582-10-14"),
    Clock(rf"[DM]?TIME{_WIDTH}", 1, None),
)

_LONGEST = 9000 * 365 * 86_400
"""No real date is this many seconds from an origin."""


def converted(cells: "pd.Series[Any]", display: str | None, clocks: tuple[Clock, ...]) -> "pd.Series[Any]":
    """Return numbers as dates or durations if their display format says so, and other columns as they are."""
    clock = next((kind for kind in clocks if re.fullmatch(kind.formats, display or "", re.IGNORECASE)), None)
    if clock is None or infer_dtype(cells) not in ("integer", "floating", "mixed-integer-float"):
        return cells
    seconds = np.floor(cells.to_numpy(float, na_value=np.nan) * clock.seconds)
    if (np.abs(seconds) > _LONGEST).any():  # The format is mistaken, and the column is refused as dates.
        return cells
    elapsed = seconds.astype("timedelta64[s]")
    return pd.Series(elapsed if clock.origin is None else np.datetime64(clock.origin) + elapsed, cells.index)
