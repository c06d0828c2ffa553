"""Adverse events in a made-up trial, with worst grades and rates."""

import numpy as np
import pandas as pd

import betweenarms as ba

SYSTEMS = {"Nausea": "Gastrointestinal", "Colitis": "Gastrointestinal", "Rash": "Skin", "Pruritus": "Skin"}
rng = np.random.default_rng(1)
patients = pd.DataFrame(
    {"id": range(400), "arm": ["Placebo", "Active"] * 200, "days": rng.integers(90, 720, 400)}
)
events = pd.DataFrame(
    {
        "id": 2 * rng.integers(200, size=240) + rng.binomial(1, 0.65, 240),
        "term": rng.choice(list(SYSTEMS), 240, p=[0.5, 0.02, 0.3, 0.18]),
        "grade": rng.choice([1, 2, 3], 240, p=[0.6, 0.3, 0.1]),
    }
)
events["system"] = events["term"].map(SYSTEMS)
trial = ba.Trial(patients, id="id", arm="arm", control="Placebo")
plan = ba.Harms(events, term="term", system="system", grade="grade", exposure="days", exposure_unit="days")

table = ba.harms_table(plan.of(trial), threshold=0.05, term_grades=False)
table.save("harms.rtf")
