"""What `arm_intervals` adds to a time to an event: limits on each arm's own measures, and event rates."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from betweenarms.arrays import Bools, Floats
from betweenarms.endpoints.fitted import Fitted
from betweenarms.endpoints.measures import Estimate, Measure
from betweenarms.endpoints.survival.curves import Curves
from betweenarms.endpoints.survival.measures import MEDIAN
from betweenarms.models.distributions import poisson_limits
from betweenarms.models.product_limit import Curve
from betweenarms.wording.phrase import Phrase

EVENT_RATE = Measure("event_rate", Phrase("papers.event_rate"), method=Phrase("papers.method.event_rate"))
MEDIAN_DIFFERENCE = MEDIAN.difference(method=Phrase("papers.method.median"), opposes=True, crude=True)


def at_milestone(row: Estimate, fitted: Fitted, curves: Curves, value: Measure) -> Estimate:
    """Give a curve's value its limits, and the curves' difference its number needed to treat."""
    if row.measure.of == value:
        return replace(row, measure=replace(row.measure, has_number_needed=True))
    if row.measure != value:
        return row
    curve = curves.control if row.arm == fitted.arms[0].name else curves.treatment
    lower, upper = map(float, curves.arm_interval(curve, np.array(row.time)))
    if not 0 < row.estimate < 1:  # The log-log scale has no room for these.
        lower = upper = math.nan
    limits = (1 - upper, 1 - lower) if curves.competing else (lower, upper)
    value = replace(value, method=Phrase("papers.method.curve_limits"))
    return value.with_limits(row.estimate, *limits, arm=row.arm, time=row.time)


def medians(fitted: Fitted, curves: Curves) -> list[Estimate]:
    """Each arm's median, and their difference with limits that are recovered from the arms' own."""
    control, treatment = (
        MEDIAN.with_limits(curve.median(), *_median_limits(curves, curve), arm=arm.name)
        for arm, curve in zip(fitted.arms, curves.arms, strict=True)
    )
    difference = treatment.estimate - control.estimate
    down = math.hypot(treatment.estimate - treatment.lower, control.upper - control.estimate)
    up = math.hypot(treatment.upper - treatment.estimate, control.estimate - control.lower)
    limits = () if math.isnan(down + up) else (difference - down, difference + up)
    return [control, treatment, MEDIAN_DIFFERENCE.row(difference, *limits)]


def rates(fitted: Fitted, failed: Bools, years: Floats) -> Iterator[Estimate]:
    """Each arm's events per 100 patient-years."""
    for arm, patients in fitted.groups:
        events, centuries = int(failed[patients].sum()), years[patients].sum() / 100 or math.nan
        counts = np.array([events, *poisson_limits(events, fitted.level)])
        yield EVENT_RATE.with_limits(*counts / centuries, arm=arm)


def _median_limits(curves: Curves, curve: Curve) -> Iterator[float]:
    """The times at which the curve's limits reach a half (Brookmeyer and Crowley, 1982)."""
    for limit in curves.arm_interval(curve, curve.times):
        yield replace(curve, free=np.where(curve.free > 0, limit, math.nan)).median()
