"""The one place where an analysis is repeated on other samples, and its results are combined.

Leaving out one cluster at a time and multiple imputation both have this form. A `Result` passes every measure
through `estimated`, so one subclass of `Replication` reaches them all.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Protocol, Self, TypeVar

import numpy as np

from betweenarms.analysis.sample import Sample
from betweenarms.data.terms import Term
from betweenarms.endpoints.wald import Combine, WaldEstimate
from betweenarms.models.rubin import barnard_rubin, total_variance


class Replication(ABC):
    """A wrapper around a whole analysis: which samples to repeat it on, and how to combine the results."""

    @abstractmethod
    def samples(self, randomized: Sample) -> Iterable[Sample]:
        """Make resampled or completed versions of a sample, the same ones each time."""

    @abstractmethod
    def combine(self, original: WaldEstimate, replicates: Sequence[WaldEstimate]) -> WaldEstimate:
        """Combine one quantity. It may be an array, and has an `se` of NaN where it has no interval."""

    def along(self, *terms: Term) -> Self:
        """Return the replication to use for the subgroups of some variables."""
        return self

    def pooled(self, original: "Statistic", replicates: Sequence["Statistic"], level: float) -> "Statistic":
        """Make one result of the original and its replicates, by combining each of its quantities."""
        return original.combined(replicates, self.combine, level)


class MultipleImputation(Replication):
    """A replication whose samples are completed ones. Rubin's rules pool their analyses."""

    def combine(self, original: WaldEstimate, replicates: Sequence[WaldEstimate]) -> WaldEstimate:
        """The points of an array share the fewest degrees of freedom that any of them has."""
        values, errors = np.array([np.broadcast_arrays(each.value, each.se) for each in replicates]).swapaxes(
            0, 1
        )
        within = np.mean(errors**2, axis=0)
        total = total_variance(within, values.var(axis=0, ddof=1), len(values))
        known = float(np.min(np.divide(within, total, out=np.ones_like(total), where=total > 0)))
        df = barnard_rubin(known, len(values), float(np.mean([each.df for each in replicates])))
        return replace(replicates[0], value=values.mean(axis=0), se=np.sqrt(total), df=df)


class Combinable(Protocol):
    """A result that can rebuild itself from its replicates, as a row and a summary can."""

    def combined(self, replicates: Sequence[Self], combine: Combine, level: float) -> Self: ...


Statistic = TypeVar("Statistic", bound=Combinable)


def estimated(
    statistic: Callable[[Sample], Statistic], randomized: Sample, replication: Replication | None
) -> Statistic:
    """Compute a statistic from the patients who have an outcome, under a replication if there is one."""
    original = statistic(randomized.analysed())
    if replication is None:
        return original
    replicates = [statistic(sample.analysed()) for sample in replication.samples(randomized)]
    return replication.pooled(original, replicates, randomized.endpoint.level)
