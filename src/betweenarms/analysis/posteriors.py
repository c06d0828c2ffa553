"""Posteriors of a treatment effect, and the clinician's questions of them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from betweenarms.analysis.primary_effect import PrimaryEffect
from betweenarms.analysis.tabular import Tabular
from betweenarms.analysis.verdicts import similarity
from betweenarms.arrays import Floats
from betweenarms.bayes.posterior import Posterior
from betweenarms.bayes.priors import AnyPrior, overturning_sd, resolve
from betweenarms.endpoints.effect_spec import EffectSpec
from betweenarms.endpoints.measures import INTERVAL, Estimate, Measure
from betweenarms.models.distributions import critical_value
from betweenarms.wording.phrase import Phrase

BENEFIT = Measure("probability_benefit", Phrase("measures.probability_benefit"), "probability")
HARM = Measure("probability_harm", Phrase("measures.probability_harm"), "probability")
LOWER = Measure("probability_lower", Phrase("measures.probability_lower"), "probability")
HIGHER = Measure("probability_higher", Phrase("measures.probability_higher"), "probability")
SIMILAR = Measure("probability_similar", Phrase("measures.probability_similar"), "probability")
BEYOND = Measure("probability_beyond", Phrase("measures.probability_beyond"), "probability")
NON_INFERIOR = Measure("probability_non_inferior", Phrase("measures.probability_non_inferior"), "probability")


@dataclass(frozen=True, repr=False)
class PosteriorSummary:
    """The posterior under one prior. Effects are given and returned on the measure's own scale."""

    spec: EffectSpec
    posterior: Posterior

    @property
    def prior(self) -> str:
        return self.posterior.prior.name

    @property
    def effect(self) -> Estimate:
        """The median, with an equal-tailed interval."""
        measure = Measure("posterior", Phrase("measures.posterior"), self.spec.main.scale, INTERVAL)
        return measure.row(*measure.natural(self.posterior.interval(self.spec.level)), prior=self.prior)

    @property
    def mean(self) -> float:
        return self.posterior.mean(self.spec.main.natural(self.posterior.grid))

    @property
    def benefit(self) -> float:
        return self.better_than(self.spec.main.null)

    @property
    def harm(self) -> float:
        return 1 - self.benefit

    def __repr__(self) -> str:
        return f"PosteriorSummary({self.effect!r})"

    def better_than(self, effect: float) -> float:
        self.spec.require_direction("The probability of a benefit")
        return self.below(effect) if self.spec.toward_benefit < 0 else 1 - self.below(effect)

    def below(self, effect: float) -> float:
        return self.posterior.below(self.spec.main.additive(effect))

    def between(self, low: float, high: float) -> float:
        return abs(self.below(high) - self.below(low))

    def shares(self, cuts: Sequence[float]) -> Floats:
        """The probability below the first cut, between each two, and above the last."""
        return np.diff([0, *(self.below(cut) for cut in cuts), 1])

    def densities(self, effects: Floats) -> dict[str, Floats]:
        """On the log scale for a ratio. A flat prior, or a likelihood with no peak, has a chosen height."""
        posterior, likelihood = self.posterior, self.posterior.likelihood
        at = np.log(effects) if self.spec.main.is_ratio else effects
        density, relative = np.interp(at, posterior.grid, posterior.density, 0, 0), np.zeros(len(at))
        # Far from its peak the likelihood is nothing, and costly to compute.
        near = ~(np.abs(at - likelihood.estimate) > 5.5 * likelihood.se)
        logs = likelihood.log(at[near])
        relative[near] = np.exp(logs - logs.max())
        peak = density.max() if math.isnan(likelihood.se) else 1 / (likelihood.se * math.sqrt(math.tau))
        prior = np.exp(posterior.prior.log(at)) * (1 if posterior.prior.components else 0.12 * density.max())
        return {"prior": prior, "likelihood": peak * relative, "posterior": density}

    def probabilities(self) -> list[Estimate]:
        spec, thresholds = self.spec, dict.fromkeys(self.spec.thresholds)
        if spec.toward_benefit:
            rows, last = [BENEFIT.row(self.benefit)], HARM.row(self.harm)
        else:
            lower = self.below(spec.main.null)
            rows, last = [LOWER.row(lower)], HIGHER.row(1 - lower)
        rows += [BEYOND.row(self.better_than(value), threshold=value) for value in thresholds]
        if limits := similarity(spec):
            rows.append(SIMILAR.row(self.between(*limits)))
        if isinstance(spec.margin, float):
            rows.append(NON_INFERIOR.row(self.better_than(spec.margin)))
        return [replace(row, prior=self.prior) for row in (*rows, last)]


@dataclass(frozen=True, repr=False)
class Posteriors(Tabular):
    """A belief for each prior. Look one up by its prior's name, or by its place."""

    comparison: PrimaryEffect
    beliefs: tuple[PosteriorSummary, ...]
    improper: tuple[str, ...]
    """Priors that give no posterior, because the data put no bound on the effect."""

    @classmethod
    def of(cls, comparison: PrimaryEffect, priors: Sequence[AnyPrior]) -> Self:
        spec, likelihood, se = comparison.endpoint, comparison.likelihood, comparison.wald.se
        beliefs, improper = [], []
        for prior in priors:
            density = resolve(prior, ratio=spec.main.is_ratio, se=se)
            if likelihood is None or (math.isnan(se) and prior in ("flat", "winners-curse")):
                improper.append(density.name)
            elif _is_bounded(posterior := Posterior(density, likelihood), spec):
                beliefs.append(PosteriorSummary(spec, posterior))
            else:
                improper.append(density.name)
        return cls(comparison, tuple(beliefs), tuple(improper))

    def __repr__(self) -> str:
        return f"Posteriors({[belief.prior for belief in self.beliefs]})"

    def __getitem__(self, prior: int | str) -> PosteriorSummary:
        return self.beliefs[prior] if isinstance(prior, int) else {b.prior: b for b in self.beliefs}[prior]

    @property
    def overturning(self) -> Estimate | None:
        """The interval of the mildest skeptical prior that would make a clear result inconclusive."""
        wald, spec = self.comparison.wald, self.comparison.endpoint
        if spec.priors == () and not self.beliefs:
            return None
        if math.isnan(sd := overturning_sd(wald.estimate, wald.se, spec.level)):
            return None
        measure = Measure(
            "overturning_prior", Phrase("measures.overturning_prior"), spec.main.scale, ("lower", "upper")
        )
        half = critical_value(spec.level) * sd
        return measure.row(math.nan, measure.natural(-half), measure.natural(half))

    def rows(self) -> list[Estimate]:
        mean = Measure(
            "posterior_mean", Phrase("measures.posterior_mean"), self.comparison.endpoint.main.scale
        )
        rows = []
        for belief in self.beliefs:
            rows += [belief.effect, *belief.probabilities()]
            # A profile likelihood's tail can be too heavy for a ratio to have a mean.
            if belief.posterior.likelihood is self.comparison.wald:
                rows.append(mean.row(belief.mean, prior=belief.prior))
        return self.comparison.with_keys([*rows, *filter(None, [self.overturning])])


def _is_bounded(posterior: Posterior, spec: EffectSpec) -> bool:
    """With a handful of patients, a likelihood can have a peak and yet tails that never fall away."""
    is_open = spec.main.is_ratio and not posterior.prior.components
    return not is_open or bool(abs(posterior.interval(spec.level) - posterior.likelihood.estimate).max() < 25)
