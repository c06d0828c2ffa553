"""Rewording changes what a reader sees of designs, looks, flow and harms, and never a row of results."""

import datetime

import pandas as pd
import pytest

import betweenarms as ba
from betweenarms.prose import design, harms, monitoring

THEME = ba.Theme(
    wording={
        "flow.reason.not_recorded": "Motif inconnu",
        "harms.any_event": "Tout effet",
        "harms.not_coded": "Non codé",
        "monitoring.date.on_one_line": "{month} {day}, {year}",
        "monitoring.month.3": "March",
        "monitoring.a_measure.odds_ratio": "un rapport de cotes",
    }
)


@pytest.fixture
def trial():
    reasons = ["Rash", None, "No reason recorded", None, None, None]
    frame = pd.DataFrame({"id": range(6), "arm": list("aaabbb"), "why": reasons, "left": [1, 1, 1, 0, 0, 0]})
    return ba.Trial(frame, id="id", arm="arm", control="a")


def printed(figure):
    return " ".join(label.text for label in figure.pages[0].labels)


def test_a_reworded_reason_keeps_its_row_and_its_place(trial):
    counts = ba.Flow(lost={"reason": "why", "where": {"left": 1}}).of(trial)
    reasons = [(row.level, row.estimate) for row in counts.rows() if row.level]
    assert reasons == [("Rash", 1), ("No reason recorded", 2)]
    assert "Rash 2 Motif inconnu" in printed(ba.flow(counts, theme=THEME))


def test_reworded_events_keep_their_rows(trial):
    events = pd.DataFrame({"id": [0, 1, 3], "term": ["Itch", None, "Not coded"], "grade": [1, 2, 3]})
    safety = ba.Harms(events, term="term").of(trial)
    assert harms.reading(THEME, safety).startswith("Tout effet: 1 of 3")
    assert "Non codé" in printed(ba.harms(safety, theme=THEME))
    rows = [row for row in safety.rows() if row.measure.name == "patients_with_harm"]
    assert [row.estimate for row in rows if row.level == "Not coded"] == [1, 1]


def test_dates_and_articles_can_be_reworded():
    assert monitoring.day(THEME, datetime.date(2026, 3, 31)) == "March 31, 2026"
    planned = ba.Design(type="binary", risk=0.3, better="lower")
    assert design.effect(THEME, planned, 0.7) == "un rapport de cotes of 0.7"
    ordinal = ba.Design(type="ordinal", proportions=[0.2, 0.3, 0.5], better="lower")
    assert design.effect(THEME, ordinal, 0.7) == "a common odds ratio of 0.7"
