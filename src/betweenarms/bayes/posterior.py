"""Prior times likelihood, on a grid that follows the posterior wherever it lies."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from betweenarms.arrays import Floats
from betweenarms.bayes.priors import Mixture
from betweenarms.models.likelihoods import Likelihood

_NEGLIGIBLE = 16.0  # In log density, below the peak.
_MOST_WIDENINGS = 20


class Posterior:
    """This is one effect's posterior density on a grid. A flat prior needs a likelihood with a peak."""

    def __init__(self, prior: Mixture, likelihood: Likelihood) -> None:
        self.prior, self.likelihood = prior, likelihood
        grid, log_density = self._spanned()
        density = np.exp(log_density - log_density.max())
        area = np.r_[0, np.cumsum(np.diff(grid) * (density[1:] + density[:-1]) / 2)]
        self.grid: Floats = grid
        self.density: Floats = density / area[-1]
        self._below: Floats = area / area[-1]

    def below(self, effect: float) -> float:
        """Return the probability that the true effect is below `effect`."""
        return float(np.interp(effect, self.grid, self._below))

    def quantiles(self, probabilities: ArrayLike) -> Floats:
        return np.asarray(np.interp(np.asarray(probabilities, float), self._below, self.grid))

    def interval(self, level: float) -> Floats:
        """Return the median, then the equal-tailed limits."""
        return self.quantiles([0.5, (1 - level) / 2, (1 + level) / 2])

    def mean(self, values: Floats) -> float:
        """Return the mean of a function that is given by its values on the grid."""
        return float(np.trapezoid(values * self.density, self.grid))

    def _spanned(self) -> tuple[Floats, Floats]:
        """Widen a grid until both tails are negligible, and return it with the log density on it."""
        grid: Floats = np.unique(
            [np.linspace(mean - 6 * sd, mean + 6 * sd, 1201) for mean, sd in self._guesses()]
        )
        for _ in range(_MOST_WIDENINGS):
            log_density = self.prior.log(grid) + self.likelihood.log(grid)
            spanned = grid, log_density
            left, right = log_density[[0, -1]] > log_density.max() - _NEGLIGIBLE
            if not left and not right:
                break
            more = np.linspace(0, (grid[-1] - grid[0]) / 3, 401)[1:]
            grid = np.r_[grid[0] - more[::-1] if left else [], grid, grid[-1] + more if right else []]
        return spanned

    def _guesses(self) -> Iterator[tuple[float, float]]:
        """Yield where each component of the posterior would lie if the likelihood were normal."""
        estimate, se = self.likelihood.estimate, self.likelihood.se
        if not self.prior.components:
            yield estimate, se
        for _, mean, sd in self.prior.components:
            both = math.hypot(se, sd)
            pulled = estimate + (se / both) ** 2 * (mean - estimate), se * sd / both
            yield (mean, sd) if math.isnan(estimate) else pulled
