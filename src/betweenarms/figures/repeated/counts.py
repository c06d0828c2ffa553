"""The numbers observed in each arm, under the visits of a plot."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from betweenarms.figures.layout.counts import CountsTable
from betweenarms.style.theme import Arm


@dataclass(frozen=True)
class Observed(CountsTable):
    """The table of counts, with a column under each visit."""

    counts: Mapping[Arm, Mapping[float, int]]
    """Each arm's count at each place on the axis."""

    name = "observed"

    @property
    def arms(self) -> list[Arm]:
        return list(self.counts)

    @cached_property
    def column(self) -> float:
        """The width of the widest column, which every column is given."""
        return max(map(self.needs, self.counts[self.arms[0]]))

    @property
    def first_column(self) -> float:
        return self.column

    def blocks(self, place: float) -> Iterator[tuple[str, list[str]]]:
        theme = self.sheet.theme
        cells = [theme.count(counts[place]) for counts in self.counts.values()]
        yield theme.say("repeated.figure.observed"), cells
