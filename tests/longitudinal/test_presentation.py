"""The figure on its drawn coordinates, and what the report says."""

import numpy as np
import pytest
from longitudinal.simulate import DAILY, STATES, trial, visits, written
from pytest import approx

import betweenarms as ba
from betweenarms.endpoints.longitudinal.states import StateScale
from betweenarms.prose.cautions import broken_assumption, cautions
from betweenarms.prose.formatter import ResultFormatter
from betweenarms.report.document import Finding

FRAME = visits(200, 5, missed=0.05)
RESULT = trial(FRAME).compare(DAILY)


def drawn(figure, plot, name):
    """A shape's points, in the units of its plot."""
    (artist,) = [own for own in figure.axes[plot].get_children() if own.get_label() == name]
    return artist.get_xydata() if hasattr(artist, "get_xydata") else artist.get_path().vertices[:-1]


def test_areas_and_differences_are_drawn_at_the_rows_values():
    figure, rows = ba.state_occupancy(RESULT, width=89), RESULT.table().query("level == 'ward' and time > 0")
    start = (FRAME.drop_duplicates("id").day0 == "ward").mean()
    for arm in ("Usual care", "Active"):
        low, high = np.split(drawn(figure, f"{arm}/states", "ward"), 2)
        assert high[::-1, 1] - low[:, 1] == approx([start, *rows[rows.arm == arm].estimate])
    gap = rows[rows.arm.isna()]
    assert drawn(figure, "ward/difference", "difference") == approx(
        np.c_[range(6), [0, *gap.estimate]], abs=1e-9
    )
    assert drawn(figure, "ward/difference", "band")[:, 1] == approx(
        [0, *gap.lower, *gap.upper[::-1], 0], abs=1e-9
    )


@pytest.mark.parametrize("theme", ["default", "greyscale"])
def test_worse_states_are_clearly_darker(theme):
    fills = {shape.name: shape.ink.fill for shape in ba.state_occupancy(RESULT, theme=theme).pages[0].shapes}
    assert np.diff([np.mean(list(bytes.fromhex(fills[state][1:]))) for state in STATES]).max() < -40


@pytest.mark.parametrize(
    ("absorbing", "better", "headline"),
    [(["dead"], "neither", "home"), (["home"], "neither", "dead"), (["dead"], "higher", "dead")],
)
def test_with_no_better_end_the_headline_is_far_from_absorption(absorbing, better, headline):
    assert StateScale(STATES, absorbing, {}, better).headline == headline


def test_states_picks_the_differences():
    axes = ba.state_occupancy(RESULT, states=["dead", "home"]).axes
    assert [name for name in axes if "difference" in name] == ["dead/difference", "home/difference"]
    with pytest.raises(ba.InputError, match='Did you mean "dead"'):
        ba.state_occupancy(RESULT, states="deed")


def test_the_report_says_which_records_it_leaves_out():
    said = " ".join(cautions(ResultFormatter(trial(FRAME).compare(DAILY, visits=[1, 2, 4]), ba.Theme())))
    left_out = len(FRAME.query("day == 5 or day == 3 and state != 'dead'"))
    assert f"{left_out} records from between the plan’s visits or after the last visit (day 3 or 5)" in said


def test_page_one_warns_where_the_odds_are_not_proportional():
    frame = FRAME.assign(
        state=FRAME.state.mask(
            (FRAME.arm == "Active") & (FRAME.state == "ward") & (FRAME.id % 4 == 1), "home"
        )
    )
    assert "contradict proportional odds" in broken_assumption(
        ResultFormatter(trial(frame).compare(DAILY), ba.Theme())
    )
    assert broken_assumption(ResultFormatter(RESULT, ba.Theme())) is None


def test_page_one_never_calls_an_adjusted_time_unadjusted():
    document = ba.Report("Trial", trial(FRAME, adjust="age")).add(DAILY.but(unit="days")).document
    (finding,) = [block for block in document.sections[0].blocks if isinstance(block, Finding)]
    assert "the estimated mean time in “home” was" in finding.text
    assert "unadjusted" not in finding.text


def test_a_report_is_built_though_the_effect_cannot_be_estimated():
    document = ba.Report("Trial", trial(written(*("wvvv", "whhh") * 5))).add(DAILY).document
    assert "state_occupancy" not in [picture.figure.name for picture in document.pictures]
    assert [row.estimate for row in document.rows if row.measure.name == "transitions"] == [15, 15]
