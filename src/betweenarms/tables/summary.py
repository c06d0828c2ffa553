"""Page one's table: the main results of every endpoint."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from betweenarms.analysis.comparison import Comparison
from betweenarms.endpoints.measures import Estimate
from betweenarms.prose import findings
from betweenarms.prose.formatter import ResultFormatter
from betweenarms.prose.priors import prior_label
from betweenarms.style.theme import Theme
from betweenarms.tables.cells import EMPTY, Cell, EffectCell, ProbabilityCell, ShareCell, TextCell
from betweenarms.tables.table import Column, Row, Table


@dataclass(frozen=True)
class AnalysedCell(ShareCell):
    """The patients who were analysed, of those who were randomized."""

    def display(self, theme: Theme) -> str:
        return theme.say("tables.summary.analysed_of", analysed=self.count, randomized=self.total)


def summary_table(comparisons: Sequence[Comparison], *, theme: Theme) -> Table:
    """Give each comparison a row. A column that is empty for all of them is left out."""
    formatters = [ResultFormatter(comparison, theme) for comparison in comparisons]
    share_level = len({formatter.ci for formatter in formatters}) == 1
    all_directed = all(comparison.endpoint.toward_benefit for comparison in comparisons)
    ci = formatters[0].ci if share_level else theme.say("tables.summary.ci_of_any_level")
    headings = [
        theme.say("tables.summary.analysed"),
        theme.say("tables.summary.effect", ci=ci),
        theme.say("tables.summary.absolute_effect", ci=ci),
        theme.say("tables.summary.verdict"),
        theme.say("tables.summary.probability_of_benefit" if all_directed else "tables.summary.probability"),
    ]
    body = [
        [
            _analysed(formatter),
            _effect(formatter, formatter.comparison.effect, name_level=not share_level),
            _effect(formatter, formatter.comparison.summary.absolute, name_level=not share_level),
            _verdict(formatter),
            _probability(formatter, name_claim=not all_directed),
        ]
        for formatter in formatters
    ]
    used = [k for k in range(len(headings)) if any(cells[k] is not EMPTY for cells in body)]
    columns = [Column(theme.say("tables.summary.endpoint")), *(Column(headings[k]) for k in used)]
    return Table(
        columns,
        list(_rows(formatters, [[cells[k] for k in used] for cells in body])),
        caption=theme.say("tables.summary.caption"),
        theme=theme,
        text_columns=len(columns),
        arms=list(dict.fromkeys(arm for comparison in comparisons for arm in comparison.arms)),
    )


def _rows(formatters: Sequence[ResultFormatter], body: Sequence[Sequence[Cell]]) -> Iterator[Row]:
    """Label the rows. An endpoint with several treatments heads a row for each."""
    treatments = Counter(formatter.endpoint for formatter in formatters)
    previous = None
    for formatter, cells in zip(formatters, body, strict=True):
        if treatments[formatter.endpoint] == 1:
            yield Row(formatter.endpoint, cells)
        else:
            if formatter.endpoint != previous:
                yield Row(formatter.endpoint)
            yield Row(formatter.treatment, cells, depth=1)
        previous = formatter.endpoint


def _analysed(formatter: ResultFormatter) -> Cell:
    if not (patients := formatter.comparison.patients):
        return EMPTY
    analysed = sum(patients.selected) - sum(patients.missing)
    return AnalysedCell(analysed, sum(patients.allocated), detail=formatter.say("tables.summary.randomized"))


def _effect(formatter: ResultFormatter, estimate: Estimate | None, *, name_level: bool) -> Cell:
    if estimate is None:
        return EMPTY
    name = formatter.name(estimate)
    detail = formatter.say("tables.summary.measure_with_level", measure=name) if name_level else name
    return EffectCell(estimate, formatter, detail=detail)


def _verdict(formatter: ResultFormatter) -> Cell:
    """Give the verdict on a margin first, if there is one, and that on superiority under it."""
    estimates = formatter.comparison.against_margin, formatter.comparison.effect
    names = [
        formatter.verdict_name(estimate.verdict) for estimate in estimates if estimate and estimate.verdict
    ]
    if len(names) == 2:
        return TextCell(names[0], detail=formatter.say("tables.summary.superiority", verdict=names[1]))
    return TextCell(names[0]) if names else EMPTY


def _probability(formatter: ResultFormatter, *, name_claim: bool) -> Cell:
    """Give the probability under the first prior. Where the heading cannot name the claim, the cell does."""
    comparison = formatter.comparison
    if not (beliefs := comparison.posterior().beliefs) or comparison.contradictions:
        return EMPTY
    effect, prior = comparison.effect, formatter.theme.text(prior_label(beliefs[0].prior))
    if not name_claim:
        detail = prior
    elif comparison.toward_benefit:
        detail = formatter.say("tables.summary.of_benefit", prior=prior)
    else:
        key = (
            "tables.summary.of_higher" if effect.estimate > effect.measure.null else "tables.summary.of_lower"
        )
        detail = formatter.say(key, quantity=effect.measure.quantity, prior=prior)
    return ProbabilityCell(findings.leading_claim(formatter, beliefs[0])[1], detail=detail)
