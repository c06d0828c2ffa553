import datetime

import numpy as np
import pytest
from endpoints.trials import ENDPOINTS, compare, limits, numbers, patients, row
from pytest import approx

from betweenarms.analysis.baseline import describe
from betweenarms.analysis.trial import Trial
from betweenarms.errors import InputError

SURVIVAL, BINARY = ENDPOINTS["survival"], ENDPOINTS["binary"]
DATA = patients(180).assign(id=np.arange(180) + 1001, arm=["Placebo", "Low", "High"] * 60)
INTERIM = {"interim": True, "data_cut": datetime.date(2026, 3, 31)}
CODES = {"Placebo": "C", "Low": "A", "High": "B"}


def trial(data=DATA, **keys):
    return Trial(data, **{"id": "id", "arm": "arm", "control": "Placebo"} | keys)


def test_each_treatment_is_compared_on_its_two_arms_alone():
    high, _ = trial(adjust=["spline(x)"]).compare_each(SURVIVAL)
    alone = trial(DATA[DATA.arm != "Low"]).compare(SURVIVAL, adjust=["spline(x)"])
    assert numbers(high) == approx(numbers(alone), nan_ok=True)


def test_an_endpoint_inherits_what_it_does_not_set():
    adjusted = trial(adjust=["x"], level=0.9, treatments="Low")
    assert adjusted.compare(SURVIVAL).effect.measure.name == "adjusted_hazard_ratio"
    assert adjusted.compare(SURVIVAL.but(adjust=[])).effect.measure.name == "hazard_ratio"
    assert adjusted.compare(SURVIVAL).interval_level == 0.9


def test_a_missing_outcome_is_counted_and_a_missing_covariate_drops_nobody():
    data = DATA.assign(failed=DATA.failed.mask(DATA.index < 7), x=DATA.x.mask(DATA.index > 150))
    result = trial(data).compare(BINARY, "Low", adjust=["x"])
    assert (result.missing, [tally.patients for tally in result.arm_counts]) == ([3, 2], [57, 58])


def test_an_endpoints_own_file_is_joined_without_those_whom_the_trial_leaves_out():
    outcomes = DATA[["id", "time", "died"]][::-1]
    selected = trial(DATA.drop(columns=["time", "died"]), where={"group": ["a", "b"]})
    joined = selected.compare(SURVIVAL.but(data=outcomes), "Low")
    assert limits(joined.effect) == approx(
        limits(trial(DATA[DATA.group != "c"]).compare(SURVIVAL, "Low").effect)
    )
    with pytest.raises(InputError, match="lacks this patient"):
        selected.compare(SURVIVAL.but(data=outcomes.assign(id=outcomes.id + 5000)), "Low")


def test_a_population_has_a_verdict_on_its_margin_alone():
    own = trial(populations={"A": {"group": "a"}, "Placebo": {"arm": "Placebo"}})
    result = own.compare(SURVIVAL, "Low", margin=1.3, populations=["A"])
    judged = [r.measure.name for r in result.rows() if r.population == "A" and r.verdict]
    assert judged == ["non_inferiority"]
    with pytest.raises(InputError, match='Population "Placebo": No patient in arm "Low"'):
        result.within("Placebo")


@pytest.mark.parametrize(
    ("margin", "keys", "words"),
    [
        ({"measure": "survival_difference", "value": 0.1}, {"milestones": [100]}, "between -1 and 0"),
        ({"measure": "survival_difference", "value": -0.1}, {"milestones": [100, 200]}, "one of 100, 200"),
        ({"measure": "survival_difference", "value": -0.1}, {}, "fixed in advance"),
        ({"measure": "risk_difference", "value": 0.1}, {}, "not one of its measures"),
    ],
)
def test_a_margin_must_name_one_measure_and_its_harmful_side(margin, keys, words):
    with pytest.raises(InputError, match=words):
        trial().compare(SURVIVAL, "Low", margin=margin, **keys)


def test_a_binary_outcome_has_no_time_for_individual_benefit():
    with pytest.raises(InputError, match="Remove `time`"):
        trial().compare(BINARY, "Low", adjust=["x"]).individual_benefit(5)


def test_an_interim_analysis_gives_no_verdicts():
    result = trial(**INTERIM).compare(SURVIVAL, "Low", subgroups=["group"], margin=1.3)
    assert result.effect.has_interval
    assert not any(r.verdict for r in result.rows())


def test_codes_hide_the_arms_and_which_is_the_control():
    results = trial(**INTERIM, codes=CODES).compare_each(SURVIVAL, subgroups=["group"])
    assert [[arm.name for arm in result.arms] for result in results] == [["A", "B"], ["A", "C"]]
    assert not any(name in str([result.rows() for result in results]) for name in CODES)
    assert limits(results[1].effect) == approx(
        limits(trial(control="Low").compare(SURVIVAL, "Placebo").effect)
    )


