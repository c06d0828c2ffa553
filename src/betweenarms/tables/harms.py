"""The patients with each adverse event, by arm."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from betweenarms.analysis.harms import Harm, Safety
from betweenarms.prose import harms as prose
from betweenarms.prose.formatter import figures_of
from betweenarms.style.theme import Arm, Theme
from betweenarms.tables.cells import EstimateCell, ShareCell
from betweenarms.tables.table import Column, Row, Table

_NO_BREAK = str.maketrans(" ", "\xa0")


@dataclass(frozen=True)
class AffectedCell(ShareCell):
    """The patients who had an event, printed as the figure of harms prints them."""

    def display(self, theme: Theme) -> str:
        return prose.cell(theme, self.count, self.count / self.total if self.total else math.nan)


@dataclass(frozen=True)
class DifferenceCell(EstimateCell):
    """A difference in risk. In a tight column it breaks before its interval, and not inside it."""

    def display(self, theme: Theme) -> str:
        value, lower, upper = figures_of(theme, self.estimate)
        if not self.estimate.has_interval:
            return value
        interval = theme.span(lower, upper).translate(_NO_BREAK)
        return theme.say("common.estimate.brief", value=value, interval=interval)


def harms_table(
    safety: Safety, treatments: Sequence[Arm] | None = None, *, theme: Theme | None = None
) -> Table:
    """List every event, for some of the treatments and for control. A blinded trial has no treatments."""
    theme, control = Theme.of(theme), safety.arms[0]
    treatments = safety.arms[1:] if treatments is None else treatments
    arms = [*treatments, control]

    def row(harm: Harm, *, depth: int = 0, bold: bool = False) -> Row:
        counts = [AffectedCell(harm.affected[arm.place], safety.patients[arm.place]) for arm in arms]
        differences = [DifferenceCell(safety.difference(harm, arm)) for arm in treatments]
        return Row(theme.text(harm.name), [*counts, *differences], depth, bold)

    rows = [row(harm, bold=True) for harm in safety.overall]
    for group in safety.groups:
        rows += [row(group, bold=bool(group.terms)), *(row(term, depth=1) for term in group.terms)]
    ci = theme.say("common.ci", level=theme.level(safety.level))
    difference = theme.say("tables.harms.difference", ci=ci)
    columns = [
        Column(theme.say("tables.harms.event")),
        *(Column.of_arm(theme, arm, safety.patients[arm.place]) for arm in arms),
        *(Column(difference, theme.name(arm) if len(treatments) > 1 else "") for arm in treatments),
    ]
    if len(arms) < len(safety.arms):
        names = theme.listed(map(theme.name, treatments))
        caption = theme.say("tables.harms.caption_for_some_arms", treatments=names)
    else:
        caption = theme.say("tables.harms.caption")
    footnotes = [prose.basis(theme, safety)]
    if treatments:
        footnotes.append(theme.say("tables.harms.differences", control=theme.name(control)))
    return Table(columns, rows, caption=caption, footnotes=footnotes, theme=theme, arms=arms)
