"""Occupancy's coverage and invariants, and awkward data."""

import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from longitudinal.simulate import DAILY, STATES, trial, true_occupancy, visits, written
from pytest import approx
from scipy.optimize import minimize
from scipy.special import expit

from betweenarms.analysis.tabular import distinct
from betweenarms.errors import InputError
from betweenarms.models.design_matrix import DesignMatrix
from betweenarms.models.partial_odds import Observations, PartialOdds
from betweenarms.prose.cautions import cautions
from betweenarms.prose.formatter import ResultFormatter
from betweenarms.style.theme import Theme

FRAME = visits(160, 5, missed=0.05)
EVERYTHING = ["treatment-by-cut", "treatment-by-visit", "visit-by-cut"]


def test_adjusted_intervals_cover():
    """Each trial gives 60 intervals, for each arm and their difference."""
    covered = []
    for seed in range(30):
        frame = visits(200, 5, seed)
        truth, summary = true_occupancy(frame), trial(frame).compare(DAILY, adjust="age").summary
        courses = np.array([summary.occupancy.course(state) for state in STATES])
        _, lower, upper = courses.transpose(2, 1, 3, 0)
        truth = np.r_[truth, truth[1:] - truth[:1]]
        covered.append((lower < truth) & (truth < upper))
    assert np.mean(covered) == approx(0.95, abs=0.03)


def test_time_in_a_unit_weighs_each_visit_by_the_gap_before_it():
    frame = FRAME.assign(day=FRAME.day.map({1: 1, 2: 3, 3: 7, 4: 14, 5: 28}))
    summary = trial(frame).compare(DAILY, unit="days").summary
    control = summary.time_in("home").control
    assert control.estimate == approx(summary.occupancy.shares[0, :, 0] @ [1, 2, 4, 7, 14])
    assert sum(summary.occupancy.spent[state].treatment.estimate for state in STATES) == approx(28)
    assert summary.absolute.measure.name == "time_in_state_difference"


def with_margin(level, value, measure="visits_in_state_difference", **keys):
    sets = {"Unventilated": ["home", "ward"], "Very ill": ["ventilated", "dead"], "Ends": ["home", "dead"]}
    margin = {"measure": measure, "level": level, "value": value, "time": keys.pop("time", None)}
    return trial(FRAME).compare(DAILY, state_sets=sets, margin=margin, **keys)


@pytest.mark.parametrize("scale", [{}, {"levels": STATES[::-1], "better": "higher"}])
@pytest.mark.parametrize(
    ("level", "harm"), [("home", -1), ("Unventilated", -1), ("dead", 1), ("Very ill", 1)]
)
def test_a_margin_on_time_in_a_state_lies_on_its_side_of_harm(level, harm, scale):
    result = with_margin(level, harm, **scale)
    tested, spent = result.against_margin, result.summary.occupancy.spent[level].difference
    assert (tested.lower, tested.upper, tested.verdict) == (spent.lower, spent.upper, "non-inferior")
    with pytest.raises(InputError, match="not on the side of harm"):
        with_margin(level, -harm, **scale)


def test_a_margin_on_occupancy_names_a_visit():
    assert with_margin("dead", 0.5, "occupancy_difference", time=3).against_margin.time == 3
    with pytest.raises(InputError, match=r"Set `time` to one of 1, 2, 3, 4, 5\."):
        with_margin("dead", 0.5, "occupancy_difference")


@pytest.mark.parametrize(
    ("level", "measure", "message"),
    [
        ("ward", "visits_in_state_difference", "no side of harm"),
        ("Ends", "visits_in_state_difference", "no side of harm"),
        ("hom", "visits_in_state_difference", "not among the `levels`"),
        (None, "visits_in_state_difference", "needs its `level`"),
        ("home", "transition_odds_ratio", "remove `level`"),
    ],
)
def test_a_margin_without_one_good_or_bad_state_is_refused(level, measure, message):
    with pytest.raises(InputError, match=message):
        with_margin(level, 1.5, measure)


def test_populations_margins_and_sensitivity_work_through_the_contract():
    frame = FRAME.assign(older=FRAME.age > 55)
    result = trial(frame, populations={"Older": {"older": True}}).compare(
        DAILY,
        adjust="age",
        populations="Older",
        margin=1.3,
        sensitivity=True,
        subgroups=["age", "day0"],
        shrink=True,
    )
    alone = trial(frame[frame.older]).compare(DAILY, adjust="age")
    assert result.populations[0].effect.upper == approx(alone.effect.upper)
    assert result.against_margin.verdict == "non-inferior"
    assert len(distinct(result.rows())) == len(result.rows())
    assert result.diagnostics.residuals.counts.sum() == result.diagnostics.influence.counts.sum() == 160


def test_each_comparison_has_its_own_occupancy_for_control():
    frame = FRAME.assign(arm=FRAME.arm.where(FRAME.id % 4 != 1, "Low dose"))
    rows = [row for result in trial(frame).compare_each(DAILY) for row in result.rows()]
    assert len({json.dumps(row.record()) for row in rows}) == len(distinct(rows))


