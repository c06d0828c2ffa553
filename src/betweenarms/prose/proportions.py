"""Words for beta-binomial updating."""

from betweenarms.analysis.proportions import Proportions
from betweenarms.bayes.beta import Beta
from betweenarms.prose.formatter import Caption, figures_of, sentences
from betweenarms.style.theme import Theme


def beta(theme: Theme, belief: Beta) -> str:
    """Name a beta distribution, as in "Beta(0.5, 0.5)"."""
    key = "proportions.beta_with_decimal_comma" if theme.decimal_mark == "," else "proportions.beta"
    return theme.say(key, a=theme.exact(belief.a, 9), b=theme.exact(belief.b, 9))


def priors(theme: Theme, proportions: Proportions) -> str:
    """Name the priors inside a sentence, as in "a Beta(1, 1) prior in each arm"."""
    return _about_priors(theme, proportions, "proportions.priors")


def finding(theme: Theme, proportions: Proportions) -> str:
    """Say what is believed after the last batch."""
    latest, treatment = proportions.stages[-1], theme.name(proportions.arms[-1])
    counts = [
        theme.say("proportions.finding.arm", events=events or 0, patients=patients, arm=theme.name(arm))
        for (patients, events), arm in zip(latest.arm_counts, proportions.arms, strict=True)
    ]
    estimate, *limits = figures_of(theme, latest.difference or latest.risks[0])
    slots = {
        "priors": priors(theme, proportions),
        "estimate": estimate,
        "level": theme.level(proportions.level),
        "interval": theme.span(*limits),
    }
    if latest.lower:
        lower, higher = theme.probability(latest.lower.estimate), theme.probability(1 - latest.lower.estimate)
        posterior = theme.say(
            "proportions.finding.difference", treatment=treatment, lower=lower, higher=higher, **slots
        )
    else:
        posterior = theme.say("proportions.finding.risk", **slots)
    thresholds = [
        theme.say(
            "proportions.finding.below",
            treatment=treatment,
            threshold=theme.level(row.threshold or 0),
            probability=theme.probability(row.estimate),
        )
        for row in latest.below
    ]
    occurred = theme.say("proportions.finding.counts", arms=theme.listed(reversed(counts)))
    return sentences(occurred, posterior, *thresholds)


def methods(theme: Theme, proportions: Proportions) -> str:
    """Write the paragraph for the methods section."""
    return sentences(
        theme.say("proportions.methods.updating", priors=priors(theme, proportions)),
        theme.say(f"proportions.methods.{_arms(proportions)}"),
    )


def caption(theme: Theme, proportions: Proportions) -> Caption:
    """Write the words that go with the figure of beta updating."""
    text = sentences(
        theme.say("proportions.caption.curves"),
        theme.say(f"proportions.caption.{_arms(proportions)}", level=theme.level(proportions.level)),
        _about_priors(theme, proportions, "proportions.caption.priors"),
    )
    alt = sentences(theme.say("proportions.caption.alt"), finding(theme, proportions))
    return Caption(theme.say("proportions.caption.title", event=proportions.name), text, alt)


def _arms(proportions: Proportions) -> str:
    return "two_arms" if len(proportions.arms) > 1 else "one_arm"


def _about_priors(theme: Theme, proportions: Proportions, table: str) -> str:
    """Write the entry of a catalogue's table that suits one arm, a shared prior or separate priors."""
    if len(set(proportions.priors)) == 1:
        form = "shared" if len(proportions.arms) > 1 else "one_arm"
        return theme.say(f"{table}.{form}", beta=beta(theme, proportions.priors[0]))
    (control, treatment), (control_prior, treatment_prior) = proportions.arms, proportions.priors
    return theme.say(
        f"{table}.separate",
        treatment=theme.name(treatment),
        treatment_beta=beta(theme, treatment_prior),
        control=theme.name(control),
        control_beta=beta(theme, control_prior),
    )
