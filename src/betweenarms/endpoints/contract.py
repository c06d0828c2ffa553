"""What an outcome type gives the analysis. All that works for every type is written against this."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
from pydantic import Field

from betweenarms.arrays import Bools, Floats, Ints
from betweenarms.data.dataset import Dataset
from betweenarms.data.factor import Factor
from betweenarms.endpoints.effect_spec import EffectSpec
from betweenarms.endpoints.measures import ArmCounts, EffectCurve, Estimate, Measure
from betweenarms.errors import InputError
from betweenarms.models.design_matrix import DesignMatrix
from betweenarms.models.distributions import chi_square_tail, f_tail
from betweenarms.models.likelihoods import Likelihood, Profile
from betweenarms.models.matrices import invert
from betweenarms.models.newton import Fit, Model
from betweenarms.spec import Name, Several, Spec, Value
from betweenarms.style.theme import Arm

HOPELESS = 100  # A standard error of a log ratio that only all but separated data give.


class Alternative(Spec):
    """Another adjustment, for a sensitivity analysis."""

    name: Name = Field(kw_only=False)
    """Its row in the forest."""
    adjust: Several[str] | None = None
    """Terms, in place of the endpoint's. They default to the endpoint's; an empty list removes them."""
    strata: Several[str] | None = None
    """Strata, in place of the endpoint's. They default to the endpoint's; an empty list removes them."""

    def applied_to(self, endpoint: "Endpoint") -> "Endpoint":
        """The endpoint with the keys that this alternative gives, and all its others as they were."""
        changes = {"adjust": self.adjust, "strata": self.strata}
        return endpoint.but(**{key: terms for key, terms in changes.items() if terms is not None})


class Estimand(Spec):
    """What an endpoint estimates, by the attributes of ICH E9(R1). The report prints it as written."""

    population: str = ""
    """The patients whom the question concerns."""
    treatment: str = ""
    """The treatment conditions compared."""
    variable: str = ""
    """What is measured on each patient."""
    intercurrent_events: dict[str, str] = Field(default_factory=dict)
    """Each event after randomization that bears on the outcome, with the strategy for it."""
    summary: str = ""
    """The population-level summary."""


class Endpoint(EffectSpec):
    """An outcome measured on the trial's patients, and how to analyse it."""

    model_name: ClassVar[str]
    """For the methods section."""
    strata_role: ClassVar[str] = "as categorical terms"
    sandwich_name: ClassVar[str] = "sandwich estimates"

    adjust: Several[str] = Field(default=(), max_length=100)
    """Terms of the primary model. Defaults to the trial's; an empty list switches them off."""
    strata: Several[str] = Field(default=(), max_length=20)
    """Strata of a Cox model, and categorical terms elsewhere. Defaults to the trial's."""
    subgroups: Several[str] = Field(default=(), max_length=100)
    """Variables along which to look at the effect. Defaults to the trial's."""
    populations: Several[str] = ()
    """Names of the trial's populations in which to repeat the main analysis."""
    sensitivity: bool | tuple[Alternative, ...] = False
    """True for a sensitivity forest, or a list of other adjustments to add to it."""
    sandwich: bool = False
    """Use sandwich (robust) standard errors."""
    diagnostics: bool = False
    """Put the figure of diagnostics in the report even when no check fails."""
    individual_benefit: bool = False
    """Put the figure of individual benefit in the report. An adjusted binary endpoint has it by default."""
    post_hoc: bool = False
    """Report it apart from the prespecified endpoints."""
    estimand: Estimand | None = None
    """Printed with the endpoint."""
    data: Path | Any = None
    """Its own file or frame, joined to the trial's by `id`."""
    sheet: str | None = None
    """The sheet, if that file is a workbook."""
    encoding: str | None = None
    """That file's encoding, such as "windows-1250", if it is text and is not read right unaided."""
    where: dict[str, Several[Value]] = Field(default_factory=dict)
    """Which rows of its data to use, such as one PARAMCD."""

    @property
    def terms(self) -> tuple[str, ...]:
        """The covariates of the primary model."""
        return self.adjust

    @property
    def shows_individual_benefit(self) -> bool:
        return self.individual_benefit

    @abstractmethod
    def read(self, table: Dataset) -> "Outcome":
        """The outcome of every patient, from a table with a row for each."""

    def load(self, records: Dataset, patients: Dataset, id: str | None) -> tuple[Dataset, "Outcome"]:
        """A row for each of the trial's patients, and their outcomes, from this endpoint's records."""
        if id is None or records is patients:
            return records, self.read(records)
        rows = records.aligned_to(patients, id)
        return rows.described_by(patients), self.read(rows)


