"""Words for the flow of patients."""

from collections.abc import Sequence
from typing import TypeVar

from betweenarms.analysis.flow import Disposition
from betweenarms.prose.formatter import Caption, counted, listed, sentences
from betweenarms.style.theme import Theme

T = TypeVar("T")

STAGES = {
    "received": "Received allocated intervention",
    "not_received": "Did not receive it",
    "discontinued": "Discontinued intervention",
    "lost": "Lost to follow-up",
    "analysed": "Analysed",
    "not_analysed": "Not analysed: outcome missing",
}
_FATES = {
    "not_received": "did not receive the allocated intervention",
    "discontinued": "discontinued the intervention",
    "lost": "lost to follow-up",
    "not_analysed": "had no primary outcome",
}


def control_last(each: Sequence[T]) -> list[T]:
    """The order in which a report prints what it has for each arm."""
    return [*each[1:], each[0]]


def entry(flow: Disposition) -> tuple[str, str]:
    """What to call everyone before randomization, and those of them who went no further."""
    return ("Assessed for eligibility", "Excluded") if flow.was_screened else ("In the data", "Not selected")


def reading(theme: Theme, flow: Disposition) -> str:
    """How many were randomized, and how many left the protocol at each stage."""
    everyone, randomized = theme.count(flow.screened), theme.count(flow.randomized)
    if flow.is_pooled_selection:
        lead = f"Of {everyone} people in the data, the plan selects {randomized}"
    elif flow.excluded:
        lead = f"Of {everyone} people {entry(flow)[0].lower()}, {randomized} were randomized"
        if not flow.was_screened:
            lead += " to these arms"
    else:
        lead = f"The trial randomized {counted(theme, flow.randomized, 'patient')}"
    if flow.unselected:
        lead += f", of whom the plan selects {theme.count(flow.selected)}"
    allocated = "allocated to" if flow.unselected else "to"
    arms = [
        f"{theme.count(branch.allocated.patients)} {allocated} {theme.name(branch.arm)}"
        for branch in control_last(flow.branches)
    ]
    if flow.in_other_arms:
        arms.append(f"{theme.count(flow.in_other_arms)} {allocated} arms not compared here")
    return sentences(
        f"{lead}: {listed(arms)}." if len(arms) > 1 else f"{lead}.",
        *(_fate(theme, flow, stage) for stage in _FATES),
    )


def caption(theme: Theme, flow: Disposition) -> Caption:
    text = sentences(
        "All arms are pooled." if len(flow.branches) == 1 else None,
        f"The last row is for the primary endpoint, {flow.endpoint}." if flow.endpoint else None,
        "Those not selected are the people whom the plan’s filter leaves out."
        if flow.unselected or (flow.excluded and not flow.was_screened)
        else None,
    )
    return Caption("Flow of patients through the trial.", text, f"Flow diagram. {reading(theme, flow)}")


def _fate(theme: Theme, flow: Disposition, stage: str) -> str | None:
    counts = [getattr(branch, stage) for branch in flow.branches]
    if not counts[0]:
        return None
    total = sum(count.patients for count in counts)
    if not total:
        return {
            "not_received": "All received the allocated intervention.",
            "not_analysed": "All were analysed for the primary outcome.",
        }.get(stage, f"None {'was ' * (stage == 'lost')}{_FATES[stage]}.")
    verb = ("was " if total == 1 else "were ") * (stage == "lost")
    each = [
        f"{theme.count(n.patients)} with {theme.name(own.arm)}"
        for n, own in zip(counts, flow.branches, strict=True)
    ]
    split = f" ({listed(control_last(each))})" if len(each) > 1 else ""
    return f"In all, {counted(theme, total, 'patient')} {verb}{_FATES[stage]}{split}."
