"""Words for the event that competes with a time-to-event endpoint's own."""

from betweenarms.endpoints.survival import COMPETING, SurvivalSummary
from betweenarms.prose.words import Particulars, Words, counted, sentences


def particulars(words: Words, summary: SurvivalSummary) -> Particulars:
    if not summary.related:
        return Particulars()
    subdistribution, other = summary.related
    control, treatment = (row.estimate for row in words.evidence.per_arm(COMPETING))
    counts = (
        f"The competing event occurred in {counted(words.theme, treatment, 'patient')} with "
        f"{words.treatment} and {words.theme.count(control)} with {words.control}"
    )
    is_new = subdistribution.has_interval and subdistribution not in words.evidence.contradictions
    return Particulars(
        further=sentences(
            f"The {subdistribution.measure.label} was {words.full(subdistribution)}." if is_new else None,
            f"{counts}: {words.evidence.effect.measure.label} {words.full(other)}."
            if other.has_interval
            else f"{counts}.",
        )
    )
