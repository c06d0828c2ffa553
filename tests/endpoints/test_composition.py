"""A new estimator and a new wrapper each plug in at one place, and reach every part of the analysis."""

import math
from dataclasses import replace

import numpy as np
import pytest
from endpoints.trials import compare, patients, row
from pytest import approx
from scipy import stats

import betweenarms as ba
from betweenarms.analysis.replication import Replication
from betweenarms.models.estimators.base import Estimates, Estimator

DATA = patients(120)


class Jackknife(Replication):
    """Leave out each tenth of the patients in turn."""

    def samples(self, randomized):
        return (randomized.take(randomized.rows // 12 != k) for k in range(10))

    def combine(self, original, replicates):
        return replace(original, se=3 * np.std([one.value for one in replicates], axis=0), df=8)


class Thrice(Replication):
    """Triple every standard error."""

    def samples(self, randomized):
        return [randomized]

    def combine(self, original, replicates):
        return replace(original, se=3 * replicates[0].se)


def intervals(result):
    return {tuple(row.identity.items()): row for row in result.rows() if row.has_interval}


@pytest.mark.parametrize(
    ("kind", "keys"),
    [("binary", {}), ("survival", {"milestones": [200], "horizon": 300}), ("ordinal", {}), ("count", {})],
)
def test_a_wrapper_changes_every_interval(kind, keys):
    plain = compare(DATA, kind, adjust=["x"], subgroups=["group", "x"], sensitivity=True, shrink=True, **keys)
    wrapped = replace(plain, replication=Jackknife())
    before, after = intervals(plain), intervals(wrapped)
    # Only a clear result has a prior that would overturn it.
    lost = {before[key].measure.name for key in before.keys() - after.keys()}
    assert lost <= {"overturning_prior"} and len(after) > 10
    for key in before.keys() & after.keys():
        assert after[key].lower != approx(before[key].lower, rel=1e-6), key
    curves = [result.subgroups().variables[1].curve for result in (plain, wrapped)]
    assert curves[1].estimate == approx(curves[0].estimate)
    assert np.all(np.abs(curves[1].lower - curves[0].lower) > 1e-9)


def test_the_wrapped_risk_difference_is_the_jackknifes():
    result = replace(compare(DATA, "binary"), replication=Jackknife())

    def difference(data):
        return data.groupby("arm").failed.mean().diff().iloc[1]

    se = 3 * np.std([difference(DATA[DATA.index // 12 != k]) for k in range(10)])
    absolute = result.summary.absolute
    assert (absolute.lower, absolute.upper) == approx(stats.t.interval(0.95, 8, difference(DATA), se))


def test_the_drawn_band_follows_the_wrapper_and_what_cannot_is_refused_by_name():
    result = replace(compare(DATA, "survival", milestones=[200]), replication=Jackknife())
    difference, (low, high) = row(result, "survival_difference"), result.summary.curves.band(200)
    assert high - low == approx((difference.upper - difference.lower) / 2)
    assert row(result, "log_rank").refused and math.isnan(row(result, "log_rank").p)
    assert "log-rank test" in str(result.summary.cautions[0])
    with pytest.raises(ba.InputError, match="simultaneous"):
        result.summary.curves.critical("simultaneous", 300)


def test_firths_interval_is_refused_under_a_wrapper():
    result = compare(DATA.assign(failed=DATA.failed * DATA.arm), "binary")
    with pytest.raises(ba.InputError, match="odds ratio lacks a standard error"):
        _ = replace(result, replication=Jackknife()).effect


def test_a_wrapper_reaches_state_occupancy():
    visits = DATA[["arm"]].reset_index(names="id").loc[np.repeat(DATA.index, 3)]
    visits = visits.assign(day=[0, 1, 2] * 120, state=np.random.default_rng(2).integers(3, size=360))
    endpoint = ba.LongitudinalOrdinal("State", outcome="state", levels=[0, 1, 2], visit="day", better="lower")
    plain = ba.Trial(visits, id="id", arm="arm", control=0).compare(endpoint)
    wrapped = replace(plain, replication=Thrice())
    for part in (lambda summary: summary.absolute, lambda summary: summary.time_in([0, 1]).difference):
        before, after = part(plain.summary), part(wrapped.summary)
        assert after.upper - after.lower == approx(3 * (before.upper - before.lower))


class ClosedForm(Estimates):
    def __init__(self, values, design):
        self.x = np.array([*map(design.matrix.row, range(len(design.matrix))), np.ones(len(values))])
        self.inverse = np.linalg.inv(self.x @ self.x.T)
        super().__init__(design, self.inverse @ self.x @ values, np.ones(len(self.x), bool))
        self.errors = values - self.coefficients @ self.x

    def covariance(self, terms):
        return self.inverse[:terms, :terms] * (self.errors @ self.errors) / self.df(None)

    def influence(self, term=0):
        return self.inverse[term] @ self.x * self.errors

    def df(self, contrasts):
        return self.x.shape[1] - len(self.x)


class NormalEquations(Estimator):
    def estimate(self, outcome, design):
        return ClosedForm(outcome.value, design)


class Solved(ba.Continuous):
    @property
    def estimator(self):
        return NormalEquations()


def solved(**keys):
    return ba.Trial(DATA, arm="arm", control=0).compare(
        Solved("Score", outcome="score", better="lower"), **keys
    )


def test_an_estimator_without_a_likelihood_serves_every_part():
    keys = {"adjust": ["x"], "subgroups": ["group", "x"], "sensitivity": True, "sandwich": False}
    result, usual = solved(**keys), compare(DATA, "continuous", **keys)
    assert not result.fitted.has_likelihood and result.diagnostics.residuals is None
    for ours, theirs in zip(result.rows(), usual.rows(), strict=True):
        if ours.measure.name != "joint_interaction":  # Hotelling's test, where least squares has an F test.
            assert (ours.estimate, ours.lower) == approx((theirs.estimate, theirs.lower), nan_ok=True)
    assert result.subgroups().variables[0].interaction == approx(
        usual.subgroups().variables[0].interaction, abs=0.01
    )
    assert "residuals" not in ba.diagnostics(result).axes


def test_the_sandwich_wraps_any_estimator():
    arms = DATA.groupby("arm").score
    assert solved(sandwich=True).wald.se == approx(math.sqrt((arms.var(ddof=0) / arms.size()).sum()))


@pytest.mark.parametrize(("survival", "label"), [(True, "survival"), (False, "event-free probability")])
def test_the_plan_and_not_the_endpoints_name_says_what_the_curves_show(survival, label):
    summary = compare(DATA, "survival", survival=survival).summary
    assert str(summary.value.label) == label
    assert len(repr(summary)) < 300