@dataclass(frozen=True)
class Summary:
    """An outcome type's own measures of one comparison."""

    rows: Sequence[Estimate]
    absolute: Estimate | None = None
    """The absolute effect that page one quotes."""
    assumption: Estimate | None = None
    """The test of the model's main assumption."""
    remarks: Sequence[str] = ()
    """Sentences for the methods section about what this run did."""
    cautions: Sequence[str] = ()
    """Sentences that a reader of the results should not miss."""
    qualification: str | None = None
    """Follows the absolute effect on page one."""
    second_opinions: Sequence[Estimate] = ()
    """Measures of the same question that rest on other assumptions, and can contradict the primary one."""


class Related(NamedTuple):
    """Another outcome of the same patients, to which the primary model's terms are fitted too."""

    measure: Measure
    outcome: "Outcome"
    sandwich: bool


@dataclass(frozen=True, eq=False)
class Outcome(ABC):
    """The outcomes of some patients. Every array field has a patient on its first axis."""

    has_strata: ClassVar[bool] = False
    """Whether its `model` can take strata. If not, they come as further terms of the design."""

    @property
    @abstractmethod
    def observed(self) -> Bools: ...

    @property
    def events(self) -> Floats | None:
        """Each patient's number of events, if the outcome has events."""
        return None

    @abstractmethod
    def likelihood(self, design: DesignMatrix) -> Model: ...

    @abstractmethod
    def summarize(self, fitted: "Fitted") -> Summary: ...

    def take(self, rows: Ints | Bools) -> Self:
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        arrays = {name: value[rows] for name, value in values.items() if isinstance(value, np.ndarray)}
        return replace(self, **arrays)

    def across(self, allocation: Ints) -> Self:
        """The same outcomes, with whatever all comparisons must share settled from all the arms."""
        return self

    def related(self) -> Sequence[Related]:
        """The other outcomes whose effects `summarize` is given, as `Fitted.related`."""
        return ()

    @property
    def varies(self) -> bool:
        """Whether the outcomes hold anything to compare, as they do not if nobody had an event."""
        return self.effective_size() > 0

    def order(self) -> Ints:
        """The order in which its model wants the patients."""
        return np.arange(len(self.observed))

    def model(self, design: DesignMatrix, strata: Sequence[Factor]) -> Model:
        """The model for any design, and for strata if it `has_strata`."""
        return self.likelihood(design)

    def counts_among(self, rows: Bools) -> ArmCounts:
        events = self.events
        return ArmCounts(int(np.count_nonzero(rows)), None if events is None else int(events @ rows))

    def effective_size(self) -> float:
        """What limits the number of terms that a model can bear: events, or their like."""
        return len(self.observed)

    def effect_likelihood(self, fitted: "Fitted") -> Likelihood:
        return Profile(fitted.model, fitted.fit)

    def shrinkage_scale(self, fitted: "Fitted") -> float:
        """The scale of the prior for how much subgroups' true effects differ."""
        return 0.5

    def course(self, fitted: "Fitted") -> EffectCurve | None:
        """The effect along whatever the model assumes it to be constant over."""
        return None

    def extremes(self, treated: Bools, toward_benefit: int) -> Mapping[str, Self]:
        """Named ways to fill in the missing outcomes, if the outcome has a best and a worst."""
        return {}

    def risks(self, fitted: "Fitted", time: float | None) -> Floats:
        """Each patient's predicted risk under control (row 0) and under treatment (row 1)."""
        raise InputError("Individual risks need a binary outcome, or survival without competing events.")

    def risk_under(self, ratio: float, risk: Floats) -> Floats:
        """What a risk under control becomes at this value of the main measure. Goes with `risks`."""
        raise NotImplementedError

    def after(self, days: Floats) -> Self | None:
        """The outcomes as they stood so many days after each entry, if they build up over follow-up."""
        return None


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
