"""A REDCap export with a row for each visit, and more rows for a repeating form."""

import tomllib

import pandas as pd
import pytest

import betweenarms as ba
from betweenarms.data.draft import draft_plan

ROWS = {"redcap_event_name": "week_12_arm_1", "redcap_repeat_instrument": ""}


@pytest.fixture
def export(tmp_path):
    rows = []
    for k in range(40):
        rows.append([f"P{k}", "baseline_arm_1", None, None, "AB"[k % 2], None])
        rows.append([f"P{k}", "week_12_arm_1", None, None, None, 120 + k])
        rows += [[f"P{k}", "week_12_arm_1", "ae", n + 1, None, None] for n in range(k % 3)]
    columns = ["record_id", *ROWS, "redcap_repeat_instance", "arm", "sbp"]
    pd.DataFrame(rows, columns=columns).to_csv(tmp_path / "export.csv", index=False)
    return tmp_path / "export.csv"


def test_the_refusal_lists_the_visits_and_its_remedy_works(export):
    trial = ba.Trial(export, id="record_id", arm="arm", control="A")
    pressure = ba.Continuous("Pressure", outcome="sbp", better="lower")
    with pytest.raises(ba.InputError, match=r'"week_12_arm_1".*redcap_repeat_instrument = ""'):
        trial.compare(pressure)
    assert trial.compare(pressure, where=ROWS).effect.estimate == pytest.approx(1)


def test_the_draft_offers_the_outcome_and_its_rows(export):
    lines = draft_plan(export, export.parent).splitlines()
    offers = tomllib.loads("\n".join(line[2:] for line in lines if "CONFIRM:" in line))
    assert (offers["outcome"], offers["where"]) == ("sbp", ROWS)
