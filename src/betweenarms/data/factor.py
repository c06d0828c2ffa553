"""A categorical variable, as small integers."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from betweenarms.arrays import Bools, Ints


@dataclass(frozen=True)
class Factor:
    """Each patient's level of a categorical variable."""

    codes: Ints
    """Each patient's place in `levels`, or -1 where the value is missing."""
    levels: tuple[str, ...]

    @property
    def observed(self) -> Bools:
        """Which patients have a value."""
        return self.codes >= 0

    def counts(self) -> Ints:
        """Count the patients at each level."""
        return np.bincount(self.codes + 1, minlength=len(self.levels) + 1)[1:]

    def take(self, rows: Ints | Bools) -> "Factor":
        """Return the factor for some of its patients."""
        return Factor(self.codes[rows], self.levels)


def crossed(factors: Sequence[Factor]) -> Ints | None:
    """Give each combination of levels one code, with missing as a level."""
    codes = None
    for factor in factors:
        combined = factor.codes.astype(np.int64) + 1
        if codes is not None:
            combined = np.unique(codes * (len(factor.levels) + 1) + combined, return_inverse=True)[1]
        codes = combined
    return codes
