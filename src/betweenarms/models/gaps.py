"""The likelihood of a Markov chain across missed visits, summed over the states that were not seen."""

from typing import NamedTuple

import numpy as np

from betweenarms.arrays import Bools, Floats, Ints
from betweenarms.models.design_matrix import DesignMatrix
from betweenarms.models.distributions import expit
from betweenarms.models.matrices import distinct_columns
from betweenarms.models.newton import Surface

_BLOCK_ENTRIES = 1 << 20  # Gaps are worked on in blocks, so that memory does not grow with the trial.


class Gaps(NamedTuple):
    """Runs of visits over which a patient's path is only partly known."""

    patient: Ints
    arm: Ints
    first: Ints
    """The visit that the gap's first step reaches."""
    last: Ints
    """The visit that its last step reaches."""
    start: Ints
    """Its row of `Chain.starts`."""
    end: Ints
    """Its row of `Chain.ends` and of `Chain.early_ends`."""


class Chain(NamedTuple):
    """A step leads from a transient state to a level, which is a transient state or an absorbing one."""

    basis: Floats
    """By arm, visit, transient state and cut. Times the coefficients after the slopes, it gives the cuts."""
    is_state: Bools
    """For each level and each transient state, whether they are the same."""
    starts: Floats
    """Each row holds the probability of each transient state before a gap."""
    ends: Floats
    """Each row holds the likelihood of what was recorded, given each level at a gap's last visit."""
    early_ends: Floats
    """The same, given that a level absorbs the patient before the last visit."""


class _Derivatives(NamedTuple):
    """Of each gap's likelihood and divided by it, in its linear predictor and then the other coefficients."""

    likelihood: Floats
    first: Floats
    """By gap and coefficient."""
    mixed: Floats
    """The same, differentiated again in the linear predictor."""
    second: Floats
    """By two coefficients, added over the gaps."""


class _Step(NamedTuple):
    """One visit's transitions, for the gaps that include it."""

    visit: int
    within: Ints
    below: Floats
    """By gap, state and cut: the probability of moving to a level below the cut."""
    moves: Floats
    """By gap, state and level: the probability of moving there."""
    ahead: Floats
    """By gap and level: the likelihood of the rest of the gap, from that level."""


