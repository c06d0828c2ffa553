"""Trials with a state at each visit, from a known Markov chain."""

import numpy as np
import pandas as pd

from betweenarms.analysis.trial import Trial
from betweenarms.endpoints.longitudinal.endpoint import LongitudinalOrdinal

STATES = ("home", "ward", "ventilated", "dead")
NAMES = {"h": "home", "w": "ward", "v": "ventilated", "d": "dead", ".": None}
CUTS = np.array([-1.5, 1.5, 4.0])
DAILY = LongitudinalOrdinal(
    "Daily state",
    outcome="state",
    levels=STATES,
    absorbing="dead",
    visit="day",
    baseline="day0",
    better="lower",
)


def linear(previous, day, treated, age):
    return 2.0 * (previous - 1) - 0.05 * day - 0.4 * treated + 0.03 * (age - 60)


def visits(patients=200, days=8, seed=0, missed=0.0):
    rng, treated = np.random.default_rng(seed), np.arange(patients) % 2
    age, states, kept = rng.normal(60, 10, patients), [rng.integers(1, 3, patients)], []
    for day in range(1, days + 1):
        alive = states[-1] < 3
        latent = linear(states[-1], day, treated, age) + rng.logistic(size=patients)
        states.append(np.where(alive, np.searchsorted(CUTS, latent), 3))
        kept.append(alive & ((rng.random(patients) >= missed) | (day == 1) | (states[-1] == 3)))
    (day, who), names = np.nonzero(kept), np.array(STATES, object)[np.array(states)]
    arm = np.array(["Usual care", "Active"], object)[treated[who]]
    columns = {"id": who, "age": age[who], "arm": arm, "day0": names[0, who]}
    return pd.DataFrame(columns | {"day": day + 1, "state": names[day + 1, who]})


def true_occupancy(frame):
    """By arm, day and state, for these patients."""
    people, arms = frame.drop_duplicates("id"), []
    for treated in (0, 1):
        now, days = (people.day0.to_numpy()[:, None] == np.array(STATES)) * 1.0, []
        for day in range(1, frame.day.max() + 1):
            shift = linear(np.arange(3), day, treated, people.age.to_numpy()[:, None])
            moves = np.diff(1 / (1 + np.exp(shift[..., None] - CUTS)), prepend=0, append=1)
            now = np.einsum("ps,pst->pt", now[:, :3], moves) + now * [0, 0, 0, 1]
            days.append(now.mean(axis=0))
        arms.append(days)
    return np.array(arms)


def written(*histories):
    """A patient for each text, whose letters are the states from day 0. The arms alternate."""
    rows = [
        (patient, ("Usual care", "Active")[patient % 2], NAMES[history[0]], day, NAMES[letter])
        for patient, history in enumerate(histories)
        for day, letter in enumerate(history[1:], 1)
    ]
    return pd.DataFrame(rows, columns=["id", "arm", "day0", "day", "state"])


def trial(frame, **keys):
    return Trial(frame, id="id", arm="arm", control="Usual care", **keys)
