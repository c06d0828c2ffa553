"""Words for survival and incidence curves."""

from collections.abc import Sequence

from betweenarms.endpoints.survival.outcome import SurvivalSummary
from betweenarms.prose import findings
from betweenarms.prose.formatter import Caption, ResultFormatter, listed, sentences
from betweenarms.style.options import CurveOptions


def band_key(words: ResultFormatter, options: CurveOptions) -> str:
    if options.arm_bands:
        return f"Pointwise {words.ci} of each arm. Their overlap says little about the difference"
    return f"Where curves leave the band, the {options.band} {words.ci} for the difference excludes 0"


def ending(words: ResultFormatter, options: CurveOptions, ends: Sequence[float]) -> str:
    when = f"at {listed(words.time(end) for end in dict.fromkeys(ends))}"
    rule = options.end
    if rule == "none" or rule.time is not None:
        return f"Curves end {when}" + ", the end of follow-up" * (rule == "none")
    few = (
        words.theme.count(rule.patients) + " patients"
        if rule.patients
        else words.theme.level(rule.fraction or 0)
    )
    return f"Curves end {when}, the last time with {few} of each arm at risk"


def caption(
    each: Sequence[ResultFormatter],
    summary: SurvivalSummary,
    options: CurveOptions,
    ends: Sequence[float],
    floor: float,
) -> Caption:
    words = each[0]
    title = f"{words.endpoint}: {listed(own.treatment for own in each)} against {words.control}."
    kind = (
        "Aalen-Johansen estimates of cumulative incidence"
        if summary.curves.competing
        else "Kaplan-Meier estimates"
    )
    band = (
        f"The band is centred between the curves and is half as wide as the {options.band} {words.ci} for "
        "their difference, so both curves lie outside it exactly where that interval excludes zero."
    )
    reach = {
        "pointwise": "It holds for one time chosen in advance; by chance, curves often leave it somewhere.",
        "simultaneous": "It holds for all the times drawn at once.",
    }[options.band]
    text = sentences(
        f"{kind}.",
        f"Shading is each arm’s own pointwise {words.ci}." if options.arm_bands else f"{band} {reach}",
        f"The lower panel is the difference, with its {options.band} {words.ci}."
        if options.difference
        else None,
        f"{ending(words, options, ends)}; every statistic uses all follow-up.",
        f"The vertical axis starts at {words.theme.level(floor)}." if floor else None,
    )
    found = [sentences(findings.relative(own), findings.absolute(own)) for own in each]
    return Caption(title, text, sentences(f"Step curves of {kind.partition(' of')[0]} over time.", *found))
