"""The three steps of a report, and the wording that reaches every format."""

import docx
import pandas as pd
import pytest
from scenarios import Scenario

import betweenarms as ba

WORDING = """
[wording]
report.table = "Tabelle {number}:"
report.figure = "Abbildung {number}:"
report.summary.heading = "Zusammenfassung"
report.status.interim = "Zwischenbericht."
tables.outcomes.caption = "Hauptergebnisse."
readout.prompt = "Auf die Kurven zeigen."
"""


def test_a_plans_wording_reaches_every_format(plan, tmp_path, text_of):
    report = ba.Report.from_plan(plan("interim = true\ndata_cut = 2026-03-31", WORDING))
    report.write(tmp_path / "out", ["html", "pdf", "docx"])
    for format in ("html", "pdf", "docx"):
        text = text_of(tmp_path / "out" / f"report.{format}")
        for reworded in (
            "Zusammenfassung",
            "Tabelle 1: Hauptergebnisse.",
            "Abbildung 1:",
            "Zwischenbericht.",
        ):
            assert reworded in text
    assert "Auf die Kurven zeigen." in (tmp_path / "out" / "report.html").read_text(encoding="utf-8")


def test_a_reports_wording_adds_to_its_themes():
    theme = ba.Theme(wording={"report.contents": "Inhalt", "report.caution": "Achtung."})
    report = ba.Report(theme=theme, wording={"report": {"caution": "Vorsicht."}})
    assert [report.theme.say(key) for key in ("report.contents", "report.caution")] == ["Inhalt", "Vorsicht."]


def test_faults_of_analysis_and_of_layout_are_raised_together(tmp_path):
    trial = ba.Trial(Scenario(patients=60).frame, arm="arm", control="Placebo")
    listing = pd.DataFrame({"SUBJID": ["P1", "P2"]})
    report = ba.Report("Trial", trial, templates=tmp_path / "absent")
    report.add(ba.Design(type="time-to-event"), ba.OwnSection("Listing", table=listing))
    with pytest.raises(ba.InputError) as raised:
        report.check()
    assert [fault.partition(":")[0] for fault in raised.value.faults] == [
        "templates",
        "design",
        'Section "Listing"',
    ]


def test_a_check_simulates_no_design_and_a_later_build_does(monkeypatch):
    design = ba.Design(
        type="time-to-event", better="lower", events=100, patients=200, median=12, accrual=24, looks=2,
        efficacy=0.975, trials=100,
    )  # fmt: skip
    report = ba.Report().add(design)
    with monkeypatch.context() as patch:
        patch.setattr(ba.Design, "simulate", lambda _: pytest.fail("The check simulated the design."))
        report.check()
    assert "Operating characteristics" in [section.title for _, section in report.document.outline]


def test_a_reworded_status_does_not_outlive_its_report_in_a_word_reference(tmp_path):
    (tmp_path / "house").mkdir()
    reference = docx.Document(str(ba.Report().save(tmp_path / "earlier.docx")))
    reference.sections[0].header.paragraphs[0].text = "Datenstand 2026-03-31."
    reference.save(tmp_path / "house" / "reference.docx")
    report = ba.Report(templates=tmp_path / "house", wording={"report.status.data_cut": "Datenstand {date}."})
    header = docx.Document(str(report.save(tmp_path / "final.docx"))).sections[0].header
    assert "2026" not in header.paragraphs[0].text
