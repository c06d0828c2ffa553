"""The forms that the covariance between visits can take."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from betweenarms.arrays import Floats

StructureName = Literal[
    "unstructured",
    "heterogeneous-toeplitz",
    "heterogeneous-autoregressive",
    "heterogeneous-compound-symmetry",
    "toeplitz",
    "autoregressive",
    "compound-symmetry",
]


@dataclass(frozen=True)
class Structure:
    """A covariance matrix as a function of its parameters.

    An unstructured one's parameters are its entries. Any other has log standard deviations, one for each
    visit if it is heterogeneous, and then correlations. A lag counts visits, however far apart they are.
    """

    name: StructureName
    visits: int

    def start(self, variances: Floats) -> Floats:
        """Return the parameters of independent visits with about these variances."""
        if self.name == "unstructured":
            return np.diag(variances)[np.triu_indices(self.visits)]
        lags = self.visits - 1
        spreads = np.log(variances if self._spreads > 1 else [variances.mean()]) / 2
        return np.append(spreads, np.zeros(lags if self.name.endswith("toeplitz") else min(lags, 1)))

    def matrix(self, parameters: Floats) -> Floats:
        if self.name == "unstructured":
            matrix = np.zeros((self.visits, self.visits), parameters.dtype)
            upper = np.triu_indices(self.visits)
            matrix[upper] = matrix.T[upper] = parameters
            return matrix
        spreads, correlations = np.exp(parameters[: self._spreads]), parameters[self._spreads :]
        by_lag = np.append(1, np.broadcast_to(correlations, self.visits - 1))
        if self.name.endswith("autoregressive"):
            by_lag = by_lag.cumprod()
        places = np.arange(self.visits)
        return np.asarray(by_lag[np.abs(places[:, None] - places)] * np.outer(spreads, spreads))

    def slopes(self, parameters: Floats) -> Floats:
        """Return the matrix's derivative by each parameter. A tiny imaginary step gives it exactly."""
        steps = 1e-30j * np.eye(len(parameters))
        return np.array([self.matrix(parameters + step).imag for step in steps]) * 1e30

    def curvature(self, parameters: Floats, gradient: Floats) -> Floats:
        """Return what the structure's own bending adds to the Hessian of a function with this gradient."""
        size, step = len(parameters), 1e-5
        if self.name == "unstructured":
            return np.zeros((size, size))
        changes = [self.slopes(parameters + by) - self.slopes(parameters - by) for by in step * np.eye(size)]
        return np.tensordot(changes, gradient) / (2 * step)

    @property
    def _spreads(self) -> int:
        return self.visits if self.name.startswith("heterogeneous") else 1
