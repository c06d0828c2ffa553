"""A small trial with gaps and dropout. Run this file to write the data that reference.R reads."""

from pathlib import Path

import numpy as np
import pandas as pd

WEEKS = [2, 4, 8, 12]


def wide(patients=90, seed=3):
    """A row for each patient. The first attends no visit, and those who do badly tend to leave."""
    rng = np.random.default_rng(seed)
    treated, before = np.arange(patients) % 3 > 0, rng.normal(20, 4, patients)
    site, sex = rng.integers(3, size=patients), rng.integers(2, size=patients)
    noise = np.cumsum(rng.normal(0, 2, (patients, 4)), axis=1) + rng.normal(0, 1.5, (patients, 4))
    course = np.array([0.2, 0.5, 0.8, 1])
    y = 8 + 0.6 * before[:, None] + site[:, None] - np.outer(3 + 3.5 * treated + 2 * sex, course) + noise
    left = np.cumsum(rng.logistic(size=(patients, 3)) < 0.15 * (y[:, :3] - 18) - 2.3, axis=1) > 0
    y[:, 1:][left] = y[rng.random(y.shape) < 0.05] = y[0] = np.nan
    people = {
        "id": np.arange(patients) + 1,
        "arm": np.where(treated, "Active", "Placebo"),
        "site": np.take(["North", "South", "West"], site),
        "sex": np.take(["Female", "Male"], sex),
        "before": before.round(1),
    }
    return pd.DataFrame(people | {f"y{week}": y[:, k].round(1) for k, week in enumerate(WEEKS)})


def long(people):
    """A row for each visit, whether or not it was attended."""
    return pd.wide_to_long(people, "y", "id", "week").reset_index()


if __name__ == "__main__":
    wide().to_csv(Path(__file__).with_name("trial.csv"), index=False)
