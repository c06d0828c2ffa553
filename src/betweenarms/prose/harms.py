"""Words for adverse events."""

from betweenarms.analysis.harms import Harm, Safety
from betweenarms.prose.flow import control_last
from betweenarms.prose.formatter import Caption, counted, listed, sentences
from betweenarms.style.theme import Theme


def cell(theme: Theme, affected: int, risk: float) -> str:
    """22 (26.2%)"""
    return theme.count(affected) + _share(theme, risk)


def basis(theme: Theme, safety: Safety) -> str:
    """Who is counted, and in which arm."""
    plan = safety.plan
    who = f"the {plan.population} population" if plan.population else "all randomized patients"
    if safety.is_selection:
        selected = "the patients whom the plan selects"
        who = f"{who} among {selected}" if plan.population else selected
    arm = (
        "with all arms pooled"
        if len(safety.arms) == 1
        else f"by the arm {'received' if plan.received else 'allocated'}"
    )
    return f"Counts are of patients, not events, in {who}, {arm}."


def reading(theme: Theme, safety: Safety) -> str:
    left_out = counted(theme, safety.not_counted, "other person").replace("persons", "people")
    return sentences(
        *(_overall(theme, safety, harm) for harm in safety.overall),
        f"Events are also on file for {left_out}, outside these patients, and are not counted."
        if safety.not_counted
        else None,
        f"The file of events has {counted(theme, safety.empty_rows, 'row')} with a patient and no event."
        if safety.empty_rows
        else None,
    )


def method(theme: Theme, safety: Safety) -> str:
    return sentences(
        "Each patient counts once for an adverse event, however often it recurred.",
        f"Risk differences have Newcombe’s {theme.level(safety.level)} score intervals. They describe and do "
        "not test: they allow neither for the number of events examined nor for unequal time at risk."
        if len(safety.arms) > 1
        else None,
    )


def omitted(theme: Theme, safety: Safety) -> str:
    """What the figure leaves out, if anything."""
    rare = sum(not safety.is_common(term) for term in safety.terms)
    where = " in every arm" * (len(safety.arms) > 1)
    limit = f"{theme.level(safety.plan.threshold)}{where}"
    return (
        f"Not shown singly: {counted(theme, rare, 'event term')} with a risk under {limit}." if rare else ""
    )


def caption(theme: Theme, safety: Safety) -> Caption:
    compared = len(safety.arms) > 1
    text = sentences(
        f"The risk of each event in each arm, and its difference from {theme.name(safety.arms[0])} with "
        f"the {theme.level(safety.level)} CI."
        if compared
        else "The risk of each event.",
        basis(theme, safety),
        "A body system’s row counts patients with any of its events." if safety.plan.system else None,
        omitted(theme, safety),
    )
    return Caption(
        "Adverse events.", text, f"Dot plot of the risks of adverse events. {reading(theme, safety)}"
    )


def _overall(theme: Theme, safety: Safety, harm: Harm) -> str:
    parts = [
        f"{theme.count(affected)} of {theme.count(total)}"
        + _share(theme, risk)
        + (f" with {theme.name(arm)}" if len(safety.arms) > 1 else " patients")
        for arm, affected, total, risk in zip(
            safety.arms, harm.affected, safety.patients, safety.risks(harm), strict=True
        )
    ]
    return f"{harm.name}: {listed(control_last(parts))}."


def _share(theme: Theme, risk: float) -> str:
    """A risk that is neither none nor all is never rounded to look so."""
    return f" ({theme.percent(1, 0) if risk == 1 else theme.probability(risk)})" if risk > 0 else ""
