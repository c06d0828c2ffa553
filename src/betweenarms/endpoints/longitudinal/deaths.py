"""What a missed visit says about death, judged by how the trial recorded its deaths.

Death stands here for any absorbing state. Most trials learn of a death whether or not the patient was
attending, so a missed visit shows that the patient was alive. That ends when a patient is lost to follow-up.
"""

from typing import NamedTuple

import numpy as np

from betweenarms.arrays import Bools, Floats, Ints
from betweenarms.endpoints.longitudinal.steps import Steps


class DeathRecording(NamedTuple):
    on_time: bool
    """Whether a death is recorded at the first visit after it, rather than at some later one."""
    traced: float
    """The share of deaths that are recorded, among patients who have stopped attending for good."""
    unrecorded: Floats
    """By the number of visits after a patient's last record: the chance that a death there goes unseen."""


def death_recording(steps: Steps, absorbs: Bools, visits: int, *, on_time: bool) -> DeathRecording:
    """Estimate how deaths were recorded, from both arms together."""
    steps = steps.take(steps.before >= 0)
    died = absorbs[steps.after]
    if not on_time or not died.any() or steps.is_direct.all():
        return DeathRecording(on_time, 0, np.ones(visits + 1))
    stopped = _share_stopped(steps, died, visits)
    expected = _expected_deaths(steps, died, len(absorbs) - 1, visits)
    if_traced = float(expected @ np.where(steps.is_recorded, 0, stopped[steps.length]))
    direct = int(np.sum(died & steps.is_direct))
    traced = _share_traced(int(died.sum()) - direct, float(expected.sum()) - if_traced, if_traced, direct)
    return DeathRecording(on_time, traced, stopped * (1 - traced))


def _share_stopped(steps: Steps, died: Bools, visits: int) -> Floats:
    """Of the patients who miss so many visits at the end, find the share who would not have come back.

    The others are as many as miss that many visits earlier in the trial, and are then seen alive.
    """
    starting = np.bincount(steps.first, minlength=visits + 1)[::-1]  # By the number of visits still to come.
    returned = np.bincount(steps.length[steps.is_recorded & ~died], minlength=visits + 1)
    returns_at = returned / np.maximum(np.cumsum(starting[::-1])[::-1], 1)
    returns_later = returns_at.sum() - np.cumsum(returns_at)
    unfinished = np.bincount(steps.length[~steps.is_recorded], minlength=visits + 1)
    return np.asarray(np.clip(1 - returns_later * starting / np.maximum(unfinished, 1), 0, 1))


def _expected_deaths(steps: Steps, died: Bools, states: int, visits: int) -> Floats:
    """Find the deaths to expect after each step's first visit, at the rates seen straight after a record."""
    at_once, lived = died & steps.is_direct, steps.take(steps.is_direct & ~died)
    risk = _ratio(np.bincount(steps.before, at_once, states), np.bincount(steps.before, minlength=states))
    trend = _ratio(
        np.bincount(steps.first, at_once, visits), np.bincount(steps.first, risk[steps.before], visits)
    )
    moves = np.bincount(lived.before * states + lived.after, minlength=states**2).reshape(states, states)
    shares = _ratio(moves, moves.sum(axis=1, keepdims=True))
    total = np.zeros((visits, visits, states))  # By the visits after the first, the first, and the state.
    for later in range(1, visits):
        risk = shares @ risk
        total[later, :-later] = total[later - 1, :-later] + np.outer(trend[later:], risk)
    return np.asarray(total[steps.length - 1, steps.first, steps.before])


def _share_traced(deaths: int, if_untraced: float, if_traced: float, direct: int) -> float:
    """Place the deaths after missed visits between the number expected with no tracing and with full tracing.

    The answer is none or all unless the data rule that out, since a noisy share would unsettle the estimates.
    """
    share = float(np.clip((deaths - if_untraced) / if_traced, 0, 1)) if if_traced else 0.0
    expected = if_untraced + round(share) * if_traced
    variance = expected * (1 + expected / max(direct, 1))
    return round(share) if (deaths - expected) ** 2 <= 4 * variance else share


def _ratio(above: Floats | Ints, below: Floats | Ints) -> Floats:
    return np.asarray(above / np.where(below > 0, below, 1))
