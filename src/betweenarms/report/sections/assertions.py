"""An assertion about several endpoints: its probability, and that of each of its claims."""

from collections.abc import Iterator

from betweenarms.analysis.assertions import Assertion, Assessment
from betweenarms.prose import assertions as prose
from betweenarms.prose.formatter import capital, sentences
from betweenarms.report.document import Block, Line, Paragraph, Section, Table
from betweenarms.report.study import Study
from betweenarms.style.theme import Theme

_INDENT = "\u2003"  # An em space, which no format collapses.


def build(assertion: Assertion, study: Study) -> Section:
    each, theme = assertion.assess_each(study.results), study.theme
    findings = (sentences(prose.finding(theme, one), prose.correlations(theme, one)) for one in each)
    blocks: list[Block] = [Paragraph(text) for text in (prose.opening(theme, each[0]), *findings)]
    if len(each[0].chances) > 1:
        header = ["Claim", *(theme.name(one.arms[1]) for one in each)]
        note = f"Against {theme.name(each[0].arms[0])}, under {prose.priors(theme, each[0])}."
        title = f"{assertion.name}: the probability of each claim."
        blocks.append(Table(title, header, list(_lines(theme, each)), note))
    rows = [row for one in each for row in one.rows()]
    return Section(f"Assertion: {assertion.name}", blocks, rows=rows, methods=[prose.methods(theme)])


def _lines(theme: Theme, each: list[Assessment]) -> Iterator[Line]:
    for k, (depth, claim, _) in enumerate(each[0].outline()):
        text = _INDENT * max(depth - 1, 0) + capital(prose.line(theme, each[0], claim))
        chances = (prose.chance(theme, one.chances[k]) for one in each)
        yield Line([text, *chances], indented=depth > 0, bold=depth == 0)
