"""Ghosh and Lin's mean number of events by each time, which allows for death."""

import numpy as np

from betweenarms.arrays import Bools, Floats, Ints
from betweenarms.models.product_limit import Curve


def mean_curve(end: Floats, died: Bools, times: Floats, patient: Ints) -> Curve:
    """Return a curve whose height is the mean, and whose variance is that of its influence function.

    The events' `times` are sorted by `patient`, and then by time. Without deaths this is Nelson and Aalen's.
    """
    grid, places = np.unique(np.r_[-np.inf, end, times], return_inverse=True)
    last, at = places[1 : len(end) + 1], places[len(end) + 1 :]
    leaving, deaths, events = (np.bincount(index, minlength=len(grid)) for index in (last, last[died], at))
    at_risk = np.cumsum(leaving[::-1])[::-1]
    hazard = deaths / at_risk
    step = np.r_[1, np.cumprod(1 - hazard)[:-1]] / at_risk  # What one event adds to the mean.
    mean = np.cumsum(step * events)

    def so_far(index: Ints, values: Floats) -> Floats:
        return np.cumsum(np.bincount(index, values, len(grid)), dtype=float)

    # A patient's influence at a time is U - mean V. Both are fixed once the patient has left.
    per_death = 1 / np.maximum(at_risk - deaths, 1)
    expected_v = np.cumsum(per_death * hazard)
    expected_u = np.cumsum(step * events / at_risk + mean * per_death * hazard)
    added = np.asarray(np.bincount(patient, step[at], len(end)), float)
    u = added + died * (mean * per_death)[last] - expected_u[last]
    v = died * per_death[last] - expected_v[last]
    of_gone = so_far(last, u * u) - 2 * mean * so_far(last, u * v) + mean**2 * so_far(last, v * v)

    # Those who are still followed differ only in what their events have added so far.
    running = np.cumsum(step[at]) - (np.cumsum(added) - added)[patient]
    squares = so_far(at, step[at] * (2 * running - step[at])) - so_far(last, added**2)
    sums, expected = mean - so_far(last, added), expected_u - mean * expected_v
    of_followed = squares - 2 * expected * sums + (at_risk - leaving) * expected**2

    noise = np.zeros((3, len(grid)))
    noise[0] = (of_gone + of_followed) * len(end) / (len(end) - 1) if len(end) > 1 else np.nan
    return Curve(grid, at_risk, events, leaving - deaths, mean, noise)
