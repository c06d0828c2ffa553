"""The regressions that impute one variable, with a draw of their parameters for each chain.

Arrays have a chain on their first axis, then a patient, then a term. Predictors are centred and end with a
column of ones, and chains that share their predictors have them only once. A normal regression is drawn from
its posterior. The others are fitted to a Bayesian bootstrap of the patients, which stays sensible under
separation, where a normal approximation to the posterior does not.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.random import Generator

from betweenarms.arrays import Floats, Ints
from betweenarms.models.distributions import expit

_PRIOR_SD = 2.5  # Of a slope, in log odds or residual SDs, for one SD of a number or one level of a factor.
_PRIOR_SD_OF_LOG_RATE = 1.0
_LEAST_DF = 3
_LARGEST_MEAN = 1e6  # As large as a count may be.
_MOST_STEPS, _LONGEST_STEP, _SETTLED = 40, 3.0, 0.02

Surface = tuple[Floats, Floats, Floats]
"""Each chain's log-likelihood, score and information."""


class TooFewPatientsError(Exception):
    """The patients who have a value cannot support the regression that would impute it."""


class Prediction(Protocol):
    """The distribution of each missing value, in each chain."""

    def quantile(self, chances: Floats, shift: float = 0) -> Floats:
        """Return the values at these cumulative chances, after a shift in the linear predictor."""


@dataclass(frozen=True)
class Normal:
    mean: Floats
    sd: Floats

    def quantile(self, chances: Floats, shift: float = 0) -> Floats:
        from scipy.special import ndtri

        return np.asarray(self.mean + shift + self.sd * ndtri(chances))


@dataclass(frozen=True)
class Ordered:
    linear: Floats
    cuts: Floats
    levels: Floats

    def quantile(self, chances: Floats, shift: float = 0) -> Floats:
        latent = self.linear + shift + np.log(chances / (1 - chances))
        return np.asarray(self.levels[(latent[..., None] > self.cuts[:, None]).sum(axis=-1)])


@dataclass(frozen=True)
class Poisson:
    mean: Floats
    """It has each patient's own draw of a frailty, so that the counts are negative binomial."""

    def quantile(self, chances: Floats, shift: float = 0) -> Floats:
        from scipy.special import pdtrik

        return np.ceil(
            np.nan_to_num(pdtrik(chances, np.clip(self.mean * np.exp(shift), 1e-12, _LARGEST_MEAN)))
        )


def normal(values: Floats, seen: Floats, unseen: Floats, chains: int, rng: Generator) -> Normal:
    """Predict a number by Bayesian linear regression."""
    centre, terms = values.mean(), seen.shape[-1]
    ridge = np.append(np.full(terms - 1, _PRIOR_SD**-2), 0)
    inverse = np.linalg.inv(_transposed(seen) @ seen + np.diag(ridge))
    df = len(values) - terms + inverse.diagonal(axis1=1, axis2=2) @ ridge
    if df.min() < _LEAST_DF:
        raise TooFewPatientsError
    slopes = _times(inverse, (values - centre) @ seen)
    squares = np.sum((values - centre - _times(seen, slopes)) ** 2, axis=1)
    sd = np.sqrt(squares / rng.chisquare(df, chains))[:, None]
    slopes = slopes + sd * _times(np.linalg.cholesky(inverse), rng.normal(size=(chains, terms)))
    return Normal(centre + _times(unseen, slopes), sd)


