"""One comparison's numbers and names, as a theme prints them."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from betweenarms.analysis.comparison import Comparison
from betweenarms.endpoints.measures import Estimate, Measure
from betweenarms.style.numbers import decimals_for
from betweenarms.style.theme import Theme

UNKNOWN = "not estimable"


class Caption(NamedTuple):
    title: str
    """Its first sentence."""
    text: str
    alt: str
    """What a reader who cannot see the figure should learn from it."""


class EndpointText(NamedTuple):
    absolute: str | None = None
    """In place of page one's usual sentence on the absolute effect."""
    assumption: str | None = None
    """For page one, if the model's main assumption clearly fails."""
    cautions: tuple[str, ...] = ()
    further: str | None = None
    """What page one must add to the absolute effect."""


def sentences(*parts: str | None) -> str:
    return " ".join(filter(None, parts))


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def listed(items: Iterable[str], joint: str = "and") -> str:
    *first, last = list(items) or [""]
    if len(first) > 1 and any(re.search(r", (?![^(]*\))", item) for item in (*first, last)):
        return f"{'; '.join(first)}; {joint} {last}"
    return f"{', '.join(first)} {joint} {last}" if first else last


def counted(theme: Theme, number: float, noun: str) -> str:
    return f"{theme.count(number)} {noun}{'' if number == 1 else 's'}"


def figures_of(theme: Theme, row: Estimate, like: Estimate | None = None) -> tuple[str, str, str]:
    """A row's estimate and limits, without a unit, as precisely as suits its interval or another row's."""
    scale, values, model = row.measure.scale, (row.estimate, row.lower, row.upper), like or row
    factor = 100 if scale in ("share", "points") else 1
    if model.has_interval:
        spread = factor * (model.upper - model.lower)
    else:
        spread = abs(model.estimate) * (
            100 if factor > 1 else 0.1
        )  # Two figures of a share, three of the rest.
    decimals = max(decimals_for(spread) if spread else 0, int(factor > 1))
    decimals = {"count": 0, "ratio": decimals - 1}.get(scale, min(decimals, 12))

    def printed(value: float, limit: bool) -> str:
        if not math.isfinite(value):
            return UNKNOWN if math.isnan(value) else "∞"
        if scale == "probability":
            return theme.probability(value)
        if scale == "ratio":
            return theme.ratio(value, decimals, limit=limit)
        if scale == "share" and 0 <= value <= 1:
            return theme.percent(value, decimals)
        text = theme.beside(factor * value, 0, decimals) if limit else theme.fixed(factor * value, decimals)
        return text + "%" * (scale == "share")

    return printed(values[0], False), printed(values[1], True), printed(values[2], True)


def brief(theme: Theme, row: Estimate) -> str:
    """0.69 (0.55 to 0.87)"""
    estimate, lower, upper = figures_of(theme, row)
    return f"{estimate} ({theme.span(lower, upper)})" if row.has_interval else estimate


@dataclass(frozen=True)
class ResultFormatter:
    comparison: Comparison
    theme: Theme

    @property
    def endpoint(self) -> str:
        name, population = self.comparison.endpoint.name, self.comparison.selection
        return f"{name}, in the “{population}” population" if population else name

    @property
    def control(self) -> str:
        return self.theme.name(self.comparison.arms[0])

    @property
    def treatment(self) -> str:
        return self.theme.name(self.comparison.arms[1])

    @property
    def versus(self) -> str:
        return f"{self.treatment} against {self.control}"

    @property
    def ci(self) -> str:
        return f"{self.theme.level(self.comparison.interval_level)} CI"

    @property
    def credible(self) -> str:
        return f"{self.theme.level(self.comparison.endpoint.level)} credible interval"

    def unit(self, measure: Measure) -> str:
        spec = self.comparison.endpoint
        units = {"points": "percentage points", "time": spec.time_unit, "number": spec.value_unit}
        return units.get(measure.scale, "")

    def time(self, time: float) -> str:
        """5 years"""
        unit = self.comparison.endpoint.time_unit
        number = self.theme.exact(time, max(3, len(str(int(time)))) if time != round(time, 2) else 8)
        return f"{number} {unit.removesuffix('s') if number == '1' else unit}" if unit else f"time {number}"

    def name(self, row: Estimate) -> str:
        """difference in survival at 5 years"""
        when = "" if row.time is None else f" {row.measure.when} {self.time(row.time)}"
        label = f"unadjusted {row.measure.label}" if self.is_unadjusted(row) else row.measure.label
        return label + when + (f" ({row.level})" if row.level and not row.variable else "")

    def is_unadjusted(self, row: Estimate) -> bool:
        """Whether a row ignores the covariates for which the primary effect is adjusted."""
        return row.measure.crude and self.comparison.effect.measure.is_adjusted

    def title(self, measure: Measure) -> str:
        """For an axis or a column: Risk difference (percentage points)"""
        return capital(measure.label) + (f" ({unit})" if (unit := self.unit(measure)) else "")

    def value(self, row: Estimate, like: Estimate | None = None) -> str:
        """The estimate alone, with its unit."""
        estimate = figures_of(self.theme, row, like)[0]
        return estimate if math.isnan(row.estimate) else sentences(estimate, self.unit(row.measure))

    def chosen(self, measure: Measure, value: float) -> str:
        """A limit, margin or threshold, with all its digits."""
        return self.theme.exact(100 * value if measure.scale == "points" else value)

    @property
    def limits(self) -> list[str]:
        """The equivalence limits, if there are any."""
        spec = self.comparison.endpoint
        return [self.chosen(spec.main, limit) for limit in spec.equivalence or ()]

    @property
    def bits(self) -> str:
        bits = self.comparison.effect.bits
        return counted(self.theme, round(bits), "bit") if math.isfinite(bits) else "over 1,000 bits"

    def span(self, row: Estimate) -> str:
        return self.theme.span(*figures_of(self.theme, row)[1:])

    def brief(self, row: Estimate) -> str:
        """10.8 points (3.1 to 18.5)"""
        value = self.value(row).replace("percentage ", "")
        return f"{value} ({self.span(row)})" if row.has_interval else value

    def full(self, row: Estimate, *, p: bool = False) -> str:
        """10.8 percentage points (95% CI 3.1 to 18.5)"""
        if not row.has_interval:
            return self.value(row)
        test = f"; {self.theme.p(row.p)}" if p and not math.isnan(row.p) else ""
        return f"{self.value(row)} ({self.credible if row.prior else self.ci} {self.span(row)}{test})"
