"""The curves on their drawn coordinates, with a test for each fault that users report in other tools."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from matplotlib.text import Text
from pdfs import pages_of
from scenarios import Scenario

import betweenarms as ba


def by_hand(control, treatment, **keys):
    """Times as in a textbook: "6+" is censored at 6."""
    rows = [
        (arm, float(time.rstrip("+")), "+" not in time)
        for arm, times in zip("AB", (control, treatment), strict=True)
        for time in times.split()
    ]
    trial = ba.Trial(pd.DataFrame(rows, columns=["arm", "time", "event"]), arm="arm", control="A")
    return trial.compare(ba.TimeToEvent("Survival", survival=True, time="time", event="event", **keys))


def drawn(figure, name, plot="curves"):
    """The points of each artist with this name, in the units of the data."""
    artists = [artist for artist in figure.axes[plot].get_children() if artist.get_label() == name]
    return [artist.get_path().vertices for artist in artists]


def band_at(figure, time, plot="curves"):
    """Where a vertical line crosses the band's outline."""
    (outline,) = drawn(figure, "band", plot)
    (x0, y0), (x1, _) = outline[:-1].T, outline[1:].T
    return sorted(y0[(np.minimum(x0, x1) < time) & (time < np.maximum(x0, x1))])


def texts(figure):
    return [label.text for label in figure.pages[0].labels]


@pytest.fixture(scope="module")
def colon():
    days = {"time": "death_time", "event": "death_status", "unit": "days", "show_in": "years"}
    return ba.demo_trial().compare(
        ba.TimeToEvent("Overall survival", survival=True, milestones=5, **days), "Levamisole+5-FU"
    )


def test_the_band_steps_with_the_curves():
    figure = ba.kaplan_meier(by_hand("1 2 3 4", "2 5 6+ 8+"))
    assert band_at(figure, 0.99) == pytest.approx([1, 1])
    assert band_at(figure, 1.01) == band_at(figure, 1.99) == pytest.approx([0.663, 1], abs=5e-4)


def test_the_band_has_its_full_width_on_a_percent_axis(colon):
    figure = ba.kaplan_meier(colon)
    assert band_at(figure, 5.0001) == pytest.approx([0.541, 0.619], abs=5e-4)
    (sixty,) = [label for label in figure.pages[0].labels if label.text == "60"]
    box = figure.pages[0].frames["curves"].box
    assert (box.bottom - sixty.box.middle) / box.height == pytest.approx(0.6, abs=0.005)


def test_no_sentence_claims_a_period_of_benefit_from_a_pointwise_band(colon):
    figure = ba.kaplan_meier(colon)
    assert "by chance, curves often leave it somewhere" in figure.caption
    assert any("pointwise" in text for text in texts(figure))
    wider = ba.kaplan_meier(colon, band="simultaneous")
    assert np.ptp(band_at(wider, 5.0001)) > 1.3 * np.ptp(band_at(figure, 5.0001))


@pytest.mark.parametrize("width", [85, 89, 183])
def test_counts_are_centred_on_their_ticks_and_all_there(width):
    figure = ba.kaplan_meier(by_hand("0 2 2+ 4 4 6+", "1 1 3 5 6 6+ 6+"), width=width, end="none")
    curves, panel = figure.axes["curves"], figure.axes["at_risk"].get_window_extent()
    placed = [(text, text.get_window_extent()) for text in figure.figure.artists if isinstance(text, Text)]
    counts = [
        (text, box)
        for text, box in placed
        if text.get_text().isdigit() and panel.y0 - 2 <= box.y0 <= panel.y1 - 5
    ]
    times = [curves.transData.inverted().transform(((box.x0 + box.x1) / 2, 0))[0] for _, box in counts]
    assert times == pytest.approx([*range(7)] * 2, abs=0.02)
    assert [int(text.get_text()) for text, _ in counts] == [7, 7, 5, 5, 4, 4, 3, 6, 5, 5, 3, 3, 1, 1]


def test_curves_and_band_reach_the_limit_exactly():
    figure = ba.kaplan_meier(by_hand("1 2 8+", "1 2 8+"), end={"time": 5})
    assert figure.axes["curves"].get_xlim() == (0, 5)
    for name in ("A", "B", "band"):
        assert np.nanmax(drawn(figure, name)[0][:, 0]) == pytest.approx(5)


def test_a_curve_stops_at_its_last_censored_patient():
    figure = ba.kaplan_meier(by_hand("1 3+", "1 2 8+"), end="none")
    assert [np.nanmax(drawn(figure, name)[0][:, 0]) for name in ("A", "band", "B")] == pytest.approx(
        [3, 3, 8]
    )


def test_curves_end_together_when_a_tenth_remain(colon):
    figure = ba.kaplan_meier(colon)
    (end,) = (row.estimate for row in figure.rows)
    assert figure.resized(89, ba.Theme("nature")).rows == figure.rows
    assert [
        np.nanmax(drawn(figure, name)[0][:, 0]) for name in ("Observation", "Levamisole+5-FU", "band", "end")
    ] == pytest.approx([end] * 4)
    assert "7.2 years" in figure.caption


