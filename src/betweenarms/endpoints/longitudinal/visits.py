"""Records with a row per patient and visit, read into each patient's state at each scheduled visit."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from betweenarms.arrays import Bools, Floats, Ints
from betweenarms.data.column import Column
from betweenarms.data.spelling import spelled
from betweenarms.data.table import Table
from betweenarms.data.terms import Term, read_term
from betweenarms.errors import InputError, quoted

if TYPE_CHECKING:
    from betweenarms.endpoints.longitudinal.endpoint import LongitudinalOrdinal

MOST_VISITS = 400
_ATTENDANCE = 0.2
_TOO_ALIKE = 100  # Patients, who will not all be unchanged at a real visit.


@dataclass(frozen=True, eq=False)
class Schedule:
    """The visits after baseline."""

    times: Floats
    term: Term
    """With a value for each visit."""
    others: Floats
    """The times of records that fall on none of them."""


class Visits(NamedTuple):
    schedule: Schedule
    states: Ints
    """A row for each patient: the baseline state, then that at each visit. -1 is unknown, or past the end."""
    unscheduled: Ints
    """How many of each patient's records were left out for being at another time."""


class _Records(NamedTuple):
    """The rows that hold a state."""

    row: Ints
    patient: Ints
    time: Floats
    state: Ints

    def take(self, rows: Bools) -> "_Records":
        return _Records(self.row[rows], self.patient[rows], self.time[rows], self.state[rows])

    def refuse(self, column: Column, rows: Bools, rule: str) -> None:
        column.refuse(np.bincount(self.row[rows], minlength=len(column.cells)) > 0, rule)


def read_visits(endpoint: "LongitudinalOrdinal", table: Table, patients: Table, id: str) -> Visits:
    term = read_term(table, endpoint.visit, "visit")
    clock, places = table.column(term.column, "visit"), table.places_in(patients, id)
    records = _recorded(endpoint, table, clock, places)
    baseline = _baseline(endpoint, table, patients, places, records)
    later = _until_absorbed(endpoint, table, records.take(records.time > endpoint.baseline_visit), baseline)
    times = _scheduled(endpoint, clock, later)
    visit = np.searchsorted(times, later.time)
    on_time = np.r_[times, np.nan][visit] == later.time
    # A death between two visits is the state at the second.
    kept = on_time | (endpoint.absorbs[later.state] & (visit < len(times)))
    states = np.full((len(patients), len(times) + 1), -1, np.int8)
    states[:, 0], states[later.patient[kept], visit[kept] + 1] = baseline, later.state[kept]
    _require_chains(endpoint, clock, states, len(later.row))
    examples = np.zeros(len(times), int)
    examples[visit[on_time]] = later.row[on_time]
    left = [later.take(~kept), records.take(records.time < endpoint.baseline_visit)]
    return Visits(
        Schedule(times, term.take(examples), np.unique(np.concatenate([part.time for part in left]))),
        states,
        np.bincount(np.concatenate([part.patient for part in left]), minlength=len(patients)),
    )


def _recorded(endpoint: "LongitudinalOrdinal", table: Table, clock: Column, places: Ints) -> _Records:
    state = table.column(endpoint.outcome, "outcome").ranks(endpoint.levels)
    row = np.flatnonzero(~np.isnan(state))
    records = _Records(row, places[row], _times(clock)[row], state[row].astype(np.int8))
    records.refuse(clock, np.isnan(records.time), "a recorded state needs its visit. Fill it in.")
    times = np.unique(records.time)
    keys = records.patient * len(times) + np.searchsorted(times, records.time)
    ordered = np.sort(keys)
    records.refuse(
        clock,
        np.isin(keys, ordered[1:][np.diff(ordered) == 0]),
        "a patient may have only one state at a visit. Remove the repeats, or choose with `where`.",
    )
    return records


def _times(clock: Column) -> Floats:
    try:
        return clock.numbers
    except InputError:
        if clock.is_numeric:
            raise
        raise InputError(
            f'visit: column "{clock.name}" must hold numbers, which put the visits in order. '
            "Use a column such as the day or the week after randomization."
        ) from None


