"""The sentences and captions of a continuous outcome over visits."""

import math

from betweenarms.endpoints.imputation import TIPPING_POINT
from betweenarms.endpoints.measures import MEAN
from betweenarms.endpoints.repeated.summary import TrajectorySummary
from betweenarms.endpoints.repeated.visits import AVERAGE
from betweenarms.prose.formatter import EndpointText, ResultFormatter, capital, sentences


def endpoint_text(formatter: ResultFormatter, summary: TrajectorySummary) -> EndpointText:
    further = sentences(attendance(formatter, summary), _tipping_point(formatter, summary))
    return EndpointText(absolute=means(formatter, summary), further=further or None)


def means(formatter: ResultFormatter, summary: TrajectorySummary) -> str | None:
    """Give the two means that the primary effect compares."""
    effect = formatter.comparison.effect
    if math.isnan(effect.estimate):
        return None
    arms = formatter.comparison.per_arm(effect.measure.of or MEAN)
    control, treatment = (formatter.value(arm) for arm in arms)
    slots = {"measure": arms[0].measure.label, "in_treatment": treatment, "in_control": control}
    return capital(formatter.say("repeated.findings.means", when=_when(formatter, summary), **slots))


def attendance(formatter: ResultFormatter, summary: TrajectorySummary) -> str | None:
    """Say who was observed, and what is assumed of the others."""
    sizes = summary.patients.sum(axis=1).tolist()
    if sizes == summary.complete:
        return None
    control, treatment = (
        formatter.say("repeated.findings.share", observed=observed, patients=size)
        for observed, size in zip(summary.complete, sizes, strict=True)
    )
    when = _when(formatter, summary, average="repeated.when.every")
    observed = formatter.say(
        "repeated.findings.observed", when=when, in_treatment=treatment, in_control=control
    )
    if summary.imputation is None:
        return sentences(observed, formatter.say("repeated.findings.at_random"))
    return sentences(
        observed, formatter.say(f"imputation.findings.{summary.imputation.assume.replace('-', '_')}")
    )


def _tipping_point(formatter: ResultFormatter, summary: TrajectorySummary) -> str | None:
    for row in (row for row in summary.rows if row.measure == TIPPING_POINT):
        size = formatter.value(row.measure.row(abs(row.estimate)))
        boundary = formatter.say("imputation.no_effect" if row.threshold is None else "imputation.margin")
        key = "imputation.findings.higher" if row.estimate > 0 else "imputation.findings.lower"
        return formatter.say(key, shift=size, boundary=boundary)
    return None


def _when(
    formatter: ResultFormatter, summary: TrajectorySummary, average: str = "repeated.when.average"
) -> str:
    visits = summary.visits
    if visits.primary == AVERAGE:
        return formatter.say(average)
    return formatter.say("repeated.when.at", visit=visits.label(visits.primary))
