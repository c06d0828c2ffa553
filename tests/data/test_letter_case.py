"""A header that differs from the plan only in letter case gives the same result, and passes no guard."""

import pandas as pd
import pytest
from scenarios import Scenario

import betweenarms as ba

FRAME = (
    Scenario(patients=240)
    .frame[["id", "arm", "age", "severity", "time", "event"]]
    .assign(site=["North", "South", "?"] * 80, adherent=["yes", "yes", "yes", "no"] * 60)
)
PATIENTS, OUTCOMES = FRAME.drop(columns=["time", "event"]), FRAME[["id", "time", "event"]]
KEYS = {"id": "id", "arm": "arm", "control": "Placebo"}
DEATH = ba.TimeToEvent("Death", time="time", event="event", better="lower")


def analysed(patients, outcomes):
    trial = ba.Trial(
        patients,
        **KEYS,
        labels={"age": "Age in years"},
        levels={"site": {"South": "S", "North": "N"}},
        missing={"site": "?"},
        where={"site": ["South", "North", ""]},
        populations={"Adherent": {"adherent": "yes"}},
    )
    endpoint = DEATH.but(data=outcomes, adjust="spline(age, 3)", subgroups=["site", "age"])
    return trial.compare_each(endpoint, populations="Adherent")[0]


@pytest.mark.parametrize("cases", [(str.upper, str.upper), (str.title, str.upper), (str, str.upper)])
def test_the_result_is_that_of_the_clean_files(cases):
    later = OUTCOMES.assign(age=FRAME["age"] ** 2 % 7)  # The patients' own column must still prevail.
    clean = analysed(PATIENTS, later)
    varied = analysed(PATIENTS.rename(columns=cases[0]), later.rename(columns=cases[1]))
    assert {"S", "N"} <= set(clean.table()["level"])
    pd.testing.assert_frame_equal(varied.table(), clean.table())
    assert varied.sample.term("age", "adjust").label == "Age in years"


def test_one_column_in_two_spellings_is_one_covariate():
    trial = ba.Trial(FRAME, **KEYS, adjust="age")
    usual, mixed = (trial.compare_each(DEATH, subgroups=f"cut({name}, 60)")[0] for name in ("age", "AGE"))
    pd.testing.assert_frame_equal(mixed.table(), usual.table())


def test_an_exact_name_wins_and_a_doubtful_one_is_refused():
    trial = ba.Trial(FRAME.assign(AGE=1.0), **KEYS)
    assert set(trial.patients.column("AGE", "adjust").numbers) == {1}
    with pytest.raises(ba.InputError, match='"Age" could be any of the columns "age", "AGE"'):
        trial.compare_each(DEATH, adjust="Age")


@pytest.mark.parametrize("case", [str, str.upper])
@pytest.mark.parametrize(
    ("term", "reason"),
    [("Id", "identifies patients"), ("factor(Arm)", "holds the arms"), ("Time", "the endpoint's own `time`")],
)
def test_a_reserved_column_is_refused_in_any_spelling(case, term, reason):
    with pytest.raises(ba.InputError, match=reason):
        ba.Trial(FRAME.rename(columns=case), **KEYS).compare_each(DEATH, adjust=term)


def test_blinded_arms_stay_sealed_in_any_spelling():
    with pytest.raises(ba.InputError, match="names the arms"):
        ba.Trial(FRAME.rename(columns={"arm": "RX"}), arm="rx", blinded=True, where={"Rx": "Placebo"})


def test_identifiers_are_not_printed_in_any_spelling():
    trial = ba.Trial(PATIENTS.rename(columns=str.upper), **KEYS)
    with pytest.raises(ba.InputError, match="identifies patients"):
        ba.Harms(OUTCOMES.head(5), term="Id").of(trial)
