"""What each interim look showed, and its rows of results."""

import datetime
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from betweenarms.analysis.posteriors import BENEFIT, HARM, PosteriorSummary
from betweenarms.analysis.result import Result
from betweenarms.analysis.tabular import Tabular
from betweenarms.bayes.priors import Mixture
from betweenarms.endpoints.measures import EVENTS, PATIENTS, ArmCounts, Estimate, Measure, Verdict
from betweenarms.planning.monitoring.settings import MonitoringSettings
from betweenarms.planning.monitoring.timeline import builds_up
from betweenarms.planning.rules import StoppingRule
from betweenarms.wording.phrase import Phrase

RANDOMIZED = Measure("randomized", Phrase("monitoring.measure.randomized"), "count")
FUTILE = Measure("probability_short_of", Phrase("monitoring.measure.probability_short_of"), "probability")
DECISION = Measure("threshold_passed", Phrase("monitoring.measure.threshold_passed"), holds=())


@dataclass(frozen=True)
class InterimLook:
    """This is what was known at one look. Each pair holds control, then treatment."""

    number: int
    date: datetime.date
    randomized: tuple[int, int]
    arm_counts: tuple[ArmCounts, ArmCounts]
    """The patients whose outcome was known, and their events."""
    belief: PosteriorSummary | None
    """The posterior, or None if the data gave none yet."""
    passed: Verdict | None
    """The conclusion whose threshold this look passed, if any."""

    @property
    def patients(self) -> int:
        """The number of patients analysed, in both arms."""
        return sum(counts.patients for counts in self.arm_counts)

    @property
    def events(self) -> int | None:
        """The number of events in both arms, if the outcome has events."""
        control, treatment = (counts.events for counts in self.arm_counts)
        return None if control is None or treatment is None else control + treatment

    def probability(self, rule: StoppingRule) -> float:
        """Return the posterior probability of a rule's claim, which is NaN without a posterior."""
        return probability_of_claim(self.belief, rule)

    def __repr__(self) -> str:
        return f"InterimLook({self.number}, {self.date}, patients={self.patients}, passed={self.passed!r})"


@dataclass(frozen=True, eq=False)
class Looks(Tabular):
    """`Monitoring.follow` returns this: one comparison, at each look so far."""

    plan: MonitoringSettings
    result: Result
    prior: Mixture
    rules: tuple[StoppingRule, ...]
    looks: tuple[InterimLook, ...]
    pending: tuple[datetime.date, ...]
    """The dates of the planned looks that fall after the data cut."""

    @property
    def first_passed(self) -> InterimLook | None:
        """The look at which the rules would have stopped the trial."""
        return next((look for look in self.looks if look.passed), None)

    @property
    def cuts_follow_up(self) -> bool:
        """Whether each look cuts follow-up short, as it does for a time to an event."""
        return builds_up(self.result.randomized)

    def __repr__(self) -> str:
        name, first = self.result.endpoint.name, self.first_passed
        return f"Looks({name!r}, looks={len(self.looks)}, pending={len(self.pending)}, first_passed={first})"

    def rows(self) -> list[Estimate]:
        return self.result.with_keys(
            replace(row, look=look.number)
            for look in self.looks
            for row in (*self._counts(look), *self._posterior(look))
        )

    def _counts(self, look: InterimLook) -> Iterator[Estimate]:
        for arm, randomized, counts in zip(self.result.arms, look.randomized, look.arm_counts, strict=True):
            yield RANDOMIZED.row(randomized, arm=arm.name)
            yield PATIENTS.row(counts.patients, arm=arm.name)
            if counts.events is not None:
                yield EVENTS.row(counts.events, arm=arm.name)

    def _posterior(self, look: InterimLook) -> list[Estimate]:
        if not (belief := look.belief):
            return [DECISION.row(verdict=Verdict.NOT_ESTIMABLE, prior=self.prior.name)]
        rows = [belief.effect, BENEFIT.row(belief.benefit), HARM.row(belief.harm)]
        rows += [
            FUTILE.row(look.probability(rule), threshold=rule.effect)
            for rule in self.rules
            if rule.conclusion is Verdict.FUTILITY
        ]
        rows += [DECISION.row(verdict=look.passed or Verdict.NONE)] if self.rules else []
        return [replace(row, prior=self.prior.name) for row in rows]


def probability_of_claim(belief: PosteriorSummary | None, rule: StoppingRule) -> float:
    """Return the posterior probability of a rule's claim, which is NaN without a posterior."""
    return float(rule.probability(np.array(belief.posterior.below(rule.boundary) if belief else np.nan)))
