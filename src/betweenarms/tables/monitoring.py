"""One comparison at each interim look."""

from collections.abc import Sequence
from dataclasses import dataclass

from betweenarms.planning.monitoring.looks import InterimLook, Looks
from betweenarms.planning.rules import StoppingRule
from betweenarms.prose import monitoring as prose
from betweenarms.prose.formatter import ResultFormatter, verdict_name
from betweenarms.prose.priors import prior_name
from betweenarms.style.theme import Theme
from betweenarms.tables.cells import DASH, Cell, CountCell, EstimateCell, ProbabilityCell, TextCell, Values
from betweenarms.tables.table import Column, Row, Table


@dataclass(frozen=True)
class EventsCell(Cell):
    """One arm's events and patients, as in "12/150". An outcome without events gives the patients alone."""

    events: int | None
    patients: int

    def values(self) -> Values:
        return (
            {"count": self.patients}
            if self.events is None
            else {"count": self.events, "total": self.patients}
        )

    def display(self, theme: Theme) -> str:
        return theme.fraction(self.events, self.patients)


@dataclass(frozen=True)
class MonitoredProbabilityCell(ProbabilityCell):
    """A probability with enough digits to tell on which side of each rule's threshold it lies."""

    rules: tuple[StoppingRule, ...]

    def display(self, theme: Theme) -> str:
        return prose.chance(theme, self.probability, self.rules)


def monitoring_table(looks: Looks, *, theme: Theme) -> Table:
    """Give each look a row. The first look that passed a threshold is in bold."""
    comparison = looks.result
    formatter = ResultFormatter(comparison, theme)
    futility = [rule for rule in looks.rules if rule.conclusion == "futility"]
    columns = [
        Column(theme.say("tables.monitoring.look")),
        Column(theme.say("tables.monitoring.entered")),
        Column(theme.say("tables.monitoring.treatment")),
        Column(theme.say("tables.monitoring.control")),
        Column(theme.say("tables.monitoring.median"), formatter.title(comparison.effect.measure)),
        Column(theme.say("tables.monitoring.benefit")),
        *(Column(theme.say("tables.monitoring.futility")) for _ in futility),
    ]
    if looks.rules:
        columns.append(Column(theme.say("tables.monitoring.passed")))
    has_events = looks.looks[0].events is not None
    prior = prior_name(looks.prior.name)
    claims = [prose.claim(theme, comparison.endpoint.main, rule) for rule in futility]
    footnotes = [
        theme.say("tables.monitoring.events_and_patients" if has_events else "tables.monitoring.patients"),
        theme.say(
            "tables.monitoring.posterior", measure=formatter.label(), credible=formatter.credible, prior=prior
        ),
        *(theme.say("tables.monitoring.futility_means", claim=claim) for claim in claims),
    ]
    rows = [_row(formatter, looks, look, futility) for look in looks.looks]
    caption = formatter.say("tables.monitoring.caption")
    return Table(columns, rows, caption=caption, footnotes=footnotes, theme=theme, arms=comparison.arms)


def _row(
    formatter: ResultFormatter, looks: Looks, look: InterimLook, futility: Sequence[StoppingRule]
) -> Row:
    theme = formatter.theme
    cells: list[Cell] = [CountCell(sum(look.randomized))]
    cells += [EventsCell(counts.events, counts.patients) for counts in reversed(look.arm_counts)]
    if look.belief:
        probabilities = (look.belief.benefit, *map(look.probability, futility))
        cells.append(EstimateCell(formatter.precise(look.belief.effect), stacked=True))
        cells += [MonitoredProbabilityCell(probability, looks.rules) for probability in probabilities]
    else:
        cells += [TextCell(theme.say("tables.monitoring.too_few_data")), TextCell(DASH)]
        cells += [TextCell(DASH) for _ in futility]
    if looks.rules:
        cells.append(TextCell(verdict_name(theme, look.passed) if look.passed else DASH))
    return Row(
        CountCell(look.number, detail=prose.day(theme, look.date)), cells, bold=look is looks.first_passed
    )
