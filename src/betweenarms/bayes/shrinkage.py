"""Subgroup estimates pulled toward their common mean."""

import numpy as np

from betweenarms.arrays import Floats
from betweenarms.models.distributions import normal_cdf


def shrink(estimates: Floats, errors: Floats, scale: float, level: float) -> Floats:
    """Return each level's posterior median and limits, with a row for each level.

    The true effects are normal around a mean with a flat prior, and their SD is half-normal with this scale.
    Given that SD everything is normal, so only it needs a grid.
    """
    steps = (np.arange(80) + 0.5) / 80
    spread = (max(6 * scale, np.ptp(estimates)) * steps**3)[:, None]  # Dense near 0, for very precise levels.
    precision = 1 / (errors**2 + spread**2)
    total = precision.sum(axis=1, keepdims=True)
    mean = precision @ estimates[:, None] / total
    misfit = (np.log(precision) - precision * (estimates - mean) ** 2).sum(axis=1, keepdims=True)
    log_weight = (misfit - np.log(total) - (spread / scale) ** 2)[:, 0] / 2 + 2 * np.log(steps)
    weight = np.exp(log_weight - log_weight.max())
    pull = errors**2 * precision
    centres, widths = estimates + pull * (mean - estimates), np.sqrt(spread**2 * pull + pull**2 / total)
    weight /= weight.sum()
    probabilities = (0.5, (1 - level) / 2, (1 + level) / 2)
    return np.array(
        [
            [_quantile(weight, means, sds, probability) for probability in probabilities]
            for means, sds in zip(centres.T, widths.T, strict=True)
        ]
    )


def _quantile(weights: Floats, means: Floats, sds: Floats, probability: float) -> float:
    """Return one quantile of a mixture of normals."""
    from scipy.optimize import brentq

    def excess(effect: float) -> float:
        return float(weights @ normal_cdf((effect - means) / sds)) - probability

    low, high = (means - 10 * sds).min(), (means + 10 * sds).max()
    return float(brentq(excess, low, high, xtol=1e-12 * (high - low)))
