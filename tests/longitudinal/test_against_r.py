"""The transition model and its occupancy, against ordinal::clm and a numerical delta method (ward.R)."""

import json
from pathlib import Path

import numpy as np
import pytest
from pytest import approx
from scipy.special import logit
from scipy.stats import chi2, norm, t

from betweenarms.analysis.trial import Trial
from betweenarms.endpoints.longitudinal.endpoint import LongitudinalOrdinal

HERE = Path(__file__).parent
R = json.loads((HERE / "ward.json").read_text())
Z = norm.ppf(0.975)
TRIAL = Trial(HERE / "ward.csv", id="id", arm="arm", control=0, adjust=["age", "sex"])
STATE = LongitudinalOrdinal(
    "State",
    outcome="state",
    levels=[1, 2, 3, 4],
    absorbing=4,
    visit="day",
    baseline="day0",
    better="lower",
    state_sets={"Well": [1, 2]},
    sandwich=False,
    vary=[],
)
MODELS = {
    "linear": {},
    "factor": {"visit": "factor(day)"},
    "spline": {"visit": "spline(day, 3)"},
    "visit_by_cut": {"vary": "visit-by-cut"},
    "treatment_by_cut": {"vary": "treatment-by-cut"},
    "treatment_by_visit": {"vary": "treatment-by-visit"},
    "everything": {"vary": ["treatment-by-cut", "visit-by-cut", "treatment-by-visit"]},
}


def log_and_se(row, critical=Z):
    return np.log(row.estimate), np.log(row.upper / row.lower) / 2 / critical


def term(model, name, se="se", sign=1):
    return approx((sign * R[model]["coefficients"][name], R[model][se][name]), rel=1e-5)


@pytest.mark.parametrize("model", ["linear", "factor", "spline", "visit_by_cut"])
def test_transition_odds_ratio(model):
    result = TRIAL.compare(STATE, **MODELS[model])
    assert result.effect.measure.name == "adjusted_transition_odds_ratio"
    assert log_and_se(result.effect) == term(model, "Xarm")
    assert result.fitted.fit.log_likelihood == approx(R[model]["log_likelihood"], abs=1e-5)
    assert [arm.used for arm in result.summary.attendance] == R["transitions"]


@pytest.mark.parametrize("model", MODELS)
def test_occupancy_and_its_intervals(model):
    summary = TRIAL.compare(STATE, **MODELS[model]).summary
    found = np.array([summary.occupancy.course(level)[:2] for level in "1234"])
    share, lower, upper = found.transpose(2, 1, 3, 0).reshape(3, -1)
    assert share == approx(R[model]["shares"], abs=1e-6)
    assert (logit(upper) - logit(lower)) / 2 / Z * share * (1 - share) == approx(
        R[model]["shares_se"], rel=1e-4
    )
    well = summary.absolute
    assert (well.level, well.estimate) == ("Well", approx(R[model]["well"], rel=1e-5))
    assert (well.upper - well.estimate) / Z == approx(R[model]["well_se"], rel=1e-4)
    assert summary.time_in([2, 1]).difference.upper == well.upper


def test_the_sandwich_is_clustered_by_patient():
    result = TRIAL.compare(STATE, sandwich=True)
    well, critical = result.summary.absolute, t.ppf(0.975, R["df"])
    assert log_and_se(result.effect, critical) == term("linear", "Xarm", "robust_se")
    assert (well.upper - well.estimate) / critical == approx(R["linear"]["well_robust_se"], rel=1e-4)
    assert result.summary.same_at_each_cut.p == approx(R["score_test"], rel=1e-4)


def test_an_effect_that_varies_keeps_one_primary_odds_ratio():
    result = TRIAL.compare(STATE, vary="treatment-by-cut")
    assert log_and_se(result.effect) == term("linear", "Xarm")
    for cut, row in enumerate(result.summary.varying, 1):
        assert row.level == f"Above {cut}"
        assert log_and_se(row) == term("treatment_by_cut", f"{cut}|{cut + 1}.Z", sign=-1)
    assert list(result.diagnostics.course.estimate) == approx(
        [row.estimate for row in result.summary.varying]
    )


def test_the_odds_ratio_at_each_visit():
    rows, b = (
        TRIAL.compare(STATE, vary="treatment-by-visit").summary.varying,
        R["treatment_by_visit"]["coefficients"],
    )
    assert {row.time: np.log(row.estimate) for row in rows} == approx(
        {day: b["Xarm"] + day * b["Xarm:day"] for day in range(1, 7)}, abs=1e-6
    )


def test_proportional_odds():
    statistic = 2 * (R["treatment_by_cut"]["log_likelihood"] - R["linear"]["log_likelihood"])
    assert TRIAL.compare(STATE).summary.same_at_each_cut.p == approx(chi2.sf(statistic, 2), rel=1e-4)


def test_the_posterior_rests_on_the_profile_likelihood():
    found = TRIAL.compare(STATE).likelihood.log(np.array([-1.2, 0, 0.3]))
    assert found == approx(np.array(R["profile"]) - R["linear"]["log_likelihood"], abs=2e-3)


def test_subgroups():
    (sex,) = TRIAL.compare(STATE).subgroups("sex").variables
    for level in sex.levels:
        assert log_and_se(level.effect) == term("by_sex", f'XI(arm * (sex == "{level.name}"))')
    statistic = 2 * (R["by_sex"]["log_likelihood"] - R["linear"]["log_likelihood"])
    assert sex.interaction == approx(chi2.sf(statistic, 1), rel=1e-3)
