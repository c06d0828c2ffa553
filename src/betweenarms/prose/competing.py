"""Words for the event that competes with a time-to-event endpoint's own."""

from betweenarms.endpoints.survival.measures import COMPETING, SUBDISTRIBUTION
from betweenarms.endpoints.survival.outcome import SurvivalSummary
from betweenarms.prose.formatter import EndpointText, ResultFormatter, sentences


def endpoint_text(formatter: ResultFormatter, summary: SurvivalSummary) -> EndpointText:
    """Add the other hazard ratio and the competing event to page one, if there is such an event."""
    if not summary.related:
        return EndpointText()
    other, competing = summary.related
    control, treatment = (round(row.estimate) for row in formatter.comparison.per_arm(COMPETING))
    parts = []
    if other.has_interval and other not in formatter.comparison.contradictions:
        measure, estimate = other.measure.label, formatter.full(other)
        parts.append(formatter.say("findings.other_measure", measure=measure, estimate=estimate))
    key = "findings.competing_event.effect" if competing.has_interval else "findings.competing_event.counts"
    cause_specific = other.measure if formatter.comparison.endpoint.main == SUBDISTRIBUTION else None
    measure, estimate = formatter.label(cause_specific), formatter.full(competing)
    parts.append(formatter.say(key, count=treatment, in_control=control, measure=measure, estimate=estimate))
    return EndpointText(further=sentences(*parts))
