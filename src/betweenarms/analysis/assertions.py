"""The probability of an assertion about several endpoints at once, from their joint posterior."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
from pydantic import Field

from betweenarms.analysis.claims import Claim
from betweenarms.analysis.comparison import Comparison
from betweenarms.analysis.draws import Draws
from betweenarms.analysis.result import Result
from betweenarms.analysis.tabular import Tabular
from betweenarms.arrays import Bools, Floats
from betweenarms.bayes.joint import DRAWS, JointDraws
from betweenarms.bayes.posterior import Posterior
from betweenarms.bayes.priors import resolve
from betweenarms.data.spelling import spelled
from betweenarms.endpoints.measures import Estimate, Measure
from betweenarms.errors import ErrorCollector, InputError, nearest, quoted
from betweenarms.models.likelihoods import Profile
from betweenarms.spec import Name, Value
from betweenarms.style.theme import Arm
from betweenarms.wording.phrase import Phrase

_MOST_ENDPOINTS = 20

ASSERTION = Measure("probability_assertion", Phrase("measures.probability_assertion"), "probability")
CLAIM = Measure("probability_claim", Phrase("measures.probability_claim"), "probability")
CORRELATION = Measure("correlation", Phrase("measures.correlation"))


class Assertion(Claim):
    """A named claim over endpoints, such as "at least 2 of these 3 are better"."""

    name: Name = Field(kw_only=False)
    """The name by which the report calls it."""
    treatment: Value | None = None
    """The treatment that it is about. Defaults to each in turn."""
    prior: Name | None = None
    """The name of a prior that each of its endpoints has. Defaults to each endpoint's first."""
    seed: int = Field(default=1, ge=0)
    """Of the draws from the joint posterior."""

    @property
    def endpoints(self) -> list[str]:
        return list(dict.fromkeys(claim.endpoint for _, claim in self.walk() if claim.endpoint))

    def assess(self, results: Iterable[Comparison]) -> "Assessment":
        """Its probability for one treatment, from results that include the endpoints that it names."""
        first, *others = self.assess_each(results)
        if others:
            names = quoted(result.arms[1].name for result in (first, *others))
            raise InputError(f"There are several treatments: {names}. Name one, or use `assess_each`.")
        return first

    def assess_each(self, results: Iterable[Comparison]) -> list["Assessment"]:
        """Its probability for each treatment."""
        assessed: list[Assessment] = []
        with ErrorCollector() as faults, faults.catch(f'assertion "{self.name}"'):
            assessed += map(self._assessed, self._by_treatment(list(results)))
        return assessed

    def _by_treatment(self, given: Sequence[Comparison]) -> list[dict[str, Comparison]]:
        if len(self.endpoints) > _MOST_ENDPOINTS:
            raise InputError(f"it names over {_MOST_ENDPOINTS} endpoints. Split it.")
        groups: dict[str, dict[str, Comparison]] = {}
        for name in self.endpoints:
            if not (named := [result for result in given if result.endpoint.name == name]):
                names = [result.endpoint.name for result in given]
                raise InputError(f'"{name}" is not an endpoint. {nearest(name, names)}')
            for result in named:
                if not isinstance(result, Result | Draws):
                    raise InputError(f'"{name}" has no patients to give its correlation. Leave it out.')
                if groups.setdefault(result.arms[1].name, {}).setdefault(name, result) is not result:
                    raise InputError(f'there are two results for "{name}". Give one, or rename the other.')
        controls = {result.arms[0].name for group in groups.values() for result in group.values()}
        if self.treatment is None and len(controls) > 1:
            raise InputError("its treatments have different controls, as `factors` do. Name its `treatment`.")
        if self.treatment is None:
            return list(groups.values())
        if (treatment := spelled(self.treatment)) not in groups:
            raise InputError(f'"{treatment}" is not one of the treatments. {nearest(treatment, groups)}')
        return [groups[treatment]]

    def _assessed(self, given: dict[str, Comparison]) -> "Assessment":
        if drawn := {name: result for name, result in given.items() if isinstance(result, Draws)}:
            return self._from_draws(drawn)
        results = {name: result for name, result in given.items() if isinstance(result, Result)}
        if len(results) < len(self.endpoints) or not _same_patients(list(results.values())):
            raise InputError(
                "its results must compare the same patients. Take them from one trial and treatment."
            )
        priors = {name: self._prior(result) for name, result in results.items()}
        ranges = self._ranges(results)
        correlation, names = _correlation(list(results.values())), list(results)
        posteriors = {name: _posterior(results[name], priors[name]) for name in names}
        # In order of name, so that reordering the claims changes no draw.
        known = {name: posterior for name in sorted(names) if (posterior := posteriors[name])}
        if not known:
            return Assessment(self, results, priors, correlation, tuple(math.nan for _ in self.walk()))
        places = [names.index(name) for name in known]
        draws = JointDraws.of(list(known.values()), correlation[np.ix_(places, places)], self.seed)
        effects = {
            name: results[name].endpoint.main.natural(row)
            for name, row in zip(known, draws.effects, strict=True)
        }
        chances = tuple(_chance(claim, ranges, effects, draws.weights) for _, claim in self.walk())
        return Assessment(self, results, priors, correlation, chances, draws.error)

    def _from_draws(self, results: dict[str, Draws]) -> "Assessment":
        """One model's draws are joint already, so a probability is the share of them that bear it out."""
        first = next(iter(results.values()))
        is_joint = all(first.is_joint_with(other) and first.arms == other.arms for other in results.values())
        if len(results) < len(self.endpoints) or not is_joint:
            raise InputError(
                "draws are joint only with others from the same model. Take all its endpoints from one file, "
                "frame, dict or ArviZ object, with the same `treatment` and `control`."
            )
        priors = {name: self._prior(result) for name, result in results.items()}
        effects = {name: result.main.natural(result.effects) for name, result in results.items()}
        size, ranges = len(first.effects), self._ranges(results)
        chances = tuple(float(_holds(claim, ranges, effects).mean()) for _, claim in self.walk())
        correlation = np.atleast_2d(np.corrcoef([result.effects for result in results.values()]))
        return Assessment(self, results, priors, correlation, chances, draws=size)

    def _ranges(self, results: Mapping[str, Comparison]) -> "_Ranges":
        return {
            claim.key: claim.bounds(results[claim.endpoint].endpoint)
            for _, claim in self.walk()
            if claim.endpoint
        }

    def _prior(self, result: Comparison) -> str:
        posteriors = result.posterior()
        names = [*(belief.prior for belief in posteriors.beliefs), *posteriors.improper]
        if self.prior not in names and (self.prior or not names):
            raise InputError(
                f'"{result.endpoint.name}" has no prior "{self.prior or "flat"}". Add it to its `priors`.'
            )
        return self.prior or names[0]


