"""Words for an ordinal outcome followed over visits."""

import math
from collections.abc import Iterator

from betweenarms.endpoints.longitudinal.histories import OccupancySummary
from betweenarms.endpoints.measures import CLEARLY, Estimate
from betweenarms.prose.formatter import (
    Caption,
    EndpointText,
    ResultFormatter,
    counted,
    figures_of,
    listed,
    sentences,
)
from betweenarms.style.theme import Theme

_MOST_LISTED = 8


def span_unit(summary: OccupancySummary) -> str:
    """What time in a state is counted in."""
    return summary.occupancy.schedule.unit or "visits"


def visit_title(summary: OccupancySummary) -> str:
    unit = summary.occupancy.schedule.unit
    return f"Time ({unit})" if unit else summary.occupancy.schedule.term.label


def period(words: ResultFormatter, summary: OccupancySummary) -> str:
    """Name the period of follow-up, as in "the 14 visits after baseline"."""
    schedule, times = summary.occupancy.schedule, summary.occupancy.times
    if schedule.unit:
        return f"the {words.time(float(times[-1]) - schedule.baseline)} after baseline"
    return f"the {counted(words.theme, len(times), 'visit')} after baseline"


def state_name(name: str) -> str:
    """A bare number is not a name."""
    return f"Level {name}" if name.lstrip("-").replace(".", "", 1).isdigit() else name


def time_cells(theme: Theme, summary: OccupancySummary, name: str) -> list[str]:
    """Time in a level or set under control, under treatment, and their difference with its interval."""
    control, treatment, gap = (
        figures_of(theme, row, _typical(summary)) for row in summary.occupancy.spent[name]
    )
    has_interval = summary.occupancy.spent[name].difference.has_interval
    interval = f" ({theme.span(*gap[1:])})" if has_interval else ""
    return [control[0], treatment[0], gap[0] + interval]


def time_spent(words: ResultFormatter, summary: OccupancySummary) -> str | None:
    name = summary.occupancy.scale.headline
    spent, like = summary.occupancy.spent[name], _typical(summary)
    if math.isnan(spent.difference.estimate):
        return None
    control, treatment, gap = (figures_of(words.theme, row, like) for row in spent)
    interval = f" ({words.ci} {words.theme.span(*gap[1:])})" if spent.difference.has_interval else ""
    return (
        f"Of {period(words, summary)}, the model puts the mean spent in “{state_name(name)}” at "
        f"{treatment[0]} with {words.treatment} and {control[0]} with {words.control}, a difference of "
        f"{gap[0]} {span_unit(summary)}{interval}."
    )


def endpoint_text(words: ResultFormatter, summary: OccupancySummary) -> EndpointText:
    return EndpointText(
        time_spent(words, summary), _assumption(words, summary), tuple(_cautions(words, summary))
    )


def _assumption(words: ResultFormatter, summary: OccupancySummary) -> str | None:
    if not summary.same_at_each_cut.p < CLEARLY:
        return None
    return sentences(
        f"The data clearly contradict proportional odds ({words.theme.p(summary.same_at_each_cut.p)}), so "
        "the odds ratio averages effects that differ between the cuts of the scale.",
        "The occupancy allows for this."
        if "treatment-by-cut" in summary.vary
        else "The occupancy rests on that assumption too.",
    )


def _cautions(words: ResultFormatter, summary: OccupancySummary) -> Iterator[str]:
    if records := sum(arm.left_out for arm in summary.attendance):
        yield _left_out(words, summary, records)
    if summary.simplified:
        yield (
            "The usual model of occupancy could not be fitted to these data, so a simpler one stands in, "
            "with proportional odds for time and the previous state."
            if summary.vary
            else "The usual model of occupancy could not be fitted to these data, so the occupancy assumes "
            "that the treatment has the same effect at each cut of the scale."
        )
    if summary.never_left:
        yield (
            f"No transition was seen from {listed(f'“{name}”' for name in summary.never_left)}, so the "
            "occupancy borrows those of the nearest state."
        )
    if math.isnan(summary.occupancy.shares[0, -1, 0]):
        yield "The data are too sparse for this model to give the occupancy at every visit."


def caption(words: ResultFormatter, summary: OccupancySummary) -> Caption:
    text = sentences(
        "Above, the share of patients in each state that the transition model gives under each arm, from the "
        "same baseline, with visits joined by straight lines.",
        f"Below, the difference in each share, with its pointwise {words.ci}.",
        f"Over each plot is the difference in mean {span_unit(summary)} spent there, of "
        f"{period(words, summary)}.",
    )
    alt = sentences(
        "Stacked areas of the states over time in each arm, and a curve of the difference for each state.",
        time_spent(words, summary),
    )
    return Caption(f"{words.endpoint}, state by state over time: {words.versus}.", text, alt)


def _typical(summary: OccupancySummary) -> Estimate | None:
    """One precision serves every state, so that the times can be seen to add up."""
    gaps = [spent.difference for spent in summary.occupancy.spent.values() if spent.difference.has_interval]
    return sorted(gaps, key=lambda gap: gap.upper - gap.lower)[len(gaps) // 2] if gaps else None


def _left_out(words: ResultFormatter, summary: OccupancySummary, records: int) -> str:
    schedule = summary.occupancy.schedule
    times, last = schedule.left_out, schedule.times[-1]
    printed = [words.theme.exact(time) for time in times[: _MOST_LISTED + 1]]
    where = f" ({schedule.term.label} {listed(printed, 'or')})" if len(times) <= _MOST_LISTED else ""
    reasons = {
        "before baseline": times < schedule.baseline,
        "between the plan’s visits": (times > schedule.baseline) & (times < last),
        "after the last visit": times > last,
    }
    when = listed([reason for reason, applies in reasons.items() if applies.any()], "or")
    return f"The model leaves out {counted(words.theme, records, 'record')} from {when}{where}."
