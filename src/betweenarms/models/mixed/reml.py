"""Restricted maximum likelihood, by Newton's method on the covariance's parameters."""

from contextlib import suppress
from functools import cached_property

import numpy as np

from betweenarms.arrays import Bools, Floats
from betweenarms.models.matrices import invert
from betweenarms.models.mixed.patterns import Patterns
from betweenarms.models.mixed.structures import Structure

_MOST_STEPS, _MOST_HALVINGS = 60, 20
_CONVERGED = 1e-12  # Twice the log likelihood that one more step would gain.
_SINGULAR = 1e-11  # A correlation matrix with a smaller eigenvalue is singular, but for rounding.


class GeneralizedLeastSquares:
    """The coefficients that go with one covariance between visits."""

    def __init__(self, patterns: Patterns, between_visits: Floats) -> None:
        self.patterns, self.between_visits = patterns, between_visits
        self.whiteners, self.log_determinant = patterns.whiteners(between_visits)
        self.weights: Floats = self.whiteners.mT @ self.whiteners
        self.information = patterns.cross(self.weights)
        self.covariance: Floats = invert(self.information)[0]
        self.coefficients: Floats = self.covariance @ patterns.score(self.weights)

    @property
    def kept(self) -> Bools:
        """It is false for a coefficient that is aliased with earlier ones, and so is held at 0."""
        return self.covariance.diagonal() > 0

    def is_estimable(self, contrasts: Floats) -> Bools:
        """Say of each row whether its value would be the same whichever aliased term were dropped."""
        lost = contrasts - contrasts @ self.covariance @ self.information
        return np.asarray(np.abs(lost[:, ~self.kept]).sum(axis=1) < 1e-6 * np.abs(contrasts).sum(axis=1))


class Reml(GeneralizedLeastSquares):
    """The restricted likelihood and its derivatives, at one value of the covariance's parameters."""

    def __init__(self, patterns: Patterns, structure: Structure, parameters: Floats) -> None:
        super().__init__(patterns, structure.matrix(parameters))
        self.structure, self.parameters = structure, parameters
        self._residual_products = patterns.residual_products(self.coefficients)
        lost = np.linalg.slogdet(self.information[np.ix_(self.kept, self.kept)])[1]
        squares = np.vdot(self.weights, self._residual_products)
        self.log_likelihood = float(-(self.log_determinant + lost + squares) / 2)

    @cached_property
    def slopes(self) -> Floats:
        """The derivative of the covariance between visits by each parameter."""
        return self.structure.slopes(self.parameters)

    @cached_property
    def information_slopes(self) -> Floats:
        """How fast X' W X falls with each parameter."""
        return self._changes[0]

    @cached_property
    def score(self) -> Floats:
        return np.tensordot(self.slopes, self._gradient)

    @cached_property
    def expected_information(self) -> Floats:
        relative = self.covariance @ self.information_slopes
        size = len(relative)
        shared = relative.reshape(size, -1) @ relative.mT.reshape(size, -1).T
        counted = self.patterns.patients[:, None, None] * self.weights
        return np.asarray((self._traces(counted - 2 * self._leverages) + shared) / 2)

    @cached_property
    def observed_information(self) -> Floats:
        pulls = self._changes[1]
        quadratic = self._traces(self._squares) - pulls @ self.covariance @ pulls.T
        bending = self.structure.curvature(self.parameters, self._gradient)
        return np.asarray(quadratic - self.expected_information - bending)

    @cached_property
    def parameter_covariance(self) -> Floats:
        return np.linalg.inv(self.observed_information)

    @cached_property
    def _changes(self) -> tuple[Floats, Floats]:
        """For each parameter, X' W D W X and X' W D W r, where D is its slope."""
        crosses, scores = [], []
        for slope in self.slopes:
            change = self.weights @ slope @ self.weights
            crosses.append(self.patterns.cross(change))
            scores.append(self.patterns.score(change, self.coefficients))
        return np.array(crosses), np.array(scores)

    @cached_property
    def _squares(self) -> Floats:
        return self.weights @ self._residual_products @ self.weights

    @cached_property
    def _leverages(self) -> Floats:
        fitted = self.patterns.layout.spread(self.patterns.term_products, self.covariance)
        return np.asarray(self.weights @ fitted @ self.weights)

    @cached_property
    def _gradient(self) -> Floats:
        """The derivative by each entry of the covariance between visits."""
        expected = np.tensordot(self.patterns.patients, self.weights, 1)
        return np.asarray(((self._squares + self._leverages).sum(axis=0) - expected) / 2)

    def _traces(self, matrices: Floats) -> Floats:
        """Sum the trace of D W E M over the patterns, for each two slopes D and E."""
        pairs = np.tensordot(matrices, self.weights, (0, 0)).swapaxes(1, 2)
        return np.asarray(np.tensordot(np.tensordot(self.slopes, pairs), self.slopes, ((1, 2), (1, 2))))


def maximize(patterns: Patterns, structure: Structure) -> Reml | None:
    """Find the peak. Return None unless it is a proper one, with every parameter determined."""
    plain = GeneralizedLeastSquares(patterns, np.eye(structure.visits))
    squares = patterns.residual_products(plain.coefficients).sum(axis=0).diagonal()
    variances = squares / (patterns.patients @ patterns.seen)
    if not variances.min() > _SINGULAR:
        return None
    fit: Reml | None = Reml(patterns, structure, structure.start(variances))
    for steps in range(_MOST_STEPS):
        if fit is None or not _is_definite(fit.expected_information):
            return None
        # Fisher's scoring is the safer far from the peak, and Newton's method the faster near it.
        is_concave = steps > 0 and _is_definite(fit.observed_information)
        step = np.linalg.solve(
            fit.observed_information if is_concave else fit.expected_information, fit.score
        )
        if is_concave and step @ fit.score < _CONVERGED:
            return fit
        fit = _uphill(fit, step)
    return None


def _uphill(fit: Reml, step: Floats) -> Reml | None:
    """Take as much of a step as keeps the covariance valid and does not lower the likelihood."""
    rounding = 1e-10 * (1 + abs(fit.log_likelihood))
    for halvings in range(_MOST_HALVINGS):
        parameters = fit.parameters + step / 2**halvings
        with suppress(np.linalg.LinAlgError), np.errstate(all="ignore"):
            if _is_definite(fit.structure.matrix(parameters)):
                moved = Reml(fit.patterns, fit.structure, parameters)
                if moved.log_likelihood > fit.log_likelihood - rounding and (moved.kept == fit.kept).all():
                    return moved
    return None


def _is_definite(matrix: Floats) -> bool:
    if not (np.isfinite(matrix).all() and matrix.diagonal().min() > 0):
        return False
    scale = np.sqrt(matrix.diagonal())
    return bool(np.linalg.eigvalsh(matrix / np.outer(scale, scale))[0] > _SINGULAR)
