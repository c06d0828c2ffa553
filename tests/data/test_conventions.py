"""Columns and rows whose names show that they are being misread."""

import pandas as pd
import pytest
from scenarios import Scenario

import betweenarms as ba
from betweenarms.data.dataset import Dataset
from betweenarms.data.events import read_events
from betweenarms.data.files import read
from betweenarms.data.notes import Notes


@pytest.mark.parametrize("name", ["CNSR", "censored", "Censor", "os_cnsr"])
def test_a_flag_of_censoring_is_not_read_as_the_event_unaided(name):
    column = read(pd.DataFrame({name: [0, 1]})).column(name, "event")
    with pytest.raises(ba.InputError, match="Give it as `censored`"):
        read_events(column)
    assert read_events(column, [0]).tolist() == [1, 0]


def test_in_cens_1_is_the_event():
    assert read_events(read(pd.DataFrame({"cens": [0, 1]})).column("cens", "event")).tolist() == [0, 1]


@pytest.mark.parametrize(
    "levels",
    [
        ("<65", "65-80", ">80"),
        ("Age ≤ 9", "Age 10 to 80", "Age 80", "Age > 80"),
        ("<-5", "-5 to 5", ">=5"),
        ("Site 2", "Site 10", "Site 10b"),
    ],
)
def test_bands_sort_by_their_bounds(column, levels):
    assert column(*levels[::-1]).factor.levels == levels


def test_the_plan_renames_a_labelled_value_by_its_label_or_its_code():
    notes = {"sex": Notes(value_labels={"1": "M", "2": "F"})}
    table = Dataset(pd.DataFrame({"sex": [1, 2]}), "a file", notes=notes)
    factor = table.ordered({"sex": {"F": "Women", 1: "Men"}}).column("sex", "").factor
    assert (factor.levels, factor.codes.tolist()) == (("Women", "Men"), [1, 0])


@pytest.mark.parametrize("keys", [{"arm": "arm", "control": "Placebo"}, {"blinded": True}])
def test_a_row_of_totals_is_not_a_patient(saved, keys):
    rows = "id,arm,died\n1,Placebo,0\n2,Drug,1\n3,Drug,1\nTotal,,2\n"
    with pytest.raises(ba.InputError, match=r'^Row 5 of trial.csv \("Total"\) sums up[^\n]*$'):
        ba.Trial(saved(rows), **keys)


def test_total_may_be_a_level(saved):
    rows = "resection,died\nTotal,0\nPartial,1\nTotal,\n"
    assert len(ba.Trial(saved(rows), blinded=True).patients) == 3


@pytest.mark.parametrize("key", ["adjust", "strata", "subgroups"])
def test_an_endpoint_s_own_outcome_is_no_covariate(key):
    scenario = Scenario(patients=60)
    survival, pressure = scenario.survival(), ba.Continuous("Pressure", outcome="pressure", better="lower")
    for endpoint, term in [
        (survival, "event"),
        (survival, "cut(time, 2)"),
        (survival.but(event=None, censored="cause"), "factor(cause)"),
        (pressure, "pressure"),
    ]:
        with pytest.raises(ba.InputError, match="the endpoint's own"):
            scenario.trial.but(**{key: term}).compare(endpoint)


def test_nor_is_it_one_in_a_later_analysis():
    result = Scenario(patients=60).result()
    for ask in (
        lambda: result.subgroups("event"),
        lambda: result.sensitivity([{"name": "By time", "adjust": "time"}]),
    ):
        with pytest.raises(ba.InputError, match="the endpoint's own"):
            ask()
