"""Named selections of patients."""

import operator
from collections.abc import Mapping
from typing import Self

import numpy as np
from pydantic import model_validator

from betweenarms.arrays import Bools, Floats
from betweenarms.data.dataset import Dataset
from betweenarms.errors import InputError, nearest
from betweenarms.spec import Several, Spec, Value

_COMPARISONS = {"at_least": operator.ge, "above": operator.gt, "at_most": operator.le, "below": operator.lt}


class Range(Spec):
    """The numbers between some limits. A patient who has no value is outside it."""

    at_least: float | None = None
    """The lower limit, which is included."""
    above: float | None = None
    """The lower limit, which is left out."""
    at_most: float | None = None
    """The upper limit, which is included."""
    below: float | None = None
    """The upper limit, which is left out."""

    @property
    def limits(self) -> dict[str, float]:
        return {key: limit for key, limit in self.given.items() if limit is not None}

    def holds(self, numbers: Floats) -> Bools:
        passed = [_COMPARISONS[key](numbers, limit) for key, limit in self.limits.items()]
        return np.asarray(np.all(passed, axis=0))

    @model_validator(mode="after")
    def _limited(self) -> Self:
        if not self.limits:
            raise InputError("a range needs a limit. Give `at_least`, `above`, `at_most` or `below`.")
        return self


Population = dict[str, Range | Several[Value]]
"""Columns, each with the values or the range that a member has."""


def members(table: Dataset, populations: Mapping[str, Population], name: str) -> Bools:
    """Mark the rows that belong to the population with this name."""
    if name not in populations:
        raise InputError(f'populations: "{name}" is not defined. {nearest(name, populations)}')
    key, kept = f'population "{name}"', np.ones(len(table), bool)
    for column, allowed in populations[name].items():
        if isinstance(allowed, Range):
            kept &= allowed.holds(table.column(column, key).numbers)
        else:
            kept &= table.matching({column: allowed}, key)
    return kept
