"""One comparison's model, once it has been fitted."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from betweenarms.arrays import Bools, Floats
from betweenarms.endpoints.measures import Estimate, Measure
from betweenarms.models.distributions import chi_square_tail, f_tail
from betweenarms.models.matrices import invert
from betweenarms.models.newton import Fit, Model
from betweenarms.style.theme import Arm

HOPELESS = 100  # A standard error of a log ratio that only all but separated data give.


@dataclass(frozen=True, eq=False)
class Fitted:
    """One comparison's model. Its first term is treatment."""

    measure: Measure
    arms: tuple[Arm, Arm]
    """Control, then treatment."""
    treated: Bools
    model: Model
    fit: Fit
    terms: tuple[str, ...]
    """The names of the covariates' terms, which follow treatment."""
    level: float
    sandwich: bool
    related: Sequence[Estimate] = ()
    """The effects on the outcome's `related` ones."""

    @property
    def adjusted(self) -> bool:
        return self.measure.is_adjusted

    @property
    def groups(self) -> list[tuple[str, Bools]]:
        """Each arm's name and its patients, control first."""
        return [(self.arms[0].name, ~self.treated), (self.arms[1].name, self.treated)]

    @property
    def counterfactual_offsets(self) -> Floats:
        """What each patient's linear predictor would gain under control (row 0) and treatment (row 1)."""
        return np.asarray(self.fit.coefficients[0] * (np.array([[0.0], [1.0]]) - self.treated))

    def coefficient(self, term: int = 0) -> tuple[float, float]:
        estimate, se = self.fit.term(term)
        if self.measure.is_ratio and se > HOPELESS:
            return math.nan, math.nan
        if not self.sandwich or math.isnan(se):
            return estimate, se
        robust = math.sqrt(max(self.covariance(term + 1)[term, term], 0))
        # A perfect fit leaves the sandwich nothing to measure uncertainty by.
        return (estimate, robust) if robust > 1e-4 * se else (math.nan, math.nan)

    def effect(self, term: int = 0) -> Estimate:
        return self.measure.wald(*self.coefficient(term), self.level, self.df(term))

    def df(self, term: int = 0) -> float:
        """The degrees of freedom of one term's interval."""
        return self.contrast_df(np.eye(term + 1)[term:]) if self.fit.estimable[term] else self.fit.df

    def contrast_df(self, contrasts: Floats) -> float:
        """The degrees of freedom for contrasts, which are rows over the first terms."""
        return self.model.sandwich_df(self.fit, contrasts) if self.sandwich else self.fit.df

    def covariance(self, terms: int) -> Floats:
        """The covariance of the first few terms."""
        if not self.sandwich:
            return self.fit.covariance[:terms, :terms]
        if len(self._sandwich[0]) < terms:
            self._sandwich[0] = self.model.sandwich(self.fit, terms)
        return self._sandwich[0][:terms, :terms]

    def wald_test(self, contrasts: Floats) -> float:
        """P for these contrasts of the first terms all being 0, by Hotelling's T² where df are finite."""
        size = contrasts.shape[1]
        inverse, rank = invert(contrasts @ self.covariance(size) @ contrasts.T)
        if not rank or rank < len(contrasts):
            return math.nan
        gaps, df = contrasts @ self.fit.coefficients[:size], self.contrast_df(contrasts)
        statistic = float(gaps @ inverse @ gaps)
        if math.isinf(df):
            return chi_square_tail(statistic, rank)
        return f_tail(statistic * (df - rank + 1) / df / rank, rank, df - rank + 1)

    @cached_property
    def _sandwich(self) -> list[Floats]:
        return [np.empty((0, 0))]

    @cached_property
    def influence(self) -> Floats:
        """How far each patient moves the treatment effect."""
        return self.model.influence(self.fit)
