"""Each patient's outcomes in a crossover. The data are simulated."""

import numpy as np
import pandas as pd

import betweenarms as ba

rng = np.random.default_rng(4)
patient, period = np.divmod(range(80), 2)
active = (patient + period) % 2
flow = rng.normal(320, 60, 40)[patient] + 30 * active + rng.normal(0, 20, 80)
arm = np.where(active, "Inhaler", "Placebo")
periods = pd.DataFrame({"id": patient, "period": period + 1, "arm": arm, "flow": flow})

trial = ba.Trial(periods, id="id", arm="arm", control="Placebo", period="period")
result = trial.compare(ba.Continuous("Peak flow", outcome="flow", unit="L/min", better="higher"))
figure = ba.paired(result, width=89)
figure.save("paired.pdf")
