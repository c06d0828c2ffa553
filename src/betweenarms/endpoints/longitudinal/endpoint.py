"""An ordinal outcome recorded at each of several visits: its columns, and how they are read."""

from collections.abc import Iterator, Sequence
from typing import ClassVar, Literal

import numpy as np
from pydantic import Field

from betweenarms.arrays import Bools
from betweenarms.data.spelling import spelled
from betweenarms.data.table import Table
from betweenarms.endpoints.contract import Endpoint, Outcome
from betweenarms.endpoints.longitudinal.histories import Histories
from betweenarms.endpoints.longitudinal.transitions import Variation, require_small
from betweenarms.endpoints.longitudinal.visits import MOST_VISITS, read_visits
from betweenarms.endpoints.ordinal import level_faults
from betweenarms.endpoints.question import Margin
from betweenarms.endpoints.rows import TESTED, Measure
from betweenarms.errors import InputError, nearest, quoted
from betweenarms.spec import Name, Several, Value

TRANSITION_ODDS_RATIO = Measure("transition_odds_ratio", "transition odds ratio", "ratio", TESTED)
MOST_STATES = 30
_FREED = {
    "treatment-by-visit": "the treatment’s effect differs between visits",
    "treatment-by-cut": "the treatment’s effect differs between the cuts of the scale",
    "visit-by-cut": "the visit’s effect differs between the cuts of the scale",
}


