"""The likelihood across missed visits against an enumeration of every path, and how deaths are read."""

from itertools import product

import numpy as np
import pytest
from longitudinal import wrong_models as trials
from longitudinal.simulate import DAILY, STATES, trial, visits, written
from longitudinal.wrong_models import Scenario
from pytest import approx
from scipy.special import expit

from betweenarms.endpoints.longitudinal.transitions import Transitions
from betweenarms.models import gaps

DEAD = 3
WHOLE = visits(60, 4, seed=3)
WITH_DEAD = WHOLE.pivot(index="id", columns="day", values="state").fillna("dead")
PEOPLE = WHOLE.drop_duplicates("id").set_index("id")[["arm", "age", "day0"]]


def with_holes(dead_miss_too):
    """A third of the states are missing, some baselines among them, and some patients drop out."""
    rng, states = np.random.default_rng(4), np.c_[PEOPLE.day0, WITH_DEAD]
    states[:12, 2:] = "dead"
    missing = (rng.random(states.shape) < [0.1, 0.3, 0.3, 0.3, 0.3]) & (dead_miss_too | (states != "dead"))
    missing[-6:, 2:] = True
    patient, day = np.nonzero(~missing)
    frame = PEOPLE.loc[patient, ["arm", "age"]].assign(day=day, state=states[patient, day])
    return frame.reset_index()


def enumerated(model, coefficients, histories):
    """Each patient's log-likelihood, by adding up every path that agrees with their records."""
    terms, data, logs = len(model.design), histories._at_visits, []
    covariates = coefficients[1:terms] @ model.design.dense[1:]
    cuts = np.array([[model.cuts(arm, visit) @ coefficients for visit in range(4)] for arm in (0, 1)])
    for states, arm, shift in zip(histories.states, model.design.dense[0], covariates, strict=True):
        moves = np.diff(expit(cuts[int(arm)] - shift), prepend=0, append=1)
        moves[:, DEAD] = np.eye(4)[DEAD]
        last, total = np.flatnonzero(states >= 0).max(), 0
        for path in product(*([state] if state >= 0 else range(4) for state in states)):
            chance = moves[range(4), path[:-1], path[1:]].prod()
            chance *= data.baseline[path[0]] if states[0] < 0 else 1
            if data.deaths.on_time and DEAD in path and states[path.index(DEAD)] != DEAD:
                chance *= data.deaths.unrecorded[4 - last] if path.index(DEAD) > last else 0
            total += chance
        logs.append(np.log(total))
    return np.array(logs)


@pytest.mark.parametrize("dead_miss_too", [False, True])
def test_the_likelihood_and_its_derivatives_match_an_enumeration(dead_miss_too, monkeypatch):
    monkeypatch.setattr(gaps, "_BLOCK_ENTRIES", 2000)
    result = trial(with_holes(dead_miss_too)).compare(DAILY, baseline=None, adjust="age")
    histories = result.sample.outcome
    assert histories.deaths_on_time != dead_miss_too
    model = Transitions(histories._at_visits, result.fitted.model.design, ["treatment-by-cut"])
    fit = model.fit()
    at, step = fit.coefficients, 1e-4 * np.random.default_rng(0).normal(size=len(fit.coefficients))
    below, here, above = (enumerated(model, at + sign * step, histories) for sign in (-1, 0, 1))
    assert fit.log_likelihood == approx(here.sum(), abs=1e-4)
    assert model.scores(at, step) == approx((above - below) / 2, abs=1e-9)
    assert (above - below).sum() == approx(0, abs=1e-8)
    assert step @ fit.information @ step == approx((2 * here - above - below).sum(), rel=1e-4)


@pytest.mark.parametrize(
    ("missing", "sentence"),
    [
        (trials.all_miss, "were missed like any others"),
        (trials.drop_out, "stopped attending for good count as lost"),
        (trials.miss_and_drop_out, "stopped attending for good count as lost"),
        (trials.traced, "holds too for patients who stopped attending"),
        (trials.living_miss, "recorded when it happens"),
    ],
)
def test_the_share_dead_is_that_of_the_complete_data(missing, sentence):
    """Analysing only consecutive visits, or misjudging how deaths were recorded, errs by 0.03 to 0.1."""
    whole, partial = (
        Scenario(trials.no_effect, pattern, 6000, 6).analyse(np.random.default_rng(0)).summary
        for pattern in (trials.complete, missing)
    )
    dead = [summary.occupancy.shares[:, -1, DEAD].mean() for summary in (whole, partial)]
    assert dead[1] == approx(dead[0], abs=0.01)
    assert sentence in " ".join(map(str, partial.remarks))


def test_every_record_is_used_and_missed_visits_are_counted_by_hand():
    result = trial(written("wwhwh", "ww.wh", "wvddd", "wh...", "v.d", "w....", ".whhw", "vvwvd")).compare(
        DAILY
    )
    assert result.summary.attendance == ((4 + 2 + 1 + 4, 1, 0), (3 + 1 + 0 + 4, 1 + 3 + 4, 0))
    assert [tally.patients for tally in result.arm_counts] == [4, 3]
    assert result.missing == [0, 1]


def test_a_visit_that_few_attend_is_kept_where_it_completes_the_schedule():
    frame = visits(200, 5).query("day != 2 or id < 8 or state == 'dead'")
    summary = trial(frame).compare(DAILY).summary
    assert list(summary.occupancy.times) == [1, 2, 3, 4, 5]
    assert sum(arm.used for arm in summary.attendance) == len(frame)
    assert summary.occupancy.shares.shape == (2, 5, len(STATES))
