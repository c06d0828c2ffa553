"""Patients' histories, cut into the steps from one record to the next."""

from typing import NamedTuple, Self

import numpy as np

from betweenarms.arrays import Bools, Ints


class Steps(NamedTuple):
    """Each step leads from a patient's record to their next, or to the end of follow-up if there is none."""

    patient: Ints
    first: Ints
    """The first visit after the record from which it starts."""
    last: Ints
    """The visit at which it ends. This is `first` unless visits were missed."""
    before: Ints
    """The state in which it starts, or -1 for a missing baseline."""
    after: Ints
    """The state in which it ends, or -1 if the patient has no further record."""

    @classmethod
    def of(cls, states: Ints, absorbs: Bools) -> Self:
        """Cut up a row for each patient, which holds the baseline state and then that at each visit."""
        visits, starts = states.shape[1] - 1, states >= 0
        starts[:, 0] = starts.any(axis=1)
        patient, first = np.nonzero(starts)
        before, is_final = states[patient, first].astype(int), np.diff(patient, append=-1) != 0
        last = np.where(is_final, visits, np.roll(first, -1)) - 1
        steps = cls(patient, first, last, before, np.where(is_final, -1, np.roll(before, -1)))
        return steps.take((first < visits) & ~absorbs[before])

    @property
    def length(self) -> Ints:
        return self.last - self.first + 1

    @property
    def is_recorded(self) -> Bools:
        """Whether each step ends in a record."""
        return self.after >= 0

    @property
    def is_direct(self) -> Bools:
        """Whether each step joins two known states at consecutive visits."""
        return np.asarray((self.first == self.last) & (self.before >= 0) & self.is_recorded)

    def take(self, rows: Bools | Ints) -> Self:
        return type(self)(*(column[rows] for column in self))

    def joined(self, others: Self) -> Self:
        return type(self)(*map(np.concatenate, zip(self, others, strict=True)))