def _baseline(
    endpoint: "LongitudinalOrdinal", table: Table, patients: Table, places: Ints, records: _Records
) -> Ints:
    baseline, when = np.full(len(patients), -1, np.int8), f"visit {spelled(endpoint.baseline_visit)}"
    if endpoint.baseline:
        repeated = endpoint.baseline in table.frame or endpoint.baseline not in patients.frame
        column = (table if repeated else patients).column(endpoint.baseline, "baseline")
        state, whose = column.ranks(endpoint.levels), places if repeated else np.arange(len(patients))
        known = ~np.isnan(state)
        baseline[whose[known]] = state[known]
        column.refuse(
            known & (baseline[whose] != state), "a patient has one baseline state. Make the rows agree."
        )
    first = records.take(records.time == endpoint.baseline_visit)
    first.refuse(
        table.column(endpoint.outcome, "outcome"),
        (baseline[first.patient] >= 0) & (baseline[first.patient] != first.state),
        f'the state at {when} is taken as the baseline, and "{endpoint.baseline}" disagrees. Correct one, '
        "or lower `baseline_visit` if that visit follows randomization.",
    )
    baseline[first.patient] = first.state
    if not (baseline >= 0).any():
        raise InputError(
            f"No patient has a baseline state, in a column or at {when}. Name the column in `baseline`, "
            "or the visit in `baseline_visit`."
        )
    return baseline


def _until_absorbed(
    endpoint: "LongitudinalOrdinal", table: Table, later: _Records, baseline: Ints
) -> _Records:
    """Each patient's records up to the first in an absorbing state. Any after it must repeat that state."""
    absorbed = later.take(endpoint.absorbs[later.state])
    end, final = np.where(endpoint.absorbs[baseline], -np.inf, np.inf), baseline.copy()
    np.minimum.at(end, absorbed.patient, absorbed.time)
    last = absorbed.take(absorbed.time == end[absorbed.patient])
    final[last.patient] = last.state
    after = later.time > end[later.patient]
    later.refuse(
        table.column(endpoint.outcome, "outcome"),
        after & (later.state != final[later.patient]),
        "this follows a state that nobody leaves. Correct one, or take that state out of `absorbing`.",
    )
    return later.take(~after)


def _scheduled(endpoint: "LongitudinalOrdinal", clock: Column, later: _Records) -> Floats:
    """A few stray visits must not break every other patient's chain. The rule is blind to the arms."""
    times, attended = np.unique(later.time, return_counts=True)
    if endpoint.visits:
        if len(absent := np.setdiff1d(endpoint.visits, times)):
            raise InputError(
                f'visits: no patient in follow-up has a state where "{clock.name}" is '
                f"{quoted(map(spelled, absent))}. Remove that from the list."
            )
        return np.unique(endpoint.visits)
    ended = np.bincount(
        np.searchsorted(times, later.time[endpoint.absorbs[later.state]]), minlength=len(times)
    )
    kept, due = [], np.count_nonzero(np.bincount(later.patient))
    for time, came, gone in zip(times.tolist(), attended.tolist(), ended.tolist(), strict=True):
        if came >= _ATTENDANCE * due:
            kept.append(time)
            due = came
        due -= gone
    if len(kept) > MOST_VISITS:
        raise InputError(
            f'visit: "{clock.name}" has {len(kept):,} visits, and the limit is {MOST_VISITS}. '
            "List the ones to use in `visits`."
        )
    return np.array(kept)


def _require_chains(endpoint: "LongitudinalOrdinal", clock: Column, states: Ints, records: int) -> None:
    pairs = (states[:, :-1] >= 0) & (states[:, 1:] >= 0)
    if not records:
        raise InputError(
            f'No patient has a state after baseline, where "{clock.name}" is above '
            f"{spelled(endpoint.baseline_visit)}. Check `outcome`, `visit` and `baseline_visit`."
        )
    if 2 * pairs.sum() < records and not endpoint.visits:
        raise InputError(
            f"visit: only {pairs.sum():,} of {records:,} records follow one at the visit before, so "
            f'"{clock.name}" has no common schedule. Use a column of nominal visits, or list the scheduled '
            "ones in `visits`."
        )
    first = states[pairs[:, 0], :2]
    if (
        len(first) >= _TOO_ALIKE
        and (first[:, 0] == first[:, 1]).all()
        and "baseline_visit" not in endpoint.given
    ):
        raise InputError(
            "Every patient is in their baseline state at the first visit, so that visit may be the "
            "baseline. Say when randomization was with `baseline_visit`."
        )