def test_a_blinded_trial_never_reads_the_arms():
    blinded = Trial(DATA.drop(columns="arm"), blinded=True, baseline=["group"])
    assert describe(blinded, "group").counts[:1].tolist() == [DATA.group.value_counts().sort_index().tolist()]
    for ask in (blinded.compare, blinded.compare_each):
        with pytest.raises(InputError, match="no arms to compare"):
            ask(SURVIVAL)


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"interim": True}, "data_cut"),
        ({"codes": CODES}, "interim = true"),
        ({**INTERIM, "codes": CODES | {"High": "A"}}, "a code of its own"),
        ({**INTERIM, "codes": {"Low": "A", "High": "B"}}, "a code of its own"),
        ({"blinded": True, "baseline": ["arm"]}, "holds the arms"),
        ({"control": "Placbo"}, 'Did you mean "Placebo"'),
        ({"treatments": ["Placebo"]}, "is the control"),
        ({"where": {"arm": "Placebo"}}, "holds 1 arm"),
        ({"data": DATA.assign(arm=np.arange(180) % 31), "control": 0}, "from 2 to 30"),
        ({"data": DATA.assign(arm=DATA.arm.mask(DATA.index == 4))}, "every patient needs an arm"),
        ({"data": DATA.assign(id=DATA.id.clip(1002))}, "only one row"),
    ],
)
def test_a_faulty_trial_is_refused(keys, words):
    with pytest.raises(InputError, match=words):
        trial(**keys)


def test_a_margin_would_unmask_the_codes():
    with pytest.raises(InputError, match="which coded arm"):
        trial(**INTERIM, codes=CODES).compare_each(SURVIVAL, margin=1.3)


def test_every_fault_is_listed_at_once():
    with pytest.raises(InputError) as refusal:
        trial(control="None", adjust=["y"], subgroups=["id"], populations={"P": {"group": "z"}})
    assert len(refusal.value.faults) == 4


@pytest.mark.parametrize("term", ["id", "factor(id)", "cut(id, 1050)", "arm"])
def test_the_identifier_and_the_arm_are_refused_wherever_a_covariate_is_named(term):
    result = trial().compare(SURVIVAL, "Low")
    for ask in (
        lambda: trial(subgroups=[term]),
        lambda: trial().compare(SURVIVAL, "Low", strata=[term]),
        lambda: result.subgroups(term),
        lambda: result.sensitivity([{"name": "Other", "adjust": [term]}]),
    ):
        with pytest.raises(InputError, match="cannot be listed here"):
            ask()


@pytest.mark.parametrize("size", [40, 60_000])
@pytest.mark.parametrize("prefix", ["", "P"])
def test_an_undeclared_identifier_is_refused_before_any_model_of_it(size, prefix, monkeypatch):
    codes = [f"{prefix}{k}" if prefix else k for k in range(size)]
    result = compare(patients(size).assign(code=codes), "continuous")
    monkeypatch.delattr("betweenarms.analysis.interactions.along")
    with pytest.raises(InputError, match="identifie") as refusal:
        result.subgroups("code")
    assert "P1" not in str(refusal.value)


def test_a_model_of_too_many_terms_is_refused():
    sites = {name: np.random.default_rng(k).integers(200, size=3000) for k, name in enumerate("uvw")}
    data = patients(3000).assign(**sites)
    for keys in ({"strata": list(sites)}, {"adjust": [f"factor({name})" for name in sites]}):
        with pytest.raises(InputError, match="over 500 terms"):
            compare(data, "binary", **keys)
    with pytest.raises(InputError, match="The limit is 60"):
        compare(data, "binary").subgroups("factor(u)")


def test_diagnostics_speak_only_when_something_is_wrong():
    def findings(result):
        checks = ("broken_assumption", "few_events", "events_per_term", "inflation", "influential")
        return [check for check in checks if getattr(result.diagnostics, check) is not None]

    data = patients(200).assign(near=lambda d: d.arm + 0.3 * np.cos(d.index))
    assert findings(compare(data, "survival", adjust=["x"])) == []
    assert findings(compare(data, "survival", adjust=["near"])) == ["inflation"]
    assert findings(compare(data[:24], "binary", adjust=["x"])) == ["few_events", "events_per_term"]
    assert findings(compare(data.assign(score=data.score.mask(data.index == 0, 95)), "continuous")) == [
        "influential"
    ]


def test_a_large_trial_gives_the_same_subgroups_as_separate_fits():
    data = patients(24_000).assign(half=lambda d: d.index >= 12_000)
    result = compare(data, "survival", subgroups=["group", "half"])
    alone = compare(data[data.group == "b"], "survival")
    assert limits(row(result, "hazard_ratio", level="b")) == approx(limits(alone.effect))
    assert 0 < result.subgroups().joint < 1
