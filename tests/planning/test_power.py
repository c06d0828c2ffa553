import json
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from endpoints.trials import compare
from scipy.stats import binom

from betweenarms.errors import InputError
from betweenarms.planning.design.design import Design

R = json.loads(Path(__file__).with_name("reference.json").read_text())
LEVELS = [0.1, 0.3, 0.2, 0.25, 0.15]


def test_published_sizes_for_a_precision():
    assert round(Design(type="time-to-event").precision(1.2).size) == 462
    assert round(Design(type="continuous", sd=1, better="lower").precision(0.2).size) == 384


def test_size_for_an_odds_ratio_gives_woolfs_interval_that_width():
    size = Design(type="binary", risk=0.2, better="lower", allocation=2, level=0.9).precision(1.3).size
    cells = np.outer([size / 3, 2 * size / 3], [0.2, 0.8])
    assert np.exp(1.6448536 * np.sqrt(np.sum(1 / cells))) == pytest.approx(1.3)


@pytest.mark.parametrize(("patients", "effect", "power"), R["continuous"])
def test_continuous_power_matches_r(patients, effect, power):
    design = Design(type="continuous", sd=10, patients=patients, better="higher")
    assert design.power().at(effect) == pytest.approx(power, abs=1e-4)


@pytest.mark.parametrize(("patients", "risk", "effect", "power"), R["binary"])
def test_binary_power_is_close_to_r(patients, risk, effect, power):
    design = Design(type="binary", risk=risk, patients=patients, better="lower", textbook=True)
    assert design.power().at(effect) == pytest.approx(power, abs=0.003)


@pytest.mark.parametrize(("patients", "effect", "power"), R["ordinal"])
def test_ordinal_power_is_close_to_whiteheads(patients, effect, power):
    design = Design(type="ordinal", proportions=LEVELS, patients=patients, better="higher", textbook=True)
    assert design.power().at(effect) == pytest.approx(power, abs=0.003)


def test_schoenfelds_events():
    # 4 (1.95996 + 1.28155)^2 / log(0.75)^2 = 507.8
    power = Design(type="time-to-event", events=508, textbook=True).power()
    assert power.detectable[0.9] == pytest.approx(0.75, abs=1e-4)
    assert power.at([1, 0.75]) == pytest.approx([0.025, 0.9], abs=1e-3)


@pytest.mark.parametrize("better", ["lower", "higher"])
def test_binary_power_is_the_chance_of_the_analysis_own_verdict(better):
    """Every table of 9 treated patients and 6 controls is analysed, so both Wald and Firth have a say."""
    effect, expected = (0.05 if better == "lower" else 20), 0
    for control, treated in product(range(7), range(10)):
        data = {"arm": [0] * 6 + [1] * 9, "failed": np.r_[np.arange(6) < control, np.arange(9) < treated]}
        if compare(data, "binary", better=better).effect.verdict == "benefit":
            expected += binom.pmf(control, 6, 0.5) * binom.pmf(treated, 9, effect / (1 + effect))
    design = Design(type="binary", risk=0.5, patients=15, allocation=1.5, better=better)
    assert design.power().at(effect) == pytest.approx(expected)


def test_power_with_few_events_is_that_of_simulated_analyses():
    rng, arm, shown = np.random.default_rng(1), np.arange(400) % 2, []
    for times in rng.exponential(1 + 9 * arm, (200, 400)):
        end = np.sort(times)[7]
        data = {"arm": arm, "time": np.minimum(times, end), "died": times <= end}
        shown.append(compare(data, "survival").effect.upper < 1)
    design = Design(type="time-to-event", events=8, patients=400)
    assert design.power().at(0.1) == pytest.approx(np.mean(shown), abs=0.1)
    assert design.but(textbook=True).power().at(0.1) > np.mean(shown) + 0.3


def test_a_power_that_no_effect_reaches_is_not_given():
    power = Design(type="binary", risk=0.02, patients=100, better="lower").power()
    assert np.isnan(list(power.detectable.values())).all()
    assert np.isfinite(power.curve(0.01, 2)).all()


@pytest.mark.parametrize(
    "keys",
    [
        {"type": "binary", "risk": 0.3, "effects": 0.6, "allocation": 2},
        {"type": "ordinal", "proportions": LEVELS, "effects": 0.7},
        {"type": "continuous", "sd": 10, "effects": -2, "allocation": 0.5},
        {
            "type": "time-to-event",
            "events": 300,
            "median": 12,
            "accrual": 24,
            "effects": 0.75,
        },
    ],
    ids=lambda keys: keys["type"],
)
def test_one_look_under_a_flat_prior_has_the_formulas_power(keys):
    design = Design(**keys, patients=600, better="lower", prior="flat", efficacy=0.975, trials=4000)
    for scenario in design.simulate().scenarios:
        chance = scenario.chances["efficacy"]
        assert design.power().at(scenario.effect) == pytest.approx(chance.estimate, abs=3.5 * chance.error)


@pytest.mark.parametrize("patients", [4, 60, 600, 1_000_000])
def test_default_effects_are_distinct_and_run_from_harm_to_benefit(patients):
    for keys in ({"type": "binary", "risk": 0.3}, {"type": "continuous", "sd": 0.02}):
        design = Design(**keys, patients=patients, better="higher")
        assert len(design.true_effects) == 8
        assert design.true_effects[2] == design.main.null


BINARY = {"type": "binary", "risk": 0.3, "patients": 600, "better": "lower"}
RULE = {"efficacy": 0.95}


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"risk": None}, "needs `risk`"),
        ({"better": None}, "needs `better`"),
        ({"sd": 3}, "`sd` does not apply"),
        ({"data": "trial.csv"}, "not a known key"),
        ({"within": 0.2}, "above 1"),
        ({"effects": [-0.3]}, "between 0.001 and 1000"),
        ({"looks": 3}, "needs a rule"),
        ({"futility": 0.9}, "Give both"),
        ({"futility": 0.9, "worthwhile": 1.2}, "not a benefit"),
        ({"efficacy": 95}, "0.99999"),
        (RULE | {"prior": "winners-curse"}, "from look to look"),
        (RULE | {"design_prior": "flat"}, "design_prior"),
        (RULE | {"design_prior": {"name": "Vague", "center": 1, "sd": 100}}, "Narrow it"),
        (RULE | {"looks": [300, 200]}, "keep rising"),
        (RULE | {"looks": [300, 700]}, "keep rising"),
        (RULE | {"looks": [4], "allocation": 10}, "under 2"),
        (RULE | {"trials": 10**9}, "1000000"),
        (RULE | {"patients": 10**9}, "1000000"),
        (RULE | {"trials": 10**6, "looks": 100}, "over the limit"),
        (RULE | {"type": "time-to-event", "better": "lower", "risk": None, "events": 100}, "needs `median`"),
        (
            {"type": "time-to-event", "better": "lower", "risk": None, "events": 700},
            "more `events` than `patients`",
        ),
        ({"type": "ordinal", "risk": None, "proportions": [0.2, 0.3]}, "add up to 0.5"),
        (RULE | {"type": "continuous", "risk": None, "sd": 1, "prior": "skeptical"}, "ratios only"),
    ],
)
def test_faults_are_refused(keys, message):
    with pytest.raises(InputError, match=message):
        Design(**BINARY | keys)
