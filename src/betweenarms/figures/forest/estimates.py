"""Treatment effects as an interval table, for `forest` and `margins`."""

from dataclasses import dataclass, replace

import numpy as np

from betweenarms.endpoints.measures import ArmCounts, Estimate
from betweenarms.errors import InputError
from betweenarms.figures.layout.axis import Axis
from betweenarms.figures.layout.effects import Names, effect_axis
from betweenarms.figures.layout.intervals import Entry, IntervalTable
from betweenarms.figures.layout.page import Ink
from betweenarms.figures.layout.pieces import overall_line
from betweenarms.figures.layout.plot import Plot
from betweenarms.prose.formatter import ResultFormatter, brief, capital
from betweenarms.style.options import ForestOptions
from betweenarms.style.theme import Theme

_TYPICAL = 2.5  # An interval this many times as wide as the median one does not set the scale.


def entry_of(
    theme: Theme, label: str, effect: Estimate, arm_counts: tuple[ArmCounts, ArmCounts] | None
) -> Entry:
    counts = tuple(theme.fraction(events, patients) for patients, events in reversed(arm_counts or ()))
    return Entry(label, effect, counts, brief(theme, effect))


def overall_entry(formatter: ResultFormatter, label: str) -> Entry:
    """A diamond. As the first entry, it also gets a line down the plot."""
    entry = entry_of(formatter.theme, label, formatter.comparison.effect, formatter.comparison.arm_counts)
    return replace(entry, ink=Ink(fill=formatter.theme.accent), marker=None, bold=True)


@dataclass(frozen=True)
class Estimates:
    """The first entry with an effect gives the measure."""

    entries: list[Entry]
    formatter: ResultFormatter
    options: ForestOptions
    zone: Estimate | None = None

    def table(self, heading: str, names: Names | None = None) -> IntervalTable:
        """`heading` stands over the labels, and `names` in place of the arms' own."""
        formatter, measure, names = (
            self.formatter,
            self._effects[0].measure,
            names or Names.of(self.formatter),
        )
        entries = [entry if self.options.counts else replace(entry, counts=()) for entry in self.entries]
        cells = "".join(cell for entry in entries for cell in entry.counts)
        estimate = f"{self._title} ({formatter.ci})".replace(") (", ", ")
        return IntervalTable(
            entries,
            Entry(heading, counts=names.headers if cells else (), estimate=estimate),
            self._axis(),
            measure.null,
            names.sides(formatter.comparison.toward_benefit * (-1 if measure.opposes else 1)),
            names.notes,
            self._backdrop,
            "Events/patients" if "/" in cells else "Patients",
        )

    @property
    def _effects(self) -> list[Estimate]:
        return [entry.effect for entry in self.entries if entry.effect]

    @property
    def _title(self) -> str:
        first, unit = self._effects[0], self.formatter.unit(self._effects[0].measure)
        name = self.formatter.name(first)
        return capital(name) + (f" ({unit})" if unit else "")

    def _backdrop(self, plot: Plot) -> None:
        theme, overall = self.formatter.theme, self._effects[0]
        if self.zone:
            plot.bars(self.zone.lower, self.zone.upper, 0, 1, Ink(fill=theme.zone), "zone")
        if self.entries[0].marker is None and overall.has_interval:
            plot.vertical(overall.estimate, overall_line(theme), "overall")

    def _axis(self) -> Axis:
        effects, zone = self._effects, self.zone
        measure = effects[0].measure
        wanted = np.r_[
            _typical_limits(effects), (zone.lower, zone.upper) if zone else (), effects[0].threshold or ()
        ]
        axis = effect_axis(measure, wanted, self._title)
        if self.options.limits:
            low, high = self.options.limits
            if not low <= measure.null <= high or (measure.is_ratio and low <= 0):
                rule = f"on each side of {measure.null:g}" + ", and above 0" * measure.is_ratio
                raise InputError(f"`limits` are {low:g} and {high:g}. Put them {rule}.")
            return replace(axis, low=low, high=high)
        # An imprecise estimate does stretch the axis, but only by so much.
        offsets = axis.share([row.estimate for row in effects]) - 0.5
        near = axis.value(0.5 + 1.08 * offsets[np.abs(offsets) < 0.9])
        return effect_axis(measure, np.r_[wanted, near], self._title)


def _typical_limits(effects: list[Estimate]) -> list[float]:
    known = [row for row in effects if row.has_interval]
    limits = np.array([(row.lower, row.upper) for row in known]).reshape(-1, 2)
    widths = np.ptp(np.log(np.maximum(limits, 1e-300)) if effects[0].measure.is_ratio else limits, axis=1)
    usual = np.quantile(widths, 0.5, method="lower") if known else 0
    return [float(limit) for limit in limits[widths <= _TYPICAL * usual].ravel()]
