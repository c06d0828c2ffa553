"""A table of counts under a plot, with a row for each arm and a column under each tick."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

from betweenarms.figures.layout.key import swatch
from betweenarms.figures.layout.page import Box
from betweenarms.figures.layout.plot import Plot
from betweenarms.figures.layout.sheet import Sheet
from betweenarms.style.theme import Arm

_SWATCH = 1.7  # In ems, with its gap.
_BESIDE = 0.27  # The most of the width that names may take to the left of their counts.


@dataclass(frozen=True)
class CountsTable(ABC):
    """The layout. A subclass says what is counted."""

    sheet: Sheet
    all_arms: Sequence[Arm]
    """The arms whose names must fit. Panels that are given the same ones are set alike."""

    name: ClassVar[str]
    """The table's name among the figure's axes."""

    @property
    @abstractmethod
    def arms(self) -> Sequence[Arm]:
        """The arms of the rows, from the top."""

    @property
    @abstractmethod
    def first_column(self) -> float:
        """The width to allow for the first column."""

    @abstractmethod
    def blocks(self, place: float) -> Iterator[tuple[str, list[str]]]:
        """Yield each title, with the cell of each of `arms` at a place on the axis."""

    @cached_property
    def left(self) -> float:
        """The margin that the plot must leave."""
        return self.first_column / 2 + (self._names_width if self._beside else 0)

    def needs(self, place: float) -> float:
        """Return the width of the column under a tick."""
        return max(
            self.sheet.text(cell, small=True).width for _, cells in self.blocks(place) for cell in cells
        )

    def draw(self, above: Plot) -> None:
        sheet, em, top = self.sheet, self.sheet.em, self.sheet.bottom
        indent = _SWATCH * em
        for block, columns in enumerate(zip(*map(self.blocks, above.ticks), strict=True)):
            title = sheet.text(columns[0][0], sheet.width, bold=True, small=True)
            sheet.put(title, 0, sheet.bottom + (0.3 if block else 0.1) * em)
            for k, arm in enumerate(self.arms):
                y = sheet.bottom + 0.12 * em
                swatch(sheet, Box(0, y, indent - 0.45 * em, y + 1.1 * em), sheet.curve(arm))
                name = sheet.put(sheet.arm_name(arm, sheet.width - indent, bold=False, small=True), indent, y)
                for tick, (_, cells) in zip(above.ticks, columns, strict=True):
                    count = sheet.text(cells[k], small=True)
                    sheet.put(count, float(above.across(tick)), y if self._beside else name.bottom, "center")
        Plot(sheet, self.name, Box(above.box.left, top, above.box.right, sheet.bottom), above.x)

    @cached_property
    def _names_width(self) -> float:
        names = (self.sheet.arm_name(arm, bold=False, small=True) for arm in self.all_arms)
        return max(name.width for name in names) + (_SWATCH + 0.7) * self.sheet.em

    @cached_property
    def _beside(self) -> bool:
        room = max(_BESIDE * self.sheet.width, self.sheet.margins[0])
        return self._names_width + self.first_column / 2 <= room
