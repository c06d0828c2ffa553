"""Chained equations: each incomplete variable is drawn in turn, given all the others."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple, Self

import numpy as np
from numpy.random import Generator

from betweenarms.arrays import Bools, Floats
from betweenarms.models.chained import regressions
from betweenarms.models.chained.regressions import Prediction, TooFewPatientsError

SWEEPS = 10
_MOST_CHAINS, _MOST_CELLS = 100, 1_000_000  # The chains that run together, and their predictors' size.

Kind = Literal["number", "binary", "ordinal", "count", "factor"]


@dataclass(frozen=True, eq=False)
class Variable:
    """One variable's values, with NaN where they are missing. Levels are numbered from 0."""

    values: Floats
    kind: Kind
    column: str = ""
    """Its source. Two forms of one column are missing together, so neither is used to impute the other."""
    basis: Callable[[Floats], Sequence[Floats]] | None = None
    """A number's terms as a predictor, where they are not a straight line."""
    exposure: Floats | None = None
    """A count's time at risk."""

    def take(self, rows: Bools) -> Self:
        exposure = None if self.exposure is None else self.exposure[rows]
        return replace(self, values=self.values[rows], exposure=exposure)

    @cached_property
    def missing(self) -> Bools:
        return np.isnan(self.values)

    @cached_property
    def known(self) -> Floats:
        return self.values[~self.missing]

    @cached_property
    def levels(self) -> Floats:
        return np.arange(2.0) if self.kind == "binary" else np.unique(self.known)

    def predictors(self, drawn: Floats) -> Floats:
        """Return its centred terms in each chain, given each chain's draws of the missing values."""
        values = np.repeat(self.values[None], len(drawn), axis=0)
        values[:, self.missing] = drawn
        if self.kind in ("factor", "binary"):
            indicators = values[..., None] == self.levels[1:]
            return np.asarray(indicators - indicators.mean(axis=1, keepdims=True))
        if self.exposure is not None:
            values = np.log1p(values * self.exposure.mean() / self.exposure)
        rows = self.basis(values.ravel()) if self.basis else [values]
        terms = np.moveaxis(np.reshape(rows, (len(rows), *values.shape)), 0, -1)
        terms = terms - terms.mean(axis=1, keepdims=True)
        spread = terms.std(axis=1, keepdims=True)
        return np.asarray(terms / np.where(spread > 1e-12 * np.abs(values).max(), spread, np.inf))


class Chains(NamedTuple):
    """The end of some chains."""

    drawn: list[Floats]
    """Each variable's imputed values, with a row for each chain."""
    outcome: Prediction | None
    """The distribution from which the outcome was last drawn, if any of it is missing."""


class CannotImputeError(Exception):
    """Too few patients have one of the variables."""

    def __init__(self, variable: Variable) -> None:
        self.variable = variable


def batches(
    variables: Sequence[Variable], rng: Generator, most: int | None = None, sweeps: int = SWEEPS
) -> Iterator[Chains]:
    """Run chains, as many at a time as suit the memory, without end or up to a number.

    The last variable is the outcome.
    """
    together = int(np.clip(_MOST_CELLS // cells(variables), 1, _MOST_CHAINS))
    while most is None or most > 0:
        yield _run(variables, min(together, most or together), sweeps, rng)
        most = None if most is None else most - together


def cells(variables: Sequence[Variable]) -> int:
    """Return about how many numbers the predictors of one chain take."""
    widths = (len(each.levels) if each.kind in ("factor", "ordinal") else 1 for each in variables)
    return len(variables[0].values) * (1 + sum(widths))


def _run(variables: Sequence[Variable], chains: int, sweeps: int, rng: Generator) -> Chains:
    for variable in variables:
        if not len(variable.known):
            raise CannotImputeError(variable)
    drawn = [rng.choice(each.known, (chains, int(each.missing.sum()))) for each in variables]
    incomplete = [place for place, values in enumerate(drawn) if values.size]
    terms = [
        each.predictors(values if values.size else values[:1])
        for each, values in zip(variables, drawn, strict=True)
    ]
    ones, prediction = np.ones((1, len(variables[0].values), 1)), None
    for _ in range(sweeps if len(incomplete) > 1 else 1):
        for place in incomplete:
            variable = variables[place]
            others = [
                rows for each, rows in zip(variables, terms, strict=True) if each.column != variable.column
            ]
            try:
                drawn[place], prediction = _draw(variable, _side_by_side([*others, ones]), chains, rng)
            except TooFewPatientsError:
                raise CannotImputeError(variable) from None
            if len(incomplete) > 1:
                terms[place] = variable.predictors(drawn[place])
    return Chains(drawn, prediction if drawn[-1].size else None)


def _side_by_side(parts: Sequence[Floats]) -> Floats:
    chains = max(map(len, parts))
    return np.concatenate([np.broadcast_to(part, (chains, *part.shape[1:])) for part in parts], axis=-1)


def _draw(variable: Variable, terms: Floats, chains: int, rng: Generator) -> tuple[Floats, Prediction | None]:
    missing, known = variable.missing, variable.known
    given = terms[:, ~missing], terms[:, missing], chains, rng
    prediction: Prediction
    if variable.kind == "factor":
        return regressions.unordered(known, *given), None
    if variable.exposure is not None:
        exposures = variable.exposure[~missing], variable.exposure[missing]
        prediction = regressions.counted(known, exposures, *given)
    elif variable.kind == "number":
        prediction = regressions.normal(known, *given)
    else:
        prediction = regressions.ordered(known, variable.levels, *given)
    return prediction.quantile(regressions.chances(rng, (chains, int(missing.sum())))), prediction
