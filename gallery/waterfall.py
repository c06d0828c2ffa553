"""Each patient's percentage change from baseline, with a line for a response."""

import numpy as np
import pandas as pd

import betweenarms as ba

rng = np.random.default_rng(7)
treated = np.arange(90) % 2
simulated = pd.DataFrame(
    {"arm": np.where(treated, "Treatment", "Placebo"), "before": rng.uniform(30, 90, 90)}
)
simulated["after"] = simulated["before"] * rng.lognormal(0.05 - 0.45 * treated, 0.3)
trial = ba.Trial(simulated, arm="arm", control="Placebo")

result = trial.compare(ba.Continuous("Tumour size", outcome="after", baseline="before", better="lower"))
figure = ba.waterfall(result, values="percent", marks={"y": -0.3, "label": "Response"}, width=89)
figure.save("waterfall.pdf")
