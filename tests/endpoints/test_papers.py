"""What the measures that papers ask for do on awkward data, and what is refused."""

import math

import numpy as np
import pandas as pd
import pytest

import betweenarms as ba
from betweenarms.analysis.arm_data import effects

DEATH = ba.Binary("Death", outcome="died", better="lower")


def counted(control, treatment, **keys):
    """A trial from each arm's events and patients."""
    arms = [
        (arm, int(k < events))
        for arm, (events, n) in zip("CT", (control, treatment), strict=True)
        for k in range(n)
    ]
    frame = pd.DataFrame(arms, columns=["arm", "died"])
    frame["age"] = np.random.default_rng(1).normal(60, 10, len(frame)).round()
    return ba.Trial(frame, arm="arm", control="C", **keys)


def three_arms(**keys):
    frame = pd.DataFrame({"arm": ["none", "low", "high"] * 20, "age": np.arange(60) % 30 + 40.0})
    frame["died"] = (np.arange(60) % 7 < 3).astype(int)
    return ba.Trial(frame, **{"arm": "arm", "control": "none"} | keys)


def row_of(result, measure):
    (row,) = (row for row in result.rows() if row.measure.name == measure and row.variable is None)
    return row


@pytest.mark.parametrize(
    ("control", "treatment", "newcombe", "score"),
    [  # Newcombe (1998), Table II, methods 10 and 6.
        ((48, 80), (56, 70), (0.0524, 0.3339), (0.0528, 0.3382)),
        ((0, 29), (5, 56), (-0.0381, 0.1926), (-0.0326, 0.1933)),
        ((0, 20), (0, 10), (-0.1611, 0.2775), (-0.1658, 0.2844)),
        ((0, 20), (10, 10), (0.6791, 1), (0.7156, 1)),
    ],
)
def test_differences_have_the_published_score_intervals(control, treatment, newcombe, score):
    result = counted(control, treatment).compare(DEATH, measure="risk_difference", tests="miettinen-nurminen")
    other = row_of(result, "miettinen_nurminen_risk_difference")
    assert (result.effect.lower, result.effect.upper) == pytest.approx(newcombe, abs=1e-4)
    assert (other.lower, other.upper) == pytest.approx(score, abs=1e-4)
    assert (result.effect.p < 0.05) == (other.p < 0.05) == (result.effect.verdict == "harm") == (score[0] > 0)


def test_an_arm_without_events_leaves_a_risk_ratio_with_a_verdict_and_a_caution():
    result = counted((12, 100), (0, 100)).compare(DEATH, measure="risk_ratio")
    assert result.effect.estimate == pytest.approx(0.5 / 12.5, rel=1e-4)
    assert (result.effect.penalized, result.effect.verdict) == (True, "benefit")
    assert result.diagnostics.few_events == 0
    assert result.model_description.standard_errors is None
    assert result.posterior()["skeptical"].benefit > 0.9


def test_an_arm_with_only_events_has_an_ordinary_risk_ratio():
    effect = counted((10, 20), (20, 20)).compare(DEATH, measure="risk_ratio").effect
    assert (effect.estimate, effect.lower) == pytest.approx((2, 2 * math.exp(-1.959964 * math.sqrt(0.05))))


def test_no_events_at_all_leave_no_risk_ratio():
    assert counted((0, 30), (0, 30)).compare(DEATH, measure="risk_ratio").effect.verdict == "not-estimable"


def test_margins_posteriors_and_sensitivity_analyses_follow_the_measure():
    result = counted((60, 300), (57, 300)).compare(
        DEATH, measure="risk_difference", adjust="age", margin=0.08
    )
    assert result.against_margin.verdict == "non-inferior"
    assert result.posterior()["flat"].effect.upper == pytest.approx(result.effect.upper, abs=1e-3)
    assert result.sensitivity().analyses[0].effect.estimate == pytest.approx(-0.01)
    assert effects(result)[0].measure.name == "adjusted_odds_ratio"


def test_counts_are_not_printed_as_a_fraction_of_the_patients():
    result = counted((9, 250), (0, 250)).compare(ba.Count("Falls", outcome="died", better="lower"))
    assert "9 events in 250 patients" in ba.findings(result)


@pytest.mark.parametrize("together", [False, True])
def test_other_populations_do_not_lie_within_the_main_one(together):
    ranges = {"Young": {"age": {"below": 55}}, "Older": {"age": {"above": 45, "at_most": 69}}}
    trial = three_arms(populations=ranges, together=together)
    result = trial.compare(DEATH, "low", population="Young", populations="Older")
    assert [counts.patients for counts in result.arm_counts] == [10, 10]
    assert [counts.patients for counts in result.populations[0].arm_counts] == [16, 16]
    assert len(result.fitted.treated) == (30 if together else 20)
    assert (result.effect.population, result.effect.verdict) == (None, "inconclusive")
    assert "Young" in ba.findings(result)


def test_a_period_that_nobody_reaches_has_no_estimate():
    endpoint = ba.TimeToEvent("Death", time="age", event="died", periods=[50, 90])
    periods = [row for row in three_arms().compare(endpoint, "low").rows() if row.until]
    assert [(row.time, row.has_interval) for row in periods] == [(0, True), (50, True), (90, False)]


def test_pooled_values_are_named_only_as_a_whole():
    pooled = {"arm": {"none": "none", "low": "any", "high": "any"}}
    assert three_arms(levels=pooled).randomized == (20, 40)
    with pytest.raises(ba.InputError, match='pools "low"'):
        three_arms(levels=pooled, where={"arm": ["none", "low"]})


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: DEATH.but(measure="risk_difference", margin=5), "as 0.05"),
        (lambda: three_arms().compare(DEATH, "low", tests="cmh").rows(), "over `strata`"),
        (lambda: three_arms().compare(DEATH, "low", population="Fit"), "not defined"),
        (lambda: three_arms(populations={"Fit": {"age": {}}}), "needs a limit"),
        (lambda: three_arms(populations={"Fit": {"age": {"under": 65}}}), "under"),
        (lambda: three_arms(doses={"none": 0, "low": 1, "high": 2}), "together = true"),
        (lambda: three_arms(together=True, doses={"low": 1, "high": 2}), 'none for "none"'),
        (
            lambda: three_arms().compare(ba.Continuous("X", outcome="died", better="lower", log=True), "low"),
            "above 0",
        ),
        (
            lambda: ba.TimeToEvent("X", time="t", event="e", measure="subdistribution_hazard_ratio"),
            "competing",
        ),
    ],
)
def test_what_cannot_be_honoured_is_refused(attempt, message):
    with pytest.raises(ba.InputError, match=message):
        attempt()
