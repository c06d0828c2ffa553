"""The table of adverse events, on six patients counted by hand."""

import pandas as pd
import pytest

import betweenarms as ba

PATIENTS = pd.DataFrame(
    {"id": range(6), "arm": ["Placebo"] * 2 + ["Active"] * 4, "months": [6, 18, 12, 12, 12, 24]}
)
EVENTS = pd.DataFrame(
    [
        (0, "Gut", "Nausea", "mild"),
        (2, "Gut", "Nausea", "severe"),
        (2, "Gut", "Nausea", "mild"),
        (2, "Gut", "Nausea", None),
        (3, "Gut", "Nausea", None),
        (3, "Gut", "Colic", "moderate"),
    ],
    columns=["id", "system", "term", "severity"],
)
GRADED = {"grade": "severity", "grades": ["mild", "moderate", "severe", "fatal"]}


def safety(patients=PATIENTS, events=EVENTS, **keys):
    trial = ba.Trial(patients, id="id", arm="arm", control="Placebo")
    return ba.Harms(events, term="term", system="system", **keys).of(trial)


def lines(table):
    return [[cell.strip() for cell in line.cells] for line in table.printed().lines]


def test_each_patient_counts_once_at_the_worst_grade():
    assert lines(ba.harms_table(safety(**GRADED), differences=False)) == [
        ["Any adverse event", "2 (50.0%)", "1 (50.0%)"],
        ["mild", "0", "1 (50.0%)"],
        ["moderate", "1 (25.0%)", "0"],
        ["severe", "1 (25.0%)", "0"],
        ["Gut", "2 (50.0%)", "1 (50.0%)"],
        ["Nausea", "2 (50.0%)", "1 (50.0%)"],
        ["mild", "0", "1 (50.0%)"],
        ["severe", "1 (25.0%)", "0"],
        ["Not graded", "1 (25.0%)", "0"],
        ["Colic", "1 (25.0%)", "0"],
        ["moderate", "1 (25.0%)", "0"],
    ]


def test_numbered_grades_need_no_list():
    events = EVENTS.assign(severity=[1, 3, 1, None, None, 2])
    table = ba.harms_table(safety(events=events, grade="severity"), term_grades=False)
    assert [line[0] for line in lines(table)][1:] == [
        "Grade 1",
        "Grade 2",
        "Grade 3",
        "Gut",
        "Nausea",
        "Colic",
    ]


def test_rates_are_all_the_events_over_all_the_exposure():
    table = ba.harms_table(safety(exposure="months", exposure_unit="months"), total=True, control_first=True)
    frame = table.to_frame().query("row == 'Nausea'").dropna(subset="rate")
    assert frame[["events", "rate"]].to_numpy().ravel() == pytest.approx([1, 50, 4, 80, 5, 500 / 7])
    assert list(frame["detail"]) == ["2.0 patient-years", "5.0 patient-years", "7.0 patient-years"]


def test_a_threshold_leaves_out_terms_and_counts_them():
    table = ba.harms_table(safety(), threshold=0.5)
    assert [line[0] for line in lines(table)] == ["Any adverse event", "Gut", "Nausea"]
    assert "1 event term with a risk under 50% in every arm" in table.printed().note


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"grade": "severity"}, "nothing says which value"),
        ({"grade": "severity", "grades": ["mild", "severe"]}, "not among `grades`"),
        ({"grades": ["mild"]}, "Name it as `grade`"),
        ({"exposure": "months"}, "go together"),
        (
            {
                "exposure": "months",
                "exposure_unit": "months",
                "patients": PATIENTS.assign(months=[6] * 5 + [None]),
            },
            "needs an exposure",
        ),
    ],
)
def test_grades_and_exposure_are_never_guessed(keys, message):
    with pytest.raises(ba.InputError, match=message):
        safety(**keys)


@pytest.mark.parametrize(
    ("options", "parts"), [({}, 1), ({"events": True}, 2), ({"events": True, "differences": False}, 1)]
)
def test_a_report_splits_a_crowded_table_by_treatment(options, parts):
    trial = ba.Trial(
        PATIENTS.assign(arm=["Placebo", "Low", "High"] * 2), id="id", arm="arm", control="Placebo"
    )
    report = ba.Report(trial=trial, harms_table=options).add(ba.Harms(EVENTS, term="term"))
    assert [block.header[0] for block in report.document.tables] == ["Adverse event"] * parts
