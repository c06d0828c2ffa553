"""Small simulated trials with an outcome of every type, and the true effect on each."""

import math

import numpy as np
import pandas as pd

from betweenarms.analysis.trial import Trial
from betweenarms.endpoints.binary import Binary
from betweenarms.endpoints.continuous import Continuous
from betweenarms.endpoints.count import Count
from betweenarms.endpoints.ordinal import Ordinal
from betweenarms.endpoints.survival.endpoint import TimeToEvent

EFFECT = -0.5
"""Given `x`, on the scale of each model's coefficient."""

ENDPOINTS = {
    "survival": TimeToEvent("Survival", survival=True, time="time", event="died", better="lower"),
    "binary": Binary("Failure", outcome="failed", better="lower"),
    "ordinal": Ordinal("Grade", outcome="grade", levels=[0, 1, 2, 3], better="lower"),
    "continuous": Continuous("Score", outcome="score", better="lower"),
    "count": Count("Attacks", outcome="attacks", better="lower"),
}


def patients(size=160, seed=1):
    rng = np.random.default_rng(seed)
    treated, x = np.arange(size) % 2, rng.normal(size=size)
    linear = EFFECT * treated + 0.7 * x
    death, censoring = rng.exponential(300 / np.exp(linear)), rng.uniform(100, 900, size)
    columns = {
        "arm": treated,
        "x": x,
        "group": rng.choice(["a", "b", "c"], size),
        "time": np.ceil(np.minimum(death, censoring)),
        "died": (death < censoring).astype(int),
        "failed": (linear + rng.logistic(size=size) > 0).astype(int),
        "grade": np.digitize(linear + rng.logistic(size=size), [-1, 0, 1]),
        "score": linear + rng.normal(size=size),
        "attacks": rng.poisson(2 * np.exp(linear) * rng.gamma(2, 0.5, size)),
    }
    return pd.DataFrame(columns)


def compare(data, kind, control=0, **keys):
    return Trial(pd.DataFrame(data), arm="arm", control=control).compare(ENDPOINTS[kind], **keys)


def row(result, measure, **keys):
    (found,) = (r for r in result.rows() if r.measure.name == measure and keys.items() <= r.identity.items())
    return found


def limits(effect):
    return effect.estimate, effect.lower, effect.upper


def numbers(result):
    """Every number in the rows, by where it stands."""
    return {(*r.identity.values(), name): getattr(r, name) for r in result.rows() for name in r.measure.holds}


def not_estimable(effect):
    return effect.verdict == "not-estimable" and all(map(math.isnan, (*limits(effect), effect.p)))
