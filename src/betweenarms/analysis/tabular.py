"""Anything whose numbers are rows of results.json."""

from abc import ABC, abstractmethod
from collections.abc import Iterable

import pandas as pd

from betweenarms.endpoints.measures import IDENTITY, TESTED, Estimate


class Tabular(ABC):
    @abstractmethod
    def rows(self) -> list[Estimate]: ...

    def table(self) -> pd.DataFrame:
        """The rows of results.json, as a data frame."""
        return frame_of(self.rows())


def distinct(rows: Iterable[Estimate]) -> list[Estimate]:
    """Comparisons share their control arm, and so its rows."""
    return list({tuple(row.identity.items()): row for row in rows}.values())


def frame_of(rows: Iterable[Estimate]) -> pd.DataFrame:
    frame = pd.DataFrame([row.record() for row in distinct(rows)])
    frame = frame[[name for name in (*IDENTITY, *TESTED, "verdict") if name in frame]]
    return frame.astype({name: float for name in TESTED if name in frame})
