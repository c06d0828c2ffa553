"""What is believed about a risk, updated as each batch of patients comes in."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Annotated, Self

from pydantic import Field, model_validator

from betweenarms.analysis.tabular import Tabular
from betweenarms.bayes.beta import Beta, Difference
from betweenarms.endpoints.effect_spec import ConfidenceLevel
from betweenarms.endpoints.measures import EVENTS, INTERVAL, PATIENTS, ArmCounts, Estimate, Measure
from betweenarms.errors import InputError
from betweenarms.spec import Name, Probability, Several, Spec
from betweenarms.style.theme import Arm
from betweenarms.wording.phrase import Phrase, Text

RISK = Measure("posterior_risk", Phrase("proportions.measure.risk"), "share", INTERVAL)
DIFFERENCE = RISK.difference()
LOWER = Measure("probability_lower_risk", Phrase("proportions.measure.lower"), "probability")
BELOW = Measure("probability_risk_below", Phrase("proportions.measure.below"), "probability")

_Number = Annotated[int, Field(ge=0, le=100_000_000)]
_Shape = Annotated[float, Field(ge=0.05, le=100_000_000)]


class Batch(Spec):
    """A batch holds the new patients since the batch before, and not a running total."""

    treatment: tuple[_Number, _Number]
    """The number of events and then of patients, under treatment."""
    control: tuple[_Number, _Number] | None = None
    """The number of events and then of patients under control, if there are two arms."""
    name: Name | None = None
    """The name by which figures and tables call the batch. Defaults to its number."""

    @property
    def counts(self) -> list[tuple[int, int]]:
        return [self.control, self.treatment] if self.control else [self.treatment]

    @model_validator(mode="after")
    def _possible(self) -> Self:
        if any(events > patients for events, patients in self.counts):
            raise InputError("there are more events than patients. Give each arm as [events, patients].")
        return self


@dataclass(frozen=True)
class BatchPosterior:
    """This is what is believed after some batches. Tuples have an item for each arm, control first."""

    name: Text
    arm_counts: tuple[ArmCounts, ...]
    """The running totals of patients and events."""
    beliefs: tuple[Beta, ...]
    risks: tuple[Estimate, ...]
    below: tuple[Estimate, ...]
    """For each threshold, the probability that the risk under treatment is below it."""
    difference: Estimate | None = None
    lower: Estimate | None = None
    """The probability that the risk is lower under treatment than under control."""

    def __repr__(self) -> str:
        risks = ", ".join(f"{risk.estimate:.3g}" for risk in self.risks)
        return f"BatchPosterior({str(self.name)!r}, risks=[{risks}])"


class Proportions(Spec, Tabular):
    """Beta-binomial updating of the risk in one arm or two. It needs only counts.

    Its `stages` hold the posterior after each batch, and `table()` lists them.

    Examples
    --------
    >>> deaths = Proportions("Death", batches=[{"treatment": [9, 30], "control": [12, 31]}])
    >>> round(deaths.stages[-1].lower.estimate, 2)  # The probability of a lower risk with treatment.
    0.76
    """

    name: Name = Field(kw_only=False)
    """The event, as the report calls it."""
    batches: Several[Batch] = Field(min_length=1, max_length=100)
    """The batches of patients, in the order in which they came."""
    prior: tuple[_Shape, _Shape] = (0.5, 0.5)
    """The prior Beta(a, b), as firm as `a` patients with the event and `b` without. Defaults to Jeffreys'."""
    control_prior: tuple[_Shape, _Shape] | None = None
    """The control arm's prior, if it differs from `prior`."""
    thresholds: Several[Probability] = Field(default=(), max_length=12)
    """The risks for which to give the probability that the risk under treatment is lower still."""
    level: ConfidenceLevel = 0.95
    """The level of every credible interval."""
    treatment: Name = "treatment"
    """The treatment's name."""
    control: Name = "control"
    """The control's name."""

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if len({batch.control is None for batch in self.batches}) > 1:
            raise InputError(
                "give `control` in every batch or in none. Write [0, 0] where it has no patients."
            )
        if len(self.arms) == 1 and self.given.keys() & {"control", "control_prior"}:
            raise InputError(
                "`control` and `control_prior` need the control's counts in each batch. Add them."
            )
        if len({arm.name for arm in self.arms}) < len(self.arms):
            raise InputError("`treatment` and `control` have the same name. Rename one.")
        return self

    @property
    def arms(self) -> tuple[Arm, ...]:
        """The control arm, if there is one, and then the treatment arm."""
        return (Arm(self.control, 0), Arm(self.treatment, 1))[-len(self.batches[0].counts) :]

    @property
    def priors(self) -> tuple[Beta, ...]:
        """The prior of each arm, in the order of `arms`."""
        return (Beta(*self.control_prior or self.prior), Beta(*self.prior))[-len(self.arms) :]

    @cached_property
    def stages(self) -> tuple[BatchPosterior, ...]:
        """The posterior after each batch."""
        totals, stages = [(0, 0)] * len(self.arms), []
        for number, batch in enumerate(self.batches, 1):
            totals = [(e + more, n + new) for (e, n), (more, new) in zip(totals, batch.counts, strict=True)]
            stages.append(self._stage(batch.name or Phrase("proportions.batch", number=number), totals))
        return tuple(stages)

    def rows(self) -> list[Estimate]:
        """Return the rows of results, in which `look` is the batch's number."""
        prior = " and ".join(dict.fromkeys(f"Beta({a:g}, {b:g})" for a, b in self.priors))
        rows = []
        for look, stage in enumerate(self.stages, 1):
            stage_rows = [
                row
                for arm, (patients, events) in zip(self.arms, stage.arm_counts, strict=True)
                for row in (PATIENTS.row(patients, arm=arm.name), EVENTS.row(events or 0, arm=arm.name))
            ]
            beliefs = (*stage.risks, *stage.below, stage.difference, stage.lower)
            stage_rows += [replace(row, prior=prior) for row in beliefs if row]
            rows += [replace(row, endpoint=self.name, look=look) for row in stage_rows]
        return rows

    def _stage(self, name: Text, totals: list[tuple[int, int]]) -> BatchPosterior:
        beliefs = tuple(prior.updated(*total) for prior, total in zip(self.priors, totals, strict=True))
        tails = [(1 - self.level) / 2, (1 + self.level) / 2]
        risks = tuple(
            RISK.row(belief.mean, *belief.quantiles(tails), arm=arm.name)
            for arm, belief in zip(self.arms, beliefs, strict=True)
        )
        below = tuple(
            BELOW.row(float(beliefs[-1].below(risk)), arm=self.treatment, threshold=risk)
            for risk in dict.fromkeys(self.thresholds)
        )
        stage = BatchPosterior(
            name, tuple(ArmCounts(n, events) for events, n in totals), beliefs, risks, below
        )
        if len(beliefs) == 1:
            return stage
        gap = Difference(beliefs[1], beliefs[0])
        return replace(
            stage,
            difference=DIFFERENCE.row(gap.mean, *gap.quantiles(tails), treatment=self.treatment),
            lower=LOWER.row(float(gap.below(0)), treatment=self.treatment),
        )
