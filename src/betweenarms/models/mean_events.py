"""Ghosh and Lin's mean number of events by each time, which allows for death."""

from dataclasses import dataclass

import numpy as np

from betweenarms.arrays import Bools, Floats, Ints
from betweenarms.models.product_limit import ROUNDING, Curve


class MeanEvents:
    """The mean in one group, and each patient's influence on it. Without deaths it is Nelson and Aalen's.

    Each patient is followed to their `end`. The events' `times` are sorted by `patient`, and then by time.
    """

    def __init__(self, end: Floats, died: Bools, times: Floats, patient: Ints) -> None:
        self._times, places = np.unique(np.r_[-np.inf, end, times], return_inverse=True)
        last, at = places[1 : len(end) + 1], places[len(end) + 1 :]
        self._last, self._at, self._patient = last, at, patient
        self._leaving, self._deaths, self._events = (
            np.bincount(index, minlength=len(self._times)) for index in (last, last[died], at)
        )
        self._at_risk = np.cumsum(self._leaving[::-1])[::-1]
        hazard = self._deaths / self._at_risk
        step = np.r_[1, np.cumprod(1 - hazard)[:-1]] / self._at_risk
        self._mean = np.cumsum(step * self._events)
        self._steps = step[at]
        """What each event adds to the mean."""
        self._added = np.asarray(np.bincount(patient, self._steps, len(end)), float)

        # A patient's influence at a time is U - mean V. Both are fixed once the patient has left.
        per_death = 1 / np.maximum(self._at_risk - self._deaths, 1)
        expected_v = np.cumsum(per_death * hazard)
        expected_u = np.cumsum(step * self._events / self._at_risk + self._mean * per_death * hazard)
        self._u = self._added + died * (self._mean * per_death)[last] - expected_u[last]
        self._v = died * per_death[last] - expected_v[last]
        # Until then it is what their events have added so far, less this.
        self._expected = expected_u - self._mean * expected_v

    def curve(self) -> Curve:
        """Return a curve whose height is the mean, and whose variance is that of its influence function."""
        patients, noise = len(self._last), np.zeros((3, len(self._times)))
        noise[0] = self._squared_influence() * patients / (patients - 1) if patients > 1 else np.nan
        return Curve(
            self._times, self._at_risk, self._events, self._leaving - self._deaths, self._mean, noise
        )

    def influence(self, time: float) -> Floats:
        """Return how far each patient moves the mean at one time."""
        k = np.searchsorted(self._times, time * (1 + ROUNDING), side="right") - 1
        added = np.bincount(self._patient, self._steps * (self._at <= k), len(self._last))
        of_gone = self._u - self._mean[k] * self._v
        return np.asarray(np.where(self._last <= k, of_gone, added - self._expected[k]))

    def _squared_influence(self) -> Floats:
        """Add up the squares of `influence` at every time, in one pass over the patients."""

        def so_far(index: Ints, values: Floats) -> Floats:
            return np.cumsum(np.bincount(index, values, len(self._times)), dtype=float)

        last, u, v, mean, added = self._last, self._u, self._v, self._mean, self._added
        of_gone = so_far(last, u * u) - 2 * mean * so_far(last, u * v) + mean**2 * so_far(last, v * v)
        running = np.cumsum(self._steps) - (np.cumsum(added) - added)[self._patient]
        squares = so_far(self._at, self._steps * (2 * running - self._steps)) - so_far(last, added**2)
        sums, followed = mean - so_far(last, added), self._at_risk - self._leaving
        return np.asarray(of_gone + squares - 2 * self._expected * sums + followed * self._expected**2)


@dataclass(frozen=True, eq=False)
class MeanInfluence:
    """How far each of a trial's clusters moves one group's mean."""

    mean: MeanEvents
    cluster: Ints
    clusters: int

    def at(self, times: Floats) -> Floats:
        """Return a row for each time, and a column for each cluster."""
        return np.array([np.bincount(self.cluster, self.mean.influence(t), self.clusters) for t in times])
