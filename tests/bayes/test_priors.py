import math

import numpy as np
import pytest
from pytest import approx
from scipy.special import ndtr, stdtrit

from betweenarms.bayes.posterior import Posterior
from betweenarms.bayes.priors import Mixture, Prior, overturning_sd, resolve
from betweenarms.bayes.shrinkage import shrink
from betweenarms.errors import InputError
from betweenarms.models.likelihoods import WaldLikelihood

Z = 1.959963984540054


def normal(mean, sd):
    return Mixture("normal", ((1, mean, sd),))


def test_the_skeptic_gives_a_halving_one_chance_in_forty():
    ((_, mean, sd),) = resolve("skeptical", ratio=True).components
    assert (mean, ndtr(math.log(0.5) / sd)) == approx((0, 0.025))


@pytest.mark.parametrize(
    ("keys", "ratio", "mean", "sd"),
    [
        ({"center": 0.7, "sd": 0.2}, True, math.log(0.7), 0.2),
        ({"center": -3, "sd": 2}, False, -3, 2),
        ({"center": 0.7, "beyond": 1, "probability": 0.025}, True, math.log(0.7), -math.log(0.7) / Z),
        ({"center": 0, "beyond": -5, "probability": 0.1}, False, 0, 5 / 1.2815516),
        ({"estimate": 0.5, "lower": 0.25, "upper": 1}, True, math.log(0.5), math.log(2) / Z),
        ({"estimate": 2, "lower": 1, "upper": 3, "discount": 0.75}, False, 2, 2 / Z),
        ({"estimate": 2, "lower": 1, "upper": 3, "reported_level": 0.9}, False, 2, 1 / 1.6448536),
    ],
)
def test_each_form_of_prior(keys, ratio, mean, sd):
    assert Prior("Mine", **keys).components(ratio) == (approx((1, mean, sd)),)


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"center": 1}, "needs `center` and `sd`"),
        ({"center": 1, "sd": 1, "discount": 0.5}, "needs `center` and `sd`"),
        ({"center": 1, "beyond": 1, "probability": 0.1}, "Move it into the tail"),
        ({"estimate": 3, "lower": 1, "upper": 2}, "between `lower` and `upper`"),
        ({"center": 0, "sd": 1}, "Give it as a ratio"),
    ],
)
def test_a_faulty_prior_is_refused(keys, words):
    with pytest.raises(InputError, match=words):
        Prior("Mine", **keys).components(ratio=True)


def test_a_difference_has_no_default_skeptic():
    with pytest.raises(InputError, match="ratios only"):
        resolve("skeptical", ratio=False)


@pytest.mark.parametrize(("mean", "sd"), [(0, 1), (0, 1e-6), (0, 1e6), (40, 0.5)])
def test_a_normal_prior_gives_the_conjugate_posterior(mean, sd):
    variance = 1 / (1 / sd**2 + 1 / 0.5**2)
    centre = variance * (mean / sd**2 + 2 / 0.5**2)
    interval = Posterior(normal(mean, sd), WaldLikelihood(2, 0.5)).interval(0.95)
    assert (interval - centre) / math.sqrt(variance) == approx([0, -Z, Z], abs=1e-3)


def test_a_mixture_is_reweighted_by_how_well_each_part_predicted():
    parts = [Prior("Spike", center=0, sd=0.01, weight=3), Prior("Slab", center=1, sd=2)]
    posterior = Posterior(resolve(Prior("Both", mixture=parts), ratio=False), WaldLikelihood(1.5, 0.5))
    means, variances = np.array([0, 1]), np.array([0.01, 2]) ** 2
    total = variances + 0.25
    weights = [3, 1] * np.exp(-((1.5 - means) ** 2) / total / 2) / np.sqrt(total)
    centres, sds = means + variances / total * (1.5 - means), np.sqrt(variances * 0.25 / total)
    for effect in (0, 0.02, 1):
        expected = np.average(ndtr((effect - centres) / sds), weights=weights)
        assert posterior.below(effect) == approx(expected, abs=1e-4)


@pytest.mark.parametrize("df", [1, 2, 5, 30])
def test_a_flat_prior_gives_back_the_t_interval(df):
    half = stdtrit(df, 0.975)
    posterior = Posterior(Mixture("flat"), WaldLikelihood(0, 1, df))
    assert posterior.interval(0.95) == approx([0, -half, half], rel=1e-2, abs=1e-6)


def test_the_overturning_prior_brings_the_interval_to_no_effect():
    prior = normal(0, overturning_sd(-0.6, 0.2, 0.95))
    assert Posterior(prior, WaldLikelihood(-0.6, 0.2)).interval(0.95)[2] == approx(0, abs=1e-4)
    assert math.isnan(overturning_sd(-0.3, 0.2, 0.95))


def test_a_tight_scale_pools_the_levels_and_a_lone_level_stays():
    pooled = shrink(np.array([0.0, 1]), np.array([1.0, 1]), 1e-3, 0.95)
    assert pooled == approx(np.tile(0.5 + np.array([0, -Z, Z]) / math.sqrt(2), (2, 1)), abs=1e-3)
    assert shrink(np.array([0.3]), np.array([0.1]), 0.5, 0.95)[0] == approx(
        0.3 + 0.1 * np.array([0, -Z, Z]), 1e-4
    )
