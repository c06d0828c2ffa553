"""A forest as its author changes it, in Python and in a plan."""

import json

import pytest
from scenarios import Scenario

import betweenarms as ba

SCENARIO = Scenario()


@pytest.fixture(scope="module")
def subgroups():
    return SCENARIO.result().subgroups(["severity", "smoker", "cut(age, 55, 65)"], level=0.99, trend="age")


def labels(figure):
    return {label.text: label for label in figure.pages[0].labels}


def test_without_the_zone_markers_are_plain_and_no_words_mention_it(subgroups):
    figure = ba.forest(subgroups, zone=False)
    shapes = figure.pages[0].shapes
    assert "zone" not in {shape.name for shape in shapes}
    assert len({(len(shape.points), shape.ink) for shape in shapes if shape.name == "estimate"}) == 1
    assert "zone" not in " ".join([figure.caption, figure.alt, *labels(figure)])


def test_columns_stand_in_the_order_asked_for_under_the_author_s_headers(subgroups):
    figure = ba.forest(
        subgroups,
        columns=["Note", "estimate", "patients", "plot", "trend_p"],
        headers={"label": "Group", "estimate": "HR", "trend_p": "Trend"},
        cells={"Note": {"smoker: Yes": "$5"}},
    )
    at, plot = labels(figure), figure.pages[0].frames["effects"].box
    across = [
        *(at[text].x for text in ("Group", "Note", "HR", "Patients")),
        plot.left,
        plot.right,
        at["Trend"].x,
    ]
    assert across == sorted(across)
    assert (at["$5"].x, at["$5"].y) == pytest.approx((at["Note"].x, at["Yes"].y))
    assert at[str((SCENARIO.frame["smoker"] == "Yes").sum())].y == pytest.approx(at["Yes"].y)
    assert "Events/patients" not in at


def test_a_row_keeps_its_numbers_when_it_is_moved_and_relabelled(subgroups):
    order = ["smoker", "smoker: Yes", "Age", "severity", "overall"]
    moved = ba.forest(subgroups, order=order, labels={"smoker: Yes": "Smokers", "overall": "All"}, width=183)
    rows = ["Smoker", "Smokers", "No", "Age", "<55", "Severity", "Mild", "All (95% CI)"]
    down = [labels(moved)[text].y for text in rows]
    assert down == sorted(down)

    def beside(figure, text):
        y = labels(figure)[text].y
        return [label.text for label in figure.pages[0].labels if abs(label.y - y) < 0.1][1:]

    assert len(beside(moved, "Smokers")) == 3
    assert beside(moved, "Smokers") == beside(ba.forest(subgroups, width=183), "Yes")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"columns": ["estimat"]}, 'Did you mean "estimate"'),
        ({"headers": {"interaction_p": "P"}}, "shows no column"),
        ({"labels": {"smokr": "Tobacco"}}, "has no row"),
        ({"order": ["smoker", "Smoker"]}, "two names for one row"),
        ({"cells": {"estimate": {"overall": "1"}}}, "built-in column"),
        ({"counts": False, "columns": ["counts"]}, "one or the other"),
    ],
)
def test_what_cannot_be_honoured_is_refused(subgroups, options, message):
    with pytest.raises(ba.InputError, match=message):
        ba.forest(subgroups, **options)


def test_a_level_that_two_variables_share_needs_its_variable():
    with pytest.raises(ba.InputError, match='as in "smoker: Yes"'):
        ba.forest(SCENARIO.result().subgroups(["smoker", "adherent"]), labels={"Yes": "Y"})


def test_a_plan_takes_every_option(tmp_path):
    SCENARIO.frame.to_csv(tmp_path / "trial.csv", index=False)
    (tmp_path / "plan.toml").write_text(
        """
        title = "A trial"
        data = "trial.csv"
        arm = "arm"
        control = "Placebo"
        subgroups = ["smoker", "cut(age, <=55, <=65)"]
        subgroup_level = 0.99
        trend = "age"
        forest = { zone = false, labels = { smoker = "Tobacco" }, cells = { Source = { age = "Protocol" } } }
        [[endpoints]]
        name = "Death"
        type = "binary"
        outcome = "event"
        better = "lower"
        priors = []
        sensitivity = [{ name = "By age", adjust = "age" }]
        """
    )
    ba.Report.from_plan(tmp_path / "plan.toml").write(tmp_path / "out", ["html"])
    page = (tmp_path / "out/report.html").read_text(encoding="utf-8")
    wanted = [
        "Tobacco",
        "Protocol",
        "≤55",
        "Odds ratio (99% CI)",
        "Each subgroup has a 99% CI",
        "equally spaced",
    ]
    assert [text for text in wanted if text not in page] == []
    assert "ndifference zone" not in page
    rows = json.loads((tmp_path / "out/results.json").read_text(encoding="utf-8"))["results"]
    assert [row["variable"] for row in rows if row["measure"] == "trend"] == ["age"]
