"""Words for priors, so that no probability is given without one."""

from betweenarms.bayes.priors import Mixture
from betweenarms.endpoints.measures import Measure
from betweenarms.models.distributions import critical_value
from betweenarms.prose.formatter import capital, figures_of, listed
from betweenarms.style.theme import Theme

_BUILT_IN = {"flat": "flat", "skeptical": "skeptical", "winners-curse": "winner’s-curse"}


def prior_name(name: str, article: str = "the ") -> str:
    """the skeptical prior"""
    return f"{article}{_BUILT_IN.get(name, f'“{name}”')} prior"


def prior_statement(theme: Theme, measure: Measure, prior: Mixture) -> str:
    if prior.name == "winners-curse":
        source = "the trials in the Cochrane database (van Zwet, Schwab and Senn, 2021)"
        return f"{capital(prior_name(prior.name))} follows the signal-to-noise ratios of {source}."
    normals = []
    for weight, mean, sd in prior.components:
        row = measure.row(*(measure.natural(mean + side * critical_value(0.95) * sd) for side in (0, -1, 1)))
        centre, *limits = figures_of(theme, row)
        share = f", weight {theme.percent(weight, 0)}" if weight < 1 else ""
        normals.append(f"centred on {centre} (95% within {theme.span(*limits)}{share})")
    shape = ["uniform", "normal", "a mixture of normals"][min(len(normals), 2)]
    parts = [f"is {shape} on the {'log of the ' * measure.is_ratio}{measure.label}", listed(normals)]
    return f"{capital(prior_name(prior.name))} {', '.join(filter(None, parts))}."
