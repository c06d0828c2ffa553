"""Bell and McCaffrey's bias-reduced sandwich (CR2), with each patient as a cluster."""

import math

import numpy as np

from betweenarms.arrays import Floats
from betweenarms.models.mixed.reml import Reml

_PINNED = 1e-8  # An outcome this close to a leverage of 1 is fitted exactly, and has no residual to go by.
_PIECE = 1 << 20  # How many numbers to work on at a time.


class BiasReducedSandwich:
    """Contrasts are rows of weights on the coefficients."""

    def __init__(self, fit: Reml) -> None:
        self._fit, patterns = fit, fit.patterns
        patients, visits = patterns.values.shape
        self._inflated = np.empty((patients, visits, visits))
        """Each patient's weights, inflated to undo their leverage."""
        pinned_patients, pinned_directions = [], []
        stride = max(1, _PIECE // (patterns.terms.shape[1] ** 2 + visits**2))
        for first in range(0, patients, stride):
            piece = slice(first, first + stride)
            terms, whiteners = patterns.terms[piece], fit.whiteners[patterns.of_patient[piece]]
            fitted = patterns.layout.spread(terms[:, :, None] * terms[:, None, :], fit.covariance)
            leverages, axes = np.linalg.eigh(whiteners @ fitted @ whiteners.mT)
            directions, is_pinned = axes.mT @ whiteners, leverages > 1 - _PINNED
            inflation = np.where(is_pinned, np.inf, 1 - leverages) ** -0.5
            self._inflated[piece] = directions.mT @ (inflation[:, :, None] * directions)
            pinned_patients.append(first + is_pinned.nonzero()[0])
            pinned_directions.append(directions[is_pinned])
        self._pinned = np.concatenate(pinned_patients), np.concatenate(pinned_directions)
        self._residuals = np.einsum("ijk,ik->ij", self._inflated, patterns.residuals(fit.coefficients))

    def influence(self, contrast: Floats) -> Floats:
        """Return how far each patient moves one contrast."""
        return np.asarray(np.einsum("ij,ij->i", self._reach(contrast), self._residuals))

    def covariance(self, contrasts: Floats) -> Floats:
        """The model's variance stands in for that of an outcome which is fitted exactly."""
        parts = np.array([np.append(self.influence(row), self._unseen(row)) for row in contrasts])
        return np.asarray(parts @ parts.T)

    def df(self, contrasts: Floats) -> float:
        """Return Satterthwaite's degrees of freedom.

        For several contrasts they are those of the Wishart distribution with the same total variance
        (after Pustejovsky and Tipton, 2018), with the patients' residuals taken as independent.
        """
        fit, patterns, size = self._fit, self._fit.patterns, len(contrasts)
        contrasts = np.linalg.solve(np.linalg.cholesky(contrasts @ fit.covariance @ contrasts.T), contrasts)
        reaches = np.stack([self._reach(row) for row in contrasts], axis=1)
        weighted = np.stack([patterns.times(fit.weights, reach) for reach in reaches.swapaxes(0, 1)], axis=2)
        shares, unseen = reaches @ weighted, np.array([self._unseen(row) for row in contrasts]).T
        np.subtract.at(shares, self._pinned[0], unseen[:, :, None] * unseen[:, None, :])
        totals = np.trace(shares, axis1=1, axis2=2)
        if (known := totals.sum() / size) < _PINNED:
            return math.inf
        spread = np.sum(shares**2) + totals @ totals
        if size == 1:
            spread += 2 * self._between_patients(reaches[:, 0])
        return max(float(size * (size + 1) * known**2 / spread), 1)

    def _between_patients(self, reach: Floats) -> float:
        """Sum the squared covariances of different patients' influences."""
        patterns, covariance = self._fit.patterns, self._fit.covariance
        inflated = np.einsum("ijk,ik->ij", self._inflated, reach)
        products, alone = np.zeros(covariance.shape), 0.0
        stride = max(1, _PIECE // (patterns.terms.shape[1] * reach.shape[1]))
        for first in range(0, len(reach), stride):
            piece = slice(first, first + stride)
            pulls = patterns.layout.gathered(patterns.terms[piece, :, None] * inflated[piece, None, :])
            products += pulls.T @ pulls
            alone += np.sum(np.einsum("ij,ij->i", pulls @ covariance, pulls) ** 2)
        relative = covariance @ products
        return float(np.vdot(relative, relative.T) - alone)

    def _reach(self, contrast: Floats) -> Floats:
        """Return what a contrast gains from each patient's weighted residual at each visit."""
        return self._fit.patterns.means(self._fit.covariance @ contrast)

    def _unseen(self, contrast: Floats) -> Floats:
        """Return the standard deviation that each exactly fitted outcome gives a contrast."""
        patients, directions = self._pinned
        table = self._fit.patterns.layout.table(self._fit.covariance @ contrast)
        return np.asarray(np.sum(self._fit.patterns.terms[patients] @ table * directions, axis=1))
