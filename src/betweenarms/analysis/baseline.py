"""Patients at randomization, by arm. There are no tests: any difference between arms is chance."""

from dataclasses import dataclass

import numpy as np

from betweenarms.analysis.covariates import require_printable
from betweenarms.analysis.trial import Trial
from betweenarms.arrays import Bools, Floats, Ints
from betweenarms.data.factor import Factor
from betweenarms.data.terms import Term, read_term


@dataclass(frozen=True)
class Characteristic:
    """This describes one baseline variable. Each array has a row for each arm."""

    label: str
    missing: Ints
    levels: tuple[str, ...] = ()
    counts: Floats | None = None
    quartiles: Floats | None = None


def characteristics(trial: Trial) -> list[Characteristic]:
    """Describe each of the trial's `baseline` variables, by arm."""
    arms = [trial.allocation == arm.place for arm in trial.arms]
    return [_characteristic(_described(trial, text), arms) for text in trial.baseline]


def _described(trial: Trial, text: str) -> Term:
    """A number that is only ever 0 or 1 is described by its counts."""
    term = read_term(trial.patients, text, "baseline")
    require_printable(term, "baseline")
    if isinstance(term.values, Factor) or np.any((term.values != 0) & (term.values != 1) & term.observed):
        return term
    return read_term(trial.patients, term.column, "baseline", categorical=True)


def _characteristic(term: Term, arms: list[Bools]) -> Characteristic:
    values, observed = term.values, term.observed
    missing = np.array([np.count_nonzero(rows & ~observed) for rows in arms])
    if isinstance(values, Factor):
        counts = np.array([values.take(rows).counts() for rows in arms], float)
        return Characteristic(term.label, missing, values.levels, counts)
    seen = [values[rows & observed] for rows in arms]
    quartiles = [
        np.quantile(numbers, [0.5, 0.25, 0.75]) if len(numbers) else np.full(3, np.nan) for numbers in seen
    ]
    return Characteristic(term.label, missing, quartiles=np.array(quartiles))
