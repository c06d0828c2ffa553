"""A submission divides the report between paper and supplement, and each exhibit can have a file."""

import io
import re
import shutil
from pathlib import Path

import pandas as pd
import pytest
from built import CODED, everything_in, files_in
from scenarios import Scenario

import betweenarms as ba
from betweenarms.report.document import Paragraph
from betweenarms.report.exhibit_files import source_data
from betweenarms.report.submission import Submission

TOP = 'subgroups = "smoker"\n'
ENDPOINTS = """role = "primary"
[[endpoints]]
name = "Pressure"
role = "secondary"
type = "continuous"
outcome = "pressure"
better = "lower"
[flow]
"""


@pytest.fixture
def report(plan):
    def built(exhibits="", top=""):
        return ba.Report.from_plan(plan(TOP + top, f"{ENDPOINTS}[exhibits]\n{exhibits}"))

    return built


def labels(document):
    return {exhibit.name: document.labels[exhibit] for exhibit in document.exhibits}


def text(document):
    blocks = [block for _, section in document.outline for block in section.blocks]
    return "".join(span.text for block in blocks if isinstance(block, Paragraph) for span in block.spans)


def test_the_paper_has_what_a_journal_expects_and_cites_everything_in_order(report):
    whole = report().document
    submission = Submission.of(whole)
    paper, supplement = labels(submission.main), labels(submission.supplement)
    assert paper == {
        "flow": "Figure 1.",
        "baseline": "Table 1.",
        "overall-survival-kaplan-meier": "Figure 2.",
        "outcomes": "Table 2.",
        "overall-survival-subgroups": "Figure 3.",
    }
    assert sorted([*paper, *supplement]) == sorted(labels(whole))
    cited = list(dict.fromkeys(re.findall(r"(?:Table|Figure) S?\d+", text(submission.manuscript))))
    for series in ("Table ", "Figure ", "Table S", "Figure S"):
        given = [label[:-1] for label in (paper | supplement).values() if re.match(rf"{series}\d", label)]
        assert [label for label in cited if label in given] == given != []


def test_the_authors_sections_stand_around_the_methods_and_the_results(report):
    sections = ba.OwnSection("Discussion", text="Later."), ba.OwnSection("Aims", text="First.", place="start")
    manuscript = Submission.of(report().add(*sections).document).manuscript
    titles = [section.title for section in manuscript.sections]
    assert titles == ["Aims", "Statistical methods", "Results", "Discussion", "Tables", "Figure legends"]


def test_a_plan_moves_numbers_and_captions_any_exhibit(report):
    document = report("""
        flow = { place = "supplement" }
        pressure-results = { place = "paper", number = 1, caption = "Blood pressure." }
        overall-survival-subgroups.number = "14.2.1"
        overall-survival-subgroups.caption = "Of {result: Pressure; patients; Placebo}."
    """).document
    submission = Submission.of(document)
    assert labels(submission.supplement)["flow"] == "Figure S1."
    assert [(submission.manuscript.labels[table], table.name) for table in submission.manuscript.tables] == [
        ("Table 1.", "pressure-results"),
        ("Table 2.", "baseline"),
        ("Table 3.", "outcomes"),
    ]
    assert submission.manuscript.tables[0].title == "Blood pressure."
    assert text(submission.manuscript).endswith("Figure 14.2.1. Of 120.")
    assert labels(document)["outcomes"] == "Table 2."


@pytest.mark.parametrize(
    ("exhibits", "message"),
    [
        ("forest.number = 2", 'named "forest".*overall-survival-subgroups'),
        ("baseline.number = 2\noutcomes.number = 2", "both have the number 2"),
        ("pressure-results.number = 1", '"baseline" in the paper and "pressure-results" in the supplement'),
        ('flow.number = "../1"', "letters, digits"),
        ('baseline.title = "Patients"', 'baseline: only a figure that betweenarms draws takes "title"'),
        ('flow.panels = "baseline"', 'can be a panel. Remove "baseline"'),
        ("flow.columns = 2", "`columns` goes with `panels`"),
        ('flow = { panels = "pressure-distributions", columns = 3 }', "from 1 to 2"),
        ('flow.panels = "flaw"', 'no table or figure is named "flaw"'),
        ('flow.panels = "flow"', '"flow" is a panel, so it has no "panels"'),
        ('flow.panels = ["pressure-distributions", "pressure-distributions"]', "named twice"),
    ],
)
def test_a_request_that_cannot_be_met_is_refused(report, exhibits, message):
    with pytest.raises(ba.InputError, match=message):
        Submission.of(report(exhibits).document)


def test_the_files_hold_no_patient_and_a_coded_rebuild_leaves_no_arm(report, tmp_path, text_of):
    out = tmp_path / "out"
    report().write(out, [], tables=["md"], manuscript=True)
    assert {
        "submission/figure-02-overall-survival-kaplan-meier.pdf",
        "submission/table-01-baseline.md",
        "submission/source-data/figure-S01-overall-survival-posteriors.csv",
        "tables/table-01-outcomes.md",
    } < set(files_in(out))
    assert "Placebo" in text_of(out / "submission/manuscript.docx")
    assert "Table S1." in text_of(out / "submission/supplement.pdf")
    assert b"PATIENT-" not in everything_in(out)

    report(top=CODED).write(out, [], manuscript=True)
    assert not (out / "tables").exists()
    assert not re.search(b"Placebo|Low dose", everything_in(out))
    assert "Placebo" not in text_of(out / "submission/supplement.pdf")
    for name in ("manuscript.docx", "supplement.pdf", "table-01-baseline.docx"):
        assert "Arms are coded" in text_of(out / "submission" / name)

    report(top=CODED).write(out, [])
    assert {path.name for path in out.iterdir()} == {"results.json", ".betweenarms.sha256"}


