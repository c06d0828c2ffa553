"""A plot of all the arms, with the test of them all."""

import pandas as pd
import pytest
from pytest import approx

import betweenarms as ba

FRAME = pd.DataFrame(
    {
        "time": [1, 2, 2, 3, 4, 5, 5, 6, 7, 8, 8, 9, 2, 3, 3, 10, 11, 12],
        "died": [1, 1, 0, 1, 1, 1, 1, 0, 1, 1, 1, 0, 1, 1, 1, 1, 0, 1],
        "arm": list("abc") * 6,
        "site": list("xxxxxxyyy") * 2,
    }
)
TRIAL = ba.Trial(FRAME, arm="arm", control="a")
DEATH = ba.TimeToEvent("Death", time="time", event="died", better="lower", unit="years")


def texts(figure):
    return " ".join(label.text for label in figure.pages[0].labels)


@pytest.mark.parametrize(
    ("keys", "chi_square", "p", "printed"),
    [
        ({}, 1.909220144900, 0.384962222668, "Log-rank test of all 3 arms: P=0.38"),
        ({"together": True}, 1.909220144900, 0.384962222668, "Log-rank test of all 3 arms: P=0.38"),
        (
            {"strata": "site"},
            2.744876024329,
            0.253488198275,
            "Stratified log-rank test of all 3 arms: P=0.25",
        ),
    ],
)
def test_an_overlay_prints_the_log_rank_test_of_all_its_arms(keys, chi_square, p, printed):
    """The values are those of R's survdiff."""
    figure = ba.kaplan_meier(TRIAL.compare_each(DEATH, **keys), overlay=True, p_value=True)
    (row,) = (row for row in figure.rows if row.measure.name == "overall_log_rank")
    assert (row.estimate, row.p) == approx((chi_square, p), rel=1e-9)
    assert printed in texts(figure)


def test_a_limit_of_a_median_is_not_reached_and_the_end_has_the_endpoints_decimals():
    result = TRIAL.compare(DEATH, "c", arm_intervals=True, decimals=1)
    printed = texts(ba.kaplan_meier(result, medians=True))
    assert "to not reached" in printed
    assert "not estimable" not in printed
    assert "Curves end at 10.0 years" in printed


def test_a_line_takes_its_style_and_a_period_refuses_one():
    figure = ba.kaplan_meier(TRIAL.compare(DEATH, "b"), marks={"x": 4, "style": "solid"})
    assert {shape.ink.dashes for shape in figure.pages[0].shapes if shape.name == "mark"} == {()}
    with pytest.raises(ba.InputError, match="that of a line"):
        ba.Mark(x=[1, 2], style="solid")
