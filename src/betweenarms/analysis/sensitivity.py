"""How far the effect moves with the choices made in the analysis."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Self

from betweenarms.analysis.sample import Sample
from betweenarms.analysis.subgroups import EffectRow
from betweenarms.analysis.tabular import Tabular
from betweenarms.endpoints.endpoint import Alternative
from betweenarms.endpoints.fitted import Fitted
from betweenarms.endpoints.measures import Estimate
from betweenarms.errors import InputError
from betweenarms.wording.phrase import Phrase, Text

if TYPE_CHECKING:
    from betweenarms.analysis.result import Result


@dataclass(frozen=True)
class Sensitivity(Tabular):
    comparison: "Result"
    analyses: tuple[EffectRow, ...]

    @classmethod
    def of(cls, result: "Result", alternatives: Sequence[Alternative] | bool) -> Self:
        analyses = tuple(
            EffectRow(name, sample.effect(fitted), fitted.coefficient()[1], sample.arm_counts())
            for name, sample, fitted in _fits(result, () if isinstance(alternatives, bool) else alternatives)
        )
        if len({str(analysis.name) for analysis in analyses}) < len(analyses):
            raise InputError('sensitivity: two analyses share a name, which may be "Unadjusted". Rename one.')
        if not analyses:
            raise InputError("sensitivity: nothing varies. List other adjustments, or name `populations`.")
        return cls(result, analyses)

    def rows(self) -> list[Estimate]:
        return self.comparison.with_keys(replace(one.effect, analysis=str(one.name)) for one in self.analyses)


def _fits(result: "Result", alternatives: Sequence[Alternative]) -> Iterator[tuple[Text, Sample, Fitted]]:
    sample, everyone = result.sample, result.randomized
    if result.fitted.adjusted:
        yield Phrase("analyses.unadjusted"), sample, sample.fitted()
    for other in alternatives:
        changed = other.applied_to(result.endpoint)
        yield other.name, sample, sample.fitted(changed.terms, changed.strata)
    for part in result.populations:
        yield part.population or "", part.sample, part.fitted
    for name, outcome in everyone.outcome.extremes(everyone.treated, result.endpoint.toward_benefit).items():
        filled = replace(everyone, outcome=outcome).analysed()
        yield name, filled, filled.primary()
