"""Cumulative logits for repeated observations, in which each context has its own cuts."""

from copy import copy
from typing import NamedTuple

import numpy as np

from betweenarms.arrays import Floats, Ints
from betweenarms.models.design_matrix import DesignMatrix
from betweenarms.models.distributions import expit
from betweenarms.models.matrices import distinct_columns
from betweenarms.models.newton import Fit, Model, Surface

# Where a level has no observations, only this fraction of one stops its cuts from crossing.
_GUARDS = (1e-2, 1e-4, 1e-6)


class Observations(NamedTuple):
    patient: Ints
    context: Ints
    level: Ints
    """From 0."""


class _Pulls(NamedTuple):
    """The slopes of the log-likelihood, from which the scores in any direction follow."""

    linear: Floats
    """Each patient's, as their linear predictor rises."""
    lower: Floats
    """Each observation's, as the cut beneath it falls."""
    upper: Floats
    """Each observation's, as the cut over it rises."""


class PartialOdds(Model):
    """P(level <= k) = expit(cut[k] - shifts[context, k] @ g - x'b), where x is the patient's.

    A shift that is the same at every cut keeps the odds proportional.
    The coefficients are b, the cuts, then g.
    """

    def __init__(self, seen: Observations, design: DesignMatrix, shifts: Floats) -> None:
        super().__init__(design)
        contexts, cuts, _ = shifts.shape
        self.basis = np.concatenate([np.broadcast_to(np.eye(cuts), (contexts, cuts, cuts)), -shifts], axis=2)
        """Times the coefficients after b, it gives each context's cuts."""
        self._seen, self._slot = seen, seen.context * (cuts + 2) + seen.level
        # Observations alike in covariates, context and level are one cell, with a weight.
        self._patterns, self._pattern_of = design.distinct()
        size = self._patterns.patients
        cells, weight = np.unique(self._slot * size + self._pattern_of[seen.patient], return_counts=True)
        self._cell_slot, self._pattern, self._weight = cells // size, cells % size, weight.astype(float)
        self._slots, self._first = np.unique(self._cell_slot, return_index=True)
        self._cells = self._patterns.take(self._pattern)
        self._counts = self._by_slot(self._by_run(self._weight))[:, :-1]
        # A level's width depends on no covariate, and most contexts share it.
        widths = np.diff(self.basis, axis=1).reshape(contexts * max(cuts - 1, 0), self.basis.shape[2])
        first, which = distinct_columns(list(widths.T)) if widths.size else (np.arange(len(widths)),) * 2
        self._widths = widths[first].T
        self._in_width = np.bincount(which, self._counts[:, 1:-1].ravel(), self._widths.shape[1])
        self._guard = _GUARDS[-1]
        self._kept: tuple[Floats, _Pulls] | None = None

    def start(self, slopes: Floats) -> Floats:
        counts = np.maximum(self._counts.sum(axis=0), 0.5)
        below = np.cumsum(counts)[:-1] / counts.sum()
        cuts = np.log(below / (1 - below)) + slopes @ self.design.means
        return np.concatenate([slopes, cuts, np.zeros(self.basis.shape[2] - len(cuts))])

    def fit(self, start: Floats | None = None, free: Floats | None = None, tolerance: float = 1e-7) -> Fit:
        """The maximum among cuts that never cross, approached from inside."""
        at = self._ordered(self.start(np.zeros(len(self.design))) if start is None else start)
        for guard in () if self._in_width.all() else _GUARDS[:-1]:
            cautious = copy(self)
            cautious._guard = guard
            at = self._ordered(Model.fit(cautious, at, free, tolerance=1e-5).coefficients)
        return super().fit(at, free, tolerance)

    def surface(self, coefficients: Floats) -> Surface:
        # A level's probability factors as (1 - below)(1 - above)(1 - exp(-width)), which never cancels.
        terms, weight, patterns = len(self.design), self._weight, self._patterns
        linear = (coefficients[:terms] @ patterns)[self._pattern]
        below, above = self._tails(coefficients, linear, self._cell_slot)
        widths, within = coefficients[terms:] @ self._widths, np.maximum(self._in_width, self._guard)
        log_likelihood = weight @ np.log((1 - below) * (1 - above)) + within @ np.log(-np.expm1(-widths))
        low, high, push = weight * below * (1 - below), weight * above * (1 - above), 1 / np.expm1(widths)
        cuts = self.basis.reshape(self._counts[:, 1:].size, self.basis.shape[2])
        pulls = self._by_cut(self._by_run(weight * above), -self._by_run(weight * below))
        score = np.r_[
            patterns @ _sums(self._pattern, weight * (below - above), patterns),
            pulls @ cuts + self._widths @ (within * push),
        ]
        slopes = patterns.gram(_sums(self._pattern, low + high, patterns))
        mixed = -self._by_cut(*(self._cells.by_run(side, self._first) for side in (high, low))) @ cuts
        among_cuts = (
            cuts.T * self._by_cut(self._by_run(high), self._by_run(low)) @ cuts
            + self._widths * (within * push * (1 + push)) @ self._widths.T
        )
        return Surface(float(log_likelihood), score, np.block([[slopes, mixed], [mixed.T, among_cuts]]))

    def scores(self, coefficients: Floats, direction: Floats) -> Floats:
        """They are added over each patient's observations, so that a sandwich made of them is clustered."""
        terms, (linear, lower, upper) = len(self.design), self._pulls(coefficients)
        moves = np.pad(self.basis @ direction[terms:], ((0, 0), (1, 1))).ravel()
        through_cuts = self._by_patient(upper * moves[1:][self._slot] - lower * moves[self._slot])
        return np.asarray(linear * (direction[:terms] @ self.design) + through_cuts)

    def residuals(self, coefficients: Floats) -> Floats:
        """The mean of each patient's probability-scale residuals: P(a lower level) - P(a higher level)."""
        return self._pulls(coefficients).linear / np.maximum(self._by_patient(np.ones(len(self._slot))), 1)

    def _pulls(self, coefficients: Floats) -> _Pulls:
        """The last answer is kept, since a sandwich asks for the scores along every coefficient."""
        kept = self._kept
        if kept is None or not np.array_equal(kept[0], coefficients):
            linear, edges = coefficients[: len(self.design)] @ self.design, self._edges(coefficients)
            below, above = self._tails(coefficients, linear[self._seen.patient], self._slot)
            push = 1 / np.expm1(np.clip(np.diff(edges), 1e-12, 700))[self._slot]
            pulls = _Pulls(self._by_patient(below - above), below + push, above + push)
            self._kept = kept = coefficients.copy(), pulls
        return kept[1]

    def _ordered(self, at: Floats) -> Floats:
        """Pulled toward proportional odds until no cuts cross."""
        terms = len(self.design)
        safe = self.start(at[:terms])
        pulled = (at + pull * (safe - at) for pull in (0, 1e-6, 1e-4, 1e-2, 0.1, 0.5))
        return next((near for near in pulled if (near[terms:] @ self._widths > 0).all()), safe)

    def _edges(self, coefficients: Floats) -> Floats:
        """A level's lower edge is at its slot, and its upper edge at the next."""
        cuts = self.basis @ coefficients[len(self.design) :]
        return np.pad(cuts, ((0, 0), (1, 1)), constant_values=(-np.inf, np.inf)).ravel()

    def _tails(self, coefficients: Floats, linear: Floats, slot: Ints) -> tuple[Floats, Floats]:
        """The chance of a lower and of a higher level than the one observed."""
        edges = self._edges(coefficients)
        return expit(edges[slot] - linear), expit(linear - edges[1:][slot])

    def _by_patient(self, values: Floats) -> Floats:
        return _sums(self._seen.patient, values, self.design)

    def _by_run(self, values: Floats) -> Floats:
        """Sums over each run of cells that share a slot."""
        return np.add.reduceat(values, self._first)

    def _by_slot(self, runs: Floats) -> Floats:
        """The last axis, which has a sum for each run, spread out by context and level."""
        sums = np.zeros((*runs.shape[:-1], len(self.basis) * (self.basis.shape[1] + 2)))
        sums[..., self._slots] = runs
        return sums.reshape(*runs.shape[:-1], len(self.basis), -1)

    def _by_cut(self, from_below: Floats, from_above: Floats) -> Floats:
        """Sums at each context's cuts, over the runs in the level beneath and in the level over."""
        sums = self._by_slot(from_below)[..., :-2] + self._by_slot(from_above)[..., 1:-1]
        return sums.reshape(*sums.shape[:-2], -1)


def _sums(column: Ints, values: Floats, matrix: DesignMatrix) -> Floats:
    """The values added up, for each column of a matrix."""
    return np.asarray(np.bincount(column, values, matrix.patients), float)
