"""The baseline table, on ten patients whose numbers were worked out in R."""

import pandas as pd
import pytest

import betweenarms as ba

DATA = pd.DataFrame(
    {
        "arm": ["Placebo"] * 6 + ["Active"] * 4,
        "dose": [1, 2, 4, 7, 11, 16, 3, 5, 10, 14],
        "sex": list("FFFMMMFFFM"),
        "smoker": ["yes", "no", "no", "no", None, "no", "yes", "yes", "no", "no"],
        "entered": [f"2020-03-{day:02}" for day in (1, 2, 4, 7, 11, 16, 3, 5, 10, 14)],
    }
)


def trial(**keys):
    return ba.Trial(DATA, arm="arm", control="Placebo", **keys)


def lines(*columns, **options):
    return [list(line.cells) for line in ba.baseline_table(trial(), columns, **options).printed().lines]


@pytest.mark.parametrize(
    ("rule", "quartiles", "footnote"),
    [("r", [2.5, 5.5, 10], "definition 7"), ("sas", [2, 5.5, 11], "definition 2")],
)
def test_quartiles_follow_the_rule_that_the_footnote_names(rule, quartiles, footnote):
    table = ba.baseline_table(trial(), "dose", quartiles=rule)
    placebo = table.to_frame().set_index("column").loc["Placebo"]
    assert placebo[["lower_quartile", "median", "upper_quartile"]].tolist() == quartiles
    assert footnote in table.printed().note


def test_a_variable_has_its_own_summaries_and_decimals():
    assert lines("dose", variables={"dose": {"summary": ["mean", "range"], "decimals": 2}}) == [
        ["dose"],
        ["Mean (SD)", "8.00 (4.97)", "6.83 (5.78)"],
        ["Range", "3.00 to 14.00", "1.00 to 16.00"],
    ]


def test_rows_name_their_summaries_only_where_they_differ():
    assert [line[0] for line in lines("dose", "entered", summary="mean")] == ["dose", "entered"]
    mixed = lines("dose", "entered", variables={"entered": {"summary": "range"}})
    assert mixed[0][0] == "dose, median (quartiles)"
    assert mixed[1] == ["entered, range", "2020-03-03 to 2020-03-14", "2020-03-01 to 2020-03-16"]


def test_a_plan_s_baseline_may_hold_a_date_but_a_model_may_not():
    (line,) = ba.baseline_table(trial(baseline=["entered"])).printed().lines
    assert line.cells[2] == "2020-03-05 (2020-03-02 to 2020-03-10)"
    with pytest.raises(ba.InputError, match="holds dates"):
        trial(adjust=["entered"])


def test_yes_or_no_takes_one_row_of_those_with_a_value():
    assert lines("smoker") == [["smoker", "2 (50.0%)", "1 (20.0%)"], ["Missing", "0", "1"]]
    both = lines("smoker", variables={"smoker": {"summary": "count"}})
    assert [line[0] for line in both] == ["smoker", "no", "yes", "Missing"]


@pytest.mark.parametrize("level", ["F", "Female"])
def test_one_level_is_chosen_by_its_value_or_its_name(level):
    named = trial(levels={"sex": {"M": "Male", "F": "Female"}})
    table = ba.baseline_table(named, "sex", variables={"sex": {"level": level}}, percent_decimals=0)
    assert table.printed().lines[0].cells == ["sex: Female", "3 (75%)", "3 (50%)"]


def test_control_first_a_total_and_groups():
    table = ba.baseline_table(
        trial(baseline=["sex"]), control_first=True, total=True, groups={"Habits": "smoker"}
    )
    printed = table.printed()
    assert printed.header[1:] == ["Placebo\n6 patients", "Active\n4 patients", "Total\n10 patients"]
    assert [(row.label, row.depth) for row in table.rows[3:]] == [
        ("Habits", 0),
        ("smoker", 1),
        ("Missing", 2),
    ]
    assert printed.lines[4].cells[1:] == ["1 (20.0%)", "2 (50.0%)", "3 (33.3%)"]


def test_standardized_differences():
    frame = ba.baseline_table(trial(), ["dose", "smoker"], standardized_differences=True).to_frame()
    smoker = (0.5 - 0.2) / ((0.25 + 0.16) / 2) ** 0.5
    assert frame["value"].dropna().tolist() == pytest.approx([0.2165823, smoker], abs=1e-6)


def test_a_blinded_table_has_one_column_and_says_why():
    table = ba.baseline_table(trial(blinded=True), "dose", total=True, standardized_differences=True)
    assert table.printed().header[1:] == ["All patients\n10 patients"]
    assert "because the arms are pooled" in table.printed().note


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"variables": {"sex": {"summary": "mean"}}}, "no median, mean or range"),
        ({"variables": {"sx": {"decimals": 1}}}, 'Did you mean "sex"'),
        ({"variables": {"sex": {"level": "X"}}}, "is not a level"),
        ({"groups": {"Treatment": "arm"}}, "holds the arms"),
        ({"totl": True}, 'Did you mean "total"'),
    ],
)
def test_an_option_that_cannot_be_honoured_is_refused(options, message):
    with pytest.raises(ba.InputError, match=message):
        lines("sex", **options)


def test_a_coded_trial_refuses_a_grouped_variable_that_sets_an_arm_apart():
    data = pd.DataFrame({"arm": ["Placebo", "Active"] * 50, "kit": ["white", "blue"] * 50})
    coded = ba.Trial(
        data, arm="arm", interim=True, data_cut="2026-03-31", codes={"Placebo": "A", "Active": "B"}
    )
    with pytest.raises(ba.InputError, match="would break the `codes`"):
        ba.baseline_table(coded, groups={"Supplies": "kit"})
