"""Beta distributions for a risk, and the difference between two of them."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from betweenarms.arrays import Floats
from betweenarms.models.distributions import expit

# Over probabilities with evenly spaced log odds, the trapezium rule is all but exact.
_LOG_ODDS = np.linspace(-24, 24, 481)


class Beta(NamedTuple):
    """A beta distribution for a risk is as firm as `a` patients with the event and `b` without."""

    a: float
    b: float

    def updated(self, events: int, patients: int) -> "Beta":
        """Return the posterior after these further patients."""
        return Beta(self.a + events, self.b + patients - events)

    @property
    def mean(self) -> float:
        return self.a / (self.a + self.b)

    @property
    def variance(self) -> float:
        return self.mean * (1 - self.mean) / (self.a + self.b + 1)

    def density(self, risk: Floats) -> Floats:
        from scipy.special import betaln, xlog1py, xlogy

        return np.asarray(np.exp(xlogy(self.a - 1, risk) + xlog1py(self.b - 1, -risk) - betaln(*self)))

    def below(self, risk: ArrayLike) -> Floats:
        """Return the probability that the true risk is below each `risk`."""
        from scipy.special import betainc

        return np.asarray(betainc(self.a, self.b, np.clip(np.asarray(risk, float), 0, 1)))

    def quantiles(self, probabilities: ArrayLike) -> Floats:
        from scipy.special import betaincinv

        return np.asarray(betaincinv(self.a, self.b, np.asarray(probabilities, float)))


class Difference:
    """This is the distribution of one risk minus another that is independent of it."""

    def __init__(self, first: Beta, second: Beta) -> None:
        self.mean = first.mean - second.mean
        if first.mean + second.mean > 1:  # Floats are finer near 0, so work with the complements.
            first, second = Beta(second.b, second.a), Beta(first.b, first.a)
        # Over the narrower one's quantiles, the wider one's distribution function is smooth.
        self._second_is_narrower = second.variance <= first.variance
        self._wide, narrow = (first, second) if self._second_is_narrower else (second, first)
        nodes = expit(_LOG_ODDS)
        self._risks = narrow.quantiles(nodes)
        self._weights = nodes * (1 - nodes) / np.sum(nodes * (1 - nodes))

    def below(self, difference: ArrayLike) -> Floats:
        """Return the probability that the true difference is below each `difference`."""
        shift = np.asarray(difference, float)[..., None]
        if self._second_is_narrower:
            return np.asarray(self._wide.below(self._risks + shift) @ self._weights)
        return np.asarray((1 - self._wide.below(self._risks - shift)) @ self._weights)

    def quantiles(self, probabilities: ArrayLike) -> Floats:
        """Return the difference below which each probability lies."""
        from scipy.optimize import brentq

        def excess(difference: float, probability: float) -> float:
            return float(self.below(difference)) - probability

        # A risk can lie within rounding of 0 or 1, so only past -1 and 1 is nothing left in the tails.
        roots = [brentq(excess, -1.001, 1.001, args=(wanted,)) for wanted in np.ravel(probabilities)]
        return np.clip(roots, -1, 1).reshape(np.shape(probabilities))
