"""Who was observed at each visit, in each arm."""

import numpy as np
import pandas as pd

import betweenarms as ba

# A simulated trial, with a column for each visit. Patients in more pain are more likely to leave.
rng, weeks, active = np.random.default_rng(2), np.array([2, 4, 8, 12, 16]), np.arange(240) % 2
before = rng.normal(62, 10, 240)
relief = np.outer(14 + 9 * active, 1 - np.exp(-weeks / 5))
pain = 25 + 0.6 * before[:, None] - relief + rng.normal(0, 6, (240, 5)).cumsum(axis=1)
pain[(rng.logistic(size=pain.shape) < (pain - 115) / 20).cumsum(axis=1) > 0] = np.nan
pain[rng.random(pain.shape) < 0.03] = np.nan
columns = {week: f"week_{week}" for week in weeks.tolist()}
data = pd.DataFrame(pain, columns=list(columns.values())).assign(before=before)
trial = ba.Trial(data.assign(arm=np.where(active, "Active", "Placebo")), arm="arm", control="Placebo")

score = ba.LongitudinalContinuous(
    "Pain score", outcome=columns, baseline="before", unit="mm", visit_unit="weeks", better="lower"
)
figure = ba.missingness(trial.compare(score), width=170)
figure.save("missingness.pdf")
