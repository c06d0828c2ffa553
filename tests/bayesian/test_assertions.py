"""Compound probabilities, against a bootstrap and against normal theory."""

import math

import numpy as np
import pandas as pd
import pytest
from longitudinal import simulate
from pytest import approx
from scipy.stats import multivariate_normal, norm

from betweenarms.analysis.assertions import Assertion
from betweenarms.analysis.published import Published
from betweenarms.analysis.tabular import distinct
from betweenarms.analysis.trial import Trial
from betweenarms.endpoints.binary import Binary
from betweenarms.endpoints.continuous import Continuous
from betweenarms.endpoints.survival.endpoint import TimeToEvent
from betweenarms.errors import InputError


def patients(size=800, seed=3):
    """One illness drives a score (higher is better), a failure and a time to death."""
    rng, treated = np.random.default_rng(seed), np.arange(size) % 2
    illness = rng.normal(size=size) - 0.05 * treated
    noisy = illness + rng.normal(0, 0.2, (3, size))
    return pd.DataFrame(
        {
            "arm": treated,
            "score": np.where(rng.random(size) < 0.05, np.nan, -noisy[0]),
            "failed": (noisy[1] > 0) * 1,
            "time": np.exp(-noisy[2]),
            "died": 1,
            "other": rng.normal(size=size),
            "rare": 0,
        }
    )


FRAME = patients()
TRIAL = Trial(FRAME, arm="arm", control=0)
RESULTS = score, failure, death, other, rare = [
    TRIAL.compare(Continuous("Score", outcome="score", better="higher", equivalence=(-0.1, 0.15))),
    TRIAL.compare(Binary("Failure", outcome="failed", better="lower", margin=1.1)),
    TRIAL.compare(TimeToEvent("Death", time="time", event="died", better="lower")),
    TRIAL.compare(Continuous("Other", outcome="other", better="lower")),
    TRIAL.compare(Binary("Rare", outcome="rare", better="lower")),
]


def chance(**keys):
    return Assertion("It", **keys).assess(RESULTS).probability


def test_compound_probabilities_agree_with_a_bootstrap():
    rng, means = np.random.default_rng(0), []
    for _, arm in FRAME.groupby("arm"):
        rows = rng.integers(len(arm), size=(10_000, len(arm)))
        # A jitter of one patient's width stops the resampled risks from tying.
        risk = arm.failed.to_numpy()[rows].mean(axis=1) + rng.uniform(-0.5, 0.5, 10_000) / len(arm)
        means.append([np.nanmean(arm.score.to_numpy()[rows], axis=1), np.log(risk / (1 - risk))])
    gain, log_odds = np.subtract(means[1], means[0])
    both = Assertion("Both", all=["Score", "Failure"]).assess(RESULTS)
    assert both.correlation[0, 1] == approx(np.corrcoef(gain, log_odds)[0, 1], abs=0.02)
    assert both.correlation[0, 1] < -0.7
    assert both.probability == approx(np.mean((gain > 0) & (log_odds < 0)), abs=0.015)
    assert both.probability > both.chances[1] * both.chances[2] + 0.06
    inner = {
        "all": [{"endpoint": "Failure", "shows": "non-inferior"}, {"endpoint": "Score", "better_than": 0.05}]
    }
    resampled = (log_odds < 0) | (log_odds < math.log(1.1)) & (gain > 0.05)
    assert chance(any=["Failure", inner]) == approx(resampled.mean(), abs=0.015)
    assert chance(any=["Score", "Failure"]) == approx(np.mean((gain > 0) | (log_odds < 0)), abs=0.015)


def test_at_least_two_of_three_is_a_sum_of_normal_orthants():
    found = Assertion("Two", at_least=2, of=["Score", "Failure", "Death"]).assess(RESULTS)
    z, correlation = norm.ppf(found.chances[1:]), found.correlation * np.outer([-1, 1, 1], [-1, 1, 1])

    def orthant(*which):
        return multivariate_normal(cov=correlation[np.ix_(which, which)], seed=0).cdf(z[list(which)])

    assert found.probability == approx(
        orthant(0, 1) + orthant(0, 2) + orthant(1, 2) - 2 * orthant(0, 1, 2), abs=0.003
    )
    assert correlation.min() > 0.55  # The Cox model sorts its patients, and their pulls must be put back.


