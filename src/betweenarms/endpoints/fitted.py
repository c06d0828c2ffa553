"""One comparison's model, once it has been estimated."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from betweenarms.arrays import Bools, Floats, Ints
from betweenarms.data.factor import Factor
from betweenarms.endpoints.measures import Estimate, Measure
from betweenarms.errors import InputError
from betweenarms.models.estimators.base import Estimates
from betweenarms.models.estimators.maximum_likelihood import LikelihoodEstimates
from betweenarms.models.newton import Fit, Model
from betweenarms.style.theme import Arm


@dataclass(frozen=True, eq=False, repr=False)
class Fitted:
    """An estimator's estimates, with what makes them rows of results. The first term is treatment."""

    measure: Measure
    arms: tuple[Arm, Arm]
    """The arms are control and then treatment."""
    treated: Bools
    estimates: Estimates
    level: float
    related: Sequence[Estimate] = ()
    """The effects on the outcome's `related` ones."""
    predicted: Sequence[Estimate] = ()
    """The outcome's `predicted` rows."""
    strata: Sequence[Factor] = ()
    """The variables by which the model is stratified."""
    cluster: Ints | None = None
    """Each patient's cluster, if the trial has clusters."""
    is_pooled: bool = False
    """Whether it is one of several imputations, whose pooling needs a standard error of Firth's estimate."""

    @property
    def adjusted(self) -> bool:
        return self.measure.is_adjusted

    @property
    def groups(self) -> list[tuple[str, Bools]]:
        """Each arm's name and its patients, control first."""
        return [
            (self.arms[0].name, self.estimates.design.contrast.control),
            (self.arms[1].name, self.treated),
        ]

    @property
    def counterfactual_offsets(self) -> Floats:
        """What each patient's linear predictor would gain under control (row 0) and treatment (row 1)."""
        return self.estimates.design.counterfactual_offsets(self.estimates.coefficients)

    @cached_property
    def influence(self) -> Floats:
        """How far each patient moves the treatment effect."""
        return self.estimates.influence()

    def by_cluster(self, influence: Callable[[], Floats]) -> Floats | None:
        """Sum the patients' influence values in each cluster. Without clusters they are not computed."""
        return None if self.cluster is None else np.asarray(np.bincount(self.cluster, influence()), float)

    def on_means(self, values: Floats, weights: Floats | tuple[int, int] = (1, 1)) -> Floats | None:
        """Return each cluster's influence on treatment's mean less control's, each times its weight."""

        def influence() -> Floats:
            pulls = [rows * (values - values[rows].mean()) / rows.sum() for _, rows in self.groups]
            return np.asarray(weights[1] * pulls[1] - weights[0] * pulls[0])

        return self.by_cluster(influence)

    def coefficient(self, term: int = 0) -> tuple[float, float]:
        """Return one term's estimate and standard error, on the log-ratio or difference scale."""
        return self.estimates.term(term)

    def df(self, term: int = 0) -> float:
        """Return the degrees of freedom of one term's interval."""
        return self.estimates.df(np.eye(term + 1)[term:]) if self.estimates.estimable[term] else math.inf

    def effect(self, term: int = 0) -> Estimate:
        """Return a treatment effect with Wald's interval, unless a score interval or Firth's stands in."""
        if term == 0 and (firth := self.estimates.fallback):
            if self.is_pooled:
                se = math.sqrt(firth.fit.covariance[0, 0])
                return self.measure.wald(firth.estimate, se, self.level, penalized=True)
            limits = self.measure.natural(np.array([firth.estimate, *firth.limits(self.level)]))
            return self.measure.row(*limits, p=firth.p, penalized=True)
        row = self.measure.wald(*self.coefficient(term), self.level, self.df(term))
        if row.has_interval:
            row = row.influenced(self.by_cluster(lambda: self.estimates.influence(term)))
        if row.has_interval and (score := self.estimates.score_interval(term, self.level)):
            lower, upper, p = map(float, score)
            return replace(row, lower=lower, upper=upper, p=p)
        return row

    @property
    def has_likelihood(self) -> bool:
        """Whether the estimator maximized the outcome's likelihood, so that `model` and `fit` exist."""
        return self.estimates.maximum() is not None

    @property
    def model(self) -> Model:
        return self._maximum[0]

    @property
    def fit(self) -> Fit:
        return self._maximum[1]

    def with_fit(self, model: Model, fit: Fit) -> Self:
        """Return another likelihood's fit to the same design, with the same kind of standard errors."""
        estimates = LikelihoodEstimates(self.estimates.design, model, fit)
        return replace(self, estimates=self.estimates.rewrap(estimates))

    @property
    def _maximum(self) -> tuple[Model, Fit]:
        if (maximum := self.estimates.maximum()) is None:
            raise InputError(f"This needs a likelihood, and the {self.measure.label} has none. Leave it out.")
        return maximum

    def __repr__(self) -> str:
        return f"Fitted({self.effect()!r})"
