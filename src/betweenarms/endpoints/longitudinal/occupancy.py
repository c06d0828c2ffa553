"""The chance of each state at each visit, and the time spent in any set of states, with intervals."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from betweenarms.arrays import Floats
from betweenarms.endpoints.longitudinal.schedule import Schedule
from betweenarms.endpoints.longitudinal.states import StateScale
from betweenarms.endpoints.measures import INTERVAL, Estimate, Measure
from betweenarms.models.distributions import expit
from betweenarms.wording.phrase import Phrase

OCCUPANCY = Measure("occupancy", Phrase("measures.occupancy"), "share", INTERVAL)
VISITS = Measure("visits_in_state", Phrase("measures.visits_in_state"), holds=INTERVAL)
TIME = Measure("time_in_state", Phrase("measures.time_in_state"), "time", INTERVAL)
_NOTHING = 1e-5


class Compared(NamedTuple):
    control: Estimate
    treatment: Estimate
    difference: Estimate


@dataclass(frozen=True, eq=False)
class Occupancy:
    """What the transition model implies for the patients of both arms, under control and under treatment."""

    scale: StateScale
    schedule: Schedule
    arms: tuple[str, str]
    baseline: Floats
    """The share in each state at randomization."""
    shares: Floats
    """The shares by arm, visit and state, which are NaN where the data cannot say."""
    gradients: Floats
    """The gradient of each share in the model's coefficients."""
    covariance: Floats
    """The covariance of those coefficients."""
    critical: float
    """How many standard errors an interval spans on each side."""

    @property
    def times(self) -> Floats:
        return self.schedule.times

    def course(self, name: str) -> Floats:
        """Follow a level or named set: [control, treatment, difference][estimate, lower, upper][visit]."""
        return self._limits(self.scale.sets[name], np.eye(len(self.times)))

    def at_each_visit(self, name: str) -> list[Compared]:
        return [
            self._compared(OCCUPANCY, limits, name, self.scale.sets[name], float(time))
            for time, limits in zip(self.times, self.course(name).transpose(2, 0, 1), strict=True)
        ]

    def time_in(self, name: str, states: Sequence[int], *, in_visits: bool = False) -> Compared:
        """Count time in the `unit`, where a visit stands for the time since the last, or else in visits."""
        spans = np.diff(self.times, prepend=self.schedule.baseline)
        if self.schedule.unit and (spans == 1).all():
            measure = replace(TIME, name=VISITS.name)  # The two are the same, and one row will do.
        elif self.schedule.unit and not in_visits:
            measure = TIME
        else:
            measure, spans = VISITS, np.ones(len(spans))
        limits = self._limits(states, spans[None] / spans.sum())[..., 0] * spans.sum()
        return self._compared(measure, limits, name, states)

    @cached_property
    def spent(self) -> dict[str, Compared]:
        """The time spent in each level and in each named set."""
        return {name: self.time_in(name, states) for name, states in self.scale.sets.items()}

    def rows(self) -> list[Estimate]:
        sets = self.scale.sets
        visits = [self.time_in(name, states, in_visits=True) for name, states in sets.items()]
        times = [spent for spent in self.spent.values() if spent.control.measure == TIME]
        each = [compared for name in sets for compared in self.at_each_visit(name)]
        return [row for compared in (*times, *visits, *each) for row in compared]

    def _compared(
        self, measure: Measure, limits: Floats, name: str, states: Sequence[int], time: float | None = None
    ) -> Compared:
        # An arm's share rests on a model of both arms, so it belongs to this comparison alone.
        keys: dict[str, Any] = {"treatment": self.arms[1], "level": name, "time": time}
        control, treatment = (
            measure.row(*share, arm=arm, **keys) for arm, share in zip(self.arms, limits, strict=False)
        )
        difference = measure.difference(opposes=self.scale.end_of(states) == "low")
        return Compared(control, treatment, difference.row(*limits[2], **keys))

    def _limits(self, states: Sequence[int], weights: Floats) -> Floats:
        """Apply the delta method to weighted means over the visits, on the logit scale within an arm."""
        shares, gradients = self.shares[:, :, states].sum(axis=2), self.gradients[:, :, states].sum(axis=2)
        unknown = np.isnan(shares) @ (weights.T > 0)
        means = np.where(unknown, np.nan, np.minimum(np.nan_to_num(shares) @ weights.T, 1))
        slopes = weights @ np.nan_to_num(gradients)
        means, slopes = np.r_[means, means[1:] - means[:1]], np.r_[slopes, slopes[1:] - slopes[:1]]
        se = np.sqrt(np.abs(np.sum(slopes @ self.covariance * slopes, axis=2)))
        # A state that the data never show seems impossible, but Wald's method cannot say how surely.
        inside = np.where(np.abs(means[:2] - 0.5) < 0.5 - _NOTHING, means[:2], np.nan)
        se[2, np.isnan(inside).all(axis=0)] = se[se < 1e-7] = np.nan
        half = np.array([-1, 1])[:, None, None] * self.critical * se
        arms = expit(np.log(inside / (1 - inside)) + half[:, :2] / inside / (1 - inside))
        limits = np.concatenate([arms, np.clip(means[2:] + half[:, 2:], -1, 1)], axis=1)
        return np.concatenate([means[None], limits]).transpose(1, 0, 2)
