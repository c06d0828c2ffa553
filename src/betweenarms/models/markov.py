"""The share of patients in each state of an ordinal Markov chain, visit by visit, with its gradient."""

from dataclasses import dataclass

import numpy as np

from betweenarms.arrays import Bools, Floats, Ints
from betweenarms.models.design_matrix import DesignMatrix
from betweenarms.models.distributions import expit

_SPACING = 0.01  # In log odds. Quadratic interpolation over it errs by under 1e-7.


@dataclass(frozen=True, eq=False)
class Mass:
    """Patients differ only in state and linear predictor, so a grid of the two stands in for them."""

    nodes: Floats
    """The grid's values of the linear predictor."""
    shares: Floats
    """The share of patients at each node and state."""
    gradient: Floats
    """The gradient of each share in the coefficients."""

    @classmethod
    def of(cls, state: Ints, states: int, design: DesignMatrix, coefficients: Floats) -> "Mass":
        position = coefficients[: len(design)] @ design / _SPACING
        off = position - np.round(position)
        nodes, node = np.unique(np.round(position) + np.array([[-1], [0], [1]]), return_inverse=True)
        cells, size = node.reshape(3, -1) * states + state, len(nodes) * states
        weights = np.array([off * (off - 1) / 2, 1 - off**2, off * (off + 1) / 2]) / len(state)
        slopes = np.array([off - 0.5, -2 * off, off + 0.5]) / _SPACING / len(state)
        gradient = np.zeros((size, len(coefficients)))
        for slope, cell in zip(slopes, cells, strict=True):
            gradient[:, : len(design)] += design.by_group(slope, cell, size).T
        shares = np.asarray(np.bincount(cells.ravel(), weights.ravel(), size), float)
        return cls(nodes * _SPACING, shares.reshape(-1, states), gradient.reshape(len(nodes), states, -1))

    def moved(self, basis: Floats, coefficients: Floats, reached: Ints, absorbing: Bools) -> "Mass":
        """Move on one visit. `basis @ coefficients` are each state's cuts between those in `reached`."""
        states = len(absorbing)
        # The solver's last step is unchecked, and can leave two cuts that meet in the wrong order.
        below = expit(np.maximum.accumulate(basis @ coefficients, axis=1) - self.nodes[:, None, None])
        moves = np.zeros((len(self.nodes), states, states))
        moves[:, :, reached] = np.diff(below, prepend=0, append=1)
        moves[:, absorbing] = np.eye(states)[absorbing]
        inward = moves.transpose(0, 2, 1)
        at_cuts = below * (1 - below) * (self.shares * ~absorbing)[:, :, None]
        across = (at_cuts.transpose(2, 0, 1) @ basis.transpose(1, 0, 2)).transpose(1, 0, 2)
        gradient = inward @ self.gradient
        gradient[:, reached] += np.diff(across, axis=1, prepend=0, append=0)
        return Mass(self.nodes, (inward @ self.shares[:, :, None])[:, :, 0], gradient)