def ordered(
    values: Floats, levels: Floats, seen: Floats, unseen: Floats, chains: int, rng: Generator
) -> Ordered:
    """Predict one of some ordered levels by proportional odds, which is logistic regression for two."""
    if len(levels) == 1:
        return Ordered(np.zeros((chains, unseen.shape[1])), np.zeros((chains, 0)), levels)
    # One imaginary patient is shared among the levels, as in Jeffreys's prior, so that none is impossible.
    seen, weights = _bootstrap(seen, len(levels), 1 / len(levels), chains, rng)
    rank = np.append(np.searchsorted(levels, values), np.arange(len(levels)))
    below = np.cumsum(weights @ (rank[:, None] == np.arange(len(levels))), axis=1)
    cuts, slopes = np.log(below[:, :-1] / (below[:, -1:] - below[:, :-1])), seen.shape[-1] - 1
    if len(levels) == 2:
        fit = _maximize(lambda at: _logistic(at, rank, seen, weights), slopes, -cuts, _PRIOR_SD, rng)
        return Ordered(_times(unseen, fit), np.zeros((chains, 1)), levels)
    seen = seen[..., :-1]
    fit = _maximize(lambda at: _proportional_odds(at, rank, seen, weights), slopes, cuts, _PRIOR_SD, rng)
    return Ordered(_times(unseen[..., :-1], fit[:, :slopes]), fit[:, slopes:], levels)


def unordered(values: Floats, seen: Floats, unseen: Floats, chains: int, rng: Generator) -> Floats:
    """Draw one of some levels, by a logistic regression of each against those that are rarer."""
    levels, counts = np.unique(values, return_counts=True)
    levels = levels[np.argsort(-counts, kind="stable")]
    drawn = np.full((chains, unseen.shape[1]), np.nan)
    for level in levels[:-1]:
        is_level = values == level
        prediction = ordered(is_level.astype(float), np.arange(2.0), seen, unseen, chains, rng)
        drawn[np.isnan(drawn) & (prediction.quantile(chances(rng, drawn.shape)) == 1)] = level
        values, seen = values[~is_level], seen[:, ~is_level]
    return np.where(np.isnan(drawn), levels[-1], drawn)


def counted(
    values: Floats,
    exposures: tuple[Floats, Floats],
    seen: Floats,
    unseen: Floats,
    chains: int,
    rng: Generator,
) -> Poisson:
    """Predict a count by negative binomial regression, given the exposures of the seen and the unseen."""
    seen, weights = _bootstrap(seen, 1, 0.5, chains, rng)  # Half an event keeps the rate above 0.
    count, exposure = np.append(values, 1), np.append(exposures[0], exposures[0].mean())
    dispersion = np.zeros((chains, 1))

    def surface(at: Floats) -> Surface:
        linear, a = _times(seen, at), np.maximum(dispersion, 1e-8)
        mean = np.exp(linear) * exposure
        value = np.sum(weights * (count * linear - (count + 1 / a) * np.log1p(a * mean)), axis=1)
        spread = 1 + a * mean
        bend = weights * mean * (1 + a * count) / spread**2
        return value, _sums(weights * (count - mean) / spread, seen), _gram(seen, bend)

    start = np.log((weights @ count) / (weights @ exposure))[:, None]
    for _ in range(3):
        fit = _maximize(surface, seen.shape[-1] - 1, start, _PRIOR_SD_OF_LOG_RATE, rng)
        mean = np.exp(_times(seen, fit)) * exposure
        precision = weights / (1 + dispersion * mean) ** 2
        excess = np.sum(precision * ((count - mean) ** 2 - mean), axis=1) / np.sum(
            precision * mean**2, axis=1
        )
        dispersion = np.maximum(excess, 1e-8)[:, None]
    # A log-linear model runs away beyond its data, so nobody's expected rate exceeds the highest one seen.
    rate = np.exp(np.minimum(_times(unseen, fit), np.log(np.max(count / exposure))))
    return Poisson(rate * exposures[1] * rng.gamma(1 / dispersion, dispersion, rate.shape))


def chances(rng: Generator, shape: tuple[int, ...]) -> Floats:
    """Draw uniform numbers that are never 0 or 1."""
    return rng.uniform(1e-12, 1 - 1e-12, shape)


def _bootstrap(
    seen: Floats, imagined: int, share: float, chains: int, rng: Generator
) -> tuple[Floats, Floats]:
    """Add some imaginary average patients, each worth a share of one, and draw everyone's weights."""
    average = np.repeat(seen.mean(axis=1, keepdims=True), imagined, axis=1)
    real = rng.standard_exponential((chains, seen.shape[1]))
    weights = np.hstack([real, np.maximum(rng.gamma(share, size=(chains, imagined)), 0.01)])
    return np.concatenate([seen, average], axis=1), weights


