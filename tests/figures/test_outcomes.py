"""The figures of a binary or a continuous outcome, on their drawn coordinates."""

import numpy as np
import pandas as pd
import pytest

import betweenarms as ba


def drawn(figure, plot, name):
    """Return the points of a plot's shapes with this name, in the units of the data."""
    page = figure.pages[0]
    frame = page.frames[plot]
    x, y = np.vstack([shape.points for shape in page.shapes if (shape.plot, shape.name) == (plot, name)]).T
    return np.c_[
        np.interp(x, [frame.box.left, frame.box.right], frame.x),
        np.interp(y, [frame.box.top, frame.box.bottom], frame.y[::-1]),
    ]


def texts(figure):
    return [label.text for label in figure.pages[0].labels]


@pytest.fixture
def cured():
    """Newcombe's (1998) first example: 56 of 70 against 48 of 80."""
    frame = pd.DataFrame({"arm": ["New"] * 70 + ["Old"] * 80, "y": np.repeat([1, 0, 1, 0], [56, 14, 48, 32])})
    return ba.Trial(frame, arm="arm", control="Old").compare(ba.Binary("Cure", outcome="y", better="higher"))


def test_the_bars_are_the_shares_and_the_interval_is_newcombe_s(cured):
    figure = ba.shares(cured)
    assert drawn(figure, "New", "share")[:, 0] == pytest.approx([0, 0.8, 0.8, 0])
    assert drawn(figure, "Old", "share")[:, 0] == pytest.approx([0, 0.6, 0.6, 0])
    assert drawn(figure, "difference", "interval")[:, 0] == pytest.approx([0.0524, 0.3339], abs=5e-5)
    assert {"56/70 (80.0%)", "48/80 (60.0%)"} <= set(texts(figure))


def test_shares_refuses_a_treatment_given_twice(cured):
    with pytest.raises(ba.InputError, match="each treatment once"):
        ba.shares([cured, cured])


SIZES = pd.DataFrame(
    {
        "id": [f"PATIENT-{k}" for k in range(9)],
        "arm": ["New"] * 5 + ["Old"] * 4,
        "before": [10, 20, 40, 50, None, 10, 10, 20, 20],
        "after": [12, 10, 30, 45, 7, 11, 15, 18, None],
    }
)


def sizes(frame=SIZES, **keys):
    endpoint = ba.Continuous("Size", **{"outcome": "after", "baseline": "before", "better": "lower"} | keys)
    return ba.Trial(frame, id="id", arm="arm", control="Old").compare(endpoint)


@pytest.mark.parametrize(
    ("better", "values", "heights"),
    [
        ("lower", None, [2, -5, -10, -10]),
        ("higher", "change", [-10, -10, -5, 2]),
        ("lower", "percent", [0.2, -0.1, -0.25, -0.5]),
        ("lower", "outcome", [45, 30, 12, 10, 7]),
    ],
)
def test_a_waterfall_runs_from_the_worst_patient_to_the_best(better, values, heights):
    figure = ba.waterfall(sizes(better=better), values=values)
    assert drawn(figure, "New/waterfall", "bars")[2::5, 1] == pytest.approx(heights)
    assert ("1 patient with New" in figure.caption) == (values != "outcome")
    assert "1 patient with Old" in figure.caption


def test_a_cumulative_curve_steps_by_the_share_of_patients_at_each_value():
    figure = ba.cumulative_distributions(sizes(), limits=[-12, 4])
    corners = [[-12, 0], [-10, 0], [-10, 0.5], [-5, 0.5], [-5, 0.75], [2, 0.75], [2, 1], [4, 1], [4, 1]]
    assert drawn(figure, "curves", "arm 1") == pytest.approx(np.array(corners))
    assert drawn(figure, "curves", "arm 0")[-1] == pytest.approx([4, 2 / 3]), (
        "One patient lies beyond the axis."
    )


def test_a_baseline_is_not_taken_off_a_change_unasked():
    result = sizes(SIZES.assign(after=SIZES["after"] - SIZES["before"]))
    with pytest.raises(ba.InputError, match="may be a change already"):
        ba.waterfall(result)
    assert list(ba.waterfall(result, values="outcome").table()["outcome"][:4]) == [-10, -10, -5, 2]


def test_a_change_needs_a_baseline_and_a_percentage_a_positive_one():
    with pytest.raises(ba.InputError, match="needs the endpoint's `baseline`"):
        ba.waterfall(sizes(baseline=None), values="change")
    with pytest.raises(ba.InputError, match="3 are not"):
        ba.waterfall(sizes(SIZES.assign(before=SIZES["before"] - 10)), values="percent")


def test_a_large_trial_is_drawn_from_few_points_that_keep_its_extremes_and_its_shape():
    values = np.random.default_rng(1).normal(size=40_000)
    frame = pd.DataFrame({"id": np.arange(40_000), "arm": ["New", "Old"] * 20_000, "after": values})
    result, new = sizes(frame, baseline=None), values[::2]
    heights = drawn(ba.waterfall(result), "New/waterfall", "bars")[:, 1]
    assert len(heights) <= 1600
    assert [heights.min(), heights.max()] == pytest.approx([new.min(), new.max()])
    x, share = drawn(ba.cumulative_distributions(result), "curves", "arm 1").T
    assert len(x) < 810
    assert share == pytest.approx((new[:, None] <= x).mean(axis=0), abs=0.003)


def test_a_report_has_the_figures_that_an_endpoint_asks_for_and_no_identifiers():
    keys = {"waterfall": {"values": "percent", "title": "Shrinkage"}, "cumulative_distributions": True}
    endpoint = ba.Continuous("Size", outcome="after", baseline="before", better="lower", priors=[], **keys)
    report = ba.Report("A trial", ba.Trial(SIZES, id="id", arm="arm", control="Old")).add(endpoint)
    figures = {picture.figure.name: picture.figure for picture in report.document.pictures}
    assert {"Shrinkage", "Size: change from baseline (%)"} <= set(texts(figures["waterfall"]))
    for name in ("waterfall", "cumulative_distributions"):
        assert "PATIENT" not in figures[name].table().to_csv() + "".join(texts(figures[name]))
