"""The chance that the analysis of a two-arm trial excludes no effect, where large-sample formulas fail.

With few events Wald's interval is wider than they assume, and an arm with none gets Firth's.
Every function gives the chance of an interval wholly above no effect. Mirror the effect for the other side.
"""

import math

import numpy as np

from betweenarms.arrays import Floats, Ints

_REACH = 7  # In standard deviations of a count.


def two_risks(control: float, treated: Floats, sizes: Ints, critical: float) -> Floats:
    """Return the exact power for an odds ratio at each risk under treatment, from all likely 2x2 tables."""
    first, first_chances = _binomial(sizes[0], control)
    seconds = [_binomial(sizes[1], risk) for risk in treated]
    counts = np.unique(np.concatenate([second for second, _ in seconds]))
    shown = first_chances @ (_odds_ratio_statistic(first[:, None], counts, sizes) > critical)
    return np.array([shown[np.searchsorted(counts, second)] @ chances for second, chances in seconds])


def two_hazards(effects: Floats, shares: Floats, events: int, critical: float) -> Floats:
    """Return the power for a hazard ratio, where each effect leaves this treated share among those at risk.

    The treated arm's events are then binomial. Risk sets vary from trial to trial, which blurs the least
    count that is enough, so the binomial's tail is taken between whole numbers.
    """
    from scipy.special import betainc, expit, logit

    counts = np.linspace(0.5, events - 0.5, 400)
    wald = (logit(counts / events) - logit(shares)[:, None]) * np.sqrt(counts * (1 - counts / events))
    least = _rises_to(critical, counts, wald) + 0.5
    chances = expit(effects + logit(shares))
    # Where no split of the events is enough for Wald, having them all in one arm may be for Firth.
    all_treated = np.array([[events + 0.5], [0.5]])
    firth = _deviance(all_treated, (events + 1) * np.array([shares, 1 - shares])) > critical**2
    powers, by_wald = np.where(firth, chances**events, 0), least < events
    powers[by_wald] = betainc(least[by_wald], events - least[by_wald] + 1, chances[by_wald])
    return powers


def _rises_to(critical: float, counts: Floats, wald: Floats) -> Floats:
    """Return the count at which each row of `wald`, from its lowest point on, reaches `critical`.

    It is infinite for a row that never does.
    """
    rows, lowest = np.arange(len(wald)), wald.argmin(axis=1)
    enough = (wald >= critical) & (np.arange(len(counts)) >= lowest[:, None])
    after = enough.argmax(axis=1)
    rise, excess = wald[rows, after] - wald[rows, after - 1], wald[rows, after] - critical
    steps_back = np.divide(excess, rise, out=np.zeros(len(wald)), where=after > lowest)
    return np.where(enough.any(axis=1), counts[after] - steps_back * (counts[1] - counts[0]), math.inf)


def _binomial(size: int, risk: float) -> tuple[Floats, Floats]:
    """Return the likely counts, and the chance of each."""
    from scipy.special import bdtr

    reach = _REACH * math.sqrt(size * risk * (1 - risk)) + _REACH
    counts = np.arange(max(0, math.floor(size * risk - reach)), min(size, math.ceil(size * risk + reach)) + 1)
    return counts.astype(float), np.diff(bdtr(counts, size, risk), prepend=0)


def _odds_ratio_statistic(control: Floats, treated: Floats, sizes: Ints) -> Floats:
    """Return Wald's z or, with an empty cell, Firth's: the likelihood ratio with a half added to each."""
    events = np.array(np.broadcast_arrays(control, treated))
    cells = np.array([events, sizes[:, None, None] - events])
    padded = cells + 0.5 * (cells == 0).any(axis=(0, 1))
    log_ratio = np.diff(np.log(padded[0] / padded[1]), axis=0)[0]
    expected = padded.sum(axis=0) * padded.sum(axis=1, keepdims=True) / padded.sum(axis=(0, 1))
    firth = np.sign(log_ratio) * np.sqrt(np.abs(_deviance(padded, expected).sum(axis=0)))
    statistic = np.where(cells.all(axis=(0, 1)), log_ratio / np.sqrt((1 / padded).sum(axis=(0, 1))), firth)
    return np.where(cells.sum(axis=1).all(axis=0), statistic, 0)


def _deviance(observed: Floats, expected: Floats) -> Floats:
    return np.asarray(2 * np.sum(observed * np.log(observed / expected), axis=0))
