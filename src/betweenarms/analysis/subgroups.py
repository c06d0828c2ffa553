"""Subgroup results, read against a zone around the overall effect."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from betweenarms.analysis import verdicts
from betweenarms.analysis.primary_effect import PrimaryEffect
from betweenarms.analysis.tabular import Tabular
from betweenarms.bayes.shrinkage import shrink
from betweenarms.endpoints.measures import INTERVAL, ArmCounts, EffectCurve, Estimate, Measure, Verdict
from betweenarms.endpoints.spread import Histogram
from betweenarms.endpoints.wald import Combine
from betweenarms.wording.phrase import Phrase, Text

INTERACTION = Measure("interaction", Phrase("measures.interaction"), holds=("p",))
TREND = Measure("trend", Phrase("forest.measure.trend"), holds=("p",))
SUBGROUP_LEVEL = Measure("subgroup_level", Phrase("forest.measure.subgroup_level"), "share")
COMMON = Measure("common_effect", Phrase("measures.common_effect"))
JOINT_INTERACTION = Measure("joint_interaction", Phrase("measures.joint_interaction"), holds=("p",))
UNKNOWN = Measure("variable_missing", Phrase("measures.variable_missing"), "count")


@dataclass(frozen=True)
class EffectRow:
    """One row of a forest: the effect in a subgroup, or in a sensitivity analysis."""

    name: Text
    effect: Estimate
    se: float
    """The standard error, on the log-ratio or difference scale."""
    arm_counts: tuple[ArmCounts, ArmCounts] | None = None
    shrunk: Estimate | None = None

    def combined(self, replicates: Sequence[Self], combine: Combine, level: float) -> Self:
        """Return the row with its effect rebuilt from the replicates."""
        effect = self.effect.combined([row.effect for row in replicates], combine, level)
        return replace(self, effect=effect, se=float(effect.working.se) if effect.working else math.nan)


@dataclass(frozen=True)
class Variable:
    """One possible modifier of the effect: levels if it is categorical, or a curve if it is continuous."""

    name: str
    label: str
    levels: tuple[EffectRow, ...] = ()
    curve: EffectCurve | None = None
    histogram: Histogram | None = None
    interaction: float | None = None
    """The P value, which a published result does not have."""
    missing: int = 0
    """Patients who lack the variable, and so are left out of its rows."""
    common: float = math.nan
    """The one effect that fits all its levels, stratified by it. A published result does not have it."""
    trend: float | None = None
    """The P value for a linear trend in the effect across its levels, if that was asked for."""
    interval_level: float | None = None
    """The confidence level of its intervals, where that is not the overall effect's."""
    interaction_df: int = 0
    """How many terms the test of interaction has."""
    curve_terms: int = 0
    """How many coefficients its curve has, and so how many of the points determine the rest."""

    def combined(self, replicates: Sequence[Self], combine: Combine, level: float) -> Self:
        """Return the variable with its effects rebuilt from the replicates. Its P values are withheld."""
        level = self.interval_level or level
        by_name = [{row.name: row for row in variable.levels} for variable in replicates]
        levels = []
        for row in self.levels:
            absent = replace(row, effect=row.effect.measure.row())
            levels.append(row.combined([rows.get(row.name, absent) for rows in by_name], combine, level))
        curve = self.curve and self.curve.combined([other.curve for other in replicates], combine, level)
        common = COMMON.row(self.common).combined(
            [COMMON.row(other.common) for other in replicates], combine, level
        )
        withheld = replace(self, interaction=math.nan, trend=None if self.trend is None else math.nan)
        return replace(withheld, levels=tuple(levels), curve=curve, common=common.estimate)