class GapLikelihood:
    """The forward and backward recursions, with exact first and second derivatives."""

    def __init__(self, gaps: Gaps, chain: Chain, patterns: DesignMatrix, pattern: Ints) -> None:
        """`patterns` holds the distinct columns of the design, and `pattern` says which each patient has."""
        keys = [pattern[gaps.patient], gaps.start, gaps.end, gaps.last, gaps.first, gaps.arm]
        # Gaps that are alike in every way are one cell, with a weight.
        examples, self._cell = distinct_columns(keys)
        self.patient = gaps.patient
        self._cells, self._chain = Gaps(*(column[examples] for column in gaps)), chain
        self._bases = np.insert(chain.basis, 0, -1, axis=4)
        """The chain's basis, after a column for the linear predictor."""
        self._weight = np.bincount(self._cell).astype(float)
        self._design = patterns.take(keys[0][examples])
        size = max(1, _BLOCK_ENTRIES // (len(chain.is_state) * (sum(chain.basis.shape[2:]) + 1)))
        edges = np.r_[np.arange(0, len(examples), size), np.searchsorted(self._cells.arm, 1), len(examples)]
        self._blocks = [slice(*pair) for pair in zip(np.unique(edges), np.unique(edges)[1:], strict=False)]

    def surface(self, coefficients: Floats) -> tuple[Surface, Floats]:
        """A surface whose information is the squared scores, and what to take from that to make it exact."""
        found, weight = self._derivatives(coefficients), self._weight
        weighted = found.first * weight[:, None]
        score = np.r_[self._design @ weighted[:, 0], weighted[:, 1:].sum(axis=0)]
        squares = self._in_coefficients(weighted * found.first[:, :1], weighted.T @ found.first)
        excess = self._in_coefficients(found.mixed * weight[:, None], found.second)
        return Surface(float(weight @ np.log(found.likelihood)), score, squares), excess

    def scores(self, coefficients: Floats) -> Floats:
        """Each gap's score, in its linear predictor and then in the coefficients after the slopes."""
        return self._derivatives(coefficients).first[self._cell]

    def _in_coefficients(self, mixed: Floats, second: Floats) -> Floats:
        """Second derivatives with the linear predictor replaced by the slopes that make it."""
        across = np.reshape([self._design @ column for column in mixed.T[1:]], (-1, len(self._design)))
        return np.block([[self._design.gram(mixed[:, 0]), across.T], [across, second[1:, 1:]]])

    def _derivatives(self, coefficients: Floats) -> _Derivatives:
        terms = len(self._design)
        linear, cuts = coefficients[:terms] @ self._design, self._chain.basis @ coefficients[terms:]
        *each, second = zip(*(self._block(rows, linear[rows], cuts) for rows in self._blocks), strict=True)
        likelihood, first, mixed = map(np.concatenate, each)
        return _Derivatives(likelihood, first, mixed, np.sum(second, axis=0))

    def _block(self, rows: slice, linear: Floats, cuts: Floats) -> _Derivatives:
        """The derivatives for some gaps of one arm."""
        chain, gaps, weight = self._chain, Gaps(*(column[rows] for column in self._cells)), self._weight[rows]
        steps, likelihood = self._backward(gaps, linear, cuts[gaps.arm[0]])
        size = chain.basis.shape[4] + 1
        # The chance of each state so far, over the gap's whole likelihood, and the gradient of that chance.
        chance = chain.starts[gaps.start] / likelihood[:, None]
        gradient = np.zeros((*chance.shape, size))
        first, mixed, second = (
            np.zeros((len(chance), size)),
            np.zeros((len(chance), size)),
            np.zeros((size, size)),
        )
        # A cut's rise adds to the level beneath it, and takes from the level over it.
        sides = chain.is_state[:-1].astype(float) - chain.is_state[1:]
        for visit, within, below, moves, ahead in steps:
            basis = self._bases[gaps.arm[0], visit]
            flat = basis.reshape(-1, size)
            here, before, density = chance[within][:, :, None], gradient[within], below * (1 - below)
            # Raising a cut moves patients down one level, and so changes the likelihood of what follows.
            gain = density * (ahead[:, :-1] - ahead[:, 1:])[:, None]
            bend = here * gain * (1 - 2 * below)
            first[within] += (here * gain).reshape(len(within), -1) @ flat
            mixed[within] += (before[:, :, :1] * gain - bend).reshape(len(within), -1) @ flat
            mixed[within] -= np.einsum("gsc,gs->gc", before, gain.sum(axis=2))
            weighted = gain * weight[within, None, None]
            across = flat.T @ (weighted.transpose(1, 2, 0) @ before.transpose(1, 0, 2)).reshape(-1, size)
            second += across + across.T + flat.T * (weight[within] @ bend.reshape(len(within), -1)) @ flat
            inward = (moves @ chain.is_state).transpose(0, 2, 1)
            shifts = (basis[:, :, None] * sides[:, :, None]).reshape(len(flat), chance.shape[1] * size)
            moved = (here * density).reshape(len(within), -1) @ shifts
            gradient[within] = inward @ before + moved.reshape(before.shape)
            chance[within] = (inward @ here)[:, :, 0]
        return _Derivatives(likelihood, first, mixed, second)

    def _backward(self, gaps: Gaps, linear: Floats, cuts: Floats) -> tuple[list[_Step], Floats]:
        """The steps in the order of the visits, and each gap's likelihood."""
        chain, steps = self._chain, []
        ahead, early = chain.ends[gaps.end], chain.early_ends[gaps.end]
        from_state = np.zeros((len(linear), chain.is_state.shape[1]))
        for visit in range(gaps.last.max(), gaps.first.min() - 1, -1):
            if len(within := np.flatnonzero((gaps.first <= visit) & (visit <= gaps.last))):
                below = expit(cuts[visit] - linear[within, None, None])
                moves = np.ones((*below.shape[:2], len(chain.is_state)))
                moves[:, :, :-1] = below
                moves[:, :, 1:] -= below
                steps.append(_Step(visit, within, below, moves, ahead[within]))
                from_state[within] = np.einsum("gsl,gl->gs", moves, ahead[within])
                ahead[within] = from_state[within] @ chain.is_state.T + early[within]
        return steps[::-1], np.sum(chain.starts[gaps.start] * from_state, axis=1)