@dataclass(frozen=True, eq=False)
class Assessment(Tabular):
    """An assertion's probability for one treatment. It is NaN if an effect cannot be estimated."""

    assertion: Assertion
    results: Mapping[str, Comparison]
    priors: Mapping[str, str]
    """The name of each endpoint's prior."""
    correlation: Floats
    """Between the endpoints' estimates, in the order of `results`."""
    chances: tuple[float, ...]
    """The probability of each claim, in the order of `Claim.walk`."""
    error: float = math.nan
    """The Monte Carlo standard error of those probabilities, at most. A sampler's is not known."""
    draws: int = DRAWS
    """How many draws they rest on."""

    @property
    def probability(self) -> float:
        return self.chances[0]

    @property
    def arms(self) -> tuple[Arm, Arm]:
        """The control arm, and then the treatment arm."""
        return next(iter(self.results.values())).arms

    def outline(self) -> list[tuple[int, Claim, float]]:
        """Each claim's depth, the claim, and its probability."""
        return [(*place, chance) for place, chance in zip(self.assertion.walk(), self.chances, strict=True)]

    def pairs(self) -> list[tuple[str, str, float]]:
        """Each two endpoints, and their correlation."""
        return [
            (a, b, float(self.correlation[i, j]))
            for (i, a), (j, b) in combinations(enumerate(self.results), 2)
        ]

    def rows(self) -> list[Estimate]:
        """`analysis` is the assertion's name."""
        claims = {
            claim.key: CLAIM.row(
                chance, endpoint=name, level=claim.kind, threshold=claim.better_than, prior=self.priors[name]
            )
            for _, claim, chance in self.outline()
            if (name := claim.endpoint)
        }
        whole = ASSERTION.row(self.probability, prior=", ".join(dict.fromkeys(self.priors.values())))
        pairs = [CORRELATION.row(value, endpoint=a, variable=b) for a, b, value in self.pairs()]
        return [
            replace(row, analysis=self.assertion.name, treatment=self.arms[1].name)
            for row in (whole, *claims.values(), *pairs)
        ]

    def __repr__(self) -> str:
        return f"Assessment({self.assertion.name!r}, probability={self.probability!r})"


_Ranges = Mapping[tuple[object, ...], tuple[float, float]]


def _same_patients(results: Sequence[Result]) -> bool:
    first = results[0].randomized
    return all(
        result.arms == first.arms
        and np.array_equal(result.randomized.rows, first.rows)
        and np.array_equal(result.randomized.treated, first.treated)
        for result in results
    )


def _posterior(result: Result, prior: str) -> Posterior | None:
    """One endpoint's prior and likelihood. Where the effect is Firth's, the likelihood is penalized."""
    if firth := result.firth:
        likelihood, spec = Profile(firth.model, firth.fit), result.endpoint
        densities = (
            resolve(chosen, ratio=spec.main.is_ratio, se=likelihood.se) for chosen in result.chosen_priors
        )
        return next(Posterior(density, likelihood) for density in densities if density.name == prior)
    beliefs = result.posterior().beliefs if result.has_standard_error else ()
    return next((belief.posterior for belief in beliefs if belief.prior == prior), None)


def _correlation(results: Sequence[Result]) -> Floats:
    """From each patient's pull on each estimate. One who lacks an outcome has no pull on it."""
    pulls = np.zeros((len(results), len(results[0].randomized.table)))
    for row, result in zip(pulls, results, strict=True):
        row[result.modelled.analysed().rows] = result.influence
    pulls /= np.linalg.norm(pulls, axis=1, keepdims=True)
    return np.asarray(np.clip(pulls @ pulls.T, -1, 1))


def _chance(claim: Claim, ranges: _Ranges, effects: Mapping[str, Floats], weights: Floats) -> float:
    if any(part.endpoint and part.endpoint not in effects for _, part in claim.walk()):
        return math.nan
    return min(float(weights @ _holds(claim, ranges, effects)), 1)


def _holds(claim: Claim, ranges: _Ranges, effects: Mapping[str, Floats]) -> Bools:
    if claim.endpoint:
        low, high = ranges[claim.key]
        return (low < effects[claim.endpoint]) & (effects[claim.endpoint] < high)
    none = np.zeros(len(next(iter(effects.values()))), np.uint8)
    count = sum((_holds(part, ranges, effects) for part in claim.parts), none)
    return np.asarray(count >= claim.needed)
