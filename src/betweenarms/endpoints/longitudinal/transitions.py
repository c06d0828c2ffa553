"""The model of the state at a visit, given the visit and the state at the visit before."""

import math
from collections.abc import Collection
from typing import Literal

import numpy as np

from betweenarms.arrays import Bools, Floats, Ints
from betweenarms.data.factor import Factor
from betweenarms.data.terms import Term
from betweenarms.errors import InputError
from betweenarms.models.design_matrix import DesignMatrix
from betweenarms.models.markov import Mass
from betweenarms.models.partial_odds import Observations, PartialOdds

Variation = Literal["treatment-by-visit", "treatment-by-cut", "visit-by-cut"]

_MOST_TERMS = 500
_MOST_ENTRIES = 20_000_000


class Transitions(PartialOdds):
    """A context is an arm, a visit and a previous state. Arms count only if the effect varies."""

    def __init__(
        self, states: Ints, size: int, visit: Term, design: DesignMatrix, vary: Collection[Variation]
    ) -> None:
        patient, when = np.nonzero((states[:, :-1] >= 0) & (states[:, 1:] >= 0))
        before, after = states[patient, when], states[patient, when + 1]
        left, arrived = np.bincount(before, minlength=size), np.bincount(after, minlength=size)
        self.reached, self.left = np.flatnonzero(arrived), np.flatnonzero(left)
        """The states in which some transition ends, and those from which one starts."""
        times, self.informed = _along_visits(visit, when)
        arms = 2 if {"treatment-by-visit", "treatment-by-cut"} & set(vary) else 1
        self._shape = (arms, len(times), size, len(self.reached) - 1)
        shifts = self._shifts(times, _from_states(left), _across_cuts(arrived[self.reached]), vary)
        arm = design.row(0)[patient].astype(int) if arms == 2 else 0
        context = (arm * len(times) + when) * size + before
        super().__init__(Observations(patient, context, (np.cumsum(arrived > 0) - 1)[after]), design, shifts)

    def cuts(self, arm: int, visit: int) -> Floats:
        """Times the coefficients, it gives the cuts from each state for a patient with covariates of 0."""
        own = self.basis.reshape(*self._shape, self.basis.shape[2])[min(arm, self._shape[0] - 1), visit]
        treatment = np.broadcast_to(-arm * np.eye(len(self.design))[0], (*own.shape[:2], len(self.design)))
        return np.concatenate([treatment, own], axis=2)

    def occupancy(self, coefficients: Floats, baseline: Ints, absorbing: Bools) -> tuple[Floats, Floats]:
        """Shares by arm, visit and state among all who have a baseline, and their gradients."""
        covariates = self.design.take(np.flatnonzero(baseline >= 0))
        covariates.dense[0] = 0  # Treatment acts through the cuts.
        start = Mass.of(baseline[baseline >= 0], len(absorbing), covariates, coefficients)
        shares = np.full((2, *self._shape[1:3]), np.nan)
        gradients = np.full((*shares.shape, len(coefficients)), np.nan)
        for arm in (0, 1):
            mass = start
            for visit in range(self.informed):
                mass = mass.moved(self.cuts(arm, visit), coefficients, self.reached, absorbing)
                shares[arm, visit], gradients[arm, visit] = mass.shares.sum(axis=0), mass.gradient.sum(axis=0)
        return np.clip(shares, 0, 1), gradients

    def _shifts(self, times: Floats, states: Floats, cuts: Floats, vary: Collection[Variation]) -> Floats:
        """Each group of terms is a product of one basis for each of arm, visit, previous state and cut."""
        treated = np.array([[0.0], [1.0]])
        varying: dict[Variation, dict[int, Floats]] = {
            "visit-by-cut": {1: times, 3: cuts},
            "treatment-by-visit": {0: treated, 1: times},
            "treatment-by-cut": {0: treated, 3: cuts},
        }
        groups = [
            [group.get(axis, np.ones((size, 1))) for axis, size in enumerate(self._shape)]
            for group in ({2: states}, {1: times}, *(varying[name] for name in varying if name in vary))
        ]
        products = (np.einsum("ai,vj,sk,cl->avscijkl", *group) for group in groups)
        contexts = math.prod(self._shape[:3])
        return np.dstack([each.reshape(contexts, len(cuts), math.prod(each.shape[4:])) for each in products])


def require_small(visit: Term, states: int, vary: Collection[Variation]) -> None:
    """Refuse a model that would take minutes, before any is fitted."""
    visits, copies = (
        len(visit.observed),
        1 + ("treatment-by-visit" in vary) + ("visit-by-cut" in vary) * (states - 2),
    )
    terms = 3 * states + copies * _along_visits(visit, np.arange(visits))[0].shape[1]
    if terms > _MOST_TERMS or 2 * terms * visits * states**2 > _MOST_ENTRIES:
        raise InputError(
            f"The model for {visits} visits and {states} states would be too large, at {terms:,} terms. "
            "Use spline() for `visit`, or fewer `visits`, `levels` or items of `vary`."
        )


def _along_visits(visit: Term, when: Ints) -> tuple[Floats, int]:
    """The visit's terms at each visit, and how many visits from the first the data can speak for."""
    values, size, informed = visit.values, len(visit.observed), int(when.max()) + 1
    if not isinstance(values, Factor):
        return np.reshape(visit.take(when).curve(values), (-1, size)).T, informed
    counts = np.bincount(values.codes[when], minlength=len(values.levels))
    informed = int(np.r_[counts[values.codes[:informed]], 0].argmin())
    return _others(counts)[values.codes], informed


def _from_states(left: Ints) -> Floats:
    """A state that nobody was seen to leave behaves as the nearest that somebody was."""
    seen = np.flatnonzero(left)
    nearest = seen[np.abs(np.arange(len(left))[:, None] - seen).argmin(axis=1)]
    return np.asarray(_others(left)[nearest])


def _across_cuts(arrived: Ints) -> Floats:
    below = np.cumsum(arrived)[:-1]
    return _others(np.minimum(below, arrived.sum() - below)) if len(below) else np.zeros((0, 0))


def _others(counts: Ints) -> Floats:
    """An indicator for each category that occurs, except the commonest, which is least apt to run away."""
    return np.eye(len(counts))[:, (counts > 0) & (np.arange(len(counts)) != counts.argmax())]
