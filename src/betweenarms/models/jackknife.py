"""The jackknife over clusters, from how far each cluster moves an estimate."""

import math

import numpy as np

from betweenarms.arrays import Floats
from betweenarms.models.distributions import f_tail
from betweenarms.models.matrices import invert


def standard_error(shifts: Floats) -> Floats:
    """Return the root of (K − 1)/K times the sum of squares, over K clusters on the last axis."""
    clusters = shifts.shape[-1]
    return np.asarray(np.sqrt((clusters - 1) / clusters * np.sum(shifts**2, axis=-1)))


def degrees_of_freedom(shifts: Floats) -> int:
    return int(shifts.shape[-1]) - 2


def zero_test(values: Floats, shifts: Floats) -> float:
    """Return P for some estimates all being 0, by Hotelling's T². Each has a row of shifts."""
    size, clusters, df = len(values), shifts.shape[-1], degrees_of_freedom(shifts)
    if not 0 < size <= df or not (np.isfinite(shifts).all() and np.isfinite(values).all()):
        return math.nan
    inverse, rank = invert((clusters - 1) / clusters * shifts @ shifts.T)
    statistic = float(values @ inverse @ values) * (df - size + 1) / df / size
    return f_tail(statistic, size, df - size + 1) if rank == size else math.nan
