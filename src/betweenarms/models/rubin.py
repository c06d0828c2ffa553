"""Rubin's rules, which make one estimate of the analyses of several imputed data sets."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from betweenarms.arrays import Floats
from betweenarms.models.distributions import f_tail

MONTE_CARLO_ERROR = 0.02
"""The share of the standard error that the chance in the imputations may reach by default."""


def total_variance(within: Floats, between: Floats, imputations: int) -> Floats:
    return within + (1 + 1 / imputations) * between


def barnard_rubin(known: float, imputations: int, complete: float) -> float:
    """Return the degrees of freedom, from the share of the variance that is within and complete data's."""
    observed = known * complete * (complete + 1) / (complete + 3) if complete < math.inf else math.inf
    inverse = (1 - known) ** 2 / (imputations - 1) + 1 / observed
    return 1 / inverse if inverse else math.inf


@dataclass(frozen=True, eq=False)
class Pooled:
    """Some coefficients, pooled over the imputations."""

    draws: Floats
    """A row of coefficients for each imputation."""
    within: Floats
    """The mean of their covariances."""

    @property
    def estimate(self) -> Floats:
        return np.asarray(self.draws.mean(axis=0))

    @cached_property
    def between(self) -> Floats:
        return np.atleast_2d(np.cov(self.draws, rowvar=False))

    @property
    def covariance(self) -> Floats:
        return total_variance(self.within, self.between, len(self.draws))

    def df(self, contrasts: Floats, complete: float) -> float:
        """Return Barnard and Rubin's degrees of freedom, given those that complete data would have.

        Several contrasts share the mean of their fractions of missing information.
        """
        within, total = (contrasts @ matrix @ contrasts.T for matrix in (self.within, self.covariance))
        known = float(np.trace(np.linalg.solve(total, within))) / len(contrasts)
        return barnard_rubin(known, len(self.draws), complete)

    @property
    def monte_carlo_error(self) -> float:
        """The first coefficient's Monte Carlo error, as a share of its standard error."""
        total = self.covariance[0, 0]
        return math.sqrt(self.between[0, 0] / len(self.draws) / total) if total else 0


def pooled_test(p_values: Sequence[float], df: int) -> float:
    """Pool one test's P values, given its degrees of freedom, by Li, Meng, Raghunathan and Rubin's D2."""
    from scipy.special import chdtri

    if df < 1 or np.isnan(p_values).any():
        return math.nan
    statistics, imputations = chdtri(df, np.maximum(p_values, 1e-300)), len(p_values)
    increase = (1 + 1 / imputations) * float(np.sqrt(statistics).var(ddof=1))
    if increase < 1e-9:
        return float(np.mean(p_values))
    statistic = (statistics.mean() / df - (imputations + 1) / (imputations - 1) * increase) / (1 + increase)
    return f_tail(
        max(statistic, 0), df, df ** (-3 / imputations) * (imputations - 1) * (1 + 1 / increase) ** 2
    )
