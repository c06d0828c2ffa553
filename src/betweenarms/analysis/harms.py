"""Patients with each adverse event, by the arm that they received."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from pydantic import Field

from betweenarms.analysis.accounts import arms_received, printable
from betweenarms.analysis.event_rows import empty_rows, require_one_treatment
from betweenarms.analysis.tabular import Tabular
from betweenarms.analysis.trial import Trial
from betweenarms.arrays import Bools, Ints
from betweenarms.data.dataset import Dataset
from betweenarms.endpoints.binary import RISK, RISK_DIFFERENCE, risk_difference
from betweenarms.endpoints.measures import Estimate, Measure
from betweenarms.errors import InputError, nearest
from betweenarms.spec import Name, Several, Spec, Value
from betweenarms.style.theme import Arm
from betweenarms.wording.phrase import Phrase, Text

ANY_EVENT = Phrase("harms.any_event")
NOT_CODED = Phrase("harms.not_coded")
MOST_EVENT_TERMS = 10_000

ASSESSED = Measure("patients_assessed_for_harms", Phrase("harms.measure.assessed"), "count")
AFFECTED = Measure("patients_with_harm", Phrase("harms.measure.affected"), "count")
NOT_COUNTED = Measure("patients_with_uncounted_harm", Phrase("harms.measure.not_counted"), "count")
HARM_RISK = replace(RISK, name="harm_risk")
HARM_DIFFERENCE = replace(RISK_DIFFERENCE, name="harm_risk_difference", method="", of=HARM_RISK)


@dataclass(frozen=True)
class Harm:
    """This is one adverse event, or any event of a group."""

    name: Text
    affected: tuple[int, ...]
    """The number of patients who had it at least once, in each arm."""
    terms: tuple["Harm", ...] = ()
    """A body system's events, the commonest first."""


@dataclass(frozen=True, eq=False)
class Safety(Tabular):
    """`Harms.of` returns this: the patients with each adverse event, in each arm."""

    plan: "Harms"
    arms: tuple[Arm, ...]
    patients: tuple[int, ...]
    """The number of patients assessed in each arm."""
    overall: tuple[Harm, ...]
    """Any event, and then any event of each of the plan's `kinds`."""
    groups: tuple[Harm, ...]
    """The body systems or, if the plan names none, the events. The commonest come first."""
    not_counted: int
    """How many patients have an event on file but are outside the population, or were not randomized."""
    level: float
    """The confidence level of the risk differences."""
    is_selection: bool
    """Whether the trial's `where` leaves out patients who were randomized, or may have been."""
    empty_rows: int
    """The number of rows that name a patient and no event."""

    def __repr__(self) -> str:
        affected = self.overall[0].affected
        return f"Safety(patients={self.patients}, with_any_event={affected}, terms={len(self.terms)})"

    @property
    def is_pooled(self) -> bool:
        """Whether all patients are counted as one arm, as in a blinded report."""
        return len(self.arms) == 1

    @property
    def terms(self) -> list[Harm]:
        """Every single event, without the body systems."""
        return [term for group in self.groups for term in group.terms or [group]]

    def risks(self, harm: Harm) -> list[float]:
        """Return the share of each arm who had an event. It is NaN for an arm with no patients."""
        return [n / total if total else np.nan for n, total in zip(harm.affected, self.patients, strict=True)]

    def difference(self, harm: Harm, arm: Arm) -> Estimate:
        """Return the risk in a treatment arm minus that in control, with Newcombe's interval."""
        counts = [(harm.affected[k], self.patients[k]) for k in (0, arm.place)]
        row = risk_difference(counts, self.level) if all(total for _, total in counts) else Estimate(RISK)
        return replace(row, measure=HARM_DIFFERENCE, treatment=arm.name)

    def is_common(self, harm: Harm) -> bool:
        """Say whether an event's risk reaches the plan's `threshold` in some arm."""
        return any(risk >= self.plan.threshold for risk in self.risks(harm))

    def rows(self, wanted: Callable[[Harm], bool] = lambda _: True) -> list[Estimate]:
        rows = [ASSESSED.row(n, arm=arm.name) for arm, n in zip(self.arms, self.patients, strict=True)]
        rows += [NOT_COUNTED.row(self.not_counted), *self._rows(self.overall[0])]
        rows += [row for kind in self.overall[1:] for row in self._rows(kind, analysis=str(kind.name))]
        for group in filter(wanted, self.groups):
            rows += self._rows(group, **{"variable" if group.terms else "level": str(group.name)})
            for term in filter(wanted, group.terms):
                rows += self._rows(term, variable=str(group.name), level=str(term.name))
        return [replace(row, population=self.plan.population) for row in rows]

    def _rows(self, harm: Harm, **keys: Any) -> Iterator[Estimate]:
        for arm, affected, risk in zip(self.arms, harm.affected, self.risks(harm), strict=True):
            yield AFFECTED.row(affected, arm=arm.name, **keys)
            yield HARM_RISK.row(risk, arm=arm.name, **keys)
        yield from (replace(self.difference(harm, arm), **keys) for arm in self.arms[1:])


