"""Firth's penalized likelihood, which has a peak even where an arm has no events."""

import math
from abc import abstractmethod
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from betweenarms.arrays import Floats
from betweenarms.models.distributions import chi_square_tail, critical_value
from betweenarms.models.matrices import invert
from betweenarms.models.newton import Fit, Model, Surface

# The penalty adds up to as much curvature again, so steps that assume half of that always close in.
_DAMPING = 1.5
_FARTHEST = 30.0


class Penalizable(Model):
    """A model that can take Jeffreys' penalty: half the log determinant of its linear terms' information."""

    @abstractmethod
    def linear_information(self, coefficients: Floats) -> Floats:
        """The information in the design's terms and, last, in any intercepts."""

    @abstractmethod
    def penalty_slope(self, coefficients: Floats, inverse: Floats) -> Floats:
        """The penalty's gradient in all parameters, given the inverse of that information."""


class Penalized(Model):
    """Another model, with Jeffreys' penalty added to its log-likelihood."""

    def __init__(self, model: Penalizable) -> None:
        super().__init__(model.design)
        self._model = model
        information = model.linear_information(model.start(np.zeros(len(model.design))))
        kept = invert(information, 1e-14 * model.design.patients)[0].diagonal() > 0
        self._block = np.ix_(kept, kept)

    def surface(self, coefficients: Floats) -> Surface:
        plain, information = self._model.surface(coefficients), self._model.linear_information(coefficients)
        inverse = np.zeros(information.shape)
        inverse[self._block] = invert(information[self._block])[0]
        return Surface(
            plain.log_likelihood + np.linalg.slogdet(information[self._block])[1] / 2,
            plain.score + self._model.penalty_slope(coefficients, inverse),
            _DAMPING * plain.information,
        )

    def start(self, slopes: Floats) -> Floats:
        return self._model.start(slopes)

    def scores(self, coefficients: Floats, direction: Floats) -> Floats:
        return _DAMPING * self._model.scores(coefficients, direction)

    def residuals(self, coefficients: Floats) -> Floats:
        return self._model.residuals(coefficients)


@dataclass(frozen=True, eq=False)
class Firth:
    """The penalized estimate of a model's first term, with limits and P from the penalized profile."""

    model: Penalized
    fit: Fit

    @classmethod
    def of(cls, model: Model) -> "Firth | None":
        """None where the model takes no penalty, or the data say nothing about its first term."""
        if not isinstance(model, Penalizable):
            return None
        fit = (penalized := Penalized(model)).fit(tolerance=1e-9)
        return cls(penalized, fit) if fit.estimable[0] else None

    @property
    def estimate(self) -> float:
        return float(self.fit.coefficients[0])

    @property
    def p(self) -> float:
        return chi_square_tail(self._deviance(0), 1)

    def limits(self, level: float) -> tuple[float, float]:
        lower, upper = (self._limit(side, critical_value(level)) for side in (-1, 1))
        return lower, upper

    def _limit(self, side: int, critical: float) -> float:
        from scipy.optimize import brentq

        def excess(distance: float) -> float:
            return math.sqrt(self._deviance(self.estimate + side * distance)) - critical

        near, far = 0.0, 2.0
        while excess(far) < 0:
            near, far = far, far + 2
            if far > _FARTHEST:
                return side * math.inf
        return self.estimate + side * float(brentq(excess, near, far, xtol=1e-7))

    def _deviance(self, effect: float) -> float:
        """Twice the fall from the peak, with the first term held at an effect and the others refitted."""
        slopes = np.append(effect, self.fit.slopes(len(self.model.design))[1:])
        held = self.model.fit(self.model.start(slopes), self._others)
        return max(2 * (self.fit.log_likelihood - held.log_likelihood), 0)

    @cached_property
    def _others(self) -> Floats:
        free = self.model.independent(np.eye(len(self.fit.coefficients)))
        return free[:, free[0] == 0]
