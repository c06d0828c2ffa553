import math

import numpy as np
import pytest
from pytest import approx
from scipy import optimize
from threadpoolctl import threadpool_info, threadpool_limits

from betweenarms.models.cox import Cox
from betweenarms.models.design_matrix import DesignMatrix
from betweenarms.models.distributions import chi_square_tail
from betweenarms.models.likelihoods import Profile
from betweenarms.models.matrices import invert
from betweenarms.models.negative_binomial import NegativeBinomial
from betweenarms.models.ordinal import ProportionalOdds
from betweenarms.models.risk_sets import latest_first


def stratified_cox(rng, design):
    time, event = rng.integers(12, size=design.patients).astype(float), rng.random(design.patients) < 0.7
    order = latest_first(time, event)
    return Cox(time[order], event[order], design, rng.integers(3, size=len(time)))


MODELS = {
    "cox": stratified_cox,
    "ordinal": lambda rng, design: ProportionalOdds(rng.integers(5, size=design.patients), design),
    "count": lambda rng, design: NegativeBinomial(
        rng.negative_binomial(2, 0.4, design.patients), np.ones(design.patients), design
    ),
}


def build(name, patients=80):
    rng = np.random.default_rng(4)
    return MODELS[name](rng, DesignMatrix.of([np.arange(patients) % 2, rng.normal(size=patients)]))


@pytest.mark.parametrize("name", MODELS)
def test_the_score_is_the_slope_of_the_likelihood(name):
    model = build(name)
    at = model.start(np.array([0.4, -0.3]))
    slope = optimize.approx_fprime(at, lambda x: model.surface(x).log_likelihood, 1e-7)
    assert model.surface(at).score == approx(slope, abs=1e-4)
    assert model.scores(at, np.eye(len(at))[0]).sum() == approx(slope[0], abs=1e-4)


@pytest.mark.parametrize("name", ["cox", "ordinal"])
def test_the_information_is_the_slope_of_the_score(name):
    model = build(name)
    at = model.start(np.array([0.4, -0.3]))
    bend = optimize.approx_fprime(at, lambda x: model.surface(x).score, 1e-7)
    assert model.surface(at).information == approx(-bend, abs=1e-4)


def assert_profile_is_exact(model, within=5e-3):
    fit = model.fit()
    profile, others = Profile(model, fit), np.eye(len(fit.coefficients))[:, 1:]
    effects = profile.estimate + profile.se * np.array([-4, -2.3, -0.7, 1.1, 3.9])
    starts = (model.start(np.eye(len(model.design))[0] * effect) for effect in effects)
    exact = [model.fit(start, others).log_likelihood - fit.log_likelihood for start in starts]
    assert profile.log(effects) == approx(exact, abs=within)


@pytest.mark.parametrize("patients", [60, 20_000])
@pytest.mark.parametrize("name", MODELS)
def test_the_profile_between_knots_matches_a_refit(name, patients):
    assert_profile_is_exact(build(name, patients))


def test_a_dispersion_of_0_returns_along_the_profile():
    count = np.array([18, 22, 20, 16, 24, 8, 12, 10, 13, 7])
    model = NegativeBinomial(count, np.ones(10), DesignMatrix.of([np.repeat([0.0, 1], 5)]))
    # A cubic rounds off the corner where it returns. Staying Poisson would miss by over 1.
    assert_profile_is_exact(model, within=0.03)


def test_a_fit_takes_one_blas_thread_and_gives_the_rest_back(monkeypatch):
    def threads():
        return {library["num_threads"] for library in threadpool_info() if "numpy" in library["filepath"]}

    monkeypatch.delenv("OPENBLAS_NUM_THREADS", raising=False)
    model, seen = build("cox"), set()
    surface = model.surface
    monkeypatch.setattr(model, "surface", lambda at: seen.update(threads()) or surface(at))
    with threadpool_limits(2):
        before = threads()
        model.fit()
        assert (seen - {1}, threads()) == (set(), before)


def test_a_large_inverse_matches_numpys():
    terms = np.random.default_rng(1).normal(size=(131, 400))
    assert invert(terms @ terms.T) == (approx(np.linalg.inv(terms @ terms.T)), 131)


def test_the_later_of_two_aliased_terms_is_dropped():
    inverse, rank = invert(np.array([[4.0, 2, 0], [2, 1, 0], [0, 0, 2]]))
    assert (inverse, rank) == (approx(np.diag([0.25, 0, 0.5])), 2)


@pytest.mark.parametrize(
    ("statistic", "df", "p"),
    [
        (3.84, 1, 0.0500435212487),
        (900, 1, 9.8134278543e-198),
        (0.5, 2, 0.778800783071),
        (60, 3, 5.87823072791e-13),
        (60, 59, 0.43924745666),
    ],
)
def test_the_chi_square_tail_matches_pchisq_in_r(statistic, df, p):
    assert chi_square_tail(statistic, df) == approx(p, 1e-9, 0)
    assert chi_square_tail(-1e-12, df) == 1
    assert math.isnan(chi_square_tail(1, 0))
