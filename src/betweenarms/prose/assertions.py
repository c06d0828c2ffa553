"""Words for assertions about several endpoints."""

import math

from betweenarms.analysis.assertions import Assessment
from betweenarms.analysis.claims import Claim
from betweenarms.prose.formatter import ResultFormatter
from betweenarms.prose.priors import prior_name
from betweenarms.style.theme import Theme
from betweenarms.wording.phrase import Phrase

_NOTICEABLE = 0.002  # A smaller Monte Carlo error hardly shows in a printed probability.
_MOST_LISTED = 3  # Beyond this many correlations, only their range is given.


def line(theme: Theme, assessment: Assessment, claim: Claim) -> str:
    """Write a claim's line in an outline, where its parts follow it."""
    if claim.endpoint:
        return _single(ResultFormatter(assessment.results[claim.endpoint], theme), claim)
    if claim.needed == len(claim.parts):
        return theme.say("assertions.outline.all")
    return theme.say("assertions.outline.at_least", count=claim.needed)


def statement(theme: Theme, assessment: Assessment, claim: Claim) -> str:
    """Write a claim as running text. Brackets keep a group within a group unambiguous."""
    if claim.endpoint:
        return line(theme, assessment, claim)
    parts = [
        f"[{statement(theme, assessment, part)}]" if part.parts else statement(theme, assessment, part)
        for part in claim.parts
    ]
    if claim.needed in (1, len(parts)):
        return theme.listed(parts, "or" if claim.needed == 1 else "and")
    return theme.say("assertions.at_least", number=claim.needed, claims="; ".join(parts))


def chance(theme: Theme, probability: float) -> str:
    """Print a probability, or say that there is none."""
    return theme.say("common.not_estimable") if math.isnan(probability) else theme.probability(probability)


def opening(theme: Theme, assessment: Assessment) -> str:
    """State the assertion and its priors."""
    claim = statement(theme, assessment, assessment.assertion)
    return theme.say("assertions.opening", claim=claim, priors=priors(theme, assessment))


def finding(theme: Theme, assessment: Assessment) -> str:
    """Give the assertion's probability for one treatment."""
    say = _formatter(theme, assessment).say
    if math.isnan(assessment.probability):
        unknown = [name for name, result in assessment.results.items() if not result.effect.has_interval]
        return say("assertions.not_estimable", endpoints=_quoted(theme, unknown))
    probability = theme.probability(assessment.probability)
    if assessment.error > _NOTICEABLE:
        return say(
            "assertions.rough_probability",
            probability=probability,
            error=theme.exact(100 * assessment.error, 1),
        )
    return say("assertions.probability", probability=probability)


def priors(theme: Theme, assessment: Assessment) -> str:
    """Name the prior, or if the endpoints' priors differ, name each with its endpoints."""
    endpoints: dict[str, list[str]] = {}
    for endpoint, prior in assessment.priors.items():
        endpoints.setdefault(prior, []).append(endpoint)
    if len(endpoints) == 1:
        return theme.listed(map(prior_name, endpoints))
    return theme.listed(
        theme.say("assertions.prior_for", prior=prior_name(prior), endpoints=_quoted(theme, names))
        for prior, names in endpoints.items()
    )


def correlations(theme: Theme, assessment: Assessment) -> str | None:
    """Give the correlations between the endpoints' estimates."""
    say = _formatter(theme, assessment).say
    known = [pair for pair in assessment.pairs() if not math.isnan(pair[2])]
    if len(known) > _MOST_LISTED:
        values = [value for *_, value in known]
        ends = theme.span(theme.fixed(min(values), 2), theme.fixed(max(values), 2))
        return say("assertions.correlation.range", range=ends)
    pairs = [
        theme.say("assertions.correlation.pair", value=theme.fixed(value, 2), first=first, second=second)
        for first, second, value in known
    ]
    return say("assertions.correlation.listed", pairs=theme.listed(pairs)) if pairs else None


def methods(theme: Theme, assessment: Assessment) -> str:
    """Write the paragraph of the methods on assertions."""
    return _formatter(theme, assessment).say("assertions.methods", draws=assessment.draws)


def _formatter(theme: Theme, assessment: Assessment) -> ResultFormatter:
    return ResultFormatter(next(iter(assessment.results.values())), theme)


def _quoted(theme: Theme, names: list[str]) -> str:
    return theme.listed(Phrase("common.quoted", name=name) for name in names)


def _single(formatter: ResultFormatter, claim: Claim) -> str:
    """Write a claim about one endpoint."""
    if claim.kind in ("benefit", "harm"):
        return formatter.say(f"assertions.claim.{claim.kind}")
    measure = formatter.comparison.effect.measure
    low, high = claim.bounds(formatter.comparison.endpoint)
    limits = [formatter.chosen(measure, limit) for limit in (low, high) if math.isfinite(limit)]
    side = "below" if math.isinf(low) else "above" if math.isinf(high) else "between"
    printed = formatter.with_unit(formatter.theme.listed(limits), measure)
    extent = formatter.say(f"assertions.extent.{side}", measure=measure.label, limits=printed)
    kind = claim.kind if claim.kind in ("non-inferior", "similar") else "threshold"
    return formatter.say(f"assertions.claim.{kind}", extent=extent)
