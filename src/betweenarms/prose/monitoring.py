"""Words for stopping rules, and for the looks at a trial."""

import datetime

from betweenarms.endpoints.measures import Measure
from betweenarms.planning.monitoring.looks import InterimLook, Looks
from betweenarms.planning.rules import StoppingRule
from betweenarms.prose.formatter import Caption, ResultFormatter, counted, listed, sentences
from betweenarms.prose.priors import prior_name, prior_statement
from betweenarms.style.theme import Theme

# Spelled here, since the locale must not change a report.
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")


def day(date: datetime.date) -> str:
    return f"{date.day} {_MONTHS[date.month - 1]} {date.year}"


def claim(theme: Theme, measure: Measure, rule: StoppingRule) -> str:
    """What a rule weighs: any benefit; a hazard ratio above 0.8"""
    if rule.conclusion != "futility":
        return "any benefit" if rule.conclusion == "efficacy" else "any harm"
    return f"{one(theme.text(measure.label))} {'below' if rule.below else 'above'} {theme.exact(rule.effect)}"


def conditions(theme: Theme, measure: Measure, rules: tuple[StoppingRule, ...]) -> str:
    return listed(
        f"for {rule.conclusion} when the probability of {claim(theme, measure, rule)} is above "
        f"{theme.level(rule.threshold)}"
        for rule in rules
    )


def one(noun: str) -> str:
    return f"{'an' if noun[0] in 'aeiou' else 'a'} {noun}"


def chance(theme: Theme, probability: float, rules: tuple[StoppingRule, ...]) -> str:
    """With enough digits to tell on which side of each threshold it lies."""
    strictest = max([0.999, *(rule.threshold for rule in rules)])
    if probability > strictest:
        return f">{theme.level(strictest)}"
    if 1 - probability > strictest:
        return f"<{theme.level(1 - strictest)}"
    landmarks = [0, 1, *(rule.threshold for rule in rules)]
    decimals = next(
        (k for k in range(1, 4) if all(abs(probability - at) > 0.5 * 10.0 ** (-2 - k) for at in landmarks)), 4
    )
    return theme.percent(probability, decimals)


def rules(words: ResultFormatter, looks: Looks) -> str:
    stopping = conditions(words.theme, words.comparison.endpoint.main, looks.rules)
    return sentences(
        f"The plan is to stop {stopping}." if stopping else "The plan sets no threshold for stopping.",
        prior_statement(words.theme, words.comparison.endpoint.main, looks.prior),
    )


def reading(words: ResultFormatter, looks: Looks) -> str:
    pending = counted(words.theme, len(looks.pending), "planned look")
    return sentences(
        _first_passed(words, looks) if looks.rules else None,
        _latest(words, looks),
        f"The data cut comes before {pending}." if looks.pending else None,
    )


def caption(words: ResultFormatter, looks: Looks) -> Caption:
    text = sentences(
        "Posterior probabilities from the data as they stood at each look, on a logit scale that spreads out",
        "those near 0% and 100%. Counts are for the two arms together.",
        rules(words, looks),
    )
    alt = f"Posterior probabilities, look by look. {reading(words, looks)}"
    return Caption(f"{words.endpoint}, at each interim look: {words.versus}.", text, alt)


def methods(theme: Theme, looks: Looks) -> str:
    plan = looks.plan
    delay = f"{theme.exact(plan.lag or 0)} day{'s' * (plan.lag != 1)}"
    if plan.outcome_date:
        known = "An outcome counted from its recorded date."
    elif looks.cuts_follow_up:
        known = f"Follow-up was censored {f'{delay} before' if plan.lag else 'on'} the day of the look."
    else:
        known = f"An outcome counted from {delay} after the patient's entry."
    return sentences(
        f"At each interim look the primary model of {looks.result.endpoint.name} was refitted to the",
        f"patients who had entered by then. {known}",
        "The looks are rebuilt from the present data, so later corrections are in them.",
        "A posterior probability needs no adjustment for the looks, but how often a rule stops a trial of an",
        "ineffective treatment does depend on them.",
    )


def _when(theme: Theme, look: InterimLook) -> str:
    patients, events = counted(theme, look.patients, "patient"), look.events
    known = patients if events is None else f"{counted(theme, events, 'event')} in {patients}"
    return f"look {look.number} ({day(look.date)}; {known})"


def _first_passed(words: ResultFormatter, looks: Looks) -> str:
    first = {look.passed: look for look in reversed(looks.looks) if look.passed}
    passed = sorted(first.values(), key=lambda look: look.number)
    return sentences(*(_passed(words, looks, look) for look in passed)) or "No threshold has been passed."


def _passed(words: ResultFormatter, looks: Looks, look: InterimLook) -> str:
    theme, rule = words.theme, next(rule for rule in looks.rules if rule.conclusion == look.passed)
    return (
        f"The threshold for {look.passed} was first passed at {_when(theme, look)}, when the probability of "
        f"{claim(theme, words.comparison.endpoint.main, rule)} was "
        f"{chance(theme, look.probability(rule), looks.rules)} under {prior_name(looks.prior.name)}."
    )


def _latest(words: ResultFormatter, looks: Looks) -> str:
    first, look = looks.first_passed, looks.looks[-1]
    when = "At that look" if look is first else f"At the latest, {_when(words.theme, look)},"
    if not look.belief:
        return f"{when} the data were too few for a posterior."
    median = (
        f"the posterior median {words.comparison.effect.measure.label} was {words.full(look.belief.effect)}"
    )
    if look is first:
        return f"{when} {median}."
    benefit = chance(words.theme, look.belief.benefit, looks.rules)
    under = f" under {prior_name(looks.prior.name)}" * (not first)
    passes = f"; that look passed {f'the threshold for {look.passed}' if look.passed else 'no threshold'}"
    changed = first is not None and look.passed != first.passed
    return f"{when} {median}, and the probability of any benefit was {benefit}{under}{passes * changed}."
