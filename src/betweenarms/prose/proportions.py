"""Words for beta-binomial updating."""

from betweenarms.analysis.proportions import Proportions
from betweenarms.bayes.beta import Beta
from betweenarms.prose.formatter import Caption, capital, figures_of, listed, sentences
from betweenarms.style.theme import Theme


def beta(theme: Theme, belief: Beta) -> str:
    mark = "; " if theme.decimal_mark == "," else ", "
    return f"Beta({theme.exact(belief.a, 9)}{mark}{theme.exact(belief.b, 9)})"


def priors(theme: Theme, proportions: Proportions) -> str:
    """a Beta(1, 1) prior in each arm"""
    first, last = proportions.priors[0], proportions.priors[-1]
    if first == last:
        return f"a {beta(theme, first)} prior{' in each arm' * (len(proportions.arms) > 1)}"
    control, treatment = map(theme.name, proportions.arms)
    return f"priors of {beta(theme, last)} for {treatment} and {beta(theme, first)} for {control}"


def finding(theme: Theme, proportions: Proportions) -> str:
    stage, names = proportions.stages[-1], [theme.name(arm) for arm in proportions.arms]
    counts = [
        f"{theme.count(events or 0)} of {theme.count(patients)} patients on {name}"
        for (patients, events), name in zip(stage.arm_counts, names, strict=True)
    ]
    estimate, *limits = figures_of(theme, stage.difference or stage.risks[0])
    interval = f"({theme.level(proportions.level)} credible interval {theme.span(*limits)})"
    below = [
        f"below {theme.level(row.threshold or 0)} is {theme.probability(row.estimate)}" for row in stage.below
    ]
    return sentences(
        f"The event occurred in {listed(counts[::-1])}.",
        f"With {priors(theme, proportions)}, the probability that the event is less common with {names[-1]} "
        f"is {theme.probability(stage.lower.estimate)}, and that it is more common "
        f"{theme.probability(1 - stage.lower.estimate)}. The posterior mean difference is {estimate} "
        f"percentage points {interval}."
        if stage.lower
        else f"With {priors(theme, proportions)}, the posterior mean risk is {estimate} {interval}.",
        f"The probability that the risk with {names[-1]} is {listed(below, 'and that it is')}."
        if below
        else None,
    )


def methods(theme: Theme, proportions: Proportions) -> str:
    return sentences(
        f"From {priors(theme, proportions)}, each batch added its patients with the event to the first "
        "parameter and those without to the second. Estimates are posterior means, with equal-tailed "
        "intervals.",
        "The arms’ risks are independent, and their difference was found by numerical integration."
        if len(proportions.arms) > 1
        else "With one arm there is no comparison, and the risk applies only to patients like these.",
    )


def caption(theme: Theme, proportions: Proportions) -> Caption:
    shown = "difference between the arms" if len(proportions.arms) > 1 else "risk"
    text = (
        "The curves are the density of the risk: first the prior, then the posterior after each batch, "
        f"darker as patients accrue. The table gives running totals, and the posterior mean {shown} with its "
        f"{theme.level(proportions.level)} credible interval. {capital(priors(theme, proportions))} "
        f"{'was' if proportions.priors[0] == proportions.priors[-1] else 'were'} used."
    )
    alt = f"Overlaid curves of the belief about the risk after each batch. {finding(theme, proportions)}"
    return Caption(f"{proportions.name}: the belief about the risk, batch by batch.", text, alt)
