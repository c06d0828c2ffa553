"""Each cluster's outcome, by its arm and its size. The data are simulated."""

import numpy as np
import pandas as pd

import betweenarms as ba

rng = np.random.default_rng(4)
ward = np.repeat(range(24), rng.integers(20, 120, 24))
risk = rng.beta(6, 18, 24)[ward] * np.where(ward % 2, 0.6, 1)
arm = np.where(ward % 2, "Daily bathing", "Usual care")
patients = pd.DataFrame({"ward": ward, "arm": arm, "infected": rng.random(len(ward)) < risk})

trial = ba.Trial(patients, arm="arm", control="Usual care", cluster="ward")
figure = ba.clusters(trial.compare(ba.Binary("Infection", outcome="infected", better="lower")), width=89)
figure.save("clusters.pdf")
