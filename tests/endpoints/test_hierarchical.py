"""The win ratio, against every pair worked out one by one."""

import json

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scenarios import Scenario

import betweenarms as ba
from betweenarms.models import pairs

DATA = Scenario(170, tied=True).frame.assign(pressure=lambda frame: frame.pressure.where(frame.index % 9 > 0))
TRIAL = ba.Trial(DATA, arm="arm", control="Placebo")
DEATH = ba.TimeToEvent("Death", time="time", event="event", better="lower")
PRESSURE = ba.Continuous("Pressure", outcome="pressure", better="lower")
GRADE = ba.Ordinal("Grade", outcome="grade", levels=[0, 1, 2, 3, 4], better="higher")
HIERARCHY = ba.Hierarchical("Hierarchy", components=[DEATH, ba.Component(PRESSURE, threshold=10), GRADE])


def decide(ours, theirs):
    """Return the number of the component that decides a pair, which is negative for a loss."""

    def dies_first(one, other):
        return one.event and (one.time < other.time or (one.time == other.time and not other.event))

    gap = theirs.pressure - ours.pressure
    verdicts = [
        dies_first(theirs, ours) - dies_first(ours, theirs),
        (gap >= 10) - (gap <= -10),
        np.sign(ours.grade - theirs.grade),
    ]
    return next((k * verdict for k, verdict in enumerate(verdicts, 1) if verdict), 0)


def every_pair(frame):
    treated, control = (list(frame[frame.arm == arm].itertuples()) for arm in ("Low dose", "Placebo"))
    return np.array([[decide(ours, theirs) for theirs in control] for ours in treated])


def standard_error(kernel):
    return np.sqrt(sum(kernel.mean(axis).var(ddof=1) / kernel.shape[1 - axis] for axis in (0, 1)))


def log_ratio(decided):
    won, lost = decided > 0, decided < 0
    return np.log(won.sum() / lost.sum()), standard_error(won / won.mean() - lost / lost.mean())


def working(row):
    return row.working.value, row.working.se


@pytest.mark.parametrize("block", [2048, 70])
def test_measures_agree_with_every_pair(block, monkeypatch):
    monkeypatch.setattr(pairs, "_OPPONENTS", block)
    monkeypatch.setattr(pairs, "_PATIENTS", block)
    result, decided = TRIAL.compare(HIERARCHY), every_pair(DATA)
    rows = {(row.measure.name, row.level): row for row in result.summary.rows}
    for k, name in enumerate(["Death", "Pressure", "Grade"], 1):
        assert rows["wins", name].estimate == np.sum(decided == k)
        assert rows["losses", name].estimate == np.sum(decided == -k)
    assert rows["ties", None].estimate == np.sum(decided == 0)
    assert working(result.effect) == approx(log_ratio(decided))
    net = np.sign(decided)
    assert working(rows["net_benefit", None]) == approx((net.mean(), standard_error(net)))
    assert rows["win_odds", None].estimate == approx((1 + net.mean()) / (1 - net.mean()))


def test_strata_have_mantel_haenszel_weights():
    strata = [(every_pair(part), len(part)) for _, part in DATA.groupby("severity")]
    won, lost = (sum(np.sum(side * decided > 0) / size for decided, size in strata) for side in (1, -1))
    assert TRIAL.compare(HIERARCHY, strata="severity").effect.estimate == approx(won / lost)


def test_a_subgroup_pairs_its_own_patients():
    severity, _ = TRIAL.compare(HIERARCHY).subgroups(["severity", "smoker"]).variables
    assert len(severity.levels) == 2
    for level in severity.levels:
        assert working(level.effect) == approx(log_ratio(every_pair(DATA[DATA.severity == level.name])))


def test_a_threshold_on_time_is_met_exactly_and_by_censoring():
    """Death at 0.1 loses to death at 0.3 and to censoring at 0.3, and ties with censoring at 0.2."""
    frame = pd.DataFrame({"arm": list("abbb"), "time": [0.1, 0.3, 0.3, 0.2], "event": [1, 1, 0, 0]})
    endpoint = ba.Hierarchical("Later", components=ba.Component(DEATH, threshold=0.2))
    result = ba.Trial(frame, arm="arm", control="a").compare(endpoint)
    assert result.summary.counts.tolist() == [[2], [0]]
    assert result.effect.verdict == "not-estimable"


def test_a_plan_names_its_components_and_keeps_its_covariates_for_the_others(tmp_path):
    DATA.to_csv(tmp_path / "data.csv")
    (tmp_path / "plan.toml").write_text(
        'data = "data.csv"\narm = "arm"\ncontrol = "Placebo"\nadjust = "age"\n'
        '[[endpoints]]\nname = "Wins"\ntype = "hierarchical"\n'
        'components = [{ endpoint = "Pressure", threshold = 10 }]\n'
        '[[endpoints]]\nname = "Pressure"\ntype = "continuous"\noutcome = "pressure"\nbetter = "lower"\n'
    )
    ba.Report.from_plan(tmp_path / "plan.toml").write(tmp_path / "out", "html", "")
    rows = json.loads((tmp_path / "out/results.json").read_text())["results"]
    gaps = np.subtract.outer(*(DATA.pressure[DATA.arm == arm].to_numpy() for arm in ("Placebo", "Low dose")))
    (ratio,) = (row["estimate"] for row in rows if row["measure"] == "win_ratio")
    assert ratio == approx(np.sum(gaps >= 10) / np.sum(gaps <= -10))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"adjust": "age"}, "takes no covariates"),
        ({"better": "lower"}, "always better"),
        ({"subgroups": "age"}, "no curve along"),
        ({"strata": "grade"}, "endpoint's own `outcome`"),
        ({"components": ["Death"]}, "Give the endpoint itself"),
        ({"components": [HIERARCHY]}, 'is of type "hierarchical"'),
        ({"components": [DEATH, DEATH]}, "same name"),
        ({"components": [DEATH.but(better="neither")]}, "which way is good"),
        ({"components": [ba.Count("N", outcome="attacks", exposure="time", better="lower")]}, "`exposure`"),
    ],
)
def test_what_a_win_ratio_cannot_do_is_refused(changes, message):
    with pytest.raises(ba.InputError, match=message):
        TRIAL.compare(HIERARCHY, **changes).rows()
