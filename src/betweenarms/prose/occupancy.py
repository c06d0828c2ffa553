"""Words for an ordinal outcome followed over visits."""

import math
import re
from collections.abc import Iterator

from betweenarms.endpoints.longitudinal.histories import OccupancySummary
from betweenarms.endpoints.measures import CLEARLY
from betweenarms.prose.formatter import (
    Caption,
    EndpointText,
    ResultFormatter,
    sentences,
    time_unit,
)
from betweenarms.wording.phrase import Phrase, Text

_MOST_LISTED = 8
_NUMBER = re.compile(r"-?\d*\.?\d+")


def span_unit(summary: OccupancySummary) -> Text:
    """Name the unit in which time in a state is counted."""
    return time_unit(summary.occupancy.schedule.unit) or Phrase("states.visits")


def visit_title(summary: OccupancySummary) -> Text:
    """Write the title of the axis of visits."""
    schedule = summary.occupancy.schedule
    return Phrase("states.time_axis", unit=time_unit(schedule.unit)) if schedule.unit else schedule.term.label


def state_name(name: str) -> Text:
    """Name a state. A bare number is not a name, so it is called a level."""
    return Phrase("states.level", number=name) if _NUMBER.fullmatch(name) else name


def period(formatter: ResultFormatter, summary: OccupancySummary) -> str:
    """Name the period of follow-up, as in "the 14 visits after baseline"."""
    schedule, times = summary.occupancy.schedule, summary.occupancy.times
    if schedule.unit:
        return formatter.say("states.period.time", time=formatter.time(float(times[-1]) - schedule.baseline))
    return formatter.say("states.period.visits", count=len(times))


def time_cells(formatter: ResultFormatter, summary: OccupancySummary, name: str) -> list[str]:
    """Print the time in a level or set under control, under treatment, and their difference."""
    theme, spent = formatter.theme, summary.occupancy.spent[name]
    control, treatment, (difference, *limits) = map(formatter.figures, spent)
    if spent.difference.has_interval:
        difference = theme.say("common.estimate.brief", value=difference, interval=theme.span(*limits))
    return [control[0], treatment[0], difference]


def time_spent(formatter: ResultFormatter, summary: OccupancySummary) -> str | None:
    """Give the mean time that each arm spends in the state that page one quotes."""
    name = summary.occupancy.scale.headline
    spent = summary.occupancy.spent[name]
    if math.isnan(spent.difference.estimate):
        return None
    control, treatment, (difference, *limits) = map(formatter.figures, spent)
    return formatter.say(
        "findings.time_in_state"
        if spent.difference.has_interval
        else "findings.time_in_state_without_interval",
        period=period(formatter, summary),
        state=state_name(name),
        in_treatment=treatment[0],
        in_control=control[0],
        difference=difference,
        unit=span_unit(summary),
        interval=formatter.theme.span(*limits),
    )


def endpoint_text(formatter: ResultFormatter, summary: OccupancySummary) -> EndpointText:
    """Gather the sentences that are particular to this type of outcome."""
    return EndpointText(
        time_spent(formatter, summary), _assumption(formatter, summary), tuple(_cautions(formatter, summary))
    )


def caption(formatter: ResultFormatter, summary: OccupancySummary) -> Caption:
    """Write the caption of `state_occupancy`."""
    say = formatter.say
    text = say("captions.state_occupancy.text", unit=span_unit(summary), period=period(formatter, summary))
    alt = sentences(say("captions.state_occupancy.alt"), time_spent(formatter, summary))
    return Caption(say("captions.state_occupancy.title"), text, alt)


def _assumption(formatter: ResultFormatter, summary: OccupancySummary) -> str | None:
    if not summary.same_at_each_cut.p < CLEARLY:
        return None
    say, is_allowed_for = formatter.say, "treatment-by-cut" in summary.vary
    return sentences(
        say("cautions.longitudinal.proportional_odds", p=formatter.theme.p(summary.same_at_each_cut.p)),
        say(
            "cautions.longitudinal.occupancy_allows"
            if is_allowed_for
            else "cautions.longitudinal.occupancy_assumes"
        ),
    )


def _cautions(formatter: ResultFormatter, summary: OccupancySummary) -> Iterator[str]:
    say = formatter.say
    if records := sum(arm.left_out for arm in summary.attendance):
        yield _left_out(formatter, summary, records)
    if summary.simplified:
        yield say(
            "cautions.longitudinal.simpler_model" if summary.vary else "cautions.longitudinal.simplest_model"
        )
    if summary.never_left:
        states = formatter.theme.listed(Phrase("common.quoted", name=name) for name in summary.never_left)
        yield say("cautions.longitudinal.never_left", states=states)
    if math.isnan(summary.occupancy.shares[0, -1, 0]):
        yield say("cautions.longitudinal.sparse")


def _left_out(formatter: ResultFormatter, summary: OccupancySummary, records: int) -> str:
    theme, say, schedule = formatter.theme, formatter.say, summary.occupancy.schedule
    times, last = schedule.left_out, schedule.times[-1]
    is_in = {
        "before": times < schedule.baseline,
        "between": (times > schedule.baseline) & (times < last),
        "after": times > last,
    }
    periods = theme.listed(
        (say(f"cautions.longitudinal.period.{name}") for name in is_in if is_in[name].any()), "or"
    )
    if len(times) > _MOST_LISTED:
        return say("cautions.longitudinal.left_out", count=records, periods=periods)
    printed = theme.listed(map(theme.exact, times), "or")
    return say(
        "cautions.longitudinal.left_out_at",
        count=records,
        periods=periods,
        visit=schedule.term.label,
        times=printed,
    )
