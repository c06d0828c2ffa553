"""Simulated trials that break the transition model's assumptions, and how often its intervals cover."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from betweenarms.analysis.trial import Trial
from betweenarms.endpoints.longitudinal.endpoint import LongitudinalOrdinal

HOME, DEAD = 0, 3
STATE = LongitudinalOrdinal(
    "State", outcome="state", levels=range(4), absorbing=DEAD, visit="day", better="lower"
)


# How patients move. Each takes the states, the day, the treatment and a frailty, and gives the next states.


def proportional(rng, state, day, treated, frailty, effect=-0.3):
    return np.searchsorted([0.8, 3.8, 6.6], 2.2 * state + effect * treated + rng.logistic(size=len(state)))


def no_effect(rng, state, day, treated, frailty):
    return proportional(rng, state, day, treated, frailty, effect=0)


def waning(rng, state, day, treated, frailty):
    return proportional(rng, state, day, treated, frailty, effect=-1.2 * 0.6 ** (day - 1))


def frail(rng, state, day, treated, frailty):
    return np.searchsorted([0, 3, 7], 1.2 * state + 1.5 * frailty + rng.logistic(size=len(state)))


def recovery(rng, state, day, treated, frailty, risk=0.02):
    """The drug speeds recovery, and death comes to every state alike."""
    alive = np.minimum(proportional(rng, state, day, treated, frailty, effect=-0.6), DEAD - 1)
    return np.where(rng.random(len(state)) < risk, DEAD, alive)


def late_deaths(rng, state, day, treated, frailty):
    """Both recovery and death grow likelier with time, and the drug speeds recovery but kills."""
    risk = 0.003 * day * (1 + state) * (1 + 0.4 * treated) / 2
    return recovery(rng, state - 0.06 * day, day, treated, frailty, risk)


# Which states are recorded. Each takes a row of states for each patient, and marks those that are missing.


def complete(rng, states):
    return np.zeros(states.shape, bool)


def all_miss(rng, states):
    return rng.random(states.shape) < 0.3


def living_miss(rng, states):
    return all_miss(rng, states) & (states != DEAD)


def drop_out(rng, states):
    """Patients leave for good, more often from home."""
    before = np.roll(states, 1, axis=1)
    leaves = rng.random(states.shape) < np.choose(before, [0.1, 0.05, 0.05, 0])
    leaves[:, 0] = False
    return np.logical_or.accumulate(leaves, axis=1)


def traced(rng, states):
    return drop_out(rng, states) & (states != DEAD)


def miss_and_drop_out(rng, states):
    return living_miss(rng, states) | drop_out(rng, states)


@dataclass(frozen=True)
class Scenario:
    move: Callable
    missing: Callable = complete
    patients: int = 400
    visits: int = 10
    one_in: int = 2
    """One patient in so many is treated."""

    def states(self, rng, treated):
        path, frailty = [1 + np.arange(len(treated)) // self.one_in % 2], rng.normal(size=len(treated))
        for day in range(1, self.visits + 1):
            path.append(np.where(path[-1] == DEAD, DEAD, self.move(rng, path[-1], day, treated, frailty)))
        return np.transpose(path)

    def analyse(self, rng, **keys):
        treated = (np.arange(self.patients) % self.one_in == 0) * 1
        states = self.states(rng, treated)
        patient, day = np.nonzero(~self.missing(rng, states) | (np.arange(self.visits + 1) == 0))
        frame = pd.DataFrame(
            {"id": patient, "arm": treated[patient], "day": day, "state": states[patient, day]}
        )
        return Trial(frame, id="id", arm="arm", control=0).compare(STATE, **keys)

    @cached_property
    def truth(self):
        """The share dead under control at the end, its difference, and the difference in visits at home."""
        control, treatment = (self.states(np.random.default_rng(0), np.full(240_000, arm)) for arm in (0, 1))
        dead = np.mean(control[:, -1] == DEAD)
        at_home = np.sum(treatment == HOME) - np.sum(control == HOME)
        return dead, np.mean(treatment[:, -1] == DEAD) - dead, at_home / len(control)

    def rows(self, result):
        """The rows that estimate `truth`."""
        occupancy = result.summary.occupancy
        dead = occupancy.at_each_visit(str(DEAD))[-1]
        return dead.control, dead.difference, occupancy.spent[str(HOME)].difference

    def coverage(self, runs, **keys):
        """How often the intervals hold `truth`, the odds ratio's holds 1, and proportional odds pass."""
        rng, held = np.random.default_rng(1), []
        for _ in range(runs):
            result = self.analyse(rng, **keys)
            pairs = zip([*self.rows(result), result.effect], [*self.truth, 1], strict=True)
            held.append([row.lower <= value <= row.upper for row, value in pairs])
            held[-1].append(not result.summary.same_at_each_cut.p < 0.05)
        return np.mean(held, axis=0)
