"""The measures of time to an event."""

from dataclasses import replace

from betweenarms.endpoints.measures import HAZARD_RATIO, TESTED, Measure
from betweenarms.wording.phrase import Phrase

AT_RISK = Measure("at_risk", Phrase("measures.at_risk"), "count")
SURVIVAL = Measure("survival", Phrase("measures.survival"), "share")
EVENT_FREE = Measure("survival", Phrase("measures.event_free"), "share")
INCIDENCE = Measure("incidence", Phrase("measures.incidence"), "share")
BAND = Measure("band", Phrase("measures.band"), "share", ("lower", "upper"))
CURVES_END = Measure("curves_end", Phrase("measures.curves_end"), "time")
MEDIAN = Measure("median", Phrase("measures.median"), "time", is_median_time=True)
FOLLOW_UP = Measure(
    "median_follow_up",
    Phrase("measures.median_follow_up"),
    "time",
    method=Phrase("measures.method.median_follow_up"),
    is_median_time=True,
)
SUBDISTRIBUTION = Measure(
    "subdistribution_hazard_ratio",
    Phrase("measures.subdistribution_hazard_ratio"),
    "ratio",
    TESTED,
    Phrase("measures.method.subdistribution_hazard_ratio"),
    quantity=Phrase("measures.quantity.cumulative_incidence"),
)
CAUSE_SPECIFIC = replace(HAZARD_RATIO, label=Phrase("measures.cause_specific_hazard_ratio"))
COMPETING_HAZARD = Measure(
    "competing_hazard_ratio", Phrase("measures.competing_hazard_ratio"), "ratio", TESTED
)
COMPETING = Measure("competing_events", Phrase("measures.competing_events"), "count")
LOG_RANK = Measure(
    "log_rank",
    Phrase("measures.log_rank"),
    holds=("estimate", "p"),
    method=Phrase("measures.method.log_rank"),
)
STRATIFIED_LOG_RANK = replace(
    LOG_RANK,
    label=Phrase("measures.stratified_log_rank"),
    method=Phrase("measures.method.stratified_log_rank"),
)
PROPORTIONAL_HAZARDS = Measure(
    "proportional_hazards",
    Phrase("measures.proportional_hazards"),
    holds=("p",),
    method=Phrase("measures.method.proportional_hazards"),
)


def within_period(ratio: Measure) -> Measure:
    """Return the measure of a hazard ratio in one period. Its name is the same with covariates or without."""
    plain, adjusted = (
        replace(measure, name="period_hazard_ratio", method=Phrase("papers.method.periods"))
        for measure in (ratio, ratio.adjusted())
    )
    return replace(plain, when_adjusted=adjusted)
