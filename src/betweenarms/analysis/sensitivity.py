"""How far the effect moves with the choices made in the analysis."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple, Self

from betweenarms.analysis.primary_effect import PrimaryEffect
from betweenarms.analysis.replication import Replication, estimated
from betweenarms.analysis.sample import Sample
from betweenarms.analysis.subgroups import EffectRow
from betweenarms.analysis.tabular import Tabular
from betweenarms.endpoints.endpoint import Alternative
from betweenarms.endpoints.fitted import Fitted
from betweenarms.endpoints.measures import Estimate
from betweenarms.errors import InputError
from betweenarms.wording.phrase import Phrase, Text


class Analysis(NamedTuple):
    """One sensitivity analysis: whom it starts from, and which model it fits."""

    name: Text
    randomized: Sample
    model: Callable[[Sample], Fitted] = Sample.primary

    def row(self, sample: Sample) -> EffectRow:
        fitted = self.model(sample)
        return EffectRow(self.name, fitted.effect(), fitted.coefficient()[1], sample.arm_counts())


@dataclass(frozen=True, repr=False)
class Sensitivity(Tabular):
    """The treatment effect under other choices of analysis, with a row for each."""

    comparison: PrimaryEffect
    analyses: tuple[EffectRow, ...]

    @classmethod
    def of(
        cls, comparison: PrimaryEffect, analyses: Iterable[Analysis], replication: Replication | None
    ) -> Self:
        rows = tuple(estimated(analysis.row, analysis.randomized, replication) for analysis in analyses)
        if len({str(row.name) for row in rows}) < len(rows):
            raise InputError('sensitivity: two analyses share a name, which may be "Unadjusted". Rename one.')
        if not rows:
            raise InputError("sensitivity: nothing varies. List other adjustments, or name `populations`.")
        return cls(comparison, rows)

    def rows(self) -> list[Estimate]:
        return self.comparison.with_keys(replace(row.effect, analysis=str(row.name)) for row in self.analyses)

    def __repr__(self) -> str:
        return f"Sensitivity({[str(row.name) for row in self.analyses]})"


def analyses_of(
    randomized: Sample, alternatives: Sequence[Alternative] | bool, populations: Mapping[str, Sample]
) -> Iterator[Analysis]:
    """List the other adjustments, then the populations, and then the ways to fill in missing outcomes."""
    endpoint = randomized.endpoint
    if endpoint.terms or endpoint.strata:
        yield Analysis(Phrase("analyses.unadjusted"), randomized, Sample.fitted)
    for other in () if isinstance(alternatives, bool) else alternatives:
        changed = other.applied_to(endpoint)
        yield Analysis(
            other.name, randomized, partial(Sample.fitted, adjust=changed.terms, strata=changed.strata)
        )
    for population, members in populations.items():
        yield Analysis(population, members)
    for name, outcome in randomized.outcome.extremes(randomized.treated, endpoint.toward_benefit).items():
        yield Analysis(name, replace(randomized, outcome=outcome))
