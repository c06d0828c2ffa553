"""The sentences of the methods section that say how a longitudinal outcome was analysed."""

from collections.abc import Collection, Iterator

from betweenarms.endpoints.longitudinal.deaths import DeathRecording
from betweenarms.endpoints.longitudinal.transitions import PENALTY_SD, Variation
from betweenarms.endpoints.summary import joined
from betweenarms.wording.phrase import Phrase, Text

_FREED: dict[Variation, Text] = {
    "treatment-by-visit": Phrase("models.markov.treatment_by_visit"),
    "treatment-by-cut": Phrase("models.markov.treatment_by_cut"),
    "visit-by-cut": Phrase("models.markov.visit_by_cut"),
    "previous-state": Phrase("models.markov.previous_state"),
}


def on_missed_visits(absorbing: Text, deaths: DeathRecording) -> Iterator[Text]:
    """`absorbing` names the absorbing states that occur, and is empty if none does."""
    yield (Phrase("models.markov.missed_visits"))
    if not absorbing:
        return
    if not deaths.on_time:
        yield Phrase("models.markov.absorption_missed", states=absorbing)
        return
    yield Phrase("models.markov.absorption_recorded", states=absorbing)
    if deaths.traced == 1:
        yield Phrase("models.markov.all_traced")
    elif deaths.traced:
        yield (Phrase("models.markov.some_traced", share=f"{deaths.traced:.0%}"))
    else:
        yield Phrase("models.markov.none_traced")


def on_strays(records: int) -> Iterator[Text]:
    if records:
        yield (Phrase("models.markov.records_off_schedule", records=records))


def on_occupancy(vary: Collection[Variation], unit: str, *, simplified: bool) -> Iterator[Text]:
    yield (Phrase("models.markov.occupancy"))
    if freed := [text for name, text in _FREED.items() if name in vary]:
        yield Phrase("models.markov.free_effects", effects=joined("models.markov.and", freed))
    if "previous-state" in vary:
        yield Phrase("models.markov.penalty", sd=PENALTY_SD)
    if simplified:
        yield Phrase("models.markov.simplified")
    if unit:
        yield Phrase("models.markov.time_in_state")
    else:
        yield Phrase("models.markov.visits_in_state")
    yield Phrase("models.markov.intervals")
