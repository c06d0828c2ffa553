"""The model of the state at a visit, given the visit and the state at the visit before."""

import math
from collections.abc import Collection
from typing import Literal, NamedTuple

import numpy as np

from betweenarms.arrays import Bools, Floats, Ints
from betweenarms.data.factor import Factor
from betweenarms.data.terms import Term
from betweenarms.endpoints.longitudinal.deaths import DeathRecording
from betweenarms.endpoints.longitudinal.schedule import Schedule
from betweenarms.endpoints.longitudinal.steps import Steps
from betweenarms.models.design_matrix import DesignMatrix
from betweenarms.models.gaps import Chain, GapLikelihood, Gaps
from betweenarms.models.markov import Mass
from betweenarms.models.newton import Fit, Surface
from betweenarms.models.partial_odds import Observations, PartialOdds

Variation = Literal["treatment-by-visit", "treatment-by-cut", "visit-by-cut", "previous-state"]

PENALTY_SD = 10
"""A normal penalty with this spread keeps the terms of "previous-state" finite if nobody makes some move."""
_MOST_TERMS = 500
_MOST_ENTRIES = 20_000_000


class FollowUp(NamedTuple):
    """All that the model needs to know of the outcome."""

    steps: Steps
    schedule: Schedule
    absorbs: Bools
    """Whether each state is absorbing."""
    baseline: Floats
    """The share of patients in each state at randomization."""
    deaths: DeathRecording


class Transitions(PartialOdds):
    """A context is an arm, a visit and a previous state. Arms count only if the effect varies."""

    def __init__(self, data: FollowUp, design: DesignMatrix, vary: Collection[Variation]) -> None:
        steps, size = data.steps, len(data.absorbs)
        self.vary: set[Variation] = {*vary, "treatment-by-cut"} if "previous-state" in vary else {*vary}
        left = np.bincount(steps.before[steps.is_recorded & (steps.before >= 0)], minlength=size)
        arrived = np.bincount(steps.after[steps.is_recorded], minlength=size)
        self.reached, self.left = np.flatnonzero(arrived), np.flatnonzero(left)
        """The states in which some transition ends, and those from which one starts."""
        times, self.informed = _along_visits(data.schedule.term, steps.last[steps.is_recorded])
        arms = 2 if set(vary) - {"visit-by-cut"} else 1
        self._shape = (arms, len(times), size, len(self.reached) - 1)
        shifts = self._shifts(data, times, _from_states(left), _across_cuts(arrived[self.reached]))
        arm, direct = design.row(0).astype(int) * (arms - 1), steps.take(steps.is_direct)
        context = (arm[direct.patient] * len(times) + direct.last) * size + direct.before
        seen = Observations(direct.patient, context, (np.cumsum(arrived > 0) - 1)[direct.after])
        super().__init__(seen, design, np.dstack(list(shifts.values())))
        sizes = [len(design) + self._shape[3], *(group.shape[2] for group in shifts.values())]
        self.groups = np.repeat(["", *shifts], sizes)
        """For each coefficient, the group of terms that it belongs to, such as "treatment-by-cut"."""
        self._precision = (self.groups == "previous-state") / PENALTY_SD**2
        self._gaps = self._gap_likelihood(data, arm)
        self._gap_scores: tuple[Floats, Floats] | None = None
        self._patients = int(np.count_nonzero(np.bincount(steps.patient[steps.is_recorded])))

    def surface(self, coefficients: Floats) -> Surface:
        value, score, information = super().surface(coefficients)
        pull = self._precision * coefficients
        value, score = value - float(pull @ coefficients) / 2, score - pull
        information[np.diag_indices(len(pull))] += self._precision
        if self._gaps is None or not math.isfinite(value):
            return Surface(value, score, information)
        gaps, excess = self._gaps.surface(coefficients)
        information = _concave(information + gaps.information, excess)
        return Surface(value + gaps.log_likelihood, score + gaps.score, information)

    def scores(self, coefficients: Floats, direction: Floats) -> Floats:
        scores, terms, kept = super().scores(coefficients, direction), len(self.design), self._gap_scores
        if self._gaps is None:
            return scores
        if kept is None or not np.array_equal(kept[0], coefficients):
            self._gap_scores = kept = coefficients.copy(), self._gaps.scores(coefficients)
        patient, by_gap = self._gaps.patient, kept[1]
        along = by_gap[:, 0] * (direction[:terms] @ self.design)[patient] + by_gap[:, 1:] @ direction[terms:]
        return scores + np.bincount(patient, along, len(scores))

    def influence(self, fit: Fit, term: int = 0) -> Floats:
        """It is scaled up for the terms that are fitted to patients, as a small trial needs."""
        return super().influence(fit, term) * math.sqrt(self._patients / self._residual_df(fit))

    def sandwich_df(self, fit: Fit, contrasts: Floats) -> float:
        return self._residual_df(fit)

    def cuts(self, arm: int, visit: int) -> Floats:
        """Times the coefficients, it gives the cuts from each state for a patient with covariates of 0."""
        basis = self._by_context[min(arm, self._shape[0] - 1), visit]
        treatment = np.broadcast_to(-arm * np.eye(1, len(self.design)), (*basis.shape[:2], len(self.design)))
        return np.concatenate([treatment, basis], axis=2)

    def occupancy(self, coefficients: Floats, baseline: Ints, absorbing: Bools) -> tuple[Floats, Floats]:
        """Find the shares by arm, visit and state among all who have a baseline, and their gradients."""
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

    @property
    def _by_context(self) -> Floats:
        return self.basis.reshape(*self._shape, self.basis.shape[2])

    def _residual_df(self, fit: Fit) -> int:
        """Count the patients, less an intercept and the design's terms."""
        return max(
            self._patients - 1 - int(np.count_nonzero(fit.covariance.diagonal()[: len(self.design)])), 1
        )

    def _shifts(self, data: FollowUp, times: Floats, states: Floats, cuts: Floats) -> dict[str, Floats]:
        """Build each group of terms, from bases along the arms, visits, previous states and cuts."""
        treated, clock = np.array([[0.0], [1.0]]), data.schedule.times
        trend = np.reshape(Term("", "", clock).curve(clock), (-1, len(clock))).T
        arm, visit, state, cut = range(4)
        every_cut = np.eye(len(cuts))
        groups = {"previous": [{state: states}], "visit": [{visit: times}]}
        varying: dict[Variation, list[dict[int, Floats]]] = {
            "visit-by-cut": [{visit: times, cut: cuts}],
            "treatment-by-visit": [{arm: treated, visit: times}],
            "treatment-by-cut": [{arm: treated, cut: cuts}],
            "previous-state": [
                {state: states, cut: cuts},
                {arm: treated, state: states, cut: every_cut},
                {visit: trend, cut: cuts},
                {visit: trend, state: states, cut: every_cut},
                {arm: treated, visit: trend, cut: every_cut},
                {arm: treated, visit: trend, state: states, cut: every_cut},
            ],
        }
        groups |= {name: products for name, products in varying.items() if name in self.vary}
        return {
            name: np.dstack([self._product(bases) for bases in products]) for name, products in groups.items()
        }

    def _product(self, bases: dict[int, Floats]) -> Floats:
        """Multiply the bases along some axes, to give terms by context and cut."""
        factors = [bases.get(axis, np.ones((size, 1))) for axis, size in enumerate(self._shape)]
        product = np.einsum("ai,vj,sk,cl->avscijkl", *factors)
        return np.reshape(product, (math.prod(self._shape[:3]), self._shape[3], math.prod(product.shape[4:])))

    def _gap_likelihood(self, data: FollowUp, arm: Ints) -> GapLikelihood | None:
        """Set out what is known at each end of each run of missed visits."""
        steps, absorbs, unrecorded = data.steps, data.absorbs[self.reached], data.deaths.unrecorded
        # After a patient's last record there is nothing to learn, unless a death would have been recorded.
        informs = steps.is_recorded | ((unrecorded[steps.length] < 1) & (steps.before >= 0))
        steps = steps.take(informs & ~steps.is_direct)
        if not len(steps.patient) or len(self.reached) < 2:
            return None
        size, transient = len(data.absorbs), np.flatnonzero(~data.absorbs)
        # The last row of `starts` serves for -1, the missing baseline.
        starts = np.vstack([np.eye(size), data.baseline])[:, transient]
        starts[-1] /= starts[-1].sum()
        ends = np.vstack([np.eye(size)[:, self.reached], np.where(absorbs, unrecorded[:, None], 1)])
        early_ends = ends * absorbs
        if data.deaths.on_time:
            early_ends[:size] = 0
        is_state = self.reached[:, None] == transient
        chain = Chain(self._by_context[:, :, transient], is_state, starts, ends, early_ends)
        end = np.where(steps.is_recorded, steps.after, size + steps.length)
        gaps = Gaps(steps.patient, arm[steps.patient], steps.first, steps.last, steps.before, end)
        return GapLikelihood(gaps, chain, self._patterns, self._pattern_of)


