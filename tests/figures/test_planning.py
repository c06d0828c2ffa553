import datetime

import numpy as np
import pandas as pd
import pytest

import betweenarms as ba
from betweenarms.prose.monitoring import chance

DESIGN = ba.Design(type="time-to-event", better="lower", events=508, patients=700, median=12, accrual=24)


def drawn(figure, plot, name):
    """The points of a line, in the units of its axes."""
    (line,) = (artist for artist in figure.axes[plot].get_children() if artist.get_label() == name)
    return line.get_xydata()


def texts(figure):
    return [label.text for label in figure.pages[0].labels]


@pytest.fixture(scope="module")
def looks():
    # Each year, 20 of 50 controls and 12 of 50 treated patients die.
    died = np.tile(np.r_[np.arange(50) < 20, np.arange(50) < 12], 3)
    entry = np.repeat(["2020-01-01", "2021-01-01", "2022-01-01"], 100)
    frame = pd.DataFrame({"arm": np.tile(np.repeat(["A", "B"], 50), 3), "died": died, "entry": entry})
    result = ba.Trial(frame, arm="arm", control="A").compare(
        ba.Binary("Death", outcome="died", better="lower")
    )
    dates = ["2020-01-15", "2020-06-30", "2021-06-30", "2022-06-30", "2023-06-30"]
    rules = {"efficacy": 0.99, "harm": 0.95, "futility": 0.9, "worthwhile": 0.8}
    plan = ba.Monitoring(entry="entry", lag=30, looks=dates, prior="flat", **rules)
    return plan.follow(result, data_cut=datetime.date(2022, 12, 31))


def test_probabilities_and_thresholds_are_drawn_at_their_odds(looks):
    figure = ba.monitoring(looks)
    at, odds = drawn(figure, "benefit", "probability")[-3:].T
    assert at == pytest.approx([2, 3, 4])
    assert odds / (1 + odds) == pytest.approx([look.belief.benefit for look in looks.looks[1:]])
    odds = drawn(figure, "futility", "probability")[-1, 1]
    assert odds / (1 + odds) == pytest.approx(1 - looks.looks[-1].belief.better_than(0.8))
    for plot, name, expected in (
        ("benefit", "efficacy", 99),
        ("benefit", "harm", 1 / 19),
        ("futility", "futility", 9),
    ):
        assert drawn(figure, plot, name)[:, 1] == pytest.approx(expected)


def test_counts_stand_under_their_looks_and_later_looks_keep_their_place(looks):
    figure = ba.monitoring(looks, width=89)
    places = {label.text: label.x for label in figure.pages[0].labels}
    assert places["200"] == places["64"] == places["2021"] == places["3"]
    assert {"2023", "A look with no point had too few data."} <= set(texts(figure))
    assert "efficacy was first passed at look 3 (30 Jun 2021; 64 events in 200 patients)" in figure.alt


def test_a_strict_threshold_stays_within_the_axis(looks):
    figure = ba.monitoring(looks.plan.but(efficacy=0.99999).follow(looks.result), width=89)
    assert drawn(figure, "benefit", "efficacy")[:, 1] == pytest.approx(99999)


def test_no_probability_is_rounded_onto_a_threshold_or_a_certainty(looks):
    printed = [chance(ba.Theme(), p, looks.rules) for p in (0.5, 0.98996, 0.9902, 1.0, 0.0)]
    assert printed == ["50.0%", "98.996%", "99.02%", ">99.9%", "<0.1%"]


def test_the_power_curve_passes_through_schoenfelds_values():
    figure = ba.power_curve(DESIGN.power())
    effects, power = drawn(figure, "power", "power").T
    assert np.interp([0.75, 1], effects, power) == pytest.approx([0.9, 0.025], abs=0.001)
    assert effects[[0, -1]] == pytest.approx(figure.axes["power"].get_xlim())
    assert "Power 90% against a hazard ratio of 0.75" in texts(figure)
    sides = {label.text: label.x for label in figure.pages[0].labels}
    assert sides["Treatment better"] < sides["1"] < sides["Control better"]


def test_there_is_no_post_hoc_power(looks):
    with pytest.raises(ba.InputError, match="planned trial"):
        ba.power_curve(looks.result)


def test_chances_sizes_and_their_intervals_are_drawn_at_their_values():
    found = DESIGN.but(looks=2, efficacy=0.975, effects=0.8, trials=100).simulate()
    figure, (benefit, none) = ba.operating_characteristics(found), found.scenarios
    efficacy = [[0.8, benefit.chances["efficacy"].estimate], [1, none.chances["efficacy"].estimate]]
    assert drawn(figure, "conclusions", "efficacy") == pytest.approx(np.array(efficacy))
    assert drawn(figure, "conclusions", "efficacy intervals")[:2, 1] == pytest.approx(
        benefit.chances["efficacy"][2:]
    )
    for name in ("patients", "events"):
        assert drawn(figure, "size", name)[0, 1] == pytest.approx(benefit.expected[name].estimate)


def test_a_single_analysis_has_no_plot_of_its_size():
    found = DESIGN.but(efficacy=0.975, effects=1, trials=100).simulate()
    assert list(ba.operating_characteristics(found).axes) == ["conclusions"]
