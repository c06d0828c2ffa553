"""Words for assertions about several endpoints."""

import math

from betweenarms.analysis.assertions import Assessment
from betweenarms.analysis.claims import Claim
from betweenarms.bayes.joint import DRAWS
from betweenarms.prose.formatter import ResultFormatter, listed, sentences
from betweenarms.prose.priors import prior_name
from betweenarms.style.theme import Theme

_NOTICEABLE = 0.002


def line(theme: Theme, assessment: Assessment, claim: Claim) -> str:
    """A claim's line in an outline, where its parts follow it."""
    if claim.endpoint:
        return _single(ResultFormatter(assessment.results[claim.endpoint], theme), claim)
    if claim.needed == len(claim.parts):
        return "all of these"
    return f"at least {claim.needed if claim.needed > 1 else 'one'} of these"


def statement(theme: Theme, assessment: Assessment, claim: Claim) -> str:
    """A claim in running text. Brackets keep a group within a group unambiguous."""
    if claim.endpoint:
        return line(theme, assessment, claim)
    parts = [
        f"[{statement(theme, assessment, part)}]" if part.parts else statement(theme, assessment, part)
        for part in claim.parts
    ]
    if claim.needed in (1, len(parts)):
        return listed(parts, "or" if claim.needed == 1 else "and")
    return f"at least {claim.needed} of these: {'; '.join(parts)}"


def chance(theme: Theme, probability: float) -> str:
    return "not estimable" if math.isnan(probability) else theme.probability(probability)


def opening(theme: Theme, assessment: Assessment) -> str:
    claim = statement(theme, assessment, assessment.assertion)
    return f"The assertion is: {claim}. Its probability is taken under {priors(theme, assessment)}."


def finding(theme: Theme, assessment: Assessment) -> str:
    versus = _words(theme, assessment).versus
    if math.isnan(assessment.probability):
        unknown = [f"“{name}”" for name, own in assessment.results.items() if not own.effect.has_interval]
        return f"For {versus} it has none, because the effect on {listed(unknown)} cannot be estimated."
    error = f"{theme.exact(100 * assessment.error, 1)} percentage points"
    rough = f", with a Monte Carlo error of up to {error}" if assessment.error > _NOTICEABLE else ""
    return f"For {versus}, the probability is {chance(theme, assessment.probability)}{rough}."


def priors(theme: Theme, assessment: Assessment) -> str:
    users: dict[str, list[str]] = {}
    for endpoint, prior in assessment.priors.items():
        users.setdefault(prior_name(prior), []).append(f"“{endpoint}”")
    return listed(
        users if len(users) == 1 else (f"{prior} for {listed(own)}" for prior, own in users.items())
    )


def correlations(theme: Theme, assessment: Assessment) -> str | None:
    known = [pair for pair in assessment.pairs() if not math.isnan(pair[2])]
    values = [value for *_, value in known]
    if len(known) > 3:
        ends = theme.span(theme.fixed(min(values), 2), theme.fixed(max(values), 2))
        return f"The correlations of the estimates run from {ends}."
    pairs = [f"{theme.fixed(value, 2)} between “{a}” and “{b}”" for a, b, value in known]
    return f"The correlation of the estimates is {listed(pairs)}." if pairs else None


def methods(theme: Theme) -> str:
    return sentences(
        "For an assertion, the endpoints’ likelihoods are joined with the correlation of the patients’ "
        "influence on the estimates, and their priors then apply to that joint likelihood. So one endpoint’s "
        "prior bears on the others, and a claim’s probability can differ from that in its own section.",
        f"Each probability comes from {theme.count(DRAWS)} seeded, weighted draws.",
    )


def _words(theme: Theme, assessment: Assessment) -> ResultFormatter:
    return ResultFormatter(next(iter(assessment.results.values())), theme)


def _single(words: ResultFormatter, claim: Claim) -> str:
    spec, name = words.comparison.endpoint, f"“{words.endpoint}”"
    if claim.kind in ("benefit", "harm"):
        return f"{claim.kind} on {name}"
    measure = words.comparison.effect.measure
    low, high = claim.bounds(spec)
    limits = [limit for limit in (low, high) if math.isfinite(limit)]
    side = "between" if len(limits) > 1 else "below" if math.isinf(low) else "above"
    extent = sentences(
        words.theme.text(measure.label),
        side,
        listed(words.chosen(measure, x) for x in limits),
        words.unit(measure),
    )
    noun = {"non-inferior": "non-inferiority", "similar": "similarity"}.get(claim.kind)
    return f"{noun} on {name} ({extent})" if noun else f"{extent} on {name}"
