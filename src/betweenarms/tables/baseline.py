"""The patients at baseline, by arm."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from betweenarms.analysis.baseline import Characteristic, characteristics
from betweenarms.analysis.trial import Trial
from betweenarms.arrays import Floats
from betweenarms.style.numbers import decimals_for
from betweenarms.style.theme import Arm, Theme
from betweenarms.tables.cells import DASH, Cell, CountCell, ShareCell, Values
from betweenarms.tables.table import Column, Row, Table


@dataclass(frozen=True)
class QuartilesCell(Cell):
    """A median with its quartiles, which are NaN if no patient has a value."""

    median: float
    lower: float
    upper: float
    alongside: Sequence[float]
    """The variable's medians and quartiles in all the arms, which are printed alike."""

    def values(self) -> Values:
        return {"median": self.median, "lower_quartile": self.lower, "upper_quartile": self.upper}

    def display(self, theme: Theme) -> str:
        if math.isnan(self.median):
            return DASH
        known = np.array(self.alongside)
        decimals = decimals_for(float(np.ptp(known) or abs(known[0])) / 2) if (known % 1).any() else 0
        style = theme.suited_to(known)
        median, lower, upper = (
            style.fixed(value, decimals) for value in (self.median, self.lower, self.upper)
        )
        return theme.say("tables.baseline.quartiles", median=median, quartiles=theme.span(lower, upper))


def baseline_table(trial: Trial, *, theme: Theme | str | Path | None = None) -> Table:
    """Describe each of the trial's `baseline` variables in each arm."""
    theme = Theme.of(theme)
    sizes = {arm: int(np.sum(trial.allocation == arm.place)) for arm in (*trial.arms[1:], trial.arms[0])}
    columns = [Column(theme.say("tables.baseline.characteristic"))]
    columns += [Column.of_arm(theme, arm, size) for arm, size in sizes.items()]
    rows = [row for characteristic in characteristics(trial) for row in _rows(theme, characteristic, sizes)]
    footnotes = [theme.say("tables.baseline.values")]
    if len(sizes) > 1:
        footnotes.append(theme.say("tables.baseline.no_tests"))
    caption = theme.say("tables.baseline.caption")
    return Table(columns, rows, caption=caption, footnotes=footnotes, theme=theme, arms=list(sizes))


def _rows(theme: Theme, characteristic: Characteristic, sizes: Mapping[Arm, int]) -> Iterator[Row]:
    places = [arm.place for arm in sizes]
    missing = characteristic.missing[places].tolist()
    if characteristic.counts is not None:
        totals = [size - unknown for size, unknown in zip(sizes.values(), missing, strict=True)]
        yield Row(characteristic.label)
        for level, counts in zip(characteristic.levels, characteristic.counts[places].T, strict=True):
            cells = [ShareCell(int(count), total) for count, total in zip(counts, totals, strict=True)]
            yield Row(level, cells, depth=1)
    elif characteristic.quartiles is not None:
        yield Row(characteristic.label, _quartiles(characteristic.quartiles[places]))
    if characteristic.missing.any():
        yield Row(theme.say("tables.baseline.missing"), [CountCell(count) for count in missing], depth=1)


def _quartiles(by_arm: Floats) -> list[QuartilesCell]:
    known = by_arm[np.isfinite(by_arm)].tolist()
    return [QuartilesCell(median, lower, upper, known) for median, lower, upper in by_arm.tolist()]
