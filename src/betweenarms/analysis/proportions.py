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

RISK = Measure("posterior_risk", "posterior mean risk", "share", INTERVAL)
DIFFERENCE = RISK.difference()
LOWER = Measure("probability_lower_risk", "a lower risk", "probability")
BELOW = Measure("probability_risk_below", "a risk below", "probability")

_Count = Annotated[int, Field(ge=0, le=100_000_000)]
_Shape = Annotated[float, Field(ge=0.05, le=100_000_000)]


class Batch(Spec):
    """New patients since the batch before: not a running total."""

    treatment: tuple[_Count, _Count]
    """Events, then patients."""
    control: tuple[_Count, _Count] | None = None
    """The same under control, if there are two arms."""
    name: Name | None = None
    """What figures and tables call it. Defaults to its number."""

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
    """The beliefs after some batches. Tuples have an item for each arm, control first."""

    name: str
    arm_counts: tuple[ArmCounts, ...]
    """Running totals."""
    beliefs: tuple[Beta, ...]
    risks: tuple[Estimate, ...]
    below: tuple[Estimate, ...]
    """For each threshold, the probability that the risk under treatment is below it."""
    difference: Estimate | None = None
    lower: Estimate | None = None
    """The probability that the risk is lower under treatment than under control."""


class Proportions(Spec, Tabular):
    """Beta-binomial updating of the risk in one arm or two. It needs only counts."""

    name: Name = Field(kw_only=False)
    """The event, as the report calls it."""
    batches: Several[Batch] = Field(min_length=1, max_length=100)
    """In the order in which they came."""
    prior: tuple[_Shape, _Shape] = (0.5, 0.5)
    """Beta(a, b): as firm as `a` patients with the event and `b` without. Defaults to Jeffreys'."""
    control_prior: tuple[_Shape, _Shape] | None = None
    """The control's, if it differs."""
    thresholds: Several[Probability] = Field(default=(), max_length=12)
    """Risks for which to give the probability that the risk under treatment is lower still."""
    level: ConfidenceLevel = 0.95
    """Of intervals."""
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
        """Control, if there is one, then treatment."""
        return (Arm(self.control, 0), Arm(self.treatment, 1))[-len(self.batches[0].counts) :]

    @property
    def priors(self) -> tuple[Beta, ...]:
        return (Beta(*self.control_prior or self.prior), Beta(*self.prior))[-len(self.arms) :]

    @cached_property
    def stages(self) -> tuple[BatchPosterior, ...]:
        """One after each batch."""
        totals, stages = [(0, 0)] * len(self.arms), []
        for number, batch in enumerate(self.batches, 1):
            totals = [(e + more, n + new) for (e, n), (more, new) in zip(totals, batch.counts, strict=True)]
            stages.append(self._stage(batch.name or f"Batch {number}", totals))
        return tuple(stages)

    def rows(self) -> list[Estimate]:
        """`look` is the batch's number."""
        prior = " and ".join(dict.fromkeys(f"Beta({a:g}, {b:g})" for a, b in self.priors))
        rows = []
        for look, stage in enumerate(self.stages, 1):
            own = [
                row
                for arm, (patients, events) in zip(self.arms, stage.arm_counts, strict=True)
                for row in (PATIENTS.row(patients, arm=arm.name), EVENTS.row(events or 0, arm=arm.name))
            ]
            beliefs = (*stage.risks, *stage.below, stage.difference, stage.lower)
            own += [replace(row, prior=prior) for row in beliefs if row]
            rows += [replace(row, endpoint=self.name, look=look) for row in own]
        return rows

    def _stage(self, name: str, totals: list[tuple[int, int]]) -> BatchPosterior:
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
