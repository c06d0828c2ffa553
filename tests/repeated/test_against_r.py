"""The mixed model against R's mmrm (reference.R)."""

from pathlib import Path

import pandas as pd
import pytest
from pytest import approx
from repeated.simulate import WEEKS

import betweenarms as ba

HERE = Path(__file__).parent
R = pd.read_csv(HERE / "reference.csv").set_index(["covariance", "sandwich", "quantity"]).sort_index()
TRIAL = ba.Trial(HERE / "trial.csv", id="id", arm="arm", control="Placebo", adjust="site")
PAIN = ba.LongitudinalContinuous(
    "Pain", outcome={week: f"y{week}" for week in WEEKS}, baseline="before", better="lower"
)


def agrees(row, expected):
    assert row.estimate == approx(expected.estimate, abs=2e-5)
    assert row.working.se == approx(expected.se, rel=2e-5)
    assert row.working.df == approx(expected.df, rel=1e-4)


@pytest.mark.parametrize("sandwich", [True, False])
@pytest.mark.parametrize("covariance", R.index.levels[0])
def test_the_effect_at_each_visit_and_on_average(covariance, sandwich):
    result = TRIAL.compare(PAIN, covariance=covariance, sandwich=sandwich, primary_visit="average")
    expected, rows = (
        R.loc[covariance, sandwich],
        [row for row in result.rows() if row.measure.name == "visit_difference"],
    )
    assert [row.level for row in rows] == ["2", "4", "8", "12"]
    for row in rows:
        agrees(row, expected.loc[row.level])
    agrees(result.effect, expected.loc["average"])


@pytest.mark.parametrize(("asked", "visit"), [(None, "12"), (4, "4")])
def test_the_primary_visit(asked, visit):
    agrees(TRIAL.compare(PAIN, primary_visit=asked).effect, R.loc["unstructured", True, visit])


@pytest.mark.parametrize("sandwich", [True, False])
def test_each_subgroup_has_its_own_course(sandwich):
    (sex,) = TRIAL.compare(PAIN, sandwich=sandwich).subgroups("sex").variables
    assert len(sex.levels) == 2
    for level in sex.levels:
        agrees(level.effect, R.loc["unstructured", sandwich, level.name])


def test_kenward_and_rogers_f_along_a_variable_that_is_adjusted_for():
    (site,) = TRIAL.compare(PAIN, sandwich=False).subgroups("site").variables
    assert site.interaction == approx(R.estimate["unstructured", False, "interaction"], rel=1e-4)


def test_adjusted_means_are_over_everyone_though_one_patient_has_no_outcome():
    result = TRIAL.compare(PAIN)
    control, treatment = result.per_arm(result.effect.measure.of)
    assert control.estimate == approx(R.estimate["unstructured", False, "control"], abs=2e-5)
    assert treatment.estimate - control.estimate == approx(result.effect.estimate)
    assert result.missing == [1, 0]


@pytest.mark.parametrize(("scale", "offset"), [(1e-9, 0), (1e9, 0), (1, 1e7)])
def test_units_do_not_matter(scale, offset):
    people = pd.read_csv(HERE / "trial.csv")
    people[list(PAIN.outcome.values())] = people[list(PAIN.outcome.values())] * scale + offset
    ours, usual = TRIAL.but(data=people).compare(PAIN).effect, TRIAL.compare(PAIN).effect
    assert (ours.lower / scale, ours.upper / scale) == approx((usual.lower, usual.upper), rel=1e-6)
