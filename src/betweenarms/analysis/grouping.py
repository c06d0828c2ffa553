"""Which of a trial's rows belong together: the patients of a cluster, or the periods of one patient."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from betweenarms.arrays import Bools, Ints
from betweenarms.data.conventions import names_patient
from betweenarms.data.dataset import Dataset
from betweenarms.data.factor import Factor
from betweenarms.data.terms import Term


@dataclass(frozen=True, eq=False, repr=False)
class Grouping:
    """The clusters of a trial. In a crossover each patient is one. Their names are not kept."""

    cluster: Ints
    """Each row's cluster, numbered from 0."""
    is_by_patient: bool
    """Whether the cluster is the patient, so that a row is one observation of a patient."""
    period: Term | None = None
    """Each row's period, in a crossover."""

    @classmethod
    def of_clusters(cls, rows: Dataset, cluster: str, id: str | None) -> Self:
        column = rows.column(cluster, "cluster")
        column.refuse(rows.distinct(cluster).kinds() < 0, "every patient needs a cluster. Fill it in.")
        return cls(pd.factorize(column.identifiers)[0], is_the_patient(rows, cluster, id))

    @classmethod
    def of_periods(cls, rows: Dataset, period: str, id: str) -> Self:
        column, patient = rows.column(period, "period"), pd.factorize(rows.column(id, "id").identifiers)[0]
        factor = column.factor
        column.refuse(~factor.observed, "every row needs a period. Fill it in, or select rows with `where`.")
        column.refuse(
            pd.Index(patient * len(factor.levels) + factor.codes).duplicated(keep=False),
            "a patient may be in each period only once. Remove the repeats, or choose among them with "
            "`where`.",
        )
        return cls(patient, True, Term(period, column.label, factor))

    def count(self, rows: Ints | Bools) -> int:
        """Count the clusters that have any of these rows."""
        return int(np.count_nonzero(np.bincount(self.cluster[rows])))

    def lies_within(self, rows: Ints | Bools, arm: Ints | Bools) -> bool:
        """Say whether each cluster of these rows has one arm only, as it does if clusters were randomized."""
        cluster, arm_of_cluster = self.cluster[rows], np.zeros(self.cluster.max() + 1, int)
        arm_of_cluster[cluster] = arm
        return bool(np.all(arm_of_cluster[cluster] == arm))

    @property
    def periods(self) -> int:
        """The number of periods in a crossover, and otherwise 0."""
        values = self.period.values if self.period else None
        return int(np.count_nonzero(values.counts())) if isinstance(values, Factor) else 0

    @property
    def absent_periods(self) -> int:
        """How many rows a crossover lacks, if every patient should have every period."""
        return (
            self.periods * int(np.count_nonzero(np.bincount(self.cluster))) - len(self.cluster)
            if self.period
            else 0
        )

    def among(self, rows: Ints | Bools) -> Ints:
        """Return the cluster of each of these rows, numbered from 0 without gaps."""
        cluster = self.cluster[rows]
        return np.asarray(np.cumsum(np.bincount(cluster) > 0)[cluster] - 1)


def is_the_patient(rows: Dataset, cluster: str, id: str | None) -> bool:
    """Say whether the column of clusters identifies patients."""
    return rows.header(cluster) == rows.header(id) if id else bool(names_patient(cluster))
