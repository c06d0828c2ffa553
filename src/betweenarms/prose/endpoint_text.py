"""The sentences that a type of outcome has of its own, where its rows alone do not tell enough."""

from collections.abc import Callable
from typing import Any

from betweenarms.endpoints.hierarchical.outcome import WinSummary
from betweenarms.endpoints.longitudinal.histories import OccupancySummary
from betweenarms.endpoints.recurrent.outcome import RecurrenceSummary
from betweenarms.endpoints.repeated.summary import TrajectorySummary
from betweenarms.endpoints.summary import Summary
from betweenarms.endpoints.survival.outcome import SurvivalSummary
from betweenarms.prose import competing, occupancy, recurrent, repeated, wins
from betweenarms.prose.formatter import EndpointText, ResultFormatter

_WRITERS: dict[type[Summary], Callable[[ResultFormatter, Any], EndpointText]] = {
    OccupancySummary: occupancy.endpoint_text,
    RecurrenceSummary: recurrent.endpoint_text,
    SurvivalSummary: competing.endpoint_text,
    TrajectorySummary: repeated.endpoint_text,
    WinSummary: wins.endpoint_text,
}


def endpoint_text(formatter: ResultFormatter) -> EndpointText:
    """Return the sentences of the comparison's type of outcome. Most types have none."""
    summary = formatter.comparison.summary
    return _WRITERS[type(summary)](formatter, summary) if type(summary) in _WRITERS else EndpointText()
