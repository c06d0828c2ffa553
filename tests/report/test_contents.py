"""What a report says."""

import json
import re

import docx
import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from pdfs import pages_of
from scenarios import Scenario

import betweenarms as ba
from betweenarms.endpoints.measures import IDENTITY

FORMATS = ["html", "pdf", "docx"]


def titles(report):
    return [section.title for _, section in report.document.outline]


def said(report, tmp_path, text_of):
    return text_of(report.save(tmp_path / "report.html"))


def test_page_one_answers_the_question(tmp_path):
    """The values are R's, for the colon trial."""
    trial = ba.demo_trial()
    keys = {
        "time": "death_time",
        "event": "death_status",
        "unit": "days",
        "show_in": "years",
        "milestones": 5,
    }
    report = ba.Report("Colon", trial).add(
        trial.compare(
            ba.TimeToEvent("Overall survival", survival=True, better="lower", **keys), "Levamisole+5-FU"
        )
    )
    path = report.save(tmp_path / "report.pdf")
    page = pages_of(path)[0].text
    assert "hazard ratio 0.69 (95% CI 0.55 to 0.87; P=0.0017)" in page
    assert "Overall survival at 5 years was 63.4% with Levamisole+5-FU and 52.6% with Observation" in page
    assert "10.8 percentage points (95% CI 3.1 to 18.6)" in page
    assert "Under the skeptical prior, the probability of any benefit is 99.9%" in page
    assert re.search(r"1 / \d", page)
    assert b"/Outlines" in path.read_bytes()


def test_every_type_of_endpoint_is_in_every_format(plan, tmp_path, text_of):
    endpoints = """
        margin = 1.3
        populations = ["Per protocol"]
        sensitivity = true
        diagnostics = true
        estimand = { population = "Adults", intercurrent_events = { Stopping = "treatment policy" } }
        [[endpoints]]
        name = "Death"
        type = "binary"
        outcome = "event"
        better = "lower"
        subgroups = ["smoker", "age"]
        [[endpoints]]
        name = "Grade"
        type = "ordinal"
        outcome = "grade"
        levels = [0, 1, 2, 3, 4]
        better = "lower"
        [[endpoints]]
        name = "Pressure"
        type = "continuous"
        outcome = "pressure"
        better = "lower"
        [[endpoints]]
        name = "Attacks"
        type = "count"
        outcome = "attacks"
        better = "lower"
        post_hoc = true
    """
    report = ba.Report.from_plan(
        plan('adjust = "age"\npopulations."Per protocol".adherent = "Yes"\n[flow]', endpoints)
    )
    report.write(tmp_path / "out", FORMATS)
    assert {picture.figure.name for picture in report.document.pictures} == {
        "flow", "kaplan_meier", "margins", "forest", "prior_posterior", "diagnostics", "effect_curve",
        "individual_benefit", "ordinal_shift", "distributions", "shares",
    }  # fmt: skip
    order = [
        titles(report).index(name)
        for name in (
            "Summary",
            "Patients",
            "Overall survival",
            "Pressure",
            "Post hoc analyses",
            "Attacks",
            "Methods",
        )
    ]
    assert order == sorted(order)
    for format in FORMATS:
        text = text_of(tmp_path / "out" / f"report.{format}")
        for phrase in (
            "Death occurred in",
            "treatment policy",
            "open to confounding",
            "negative binomial",
            "raise hypotheses",
        ):
            assert phrase in text
        assert not re.search(r"PATIENT-|\bnan\b|ignifican|no difference", text)
    stored = json.loads(
        (tmp_path / "out/results.json").read_text(encoding="utf-8"), parse_constant=pytest.fail
    )
    identities = [tuple(row.get(key) for key in IDENTITY) for row in stored["results"]]
    assert stored["format"] == 1
    assert len(set(identities)) == len(identities)
    assert "PATIENT-" not in json.dumps(stored)


def test_curves_that_cross_are_called_out_on_page_one(plan):
    rng, treated = np.random.default_rng(0), np.arange(400) % 2
    frame = Scenario(patients=400).frame.assign(
        arm=np.where(treated, "Active", "Placebo"), time=rng.weibull(np.where(treated, 0.6, 2)), event=1
    )
    report = ba.Report.from_plan(plan(frame=frame))
    (finding,) = [block for block in report.document.sections[0].blocks if block.kind == "finding"]
    assert "contradict proportional hazards" in finding.caution
    assert "absolute measures" in finding.caution
    assert "Checks of the model" in titles(report)
    assert "Checks of the model" not in titles(ba.Report.from_plan(plan()))


def test_no_events_in_one_arm_still_gives_a_report(plan, tmp_path, text_of):
    frame = Scenario(patients=60).frame
    report = ba.Report.from_plan(
        plan(
            'subgroups = ["smoker", "age"]', frame=frame.assign(event=frame.event * (frame.arm == "Placebo"))
        )
    )
    text = said(report, tmp_path, text_of)
    assert "Firth’s penalized estimate, because no patient on Low dose had the event (0/30" in text
    assert "no posterior under the flat prior" in text
    assert "Under the skeptical prior" in text


def test_missing_outcomes_are_counted_by_arm(plan, tmp_path, text_of):
    frame = Scenario(patients=200).frame.copy()
    frame.loc[frame.index[frame.arm == "Placebo"][:7], "time"] = np.nan
    text = said(ba.Report.from_plan(plan(frame=frame)), tmp_path, text_of)
    assert "Overall survival 0 (0.0%) 7 (7.0%)" in text
    assert "missing for 7 of 200 patients (3.5%): 0 with Low dose and 7 with Placebo" in text


