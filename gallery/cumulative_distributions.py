"""The share of each arm with at most a given change from baseline."""

import numpy as np
import pandas as pd

import betweenarms as ba

rng = np.random.default_rng(4)
treated = np.arange(500) % 2
simulated = pd.DataFrame(
    {"arm": np.where(treated, "Treatment", "Placebo"), "before": rng.normal(150, 12, 500)}
)
simulated["after"] = simulated["before"] + rng.normal(-3 - 7 * treated, 10)
trial = ba.Trial(simulated, arm="arm", control="Placebo")

pressure = ba.Continuous("Systolic pressure", outcome="after", baseline="before", unit="mmHg", better="lower")
figure = ba.cumulative_distributions(trial.compare(pressure), width=89)
figure.save("cumulative_distributions.pdf")
