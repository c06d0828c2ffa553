"""The likelihood of the treatment effect alone, on the log-ratio or difference scale."""

import math
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from betweenarms.arrays import Floats
from betweenarms.models.distributions import student_log
from betweenarms.models.newton import Fit, Model

_FARTHEST = 15.0  # Past a ratio of three million, a log-likelihood is a straight line.


class Likelihood(Protocol):
    """`estimate` and `se` say where to look. Both are NaN where the likelihood has no peak."""

    @property
    def estimate(self) -> float: ...

    @property
    def se(self) -> float: ...

    def log(self, effect: Floats) -> Floats: ...


@dataclass(frozen=True)
class WaldLikelihood:
    """Student's t around an estimate, which is normal with infinite degrees of freedom."""

    estimate: float
    se: float
    df: float = math.inf

    def log(self, effect: Floats) -> Floats:
        return student_log((effect - self.estimate) / self.se, self.df)


class Profile:
    """A model's first term, with all others refitted: exact at knots, which are fitted as they are needed."""

    def __init__(self, model: Model, fit: Fit) -> None:
        self.estimate, self.se = fit.term(0)
        self._model, self._peak = model, fit.log_likelihood
        # A term that is aliased with the first would undo any value given to it, so it stays where it is.
        identity = np.eye(len(fit.coefficients))
        free = identity if fit.estimable.all() else model.independent(identity)
        self._free = free[:, free[0] == 0]
        if fit.estimable[0]:
            # A cubic between knots this far apart errs by about 0.001 in the log-likelihood.
            self._origin, self._spacing = self.estimate, 0.75 * math.sqrt(min(self.se, 1))
            self._drift = fit.covariance[0] / fit.covariance[0, 0]
            self._knots = {0: fit}
        else:
            start = model.start(np.zeros(len(model.design)))
            self._origin, self._spacing, self._drift = 0.0, 0.5, np.eye(len(start))[0]
            self._knots = {0: self._refit(start)}

    def log(self, effect: Floats) -> Floats:
        near = np.clip(effect, -_FARTHEST, _FARTHEST)
        position = (near - self._origin) / self._spacing
        first, last = math.floor(position.min()), math.floor(position.max()) + 1
        knots = {k: self._knot(k) for k in sorted(range(first, last + 1), key=abs)}
        value = np.array([knots[k].log_likelihood - self._peak for k in sorted(knots)])
        slope = np.array([knots[k].score[0] * self._spacing for k in sorted(knots)])
        left = np.floor(position).astype(int) - first
        t, rise = position - first - left, value[left + 1] - value[left]
        bulge = (1 - t) * (slope[left] - rise) - t * (slope[left + 1] - rise)
        beyond = (effect - near) / self._spacing * slope[left]
        return np.asarray(value[left] + t * rise + t * (1 - t) * bulge + beyond)

    def _knot(self, k: int) -> Fit:
        if k not in self._knots:
            known = min(self._knots, key=lambda other: abs(other - k))
            self._knots[k] = self._refit(self._start(self._knots[known], k - known))
        return self._knots[k]

    def _start(self, near: Fit, knots_away: int) -> Floats:
        start, terms = near.coefficients + knots_away * self._spacing * self._drift, len(self._model.design)
        if near.estimable[terms:].all():
            return np.asarray(start)
        # A dispersion that vanished at one effect need not at the next, and could not find its way back.
        return self._model.start(np.append(start[0], near.slopes(terms)[1:]))

    def _refit(self, start: Floats) -> Fit:
        # A precise trial's likelihood is steep, so the same error in a coefficient costs it more.
        return self._model.fit(start, self._free, tolerance=float(np.fmin(1e-4, 3e-4 * self.se)))
