"""The words for a multiplicity rule and its hypotheses."""

from betweenarms.analysis.multiplicity import Confirmation, TestedHypothesis
from betweenarms.prose.formatter import Caption, ResultFormatter, sentences
from betweenarms.style.theme import Theme


def label(theme: Theme, place: int) -> str:
    """Give a hypothesis its short name, such as "H1"."""
    return theme.say("multiplicity.label", number=place + 1)


def name(theme: Theme, confirmation: Confirmation, place: int) -> str:
    """Name a hypothesis by its endpoint, and by its arms too unless all the hypotheses share them."""
    formatter = ResultFormatter(confirmation.hypotheses[place].comparison, theme)
    is_shared = len({tested.comparison.arms for tested in confirmation.hypotheses}) == 1
    subject = formatter.endpoint if is_shared else formatter.say("multiplicity.hypothesis")
    return theme.say("multiplicity.numbered", label=label(theme, place), hypothesis=subject)


def aim(theme: Theme, tested: TestedHypothesis) -> str:
    """Say whether a hypothesis is of superiority, or give its margin."""
    formatter, effect = ResultFormatter(tested.comparison, theme), tested.effect
    if effect.threshold is None:
        return theme.say("multiplicity.aim.superiority")
    margin = formatter.with_unit(formatter.chosen(effect.measure, effect.threshold), effect.measure)
    return theme.say("multiplicity.aim.non_inferiority", margin=margin)


def method(theme: Theme, confirmation: Confirmation) -> str:
    return theme.say(f"multiplicity.method.{confirmation.rule.method}")


def reading(theme: Theme, confirmation: Confirmation) -> str:
    """Name the rule, and list what it confirmed."""
    hypotheses, rate = confirmation.hypotheses, _rate(theme, confirmation)
    labels = theme.listed(label(theme, k) for k, item in enumerate(hypotheses) if item.decision.is_confirmed)
    return sentences(
        theme.say(
            "multiplicity.reading", count=len(hypotheses), method=method(theme, confirmation), rate=rate
        ),
        theme.say("multiplicity.confirmed", labels=labels)
        if labels
        else theme.say("multiplicity.none_confirmed"),
    )


def caption(theme: Theme, confirmation: Confirmation) -> Caption:
    text = reading(theme, confirmation)
    return Caption(
        theme.say("multiplicity.figure.title"), text, theme.say("multiplicity.figure.alt", reading=text)
    )


def methods(theme: Theme, confirmation: Confirmation) -> str:
    has_margin = any(tested.decision.aim == "non_inferiority" for tested in confirmation.hypotheses)
    return sentences(
        theme.say(f"multiplicity.methods.{confirmation.rule.method}", rate=_rate(theme, confirmation)),
        theme.say("multiplicity.methods.margin") if has_margin else None,
        theme.say("multiplicity.methods.wrong_side"),
    )


def _rate(theme: Theme, confirmation: Confirmation) -> str:
    return theme.level(round(1 - confirmation.level, 10))
