"""An author's text quotes results by name."""

import re

import pytest
from built import CODED
from scenarios import Scenario

import betweenarms as ba
from betweenarms.report import markdown
from betweenarms.report.quotations import Quotations
from betweenarms.report.study import Study

SCENARIO = Scenario(patients=300, arms=3)
DEATH = ba.Binary("Death *early*", outcome="event", better="lower", subgroups="smoker", priors=[])
RESULTS = [SCENARIO.trial.compare(DEATH, name) for name in SCENARIO.names[1:]]


def own_section(report):
    (section,) = (section for section in report.document.sections if section.title == "Mine")
    return section


@pytest.fixture(scope="module")
def quotations():
    return Quotations(
        [row for result in RESULTS for row in result.rows()], Study(ba.Theme(), SCENARIO.trial, [RESULTS])
    )


def written(text, quotations):
    return "".join(
        span.text for block in markdown.blocks(text, ba.Theme(), quotations) for span in block.spans
    )


def test_a_placeholder_gives_the_overall_result_unless_it_names_a_subgroup(quotations):
    effect = RESULTS[0].effect
    names = "death *early*; odds_ratio;\nLow dose"
    estimate, lower, upper = (f"{value:.2f}" for value in (effect.estimate, effect.lower, effect.upper))
    assert written(f"{{result: {names}}}", quotations) == f"{estimate} (95% CI {lower} to {upper})"
    assert (
        written(f"{{result.upper: {names}}} and {{result.interval: {names}}}", quotations)
        == f"{upper} and {lower} to {upper}"
    )
    smokers = SCENARIO.frame.query("smoker == 'Yes'").groupby("arm").event.mean()
    odds = smokers / (1 - smokers)
    assert (
        written(f"{{result.estimate: {names}; level=Yes}}", quotations)
        == f"{odds['Low dose'] / odds['Placebo']:.2f}"
    )


@pytest.mark.parametrize("text", ["{other} {{ 1 + 1 }} {result}", "`{result: x}`", r"\{result: x}"])
def test_other_braces_stay_as_they_are(text, quotations):
    assert written(text, quotations) == text.strip("`\\")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "{result: odds_ratio}",
            "fits 2 results. Name one, such as {result: Death *early*; treatment=Low dose; odds_ratio}",
        ),
        (
            "{result: odds_ration; High dose}",
            "The nearest are {result: Death *early*; treatment=High dose; odds_ratio}",
        ),
        ("{result: 1 + 1}", "is not among this report's results"),
        ("{result.p: events; Placebo}", 'has no "p"'),
        ("{result.__class__: events; Placebo}", 'has no "__class__"'),
        ("{result: events; Placebo", "is not closed"),
    ],
)
def test_an_unknown_or_ambiguous_name_is_refused_with_choices(text, message, quotations):
    with pytest.raises(ba.InputError, match=re.escape(message)):
        written(text, quotations)


def test_a_section_at_the_start_quotes_a_later_one_in_its_text_and_its_caption(plan, tmp_path):
    (tmp_path / "sites.csv").write_text("Site,Opened\nLeeds,2020\n")
    deaths = "{result: Overall survival; events; Placebo}"
    section = f'[[sections]]\ntitle = "Mine"\nplace = "start"\ntext = "**{deaths}** died."\n'
    path = plan(endpoint=f'{section}table = "sites.csv"\ncaption = "Of {deaths}."')
    paragraph, table = own_section(ba.Report.from_plan(path)).blocks
    count = Scenario(patients=240).frame.query("arm == 'Placebo'").event.sum()
    assert [(span.text, span.bold) for span in paragraph.spans if span.text] == [
        (str(count), True),
        (" died.", False),
    ]
    assert table.table.caption == f"Of {count}."


@pytest.mark.parametrize(("top", "hidden"), [("blinded = true", "blinded report has none"), (CODED, "arm=A")])
def test_a_report_that_hides_the_arms_quotes_neither_and_suggests_neither(top, hidden, plan):
    path = plan(top, '[[sections]]\ntitle = "Mine"\ntext = "{result: Overall survival; events; Placebo}"')
    with pytest.raises(ba.InputError, match=hidden) as refusal:
        own_section(ba.Report.from_plan(path))
    assert not re.search("Placebo|Low dose", str(refusal.value).partition("is not among")[2])
