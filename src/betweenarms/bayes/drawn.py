"""A posterior that is known only by a sampler's draws."""

import math

import numpy as np
from numpy.typing import ArrayLike

from betweenarms.arrays import Floats
from betweenarms.bayes.posterior import Posterior
from betweenarms.bayes.priors import Mixture
from betweenarms.models.likelihoods import WaldLikelihood

AS_FITTED = "as-fitted"
"""The name of the prior under which the draws were made, whatever it was."""
_STEPS = 8  # Points of the grid to a bandwidth.


class DrawnPosterior(Posterior):
    """Its probabilities and quantiles are those of the draws. Only its curve is smoothed."""

    def __init__(self, draws: Floats) -> None:
        self.prior, self.likelihood = Mixture(AS_FITTED), WaldLikelihood(math.nan, math.nan)
        self.draws = draws
        self.grid, self.density = smoothed(draws)

    def below(self, effect: float) -> float:
        return float(np.mean(self.draws < effect))

    def quantiles(self, probabilities: ArrayLike) -> Floats:
        return np.asarray(np.quantile(self.draws, np.asarray(probabilities, float)))


def smoothed(draws: Floats) -> tuple[Floats, Floats]:
    """Return a grid, and on it a normal kernel's density with Silverman's bandwidth, from binned draws."""
    low, median, high = np.quantile(draws, [0.25, 0.5, 0.75])
    step = 0.9 * min(draws.std(), (high - low) / 1.34) * len(draws) ** -0.2 / _STEPS
    # A Cauchy prior's draws can lie too far out for any grid, and have no visible density there.
    reach = 50 * (high - low)
    first, last = max(draws.min(), median - reach), min(draws.max(), median + reach)
    edges = np.arange(first - 4 * _STEPS * step, last + 4 * _STEPS * step, step)
    kernel = np.exp(-((np.arange(-4 * _STEPS, 4 * _STEPS + 1) / _STEPS) ** 2) / 2)
    counts = np.convolve(np.histogram(draws, edges)[0], kernel / kernel.sum(), "same")
    return edges[:-1] + step / 2, counts / len(draws) / step
