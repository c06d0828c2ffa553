"""A simulated trial with admissions that recur, and deaths that are likelier in those admitted often."""

import numpy as np
import pandas as pd

import betweenarms as ba

ADMISSIONS = ba.RecurrentEvents(
    "Admissions",
    time="months",
    event="status",
    event_value="admitted",
    terminal="died",
    unit="months",
    better="lower",
    milestones=[12, 24],
)


def admissions(patients=80, seed=1, effect=0.7):
    """Times are whole months, so there are many ties, though none within a patient."""
    rng = np.random.default_rng(seed)
    people = pd.DataFrame(
        {
            "id": np.arange(patients),
            "arm": np.where(np.arange(patients) % 2, "Active", "Placebo"),
            "age": rng.normal(65, 10, patients).round(),
            "region": rng.choice(["North", "South"], patients),
        }
    )
    frailty = rng.gamma(1, 1, patients)
    death, closed = np.ceil(rng.exponential(70 / frailty)), rng.integers(12, 37, patients)
    end = np.minimum(death, closed).astype(int)
    rate = 0.07 * frailty * np.exp(0.02 * (people.age - 65)) * np.where(people.arm == "Active", effect, 1)
    months = np.arange(1, 37)
    who, when = np.nonzero((rng.random((patients, 36)) < rate.to_numpy()[:, None]) & (months <= end[:, None]))
    events = people.iloc[who].assign(months=months[when], status="admitted")
    ends = people.assign(months=end, status=np.where(death <= closed, "died", "censored"))
    return pd.concat([events, ends], ignore_index=True)


def trial(frame, **keys):
    return ba.Trial(frame, id="id", arm="arm", control="Placebo", **keys)
