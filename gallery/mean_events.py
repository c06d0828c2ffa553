"""The mean number of recurrent events in each arm, with the band for the difference."""

import numpy as np
import pandas as pd

import betweenarms as ba

# A simulated trial. Frail patients are admitted more often, and die sooner.
rng, active = np.random.default_rng(4), np.arange(900) % 2
frailty = rng.gamma(1.5, 1 / 1.5, 900)
death, closed = rng.exponential(110 / frailty), rng.uniform(20, 42, 900)
ends = pd.DataFrame({"id": range(900), "arm": np.where(active, "Active", "Placebo")})
ends = ends.assign(months=np.minimum(death, closed), status=np.where(death < closed, "died", "censored"))
events = ends.loc[ends.index.repeat(rng.poisson(ends.months * frailty * (0.06 - 0.017 * active)))]
events = events.assign(months=events.months * rng.random(len(events)), status="admitted")
trial = ba.Trial(pd.concat([events, ends]), id="id", arm="arm", control="Placebo")

admissions = ba.RecurrentEvents(
    "Admissions",
    time="months",
    event="status",
    event_value="admitted",
    terminal="died",
    unit="months",
    milestones=[24],
    better="lower",
)
figure = ba.mean_events(trial.compare(admissions), width=120)
figure.save("mean_events.pdf")
