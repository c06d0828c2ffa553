"""A table of data that knows where it came from."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from betweenarms.arrays import Bools, Ints
from betweenarms.data.column import Column
from betweenarms.data.conventions import heads_totals
from betweenarms.data.distinct import Distinct
from betweenarms.data.levels import Levels, as_planned
from betweenarms.data.notes import Notes
from betweenarms.data.spelling import spelled
from betweenarms.errors import Faults, InputError, nearest, quoted
from betweenarms.spec import Value

Rule = Mapping[str, Sequence[Value]]
"""Columns, each with the values that a row may have."""


@dataclass(frozen=True, eq=False)
class Table:
    frame: pd.DataFrame
    """The cells as the source has them, indexed by each row's number there. `column` decodes them."""
    source: str
    """What messages call it."""
    labels: Mapping[str, str] = field(default_factory=dict)
    checksum: str = ""
    """SHA-256 of the file, or of the frame's values."""
    notes: Mapping[str, Notes] = field(default_factory=dict, repr=False)
    _columns: dict[str, Column] = field(default_factory=dict, init=False, repr=False)

    def __len__(self) -> int:
        return len(self.frame)

    def column(self, name: str, key: str, *, unseal: bool = False) -> Column:
        """The column that the plan's `key` names."""
        notes = self.notes_on(name)
        if fault := notes.fault or ("" if unseal else notes.seal):
            raise InputError(f"{key}: {fault}")
        if name not in self.frame.columns:
            raise InputError(
                f'{key}: {self.source} has no column "{name}". {nearest(name, self.frame.columns)}'
            )
        if name not in self._columns:
            source, cells = self.source, self.frame[name]
            if notes.origin:
                source, rows = notes.origin
                cells = cells.set_axis(pd.Index(rows.loc[cells.index]))
            self._columns[name] = Column(name, self.labels.get(name, name), source, cells, notes)
        return self._columns[name]

    def notes_on(self, name: str) -> Notes:
        return self.notes.get(name) or Notes()

    def labelled(self, labels: Mapping[str, str]) -> "Table":
        return replace(self, labels={**self.labels, **labels})

    def ordered(self, levels: Mapping[str, Levels]) -> "Table":
        """With some columns' levels in a given order, and perhaps renamed."""
        notes = {name: as_planned(self.notes_on(name), own) for name, own in levels.items()}
        return replace(self, notes={**self.notes, **notes})

    def noting(self, names: Iterable[str], **changes: Any) -> "Table":
        """With the same changes to the notes on some columns."""
        notes = {name: replace(self.notes_on(name), **changes) for name in names}
        return replace(self, notes={**self.notes, **notes})

    def matching(self, rule: Rule, key: str, *, unseal: bool = False) -> Bools:
        kept = np.ones(len(self), bool)
        for name, values in rule.items():
            kept &= self.column(name, key, unseal=unseal).among(values)
        return kept

    def filtered(self, rows: Bools) -> "Table":
        return self if rows.all() else replace(self, frame=self.frame[rows])

    def require_one_row_each(self, id: str) -> None:
        column = self.column(id, "id")
        if not column.identifiers.is_unique:
            repeated = column.identifiers.duplicated(keep=False)
            remedy = (
                self._choice_of_rows(id, repeated) or "Remove the repeats, or choose among them with `where`."
            )
            column.refuse(repeated, f"a patient may have only one row. {remedy}")

    def require_no_totals(self) -> None:
        """A spreadsheet's last row may sum up the others: it starts with a word of its own, and has gaps."""
        for row, cells in self.frame.tail(1).iterrows():
            filled = {str(name): text for name, cell in cells.dropna().items() if (text := spelled(cell))}
            name, text = next(iter(filled.items()), ("", ""))
            if (
                heads_totals(text)
                and len(filled) < len(cells)
                and self.frame[name].eq(cells[name]).sum() == 1
            ):
                raise InputError(
                    f'Row {row} of {self.source} ("{text}") sums up the others, and is not a patient. '
                    "Delete it, or select the patients with `where`."
                )

    def per_patient(self, id: str) -> "Table":
        """Each patient's first row, with only the columns that are the same in all of that patient's rows."""
        patient = pd.factorize(self.column(id, "id").identifiers)[0]
        first = np.unique(patient, return_index=True)[1]
        varying = {}
        for name in self.frame.columns.drop(id):
            kinds = Distinct.of(self.frame[name], self.notes_on(name)).kinds()
            if len(changed := np.flatnonzero(kinds != kinds[first][patient])):
                rows = self.frame.index[[first[patient[changed[0]]], changed[0]]]
                varying[name] = Notes(
                    fault=f'column "{name}" of {self.source} differs between rows {rows[0]} and {rows[1]}, '
                    "which are one patient's. Give it the same value in each, or choose rows with `where`."
                )
        frame = self.frame.iloc[first].drop(columns=list(varying))
        return replace(self, frame=frame, notes={**self.notes, **varying})

    def people_outside(self, kept: Bools, id: str | None, preferred: Bools) -> Bools:
        """One row of each person who has none among those kept. A row with no identifier is a person."""
        if id is None or kept.all():
            return ~kept
        person = Distinct.of(self.column(id, "id").cells, self.notes_on(id)).kinds()
        rows = np.flatnonzero((person >= 0) & ~np.isin(person, person[kept]))
        rows = rows[np.argsort(~preferred[rows], kind="stable")]
        outside = ~kept & (person < 0)
        outside[rows[~pd.Index(person[rows]).duplicated()]] = True
        return outside

    def concerning(self, people: "Table", id: str) -> Bools:
        """The rows that are about someone in `people`, which has a row for each."""
        named = Distinct.of(people.column(id, "id").cells, people.notes_on(id)).kinds() >= 0
        return self._matches(people.filtered(named), id) >= 0 if named.any() else np.zeros(len(self), bool)

    def places_in(self, patients: "Table", id: str) -> Ints:
        """For each row, its patient's place in `patients`. A patient may have any number of rows here."""
        patients.require_one_row_each(id)
        places = self._matches(patients, id)
        self._require_known(places >= 0, patients, id)
        return places

    def aligned_to(self, patients: "Table", id: str) -> "Table":
        """This table's rows in the order of `patients`, with their columns too where it lacks them."""
        self.require_one_row_each(id)
        patients.require_one_row_each(id)
        places = self._matches(patients, id)
        with Faults() as faults:
            with faults.noted():
                self._require_known(places >= 0, patients, id)
            with faults.noted():
                patients._require_known(np.isin(np.arange(len(patients)), places), self, id)
        frame = self.frame.iloc[np.argsort(places)]
        rest = patients.frame.drop(columns=frame.columns, errors="ignore").set_axis(frame.index)
        origin = (patients.source, pd.Series(patients.frame.index, frame.index))
        joined = {name: replace(patients.notes_on(name), origin=origin) for name in rest.columns}
        return replace(
            self,
            frame=pd.concat([frame, rest], axis=1),
            labels={**patients.labels, **self.labels},
            notes={**self.notes, **joined},
        )

    def _matches(self, patients: "Table", id: str) -> Ints:
        own, theirs = (table.column(id, "id").identifiers for table in (self, patients))
        if own.dtype != theirs.dtype:
            own, theirs = (
                pd.Index([spelled(one) for one in ids.tolist()], dtype=object) for ids in (own, theirs)
            )
        return theirs.get_indexer(own)

    def _require_known(self, known: Bools, other: "Table", id: str) -> None:
        self.column(id, "id").refuse(
            ~known,
            f"{other.source} lacks this patient, and nobody is left out silently. Add the patient there, "
            "with empty cells for what is not known, or correct the identifier.",
        )

    def _choice_of_rows(self, id: str, repeated: Bools) -> str:
        """The remedy where the table holds several parameters or visits, and one column tells them apart."""
        patients = pd.factorize(self.column(id, "id").identifiers)[0].astype(np.int64)
        # A few repeats are mistakes, which any column might tell apart by chance.
        others = list(self.frame.columns) if repeated.mean() > 0.5 else []
        for name in ("PARAMCD", *others):
            with suppress(InputError):
                factor = self.column(name, "where").categories
                pairs = pd.Index(patients * (len(factor.levels) + 1) + factor.codes)
                few = 1 < len(factor.levels) <= len(self) / 2
                if (few and pairs.is_unique) or (name == "PARAMCD" and len(factor.levels) > 1):
                    return (
                        f'Column "{name}" tells the rows apart. Choose one of {quoted(factor.levels, 30)} '
                        f'with `where`, as in where = {{ {name} = "{factor.levels[0]}" }}.'
                    )
        return ""
