"""What an author can ask of the curves, read off the drawn coordinates and the printed text."""

import numpy as np
import pytest
from scenarios import Scenario

import betweenarms as ba
from betweenarms.analysis.tabular import frame_of
from betweenarms.figures.layout.axis import time_axis
from betweenarms.prose.formatter import ResultFormatter
from betweenarms.report.readouts import readouts

DEATH = {"time": "death_time", "event": "death_status", "unit": "days", "survival": True}


@pytest.fixture(scope="module")
def both():
    return ba.demo_trial().compare_each(ba.TimeToEvent("Survival", show_in="years", milestones=5, **DEATH))


@pytest.fixture(scope="module")
def colon(both):
    return next(result for result in both if result.arms[1].name == "Levamisole+5-FU")


def names(figure, plot="curves"):
    return [shape.name for shape in figure.pages[0].shapes if shape.plot == plot and shape.name]


def text(figure):
    return " ".join(label.text for label in figure.pages[0].labels)


def ticks(figure):
    page = figure.pages[0]
    foot = page.frames["curves"].box.bottom
    return [float(label.text) for label in page.labels if foot + 2 < label.box.top < foot + 8]


def test_an_overlay_draws_each_arm_once_with_its_own_numbers(both):
    figure = ba.kaplan_meier(both, overlay=True, p_value=True)
    assert sorted(names(figure)) == ["Levamisole", "Levamisole+5-FU", "Observation", "end"]
    heights = {
        line.get_label(): line.get_ydata()[line.get_xdata() <= 5][-1]
        for line in figure.axes["curves"].lines
        if line.get_label() != "end"
    }
    # From R's survfit and survdiff.
    expected = {"Observation": 0.526, "Levamisole": 0.535, "Levamisole+5-FU": 0.634}
    assert heights == pytest.approx(expected, abs=5e-4)
    assert "0.69 (0.55 to 0.87)" in text(figure)
    assert "P=0.0016" in text(figure)
    assert "band" not in figure.caption + text(figure)
    assert figure.rows[:-1] == ba.kaplan_meier(both).rows  # The last is the test of all the arms.


def test_three_treatments_share_a_plot_unless_their_bands_are_wanted():
    scenario = Scenario(arms=4, patients=200)
    results = scenario.trial.compare_each(scenario.survival())
    assert list(ba.kaplan_meier(results).pages[0].frames) == ["curves", "at_risk"]
    for options in ({"overlay": False}, {"band": "pointwise"}):
        assert "Infusion/curves" in ba.kaplan_meier(results, width=183, **options).pages[0].frames


def test_without_a_band_nothing_mentions_one(colon):
    figure = ba.kaplan_meier(colon, band="none", statistics=[])
    assert "band" not in names(figure)
    assert "band" not in figure.caption + text(figure)
    assert "band_lower" not in figure.table()
    assert "Hazard ratio" not in text(figure)


def test_the_chosen_statistics_are_printed_as_the_curves_run(colon):
    figure = ba.kaplan_meier(colon, rising=True, statistics=["events", "milestone"], width=183)
    assert "Events/patients, Observation: 168/315" in text(figure)
    assert "At 5 years, Observation: 47.4%" in text(figure)
    assert "Hazard ratio" not in text(figure)


@pytest.mark.parametrize(
    ("milestone", "end", "width", "expected"),
    [
        (180, 200, 140, [0, 30, 60, 90, 120, 150, 180]),
        (28, 30, 89, [0, 7, 14, 21, 28]),
        (365, 400, 140, [0, 60, 120, 180, 240, 300, 365]),
    ],
)
def test_ticks_suit_days_and_fall_on_the_milestone(milestone, end, width, expected):
    result = ba.demo_trial().compare(ba.TimeToEvent("Death", milestones=milestone, **DEATH), "Levamisole")
    assert ticks(ba.kaplan_meier(result, end={"time": end}, width=width)) == expected


