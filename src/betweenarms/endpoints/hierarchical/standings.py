"""What each type of outcome says about which of two patients fared better."""

import numpy as np

from betweenarms.arrays import Floats
from betweenarms.endpoints.binary import Events
from betweenarms.endpoints.continuous import Measurements
from betweenarms.endpoints.count import EventCounts
from betweenarms.endpoints.ordinal import Ranks
from betweenarms.endpoints.outcome import Outcome
from betweenarms.endpoints.survival.outcome import Survival

TYPES = ("time-to-event", "binary", "ordinal", "continuous", "count")
"""The types of endpoint that can be components."""

_ROUNDING = 1e-9  # So that 0.3 and 0.1 are 0.2 apart.


def standing(outcome: Outcome, toward_benefit: int, threshold: float) -> tuple[Floats, Floats]:
    """Return one component's column of `Standings`: each patient's score, and the bar to beat them."""
    least, most = _known_range(outcome)
    worst, best = (least, most) if toward_benefit > 0 else (-most, -least)
    bar = best + threshold * (1 - _ROUNDING)
    return np.where(outcome.observed, worst, -np.inf), np.where(outcome.observed, bar, np.inf)


def _known_range(outcome: Outcome) -> tuple[Floats, Floats]:
    """Return the least and the most that each patient's value can be."""
    match outcome:
        case Survival(time=time):
            # An earlier event is a higher hazard. Censoring at the very time of an event outlasts it.
            latest = np.where(outcome.failed, time, np.inf)
            return -latest, -np.where(outcome.failed, time, np.nextafter(time, np.inf))
        case (
            Events(happened=value) | Ranks(rank=value) | Measurements(value=value) | EventCounts(count=value)
        ):
            return value, value
    raise TypeError(f"{type(outcome).__name__} cannot be a component.")
