"""The sentences that a type of outcome has of its own, where its rows alone do not tell enough."""

from collections.abc import Callable
from typing import Any

from betweenarms.endpoints.contract import Summary
from betweenarms.endpoints.longitudinal.histories import OccupancySummary
from betweenarms.endpoints.survival import SurvivalSummary
from betweenarms.prose import competing, occupancy
from betweenarms.prose.words import Particulars, Words

_WRITERS: dict[type[Summary], Callable[[Words, Any], Particulars]] = {
    OccupancySummary: occupancy.particulars,
    SurvivalSummary: competing.particulars,
}


def particulars(words: Words) -> Particulars:
    summary = words.evidence.summary
    return _WRITERS[type(summary)](words, summary) if type(summary) in _WRITERS else Particulars()
