"""Checks on the primary model. Each gives a number only when that number should worry a reader."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from betweenarms.analysis.primary_effect import PrimaryEffect
from betweenarms.analysis.sample import Sample
from betweenarms.endpoints.fitted import Fitted
from betweenarms.endpoints.measures import CLEARLY, EffectCurve, Estimate
from betweenarms.endpoints.spread import Histogram
from betweenarms.models.matrices import invert

_FEW_EVENTS = 10
_EVENTS_PER_TERM = 10
_INFLATION = 1.5
_INFLUENCE = 0.5


@dataclass(frozen=True, eq=False, repr=False)
class Diagnostics:
    """The checks on one result's primary model."""

    comparison: PrimaryEffect
    sample: Sample
    is_replicated: bool = False
    """Under a replication the curve of the effect steps aside, since its limits would ignore that."""

    @property
    def _fitted(self) -> Fitted:
        return self.sample.primary()

    def __repr__(self) -> str:
        return f"Diagnostics({self.comparison.endpoint.name!r})"

    @property
    def broken_assumption(self) -> Estimate | None:
        """The test of proportional hazards or odds, if it clearly fails."""
        test = self.comparison.summary.assumption
        return test if test and test.p < CLEARLY else None

    @property
    def few_events(self) -> int | None:
        """The smaller arm's events, if too few to tell the size of the effect."""
        sample = self.sample
        if sample.outcome.events is None or not self.comparison.effect.has_interval:
            return None
        arms = [sample.outcome.take(rows) for _, rows in self._fitted.groups]
        fewest = int(min(arm.effective_size() for arm in arms))
        return fewest if fewest < _FEW_EVENTS else None

    @property
    def events_per_term(self) -> float | None:
        """The events for each of the model's terms, if they are too few."""
        terms = len(self._fitted.estimates.design.matrix)
        events = self.sample.outcome.effective_size() / terms
        return events if terms > 1 and events < _EVENTS_PER_TERM else None

    @property
    def inflation(self) -> float | None:
        """How many times collinearity with the covariates multiplies the treatment effect's variance."""
        design = self._fitted.estimates.design.matrix
        spread = design.scatter() / design.patients
        factor = float(invert(spread, 1e-12)[0][0, 0] * spread[0, 0])
        return factor if factor > _INFLATION else None

    @property
    def unestimated(self) -> list[str]:
        """Covariates that add nothing, or have a term that is aliased or runs away."""
        estimates = self._fitted.estimates
        finite = dict(zip(estimates.design.covariates, estimates.estimable[1:], strict=False))
        return [
            term.label
            for term, rows in self.sample.bases
            if not rows or not all(finite[name] for name in rows)
        ]

    @property
    def influential(self) -> float | None:
        """The most that one patient moves the effect, in standard errors."""
        if not self.comparison.has_standard_error or self.few_events is not None:
            return None
        largest = float(np.abs(self._fitted.influence).max() / self.comparison.wald.se)
        return largest if largest > _INFLUENCE else None

    @cached_property
    def course(self) -> EffectCurve | None:
        """The hazard ratio over time, or the odds ratio at each cut."""
        return None if self.is_replicated else self.sample.outcome.course(self._fitted)

    @cached_property
    def residuals(self) -> Histogram | None:
        """The residuals in each arm, if the estimator has any."""
        residuals, sample = self._fitted.estimates.residuals(), self.sample
        return None if residuals is None else Histogram.of(residuals, sample.control, sample.treated)

    @cached_property
    def influence(self) -> Histogram:
        """Each patient's pull on the effect, in standard errors."""
        fitted = self._fitted
        pulls = np.nan_to_num(fitted.influence / self.comparison.wald.se)  # No estimate, so no pull on it.
        return Histogram.of(pulls, self.sample.control, fitted.treated)
