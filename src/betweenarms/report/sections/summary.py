"""Page one: the trial's answer."""

from collections import Counter
from collections.abc import Sequence

from betweenarms.endpoints.measures import Verdict
from betweenarms.figures.forest.forest import forest
from betweenarms.prose import cautions, findings
from betweenarms.prose.formatter import ResultFormatter, sentences
from betweenarms.report.document import Block, Finding, Paragraph, Picture, Section, TableBlock, kind_of
from betweenarms.report.study import Study
from betweenarms.tables.summary import summary_table

_FEWEST_FOR_A_FOREST = 3


def compose(study: Study, headlines: Sequence[Finding]) -> Section:
    """Give the other sections' headlines, the table of main results, and each endpoint's finding."""
    theme = study.theme
    shown = [
        comparison for comparison in study.comparisons if not comparison.is_post_hoc
    ] or study.comparisons
    formatters = [ResultFormatter(comparison, theme) for comparison in shown]
    treatments = Counter(formatter.endpoint for formatter in formatters)
    blocks: list[Block] = [*headlines, TableBlock.of(summary_table(shown, theme=theme))]
    blocks += [_finding(formatter, name_arms=treatments[formatter.endpoint] > 1) for formatter in formatters]
    if len(shown) < len(study.comparisons):
        blocks.append(Paragraph(theme.say("report.summary.post_hoc_apart"), "note"))
    scales = {comparison.effect.measure.scale for comparison in shown}
    if len(shown) >= _FEWEST_FOR_A_FOREST and len(scales) == 1:
        blocks.append(Picture(forest(shown, **study.figure_style)))
    return Section(theme.say("report.summary.heading"), blocks)


def blinded(study: Study) -> Section:
    """Say that the report is blinded, and which results it leaves out."""
    theme = study.theme
    endpoints = theme.listed(endpoint.name for endpoint in study.planned)
    key = "report.summary.left_out_endpoints" if endpoints else "report.summary.left_out"
    text = sentences(theme.say("report.summary.blinded"), theme.say(key, endpoints=endpoints))
    return Section(theme.say("report.summary.heading"), [Paragraph(text)])


def _finding(formatter: ResultFormatter, *, name_arms: bool) -> Finding:
    comparison, heading = formatter.comparison, formatter.endpoint
    if comparison.is_post_hoc:
        heading = formatter.say("report.summary.post_hoc_endpoint")
    if name_arms:
        heading = formatter.say("report.summary.endpoint_and_arms", endpoint=heading)
    verdict = Verdict((comparison.against_margin or comparison.effect).verdict or Verdict.NONE)
    caution = sentences(cautions.broken_assumption(formatter), cautions.in_its_place(formatter))
    text = findings.finding(formatter)
    return Finding(heading, formatter.verdict_name(verdict), text, caution, kind_of(verdict))