def test_months_go_by_six_or_twelve():
    assert [time_axis(end, "months").ticks(300, lambda _: 20)[1] for end in (40, 80)] == [6, 12]


def test_the_author_s_ticks_and_limits_are_kept(colon):
    figure = ba.kaplan_meier(colon, x_ticks=[0, 3, 5, 8], y_limits=[0.4, 1], y_ticks=0.15)
    assert ticks(figure) == [0, 3, 5, 8]
    assert figure.pages[0].frames["curves"][1:3] == ((0, 8), (0.4, 1))
    assert text(figure).startswith("45 60 75 90 ")
    assert ticks(ba.kaplan_meier(colon, x_ticks=3)) == [0, 3, 6]


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"y_limits": [0.6, 1]}, "would cut off the curves"),
        ({"y_limits": [40, 100]}, "y_limits"),
        ({"x_ticks": 365}, "does not suit an axis"),
        ({"x_ticks": 0.1}, "would run together"),
        ({"x_ticks": [3, 1]}, "in order"),
        ({"statistics": "restricted_mean"}, "horizon"),
        ({"statistics": "periods"}, "endpoint's `periods`"),
        ({"overlay": True, "band": "simultaneous"}, "lies between two curves"),
        ({"inset": True}, "Drop `inset`"),
    ],
)
def test_what_cannot_be_honoured_is_refused(both, options, reason):
    with pytest.raises(ba.InputError, match=reason):
        ba.kaplan_meier(both, **options)


@pytest.mark.parametrize("hazard", [0.02, 0.15, 1])
def test_each_curve_has_a_direct_label_however_long_its_name(hazard):
    scenario = Scenario(label_length=60, patients=200, hazard=hazard)
    page = ba.kaplan_meier(scenario.result(), width=85).pages[0]
    beside = [
        label for label in page.labels if label.face.bold and label.y < page.frames["curves"].box.bottom
    ]
    assert [name for name in scenario.names if name not in " ".join(label.text for label in beside)] == []


@pytest.mark.parametrize(
    ("survival", "rising", "title"),
    [
        (True, False, "Recurrence-free survival (%)"),
        (False, False, "Recurrence-free survival: patients free of the event (%)"),
        (False, True, "Recurrence-free survival: patients with the event (%)"),
    ],
)
def test_the_axis_has_the_endpoint_s_own_name(survival, rising, title):
    endpoint = ba.TimeToEvent("Recurrence-free survival", **DEATH | {"survival": survival})
    assert title in text(ba.kaplan_meier(ba.demo_trial().compare(endpoint, "Levamisole"), rising=rising))


def test_a_line_divides_the_periods():
    figure = ba.kaplan_meier(Scenario().result(periods=[3, 1]), statistics="periods")
    lines = [line.get_xdata() for line in figure.axes["curves"].lines if line.get_label() == "period"]
    assert np.concatenate(lines) == pytest.approx([1, 1, np.nan, 3, 3], nan_ok=True)
    assert "Hazard ratio after 3 years" in text(figure)


@pytest.mark.parametrize("overlay", [False, True])
def test_the_readout_stops_at_every_tick_and_there_agrees_with_the_results(both, overlay):
    figure = ba.kaplan_meier(both, overlay=overlay)
    readout = readouts(figure, [ResultFormatter(result, figure.theme) for result in both])[0]
    assert set(range(8)) <= set(readout["time"])
    assert {len(arm["at_risk"]) for arm in readout["arms"]} == {len(readout["time"])}
    step, rows = readout["time"].index(5), frame_of([row for result in both for row in result.summary.rows])
    for arm in readout["arms"]:
        tabled = (
            rows[(rows["arm"] == arm["name"]) & (rows["time"] == 5)].groupby("measure")["estimate"].first()
        )
        assert [arm["estimate"][step], arm["at_risk"][step]] == pytest.approx(tabled[["survival", "at_risk"]])
    assert np.abs(np.delete(readout["time"], step) - 5).min() > 0.05, "A pointer has room to rest there."
