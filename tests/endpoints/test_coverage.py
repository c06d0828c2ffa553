"""Seeded simulations. Each bound is three Monte Carlo standard errors from the nominal level."""

import math

import numpy as np
import pandas as pd
import pytest
from endpoints.trials import EFFECT, ENDPOINTS, compare, patients
from pytest import approx
from scipy.special import expit

from betweenarms.analysis.trial import Trial
from betweenarms.endpoints.survival.curves import Curves
from betweenarms.models.product_limit import Curve

TRIALS, SIZE = 500, 160


def nominal(trials):
    return approx(0.95, abs=3 * math.sqrt(0.95 * 0.05 / trials))


def repeated(kind):
    """Each trial is a population of one large file, which is read only once."""
    data = patients(TRIALS * SIZE, seed=7)
    everyone = Trial(data, arm="arm", control=0).compare(ENDPOINTS[kind], adjust=["x"]).randomized
    samples = (everyone.take(rows).analysed() for rows in np.arange(len(data)).reshape(TRIALS, SIZE))
    return [(sample, sample.primary()) for sample in samples]


def share_covering(rows, truth):
    return np.mean([row.lower <= truth <= row.upper for row in rows])


@pytest.mark.parametrize("kind", ENDPOINTS)
def test_the_primary_interval_covers(kind):
    effects = [fitted.effect() for _, fitted in repeated(kind)]
    assert share_covering(effects, ENDPOINTS[kind].main.natural(EFFECT)) == nominal(TRIALS)


def test_the_standardized_risk_difference_covers():
    x, weights = np.polynomial.hermite_e.hermegauss(40)
    truth = np.average(expit(EFFECT + 0.7 * x) - expit(0.7 * x), weights=weights)
    rows = [row for sample, _ in repeated("binary") for row in sample.summary().rows]
    standardized = [row for row in rows if row.measure.name == "standardized_risk_difference"]
    assert share_covering(standardized, truth) == nominal(TRIALS)


def test_the_simultaneous_band_covers_where_the_pointwise_one_does_not():
    rng, trials, errors = np.random.default_rng(11), 250, []
    for _ in range(trials):
        deaths, censoring = np.ceil(rng.exponential([[20], [40]], (2, 150))), rng.integers(10, 60, (2, 150))
        control, treatment = map(Curve.fit, np.minimum(deaths, censoring), deaths <= censoring)
        curves, times = Curves(control, treatment, 0.95, competing=False), np.arange(1.0, 26)
        difference, se = curves.difference(times)
        worst = np.max(np.abs(difference - np.exp(-times / 40) + np.exp(-times / 20)) / se)
        errors.append([worst / curves.critical(band, 25) for band in ("simultaneous", "pointwise")])
    simultaneous, pointwise = np.mean(np.array(errors) <= 1, axis=0)
    assert simultaneous == nominal(trials)
    assert pointwise < 0.8
    assert curves.critical("simultaneous", 25) == curves.critical("simultaneous", 25)


def test_concordance_is_close_to_a_power_of_the_odds_ratio():
    quantiles = np.log(1 / np.linspace(0.00025, 0.99975, 2000) - 1)
    for ratio in (0.3, 1.5, 4):
        grade = np.digitize(np.r_[quantiles, quantiles + math.log(ratio)], np.linspace(-4, 4, 19))
        result = compare({"arm": np.repeat([0, 1], 2000), "grade": grade}, "ordinal", levels=list(range(20)))
        assert result.effect.estimate == approx(ratio, rel=0.01)
        assert result.summary.absolute.estimate == approx(ratio**0.66 / (1 + ratio**0.66), abs=0.005)


def test_the_hazard_ratio_is_followed_through_a_reversal():
    rng, treated = np.random.default_rng(5), np.arange(6000) % 2
    early, late = rng.exponential(1 / np.where(treated, [[1.5], [1 / 1.5]], 1))
    data = pd.DataFrame({"arm": treated, "time": np.where(early < 0.6, early, 0.6 + late), "died": 1})
    diagnostics = compare(data, "survival").diagnostics
    course = diagnostics.course
    errors = np.log(course.estimate / np.where(course.at < 0.6, 1.5, 1 / 1.5))
    standard_errors = np.log(course.upper / course.estimate) / 1.96
    assert np.abs(errors / standard_errors)[[0, 5, -6, -1]].max() < 3
    assert course.upper[-1] < 1 < course.lower[0]
    assert diagnostics.broken_assumption.measure.name == "proportional_hazards"