@dataclass(frozen=True, repr=False)
class Subgroups(Tabular):
    comparison: PrimaryEffect
    variables: tuple[Variable, ...]
    zone: Estimate | None
    joint: float | None = None
    """The P value for all interactions at once."""

    @classmethod
    def of(
        cls,
        comparison: PrimaryEffect,
        variables: Sequence[Variable],
        scale: float,
        joint: float | None = None,
    ) -> Self:
        """Judge each level against the zone, and shrink the levels with this prior scale if asked to."""
        zone = verdicts.zone(comparison.effect, comparison.endpoint)
        read = []
        for variable in variables:
            levels: Sequence[EffectRow] = variable.levels
            if comparison.endpoint.shrink:
                levels = _shrunk(
                    levels, scale, comparison, variable.interval_level or comparison.interval_level
                )
            judged = (_judged(level, variable, comparison, zone) for level in levels)
            read.append(replace(variable, levels=tuple(judged)))
        return cls(comparison, tuple(read), zone, joint)

    @property
    def interval_level(self) -> float:
        """The confidence level of the subgroups' intervals."""
        levels = (variable.interval_level for variable in self.variables)
        return next(filter(None, levels), self.comparison.interval_level)

    @property
    def has_own_level(self) -> bool:
        """Whether that differs from the level of the overall interval."""
        return self.interval_level != self.comparison.interval_level

    @property
    def known_zone(self) -> Estimate | None:
        """The zone, unless there is no overall estimate to put it around."""
        return self.zone if self.zone and self.zone.has_interval else None

    @property
    def flagged(self) -> list[tuple[Variable, EffectRow]]:
        pairs = [(variable, level) for variable in self.variables for level in variable.levels]
        return [
            (variable, level) for variable, level in pairs if level.effect.verdict == Verdict.HETEROGENEOUS
        ]

    @property
    def shifted(self) -> list[Variable]:
        """Variables with a level that excludes the overall estimate, yet fits the variable's common one."""
        overall = self.comparison.effect.estimate
        return [
            variable
            for variable in self.variables
            if any(
                verdicts.excludes(level.effect, overall) and level.effect.verdict != Verdict.HETEROGENEOUS
                for level in variable.levels
            )
        ]

    def __repr__(self) -> str:
        return f"Subgroups({[variable.name for variable in self.variables]})"

    def rows(self) -> list[Estimate]:
        rows = [self.zone] if self.zone and self.variables else []
        rows += [replace(row, variable=v.name) for v in self.variables for row in _rows(v)]
        rows += [] if self.joint is None else [JOINT_INTERACTION.row(p=self.joint)]
        rows += [SUBGROUP_LEVEL.row(self.interval_level)] if self.has_own_level else []
        return self.comparison.with_keys(rows)


def _rows(variable: Variable) -> Iterator[Estimate]:
    for level in variable.levels:
        yield from (replace(row, level=str(level.name)) for row in (level.effect, level.shrunk) if row)
    if not math.isnan(variable.common):
        yield COMMON.row(variable.common)
    if variable.interaction is not None:
        yield INTERACTION.row(p=variable.interaction)
        yield UNKNOWN.row(variable.missing)
    if variable.trend is not None:
        yield TREND.row(p=variable.trend)


def _judged(
    level: EffectRow, variable: Variable, comparison: PrimaryEffect, zone: Estimate | None
) -> EffectRow:
    # A level has no P value of its own: that invites the question "does it work in this group?".
    effect = replace(level.effect, measure=replace(level.effect.measure, holds=INTERVAL), p=math.nan)
    verdict = (
        verdicts.against_zone(effect, comparison.effect, variable.common, zone)
        if comparison.gives_verdict
        else None
    )
    return replace(level, effect=replace(effect, verdict=verdict))


def _shrunk(
    levels: Sequence[EffectRow], scale: float, comparison: PrimaryEffect, interval_level: float
) -> list[EffectRow]:
    measure = Measure(
        "shrunk_effect", Phrase("measures.shrunk_effect"), comparison.effect.measure.scale, INTERVAL
    )
    known = [level for level in levels if level.effect.has_interval]
    if not known:
        return list(levels)
    estimates, errors = np.transpose([(measure.additive(level.effect.estimate), level.se) for level in known])
    limits = iter(measure.natural(shrink(estimates, errors, scale, interval_level)))
    return [
        replace(level, shrunk=measure.row(*next(limits))) if level.effect.has_interval else level
        for level in levels
    ]
