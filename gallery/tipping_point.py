"""How much worse the treated arm's missing outcomes must be to change the conclusion."""

import numpy as np
import pandas as pd

import betweenarms as ba

# A simulated trial, in which a fifth of the patients have no score at the end.
rng, active = np.random.default_rng(4), np.arange(300) % 2
before = rng.normal(62, 10, 300)
after = 15 + 0.6 * before - 5 * active + rng.normal(0, 11, 300)
data = pd.DataFrame({"before": before, "after": np.where(rng.random(300) < 0.2, np.nan, after)})
trial = ba.Trial(data.assign(arm=np.where(active, "Active", "Placebo")), arm="arm", control="Placebo")

score = ba.Continuous("Pain score", outcome="after", baseline="before", unit="mm", better="lower")
figure = ba.tipping_point(trial.compare(score), width=120)
figure.save("tipping_point.pdf")
