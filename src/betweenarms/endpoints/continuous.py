"""A measured outcome."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import ClassVar, Literal

import numpy as np

from betweenarms.arrays import Bools, Floats
from betweenarms.data.dataset import Dataset
from betweenarms.endpoints.endpoint import Endpoint
from betweenarms.endpoints.fitted import Fitted
from betweenarms.endpoints.measures import MEAN, MEAN_DIFFERENCE, Estimate, Measure
from betweenarms.endpoints.outcome import Outcome
from betweenarms.endpoints.spread import SpreadSummary
from betweenarms.endpoints.wald import WaldEstimate
from betweenarms.models.design_matrix import DesignMatrix
from betweenarms.models.linear import LeastSquares
from betweenarms.wording.phrase import Phrase, Text

SD = Measure("sd", Phrase("measures.sd"))


class Continuous(Endpoint):
    """A measurement, compared by the difference in means."""

    model_name: ClassVar[Text] = Phrase("models.name.least_squares")
    sandwich_name: ClassVar[Text] = Phrase("models.errors.hc2")

    type: Literal["continuous"] = "continuous"
    outcome: str
    """The column of measurements."""
    baseline: str | None = None
    """The column of the same measurement before treatment, for which the model adjusts."""
    unit: str = ""
    """The unit that is printed with the outcome, such as "mmHg"."""
    sandwich: bool = True
    """Use HC2 errors, which hold when the arms vary unequally. False gives those of R's lm and of SAS."""
    arm_intervals: bool = False
    """Give Student's limits on each arm's mean. It defaults to the trial's."""

    @property
    def main(self) -> Measure:
        return MEAN_DIFFERENCE

    @property
    def value_unit(self) -> str:
        return self.unit

    @property
    def terms(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys([self.baseline, *self.adjust])) if self.baseline else self.adjust

    def load(self, records: Dataset, patients: Dataset, id: str | None) -> tuple[Dataset, Outcome]:
        table, outcome = super().load(records, patients, id)
        if self.baseline:
            _ = table.column(self.baseline, "baseline").numbers  # Text here must not pass as a factor.
        return table, outcome

    def read(self, table: Dataset) -> Outcome:
        return Measurements(table.column(self.outcome, "outcome").numbers, self.name, self.arm_intervals)


@dataclass(frozen=True, eq=False)
class Measurements(Outcome):
    value: Floats
    label: str
    arm_intervals: bool = False

    @property
    def observed(self) -> Bools:
        return ~np.isnan(self.value)

    def likelihood(self, design: DesignMatrix) -> LeastSquares:
        return LeastSquares(self.value, design)

    def shrinkage_scale(self, fitted: Fitted) -> float:
        return (LeastSquares.residual_sd(fitted.fit) if fitted.has_likelihood else _sd(self.value)) / 4

    def summarize(self, fitted: Fitted) -> SpreadSummary:
        arms = {arm: self.value[rows] for arm, rows in fitted.groups}
        means = [self._mean(MEAN, values, arm, fitted.level) for arm, values in arms.items()]
        spreads = [SD.row(_sd(values), arm=arm) for arm, values in arms.items()]
        adjusted = list(self._adjusted_means(fitted)) if fitted.adjusted else []
        return SpreadSummary.of(self.value, self.label, fitted, means + spreads + adjusted)

    def _mean(self, measure: Measure, values: Floats, arm: str, level: float) -> Estimate:
        if not self.arm_intervals:
            return measure.row(values.mean(), arm=arm)
        working = WaldEstimate(values.mean(), _sd(values) / np.sqrt(len(values)), len(values) - 1)
        measure = replace(measure, method=Phrase("papers.method.mean_limits"))
        return measure.with_limits(*working.limits(level), arm=arm, working=working)

    def _adjusted_means(self, fitted: Fitted) -> Iterator[Estimate]:
        """The mean prediction over all the patients analysed, under control and then under treatment."""
        means = self.value.mean() + fitted.counterfactual_offsets.mean(axis=1)
        for arm, mean in zip(fitted.arms, means, strict=True):
            yield MEAN.adjusted().row(mean, arm=arm.name, treatment=fitted.arms[1].name)


def _sd(values: Floats) -> float:
    return float(values.std(ddof=1)) if len(values) > 1 else np.nan
