"""Imputation from the mixed model, against conditional means and Rubin's rules worked out directly."""

from dataclasses import replace
from itertools import islice

import numpy as np
import pytest
from pytest import approx
from repeated.simulate import WEEKS, wide
from scipy.stats import t

import betweenarms as ba
from betweenarms.analysis.replication import MultipleImputation
from betweenarms.models.mixed.completion import completions
from betweenarms.models.mixed.model import MixedModel, unwrapped

PEOPLE = wide()
TRIAL = ba.Trial(PEOPLE, id="id", arm="arm", control="Placebo")
PAIN = ba.LongitudinalContinuous(
    "Pain", outcome={week: f"y{week}" for week in WEEKS}, baseline="before", better="lower", sandwich=False
)
VALUES, TREATED = PEOPLE[list(PAIN.outcome.values())].to_numpy(), (PEOPLE.arm == "Active").to_numpy()
X = np.column_stack([TREATED, np.ones(len(PEOPLE)), PEOPLE.before])


def conditional_means(assumption, model):
    """Fill in one patient at a time: first the gaps, and then the visits after the last."""
    covariance, means = (
        model.fit.between_visits,
        model.centres + model.scale * model.fit.patterns.means(model.fit.coefficients),
    )
    effects = np.array([model.at_visit(visit, sandwich=False).estimate for visit in range(4)])

    def fill(y, mean, wanted):
        known = ~np.isnan(y)
        slopes = covariance[np.ix_(wanted, known)] @ np.linalg.inv(covariance[np.ix_(known, known)])
        y[wanted] = mean[wanted] + slopes @ (y - mean)[known]

    filled = VALUES.copy()
    for y, mean, treated in zip(filled, means, TREATED, strict=True):
        last, control = max(np.flatnonzero(~np.isnan(y)), default=-1), mean - treated * effects
        after = np.arange(4) > last
        fill(y, mean, np.isnan(y) & ~after)
        assumed = {
            "at-random": mean,
            "jump-to-reference": np.where(after, control, mean),
            "copy-reference": control,
            "copy-increments": np.where(after, control + (last >= 0) * (mean - control)[last], mean),
        }
        fill(y, assumed[assumption], after)
    return filled


@pytest.mark.parametrize("assumption", ["jump-to-reference", "copy-reference", "copy-increments"])
def test_each_assumption_moves_the_effect_as_it_moves_the_conditional_means(assumption):
    """The assumptions share their random draws, so their differences have little Monte Carlo error."""
    model = unwrapped(TRIAL.compare(PAIN).fitted.estimates)
    expected, ours = [], []
    for assume in ("at-random", assumption):
        expected.append(np.linalg.lstsq(X, conditional_means(assume, model)[:, -1])[0][0])
        ours.append(TRIAL.compare(PAIN, impute={"assume": assume, "imputations": 200}).effect.estimate)
    assert ours[0] == approx(expected[0], abs=0.09)
    assert np.diff(ours) == approx(np.diff(expected), abs=0.025)


@pytest.mark.parametrize("sandwich", [False, True])
def test_rubins_rules_and_the_tipping_point_against_each_completed_set(sandwich):
    result = TRIAL.compare(PAIN, impute={"assume": "at-random", "imputations": 12}, sandwich=sandwich)
    model = MixedModel(["unstructured"]).fit(result.sample.outcome, result.fitted.estimates.design)
    sets = np.array([values[:, -1] for values in islice(completions(model, "at-random", 1), 12)])
    assert np.nanmax(np.abs(sets - VALUES[:, -1])) < 1e-9

    plain = ba.Continuous("Pain", outcome="y", baseline="before", better="lower", sandwich=sandwich)

    def limits(shift):
        shifted = sets + shift * TREATED * np.isnan(VALUES[:, -1])
        fits = [TRIAL.but(data=PEOPLE.assign(y=y)).compare(plain).wald for y in shifted]
        between = np.var([fit.estimate for fit in fits], ddof=1) * 13 / 12
        total = between + np.mean([fit.se**2 for fit in fits])
        lost, df = between / total, fits[0].df
        df = 1 / (lost**2 / 11 + (df + 3) / ((df + 1) * df * (1 - lost)))
        return t.interval(0.95, df, np.mean([fit.estimate for fit in fits]), np.sqrt(total))

    assert (result.effect.lower, result.effect.upper) == approx(limits(0))

    class Completed(MultipleImputation):
        def samples(self, randomized):
            return [replace(randomized, outcome=replace(randomized.outcome, value=y)) for y in sets]

    replicated = replace(
        TRIAL.but(data=PEOPLE.assign(y=VALUES[:, -1])).compare(plain), replication=Completed()
    )
    assert (replicated.effect.lower, replicated.effect.upper) == approx(limits(0))
    (tipping,) = (row for row in result.rows() if row.measure.name == "tipping_point")
    assert limits(tipping.estimate)[1] == approx(0, abs=1e-8)


def test_by_default_it_agrees_with_the_model_to_within_a_small_monte_carlo_error():
    model, imputed = TRIAL.compare(PAIN), TRIAL.compare(PAIN, impute="at-random")
    assert unwrapped(imputed.fitted.estimates).monte_carlo_error < 0.02
    assert imputed.wald.estimate == approx(model.wald.estimate, abs=0.06 * model.wald.se)
    assert imputed.wald.se == approx(model.wald.se, rel=0.04)
    assert (model.missing, imputed.missing) == ([1, 0], [0, 0])


def test_the_seed_decides_the_draws():
    effects = [
        TRIAL.compare(PAIN, impute=ba.Imputation("at-random", imputations=5, seed=seed)).effect
        for seed in (1, 1, 2)
    ]
    assert effects[0] == effects[1] != effects[2]


def test_subgroups_are_imputed_with_their_own_effects():
    apart = PEOPLE.assign(y12=PEOPLE.y12 - 20 * TREATED * (PEOPLE.sex == "Male"))
    results = [
        TRIAL.but(data=apart).compare(PAIN, impute=impute)
        for impute in (None, {"assume": "at-random", "imputations": 100})
    ]
    model, imputed = (result.subgroups("sex").variables[0] for result in results)
    assert [row.effect.estimate for row in imputed.levels] == approx(
        [row.effect.estimate for row in model.levels], abs=0.25
    )
    assert imputed.interaction < 1e-6
