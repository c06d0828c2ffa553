"""Kenward and Roger's (1997) allowance for having estimated the covariance between visits.

It leaves out the covariance's second derivatives. They are 0 for SAS's unstructured covariance, and
elsewhere would make the answer depend on how the parameters are written.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from betweenarms.arrays import Floats
from betweenarms.models.mixed.reml import Reml


@dataclass(frozen=True, eq=False)
class KenwardRoger:
    """Contrasts are rows of weights on the coefficients."""

    fit: Reml

    def covariance(self, contrasts: Floats) -> Floats:
        return contrasts @ self._adjusted @ contrasts.T

    def df(self, contrasts: Floats) -> float:
        return self.reference(contrasts)[0]

    def reference(self, contrasts: Floats) -> tuple[float, float]:
        """Return the denominator's degrees of freedom, and the factor by which to multiply F."""
        fit, size = self.fit, len(contrasts)
        directions = contrasts @ fit.covariance
        directions = np.linalg.solve(np.linalg.cholesky(directions @ contrasts.T), directions)
        changes = directions @ fit.information_slopes @ directions.T
        traces, flat = np.trace(changes, axis1=1, axis2=2), changes.reshape(len(changes), -1)
        a1 = float(traces @ fit.parameter_covariance @ traces)
        if size == 1:
            return 2 / a1, 1
        # The letters are the paper's.
        a2 = float(np.vdot(fit.parameter_covariance, flat @ flat.T))
        b, g = (a1 + 6 * a2) / (2 * size), ((size + 1) * a1 - (size + 4) * a2) / ((size + 2) * a2)
        c1, c2, c3 = np.array([g, size - g, size + 2 - g]) / (3 * size + 2 * (1 - g))
        mean = 1 / (1 - a2 / size)
        variance = 2 / size * (1 + c1 * b) / ((1 - c2 * b) ** 2 * (1 - c3 * b))
        df = 4 + (size + 2) / (size * variance / (2 * mean**2) - 1)
        return float(df), float(df / (mean * (df - 2)))

    @cached_property
    def _adjusted(self) -> Floats:
        """The double sums over parameters are taken on the small matrices between visits, and only once."""
        fit = self.fit
        entries = np.tensordot(fit.slopes, np.tensordot(fit.parameter_covariance, fit.slopes, 1), (0, 0))
        middle = np.tensordot(fit.weights, entries, ((1, 2), (1, 2)))
        whole = fit.patterns.cross(fit.weights @ middle @ fit.weights)
        paired = np.tensordot(fit.parameter_covariance, fit.information_slopes, 1)
        explained = (fit.information_slopes @ fit.covariance @ paired).sum(axis=0)
        return np.asarray(fit.covariance + 2 * fit.covariance @ (whole - explained) @ fit.covariance)
