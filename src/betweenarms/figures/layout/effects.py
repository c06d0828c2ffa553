"""The axis of a treatment effect, and which of its sides favours which arm."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from betweenarms.endpoints.measures import Measure
from betweenarms.figures.layout.axis import Axis
from betweenarms.figures.layout.frame import x_axis
from betweenarms.figures.layout.key import Meaning, key
from betweenarms.figures.layout.page import Ink
from betweenarms.figures.layout.plot import Plot
from betweenarms.prose.formatter import ResultFormatter

LONGEST_NAME = 22
"""Of an arm, in a tight place."""
_LEAST_SIDE = 0.22


def effect_axis(measure: Measure, values: ArrayLike, title: str) -> Axis:
    """An axis that holds the values, and some of each side of no effect."""
    axis = Axis.around(
        np.r_[np.ravel(values), measure.null], title, log=measure.is_ratio, percent=measure.scale == "points"
    )
    low, high = measure.additive(axis.low), measure.additive(axis.high)
    side = _LEAST_SIDE / (1 - _LEAST_SIDE)
    return replace(
        axis,
        low=float(measure.natural(min(low, -side * high))),
        high=float(measure.natural(max(high, -side * low))),
    )


class Names(NamedTuple):
    """The arms, for a tight place. Long names give way to their roles, and go in the key as `notes`."""

    control: str = "control"
    treatment: str = "treatment"
    notes: Sequence[Meaning] = ()

    @classmethod
    def of(cls, formatter: ResultFormatter) -> "Names":
        if max(len(formatter.control), len(formatter.treatment)) <= LONGEST_NAME:
            return cls(formatter.control, formatter.treatment)
        return cls(
            notes=[Meaning(f"Treatment: {formatter.treatment}."), Meaning(f"Control: {formatter.control}.")]
        )

    @property
    def headers(self) -> tuple[str, ...]:
        """Over columns, in which treatment comes first."""
        return ("Treatment", "Control") if self[:2] == Names()[:2] else (self.treatment, self.control)

    def sides(self, toward_benefit: int) -> tuple[str, str]:
        """What the low and the high side of an axis favour, given the sign of a benefit, or 0 for none."""
        if not toward_benefit:
            return f"Lower with {self.treatment}", f"Higher with {self.treatment}"
        low, high = (self.control, self.treatment)[::toward_benefit]
        return f"Favours {low}", f"Favours {high}"


def equivalence_meaning(formatter: ResultFormatter) -> Meaning:
    return Meaning(f"Equivalence, {formatter.theme.span(*formatter.limits)}", Ink(fill=formatter.theme.zone))


def effect_foot(plot: Plot, formatter: ResultFormatter, meanings: Sequence[Meaning]) -> None:
    """All that goes under a plot of the primary effect: its axis, what each side favours, and the key."""
    names, spec = Names.of(formatter), formatter.comparison.endpoint
    x_axis(plot)
    favours(plot, spec.main.null, names.sides(formatter.comparison.toward_benefit))
    key(plot.sheet, [*meanings, *names.notes])


def favours(plot: Plot, null: float, labels: tuple[str, str]) -> None:
    """Under the x axis, an arrow each way from no effect, with what it favours."""
    sheet, em = plot.sheet, plot.sheet.em
    rule = sheet.rule(sheet.theme.muted)
    split = float(np.clip(plot.across(null), 5.5 * em, sheet.width - 5.5 * em))
    y = sheet.bottom + 0.55 * em
    for direction, label, room in ((-1, labels[0], split), (1, labels[1], sheet.width - split)):
        start, tip = split + direction * 0.5 * em, split + direction * 3.2 * em
        barb = tip - direction * 0.4 * em
        sheet.draw([start, tip, np.nan, barb, tip, barb], y + em * np.array([0, 0, 0, -0.22, 0, 0.22]), rule)
        text = sheet.text(label, room - 0.5 * em, small=True, colour=sheet.theme.muted)
        sheet.put(text, start, y + 0.4 * em, "right" if direction < 0 else "left")