def test_a_state_that_never_occurs_has_no_share_and_no_interval():
    plain = trial(FRAME).compare(DAILY).summary
    wider = trial(FRAME).compare(DAILY, levels=["home", "rehabilitation", *STATES[1:]]).summary
    assert wider.occupancy.course("ward") == approx(plain.occupancy.course("ward"))
    assert [(row.estimate, row.has_interval) for row in wider.occupancy.spent["rehabilitation"]] == [
        (0, False)
    ] * 3


def test_a_visit_without_records_in_a_population_ends_its_occupancy():
    frame = FRAME.assign(early=FRAME.id < 80).query("day != 4 or not early")
    result = trial(frame, populations={"Early": {"early": True}}).compare(DAILY, visit="factor(day)")
    summary = result.within("Early").summary
    assert list(np.isnan(summary.occupancy.course("home")[2, 1])) == [False, False, False, True, True]
    assert not summary.absolute.has_interval


def test_the_default_model_reproduces_what_each_arm_shows_over_two_visits():
    """With two visits a trend is a free term, so only the penalty parts the model from the counts."""
    frame = visits(2000, 2)
    states = frame.pivot(index=["arm", "day0", "id"], columns="day", values="state").fillna("dead")
    shown = states[2].groupby(["arm", "day0"]).value_counts(normalize=True).unstack(fill_value=0)
    baseline = frame.drop_duplicates("id").day0.value_counts(normalize=True)
    shares = trial(frame).compare(DAILY).summary.occupancy.shares[:, 1]
    for arm, found in zip(("Usual care", "Active"), shares, strict=True):
        assert found == approx((baseline @ shown.loc[arm])[list(STATES)], abs=0.012)


def test_a_model_too_large_for_the_default_falls_back_and_says_so():
    result = trial(FRAME).compare(DAILY, levels=[*map(str, range(10)), *STATES])
    simpler = trial(FRAME).compare(DAILY, vary="treatment-by-cut").summary
    assert result.summary.occupancy.course("home") == approx(simpler.occupancy.course("home"))
    assert "a simpler one stands in" in " ".join(cautions(ResultFormatter(result, Theme())))


@pytest.mark.parametrize(
    "histories", [("wvvv", "whhh") * 5, ("wwww",) * 6, ("wd", "wd"), ("vwd", "wwwv", "v.", "v.wd")]
)
def test_separation_and_a_single_state_cannot_be_estimated(histories):
    result = trial(written(*histories)).compare(DAILY, vary=EVERYTHING)
    assert result.effect.verdict == "not-estimable"
    assert {row.record()["estimate"] for row in result.rows() if row.measure.name == "occupancy"} == {None}


def test_cuts_that_would_cross_meet_at_the_constrained_maximum():
    """The second context lacks the middle level, so free cuts would give it a negative probability."""
    context, level = (
        np.repeat([0, 0, 0, 1, 1], [30, 25, 20, 25, 15]),
        np.repeat([0, 1, 2, 0, 2], [30, 25, 20, 25, 15]),
    )
    x = (np.random.default_rng(0).random(115) < 0.3 + 0.2 * level) * 1.0
    fit = PartialOdds(
        Observations(np.arange(115), context, level),
        DesignMatrix.of([x]),
        np.array([np.zeros((2, 2)), np.eye(2)]),
    ).fit()

    def deviance(theta):
        cuts = np.array([[-np.inf, theta[1], theta[2], np.inf], [-np.inf, theta[3], theta[3], np.inf]])
        return -np.log(
            expit(cuts[context, level + 1] - theta[0] * x) - expit(cuts[context, level] - theta[0] * x)
        ).sum()

    tied = minimize(deviance, [0, -0.5, 1, 0.5])
    assert (fit.coefficients[0], fit.log_likelihood) == approx((tied.x[0], -tied.fun), abs=1e-4)


def test_free_cuts_at_each_visit_reproduce_a_visit_without_one_level():
    frame = FRAME.assign(state=FRAME.state.mask((FRAME.day == 3) & (FRAME.state == "ward"), "home"))
    result = trial(frame).compare(DAILY, visit="factor(day)", vary="visit-by-cut")
    assert result.summary.occupancy.shares[:, 2, 1] == approx(0, abs=1e-5)
    assert result.posterior("flat")[0].effect.upper == approx(result.effect.upper, rel=0.02)


@settings(max_examples=25, derandomize=True, deadline=None, database=None)
@given(
    st.lists(st.from_regex(r"[wv.][hwv.]{1,4}d?", fullmatch=True), min_size=4, max_size=30),
    st.sampled_from(["day", "factor(day)", "spline(day)"]),
    st.none() | st.lists(st.sampled_from(EVERYTHING), unique=True),
)
def test_any_small_trial_gives_shares_or_a_message(histories, visit, vary):
    try:
        result = trial(written(*histories)).compare(DAILY, visit=visit, vary=vary)
    except InputError:
        return
    if not result.summary.absolute:
        return
    shares = result.summary.occupancy.shares
    known = ~np.isnan(shares).any(axis=2)
    assert shares[known].sum(axis=1) == approx(1, abs=1e-4)
    assert not (np.diff(shares[..., 3]) < -1e-9).any()
    assert not any(row.lower >= row.estimate or row.upper <= row.estimate for row in result.summary.rows)
