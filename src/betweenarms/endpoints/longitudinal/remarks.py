"""The sentences of the methods section that say how a longitudinal outcome was analysed."""

from collections.abc import Collection, Iterator

from betweenarms.endpoints.longitudinal.deaths import DeathRecording
from betweenarms.endpoints.longitudinal.transitions import PENALTY_SD, Variation

_FREED: dict[Variation, str] = {
    "treatment-by-visit": "the treatment’s effect differs between visits",
    "treatment-by-cut": "the treatment’s effect differs between the cuts of the scale",
    "visit-by-cut": "the visit’s effect differs between cuts",
    "previous-state": "each arm and previous state has its own intercept and trend over time at each cut",
}


def on_missed_visits(absorbing: str, deaths: DeathRecording) -> Iterator[str]:
    """`absorbing` names the absorbing states that occur, and is empty if none does."""
    yield (
        "The likelihood sums over the possible states at a missed visit or baseline, which is taken to be "
        "missing at random given the recorded states and the model’s terms."
    )
    if not absorbing:
        return
    if not deaths.on_time:
        yield f"Records of {absorbing} were missed like any others, so it may have begun at a missed visit."
        return
    yield f"Entry to {absorbing} is taken to be recorded when it happens, even if the patient misses visits."
    if deaths.traced == 1:
        yield "Judging by the entries after missed visits, that holds too for patients who stopped attending."
    elif deaths.traced:
        yield (
            f"Judging by the entries after missed visits, that holds for {deaths.traced:.0%} of the patients "
            "who stopped attending, and the others count as lost to follow-up."
        )
    else:
        yield "Patients who stopped attending for good count as lost to follow-up."


def on_strays(records: int) -> Iterator[str]:
    if records:
        yield (
            f"Records between or after the visits ({records:,} in all) enter the odds ratio as further "
            "transitions from the record before."
        )


def on_occupancy(vary: Collection[Variation], unit: str, *, simplified: bool) -> Iterator[str]:
    yield (
        "State occupancy is the probability of each state, from the model with any adjustment, "
        "averaged over all patients of both arms who have a baseline."
    )
    if freed := [text for name, text in _FREED.items() if name in vary]:
        yield f"In that model {', and '.join(freed)}. The primary effect keeps one odds ratio for treatment."
    if "previous-state" in vary:
        yield f"A normal penalty (SD {PENALTY_SD}) keeps the previous states’ terms finite for rare moves."
    if simplified:
        yield "The usual model, with more effects free at each cut, could not be fitted to these data."
    if unit:
        yield "Time in a state adds up its occupancy, each visit standing for the time since the one before."
    else:
        yield "Time in a state adds up its occupancy over the visits."
    yield "Their intervals are by the delta method, with baseline states and covariates held fixed."
