import lifelines
import numpy as np
import pandas as pd
import pytest
from endpoints.trials import compare, limits, patients, row
from pytest import approx

from betweenarms.errors import InputError
from betweenarms.external.lifelines import from_lifelines

DATA = patients()


def curves(**keys):
    arms = {"Placebo": DATA[DATA.arm == 0], "Drug": DATA[DATA.arm == 1]}
    return [
        lifelines.KaplanMeierFitter().fit(own.time, own.died, label=name, **keys)
        for name, own in arms.items()
    ]


def test_two_curves_give_the_comparison_of_their_patients():
    fitters = curves()
    result = from_lifelines(*fitters, milestones=[200])
    assert [arm.name for arm in result.arms] == ["Placebo", "Drug"]
    assert row(result, "survival", arm="Drug").estimate == approx(fitters[1].predict(200))
    assert limits(result.effect) == approx(limits(compare(DATA, "survival").effect))


def test_a_cox_term_is_read_at_the_fitters_own_level():
    fitter = lifelines.CoxPHFitter(alpha=0.1).fit(DATA[["arm", "x", "time", "died"]], "time", "died")
    ours, theirs = compare(DATA, "survival", adjust=["x"], level=0.9), from_lifelines(fitter, term="arm")
    assert (*limits(theirs.effect), theirs.effect.p) == approx(
        (*limits(ours.effect), ours.effect.p), rel=1e-3
    )
    with pytest.raises(InputError, match="Name the model's treatment term"):
        from_lifelines(fitter)


def test_other_fits_are_refused():
    for fitters in ([], curves()[:1], [lifelines.KaplanMeierFitter()] * 2, [lifelines.CoxPHFitter()]):
        with pytest.raises(InputError, match="takes two fitted"):
            from_lifelines(*fitters)
    for keys in ({"weights": [2] * 80}, {"entry": [0.5] * 80}):
        with pytest.raises(InputError, match="without weights or late entry"):
            from_lifelines(*curves(**keys))


def by_formula(formula):
    rng = np.random.default_rng(1)
    data = pd.DataFrame({"arm": ["Drug", "Placebo"] * 200, "age": rng.normal(60, 9, 400), "died": 1})
    data["treated"] = (data.arm == "Drug") * 1
    data["time"] = rng.exponential(1 + data.treated)
    return lifelines.CoxPHFitter().fit(data, "time", "died", formula=formula)


def test_a_factors_term_is_turned_to_treatment_against_control():
    fit, wanted = by_formula("arm"), from_lifelines(by_formula("treated"), term="treated").effect
    effect = from_lifelines(fit, term="arm[T.Placebo]", treatment="Drug", control="Placebo").effect
    assert (effect.estimate, effect.lower) == pytest.approx((wanted.estimate, wanted.lower))
    assert effect.verdict == "lower"
    with pytest.raises(InputError, match="treatment term"):
        from_lifelines(fit)
    with pytest.raises(InputError, match="either could be the control"):
        from_lifelines(fit, term="arm[T.Placebo]")


def test_a_treatment_that_interacts_has_no_one_effect():
    with pytest.raises(InputError, match='interaction "treated:age"'):
        from_lifelines(by_formula("treated * age"), term="treated")