class Harms(Spec):
    """Adverse events, from a table with a row for each. In a plan it is the `[harms]` table.

    It needs that table as `data`, and its column of events as `term`. The trial must have an `id`.

    Examples
    --------
    >>> plan = Harms("adae.csv", term="AEDECOD", system="AEBODSYS", kinds={"Serious": {"AESER": "Y"}})
    """

    data: Path | Any = Field(kw_only=False)
    """The file or frame of events, joined to the trial's data by `id`."""
    sheet: str | None = None
    """The sheet, if that file is a workbook."""
    encoding: str | None = None
    """That file's encoding, such as "windows-1250", if it is text and is not read right unaided."""
    where: dict[str, Several[Value]] = Field(default_factory=dict)
    """Which rows to count, such as the treatment-emergent ones."""
    term: str
    """The column of coded names of events."""
    system: str | None = None
    """The column of body systems, by which events are grouped."""
    received: str | None = None
    """The trial's column of the arm that each patient received. Defaults to the arm allocated."""
    population: str | None = None
    """The name of the trial's population that is assessed for harms. Defaults to all randomized patients."""
    kinds: dict[Name, dict[str, Several[Value]]] = Field(default_factory=dict, max_length=30)
    """Further "any event" rows, such as serious events: each maps columns to a value or a list of values."""
    threshold: float = Field(default=0.05, ge=0, le=1)
    """The figure shows events with at least this risk in some arm, and counts the rest. The table has all."""

    def of(self, trial: Trial) -> Safety:
        """Count the patients with each event.

        Parameters
        ----------
        trial : Trial
            The trial to whose patients the events are joined.

        Returns
        -------
        Safety
            The counts and risk differences, which `betweenarms.harms` draws and `table()` lists.

        Examples
        --------
        >>> Harms(events, term="term").of(trial).overall[0].affected  # doctest: +SKIP
        """
        if trial.id is None:
            raise InputError("harms: events are joined to patients by `id`. Name that column.")
        file = self._file(trial, trial.id)
        chosen = file.matching(self.where, "harms.where", may_be_none=True)
        empty = empty_rows(trial, file, self.term, chosen)
        chosen &= ~empty
        strangers = chosen & file.concerning(trial.left_out[0], trial.id)
        chosen &= ~strangers
        events = file.filtered(chosen)
        patient = events.places_in(trial.patients, trial.id)
        assessed = self._assessed(trial)
        arm = self._arms(trial, assessed)
        require_one_treatment(trial, events, patient, self.term, self.received, arm >= 0)
        count = _Counter(patient, arm, len(trial.arms))
        kinds = [
            (name, file.matching(rule, "harms.kinds", may_be_none=True)[chosen])
            for name, rule in self.kinds.items()
        ]
        overall = [count.any(ANY_EVENT, chosen[chosen]), *(count.any(name, rows) for name, rows in kinds)]
        outside = len(np.unique(patient[~assessed[patient]]))
        return Safety(
            self,
            trial.arms,
            tuple(np.bincount(arm[arm >= 0], minlength=len(trial.arms)).tolist()),
            tuple(overall),
            self._groups(trial, events, count),
            outside + file.filtered(strangers).column(trial.id, "id").identifiers.nunique(),
            trial.level,
            trial.is_selection,
            int(empty.sum()),
        )

    def _file(self, trial: Trial, id: str) -> Dataset:
        """Read the rows of events. Before the first event, a file may have none, nor even its columns."""
        file = trial.read(self.data, self.sheet, self.encoding)
        if len(file.frame.columns):
            return file
        rules = (self.where, *self.kinds.values())
        names = [id, self.term, self.system or id, *(name for rule in rules for name in rule)]
        return replace(file, frame=pd.DataFrame(columns=list(dict.fromkeys(names))))

    def _assessed(self, trial: Trial) -> Bools:
        if self.population is None:
            return np.ones(len(trial.patients), bool)
        if self.population not in trial.populations:
            raise InputError(
                f'harms.population: "{self.population}" is not among the trial\'s `populations`. '
                + nearest(self.population, trial.populations)
            )
        return trial.patients.matching(trial.populations[self.population], "harms.population")

    def _arms(self, trial: Trial, assessed: Bools) -> Ints:
        """Return each patient's place among the arms, or -1 for one who is not assessed in any of them."""
        if self.received is None or trial.blinded:
            return np.where(assessed, trial.allocation, -1)
        received, treated = arms_received(trial, self.received, "harms.received", assessed)
        trial.patients.column(self.received, "harms.received", unseal=True).refuse(
            assessed & ~treated,
            "each patient assessed for harms needs the arm received. Fill it in, or name as "
            "`population` those who were treated.",
        )
        return np.where(assessed, received, -1)

    def _groups(self, trial: Trial, events: Dataset, count: "_Counter") -> tuple[Harm, ...]:
        terms, names = printable(trial, events, self.term, "harms.term", NOT_CODED, MOST_EVENT_TERMS)
        if self.system is None:
            return _commonest([Harm(names[k], affected) for k, affected in count.by_code(terms).items()])
        systems, headings = printable(trial, events, self.system, "harms.system", NOT_CODED)
        members: dict[int, list[Harm]] = {}
        for pair, affected in count.by_code(systems * len(names) + terms).items():
            members.setdefault(pair // len(names), []).append(Harm(names[pair % len(names)], affected))
        return _commonest(
            [Harm(headings[k], n, _commonest(members[k])) for k, n in count.by_code(systems).items()]
        )


@dataclass(frozen=True)
class _Counter:
    """This counts each patient once, however often the event recurs."""

    patient: Ints
    """The patient who had each event."""
    arm: Ints
    """The arm of each patient."""
    arms: int

    def by_code(self, codes: Ints) -> dict[int, tuple[int, ...]]:
        """Count the patients in each arm, for every code that an assessed patient has. -1 is no code."""
        kept = (codes >= 0) & (self.arm[self.patient] >= 0)
        pairs = np.unique(codes[kept].astype(np.int64) * len(self.arm) + self.patient[kept])
        present, line = np.unique(pairs // len(self.arm), return_inverse=True)
        cells = line * self.arms + self.arm[pairs % len(self.arm)]
        counts = np.bincount(cells, minlength=len(present) * self.arms).reshape(-1, self.arms)
        return dict(zip(present.tolist(), map(tuple, counts.tolist()), strict=True))

    def any(self, name: Text, events: Bools) -> Harm:
        return Harm(name, self.by_code(np.where(events, 0, -1)).get(0, (0,) * self.arms))


def _commonest(harms: list[Harm]) -> tuple[Harm, ...]:
    """Order events by all arms together, so that the order says nothing of the comparison."""
    return tuple(sorted(harms, key=lambda harm: (-sum(harm.affected), str(harm.name))))
