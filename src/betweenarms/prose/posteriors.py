"""Words for priors, posteriors and compatibility."""

from typing import Literal, NamedTuple

from betweenarms.analysis.posteriors import Posteriors, PosteriorSummary
from betweenarms.prose import findings
from betweenarms.prose.formatter import Caption, ResultFormatter, listed, sentences
from betweenarms.prose.priors import prior_name, prior_statement

Role = Literal["benefit", "similar", "harm", "lower", "higher"]
_ROLES: dict[int, tuple[Role, Role]] = {
    -1: ("benefit", "harm"),
    0: ("lower", "higher"),
    1: ("harm", "benefit"),
}


def description(words: ResultFormatter, belief: PosteriorSummary) -> str:
    return prior_statement(words.theme, belief.spec.main, belief.posterior.prior)


def reading(words: ResultFormatter, posteriors: Posteriors) -> str:
    claims = [(*findings.leading_claim(words, belief), belief.prior) for belief in posteriors.beliefs]
    chances = [f"{words.theme.probability(chance)} under {prior_name(prior)}" for _, chance, prior in claims]
    overturning, improper = posteriors.overturning, listed(map(prior_name, posteriors.improper))
    return sentences(
        f"The probability {claims[0][0]} is {listed(chances)}." if chances else None,
        "That is not a probability of benefit, since the evidence is mixed."
        if chances and posteriors.comparison.contradictions
        else None,
        f"As the data put no bound on the effect, there is no posterior under {improper}."
        if improper
        else None,
        "To make the result inconclusive, a skeptic would need a prior around no effect with "
        f"{words.theme.level(posteriors.comparison.endpoint.level)} of its weight within "
        f"{words.span(overturning)}."
        if overturning and posteriors.comparison.gives_verdict
        else None,
    )


class Region(NamedTuple):
    """A stretch of an effect's axis."""

    role: Role
    name: str
    extent: str


def regions(words: ResultFormatter) -> list[Region]:
    """From low to high. Benefit is any benefit, so with limits the outer regions go by other names."""
    spec, sign = words.comparison.endpoint, words.comparison.toward_benefit
    low, high = words.limits or [words.chosen(spec.main, spec.main.null)] * 2
    roles = _ROLES[sign]
    if not spec.equivalence:
        return [Region(roles[0], roles[0], f"below {low}"), Region(roles[1], roles[1], f"above {high}")]
    names = [{"benefit": "clearly better", "harm": "clearly worse"}.get(role, role) for role in roles]
    return [
        Region(roles[0], names[0], f"below {low}"),
        Region("similar", "similar", words.theme.span(low, high)),
        Region(roles[1], names[1], f"above {high}"),
    ]


def caption(words: ResultFormatter, posteriors: Posteriors) -> Caption:
    extents = listed(f"“{region.name}” ({region.extent})" for region in regions(words))
    text = sentences(
        f"The posterior of the {posteriors.comparison.effect.measure.label} is the prior times the "
        "likelihood.",
        f"Shading divides it into {extents}; the point and bar are its median and {words.credible}.",
        *(description(words, belief) for belief in posteriors.beliefs),
    )
    alt = f"Prior, likelihood and posterior curves. {reading(words, posteriors)}"
    return Caption(f"{words.endpoint}, from prior to posterior: {words.versus}.", text, alt)


def information(words: ResultFormatter) -> str:
    return (
        f"{words.theme.p(words.comparison.effect.p)} is {words.bits} of information against no effect: about "
        "as surprising as that many heads in a row from a fair coin."
    )


def compatibility_caption(words: ResultFormatter) -> Caption:
    effect = words.comparison.effect
    text = (
        f"The curve is the P value for each {effect.measure.label}: the higher it is, the more compatible "
        f"that effect is with the data. It peaks at the estimate, and the {words.ci} is where it exceeds "
        f"{words.theme.exact(1 - words.comparison.interval_level)}. {information(words)}"
    )
    alt = f"A curve of P against the {effect.measure.label}, which peaks at {words.full(effect)}."
    return Caption(
        f"{words.endpoint}, compatibility of each effect with the data: {words.versus}.", text, alt
    )
