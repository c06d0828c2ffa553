"""The jackknife of a difference in risks, which needs no refits and so suits thousands of adverse events."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from betweenarms.arrays import Ints
from betweenarms.endpoints.measures import Estimate
from betweenarms.style.theme import Arm


@dataclass(frozen=True, eq=False, repr=False)
class ClusteredRisks:
    cluster: Ints
    """Each patient's cluster."""
    arm: Ints
    """Each patient's place among the arms, or -1 for one who is not assessed."""

    def rebuilt(self, difference: Estimate, who: Ints | None, treatment: Arm, level: float) -> Estimate:
        """Give the difference in the risk of an event, which `who` had, the jackknife's interval or none."""
        bare, arms = difference.measure.row(difference.estimate), [0, treatment.place]
        if who is None or difference.working is None:
            return bare
        present = self._patients[arms].any(axis=0)
        patients, events = self._patients[arms][:, present], self._counts(who)[arms][:, present]
        if present.sum() < 3 or np.count_nonzero(patients, axis=1).min() < 2:
            return bare
        control, treated = (events.sum(axis=1)[:, None] - events) / (patients.sum(axis=1)[:, None] - patients)
        working = difference.working.by_jackknife(difference.estimate - (treated - control))
        return difference.measure.row(*working.limits(level)) if working.se > 1e-12 else bare

    @cached_property
    def _patients(self) -> Ints:
        return self._counts(np.flatnonzero(self.arm >= 0))

    @cached_property
    def _shape(self) -> tuple[int, int]:
        return int(self.arm.max()) + 1, int(self.cluster.max()) + 1

    def _counts(self, who: Ints) -> Ints:
        """Count some patients, with a row for each arm and a column for each cluster."""
        arms, clusters = self._shape
        cells = self.arm[who].astype(np.int64) * clusters + self.cluster[who]
        return np.bincount(cells, minlength=arms * clusters).reshape(arms, clusters)
