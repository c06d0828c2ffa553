"""Words for an ordinal outcome followed over visits."""

import math
from collections.abc import Iterator

from betweenarms.analysis.diagnostics import CLEARLY
from betweenarms.endpoints.longitudinal.histories import OccupancySummary
from betweenarms.endpoints.rows import Row
from betweenarms.prose.words import Caption, Particulars, Words, counted, figures_of, listed, sentences
from betweenarms.style.theme import Theme

_MOST_LISTED = 8


def span_unit(summary: OccupancySummary) -> str:
    """What time in a state is counted in."""
    return summary.occupancy.endpoint.unit or "visits"


def visit_title(summary: OccupancySummary) -> str:
    unit = summary.occupancy.endpoint.unit
    return f"Time ({unit})" if unit else summary.schedule.term.label


def period(words: Words, summary: OccupancySummary) -> str:
    """the 14 visits after baseline"""
    endpoint, times = summary.occupancy.endpoint, summary.occupancy.times
    if endpoint.unit:
        return f"the {words.time(float(times[-1]) - endpoint.baseline_visit)} after baseline"
    return f"the {counted(words.theme, len(times), 'visit')} after baseline"


def state_name(name: str) -> str:
    """A bare number is not a name."""
    return f"Level {name}" if name.lstrip("-").replace(".", "", 1).isdigit() else name


def time_cells(theme: Theme, summary: OccupancySummary, name: str) -> list[str]:
    """Time in a level or set under control, under treatment, and their difference with its interval."""
    control, treatment, gap = (
        figures_of(theme, row, _typical(summary)) for row in summary.occupancy.spent[name]
    )
    interval = f" ({theme.span(*gap[1:])})" * summary.occupancy.spent[name].difference.has_interval
    return [control[0], treatment[0], gap[0] + interval]


def time_spent(words: Words, summary: OccupancySummary) -> str | None:
    name = summary.occupancy.endpoint.headline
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


def attendance(words: Words, summary: OccupancySummary) -> str:
    """What missed and stray visits cost."""
    theme, (control, treatment) = words.theme, summary.attendance
    used, lost, after_last, endings, unscheduled = map(sum, zip(control, treatment, strict=True))
    shares = [
        f"{theme.count(arm.lost)} of {theme.count(arm.used + arm.lost)} "
        f"({theme.percent(arm.lost / (arm.used + arm.lost))}) with {name}"
        for arm, name in ((treatment, words.treatment), (control, words.control))
    ]
    cost = sentences(
        f"Missed visits cost {theme.count(lost)} more: {listed(shares)}.",
        f"Of those, {theme.count(after_last)} came after a patient’s last recorded state."
        if after_last
        else None,
        f"{counted(theme, endings, 'patient')} entered an absorbing state after a missed visit, which the "
        "model cannot use."
        if endings
        else None,
        "The result holds if missing a visit says nothing about the state there, beyond what the model "
        "knows.",
    )
    return sentences(
        f"The model uses {counted(theme, used, 'transition')} between consecutive visits.",
        cost if lost else "No visit was missed.",
        _stray(words, summary, unscheduled) if unscheduled else None,
    )


def particulars(words: Words, summary: OccupancySummary) -> Particulars:
    return Particulars(
        time_spent(words, summary), _assumption(words, summary), tuple(_cautions(words, summary))
    )


def _assumption(words: Words, summary: OccupancySummary) -> str | None:
    if not summary.same_at_each_cut.p < CLEARLY:
        return None
    remedy = "rests on that assumption too, unless the plan lets the effect vary by cut"
    return (
        f"The data clearly contradict proportional odds ({words.theme.p(summary.same_at_each_cut.p)}), so "
        "the odds ratio averages effects that differ between the cuts of the scale. The occupancy "
        f"{'allows for this' if 'treatment-by-cut' in summary.occupancy.endpoint.vary else remedy}."
    )


def _cautions(words: Words, summary: OccupancySummary) -> Iterator[str]:
    if any(arm.lost or arm.unscheduled for arm in summary.attendance):
        yield attendance(words, summary)
    if summary.never_left:
        yield (
            f"No transition was seen from {listed(f'“{name}”' for name in summary.never_left)}, so the "
            "occupancy borrows those of the nearest state."
        )
    if math.isnan(summary.occupancy.shares[0, -1, 0]):
        yield "The data are too sparse for this model to give the occupancy at every visit."


def caption(words: Words, summary: OccupancySummary) -> Caption:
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


def _typical(summary: OccupancySummary) -> Row | None:
    """One precision serves every state, so that the times can be seen to add up."""
    gaps = [spent.difference for spent in summary.occupancy.spent.values() if spent.difference.has_interval]
    return sorted(gaps, key=lambda gap: gap.upper - gap.lower)[len(gaps) // 2] if gaps else None


def _stray(words: Words, summary: OccupancySummary, records: int) -> str:
    others = [words.theme.exact(time) for time in summary.schedule.others[: _MOST_LISTED + 1]]
    where = (
        f"{summary.schedule.term.label} {listed(others, 'or')}"
        if len(others) <= _MOST_LISTED
        else "other times"
    )
    endpoint, times = summary.occupancy.endpoint, summary.schedule.others
    why = ["before baseline"] * bool(times[0] < endpoint.baseline_visit)
    why += ["off the plan’s list" if endpoint.visits else "that few attended"] * bool(
        times[-1] > endpoint.baseline_visit
    )
    left_out = counted(words.theme, records, "record")
    return f"The model leaves out {left_out} from visits {listed(why, 'or')} ({where})."
