"""Checks on the primary model. Each gives a number only when that number should worry a reader."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from betweenarms.endpoints.measures import CLEARLY, EffectCurve, Estimate
from betweenarms.endpoints.spread import Histogram
from betweenarms.models.matrices import invert

if TYPE_CHECKING:
    from betweenarms.analysis.result import Result

_FEW_EVENTS = 10
_EVENTS_PER_TERM = 10
_INFLATION = 1.5
_INFLUENCE = 0.5


@dataclass(frozen=True, eq=False)
class Diagnostics:
    comparison: "Result"

    @property
    def broken_assumption(self) -> Estimate | None:
        """The test of proportional hazards or odds, if it clearly fails."""
        test = self.comparison.summary.assumption
        return test if test and test.p < CLEARLY else None

    @property
    def few_events(self) -> int | None:
        """The smaller arm's events, if too few for Wald's approximation."""
        sample = self.comparison.sample
        if sample.outcome.events is None or not self.comparison.has_standard_error:
            return None
        arms = [sample.outcome.take(rows) for _, rows in self.comparison.fitted.groups]
        fewest = int(min(arm.effective_size() for arm in arms))
        return fewest if fewest < _FEW_EVENTS else None

    @property
    def events_per_term(self) -> float | None:
        fitted = self.comparison.fitted
        each = self.comparison.sample.outcome.effective_size() / len(fitted.model.design)
        return each if len(fitted.model.design) > 1 and each < _EVENTS_PER_TERM else None

    @property
    def inflation(self) -> float | None:
        """How many times collinearity with the covariates multiplies the treatment effect's variance."""
        design = self.comparison.fitted.model.design
        spread = design.scatter() / design.patients
        factor = float(invert(spread, 1e-12)[0][0, 0] * spread[0, 0])
        return factor if factor > _INFLATION else None

    @property
    def unestimated(self) -> list[str]:
        """Covariates that add nothing, or have a term that is aliased or runs away."""
        sample, fitted = self.comparison.sample, self.comparison.fitted
        finite = dict(zip(fitted.terms, fitted.fit.estimable[1:], strict=False))
        found = []
        for term in sample.terms(sample.endpoint.terms):
            own = [ok for name, ok in finite.items() if name.startswith(f"{term.column}/")]
            found += [] if own and all(own) else [term.label]
        return found

    @property
    def influential(self) -> float | None:
        """The most that one patient moves the effect, in standard errors."""
        if not self.comparison.has_standard_error or self.few_events is not None:
            return None
        largest = float(np.abs(self.comparison.fitted.influence).max() / self.comparison.wald.se)
        return largest if largest > _INFLUENCE else None

    @cached_property
    def course(self) -> EffectCurve | None:
        """The hazard ratio over time, or the odds ratio at each cut."""
        return self.comparison.sample.outcome.course(self.comparison.fitted)

    @cached_property
    def residuals(self) -> Histogram:
        fitted = self.comparison.fitted
        return Histogram.of(fitted.model.residuals(fitted.fit.coefficients), ~fitted.treated, fitted.treated)

    @cached_property
    def influence(self) -> Histogram:
        """Each patient's pull on the effect, in standard errors."""
        fitted = self.comparison.fitted
        pulls = np.nan_to_num(fitted.influence / self.comparison.wald.se)  # No estimate, so no pull on it.
        return Histogram.of(pulls, ~fitted.treated, fitted.treated)
