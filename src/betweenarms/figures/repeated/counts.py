"""The numbers observed in each arm, under the visits of a plot."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from betweenarms.figures.layout.key import swatch
from betweenarms.figures.layout.page import Box
from betweenarms.figures.layout.plot import Plot
from betweenarms.figures.layout.sheet import Sheet
from betweenarms.style.theme import Arm

_SWATCH = 1.7  # In ems, with its gap.
_BESIDE = 0.27  # The most of the width that names may take to the left of their counts.


@dataclass(frozen=True)
class Observed:
    """A row for each arm, with a column under each tick."""

    sheet: Sheet
    counts: Mapping[Arm, Mapping[float, int]]
    """Each arm's count at each place on the axis."""

    @cached_property
    def column(self) -> float:
        """The width of a column."""
        largest = max(count for counts in self.counts.values() for count in counts.values())
        return self.sheet.text(self.sheet.theme.count(largest), small=True).width

    @property
    def left(self) -> float:
        """The margin that the plot must leave."""
        return self.column / 2 + (self._names_width if self._beside else 0)

    def draw(self, above: Plot) -> None:
        sheet, em, top = self.sheet, self.sheet.em, self.sheet.bottom
        title = sheet.text(sheet.theme.say("repeated.figure.observed"), sheet.width, bold=True, small=True)
        sheet.put(title, 0, top + 0.1 * em)
        for arm, counts in self.counts.items():
            y, indent = sheet.bottom + 0.12 * em, _SWATCH * em
            swatch(sheet, Box(0, y, indent - 0.45 * em, y + 1.1 * em), sheet.curve(arm))
            name = sheet.put(sheet.arm_name(arm, sheet.width - indent, bold=False, small=True), indent, y)
            for tick in above.ticks:
                count = sheet.text(sheet.theme.count(counts[tick]), small=True)
                sheet.put(count, float(above.across(tick)), y if self._beside else name.bottom, "center")
        Plot(sheet, "observed", Box(above.box.left, top, above.box.right, sheet.bottom), above.x)

    @cached_property
    def _names_width(self) -> float:
        names = (self.sheet.arm_name(arm, bold=False, small=True) for arm in self.counts)
        return max(name.width for name in names) + (_SWATCH + 0.7) * self.sheet.em

    @property
    def _beside(self) -> bool:
        return self._names_width + self.column / 2 <= _BESIDE * self.sheet.width