def _logistic(at: Floats, happened: Ints, terms: Floats, weights: Floats) -> Surface:
    risk = expit(_times(terms, at))
    value = np.sum(weights * np.log(np.where(happened, risk, 1 - risk)), axis=1)
    return value, _sums(weights * (happened - risk), terms), _gram(terms, weights * risk * (1 - risk))


def _proportional_odds(at: Floats, rank: Ints, terms: Floats, weights: Floats) -> Surface:
    size = terms.shape[-1]
    linear, cuts = _times(terms, at[:, :size]), np.pad(at[:, size:], ((0, 0), (1, 1)), constant_values=np.inf)
    cuts[:, 0] = -np.inf
    below, above = expit(cuts[:, rank] - linear), expit(linear - cuts[:, rank + 1])
    gaps = np.diff(cuts)[:, rank]
    value = np.sum(weights * np.log((1 - below) * (1 - above) * -np.expm1(-gaps)), axis=1)
    # Each patient pulls on the cut under their level and on the cut over it.
    push, places = 1 / np.expm1(gaps), np.arange(at.shape[1] - size)
    under, over = (rank[:, None] - 1 == places) * 1.0, (rank[:, None] == places) * 1.0
    cut_score = (weights * (above + push)) @ over - (weights * (below + push)) @ under
    low, high = weights * below * (1 - below), weights * above * (1 - above)
    mixed = -_transposed(terms * low[..., None]) @ under - _transposed(terms * high[..., None]) @ over
    stiffness = weights * push * (1 + push)
    among_cuts = np.zeros((len(at), len(places), len(places)))
    among_cuts[:, places, places] = (high + stiffness) @ over + (low + stiffness) @ under
    inner = places[:-1]
    among_cuts[:, inner, inner + 1] = among_cuts[:, inner + 1, inner] = -(stiffness @ under)[:, :-1]
    information = np.block([[_gram(terms, low + high), mixed], [_transposed(mixed), among_cuts]])
    return value, np.hstack([_sums(weights * (below - above), terms), cut_score]), information


def _maximize(
    surface: Callable[[Floats], Surface], slopes: int, intercepts: Floats, prior_sd: float, rng: Generator
) -> Floats:
    """Find each chain's peak by Newton's method, under a weak prior on the slopes.

    Each chain's prior is centred on a draw from it, so that a slope of which the data say nothing varies.
    """
    at = np.hstack([np.zeros((len(intercepts), slopes)), intercepts])
    ridge = np.append(np.full(slopes, prior_sd**-2), np.full(intercepts.shape[1], 1e-8))
    centre = rng.normal(0, prior_sd, at.shape)
    best, step = np.full(len(at), -np.inf), np.zeros_like(at)
    for _ in range(_MOST_STEPS):
        trial = at + step
        with np.errstate(all="ignore"):
            value, score, information = surface(trial)
        value = value - (trial - centre) ** 2 @ ridge / 2
        rose = (value >= best) & np.isfinite(value + information.sum(axis=(1, 2)))
        pull = (score - ridge * (trial - centre))[rose]
        newton = np.linalg.solve(information[rose] + np.diag(ridge), pull[..., None])[..., 0]
        at[rose], best[rose] = trial[rose], value[rose]
        step /= 2
        step[rose] = newton / np.maximum(np.abs(newton).max(axis=1, keepdims=True) / _LONGEST_STEP, 1)
        if np.abs(step).max() < _SETTLED:
            break
    return at + step


def _transposed(matrices: Floats) -> Floats:
    return matrices.swapaxes(1, 2)


def _times(matrices: Floats, vectors: Floats) -> Floats:
    return np.asarray((matrices @ vectors[..., None])[..., 0])


def _sums(values: Floats, terms: Floats) -> Floats:
    return np.asarray((values[:, None] @ terms)[:, 0])


def _gram(terms: Floats, weights: Floats) -> Floats:
    return np.asarray(_transposed(terms * weights[..., None]) @ terms)
