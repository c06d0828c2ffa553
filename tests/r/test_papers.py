"""The measures and tests that a plan asks for by name, against what papers.R computes."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import betweenarms as ba

HERE = Path(__file__).parent
IN_R = pd.read_csv(HERE / "papers.csv")
PATIENTS = pd.read_csv(HERE / "simulated.csv")
PATIENTS["dose"] = np.where(PATIENTS.arm == "Control", "Nil", np.where(PATIENTS.index % 2, "High", "Low"))

# The doses are pooled into the arms that R compares, so every case also tests that.
TWO_ARMS = {
    "arm": "dose",
    "control": "Control",
    "levels": {"dose": {"Nil": "Control", "High": "Active", "Low": "Active"}},
    "arm_intervals": True,
    "populations": {"Middle": {"before": {"at_least": 45, "below": 60}}},
}
ALL_ARMS = {"arm": "dose", "control": "Nil", "together": True, "doses": {"Nil": 0, "Low": 10, "High": 30}}

failure = ba.Binary("Failure", outcome="failed", better="lower")
relapse = ba.TimeToEvent(
    "Relapse", time="months", event="status", event_value="Relapse", competing="Death", unit="months"
)
either = relapse.but(event_value=["Relapse", "Death"], competing=())
score = ba.Continuous("Score", outcome="score", baseline="before", better="lower", sandwich=False)
CASES = {
    "tests": failure.but(strata="site", tests=["fisher", "chi-square", "cmh", "miettinen-nurminen"]),
    "risk_ratio": failure.but(measure="risk_ratio", adjust="before", subgroups="site"),
    "risk_difference": failure.but(measure="risk_difference", adjust="before", subgroups="site"),
    "crude_ratio": failure.but(measure="risk_ratio", subgroups="site"),
    "limits": either.but(milestones=12, periods=[6, 12], adjust="before"),
    "fine_gray": relapse.but(measure="subdistribution_hazard_ratio"),
    "log": score.but(outcome="years", log=True, population="Middle"),
    "all_means": score.but(subgroups="site"),
    "all_hazards": relapse,
    "all_risks": failure.but(measure="risk_ratio", adjust="before"),
}


@pytest.mark.parametrize("case", IN_R["case"].unique())
def test_every_number_agrees_with_r(case):
    trial = ba.Trial(PATIENTS, **(ALL_ARMS if case.startswith("all_") else TWO_ARMS))
    rows = trial.compare_each(CASES[case])[-1].rows()
    assert len({tuple(row.identity.items()) for row in rows}) == len(rows)
    ours = {(row.measure.name, row.arm, row.time, row.variable, row.level): row for row in rows}
    for wanted in IN_R[IN_R["case"] == case].to_dict("records"):
        wanted = {key: value for key, value in wanted.items() if not pd.isna(value)}
        row = ours[tuple(map(wanted.get, ("measure", "arm", "time", "variable", "level")))]
        for field in wanted.keys() & {"estimate", "lower", "upper", "p"}:
            assert getattr(row, field) == pytest.approx(wanted[field], rel=1e-5), (row, field)
