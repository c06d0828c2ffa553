import pytest
from scenarios import Scenario

import betweenarms as ba
from betweenarms.analysis.baseline import describe


def test_the_order_of_levels_changes_the_rows_and_no_estimate():
    scenario = Scenario(patients=200)
    usual, ordered = (
        scenario.trial.but(levels=levels)
        .compare(scenario.survival(), adjust="severity")
        .subgroups("severity")
        for levels in ({}, {"severity": ["Severe", "Moderate", "Mild"]})
    )
    assert [level.name for level in ordered.variables[0].levels] == ["Severe", "Mild"]
    estimates = [[level.effect.estimate for level in own.variables[0].levels] for own in (usual, ordered)]
    assert estimates[0] == pytest.approx(estimates[1][::-1])


def test_a_level_left_off_the_list_is_refused():
    with pytest.raises(ba.InputError, match='lacks "Mild"'):
        Scenario(patients=20).trial.but(levels={"severity": ["Severe"]})


def test_a_table_names_and_orders_coded_levels():
    scenario, names = Scenario(patients=200), {4: "Dead", 3: "Worse", 2: "Same", 1: "Better", 0: "Cured"}
    named = scenario.trial.but(levels={"grade": names}, baseline="grade")
    described = describe(named, "grade")
    assert described.levels == tuple(names.values())
    assert described.counts[-1].tolist() == scenario.frame.grade.value_counts()[list(names)].tolist()
    grade = ba.Ordinal("Grade", outcome="grade", levels=range(5), better="lower")
    by_name = named.compare(grade, levels=list(names.values())[::-1])
    assert by_name.effect.estimate == pytest.approx(scenario.trial.compare(grade).effect.estimate)


def test_a_table_must_name_each_level():
    with pytest.raises(ba.InputError, match='lacks "1"'):
        Scenario(patients=60).trial.but(levels={"event": {"0": "Alive"}})
