"""What must not matter, on trials small enough to be full of ties, gaps and separation."""

import json
import math

import numpy as np
from endpoints.trials import ENDPOINTS, compare, numbers, patients
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

quick = settings(max_examples=30, deadline=None, derandomize=True, database=None)


@st.composite
def trials(draw, kinds=tuple(ENDPOINTS)):
    data = patients(draw(st.sampled_from([10, 16, 30, 90])), draw(st.integers(0, 999)))
    data["time"] //= draw(st.sampled_from([1, 200]))
    data.loc[: draw(st.integers(-1, 2)), ["x", "group"]] = np.nan
    keys = {
        "adjust": draw(st.sampled_from([[], ["x"], ["x", "group"]])),
        "subgroups": draw(st.sampled_from([[], ["group"], ["group", "cut(x, 0)"]])),
        "sandwich": draw(st.booleans()),
    }
    return data, draw(st.sampled_from(kinds)), keys


def same(expected):
    return approx(expected, rel=1e-3, abs=1e-4, nan_ok=True)


@quick
@given(trials())
def test_the_order_of_rows_does_not_matter(trial):
    data, kind, keys = trial
    assert numbers(compare(data[::-1], kind, **keys)) == same(numbers(compare(data, kind, **keys)))


@quick
@given(trials())
def test_swapping_the_arms_mirrors_the_effect(trial):
    data, kind, keys = trial
    one, other = (compare(data, kind, control, **keys) for control in (0, 1))
    assert (one.wald.estimate, one.wald.se) == same((-other.wald.estimate, other.wald.se))
    assert [b.benefit for b in one.posterior().beliefs] == same([b.harm for b in other.posterior().beliefs])


@quick
@given(trials(["survival"]), st.sampled_from([("weeks", 7), ("months", 30.4375), ("years", 365.25)]))
def test_the_unit_of_time_changes_only_the_times(trial, unit):
    (data, kind, keys), (name, days) = trial, unit
    milestone = float(data.time.median()) + 1 if len(data) % 4 else float(data.time.max())
    plain = compare(data, kind, unit="days", milestones=[milestone], **keys)
    shown = compare(data, kind, unit="days", show_in=name, milestones=[milestone / days], **keys)
    for a, b in zip(plain.rows(), shown.rows(), strict=True):
        scale = days if a.measure.scale == "time" else 1
        assert (a.estimate, a.lower, a.p) == same((b.estimate * scale, b.lower * scale, b.p))


@quick
@given(trials())
def test_rows_are_distinct_ordered_and_strict_json(trial):
    data, kind, keys = trial
    rows = compare(data, kind, shrink=True, **keys).rows()
    assert len({tuple(row.identity.items()) for row in rows}) == len(rows)
    assert not any(row.lower > row.estimate or row.estimate > row.upper or row.p > 1 for row in rows)
    records = json.loads(json.dumps([row.record() for row in rows], allow_nan=False))
    assert [record.get("p") is None for record in records] == [
        math.isnan(row.p) or "p" not in row.measure.holds for row in rows
    ]


@quick
@given(trials(["survival"]))
def test_the_curves_leave_the_band_where_the_interval_excludes_0(trial):
    curves = compare(trial[0], "survival").summary.curves
    times = curves.steps(curves.last_time, 1000)
    (lower, upper), (difference, se) = curves.band(times), curves.difference(times)
    outside = [(curve.at(times) < lower - 1e-12) | (curve.at(times) > upper + 1e-12) for curve in curves.arms]
    assert outside[0].tolist() == outside[1].tolist() == (np.abs(difference) > 1.959964 * se + 1e-12).tolist()
