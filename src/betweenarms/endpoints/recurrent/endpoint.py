"""Recurrent events: their keys, and how their rows are read."""

from collections.abc import Iterator
from typing import Annotated, ClassVar, Literal

import numpy as np
from pydantic import Field

from betweenarms.arrays import Bools, Floats, Ints
from betweenarms.data.column import Column
from betweenarms.data.dataset import Dataset
from betweenarms.data.events import read_events
from betweenarms.data.spelling import spelled
from betweenarms.endpoints.endpoint import Endpoint
from betweenarms.endpoints.measures import RATE_RATIO, Measure
from betweenarms.endpoints.outcome import Outcome
from betweenarms.endpoints.recurrent.outcome import EventTimes, RecurrenceKeys, Recurrences
from betweenarms.endpoints.survival.outcome import DAYS, Unit
from betweenarms.errors import InputError
from betweenarms.models.risk_sets import without_near_ties
from betweenarms.spec import Several, Value
from betweenarms.wording.phrase import Phrase, Text


class RecurrentEvents(Endpoint):
    """Events that can recur, each with its time, compared by their rates and by their mean number."""

    model_name: ClassVar[Text] = Phrase("recurrent.model")
    strata_role: ClassVar[Text] = Phrase("models.strata.as_strata")
    sandwich_name: ClassVar[Text] = Phrase("recurrent.errors")
    can_model_all_arms: ClassVar[bool] = True
    can_be_clustered: ClassVar[bool] = True
    can_repeat_patients: ClassVar[bool] = False

    type: Literal["recurrent-events"] = "recurrent-events"
    time: str
    """The column of times since randomization, with a row for each event and one for the end of follow-up."""
    event: str
    """The column that says whether a row is an event."""
    event_value: Several[Value] | None = Field(default=None, min_length=1)
    """The values of that column that are events. They are not needed for 0/1, true/false or yes/no."""
    no_event: Several[Value] = ()
    """The values of that column that are censoring. They are needed where there is more than one."""
    terminal: Several[Value] = ()
    """The values of that column that are death. One that is in `event_value` too counts as a last event."""
    unit: Unit | None = None
    """The unit of `time`."""
    show_in: Unit | None = None
    """The unit for the figure and the milestones."""
    milestones: Several[Annotated[float, Field(ge=0)]] = Field(default=(), max_length=50)
    """Times at which to compare the mean numbers of events."""
    sandwich: bool = True
    """Errors are always sandwich estimates, since one patient's events are not independent."""

    @property
    def main(self) -> Measure:
        return RATE_RATIO

    @property
    def time_unit(self) -> str:
        return self.show_in or self.unit or ""

    def faults(self) -> Iterator[str]:
        yield from super().faults()
        if self.terminal and not self.event_value:
            yield "`terminal` needs `event_value`, to name the event that recurs. Add it."
        if self.show_in and not self.unit:
            yield "`show_in` needs `unit`, the unit of the time column. Add it."
        if not self.sandwich:
            yield "recurrent events have only sandwich errors. Remove `sandwich = false`."
        if getattr(self.margin, "measure", "") == "mean_events_difference" and not self.milestones:
            yield "a `margin` on the curves needs a time that was fixed in advance. Give it in `milestones`."

    def read(self, table: Dataset) -> Outcome:
        raise InputError(f'"{self.name}" has a row for each event. Name the patients\' column in `id`.')

    def load(self, records: Dataset, patients: Dataset, id: str | None) -> tuple[Dataset, Outcome]:
        if id is None:
            return super().load(records, patients, id)
        clock, status = records.column(self.time, "time"), records.column(self.event, "event")
        patient, time, cause = records.places_in(patients, id), self._times(clock), self._causes(status)
        is_known = ~np.isnan(time + cause)
        is_alone = np.bincount(patient)[patient] == 1
        for column, values in ((clock, time), (status, cause)):
            rule = "only a patient with no follow-up, in a single row, may lack this. Fill it in."
            column.refuse(np.isnan(values) & ~is_alone, rule)
        is_death = is_known & status.among(self.terminal, may_be_none=True) if self.terminal else cause == 2
        is_event = is_known & (cause == 1)
        end = _ends(clock, time, patient, len(patients), is_event, is_death | (is_known & ~is_event))
        died = np.bincount(patient[is_death], minlength=len(patients)) > 0
        rows = np.flatnonzero(is_event)
        rows = rows[np.lexsort((time[rows], patient[rows]))]
        keys = RecurrenceKeys(self.name, self.time_unit, self.milestones, bool(self.terminal))
        return patients, Recurrences(keys, end, died, EventTimes(time[rows], patient[rows]))

    def _times(self, clock: Column) -> Floats:
        clock.refuse(clock.numbers < 0, "a time cannot be negative. Correct it.")
        time = without_near_ties(clock.numbers)
        return time * DAYS[self.unit] / DAYS[self.show_in] if self.unit and self.show_in else time

    def _causes(self, status: Column) -> Floats:
        """Code each row: 1 for an event, 2 for a death that is not one, and 0 for censoring."""
        counted = set(map(spelled, self.event_value or ()))
        deaths = [value for value in self.terminal if spelled(value) not in counted]
        return read_events(status, self.event_value, self.no_event, deaths)


def _ends(
    clock: Column, time: Floats, patient: Ints, patients: int, is_event: Bools, is_end: Bools
) -> Floats:
    """Return the end of each patient's follow-up, provided that there is one and no event comes later."""
    ends = np.bincount(patient[is_end], minlength=patients)[patient]
    clock.refuse(
        is_end & (ends > 1),
        "a patient's follow-up ends once, so only one of their rows may be censoring or death. Remove the "
        "others, or name their value in `event_value`.",
    )
    clock.refuse(
        is_event & (ends == 0),
        "this patient has no row for the end of follow-up. Add one, even if it ended with the last event.",
    )
    end = np.full(patients, np.nan)
    end[patient[is_end]] = time[is_end]
    clock.refuse(
        is_event & (time > end[patient]),
        "this event comes after the end of its patient's follow-up. Correct one of the two times.",
    )
    return end
