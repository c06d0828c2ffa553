"""The one description of an interval that every measure shares: a value, its standard error and its df."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Self

import numpy as np

from betweenarms.arrays import Floats
from betweenarms.models import jackknife
from betweenarms.models.distributions import critical_value, expit, two_sided_p

WorkingScale = Literal["plain", "log", "logit"]


@dataclass(frozen=True)
class WaldEstimate:
    """A value and its standard error on the scale where it is nearest to normal. Both may be arrays."""

    value: Any
    se: Any
    df: float = math.inf
    scale: WorkingScale = "plain"
    bound: float = math.inf
    """The largest size that the quantity can have. A logit is that of its share of this."""
    influence: Floats | None = field(default=None, compare=False, repr=False)
    """In a trial with clusters, how far each moves the value. The clusters are on the last axis."""

    def by_jackknife(self, shifts: Floats) -> Self:
        """Return the same value, with its error from how far leaving out each cluster moves it."""
        se, df = jackknife.standard_error(shifts), jackknife.degrees_of_freedom(shifts)
        return replace(self, se=se[()], df=df, influence=shifts)

    def limits(self, level: float) -> Any:
        """Return the estimate and its lower and upper limits, on the quantity's own scale."""
        half = critical_value(level, self.df) * self.se
        limits = np.array([self.value, self.value - half, self.value + half])
        if self.scale == "log":
            return np.exp(np.clip(limits, -700, 700))
        return self.bound * expit(limits) if self.scale == "logit" else limits.clip(-self.bound, self.bound)

    @property
    def p(self) -> float:
        """The P value for a single value's being 0 on the working scale."""
        return two_sided_p(self.value / self.se, self.df)

    def p_against(self, quantity: float) -> float:
        """Return the P value for a quantity that is given on its own scale."""
        if self.scale != "plain":
            quantity = math.log(quantity if self.scale == "log" else quantity / (self.bound - quantity))
        return two_sided_p((self.value - quantity) / self.se, self.df)


Combine = Callable[[WaldEstimate, Sequence[WaldEstimate]], WaldEstimate]
"""A rule that makes one estimate from the original and its replicates, as the jackknife or Rubin's does."""