def test_the_axis_changes_no_statistic(colon):
    figures = [ba.kaplan_meier(colon, end=end) for end in ({"time": 2}, {"patients": 150}, "none")]
    for figure in figures:
        assert "0.69 (95% CI 0.55 to 0.87)" in " ".join(texts(figure))
        assert "P=0.0017" in figure.alt
    assert len({figure.axes["curves"].get_xlim() for figure in figures}) == 3


def test_a_median_never_reached_has_no_guide(colon):
    figure = ba.kaplan_meier(colon, medians=True)
    (guide,) = drawn(figure, "median")
    assert guide == pytest.approx(np.array([[0, 0.5], [2083 / 365.25, 0.5], [2083 / 365.25, 0]]))
    assert any("not reached" in text for text in texts(figure))


def test_rising_curves_turn_over_and_their_difference_does_not(colon):
    figure = ba.kaplan_meier(colon, rising=True, difference=True)
    assert band_at(figure, 5.0001) == pytest.approx([1 - 0.619, 1 - 0.541], abs=5e-4)
    assert band_at(figure, 5.0001, "difference") == pytest.approx([0.031, 0.186], abs=5e-4)
    assert any("Overall survival, difference at 5 years: 10.8 points" in text for text in texts(figure))


def test_censoring_marks_stand_on_the_curve():
    (marks,) = drawn(
        ba.kaplan_meier(by_hand("1 2 3 9", "2 5 6+ 8+"), censor_marks=True, end="none"), "censored"
    )
    assert marks[~np.isnan(marks[:, 0])].reshape(2, 2, 2).mean(axis=1) == pytest.approx(
        np.array([[6, 0.5], [8, 0.5]])
    )


def test_an_inset_enlarges_rare_events_and_is_refused_for_common_ones():
    figure = ba.kaplan_meier(Scenario(hazard=0.01).result(), rising=True, inset=True)
    assert figure.axes["curves"].get_ylim() == (0, 1)
    assert figure.axes["inset"].get_ylim()[1] < 0.2
    assert drawn(figure, "Placebo", "inset")[0] == pytest.approx(drawn(figure, "Placebo")[0])
    with pytest.raises(ba.LayoutError, match="Drop `inset`"):
        ba.kaplan_meier(Scenario(hazard=1).result(), inset=True)


def test_an_arm_keeps_its_colour_and_is_lighter_than_control_in_grey():
    scenario = Scenario(arms=3)
    figure = ba.kaplan_meier(
        scenario.trial.compare_each(scenario.survival()),
        theme=ba.Theme("nejm", arm_colours={"High dose": "#aa88cc"}),
    )
    colours = [
        {line.get_label(): line.get_color() for line in figure.axes[f"{name}/curves"].lines}
        for name in scenario.names[1:]
    ]
    assert colours[0]["Placebo"] == colours[1]["Placebo"]
    assert colours[1]["High dose"] == "#aa88cc"
    for name in ("default", "nature", "nejm", "lancet", "jama", "greyscale"):
        theme = ba.Theme(name)
        control, *others = (
            np.dot(list(bytes.fromhex(own[1:])), [0.3, 0.59, 0.11])
            for own in (theme.control, *theme.treatments)
        )
        assert min(others) - control > 40


def test_saving_gives_one_page_of_the_size_asked_for(colon, tmp_path):
    (path,) = ba.kaplan_meier(colon, width=89).save(tmp_path / "figure.pdf")
    (page,) = pages_of(path)
    assert page.width == pytest.approx(252.283, abs=0.001)


def test_themes_do_not_leak_between_threads(colon, tmp_path):
    def saved(theme):
        return next(iter(ba.kaplan_meier(colon, theme=theme).files(tmp_path / "figure.svg").values()))

    themes = ["nature", "lancet", "slides", "greyscale"]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(saved, themes)) == list(map(saved, themes))


def test_what_cannot_fit_says_what_to_change(colon):
    with pytest.raises(ba.LayoutError, match=r"does not fit 40 mm in 14 pt type.*Widen"):
        ba.kaplan_meier(colon, theme="slides", width=40)
    with pytest.raises(ba.InputError, match='Did you mean "rising"'):
        ba.kaplan_meier(colon, risng=True)


@pytest.mark.parametrize("seed", range(8))
def test_where_curves_cross_each_name_is_on_its_own_side(seed):
    rng, arm = np.random.default_rng(seed), np.resize(["Old", "New"], 160)
    frame = pd.DataFrame({"arm": arm, "time": rng.weibull(np.where(arm == "New", 0.8, 1.4)), "event": 1})
    result = ba.Trial(frame, arm="arm", control="Old").compare(
        ba.TimeToEvent("Death", time="time", event="event")
    )
    figure = ba.kaplan_meier(result, theme="nature")
    box, curves = figure.pages[0].frames["curves"].box, result.summary.curves
    names = [label for label in figure.pages[0].labels if label.text in ("Old", "New") and label.face.bold]
    assert names
    for label in names:
        time = (label.box.center - box.left) / box.width * figure.axes["curves"].get_xlim()[1]
        gaps = [abs((box.bottom - label.box.middle) / box.height - curve.at(time)) for curve in curves.arms]
        assert gaps[label.text == "New"] <= gaps[label.text == "Old"] + 0.005
    assert any("Death: patients free of" in label.text for label in figure.pages[0].labels)
