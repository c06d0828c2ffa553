"""Words for the event that competes with a time-to-event endpoint's own."""

from betweenarms.endpoints.survival.measures import COMPETING
from betweenarms.endpoints.survival.outcome import SurvivalSummary
from betweenarms.prose.formatter import EndpointText, ResultFormatter, counted, sentences


def endpoint_text(words: ResultFormatter, summary: SurvivalSummary) -> EndpointText:
    if not summary.related:
        return EndpointText()
    subdistribution, other = summary.related
    control, treatment = (row.estimate for row in words.comparison.per_arm(COMPETING))
    counts = (
        f"The competing event occurred in {counted(words.theme, treatment, 'patient')} with "
        f"{words.treatment} and {words.theme.count(control)} with {words.control}"
    )
    is_new = subdistribution.has_interval and subdistribution not in words.comparison.contradictions
    return EndpointText(
        further=sentences(
            f"The {subdistribution.measure.label} was {words.full(subdistribution)}." if is_new else None,
            f"{counts}: {words.comparison.effect.measure.label} {words.full(other)}."
            if other.has_interval
            else f"{counts}.",
        )
    )
