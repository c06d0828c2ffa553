"""The posterior at each interim look, from the data as they then stood."""

import datetime
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Annotated, Literal

import numpy as np
from pydantic import BeforeValidator, Field

from betweenarms.analysis.comparison import Comparison
from betweenarms.analysis.posteriors import BENEFIT, HARM, Posteriors, PosteriorSummary
from betweenarms.analysis.result import Result
from betweenarms.analysis.sample import Sample
from betweenarms.analysis.tabular import Tabular
from betweenarms.arrays import Bools, Floats
from betweenarms.bayes.priors import AnyPrior, Mixture, resolve
from betweenarms.endpoints.measures import EVENTS, PATIENTS, ArmCounts, Estimate, Measure
from betweenarms.errors import InputError
from betweenarms.planning.first_day import first_day_of
from betweenarms.planning.rules import MOST_LOOKS, Conclusion, Rule, Stopping, first_met

RANDOMIZED = Measure("randomized", "patients randomized", "count")
FUTILE = Measure("probability_short_of", "an effect short of", "probability")
DECISION = Measure("threshold_passed", "threshold passed", holds=())

_EPOCH = datetime.date(1970, 1, 1)


def _dates(given: object) -> object:
    """One date may stand for a list. A number must not pass as seconds since 1970."""
    dates = (given,) if isinstance(given, str | int | float | datetime.date) else given
    if isinstance(dates, list | tuple) and any(str(date).replace(".", "", 1).isdecimal() for date in dates):
        raise InputError("these must be dates, not numbers. Write each as 2026-03-31.")
    return dates


@dataclass(frozen=True)
class Look:
    """One look. Pairs are control, then treatment."""

    number: int
    date: datetime.date
    randomized: tuple[int, int]
    arm_counts: tuple[ArmCounts, ArmCounts]
    """Those whose outcome was known."""
    belief: PosteriorSummary | None
    """None where the data gave no posterior yet."""
    passed: Conclusion | None
    """The threshold that it passed, if any."""

    @property
    def patients(self) -> int:
        """Analysed, in both arms."""
        return sum(tally.patients for tally in self.arm_counts)

    @property
    def events(self) -> int | None:
        control, treatment = (tally.events for tally in self.arm_counts)
        return None if control is None or treatment is None else control + treatment

    def probability(self, rule: Rule) -> float:
        return _probability(self.belief, rule)


@dataclass(frozen=True, eq=False)
class Looks(Tabular):
    """What `Monitoring.follow` returns: one comparison, at each look so far."""

    plan: "Monitoring"
    result: Result
    prior: Mixture
    rules: tuple[Rule, ...]
    looks: tuple[Look, ...]
    pending: tuple[datetime.date, ...]
    """Planned looks that fall after the data cut."""

    @property
    def first_passed(self) -> Look | None:
        """The look at which the rules would have stopped the trial."""
        return next((look for look in self.looks if look.passed), None)

    @property
    def cuts_follow_up(self) -> bool:
        return _builds_up(self.result.randomized)

    def rows(self) -> list[Estimate]:
        return self.result.with_keys(
            replace(row, look=look.number)
            for look in self.looks
            for row in (*self._counts(look), *self._posterior(look))
        )

    def _counts(self, look: Look) -> Iterator[Estimate]:
        for arm, randomized, tally in zip(self.result.arms, look.randomized, look.arm_counts, strict=True):
            yield RANDOMIZED.row(randomized, arm=arm.name)
            yield PATIENTS.row(tally.patients, arm=arm.name)
            if tally.events is not None:
                yield EVENTS.row(tally.events, arm=arm.name)

    def _posterior(self, look: Look) -> list[Estimate]:
        if not (belief := look.belief):
            return [DECISION.row(verdict="not-estimable", prior=self.prior.name)]
        rows = [belief.effect, BENEFIT.row(belief.benefit), HARM.row(belief.harm)]
        rows += [
            FUTILE.row(look.probability(rule), threshold=rule.effect)
            for rule in self.rules
            if rule.conclusion == "futility"
        ]
        rows += [DECISION.row(verdict=look.passed or "none")] if self.rules else []
        return [replace(row, prior=self.prior.name) for row in rows]


