"""An event that happens or does not."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Literal, Self

import numpy as np
from pydantic import Field

from betweenarms.arrays import Bools, Floats
from betweenarms.data.dataset import Dataset
from betweenarms.data.events import read_events
from betweenarms.endpoints.endpoint import Endpoint
from betweenarms.endpoints.fitted import Fitted
from betweenarms.endpoints.measures import INTERVAL, ODDS_RATIO, TESTED, Estimate, Measure
from betweenarms.endpoints.outcome import Outcome
from betweenarms.endpoints.summary import Summary
from betweenarms.errors import InputError
from betweenarms.models.design_matrix import DesignMatrix
from betweenarms.models.distributions import clopper_pearson, critical_value, expit, two_sided_p, wilson
from betweenarms.models.ordinal import ProportionalOdds
from betweenarms.spec import Several, Value
from betweenarms.wording.phrase import Phrase, Text

RISK = Measure("risk", Phrase("measures.risk"), "share")
RISK_DIFFERENCE = Measure(
    "risk_difference",
    Phrase("measures.risk_difference"),
    "points",
    INTERVAL,
    Phrase("measures.method.risk_difference"),
    RISK,
    quantity=Phrase("measures.quantity.risk"),
    crude=True,
    has_number_needed=True,
)
RISK_RATIO = Measure(
    "risk_ratio",
    Phrase("measures.risk_ratio"),
    "ratio",
    TESTED,
    Phrase("measures.method.risk_ratio"),
    quantity=Phrase("measures.quantity.risk"),
    crude=True,
)
STANDARDIZED_RISK = Measure("standardized_risk", Phrase("measures.standardized_risk"), "share")
STANDARDIZED = Measure(
    "standardized_risk_difference",
    Phrase("measures.standardized_risk_difference"),
    "points",
    INTERVAL,
    Phrase("measures.method.standardized_risk_difference"),
    STANDARDIZED_RISK,
    has_number_needed=True,
)
MEDIAN_INDIVIDUAL = Measure(
    "median_individual_risk_difference", Phrase("measures.median_individual_risk_difference"), "points"
)


class Binary(Endpoint):
    """An event that happens or does not, compared by logistic regression and by the difference in risks."""

    model_name: ClassVar[Text] = Phrase("models.name.logistic")

    type: Literal["binary"] = "binary"
    outcome: str
    """The column that says whether the event happened."""
    event_value: Several[Value] | None = Field(default=None, min_length=1)
    """The values of that column that are the event. They are not needed for 0/1, true/false or yes/no."""
    no_event: Several[Value] = ()
    """The values of that column that are not the event. They are needed where there is more than one."""
    arm_intervals: bool = False
    """Give Clopper and Pearson's limits on each arm's risk. It defaults to the trial's."""

    @property
    def main(self) -> Measure:
        return ODDS_RATIO

    @property
    def shows_individual_benefit(self) -> bool:
        return self.individual_benefit if "individual_benefit" in self.given else bool(self.adjust)

    def read(self, table: Dataset) -> Outcome:
        happened = read_events(table.column(self.outcome, "outcome"), self.event_value, self.no_event)
        return Events(happened, self.arm_intervals)