def count_terms(visit: Term, states: int, vary: Collection[Variation]) -> int:
    """Bound the number of a model's terms apart from the covariates, before it is built."""
    times, cuts = _along_visits(visit, np.arange(len(visit.observed)))[0].shape[1], states - 2
    sizes: dict[Variation, int] = {
        "treatment-by-visit": times,
        "treatment-by-cut": cuts,
        "visit-by-cut": times * cuts,
        "previous-state": 4 * (states - 1) ** 2,
    }
    return int(2 * states + times + sum(sizes[name] for name in vary))


def is_too_large(visit: Term, states: int, vary: Collection[Variation]) -> bool:
    """Say whether a model would take minutes to fit."""
    terms = count_terms(visit, states, {"treatment-by-cut", *vary})
    return terms > _MOST_TERMS or 2 * terms * len(visit.observed) * states**2 > _MOST_ENTRIES


def _concave(bound: Floats, excess: Floats) -> Floats:
    """Take `excess` from `bound`, or as much of it as leaves Newton's method a way uphill.

    A sum over missed states need not be concave far from its peak. At the peak all of it is taken.
    """
    slack = np.diag(1e-9 * np.abs(bound.diagonal()) + 1e-12)
    for share in (1, 0.9, 0.5):
        try:
            np.linalg.cholesky(bound - share * excess + slack)
        except np.linalg.LinAlgError:
            continue
        return bound - share * excess
    return bound


def _along_visits(visit: Term, when: Ints) -> tuple[Floats, int]:
    """Give the visit's terms at each visit, and how many visits from the first the data can speak for."""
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
    """Make an indicator for each category that occurs, but the commonest, which is least apt to run away."""
    return np.eye(len(counts))[:, (counts > 0) & (np.arange(len(counts)) != counts.argmax())]
