"""What `kaplan_meier` draws of one comparison: its result's curves, read off at their steps."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from betweenarms.analysis.comparison import Comparison
from betweenarms.arrays import Floats
from betweenarms.endpoints.measures import Estimate
from betweenarms.endpoints.survival.measures import CURVES_END, SURVIVAL
from betweenarms.endpoints.survival.outcome import SurvivalSummary
from betweenarms.errors import InputError
from betweenarms.style.options import CurveOptions

_MOST_STEPS = 600  # Print cannot show more.


@dataclass(frozen=True)
class Traces:
    """Arrays have control first, and are turned over if the curves rise."""

    result: Comparison
    summary: SurvivalSummary
    options: CurveOptions

    @classmethod
    def of(cls, result: Comparison, options: dict[str, Any]) -> Self:
        if not isinstance(summary := getattr(result, "summary", None), SurvivalSummary):
            raise InputError(
                "kaplan_meier draws a time-to-event result. Give it what `trial.compare` returns for one."
            )
        return cls(result, summary, CurveOptions.of(result.endpoint).but(**options))

    @property
    def rising(self) -> bool:
        return self.options.rising or self.summary.curves.competing

    @cached_property
    def end(self) -> float:
        curves, rule = self.summary.curves, self.options.end
        if rule == "none":
            return curves.last_time
        return rule.time or curves.last_time_with(rule.patients or 0, rule.fraction or 0)

    @cached_property
    def times(self) -> Floats:
        return self.summary.curves.steps(self.end, _MOST_STEPS)

    @cached_property
    def values(self) -> Floats:
        return self._shown([curve.at(self.times) for curve in self.summary.curves.arms])

    @cached_property
    def shading(self) -> Floats:
        """The band's two edges, or two for each arm."""
        curves = self.summary.curves
        if self.options.arm_bands:
            return self._shown(
                [edge for curve in curves.arms for edge in curves.arm_interval(curve, self.times)]
            )
        return self._shown(curves.band(self.times, self._critical))

    @cached_property
    def difference(self) -> Floats:
        """Treatment minus control, then its limits, with the report's sign whichever way the curves run."""
        estimate, se = self.summary.curves.difference(self.times)
        reach = np.array([[0], [-1], [1]]) * self._critical * se
        return np.asarray(np.clip((-estimate if self.summary.curves.competing else estimate) + reach, -1, 1))

    @cached_property
    def censored(self) -> list[Floats]:
        """For each arm, the times and heights of its marks, merged where they would print as one."""
        marks = []
        for curve in self.summary.curves.arms:
            times = curve.times[(curve.censored > 0) & (curve.times <= self.end)]
            times = times[np.unique(np.floor(times / (self.end or 1) * _MOST_STEPS), return_index=True)[1]]
            marks.append(np.array([times, self._shown(curve.at(times))]))
        return marks

    @cached_property
    def medians(self) -> list[float]:
        if self.summary.curves.competing:
            raise InputError("With competing events there is no median. Remove `medians`.")
        return [curve.median() for curve in self.summary.curves.arms]

    @property
    def quoted(self) -> list[Estimate]:
        """The primary effect and the absolute one."""
        row = self.summary.absolute
        if row and row.measure.of is self.summary.value and not self.is_turned:
            row = replace(row, measure=replace(row.measure, label="difference"))  # In what, the axis says.
        return [self.result.effect, *([row] if row and not math.isnan(row.estimate) else [])]

    @property
    def title(self) -> str:
        """Of the vertical axis. It names the endpoint, unless that would say the opposite of the curves."""
        name = self.result.endpoint.name
        if self.options.y_title:
            return self.options.y_title
        if self.summary.value is SURVIVAL:
            return "Patients with the event (%)" if self.rising else f"{name} (%)"
        shown = "cumulative incidence" if self.rising else "patients free of the event"
        return f"{name}: {shown} (%)"

    def rows(self) -> list[Estimate]:
        """What the drawing adds to results.json."""
        return self.result.with_keys([CURVES_END.row(self.end)])

    def table(self) -> pd.DataFrame:
        curves, arms = self.summary.curves, ("control", "treatment")
        shaded = arms if self.options.arm_bands else ("band",)
        edges = np.sort(np.reshape(self.shading, (len(shaded), 2, -1)), axis=1)
        columns: dict[str, Any] = {role: arm.name for role, arm in zip(arms, self.result.arms, strict=True)}
        columns |= {"band": self.options.band, "compared": str(self.summary.value.label), "time": self.times}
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
        return self.summary.curves.critical(self.options.band, self.end)

    def _shown(self, free: Any) -> Floats:
        return 1 - np.asarray(free, float) if self.rising else np.asarray(free, float)
