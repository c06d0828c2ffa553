"""Each patient's measurement or change from baseline, sorted, so that no value leads back to a patient."""

from dataclasses import dataclass
from typing import Literal, Self

import numpy as np
from numpy.typing import ArrayLike

from betweenarms.analysis.result import Result
from betweenarms.arrays import Floats, Ints
from betweenarms.endpoints.continuous import Continuous, Measurements
from betweenarms.errors import InputError
from betweenarms.style.theme import Arm

Quantity = Literal["change", "percent", "outcome"]
"""The outcome less its baseline, the same as a share of the baseline, or the outcome as it is."""

MOST_RANKS = 400
"""How many of an arm's values are drawn. Print cannot tell more apart."""


@dataclass(frozen=True, eq=False, repr=False)
class Changes:
    """One arm's values, from the lowest to the highest."""

    arm: Arm
    quantity: Quantity
    values: Floats
    lacking: int
    """Patients who lack the outcome, or a baseline that is needed."""

    @classmethod
    def of(cls, result: Result, side: int, quantity: Quantity | None) -> Self:
        """Take the values of control (side 0) or treatment: by default changes, if there is a baseline."""
        sample, arm = result.sample, result.arms[side]
        assert isinstance(result.endpoint, Continuous)
        assert isinstance(sample.outcome, Measurements)
        values, column = sample.outcome.value, result.endpoint.baseline
        if quantity != "outcome" and column:
            baseline = sample.table.column(column, "baseline").numbers[sample.rows]
            values = _from_baseline(values, baseline, quantity)
        elif quantity in ("change", "percent"):
            raise InputError(f'values = "{quantity}" needs the endpoint\'s `baseline`. Name its column.')
        known = np.sort(values[(sample.treated == side) & ~np.isnan(values)])
        if not len(known):
            raise InputError(f'No patient in arm "{arm.name}" has a baseline. Use values = "outcome".')
        lacking = result.patients.selected[side] - len(known)
        return cls(arm, quantity or ("change" if column else "outcome"), known, lacking)

    @property
    def ranks(self) -> Ints:
        """The places of the values to draw: all, or evenly spaced ones from the lowest to the highest."""
        size = len(self.values)
        return np.linspace(0, size - 1, min(size, MOST_RANKS)).round().astype(int)

    def quantiles(self, shares: ArrayLike) -> Floats:
        """Return the values that lie so far through the arm."""
        size = len(self.values)
        return np.interp(np.multiply(shares, size - 1), np.arange(size), self.values)

    def share_up_to(self, values: Floats) -> Floats:
        """Return the share of patients at or below each value."""
        return np.searchsorted(self.values, values, side="right") / len(self.values)


def _from_baseline(outcome: Floats, baseline: Floats, quantity: Quantity | None) -> Floats:
    # An outcome such as ADaM's CHG has had its baseline taken off already, and is still adjusted for it.
    if quantity is None and (outcome < 0).any() and not (baseline < 0).any():
        raise InputError(
            "The outcome has negative values and its baseline has none, so it may be a change already. "
            'If so, give values = "outcome". To take the baseline off it, give values = "change".'
        )
    if quantity == "percent" and (count := np.count_nonzero(baseline <= 0)):
        raise InputError(
            f'values = "percent" needs every baseline to be above 0, and {count:,} are not. Use "change".'
        )
    changes = (outcome - baseline) / baseline if quantity == "percent" else outcome - baseline
    # Rounding keeps equal changes equal, which 0.3 - 0.1 and 0.4 - 0.2 are not to a computer.
    scale = 1 if quantity == "percent" else np.abs(outcome).max() or 1
    return np.round(changes, 11 - int(np.floor(np.log10(scale))))
