"""Roles decide page one, the verdicts and an endpoint's parts."""

import pandas as pd
import pytest
from scenarios import Scenario

import betweenarms as ba
from betweenarms.report.document import Finding, Paragraph

SCENARIO = Scenario(patients=400)


def report_of(*endpoints, **keys):
    return ba.Report("Trial", SCENARIO.trial.but(**keys)).add(*endpoints).document


def pressure(**keys):
    return ba.Continuous("Pressure", outcome="pressure", better="lower", **keys)


def names(document):
    return [exhibit.name for exhibit in document.exhibits]


def findings(document):
    return [block for block in document.sections[0].blocks if isinstance(block, Finding)]


def prose(document):
    blocks = [block for _, section in document.outline for block in section.blocks]
    spans = [span.text for block in blocks if isinstance(block, Paragraph) for span in block.spans]
    return " ".join(spans + [finding.text for finding in findings(document)])


def test_page_one_leads_with_the_primary_endpoint_wherever_the_plan_has_it():
    document = report_of(pressure(role="secondary"), SCENARIO.survival(role="primary"))
    finding, picture, table = document.sections[0].blocks
    assert (finding.heading, picture.name) == ("Overall survival", "overall-survival-kaplan-meier")
    assert "400 patients" in finding.text
    assert [shown.figure.name for shown in document.pictures].count("kaplan_meier") == 1
    titles = {section.anchor: section.title for section in document.sections}
    assert {titles[anchor] for anchor in table.links.values()} == {"Overall survival", "Pressure"}
    assert all(titles[anchor] in table.lines[k].cells[0] for k, anchor in table.links.items())


def test_with_no_roles_each_endpoint_has_a_verdict_and_a_sentence():
    page_one = findings(document := report_of(SCENARIO.survival(), pressure()))
    assert names(document)[:2] == ["overall-survival-kaplan-meier", "outcomes"]
    assert all(finding.verdict for finding in page_one)
    assert [finding.text.split(",")[0] for finding in page_one] == [
        "For “Overall survival”",
        "For “Pressure”",
    ]


@pytest.mark.parametrize("role", ["secondary", "exploratory"])
def test_a_supporting_endpoint_keeps_its_numbers_and_loses_its_verdicts(role):
    plain, supporting = (SCENARIO.result(margin=1.3, subgroups="smoker", role=r) for r in (None, role))
    assert plain.effect.verdict and plain.against_margin.verdict
    assert [row for row in supporting.rows() if row.verdict] == []
    for field in ("estimate", "lower", "upper", "p"):
        assert getattr(supporting.effect, field) == getattr(plain.effect, field)


def test_a_supporting_endpoint_has_subgroups_and_posteriors_only_if_it_asks():
    brief = report_of(SCENARIO.survival(role="secondary"), subgroups="smoker")
    assert names(brief) == ["overall-survival-kaplan-meier", "outcomes", "overall-survival-results"]
    assert "prior" not in prose(brief) and "interim" not in prose(brief)
    full = report_of(SCENARIO.survival(role="secondary", subgroups="smoker", priors="flat"))
    assert names(full)[3:] == ["overall-survival-subgroups", "overall-survival-posteriors"]


def test_omitted_parts_leave_the_text_and_the_methods_too():
    endpoint = SCENARIO.survival(omit=["figure", "table", "subgroups", "posteriors"])
    document = report_of(endpoint, subgroups="smoker")
    assert names(document) == ["outcomes"]
    assert not {"prior", "posteriors", "subgroups"} & set(prose(document).lower().replace(",", "").split())


def test_an_outcome_with_two_figures_keeps_both_and_opens_with_the_first():
    later = SCENARIO.frame.pressure.where(SCENARIO.frame.adherent == "Yes")
    trial = SCENARIO.trial.but(data=SCENARIO.frame.assign(early=SCENARIO.frame.age, later=later))
    score = ba.LongitudinalContinuous("Score", outcome={1: "early", 2: "later"}, better="lower", priors=[])
    document = ba.Report("Trial", trial).add(score).document
    assert names(document)[:2] == ["score-trajectory", "outcomes"]
    assert "score-missingness" in names(document)


def test_no_priors_means_no_posteriors_anywhere():
    document = report_of(SCENARIO.survival(priors=[], level=0.8))
    assert SCENARIO.result(level=0.8).posterior().overturning, (
        "A clear result has a prior that would overturn it."
    )
    assert "prior" not in prose(document).lower()
    assert [row for row in document.rows if row.prior or "prior" in row.measure.name] == []


def test_page_one_has_the_competing_event_of_any_endpoint():
    relapse = ba.TimeToEvent(
        "Relapse",
        time="time",
        event="cause",
        event_value=1,
        competing=2,
        unit="years",
        better="lower",
        role="secondary",
    )
    document = report_of(pressure(role="primary"), relapse)
    assert "The competing event occurred in" in findings(document)[-1].text


def test_page_one_says_when_populations_disagree_on_non_inferiority():
    uppers = [result.effect.upper for result in (SCENARIO.result(), SCENARIO.result().within("Per protocol"))]
    margin = sum(uppers) / 2
    assert margin > 1
    for tried, is_said in ((margin, True), (max(uppers) + 0.1, False)):
        document = report_of(SCENARIO.survival(margin=tried, populations="Per protocol"), pressure())
        assert ("Per protocol" in findings(document)[0].text) == is_said


def test_treatments_that_share_a_verdict_do_not_share_a_paragraph():
    frame = pd.DataFrame({"arm": ["Usual", "A", "B", "C"] * 40, "pressure": [9, 1, 2, 20, 11, 3, 4, 22] * 20})
    trial = ba.Trial(frame, arm="arm", control="Usual")
    first, second, third = findings(ba.Report("Trial", trial).add(pressure(role="primary")).document)
    assert "outcomes were better with A" in first.text
    assert second.text.startswith("With B, the mean difference was −7.0")
    assert "outcomes were worse with C" in third.text
