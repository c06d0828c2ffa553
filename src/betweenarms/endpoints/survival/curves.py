"""Two arms' survival or incidence curves, and their difference."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, Self

import numpy as np
from numpy.typing import ArrayLike

from betweenarms.arrays import Floats
from betweenarms.endpoints.measures import Measure
from betweenarms.endpoints.summary import Summary
from betweenarms.endpoints.wald import Combine, WaldEstimate
from betweenarms.errors import InputError
from betweenarms.models.curve_influence import CurveInfluence
from betweenarms.models.distributions import critical_value
from betweenarms.models.mean_events import MeanInfluence
from betweenarms.models.product_limit import ROUNDING, Curve

_DRAWS, _MOST_TIMES, _SEED = 4000, 400, 1958
_TIMES_AT_ONCE = 64  # Each takes a number for every cluster.


@dataclass(frozen=True, repr=False)
class Curves:
    """Values are shares free of the event, so a cumulative incidence is 1 minus the value."""

    control: Curve
    treatment: Curve
    level: float
    competing: bool
    df: float = math.inf
    """The degrees of freedom of the difference's interval."""
    influences: Sequence[CurveInfluence | MeanInfluence] = ()
    """In a trial with clusters, theirs on the curve of control and on that of treatment."""

    def combined(self, replicates: Sequence["Curves"], combine: Combine) -> "Curves":
        """Return the same curves, with a difference that is rebuilt from their replicates."""
        influences = () if replicates else self.influences
        curves = _CombinedCurves(
            *self.arms,
            self.level,
            self.competing,
            influences=influences,
            replicates=replicates,
            combine=combine,
        )
        return replace(curves, df=curves._working(0).df)

    def influence(self, times: ArrayLike) -> Floats | None:
        """Return each cluster's influence on the difference, in a trial with clusters."""
        if not self.influences:
            return None
        distinct, places = np.unique(np.asarray(times, float), return_inverse=True)
        control, treatment = (influence.at(distinct) for influence in self.influences)
        return np.asarray((treatment - control)[places.reshape(np.shape(times))])

    @property
    def arms(self) -> tuple[Curve, Curve]:
        return self.control, self.treatment

    @property
    def last_time(self) -> float:
        """The end of all follow-up."""
        return max(float(curve.times[-1]) for curve in self.arms)

    def last_time_with(self, patients: int = 0, fraction: float = 0) -> float:
        """The last time at which each arm has this many patients at risk, or else this share of its own."""
        wanted = [patients or math.ceil(round(fraction * int(curve.at_risk[0]), 9)) for curve in self.arms]
        return min(curve.last_time_with(count) for curve, count in zip(self.arms, wanted, strict=True))

    def steps(self, end: float, most: int) -> Floats:
        """The times from 0 to `end` at which anything drawn changes, merged if there are too many to see."""
        events = np.union1d(*(curve.times[curve.events > 0] for curve in self.arms))
        events = events[events <= end * (1 + ROUNDING)]
        if len(events) > most:
            events = np.unique(np.ceil(events / end * most)) / most * end
        return np.unique(np.minimum(np.r_[0, events, end, [curve.known_until for curve in self.arms]], end))

    def difference(self, times: ArrayLike) -> tuple[Floats, Floats]:
        """Return treatment minus control, and its standard error."""
        working = self._working(times)
        return working.value, working.se

    def band(self, times: ArrayLike, critical: float | None = None) -> tuple[Floats, Floats]:
        """Limits that both curves lie outside exactly where the difference's interval excludes 0."""
        middle = (self.treatment.at(times) + self.control.at(times)) / 2
        half = (critical or critical_value(self.level, self.df)) * self.difference(times)[1] / 2
        return middle - half, middle + half

    def critical(self, band: Literal["pointwise", "simultaneous"], end: float) -> float:
        """How many standard errors wide the interval for the difference is, on each side."""
        pointwise, times = critical_value(self.level, self.df), self.steps(end, _MOST_TIMES)
        se = self.difference(times)[1]
        if band == "pointwise" or not (se > 0).any():
            return pointwise
        rng, times = np.random.default_rng(_SEED), times[se > 0]
        control, treatment = (curve.simulated_errors(times, _DRAWS, rng) for curve in self.arms)
        largest = np.abs((treatment - control) / se[se > 0]).max(axis=1)
        return max(pointwise, float(np.quantile(largest, self.level)))

    def arm_interval(self, curve: Curve, times: Floats) -> tuple[Floats, Floats]:
        """One arm's own pointwise limits, on the log-log scale so that they stay within 0 and 1."""
        free = curve.at(times)
        with np.errstate(divide="ignore", invalid="ignore"):
            spread = critical_value(self.level) * np.sqrt(curve.variance(times)) / (free * -np.log(free))
        spread = np.clip(np.nan_to_num(spread), 0, 30)
        return free ** np.exp(spread), free ** np.exp(-spread)

    def _working(self, times: ArrayLike) -> WaldEstimate:
        variance = self.treatment.variance(times) + self.control.variance(times)
        return WaldEstimate(self.treatment.at(times) - self.control.at(times), np.sqrt(variance), bound=1)

    def __repr__(self) -> str:
        return f"Curves(to time {self.last_time:g})"


@dataclass(frozen=True, repr=False, kw_only=True)
class _CombinedCurves(Curves):
    """Curves whose difference honours a wrapper. The intervals that cannot are refused."""

    replicates: Sequence[Curves]
    combine: Combine

    def critical(self, band: Literal["pointwise", "simultaneous"], end: float) -> float:
        if band == "simultaneous":
            raise InputError('A "simultaneous" band cannot be rebuilt from replicates. Use a pointwise one.')
        return super().critical(band, end)

    def arm_interval(self, curve: Curve, times: Floats) -> tuple[Floats, Floats]:
        raise InputError(
            "A band for each arm cannot be rebuilt from replicates. Use that for the difference."
        )

    def difference(self, times: ArrayLike) -> tuple[Floats, Floats]:
        if not self.influences or np.size(times) <= _TIMES_AT_ONCE:
            return super().difference(times)
        parts = np.array_split(np.asarray(times), math.ceil(np.size(times) / _TIMES_AT_ONCE))
        value, se = np.hstack([self.difference(part) for part in parts])
        return value, se

    def _working(self, times: ArrayLike) -> WaldEstimate:
        original = replace(super()._working(times), influence=self.influence(times))
        return self.combine(original, [curves._working(times) for curves in self.replicates])


@dataclass(frozen=True, repr=False)
class CurveSummary(Summary):
    """The summary of an outcome that has a curve over time in each arm."""

    curves: Curves = field(kw_only=True)
    value: Measure = field(kw_only=True)
    """What the curves show."""

    def combined(self, replicates: Sequence[Self], combine: Combine, level: float) -> Self:
        """Rebuild the curves' difference too."""
        curves = self.curves.combined([replicate.curves for replicate in replicates], combine)
        return replace(super().combined(replicates, combine, level), curves=curves)
