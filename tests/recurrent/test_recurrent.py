"""Recurrent events, against R and against cases worked by hand."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from recurrent.simulate import ADMISSIONS, trial

import betweenarms as ba

HERE = Path(__file__).parent
DATA, R = pd.read_csv(HERE / "trial.csv"), pd.read_csv(HERE / "reference.csv", index_col="name")
BY_HAND = [
    (1, "Placebo", 1, "admitted"),
    (1, "Placebo", 2, "died"),
    (2, "Placebo", 3, "admitted"),
    (2, "Placebo", 3, "admitted"),
    (2, "Placebo", 30, "censored"),
    (3, "Active", 2, "admitted"),
    (3, "Active", 30, "censored"),
    (4, "Active", 30, "censored"),
]


def by_hand(*extra, endpoint=ADMISSIONS):
    frame = pd.DataFrame([*BY_HAND, *extra], columns=["id", "arm", "months", "status"])
    return trial(frame).compare(endpoint)


def values(result, measure, time=None):
    return [row.estimate for row in result.rows() if (row.measure.name, row.time) == (measure, time)]


def agrees(row, name):
    return (row.working.value, row.working.se) == pytest.approx(tuple(R.loc[name]), rel=1e-6)


def test_rate_ratios_agree_with_coxph():
    result = trial(DATA).compare(ADMISSIONS, adjust="age", strata="region")
    assert agrees(result.estimates[0], "plain") and agrees(result.effect, "adjusted")


def test_subgroups_agree_with_coxph():
    (region,) = trial(DATA).compare(ADMISSIONS).subgroups("region").variables
    assert [agrees(level.effect, level.name) for level in region.levels] == [True, True]


def test_differences_in_means_agree_with_numerical_influence():
    rows = [row for row in trial(DATA).compare(ADMISSIONS).summary.rows if row.measure.of]
    assert [agrees(row, f"difference {row.time:g}") for row in rows] == [True, True]


def test_the_dead_have_no_more_events():
    """On placebo the mean is 1/2, and then 2/1 times the half who are alive."""
    assert values(by_hand(), "mean_events", 12) == [1.5, 0.5]


def test_a_death_can_count_as_an_event():
    result = by_hand(endpoint=ADMISSIONS.but(event_value=["admitted", "died"]))
    assert values(result, "events") == [4, 1]
    assert values(result, "mean_events", 12) == [2, 0.5]


def test_a_patient_with_no_follow_up_is_missing():
    assert by_hand((5, "Active", None, None)).missing == [0, 1]


def test_patients_take_their_events_along():
    outcome = by_hand().randomized.outcome.take(np.array([1, 3, 0, 1]))
    assert outcome.history.time.tolist() == [3, 3, 1, 3, 3]
    assert outcome.events.tolist() == [2, 0, 1, 2]


def test_a_cut_hides_later_events_and_deaths():
    outcome = by_hand().randomized.outcome.after(np.full(4, 1.5 * 30.4375))
    assert outcome.events.tolist() == [1, 0, 0, 0]
    assert not outcome.died.any() and outcome.end == pytest.approx(1.5)


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ((1, "Placebo", 5, "admitted"), "after the end of its patient's follow-up"),
        ((5, "Active", 5, "admitted"), "no row for the end of follow-up"),
        ((4, "Active", 9, "died"), "follow-up ends once"),
        ((4, "Active", None, "admitted"), "Fill it in"),
        ((4, "Active", -1, "admitted"), "cannot be negative"),
    ],
)
def test_impossible_histories_are_refused(row, message):
    with pytest.raises(ba.InputError, match=message):
        by_hand(row)


def test_the_figure_draws_the_means_of_the_results():
    result = trial(DATA).compare(ADMISSIONS)
    drawn = ba.mean_events(result, difference=True).table().set_index("time").loc[24]
    assert [drawn.control_estimate, drawn.treatment_estimate] == values(result, "mean_events", 24)
    row = result.summary.absolute
    assert (drawn.difference_lower, drawn.difference_upper) == pytest.approx((row.lower, row.upper))
    assert drawn.band_upper - drawn.band_lower == pytest.approx((row.upper - row.lower) / 2)
