"""Tests and intervals for two arms' counts of events, in one table or in a table for each stratum."""

import math
from typing import NamedTuple

import numpy as np

from betweenarms.arrays import Floats
from betweenarms.models.distributions import chi_square_tail, critical_value, two_sided_p, wilson


class Tables(NamedTuple):
    """Each array has a row for control and one for treatment, and a column for each stratum."""

    events: Floats
    patients: Floats

    @property
    def weights(self) -> Floats:
        """Mantel and Haenszel's weight for each stratum, as a share of all."""
        weights = self.patients.prod(axis=0) / self.patients.sum(axis=0)
        return np.asarray(weights / weights.sum())

    @property
    def difference(self) -> float:
        """The weighted mean of the strata's risk differences."""
        control, treatment = self.events / self.patients
        return float(self.weights @ (treatment - control))


def newcombe(events: Floats, patients: Floats, z: float) -> tuple[float, float]:
    """Return the limits of a risk difference that join the two arms' Wilson intervals."""
    risk, (low, high) = events / patients, wilson(events, patients, z)
    down, up, difference = risk - low, high - risk, risk[1] - risk[0]
    lower, upper = difference - math.hypot(down[1], up[0]), difference + math.hypot(up[1], down[0])
    return float(max(lower, -1)), float(min(upper, 1))


def newcombe_p(events: Floats, patients: Floats, null: float = 0) -> float:
    """Return the P value that matches that interval: 1 minus the level at which it just reaches `null`."""
    from scipy.optimize import brentq

    def clearance(z: float) -> float:
        lower, upper = newcombe(events, patients, z)
        return max(lower - null, null - upper)

    narrowest, widest = 1e-12, 40.0
    if clearance(narrowest) <= 0:
        return 1.0
    return two_sided_p(widest if clearance(widest) > 0 else brentq(clearance, narrowest, widest, xtol=1e-13))


def fisher(table: Tables) -> float:
    """Return the two-sided P of Fisher's exact test of a single table."""
    from scipy.stats import fisher_exact

    return float(fisher_exact(np.hstack([table.events, table.patients - table.events]).astype(int)).pvalue)


def chi_square(table: Tables) -> float:
    """Return Pearson's statistic for a single table, without a continuity correction."""
    patients = table.patients.sum()
    return float(cochran_mantel_haenszel(table) * patients / (patients - 1))


def cochran_mantel_haenszel(tables: Tables) -> float:
    """Return the statistic, without a continuity correction."""
    events, patients = tables.events.sum(axis=0), tables.patients.sum(axis=0)
    share = tables.patients[1] / patients
    variance = np.sum(share * (1 - share) * events * (patients - events) / (patients - 1))
    return float(np.sum(tables.events[1] - share * events) ** 2 / variance) if variance else math.nan


def common_odds_ratio(tables: Tables) -> tuple[float, float]:
    """Return Mantel and Haenszel's log odds ratio, with Robins, Breslow and Greenland's standard error."""
    (c, a), (d, b), n = tables.events, tables.patients - tables.events, tables.patients.sum(axis=0)
    r, s, p, q = a * d / n, b * c / n, (a + d) / n, (b + c) / n
    if not r.sum() * s.sum():
        return math.nan, math.nan
    variance = (p / r.sum() + q / s.sum()) @ (r / r.sum() + s / s.sum()) / 2
    return math.log(r.sum() / s.sum()), math.sqrt(variance)


def common_risk_ratio(tables: Tables) -> tuple[float, float]:
    """Return Mantel and Haenszel's log risk ratio, with Greenland and Robins's standard error."""
    (c, a), (n0, n1), n = tables.events, tables.patients, tables.patients.sum(axis=0)
    r, s = np.sum(a * n0 / n), np.sum(c * n1 / n)
    if not r * s:
        return math.nan, math.nan
    return math.log(r / s), math.sqrt(np.sum((n0 * n1 * (a + c) - a * c * n) / n**2) / (r * s))


def common_risk_difference(tables: Tables) -> tuple[float, float]:
    """Return Mantel and Haenszel's risk difference, with Sato's standard error."""
    (c, a), (n0, n1), n = tables.events, tables.patients, tables.patients.sum(axis=0)
    p = np.sum((n1**2 * c - n0**2 * a + n0 * n1 * (n0 - n1) / 2) / n**2)
    q = np.sum((a * (n0 - c) + c * (n1 - a)) / (2 * n))
    return tables.difference, math.sqrt(max(tables.difference * p + q, 0)) / np.sum(n0 * n1 / n)


def miettinen_nurminen(tables: Tables, level: float) -> tuple[float, float, float]:
    """Return the score limits of the weighted risk difference, and the P value that matches them."""
    from scipy.optimize import brentq

    estimate, z = tables.difference, critical_value(level)

    def excess(difference: float) -> float:
        return abs(difference - estimate) - z * math.sqrt(_variance_under(tables, difference))

    def limit(side: int) -> float:
        near = estimate + side * 1e-10
        return side if near * side >= 1 else float(brentq(excess, near, side, xtol=1e-13))

    statistic = estimate**2 / _variance_under(tables, 0) if estimate else 0
    return limit(-1), limit(1), chi_square_tail(statistic, 1)


def _variance_under(tables: Tables, difference: float) -> float:
    """The estimate's variance at the likeliest risks that have this difference, which solve a cubic."""
    (p0, p1), (n0, n1) = tables.events / tables.patients, tables.patients
    ratio = n0 / n1
    a = 1 + ratio
    b = -(a + p1 + ratio * p0 + difference * (ratio + 2)) / a
    c = (difference**2 + difference * (2 * p1 + a) + p1 + ratio * p0) / a
    d = -p1 * difference * (1 + difference) / a
    v, u = b**3 / 27 - b * c / 6 + d / 2, np.sqrt(np.maximum(b**2 / 9 - c / 3, 1e-30))
    treatment = 2 * u * np.cos((np.pi + np.arccos(np.clip(v / u**3, -1, 1))) / 3) - b / 3
    risks = np.clip([treatment - difference, treatment], 0, 1)
    variances = np.sum(risks * (1 - risks) / tables.patients, axis=0) * (n0 + n1) / (n0 + n1 - 1)
    return float(tables.weights**2 @ variances)
