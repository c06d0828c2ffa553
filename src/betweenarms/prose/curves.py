"""Words for survival and incidence curves."""

from collections.abc import Sequence

from betweenarms.endpoints.survival.outcome import SurvivalSummary
from betweenarms.prose import findings
from betweenarms.prose.formatter import Caption, ResultFormatter, sentences
from betweenarms.style.options import CurveOptions


def band_key(formatter: ResultFormatter, options: CurveOptions) -> str:
    """Explain the shading, for the figure's key."""
    return formatter.say(f"captions.kaplan_meier.key.{'arm_bands' if options.arm_bands else options.band}")


def ending(formatter: ResultFormatter, options: CurveOptions, ends: Sequence[float]) -> str:
    """Say where the curves end, and by what rule."""
    theme, say, rule = formatter.theme, formatter.say, options.end
    times = theme.listed(formatter.time(end) for end in dict.fromkeys(ends))
    if rule == "none":
        return say("captions.kaplan_meier.end.follow_up", times=times)
    if rule.time is not None:
        return say("captions.kaplan_meier.end.time", times=times)
    if rule.patients:
        return say("captions.kaplan_meier.end.patients", times=times, count=rule.patients)
    return say("captions.kaplan_meier.end.fraction", times=times, percent=theme.level(rule.fraction or 0))


def caption(
    formatters: Sequence[ResultFormatter],
    summary: SurvivalSummary,
    options: CurveOptions,
    ends: Sequence[float],
    floor: float,
) -> Caption:
    """Write the caption of `kaplan_meier`. Each treatment has a formatter, and the axis starts at `floor`."""
    first = formatters[0]
    theme, say = first.theme, first.say
    estimator = "aalen_johansen" if summary.curves.competing else "kaplan_meier"
    text = sentences(
        say(f"captions.kaplan_meier.estimates.{estimator}"),
        say(f"captions.kaplan_meier.band.{'arm_bands' if options.arm_bands else options.band}"),
        say(f"captions.kaplan_meier.difference.{options.band}") if options.difference else None,
        say("captions.kaplan_meier.follow_up", ending=ending(first, options, ends)),
        say("captions.kaplan_meier.axis_start", percent=theme.level(floor)) if floor else None,
    )
    results = [
        sentences(findings.relative(formatter), findings.absolute(formatter)) for formatter in formatters
    ]
    treatments = theme.listed(formatter.treatment for formatter in formatters)
    title = say("captions.kaplan_meier.title", treatment=treatments)
    return Caption(title, text, sentences(say(f"captions.kaplan_meier.alt.{estimator}"), *results))