class Monitoring(Stopping):
    """Interim looks at one endpoint: a plan's `[monitoring]` table."""

    endpoint: str | None = None
    """The name of the endpoint to monitor. In a plan it defaults to the first."""
    entry: str
    """The column of dates of randomization."""
    outcome_date: str | None = None
    """The column of dates on which each outcome became known. A time to an event needs none."""
    lag: float | None = Field(default=None, ge=0, le=36525)
    """Or else the days from entry to the outcome. For a time to an event, the delay in reporting."""
    first_day: Literal[0, 1] | None = None
    """The time of an event on the day of entry: 1 in ADaM's AVAL. Defaults to what the data's dates show."""
    looks: Annotated[tuple[datetime.date, ...], BeforeValidator(_dates)] = Field(
        min_length=1, max_length=MOST_LOOKS
    )
    """The dates of the looks, in order. Each includes what happened on that day."""

    def faults(self) -> Iterator[str]:
        yield from super().faults()
        if list(self.looks) != sorted(set(self.looks)):
            yield "`looks` must be in order of date, with none repeated. Sort them."
        if self.outcome_date is not None and self.lag is not None:
            yield "`outcome_date` and `lag` both say when an outcome became known. Keep one."

    def follow(self, result: Comparison, data_cut: datetime.date | None = None) -> Looks:
        """One comparison at each look. Looks after `data_cut` have not happened, and are `pending`."""
        if not isinstance(result, Result):
            raise InputError("Monitoring needs patients' dates. Give it the result of `Trial.compare`.")
        result = result.directed(self.direction(result.endpoint.main))
        endpoint = result.endpoint
        endpoint.require_direction("Monitoring")
        if self.endpoint not in (None, endpoint.name):
            raise InputError(
                f'endpoint: "{self.endpoint}" is monitored, but this result is "{endpoint.name}".'
            )
        prior = self.prior_for(endpoint.main, endpoint.priors)
        rules = self.rules(endpoint.main, endpoint.toward_benefit)
        density = resolve(prior, ratio=endpoint.main.is_ratio)
        dates = [date for date in self.looks if data_cut is None or date <= data_cut]
        entry, known = self._calendar(result.randomized)
        if not dates or (dates[-1] - _EPOCH).days < entry.min():
            raise InputError(
                "looks: none falls between the first patient's entry and the data cut. Check their dates."
            )
        first_day = first_day_of(result.randomized, entry) if self.first_day is None else self.first_day
        looks = []
        for number, date in enumerate(dates, 1):
            day = (date - _EPOCH).days
            arms = np.bincount(result.randomized.treated[entry <= day], minlength=2)
            sample = _as_it_stood(result.randomized, day - known, first_day)
            belief = _belief(replace(result, randomized=sample), prior)
            place = int(first_met(rules, np.array([_probability(belief, rule) for rule in rules])))
            passed = rules[place].conclusion if place < len(rules) else None
            looks.append(
                Look(number, date, (int(arms[0]), int(arms[1])), sample.arm_counts(), belief, passed)
            )
        return Looks(self, result, density, rules, tuple(looks), self.looks[len(dates) :])

    def _calendar(self, sample: Sample) -> tuple[Floats, Floats]:
        """The day of each patient's entry, and the day from which something was known of their outcome."""
        entry = _days(sample, self.entry, "entry", np.ones(len(sample.rows), bool), "every patient")
        builds_up = _builds_up(sample)
        if self.outcome_date is None:
            if self.lag is None and not builds_up:
                raise InputError(
                    f'To know which outcomes of "{sample.endpoint.name}" were in by each look, give '
                    "`outcome_date`, or `lag` in days."
                )
            return entry, entry + (self.lag or 0)
        if builds_up:
            raise InputError(
                f'outcome_date: "{sample.endpoint.name}" is dated by its own follow-up times. Remove the key.'
            )
        # A date that the trial's data have too is the outcome's only in the endpoint's own rows.
        sample = replace(sample, table=sample.table.outcome_rows or sample.table)
        known = _days(sample, self.outcome_date, "outcome_date", sample.outcome.observed, "every outcome")
        rule = f'an outcome cannot come before the entry in "{self.entry}". Correct the date.'
        _refuse(sample, self.outcome_date, known < entry, rule)
        return entry, known


def _builds_up(sample: Sample) -> bool:
    """Whether the outcome grows with follow-up, rather than becoming known on one day."""
    return sample.outcome.after(np.zeros(len(sample.rows))) is not None


def _days(sample: Sample, name: str, key: str, needed: Bools, subject: str) -> Floats:
    days = sample.table.column(name, key).days[sample.rows]
    _refuse(
        sample, name, needed & np.isnan(days), f"{subject} needs a date, to be placed at a look. Fill it in."
    )
    return days


def _refuse(sample: Sample, name: str, patients: Bools, rule: str) -> None:
    rows = np.zeros(len(sample.table), bool)
    rows[sample.rows] = patients
    sample.table.column(name, "").refuse(rows, rule)


def _as_it_stood(sample: Sample, days: Floats, first_day: int) -> Sample:
    """Those of whose outcome something has been known for `days`, with follow-up cut there."""
    known = (days >= 0) & sample.outcome.observed
    sample = sample.take(known)
    cut = sample.outcome.after(days[known] + first_day)
    return sample if cut is None else replace(sample, outcome=cut).take(cut.observed)


def _belief(result: Result, prior: AnyPrior) -> PosteriorSummary | None:
    if not all(tally.patients for tally in result.randomized.arm_counts()):
        return None
    return next(iter(Posteriors.of(result, [prior]).beliefs), None)


def _probability(belief: PosteriorSummary | None, rule: Rule) -> float:
    return float(rule.probability(np.array(belief.posterior.below(rule.boundary) if belief else np.nan)))
