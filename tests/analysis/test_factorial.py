"""Factorial trials: main effects, interactions and cells, against least squares and counts by hand."""

import json
import math

import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm

import betweenarms as ba

FACTORS = {"drug": "Placebo", "diet": "Usual"}
DEATH = ba.Binary("Death", outcome="died", better="lower")


@pytest.fixture(scope="module")
def frame():
    rng = np.random.default_rng(3)
    drug, diet = rng.choice(["Placebo", "Active"], 600), rng.choice(["Usual", "Low salt", "Vegan"], 600)
    both = (drug == "Active") & (diet == "Vegan")
    outcomes = {"y": rng.normal(size=600) - (drug == "Active"), "died": rng.random(600) < 0.3 + 0.4 * both}
    return pd.DataFrame({"drug": drug, "diet": diet, "site": rng.choice(["N", "S"], 600)} | outcomes)


def test_a_main_effect_is_adjusted_for_the_other_factor(frame):
    score = ba.Continuous("Y", outcome="y", better="lower")
    results = ba.Trial(frame, factors=FACTORS).compare_each(score)
    assert [(result.arms[1].name, result.arms[0].name) for result in results] == [
        ("Active", "Placebo"),
        ("Low salt", "Usual"),
        ("Vegan", "Usual"),
    ]
    design = np.c_[frame["drug"] == "Active", pd.get_dummies(frame["diet"])].astype(float)
    assert results[0].effect.estimate == pytest.approx(np.linalg.lstsq(design, frame["y"])[0][0])
    assert ba.Trial(frame, factors=FACTORS).compare(score, "Vegan").effect == results[2].effect


def test_an_interaction_is_the_ratio_of_odds_ratios_with_woolf_s_error(frame):
    effects = ba.Trial(frame, factors=FACTORS).factorial(DEATH)
    counts = frame.groupby(["diet", "drug", "died"]).size()
    odds = counts.xs(True, level="died") / counts.xs(False, level="died")
    ratios = odds.xs("Active", level="drug") / odds.xs("Placebo", level="drug")
    (interaction,) = effects.interactions
    assert {row.level: row.estimate for row in interaction.effects} == pytest.approx(ratios.to_dict())
    ratio, se = ratios["Vegan"] / ratios["Usual"], math.sqrt((1 / counts[["Usual", "Vegan"]]).sum())
    vegan = interaction.contrasts[1]
    assert (vegan.estimate, vegan.upper) == pytest.approx((ratio, ratio * math.exp(norm.isf(0.025) * se)))
    weights, logs = 1 / (1 / counts).groupby("diet").sum(), np.log(ratios)
    heterogeneity = (weights * (logs - (weights * logs).sum() / weights.sum()) ** 2).sum()
    assert interaction.test.p == pytest.approx(math.exp(-heterogeneity / 2))
    last = effects.cells[-1]
    assert (last.arms[1].name, last.effect.verdict) == ("Active + Vegan", None)
    assert last.effect.estimate == pytest.approx(odds["Vegan", "Active"] / odds["Usual", "Placebo"])


def test_a_report_counts_the_cells_and_warns_of_an_interaction(frame, tmp_path):
    trial = ba.Trial(frame, factors=FACTORS, where={"site": "N"})
    assert trial.randomized[0] == ((frame["drug"] == "Placebo") & (frame["diet"] == "Usual")).sum()
    endpoint = DEATH.but(omit=["posteriors", "individual_benefit"])
    report = ba.Report(trial=ba.Trial(frame, factors=FACTORS)).add(endpoint, ba.Flow())
    rows = json.loads(report.save(tmp_path / "results.json").read_text())["results"]
    allocated = {row["arm"]: row["estimate"] for row in rows if row["measure"] == "flow_allocated"}
    assert allocated == (frame["drug"] + " + " + frame["diet"]).value_counts().to_dict()
    assert "differs between the arms" in report.document.sections[0].blocks[0].caution


def test_a_blinded_trial_seals_every_factor(frame):
    with pytest.raises(ba.InputError, match=r"names the arms|holds the arms"):
        ba.Trial(frame, factors=FACTORS, blinded=True, baseline="diet")
    with pytest.raises(ba.InputError, match="names the arms"):
        ba.Trial(frame, factors=FACTORS, blinded=True, where={"diet": "Vegan"})


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"factors": {"drug": "Placebo"}}, "two or more"),
        ({"arm": "drug"}, "`arm` cannot go with `factors`"),
        ({"factors": FACTORS | {"diet": "Usul"}}, "Usual"),
        (
            {"where": {"died": True, "diet": ["Usual", "Vegan"]}, "factors": FACTORS | {"died": True}},
            "holds 1 arm",
        ),
        ({"levels": {"diet": {"Usual": "Usual", "Vegan": "Active", "Low salt": "Low"}}}, "tell them apart"),
    ],
)
def test_faulty_factors_are_refused(frame, keys, message):
    with pytest.raises(ba.InputError, match=message):
        ba.Trial(frame, **{"factors": FACTORS} | keys)


def test_an_empty_cell_is_refused(frame):
    with pytest.raises(ba.InputError, match=r'no patient is in "Active \+ Vegan"'):
        ba.Trial(frame.query("drug != 'Active' or diet != 'Vegan'"), factors=FACTORS)
