"""Which times are a trial's visits, and which visit each record belongs to."""

from dataclasses import dataclass

import numpy as np

from betweenarms.arrays import Bools, Floats, Ints
from betweenarms.data.terms import Term

_ATTENDANCE = 0.2


@dataclass(frozen=True, eq=False)
class Schedule:
    """The visits after baseline."""

    baseline: float
    """The time of randomization."""
    times: Floats
    unit: str
    term: Term
    """The model's term for the visit, with a value for each."""
    left_out: Floats
    """The times of the records that are not analysed."""


def scheduled_times(baseline: float, time: Floats, patient: Ints, absorbed: Bools) -> Floats:
    """Choose the visits from the records after baseline, without regard to the arms.

    A visit is a step in every patient's chain, so a few stray records must not make one. Thinly attended
    times are visits where they complete an even schedule, as weeks 2, 4 and 5 do among weeks 1, 3 and 6.
    """
    times, attended = np.unique(time, return_counts=True)
    ended = np.bincount(np.searchsorted(times, time[absorbed]), minlength=len(times))
    usual, due = [], np.count_nonzero(np.bincount(patient))
    for when, came, gone in zip(times.tolist(), attended.tolist(), ended.tolist(), strict=True):
        if came >= _ATTENDANCE * due:
            usual.append(when)
            due = came
        due -= gone
    if not usual:
        return times if is_even(baseline, times) else times[:0]
    steps = (times - baseline) / np.diff(usual, prepend=baseline).min()
    fills = np.isclose(steps, np.round(steps)) & (attended > ended) & (times < usual[-1])
    completed = np.union1d(usual, times[fills])
    return completed if is_even(baseline, completed) else np.array(usual)


def is_even(baseline: float, times: Floats) -> bool:
    """Say whether there are visits, and each follows the one before by the same interval."""
    intervals = np.diff(times, prepend=baseline)
    return bool(len(times) and np.allclose(intervals, intervals[0]))


def nearest_visits(baseline: float, times: Floats, time: Floats) -> tuple[Ints, Bools]:
    """Find each record's nearest visit, and whether it is in the window that reaches halfway to the next."""
    middles = times - np.diff(times, prepend=baseline) / 2
    visit = np.maximum(np.searchsorted(middles, time, side="right") - 1, 0)
    return visit, (time >= middles[0]) & (time <= 2 * times[-1] - middles[-1])