class LongitudinalOrdinal(Endpoint):
    """Ordered states followed over visits, compared by a Markov model and by the time spent in each state."""

    model_name: ClassVar[str] = (
        "a first-order Markov proportional-odds model for the odds of a higher state at a visit, "
        "given the visit and the state at the visit before"
    )

    type: Literal["longitudinal-ordinal"] = "longitudinal-ordinal"
    outcome: str
    """The column of states, in data with a row per patient and visit."""
    levels: tuple[Value, ...] = Field(min_length=2, max_length=MOST_STATES)
    """Every state, from low to high."""
    visit: str
    """The column of visit times, as a term: day, factor(day), spline(day) or cut(day, 7)."""
    baseline: str | None = None
    """The column of states at randomization. Without it they are read from the rows at `baseline_visit`."""
    baseline_visit: float = 0
    """The time of randomization. Follow-up is the visits after it."""
    visits: Several[float] | None = Field(default=None, min_length=1, max_length=MOST_VISITS)
    """The scheduled visits. Defaults to those that a fifth or more of the patients in follow-up attended."""
    absorbing: Several[Value] = ()
    """States that nobody leaves, such as death."""
    state_sets: dict[Name, Several[Value]] = Field(default_factory=dict, max_length=20)
    """Named sets of states in which to count time. Page one quotes the first, or else the best state."""
    unit: str = Field(default="", max_length=30)
    """The unit of `visit`, such as "days". Time in a state is then given in it, as well as in visits."""
    vary: Several[Variation] = ()
    """Effects to set free: the treatment's over visits or over cuts, and the visit's over cuts."""

    @property
    def main(self) -> Measure:
        return TRANSITION_ODDS_RATIO

    @property
    def time_unit(self) -> str:
        return self.unit

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(map(spelled, self.levels))

    @property
    def absorbs(self) -> Bools:
        """For each level, whether it is absorbing. One more item serves for -1, the unknown state."""
        return np.isin(np.arange(len(self.levels) + 1), self.places(self.absorbing))

    @property
    def sets(self) -> dict[str, list[int]]:
        """Each level alone, then the `state_sets`."""
        named = {name: self.places(states) for name, states in self.state_sets.items()}
        return {name: [k] for k, name in enumerate(self.names)} | named

    @property
    def headline(self) -> str:
        """The set of states that page one quotes."""
        return next(iter(self.state_sets), self.names[0 if self.better == "lower" else -1])

    @property
    def remarks(self) -> list[str]:
        """For the methods section."""
        absorbing = ", ".join(f"“{self.names[k]}”" for k in self.places(self.absorbing))
        freed = ", and ".join(text for name, text in _FREED.items() if name in self.vary)
        return [
            f"The previous state is categorical, and the visit enters as “{self.visit}”.",
            "A transition is a pair of consecutive scheduled visits that were both observed"
            + (f", up to an absorbing state ({absorbing})." if absorbing else "."),
            "State occupancy is the probability of each state, from the model with any adjustment, "
            "averaged over all patients of both arms who have a baseline.",
            *[f"In that model {freed}. The primary effect keeps one odds ratio for treatment."] * bool(freed),
            "Time in a state adds up its occupancy over the visits"
            + (", each standing for the time since the one before." if self.unit else "."),
            "Their intervals are by the delta method, with baseline states and covariates held fixed.",
        ]

    def places(self, states: Several[Value]) -> list[int]:
        """Where some states stand among the levels."""
        for name in map(spelled, states):
            if name not in self.names:
                raise InputError(f'"{name}" is not among the `levels`. {nearest(name, self.names)}')
        return sorted({self.names.index(spelled(state)) for state in states})

    def end_of(self, places: Sequence[int]) -> Literal["low", "high"] | None:
        """The end of the scale from which some states run unbroken, if there is one."""
        if max(places) == len(places) - 1:
            return "low"
        return "high" if min(places) == len(self.levels) - len(places) else None

    def faults(self) -> Iterator[str]:
        yield from super().faults()
        yield from level_faults(self.levels)
        yield from (unsound := list(self._set_faults()))
        for name in self.state_sets.keys() & self.names:
            yield f'state_sets: "{name}" is already the name of a level. Give the set another.'
        if self.visits and min(self.visits) <= self.baseline_visit:
            yield f"`visits` are those after `baseline_visit`, {self.baseline_visit:g}. Remove the others."
        if isinstance(self.margin, Margin) and self.margin.measure.endswith("difference") and not unsound:
            yield from self._margin_faults(self.margin)

    def _set_faults(self) -> Iterator[str]:
        sets = {f'state_sets "{name}"': states for name, states in self.state_sets.items()}
        for key, states in ({"absorbing": self.absorbing} | sets).items():
            try:
                if len(self.places(states)) == len(self.levels) or (key in sets and not states):
                    yield f"{key}: list some of the `levels`, but not all."
            except InputError as error:
                yield f"{key}: {error}"

    def _margin_faults(self, margin: Margin) -> Iterator[str]:
        """Only states at one end of the scale are plainly good or bad."""
        if margin.level is None:
            yield "a `margin` on occupancy or on time in a state needs its `level`. Name a state or a set."
            return
        name = spelled(margin.level)
        if name not in self.sets:
            yield f'margin: "{name}" is not among the `levels` or `state_sets`. {nearest(name, self.sets)}'
        elif not self.end_of(self.sets[name]):
            yield (
                f'margin: less of "{name}" could mean better states or worse, so it has no side of harm. '
                "Name the lowest or the highest state, or one of `state_sets` that runs unbroken from either."
            )

    def read(self, table: Table) -> Outcome:
        raise InputError(
            f'"{self.name}" has a row per patient and visit. Name the patients\' column in `id`.'
        )

    def load(self, records: Table, patients: Table, id: str | None) -> tuple[Table, Outcome]:
        if id is None:
            return super().load(records, patients, id)
        visits = read_visits(self, records, patients, id)
        require_small(visits.schedule.term, len(self.levels), self.vary)
        histories = Histories(self, *visits)
        if "absorbing" not in self.given and (ends := histories.dead_ends()):
            raise InputError(
                f"No patient has a record after {quoted(ends, 4)}, which the model would take for missed "
                "visits. List it under `absorbing`, or write absorbing = [] if patients can leave it."
            )
        return patients, histories
