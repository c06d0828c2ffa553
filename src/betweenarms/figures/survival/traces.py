"""What `kaplan_meier` draws of one comparison: its result's curves, read off at their steps."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from betweenarms.analysis.comparison import Comparison
from betweenarms.arrays import Floats
from betweenarms.endpoints.measures import Estimate
from betweenarms.endpoints.survival.curves import CurveSummary
from betweenarms.endpoints.survival.measures import CURVES_END, SURVIVAL
from betweenarms.endpoints.survival.outcome import SurvivalSummary
from betweenarms.errors import InputError
from betweenarms.models.product_limit import Curve
from betweenarms.prose.vocabulary import survival_title
from betweenarms.style.options import CurveKeywords, CurveOptions
from betweenarms.style.theme import Arm
from betweenarms.wording.phrase import Phrase, Text

_MOST_STEPS = 600  # Print cannot show more.


class ArmTrace(NamedTuple):
    """What is drawn of one arm."""

    arm: Arm
    curve: Curve
    times: Floats
    values: Floats
    interval: Floats
    """Its own lower and upper limits, if `arm_bands` asks for them."""
    censored: Floats
    """The times and heights of its censoring marks."""

    @property
    def last_point(self) -> tuple[float, float]:
        last = np.flatnonzero(~np.isnan(self.values))[-1]
        return float(self.times[last]), float(self.values[last])


@dataclass(frozen=True)
class Traces:
    """The drawn values of one comparison. Arrays have control first, and are turned over if curves rise."""

    result: Comparison
    summary: CurveSummary
    options: CurveOptions
    also_at: tuple[float, ...] = ()
    """Times at which to read the curves off, besides their steps."""

    @classmethod
    def of(cls, result: Comparison, options: CurveKeywords) -> Self:
        """Check that a result has curves, and put the caller's options over its endpoint's."""
        if not isinstance(summary := getattr(result, "summary", None), SurvivalSummary):
            raise InputError(
                "kaplan_meier draws a time-to-event result. Give it what `trial.compare` returns for one."
            )
        return cls(result, summary, CurveOptions.of(result.endpoint).but(**options))

    @property
    def rising(self) -> bool:
        """Whether the curves show the share with the event."""
        return self.options.rising or self.summary.curves.competing

    @cached_property
    def end(self) -> float:
        """The time at which the curves stop."""
        curves, rule = self.summary.curves, self.options.end
        if rule == "none":
            return curves.last_time
        return rule.time or curves.last_time_with(rule.patients or 0, rule.fraction or 0)

    @cached_property
    def times(self) -> Floats:
        """The times at which the curves step."""
        also = np.array(self.also_at)
        return np.union1d(self.summary.curves.steps(self.end, _MOST_STEPS), also[also <= self.end])

    @cached_property
    def values(self) -> Floats:
        """Each arm's curve at those times."""
        return self._shown([curve.at(self.times) for curve in self.summary.curves.arms])

    @cached_property
    def shading(self) -> Floats:
        """The band's two edges, two for each arm, or none."""
        curves = self.summary.curves
        if self.options.arm_bands:
            return self._shown(
                [edge for curve in curves.arms for edge in curves.arm_interval(curve, self.times)]
            )
        if self.options.band == "none" or self.options.overlay:
            return np.empty((0, len(self.times)))
        return self._shown(curves.band(self.times, self._critical))

    @cached_property
    def difference(self) -> Floats:
        """Treatment minus control, then its limits, with the report's sign whichever way the curves run."""
        estimate, se = self.summary.curves.difference(self.times)
        reach = np.array([[0], [-1], [1]]) * self._critical * se
        return np.asarray(np.clip((-estimate if self.summary.curves.competing else estimate) + reach, -1, 1))

    def of_arm(self, place: int) -> ArmTrace:
        """Return control's trace for 0, and the treatment's for 1."""
        curve = self.summary.curves.arms[place]
        times = curve.times[(curve.censored > 0) & (curve.times <= self.end)]
        # Marks that would print as one are merged.
        times = times[np.unique(np.floor(times / (self.end or 1) * _MOST_STEPS), return_index=True)[1]]
        marks, interval = np.array([times, self._shown(curve.at(times))]), self.shading[2 * place :][:2]
        return ArmTrace(self.result.arms[place], curve, self.times, self.values[place], interval, marks)

    @property
    def periods(self) -> list[float]:
        """The times at which the endpoint's later periods start, as far as the curves go."""
        return sorted({start for start in getattr(self.result.endpoint, "periods", ()) if start < self.end})

    @property
    def title(self) -> Text:
        """The vertical axis's title, which follows the summary's measure and the way the curves run."""
        if self.options.y_title:
            return self.options.y_title
        if self.summary.curves.competing:
            shown = "incidence"
        elif self.rising:
            shown = "with_event"
        elif self.summary.value is SURVIVAL:
            return Phrase("figures.kaplan_meier.survival", endpoint=survival_title(self.result.endpoint.name))
        else:
            shown = "event_free"
        return Phrase(f"figures.kaplan_meier.{shown}", endpoint=self.result.endpoint.name)

    @property
    def difference_title(self) -> Text:
        """The title of the difference's axis, which names the measure if the curves show its opposite."""
        if self.is_turned and self.summary.value is SURVIVAL:
            return Phrase("curves.difference_of_axis", endpoint=survival_title(self.result.endpoint.name))
        if self.is_turned:
            return Phrase("figures.kaplan_meier.difference_in_axis", measure=self.summary.value.label)
        return Phrase("figures.kaplan_meier.difference_axis")

    def rows(self) -> list[Estimate]:
        """Return the rows that the drawing adds to results.json."""
        return self.result.with_keys([CURVES_END.row(self.end)])

    def table(self) -> pd.DataFrame:
        """Return the plotted numbers, with a row for each time."""
        curves, arms = self.summary.curves, ("control", "treatment")
        edges = np.sort(np.reshape(self.shading, (-1, 2, len(self.times))), axis=1)
        shaded = arms if self.options.arm_bands else ("band",)[: len(edges)]
        columns: dict[str, Any] = {role: arm.name for role, arm in zip(arms, self.result.arms, strict=True)}
        columns |= {
            "band": self.options.interval,
            "compared": str(self.summary.value.label),
            "time": self.times,
        }
        for role, values, curve in zip(arms, self.values, curves.arms, strict=True):
            columns[f"{role}_estimate"] = values
            columns[f"{role}_at_risk"] = curve.remaining(self.times)
            columns[f"{role}_censored"] = curve.so_far(curve.censored, self.times)
        for name, (lower, upper) in zip(shaded, edges, strict=True):
            columns |= {f"{name}_lower": lower, f"{name}_upper": upper}
        return pd.DataFrame(
            columns
            | dict(zip(("difference", "difference_lower", "difference_upper"), self.difference, strict=True))
        )

    @property
    def is_turned(self) -> bool:
        """Whether the curves show the share with the event, while differences are in the share without."""
        return self.options.rising and not self.summary.curves.competing

    @cached_property
    def _critical(self) -> float:
        return self.summary.curves.critical(self.options.interval, self.end)

    def _shown(self, free: Any) -> Floats:
        """Turn shares free of the event into the shares that are drawn."""
        return 1 - np.asarray(free, float) if self.rising else np.asarray(free, float)
