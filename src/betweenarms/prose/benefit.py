"""Words for who benefits: along a continuous variable, and by baseline risk."""

from collections.abc import Sequence

from betweenarms.analysis.benefit import IndividualBenefit
from betweenarms.analysis.subgroups import Variable
from betweenarms.prose.formatter import Caption, ResultFormatter, listed, sentences


def change(words: ResultFormatter) -> str:
    """What a benefit does to a risk."""
    return {-1: "reduction", 0: "change", 1: "increase"}[words.comparison.endpoint.toward_benefit]


def heading(words: ResultFormatter) -> str:
    return f"Absolute {_effect(words)} by baseline risk"


def _effect(words: ResultFormatter) -> str:
    return "benefit" if words.comparison.toward_benefit else "effect"


def when(words: ResultFormatter, benefit: IndividualBenefit) -> str:
    return "" if benefit.time is None else f" by {words.time(benefit.time)}"


def reading(words: ResultFormatter, benefit: IndividualBenefit) -> str:
    mean, median = map(words.value, benefit.rows())
    return (
        f"One {words.comparison.endpoint.main.label} for everyone still means different absolute effects, as "
        f"patients differ in risk. The predicted {change(words)} in the risk of the "
        f"event{when(words, benefit)} has a mean of {mean} and a median of {median}."
    )


def caption(words: ResultFormatter, benefit: IndividualBenefit) -> Caption:
    text = (
        f"The curve is the {change(words)} in risk{when(words, benefit)}, in percentage points, that the "
        f"{words.comparison.effect.measure.label} implies at each risk under {words.control}, and its "
        f"shading follows that ratio’s {words.ci}. The bars show how patients’ predicted risks and "
        f"{_effect(words)}s are distributed. It assumes that the relative effect is the same for all."
    )
    return Caption(
        f"{words.endpoint}, {heading(words).lower()}: {words.versus}.", text, reading(words, benefit)
    )


def curve_caption(words: ResultFormatter, variables: Sequence[Variable], has_zone: bool) -> Caption:
    names, effect = listed(variable.label for variable in variables), words.comparison.effect
    lacking = [f"{words.theme.count(own.missing)} who lack {own.label}" for own in variables if own.missing]
    text = sentences(
        f"The curve is the {effect.measure.label} from an interaction with a restricted cubic spline, with "
        f"its pointwise {words.ci}, over the central 95% of patients. Where it meets the plot’s edge, it "
        "goes on beyond. The bars show where the patients lie.",
        f"Read it against the {'indifference zone' if has_zone else 'overall estimate'}, not against no "
        "effect.",
        f"Left out are {listed(lacking)}." if lacking else None,
    )
    alt = f"The {effect.measure.label} as a curve along {names}, beside the overall {words.full(effect)}."
    return Caption(f"{words.endpoint} along {names}: {words.versus}.", text, alt)
