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
from betweenarms.endpoints.wald import Combine, WaldEstimate
from betweenarms.wording.phrase import Phrase

OCCUPANCY = Measure("occupancy", Phrase("measures.occupancy"), "share", INTERVAL)
VISITS = Measure("visits_in_state", Phrase("measures.visits_in_state"), holds=INTERVAL)
TIME = Measure("time_in_state", Phrase("measures.time_in_state"), "time", INTERVAL)
_NOTHING = 1e-5


class Compared(NamedTuple):
    control: Estimate
    treatment: Estimate
    difference: Estimate


@dataclass(frozen=True, eq=False, repr=False)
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
    level: float
    df: float
    replicates: Sequence["Occupancy"] = ()
    combine: Combine | None = None
    """Under a wrapper, this rule rebuilds every interval from the replicates."""

    @property
    def times(self) -> Floats:
        return self.schedule.times

    def course(self, name: str) -> Floats:
        """Follow a level or named set: [control, treatment, difference][estimate, lower, upper][visit]."""
        means, working = self._estimated(self.scale.sets[name], np.eye(len(self.times)))
        return np.array(
            [[mean, *part.limits(self.level)[1:]] for mean, part in zip(means, working, strict=True)]
        )

    def at_each_visit(self, name: str) -> list[Compared]:
        states = self.scale.sets[name]
        return self._compared(OCCUPANCY, name, states, np.eye(len(self.times)), self.times.tolist())

    def time_in(self, name: str, states: Sequence[int], *, in_visits: bool = False) -> Compared:
        """Count time in the `unit`, where a visit stands for the time since the last, or else in visits."""
        spans = np.diff(self.times, prepend=self.schedule.baseline)
        if self.schedule.unit and (spans == 1).all():
            measure = replace(TIME, name=VISITS.name)  # The two are the same, and one row will do.
        elif self.schedule.unit and not in_visits:
            measure = TIME
        else:
            measure, spans = VISITS, np.ones(len(spans))
        return self._compared(measure, name, states, spans[None], [None])[0]

    @cached_property
    def spent(self) -> dict[str, Compared]:
        """The time spent in each level and in each named set."""
        return {name: self.time_in(name, states) for name, states in self.scale.sets.items()}

    def rows(self) -> list[Estimate]:
        sets = self.scale.sets
        visits = [self.time_in(name, states, in_visits=True) for name, states in sets.items()]
        times = [spent for spent in self.spent.values() if spent.control.measure == TIME]
        by_visit = [compared for name in sets for compared in self.at_each_visit(name)]
        return [row for compared in (*times, *visits, *by_visit) for row in compared]

    def _compared(
        self,
        measure: Measure,
        name: str,
        states: Sequence[int],
        weights: Floats,
        times: Sequence[float | None],
    ) -> list[Compared]:
        """Make the three rows for each row of weights on the visits."""
        means, working = self._estimated(states, weights)
        limits = [part.limits(self.level) for part in working]
        measures = measure, measure, measure.difference(opposes=self.scale.end_of(states) == "low")
        arms = *self.arms, None

        def row(k: int, at: int) -> Estimate:
            part = replace(working[k], value=working[k].value[at], se=working[k].se[at])
            # An arm's share rests on a model of both arms, so it belongs to this comparison alone.
            keys: dict[str, Any] = {
                "treatment": self.arms[1],
                "arm": arms[k],
                "level": name,
                "time": times[at],
            }
            return measures[k].row(
                means[k, at], *limits[k][1:, at], working=part if part.se > 0 else None, **keys
            )

        return [Compared(row(0, at), row(1, at), row(2, at)) for at in range(len(times))]

    def _estimated(self, states: Sequence[int], weights: Floats) -> tuple[Floats, list[WaldEstimate]]:
        """Estimate weighted sums over the visits under control and treatment, and then their difference."""
        means, working = self._delta_method(states, weights)
        if self.combine is None:
            return means, working
        replicates = [replicate._delta_method(states, weights)[1] for replicate in self.replicates]
        working = [self.combine(part, others) for part, *others in zip(working, *replicates, strict=True)]
        rebuilt = np.array([part.limits(self.level)[0] for part in working])
        return np.where(np.isnan(rebuilt), means, rebuilt), working

    def _delta_method(self, states: Sequence[int], weights: Floats) -> tuple[Floats, list[WaldEstimate]]:
        """Work on the logit scale within an arm. Every row of weights has the same total."""
        total = float(weights[0].sum())
        weights = weights / total
        shares, gradients = self.shares[:, :, states].sum(axis=2), self.gradients[:, :, states].sum(axis=2)
        unknown = np.isnan(shares) @ (weights.T > 0)
        means = np.where(unknown, np.nan, np.minimum(np.nan_to_num(shares) @ weights.T, 1))
        slopes = weights @ np.nan_to_num(gradients)
        means, slopes = np.r_[means, means[1:] - means[:1]], np.r_[slopes, slopes[1:] - slopes[:1]]
        se = np.sqrt(np.abs(np.sum(slopes @ self.covariance * slopes, axis=2)))
        # A state that the data never show seems impossible, but Wald's method cannot say how surely.
        inside = np.where(np.abs(means[:2] - 0.5) < 0.5 - _NOTHING, means[:2], np.nan)
        se[2, np.isnan(inside).all(axis=0)] = se[se < 1e-7] = np.nan
        arms = [
            WaldEstimate(np.log(share / (1 - share)), error / share / (1 - share), self.df, "logit", total)
            for share, error in zip(inside, se[:2], strict=True)
        ]
        return means * total, [*arms, WaldEstimate(means[2] * total, se[2] * total, self.df, bound=total)]

    def __repr__(self) -> str:
        return f"Occupancy({len(self.scale.names)} states, {len(self.times)} visits)"