@dataclass(frozen=True, eq=False)
class Events(Outcome):
    happened: Floats
    arm_intervals: bool = False

    @property
    def observed(self) -> Bools:
        return ~np.isnan(self.happened)

    @property
    def events(self) -> Floats:
        return self.happened

    def effective_size(self) -> float:
        return float(min(self.happened.sum(), (1 - self.happened).sum()))

    def likelihood(self, design: DesignMatrix) -> ProportionalOdds:
        return ProportionalOdds(self.happened.astype(int), design)

    def summarize(self, fitted: Fitted) -> Summary:
        counts = [(self.happened[rows].sum(), rows.sum()) for _, rows in fitted.groups]
        rows = [self._risk(self.happened[patients], arm, fitted.level) for arm, patients in fitted.groups]
        difference = risk_difference(counts, fitted.level)
        rows += [difference, risk_ratio(counts, fitted.level)]
        if not fitted.adjusted or not fitted.has_likelihood:
            return Summary(rows, difference)
        *risks, standardized, median = self._standardized(fitted)
        absolute = standardized if standardized.has_interval else difference
        return Summary([*rows, *risks, standardized, median], absolute)

    def risks(self, fitted: Fitted, time: float | None = None) -> Floats:
        if time is not None:
            raise InputError("A binary outcome has no time at which to take the risk. Remove `time`.")
        slopes, cut = np.split(fitted.fit.coefficients, [-1])
        return expit(slopes @ fitted.model.design - cut + fitted.counterfactual_offsets)

    def risk_under(self, ratio: float, risk: Floats) -> Floats:
        return np.asarray(ratio * risk / (1 - risk + ratio * risk))

    def extremes(self, treated: Bools, toward_benefit: int) -> Mapping[Text, Self]:
        if self.observed.all():
            return {}
        if not toward_benefit:
            return {
                Phrase("analyses.missing.fewest_events"): self._filled(~treated),
                Phrase("analyses.missing.most_events"): self._filled(treated),
            }
        best = treated == (toward_benefit > 0)
        return {
            Phrase("analyses.missing.best_case"): self._filled(best),
            Phrase("analyses.missing.worst_case"): self._filled(~best),
        }

    def _risk(self, happened: Floats, arm: str, level: float) -> Estimate:
        if not self.arm_intervals:
            return RISK.row(happened.mean(), arm=arm)
        risk = replace(RISK, method=Phrase("papers.method.risk_limits"))
        return risk.with_limits(
            happened.mean(), *clopper_pearson(happened.sum(), len(happened), level), arm=arm
        )

    def _filled(self, happened: Bools) -> Self:
        return replace(self, happened=np.where(self.observed, self.happened, happened))

    def _standardized(self, fitted: Fitted) -> list[Estimate]:
        if math.isnan(fitted.coefficient()[0]):
            return [STANDARDIZED.row(), MEDIAN_INDIVIDUAL.row()]
        risks, arms = self.risks(fitted), np.array([~fitted.treated, fitted.treated])
        influence = risks + arms / arms.mean(axis=1, keepdims=True) * (self.happened - risks)
        df = len(self.happened) - fitted.fit.rank
        se = np.std(influence[1] - influence[0], ddof=1) / math.sqrt(df) if df > 0 else math.nan
        gains, treatment = risks[1] - risks[0], fitted.arms[1].name
        return [
            *(
                STANDARDIZED_RISK.row(risk, arm=arm.name, treatment=treatment)
                for arm, risk in zip(fitted.arms, risks.mean(axis=1), strict=True)
            ),
            STANDARDIZED.wald(gains.mean(), float(se), fitted.level, df),
            MEDIAN_INDIVIDUAL.row(float(np.median(gains))),
        ]


TwoByTwo = Sequence[tuple[float, float]]
"""Events and patients, for control and then for treatment."""


def risk_difference(counts: TwoByTwo, level: float) -> Estimate:
    """Return the risk difference with Newcombe's interval, which joins the two arms' Wilson intervals."""
    events, total = np.transpose(counts)
    row, se = (
        _newcombe(counts, critical_value(level)),
        math.sqrt(np.sum(events * (total - events) / total**3)),
    )
    return replace(row, working=RISK_DIFFERENCE.working(row.estimate, se))


def newcombe_p(counts: TwoByTwo) -> float:
    """Return the P value that matches that interval: 1 minus the level at which it just reaches 0."""
    from scipy.optimize import brentq

    def clearance(z: float) -> float:
        row = _newcombe(counts, z)
        return max(row.lower, -row.upper)

    narrowest, widest = 1e-12, 40.0
    if clearance(narrowest) <= 0:
        return 1.0
    return two_sided_p(widest if clearance(widest) > 0 else brentq(clearance, narrowest, widest, xtol=1e-13))


def _newcombe(counts: TwoByTwo, z: float) -> Estimate:
    events, total = np.transpose(counts)
    risk, (low, high) = events / total, wilson(events, total, z)
    down, up, difference = risk - low, high - risk, risk[1] - risk[0]
    lower, upper = difference - math.hypot(down[1], up[0]), difference + math.hypot(up[1], down[0])
    return RISK_DIFFERENCE.row(difference, max(lower, -1), min(upper, 1))


def risk_ratio(counts: TwoByTwo, level: float) -> Estimate:
    events, total = np.transpose(counts)
    if not events.all():
        return RISK_RATIO.row()
    se = math.sqrt(np.sum(1 / events - 1 / total))
    return RISK_RATIO.wald(np.diff(np.log(events / total))[0], se, level)


def odds_ratio(counts: TwoByTwo, level: float) -> Estimate:
    events, total = np.transpose(counts)
    cells = np.array([events, total - events])
    if not cells.all():
        return ODDS_RATIO.row()
    return ODDS_RATIO.wald(np.diff(np.log(cells[0] / cells[1]))[0], math.sqrt(np.sum(1 / cells)), level)
