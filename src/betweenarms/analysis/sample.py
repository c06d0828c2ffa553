"""The patients of one comparison, and models fitted to them."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np

from betweenarms.analysis.covariates import read_covariate
from betweenarms.arrays import Bools, Ints
from betweenarms.data.dataset import Dataset
from betweenarms.data.factor import Factor
from betweenarms.data.terms import Term
from betweenarms.endpoints.endpoint import Endpoint
from betweenarms.endpoints.fitted import HOPELESS, Fitted
from betweenarms.endpoints.measures import ArmCounts, Estimate
from betweenarms.endpoints.outcome import Outcome, Related
from betweenarms.errors import InputError
from betweenarms.models.design_matrix import DesignMatrix, Indicator, Regressor
from betweenarms.models.firth import Firth
from betweenarms.models.newton import Model
from betweenarms.style.theme import Arm

MOST_TERMS = 500


@dataclass(frozen=True, eq=False)
class Sample:
    endpoint: Endpoint
    arms: tuple[Arm, Arm]
    table: Dataset
    rows: Ints
    """Each patient's place in the table."""
    outcome: Outcome
    treated: Bools
    reserved: Mapping[str, str] = field(default_factory=dict)
    """Columns that cannot be covariates, each with the reason."""
    _read: dict[tuple[str, bool], Term] = field(default_factory=dict, init=False, repr=False)

    def take(self, rows: Ints | Bools) -> Self:
        outcome, treated = self.outcome.take(rows), self.treated[rows]
        return replace(self, rows=self.rows[rows], outcome=outcome, treated=treated)

    def analysed(self) -> Self:
        """Those whose outcome is known, in the order that its model wants."""
        observed = self.outcome.observed
        known = self if observed.all() else self.take(observed)
        for arm, tally in zip(self.arms, known.arm_counts(), strict=True):
            if not tally.patients:
                raise InputError(
                    f'No patient in arm "{arm.name}" has this outcome. Check its columns and filters.'
                )
        return known.take(known.outcome.order())

    def arm_counts(self, among: Bools | bool = True) -> tuple[ArmCounts, ArmCounts]:
        return self.outcome.counts_among(~self.treated & among), self.outcome.counts_among(
            self.treated & among
        )

    def term(self, text: str, key: str, *, categorical: bool = False) -> Term:
        if (text, categorical) not in self._read:
            whole = read_covariate(self.table, text, key, self.reserved, categorical=categorical)
            if not whole.observed.any():
                raise InputError(f'{key}: column "{whole.column}" is empty for every patient. Remove it.')
            # Terms of one column are known by its name, however the plan capitalizes it each time.
            names = {self.table.header(term.column): term.column for term in self._read.values()}
            name = names.get(self.table.header(whole.column), whole.column)
            self._read[text, categorical] = replace(whole, column=name).take(self.rows)
        return self._read[text, categorical]

    def terms(self, texts: Sequence[str]) -> list[Term]:
        return [self.term(text, "adjust") for text in texts]

    def strata(self, texts: Sequence[str]) -> list[Term]:
        return [self.term(text, "strata", categorical=True) for text in texts]

    def covariates(self, without: Collection[str] = ()) -> dict[str, Regressor]:
        """The primary model's covariates, less those from some columns, as rows of a design."""
        return {
            name: row for column, rows in self._bases if column not in without for name, row in rows.items()
        }

    def named_model(
        self, effects: Sequence[Regressor], covariates: Mapping[str, Regressor], strata: Sequence[Term]
    ) -> tuple[Model, tuple[str, ...]]:
        """A model whose first terms are treatment effects, and the names of the terms that follow them."""
        factors = [term.values for term in strata if isinstance(term.values, Factor)]
        if not self.outcome.has_strata:
            _require_few(size_of(strata))
            # Strata come first, so that a covariate that is aliased with them is the one to go.
            covariates, factors = {**design_of(strata), **covariates}, []
        _require_few(len(effects) + len(covariates))
        return self.outcome.model(DesignMatrix.of([*effects, *covariates.values()]), factors), (*covariates,)

    def fitted(self, adjust: Sequence[str] = (), strata: Sequence[str] = ()) -> Fitted:
        endpoint, terms = self.endpoint, self.terms(adjust)
        _require_few(size_of(terms))
        covariates = self.covariates() if adjust == endpoint.terms else design_of(terms)
        model, names = self.named_model([self.treated.astype(float)], covariates, self.strata(strata))
        measure = endpoint.main.adjusted() if adjust or strata else endpoint.main
        fit = model.fit()
        return Fitted(measure, self.arms, self.treated, model, fit, names, endpoint.level, endpoint.sandwich)

    def firth(self, fitted: Fitted) -> Firth | None:
        """The penalized fit, where there are events and yet the effect has no finite estimate."""
        estimate, se = fitted.fit.term(0)
        if not self.outcome.varies or (math.isfinite(estimate) and se <= HOPELESS):
            return None
        return Firth.of(fitted.model)

    def effect(self, fitted: Fitted) -> Estimate:
        """The treatment effect with Wald's interval, or else with Firth's."""
        if not (firth := self.firth(fitted)):
            return fitted.effect()
        limits = fitted.measure.natural(np.array([firth.estimate, *firth.limits(fitted.level)]))
        return fitted.measure.row(*limits, p=firth.p, penalized=True)

    def related_effect(self, related: Related) -> Estimate:
        """The effect on another outcome of these patients, under the primary model's terms."""
        sample = replace(self, outcome=related.outcome).analysed()
        fitted = sample.primary()
        measure = related.measure.adjusted() if fitted.adjusted else related.measure
        return sample.effect(replace(fitted, measure=measure, sandwich=related.sandwich))

    def primary(self) -> Fitted:
        return self.fitted(self.endpoint.terms, self.endpoint.strata)

    @cached_property
    def _bases(self) -> list[tuple[str, dict[str, Regressor]]]:
        return [(term.column, design_of([term])) for term in self.terms(self.endpoint.terms)]


def design_of(terms: Sequence[Term]) -> dict[str, Regressor]:
    """Their rows of a design, by name."""
    rows: dict[str, Regressor] = {}
    for term in terms:
        rows |= _indicators(term.column, term.values) if isinstance(term.values, Factor) else term.basis()
    return rows


def _indicators(column: str, factor: Factor) -> dict[str, Indicator]:
    """A term for each level that occurs, missing among them, except the commonest."""
    codes, names = factor.codes + 1, ("missing", *factor.levels)
    counts = np.bincount(codes, minlength=1)
    kept = np.setdiff1d(np.flatnonzero(counts), counts.argmax()).tolist()
    return {f"{column}/{k}:{names[k]}": Indicator(codes, k) for k in kept}


def size_of(terms: Sequence[Term]) -> int:
    """About how many rows of a design these terms take, known before any is built."""
    factors = [term.values for term in terms if isinstance(term.values, Factor)]
    numbers = [term for term in terms if not isinstance(term.values, Factor)]
    return sum(len(factor.levels) - 1 for factor in factors) + sum(max(term.knots - 1, 1) for term in numbers)


def _require_few(terms: int) -> None:
    if terms > MOST_TERMS:
        raise InputError(f"The model would have over {MOST_TERMS} terms. Use fewer variables or levels.")
