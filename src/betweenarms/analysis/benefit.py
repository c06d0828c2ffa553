"""How one relative effect gives different absolute benefits at different baseline risks."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from betweenarms.analysis.primary_effect import PrimaryEffect
from betweenarms.analysis.sample import Sample
from betweenarms.analysis.tabular import Tabular
from betweenarms.endpoints.measures import EffectCurve, Estimate, Measure
from betweenarms.endpoints.spread import Histogram
from betweenarms.errors import InputError
from betweenarms.wording.phrase import Phrase

MEAN_BENEFIT = Measure("mean_individual_benefit", Phrase("measures.mean_individual_benefit"), "points")
MEDIAN_BENEFIT = Measure("median_individual_benefit", Phrase("measures.median_individual_benefit"), "points")
MEAN_CHANGE = Measure("mean_individual_change", Phrase("measures.mean_individual_change"), "points")
MEDIAN_CHANGE = Measure("median_individual_change", Phrase("measures.median_individual_change"), "points")


@dataclass(frozen=True, repr=False)
class IndividualBenefit(Tabular):
    """Benefit is a fall in risk, or a rise where the event is a good one. No patient's own value is kept.

    Where neither is good, it is the change in risk.
    """

    comparison: PrimaryEffect
    time: float | None
    curve: EffectCurve
    """Benefit against risk under control, with the limits that the relative effect's interval gives."""
    risks: Histogram
    benefits: Histogram
    mean: float
    median: float

    @classmethod
    def of(cls, result: PrimaryEffect, sample: Sample, time: float | None) -> Self:
        outcome, fitted = sample.outcome, sample.primary()
        effect, absolute = result.effect, result.summary.absolute
        if not result.has_standard_error or not fitted.adjusted:
            raise InputError(
                f'Individual benefit for "{result.endpoint.name}" needs events in both arms, and '
                "covariates that give patients different risks. Name them in `adjust`."
            )
        time = absolute.time if time is None and absolute else time
        control, treated = outcome.risks(fitted, time)
        sign = result.endpoint.toward_benefit or 1
        benefits, at = sign * (treated - control), np.linspace(0, np.quantile(control, 0.995), 80)
        ratios = effect.estimate, effect.lower, effect.upper
        estimate, *limits = (sign * (outcome.risk_under(ratio, at) - at) for ratio in ratios)
        curve = EffectCurve("risk", at, estimate, *np.sort(limits, axis=0))
        middle = float(benefits.mean()), float(np.median(benefits))
        return cls(result, time, curve, Histogram.of(control), Histogram.of(benefits), *middle)

    def __repr__(self) -> str:
        return f"IndividualBenefit(mean={self.mean:.3g}, median={self.median:.3g})"

    def rows(self) -> list[Estimate]:
        directed = self.comparison.endpoint.toward_benefit
        mean, median = (MEAN_BENEFIT, MEDIAN_BENEFIT) if directed else (MEAN_CHANGE, MEDIAN_CHANGE)
        rows = [mean.row(self.mean, time=self.time), median.row(self.median, time=self.time)]
        return self.comparison.with_keys(rows)
