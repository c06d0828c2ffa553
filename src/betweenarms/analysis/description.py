"""What a comparison of patients can say about itself: who was in it, and which model was fitted."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from betweenarms.data.terms import Term
from betweenarms.wording.phrase import Text


class PatientCounts(NamedTuple):
    """How many patients a comparison began with and lost. Each pair is control, then treatment."""

    allocated: tuple[int, int]
    """The numbers that the trial randomized, before any selection."""
    selected: tuple[int, int]
    """The numbers that remain after `where` and any population, with or without an outcome."""
    missing: tuple[int, int]
    """The numbers of those selected who have no outcome."""
    is_of_everyone: bool
    """Whether the comparison starts from all who were randomized to its arms."""
    people: int | None = None
    """The distinct patients analysed, where the other numbers count observations, as in a crossover."""
    imputed: tuple[int, int] = (0, 0)
    """The numbers whose outcome was imputed. Those of a mixed model do not count as `missing`."""
    clusters: int | None = None
    """The clusters analysed, where whole clusters were randomized."""
    is_crossover: bool = False

    @property
    def left_out(self) -> tuple[int, int]:
        """The numbers of those selected who are not analysed."""
        return (0, 0) if any(self.imputed) else self.missing


class Adjustment(NamedTuple):
    """The covariates and the strata of one model."""

    covariates: Sequence[Term]
    strata: Sequence[Term]


class ModelDescription(NamedTuple):
    """What the methods section needs to know of the primary model."""

    name: Text
    """The kind of model, such as "a logistic regression"."""
    adjustment: Adjustment
    """Its terms, with the values of the patients who were analysed."""
    strata_role: Text
    """How strata enter the model, such as "as strata"."""
    standard_errors: Text | None
    """The kind of standard errors, such as "model-based". Firth's estimate has none."""
    is_penalized: bool
    """Whether some effect is Firth's."""
    alternatives: Mapping[str, Adjustment]
    """The other adjustments of the sensitivity analysis, by name."""
    imputes_covariates: bool = False
    """Whether missing covariates were imputed, and not given an indicator."""
    has_all_arms: bool = False
    """Whether one model has all the trial's arms, and not the two that are compared alone."""
    is_jackknifed: bool = False
    """Whether its standard errors come from leaving out clusters."""
