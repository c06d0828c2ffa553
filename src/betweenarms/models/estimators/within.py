"""Least squares with a fixed term for every patient, as in a crossover."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from betweenarms.arrays import Floats, Ints
from betweenarms.models.design_matrix import DesignMatrix
from betweenarms.models.estimators.base import Estimates, Estimator, ModelDesign, NestedTest
from betweenarms.models.estimators.maximum_likelihood import MaximumLikelihood
from betweenarms.models.linear import LeastSquares


@dataclass(frozen=True, eq=False)
class WithinPatients(Estimator):
    """Taking each patient's mean from every row gives the same fit as their terms would, at any size."""

    compares_likelihoods = True

    patient: Ints
    """Each row's patient, numbered from 0 without gaps."""

    def estimate(self, outcome: Any, design: ModelDesign) -> Estimates:
        return MaximumLikelihood().estimate(_Centred(outcome.transformed, self.patient), design)

    def nested_test(self, outcome: Any, design: ModelDesign, held: Floats, near: Estimates) -> NestedTest:
        centred = _Centred(outcome.transformed, self.patient)
        return MaximumLikelihood().nested_test(centred, design, held, near)


@dataclass(frozen=True, eq=False)
class _Centred:
    values: Floats
    patient: Ints
    has_strata: bool = False

    def model(self, design: DesignMatrix, strata: Ints | None) -> LeastSquares:
        within = DesignMatrix.of(self._centred(design.row(term)) for term in range(len(design)))
        return LeastSquares(self._centred(self.values), within, absorbed=int(self.patient.max()))

    def _centred(self, values: Floats) -> Floats:
        gaps = values - (np.bincount(self.patient, values) / np.bincount(self.patient))[self.patient]
        # A term that is constant within patients must vanish, and not leave rounding errors to be fitted.
        return np.where(np.abs(gaps) > 1e-13 * np.abs(values), gaps, 0)
