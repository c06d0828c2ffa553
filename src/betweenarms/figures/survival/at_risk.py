"""The numbers at risk under the curves."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

from betweenarms.figures.layout.key import swatch
from betweenarms.figures.layout.page import Box
from betweenarms.figures.layout.plot import Plot
from betweenarms.figures.layout.sheet import Sheet
from betweenarms.figures.survival.traces import ArmTrace
from betweenarms.style.options import CurveOptions
from betweenarms.style.theme import Arm

_SWATCH = 1.7  # In ems, with its gap.
_BESIDE = 0.27  # The most of the width that names may take to the left of their counts.


@dataclass(frozen=True)
class AtRisk:
    """The table of counts, with a column under each tick of the time axis."""

    sheet: Sheet
    traces: Sequence[ArmTrace]
    """Control, and then each treatment."""
    options: CurveOptions
    arms: Sequence[Arm]
    """The arms of all the figure's panels, which are set alike."""
    end: float
    competing: bool

    @cached_property
    def left(self) -> float:
        """The margin that the plot must leave."""
        return self.needs(0) / 2 + (self._names_width if self._beside else 0)

    @property
    def right(self) -> float:
        return self.needs(self.end) / 2

    def needs(self, time: float) -> float:
        """Return the width of the column under a tick."""
        return max(
            self.sheet.text(cell, small=True).width for _, cells in self._blocks(time) for cell in cells
        )

    def draw(self, above: Plot) -> None:
        sheet, em, arms = self.sheet, self.sheet.em, [trace.arm for trace in self.traces]
        top, columns = sheet.bottom, [list(self._blocks(tick)) for tick in above.ticks]
        for block, (title, _) in enumerate(self._blocks(0)):
            sheet.put(
                sheet.text(title, sheet.width, bold=True, small=True),
                0,
                sheet.bottom + (0.3 if block else 0.1) * em,
            )
            for k in (*range(1, len(arms)), 0):
                y = sheet.bottom + 0.12 * em
                swatch(sheet, Box(0, y, (_SWATCH - 0.45) * em, y + 1.1 * em), sheet.curve(arms[k]))
                name = sheet.put(
                    sheet.arm_name(arms[k], sheet.width - _SWATCH * em, bold=False, small=True),
                    _SWATCH * em,
                    y,
                )
                for tick, column in zip(above.ticks, columns, strict=True):
                    count = sheet.text(column[block][1][k], small=True)
                    sheet.put(count, float(above.across(tick)), y if self._beside else name.bottom, "center")
        Plot(sheet, "at_risk", Box(above.box.left, top, above.box.right, sheet.bottom), above.x)

    @cached_property
    def _names_width(self) -> float:
        names = (self.sheet.arm_name(arm, bold=False, small=True) for arm in self.arms)
        return max(name.width for name in names) + (_SWATCH + 0.7) * self.sheet.em

    @property
    def _beside(self) -> bool:
        return self._names_width + self.needs(0) / 2 <= max(_BESIDE * self.sheet.width, self.sheet.margins[0])

    def _blocks(self, time: float) -> Iterator[tuple[str, list[str]]]:
        """Yield each title, with each arm's cell at a time. No patient is counted twice."""
        theme, curves = self.sheet.theme, [trace.curve for trace in self.traces]
        count = theme.count
        at_risk = [int(curve.remaining(time)) for curve in curves]
        kinds, in_brackets = self.options.counts, self.sheet.theme.censored_in_brackets
        totals = {
            kind: [int(curve.so_far(getattr(curve, kind), time)) for curve in curves]
            for kind in (("events", "censored") if kinds or in_brackets else ())
        }
        if in_brackets:
            pairs = zip(at_risk, totals["censored"], strict=True)
            cell = partial(theme.say, "figures.kaplan_meier.at_risk_and_censored_cell")
            cells = [cell(at_risk=remaining, censored=censored) for remaining, censored in pairs]
            yield theme.say("figures.kaplan_meier.at_risk_and_censored"), cells
        else:
            yield theme.say("figures.kaplan_meier.at_risk"), list(map(count, at_risk))
        for kind in dict.fromkeys(kinds):
            yield theme.say(f"figures.kaplan_meier.so_far.{kind}"), list(map(count, totals[kind]))
            # With the censored shown too, a reader expects the rows to account for every patient.
            if kind == "events" and self.competing and (in_brackets or "censored" in kinds):
                arms = zip(curves, at_risk, *totals.values(), strict=True)
                yield (
                    theme.say("figures.kaplan_meier.so_far.competing"),
                    [count(curve.at_risk[0] - sum(rest)) for curve, *rest in arms],
                )
