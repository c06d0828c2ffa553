"""Cumulative incidence with a competing event, in greyscale."""

import numpy as np
import pandas as pd

import betweenarms as ba

rng = np.random.default_rng(4)
treated = np.arange(500) % 2
simulated = pd.DataFrame({"arm": np.where(treated, "Treatment", "Placebo")})
times = rng.exponential([np.where(treated, 9, 5), np.full(500, 12), np.full(500, 8)])
simulated["years"] = times.min(axis=0)
simulated["status"] = np.array(["relapse", "death", "censored"])[times.argmin(axis=0)]
trial = ba.Trial(simulated, arm="arm", control="Placebo")

relapse = ba.TimeToEvent(
    "Relapse", time="years", unit="years", event="status", event_value="relapse", competing="death"
)
result = trial.compare(relapse)
figure = ba.kaplan_meier(result, theme="greyscale", width=89, counts="events")
figure.save("cumulative_incidence.pdf")
