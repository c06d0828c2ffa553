"""Tests for trend, closed cuts and the subgroups' own level, against trend.R."""

from pathlib import Path

import pandas as pd
import pytest

import betweenarms as ba

HERE = Path(__file__).parent
ENDPOINTS = {
    "binary": ba.Binary("Failure", outcome="failed", better="lower", adjust="sex"),
    "risk_ratio": ba.Binary("Failure", outcome="failed", better="lower", measure="risk_ratio"),
    "survival": ba.TimeToEvent(
        "Death",
        time="months",
        event="status",
        event_value="Death",
        no_event=["Censored", "Relapse"],
        better="lower",
    ),
    "continuous": ba.Continuous("Score", outcome="score", better="lower", sandwich=False),
}


def trial(**keys):
    return ba.Trial(HERE / "simulated.csv", arm="arm", control="Control", **keys)


@pytest.mark.parametrize("case", ENDPOINTS)
def test_the_trend_and_the_99_percent_limits_agree_with_r(case):
    planned = trial(subgroups="cut(age, <=50, ≤60, <=70)", trend="age", subgroup_level=0.99)
    result, r = planned.compare(ENDPOINTS[case]), pd.read_csv(HERE / "trend.csv", index_col="case").loc[case]
    rows = {(row.measure.name, row.level): row for row in result.rows()}
    oldest = rows[result.effect.measure.name, ">70"]
    assert [rows["trend", None].p, oldest.lower, oldest.upper] == pytest.approx(list(r), rel=1e-4)
    assert rows["subgroup_level", None].estimate == 0.99
    assert result.effect == trial().compare(ENDPOINTS[case]).effect


def test_a_value_at_a_cut_goes_where_its_label_says():
    frame = pd.DataFrame(
        {"arm": ["A", "B"] * 4, "x": [1, 1, 2, 2, 3, 3, 4, 4], "y": [1, 2, 4, 3, 5, 7, 9, 6]}
    )
    result = ba.Trial(frame, arm="arm", control="A").compare(ba.Continuous("Y", outcome="y", better="lower"))
    (variable,) = result.subgroups("cut(x, 2, <=3)").variables
    assert {row.name: row.arm_counts[0].patients for row in variable.levels} == {
        "<2": 1,
        "2 to ≤3": 2,
        ">3": 1,
    }


@pytest.mark.parametrize(
    ("variables", "trend", "message"),
    [
        ("site", "site", "nothing gives the order"),
        ("age", "age", "drawn as a curve"),
        ("sex", "age", "not a column"),
    ],
)
def test_a_trend_needs_ordered_levels(variables, trend, message):
    with pytest.raises(ba.InputError, match=message):
        trial().compare(ENDPOINTS["binary"]).subgroups(variables, trend=trend)


def test_the_trend_follows_the_plan_s_order_of_levels():
    def p(*order):
        result = trial(levels={"stage": order}).compare(ENDPOINTS["binary"])
        return result.subgroups("stage", trend="stage").variables[0].trend

    assert p("I", "II", "III") == pytest.approx(p("III", "II", "I"))
    assert p("I", "II", "III") != pytest.approx(p("II", "I", "III"), rel=0.01)


@pytest.mark.parametrize("keys", [{}, {"sandwich": True}, {"measure": "risk_difference"}])
def test_across_two_levels_the_trend_is_the_interaction_even_in_a_model_of_all_arms(keys):
    three_arms = ba.Trial(HERE / "simulated.csv", arm="site", control="North")
    result = three_arms.compare(ENDPOINTS["binary"], "West", together=True, **keys)
    (variable,) = result.subgroups("adherent", trend="adherent").variables
    assert variable.trend == pytest.approx(variable.interaction, rel=1e-4)