def test_a_prior_on_one_endpoint_bears_on_another_through_the_joint_likelihood():
    doubt = {"name": "Doubt", "center": 0, "sd": 0.02}
    data = Trial(FRAME.assign(echo=FRAME.other + np.cos(FRAME.index) / 2), arm="arm", control=0)
    pair = [
        data.compare(Continuous(name, outcome=name, better="higher", priors=prior))
        for name, prior in (("other", doubt), ("echo", "flat"))
    ]
    found = Assertion("Both", all=["other", "echo"]).assess(pair)
    estimates, errors = np.transpose([(result.wald.estimate, result.wald.se) for result in pair])
    information = np.linalg.inv(found.correlation * np.outer(errors, errors))
    covariance = np.linalg.inv(information + np.diag([0.02**-2, 0]))
    mean = covariance @ information @ estimates
    assert found.probability == approx(multivariate_normal(-mean, covariance, seed=0).cdf([0, 0]), abs=0.003)
    assert found.chances[1:] == approx(norm.cdf(mean / np.sqrt(covariance.diagonal())), abs=0.003)
    assert abs(found.chances[2] - pair[1].posterior()[0].benefit) > 0.03


def test_one_endpoint_alone_has_its_own_posterior():
    assert chance(endpoint="Death") == approx(death.posterior()["skeptical"].benefit, abs=1e-5)
    assert chance(endpoint="Death", prior="flat", shows="harm") == approx(
        death.posterior()["flat"].harm, abs=1e-5
    )
    assert chance(all=[{"endpoint": "Score", "shows": "similar"}]) == approx(
        score.posterior()[0].between(-0.1, 0.15), abs=1e-5
    )


def test_claims_on_one_endpoint_follow_logic():
    assert chance(all=["Failure", {"endpoint": "Failure", "shows": "harm"}]) == 0
    assert chance(all=["Failure", {"endpoint": "Failure", "shows": "non-inferior"}]) == approx(
        failure.posterior()[0].benefit, abs=1e-5
    )


def test_it_is_reproducible_in_any_order_and_barely_moved_by_the_seed():
    first = chance(all=["Score", "Death"])
    assert chance(all=["Death", "Score"]) == first
    assert 0 < abs(chance(all=["Score", "Death"], seed=2) - first) < 0.004


def test_a_longitudinal_endpoint_is_correlated_through_its_patients():
    frame = simulate.visits(300, 5)
    frame["home"] = frame.id.map(frame.groupby("id").state.last() == "home")
    trial = simulate.trial(frame)
    results = [
        trial.compare(simulate.DAILY),
        trial.compare(Binary("Home", outcome="home", better="higher", where={"day": 1})),
    ]
    assert Assertion("Both", all=["Daily state", "Home"]).assess(results).correlation[0, 1] < -0.5


def test_an_effect_that_cannot_be_estimated_leaves_the_whole_unknown():
    found = Assertion("It", any=["Rare", {"all": ["Score", "Death"]}]).assess(RESULTS)
    assert found.rows()[0].record()["estimate"] is None
    assert found.chances[2] == chance(all=["Score", "Death"])


def test_each_treatment_has_its_own_rows():
    trial = Trial(FRAME.assign(arm=np.arange(len(FRAME)) % 3), arm="arm", control=0)
    results = [*trial.compare_each(score.endpoint), *trial.compare_each(failure.endpoint)]
    assertion = Assertion("It", any=["Failure", {"all": ["Failure", "Score"]}])
    first, second = assertion.assess_each(results)
    rows = first.rows() + second.rows()
    assert len(distinct(rows)) == len(rows) == 8
    assert assertion.but(treatment=2).assess(results).probability == second.probability != first.probability
    with pytest.raises(InputError, match="several treatments"):
        assertion.assess(results)
    with pytest.raises(InputError, match="same patients"):
        assertion.assess([score, results[2]])


def nested(depth):
    return {"all": ["Score", nested(depth - 1)]} if depth else "Death"


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"all": ["Score", "Deth"]}, 'Did you mean "Death"'),
        ({"all": ["Score > 0 and __import__('os')"]}, "is not an endpoint"),
        ({"all": ["Score"], "any": ["Death"]}, "exactly one of"),
        ({"at_least": 3, "of": ["Score", "Death"]}, "cannot exceed"),
        ({"at_least": 2, "of": ["Score", {"endpoint": "Score", "shows": "benefit"}]}, "listed twice"),
        ({"any": [{"endpoint": "Death", "shows": "non-inferior"}]}, "no `margin`"),
        ({"any": [{"endpoint": "Death", "shows": "similar"}]}, "no `equivalence`"),
        ({"any": [{"endpoint": "Death", "better_than": -1}]}, "above 0"),
        ({"any": [{"endpoint": "Death", "show": "harm"}]}, 'Did you mean "shows"'),
        ({"all": ["Score", "Death"], "prior": "skeptical"}, 'no prior "skeptical"'),
        ({"all": ["Score", "Paper"]}, "no patients"),
        (nested(300), "nested 6 deep"),
    ],
    ids=lambda given: given if isinstance(given, str) else "",
)
def test_refusals(keys, message):
    paper = Published("Paper", measure="hazard_ratio", estimate=0.7, lower=0.5, upper=0.9, better="lower")
    with pytest.raises(InputError, match=message):
        Assertion("It", **keys).assess([*RESULTS, paper])
