"""Words for subgroups and forests."""

import math
from collections import Counter
from collections.abc import Sequence

from betweenarms.analysis.sensitivity import Sensitivity
from betweenarms.analysis.subgroups import Subgroups
from betweenarms.endpoints.measures import Verdict
from betweenarms.prose.formatter import Caption, ResultFormatter, brief, capital, counted, listed, sentences

VERDICTS = {
    "homogeneous": "Within the zone",
    "inconclusive": "Inconclusive",
    "heterogeneous": "Excludes the overall estimate",
}


def reading(words: ResultFormatter, subgroups: Subgroups) -> str:
    """A flag is a hypothesis, never a finding."""
    if not subgroups.comparison.effect.has_interval:
        return "With no overall estimate, there is no zone against which to read the subgroups."
    return sentences(_tally(subgroups), _shifted(words, subgroups), _joint(words, subgroups))


def _tally(subgroups: Subgroups) -> str | None:
    verdicts = Counter(level.effect.verdict for variable in subgroups.variables for level in variable.levels)
    if not verdicts or not subgroups.comparison.gives_verdict:
        return None
    flagged = "; ".join(f"{variable.label}: {level.name}" for variable, level in subgroups.flagged)
    kinds = {
        "homogeneous": "an interval within the indifference zone",
        "inconclusive": "an interval that reaches outside the zone, so may differ or not"
        if subgroups.zone
        else "an interval that is compatible with one common effect",
        "not-estimable": "no estimate",
        "heterogeneous": f"an interval that excludes the overall estimate ({flagged})",
    }
    parts = [
        f"{n} {'has' if n == 1 else 'have'} {text}"
        for kind, text in kinds.items()
        if (n := verdicts[Verdict(kind)])
    ]
    chance = "Chance alone often flags some, so this is a hypothesis for another trial, not a finding."
    ending = chance if flagged else "No subgroup is flagged as differing from the rest."
    no_zone = None if subgroups.zone else "The plan gives no limits by which to call any effects alike."
    return sentences(f"Of {verdicts.total()} subgroups, {listed(parts)}.", ending, no_zone)


def _shifted(words: ResultFormatter, subgroups: Subgroups) -> str | None:
    if not subgroups.shifted or not subgroups.comparison.gives_verdict:
        return None
    measure = subgroups.comparison.effect.measure
    commons = listed(
        f"{words.value(measure.row(variable.common))} within levels of {variable.label}"
        for variable in subgroups.shifted
    )
    return sentences(
        f"The common {measure.label} is {commons}, against {words.value(subgroups.comparison.effect)} "
        "overall.",
        "Stratifying by a prognostic variable can move it, even where the effect is the same in every level.",
        "So a level that excludes only the overall estimate is not flagged.",
    )


def _joint(words: ResultFormatter, subgroups: Subgroups) -> str | None:
    if subgroups.joint is None or math.isnan(subgroups.joint):
        return None
    test = f"An exploratory test of all interactions at once gives {words.theme.p(subgroups.joint)}"
    tested = [own for own in subgroups.variables if own.interaction is not None and own.interaction >= 0]
    if subgroups.joint >= 0.05 or not tested:
        return f"{test}."
    likeliest = min(tested, key=lambda own: own.interaction or 0)
    return f"{test}, which raises the hypothesis that the effect varies, most of all with {likeliest.label}."


def caption(words: ResultFormatter, subgroups: Subgroups) -> Caption:
    effect, zone, spec = subgroups.comparison.effect, subgroups.known_zone, subgroups.comparison.endpoint
    limits = listed(words.limits)
    widening = (
        f"the equivalence limits, {limits}"
        if limits
        else f"the conventional factors of {words.theme.exact(0.8)} and {words.theme.exact(1.25)}"
    )
    lacking = [
        f"{v.label} ({counted(words.theme, v.missing, 'patient')})"
        for v in subgroups.variables
        if v.missing and v.levels
    ]
    text = sentences(
        f"Each marker is a subgroup’s {effect.measure.label}, sized by its precision, with its {words.ci}.",
        f"The indifference zone is the overall interval widened by {widening}." if zone else None,
        "Read each subgroup against the overall effect, not against no effect.",
        "Shrunken estimates are pulled toward their variable’s common effect." if spec.shrink else None,
        f"Those who lack a variable are left out of its rows: {listed(lacking)}." if lacking else None,
    )
    alt = f"Forest plot. Overall {effect.measure.label} {words.full(effect)}. {reading(words, subgroups)}"
    return Caption(f"{words.endpoint} by subgroup: {words.versus}.", text, alt)


def sensitivity_reading(words: ResultFormatter, sensitivity: Sensitivity) -> str:
    known = sorted(
        (own for own in sensitivity.analyses if own.effect.has_interval), key=lambda own: own.effect.estimate
    )
    if not known:
        return "No sensitivity analysis gives an estimate."
    ends = [
        f"{words.value(own.effect)} ({own.name})"
        for own in ([known[0], known[-1]] if len(known) > 1 else known)
    ]
    primary, label = words.value(sensitivity.comparison.effect), sensitivity.comparison.endpoint.main.label
    return (
        f"The {label}, {primary} in the primary analysis, {'ranges from' if len(ends) > 1 else 'is'} "
        f"{' to '.join(ends)} otherwise."
    )


def sensitivity_caption(words: ResultFormatter, sensitivity: Sensitivity) -> Caption:
    text = f"The {words.comparison.endpoint.main.label} with its {words.ci} under other choices of analysis."
    title = f"{words.endpoint}, sensitivity analyses: {words.versus}."
    return Caption(title, text, f"Forest plot. {sensitivity_reading(words, sensitivity)}")


def overview_caption(each: Sequence[ResultFormatter], label: str) -> Caption:
    results = "; ".join(
        f"{own.endpoint}, {own.versus}: {brief(own.theme, own.comparison.effect)}" for own in each
    )
    text = f"Each marker is the primary {label}, with its confidence interval."
    return Caption(f"{capital(label)} for each comparison.", text, f"Forest plot. {results}.")