def test_methods_tell_only_what_was_run(plan, tmp_path, text_of):
    plain = said(ba.Report.from_plan(plan()), tmp_path, text_of)
    full = said(
        ba.Report.from_plan(
            plan('adjust = "spline(age)"\nstrata = "smoker"\nsubgroups = "severity"', "horizon = 3")
        ),
        tmp_path,
        text_of,
    )
    for phrase in ("4-knot restricted cubic spline", "smoker as strata", "Hahn", "area under the curve"):
        assert phrase in full
        assert phrase not in plain


def test_a_theme_governs_figures_tables_and_sentences(plan, tmp_path, text_of):
    text = said(
        ba.Report.from_plan(plan('theme = { base = "lancet", arm_names = { Placebo = "Dummy" } }')),
        tmp_path,
        text_of,
    )
    results = text[: text.rindex("Provenance")]
    assert not re.search(r"\d\.\d|Placebo", results)
    assert re.search(r"0·\d\d \(95% CI 0·\d\d–\d·\d\d; p[=<]0·", results)


def test_own_text_tables_and_figures_reach_every_format(tmp_path, text_of):
    drawn = Figure((3, 2))
    drawn.subplots().plot([1, 2])
    sites = pd.DataFrame({"Patients": [120, 80]}, index=pd.Index(["Leeds", "Lyon"], name="Site"))
    text = (
        "Stopped **early** by the <b>board</b>.\n\n1. First\n   - Nested\n\n| a | b |\n|---|---|\n| 1 | two |"
    )
    report = ba.Report("Own").add(
        ba.OwnSection("Sites", table=sites, figure=drawn), ba.OwnSection("Why", text=text, place="start")
    )
    assert titles(report) == ["Why", "Sites", "Provenance"]
    for format in FORMATS:
        printed = text_of(report.save(tmp_path / f"report.{format}"))
        for phrase in ("by the <b>board</b>.", "Nested", "1 two", "Leeds 120", "Figure 1."):
            assert phrase in printed


def test_a_table_of_patients_is_refused():
    scenario = Scenario(patients=30)
    for table in (
        scenario.frame.head(3),
        scenario.frame[["age", "time"]],
        pd.DataFrame({"Who": ["PATIENT-0000004"]}),
    ):
        with pytest.raises(ba.InputError, match="row per patient"):
            _ = ba.Report("Listing", scenario.trial).add(ba.OwnSection("All", table=table)).document


def test_word_tables_are_real_and_repeat_their_header(plan, tmp_path):
    file = docx.Document(ba.Report.from_plan(plan('paper = "letter"')).save(tmp_path / "report.docx"))
    baseline = file.tables[1]
    assert [cell.text for cell in baseline.rows[0].cells] == [
        "Characteristic",
        "Low dose\n120 patients",
        "Placebo\n120 patients",
    ]
    assert baseline._tbl.xpath("w:tr[1]//w:tblHeader")
    assert file.sections[0].page_width.inches == pytest.approx(8.5, abs=0.01)
    assert all(shape._inline.docPr.get("descr") for shape in file.inline_shapes)


def test_a_long_pdf_table_repeats_its_header(tmp_path, text_of):
    table = pd.DataFrame({"Centre": [f"C{k}" for k in range(70)], "Recruited": 1})
    assert (
        text_of(ba.Report("Long").add(ba.OwnSection("Centres", table=table)).save(tmp_path / "r.pdf")).count(
            "Centre Recruited"
        )
        == 2
    )


def test_the_global_test_is_in_the_text_and_each_log_rank_test_in_the_methods(plan, tmp_path, text_of):
    frame, top = Scenario(patients=150, arms=3).frame, "together = true\npriors = []"
    report = ba.Report.from_plan(plan(top, "kaplan_meier = { overlay = true, p_value = true }", frame))
    text = said(report, tmp_path, text_of)
    assert re.search(r"The test that all the arms are alike gave P[=<]0\.\d", text)
    assert "The log-rank test compares each treatment with control" in text
    assert "the log-rank test of all its arms at once" in text


def test_the_text_speaks_of_no_spline_flag_or_number_needed_that_is_not_there(plan, tmp_path, text_of):
    top = 'subgroups = "severity"\narm_intervals = true\nforest = { zone = false }\npriors = []'
    text = said(ba.Report.from_plan(plan(top, 'role = "secondary"\nsubgroups = "smoker"')), tmp_path, text_of)
    assert "a treatment effect for each level" in text
    assert not re.search("spline|number needed", text)
    text = said(ba.Report.from_plan(plan(top)), tmp_path, text_of)
    assert "compatible with one common effect" in text
    assert "flag" not in text


def test_priors_and_omit_serve_every_endpoint_that_lacks_its_own(plan):
    def priors(result):
        return {row.prior for row in result.rows() if row.prior}

    trial = Scenario(patients=80).trial
    cure = ba.Binary("Cure", outcome="event", better="higher")
    assert priors(trial.but(priors="flat").compare(cure)) == {"flat"}
    assert not priors(trial.but(priors=[]).compare(cure))
    assert priors(trial.but(priors=[]).compare(cure.but(priors="skeptical"))) == {"skeptical"}
    assert not priors(trial.compare(cure.but(role="secondary")))
    names = [
        exhibit.name
        for exhibit in ba.Report.from_plan(plan('omit = "figure"\npriors = []')).document.exhibits
    ]
    assert names == ["outcomes", "baseline", "overall-survival-results"]
