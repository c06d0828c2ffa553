"""The expected values are statsmodels' own intervals and P values, which the reader never looks at."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from statsmodels.miscmodels.ordinal_model import OrderedModel

import betweenarms as ba
from betweenarms.prose import methods
from betweenarms.prose.formatter import ResultFormatter

rng = np.random.default_rng(3)
DATA = pd.DataFrame({"arm": np.tile(["Drug", "Other", "Placebo"], 40), "site": np.arange(120) // 10})
DATA = DATA.assign(treated=(DATA.arm == "Drug") * 1, x=rng.normal(size=120), count=rng.poisson(2, 120))
DATA = DATA.assign(y=rng.normal(DATA.treated + DATA.site / 4), died=rng.binomial(1, 0.4, 120))
DATA = DATA.assign(time=rng.exponential(size=120))


def read(fit, **keys):
    return ba.from_statsmodels(fit, **{"term": "treated", "better": "lower"} | keys)


def ols(formula, data=DATA, **keys):
    return smf.ols(formula, data).fit(**keys)


def glm(family):
    return smf.glm("died ~ treated", DATA, family=family).fit()


FITS = {
    "mean_difference": [
        lambda: ols("y ~ treated + x"),
        lambda: ols("y ~ treated", cov_type="HC3"),
        lambda: ols("y ~ treated", cov_type="cluster", cov_kwds={"groups": DATA.site}, use_t=True),
        lambda: smf.mixedlm("y ~ treated", DATA, groups="site").fit(),
    ],
    "odds_ratio": [
        lambda: OrderedModel(DATA["count"], DATA[["treated"]], distr="logit").fit(method="bfgs", disp=False),
        lambda: smf.logit("died ~ treated + x", DATA).fit(disp=False),
        lambda: smf.gee("died ~ treated", "site", DATA, family=sm.families.Binomial()).fit(
            cov_type="bias_reduced"
        ),
    ],
    "risk_ratio": [lambda: glm(sm.families.Binomial(sm.families.links.Log()))],
    "rate_ratio": [
        lambda: smf.poisson("count ~ treated", DATA).fit(disp=False),
        lambda: smf.negativebinomial("I(count * died) ~ treated", DATA).fit(disp=False),
    ],
    "hazard_ratio": [lambda: smf.phreg("time ~ treated + x", DATA, status=DATA.died).fit()],
}


@pytest.mark.filterwarnings("ignore::statsmodels.tools.sm_exceptions.DomainWarning")
@pytest.mark.parametrize(("measure", "fit"), [(measure, fit) for measure in FITS for fit in FITS[measure]])
def test_the_interval_and_p_value_are_the_fit_s_own(measure, fit):
    fit = fit()
    effect, place = read(fit, level=0.9).effect, fit.model.exog_names.index("treated")
    wanted = np.r_[np.asarray(fit.params)[place], np.asarray(fit.conf_int(0.1))[place]]
    assert effect.measure.name == measure
    assert [effect.estimate, effect.lower, effect.upper] == pytest.approx(
        np.exp(wanted) if "ratio" in measure else wanted
    )
    assert effect.p == pytest.approx(np.asarray(fit.pvalues)[place])


@pytest.mark.parametrize(
    ("formula", "term"),
    [
        ("arm", "arm[T.Placebo]"),
        ("0 + arm", "arm[Drug]"),
        (
            "C(arm, levels=['Other', 'Drug', 'Placebo'])",
            "C(arm, levels=['Other', 'Drug', 'Placebo'])[T.Drug]",
        ),
        ("arm_Placebo + arm_Other", "arm_Placebo"),
        ("arm_Placebo + arm_Drug", "arm_Drug"),
    ],
)
def test_any_reference_gives_treatment_against_control(formula, term):
    fit = ols(f"y ~ {formula}", DATA.join(pd.get_dummies(DATA[["arm"]], dtype=int)))
    means, effect = (
        DATA.groupby("arm").y.mean(),
        read(fit, term=term, treatment="Drug", control="Placebo").effect,
    )
    assert effect.estimate == pytest.approx(means.Drug - means.Placebo)
    assert effect.upper - effect.estimate == pytest.approx(1.980448 * np.sqrt(fit.scale / 20))


@pytest.mark.parametrize(
    ("fit", "keys", "message"),
    [
        (lambda: ols("y ~ treated"), {"term": None}, "Name the model's treatment term"),
        (lambda: ols("y ~ treated"), {"better": None}, "which way is good"),
        (lambda: ols("y ~ arm"), {"term": "arm[T.Placebo]"}, "either could be the control"),
        (
            lambda: ols("y ~ arm"),
            {"term": "arm[T.Other]", "treatment": "Other", "control": "C"},
            "not a level",
        ),
        (lambda: ols("y ~ treated * x"), {}, "interaction"),
        (lambda: ols("y ~ treated + I(treated * x)"), {}, "interaction"),
        (lambda: ols("y ~ x"), {"term": "x"}, "1 in one arm"),
        (lambda: ols("y ~ treated + arm"), {}, "collinear"),
        (lambda: ols("died ~ treated"), {}, '"risk_difference", "mean_difference"'),
        (lambda: ols("np.log(time) ~ treated"), {}, "with `measure`"),
        (lambda: ols("y ~ treated"), {"measure": "odds_ratio"}, 'can be "mean_difference"'),
        (lambda: glm(sm.families.Poisson()), {}, '"risk_ratio", "rate_ratio"'),
        (lambda: glm(sm.families.Binomial(sm.families.links.Probit())), {}, "probit link"),
        (lambda: smf.glm("C(died) ~ treated", DATA, family=sm.families.Binomial()).fit(), {}, "first level"),
        (lambda: smf.ols("y ~ treated", DATA), {}, r"what `fit\(\)` returns"),
    ],
)
@pytest.mark.filterwarnings("ignore:.*rank-deficient")
def test_nothing_is_guessed(fit, keys, message):
    with pytest.raises(ba.InputError, match=message):
        read(fit(), **keys)


def test_the_methods_name_the_model_and_call_nothing_published():
    text = methods.of_endpoint(ResultFormatter(read(ols("y ~ treated + x")), ba.Theme()))
    assert "“treated” of statsmodels OLS (y ~ treated + x)" in text
    assert "117 degrees of freedom" in text
    assert "published" not in text