def test_the_source_data_of_a_waterfall_have_no_row_for_a_patient():
    scenario = Scenario(patients=100)
    pressure = ba.Continuous("Pressure", outcome="pressure", better="lower", waterfall=True)
    files = source_data(ba.Report("Trial", scenario.trial).add(pressure).document, Path())
    numbers = pd.read_csv(io.BytesIO(files[Path("figure-02-pressure-waterfall.csv")]))
    assert numbers.shape == (2 * 9, 3)
    medians = numbers[numbers["quantile"] == 0.5].set_index("arm").iloc[:, -1]
    assert medians.to_dict() == scenario.frame.groupby("arm")["pressure"].median().to_dict()


def test_a_blinded_submission_comes_from_the_same_plan(report, tmp_path, text_of):
    blinded = report("overall-survival-subgroups.number = 4", top="blinded = true")
    blinded.write(out := tmp_path / "out", [], tables=["csv"], manuscript=True)
    assert not re.search(b"Placebo|Low dose", everything_in(out))
    assert "All efficacy results are left out" in text_of(out / "submission/manuscript.docx")


@pytest.mark.parametrize("hidden", [CODED, "blinded = true"])
@pytest.mark.parametrize("copied", ["results.json", "tables"])
def test_unblinded_copies_are_found_in_any_subfolder(plan, tmp_path, hidden, copied):
    ba.Report.from_plan(plan()).write(tmp_path / "open", [], tables=["md"])
    (archive := tmp_path / "out/archive/march").mkdir(parents=True)
    shutil.move(tmp_path / "open" / copied, archive)
    before = files_in(tmp_path / "out")
    with pytest.raises(ba.InputError, match=f'unblinded output: "archive/march/{copied}'):
        ba.Report.from_plan(plan(hidden)).write(tmp_path / "out", [])
    assert files_in(tmp_path / "out") == before


def drawn(picture):
    return [label.text for page in picture.figure.pages for label in page.labels]


def test_any_figure_takes_a_title_and_marks_and_its_readout_moves_with_it(report):
    asked = 'flow.title = "Who took part"\n[exhibits.overall-survival-kaplan-meier]\ntitle = "Alive"\n'
    pictures = {p.name: p for p in report(asked + 'marks = { x = 1, label = "Review" }').document.pictures}
    assert "Who took part" in drawn(pictures["flow"])
    curves = pictures["overall-survival-kaplan-meier"]
    assert {"Alive", "Review"} <= set(drawn(curves))
    page = curves.figure.pages[0]
    assert curves.readouts[0]["box"][1] == pytest.approx(
        page.frames["curves"].box.top / page.height, abs=1e-5
    )


def test_figures_join_as_panels_and_their_text_cites_the_whole(report):
    asked = 'overall-survival-kaplan-meier.panels = "overall-survival-subgroups"\n'
    submission = Submission.of(report(asked + 'overall-survival-subgroups.title = "By habit"').document)
    flow, joined = submission.main.pictures
    assert (flow.name, joined.name) == ("flow", "overall-survival-kaplan-meier")
    assert {"A", "B", "By habit", "Number at risk", "Overall"} <= set(drawn(joined))
    assert "overall-survival-subgroups" not in labels(submission.supplement)
    assert re.search(r"Of 2 subgroups.*?See Figure\s2\.", text(submission.manuscript))


def test_a_forest_s_options_are_refused_where_no_forest_would_take_them(plan):
    with pytest.raises(ba.InputError, match='"Overall survival": forest: "title" would change nothing'):
        _ = ba.Report.from_plan(plan(endpoint='forest.title = "Subgroups"')).document
    shared = ba.Report.from_plan(plan(TOP + 'forest.title = "By habit"', ENDPOINTS)).document
    assert any("By habit" in drawn(picture) for picture in shared.pictures)


@pytest.mark.parametrize(
    "option",
    [
        'forest.title = "Placebo"',
        'forest.labels = { overall = "Low dose" }',
        'forest.cells = { Better = { overall = "placebo" } }',
        'kaplan_meier.marks = { x = 1, label = "Low dose" }',
        'exhibits.flow.title = "Placebo"',
    ],
)
def test_a_coded_report_refuses_an_arm_s_name_on_a_figure(plan, option):
    top = 'interim = true\ndata_cut = 2026-03-31\ncodes = { Placebo = "B", "Low dose" = "A" }\n'
    with pytest.raises(ba.InputError, match="hides the arms' names"):
        _ = ba.Report.from_plan(plan(TOP + top + option, "[flow]")).document


def test_the_flow_names_its_endpoint_since_another_primary_one_may_miss_others(report):
    assert "All were analysed for “Overall survival”." in text(report().document)


def test_the_readout_has_the_endpoint_s_decimals(plan):
    curves = ba.Report.from_plan(plan(endpoint="decimals = 2")).document.pictures[0]
    assert curves.readouts[0]["decimals"] == 2
