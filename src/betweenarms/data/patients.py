"""Turns a file's rows into its patients, each described as at randomization."""

from dataclasses import replace

import numpy as np
import pandas as pd

from betweenarms.arrays import Bools, Ints
from betweenarms.data.conventions import BASELINE_VISITS, names_patient, names_site, names_visit
from betweenarms.data.dataset import Dataset, Rule
from betweenarms.errors import InputError, quoted

_FEWEST_PATIENTS = 3  # A column "patient" with two values says what kind of patient.


def require_a_patient_per_row(dataset: Dataset) -> None:
    """Refuse data that show patients to repeat, since without `id` each row counts as a patient."""
    if "PARAMCD" in dataset and len(parameters := set(dataset.distinct("PARAMCD").texts) - {""}) > 1:
        raise InputError(
            f'{dataset.source} holds several parameters in column "PARAMCD", {quoted(sorted(parameters))}, '
            "so its rows are not patients. Name the patients' column as `id`, and choose a parameter with "
            "`where`."
        )
    people = {name: dataset.distinct(name).kinds() for name in filter(names_patient, dataset.frame.columns)}
    people = {name: kinds for name, kinds in people.items() if kinds.max() + 1 >= _FEWEST_PATIENTS}
    # Sites often number their patients from 1.
    sites = {
        name: dataset.distinct(name).kinds() for name in dataset.frame.columns if people and names_site(name)
    }
    repeats = {
        name: pd.DataFrame({name: kinds, **sites}).duplicated(keep=False).to_numpy() & (kinds >= 0)
        for name, kinds in people.items()
    }
    if repeats and all(rows.any() for rows in repeats.values()):
        name = next(iter(repeats))
        dataset.column(name, "id").refuse(
            repeats[name],
            f'patients repeat, and without `id` each row would count as one. Add id = "{name}" or, if these '
            "are different patients, name as `id` a column that tells them apart.",
        )


def per_patient(records: Dataset, id: str, baseline_row: Rule) -> Dataset:
    """Keep a row for each patient. A column that changes takes its value from the baseline row."""
    patient = pd.factorize(records.column(id, "id").identifiers)[0]
    id, first = records.header(id), np.unique(patient, return_index=True)[1]
    baseline = records.matching(baseline_row, "baseline_row") if baseline_row else _baseline(records)
    numbers, columns, notes = records.frame.index, {id: records.frame[id].iloc[first]}, {}
    for name in records.frame.columns.drop(id):
        kinds, noted = records.distinct(name).kinds(), records.notes_on(name)
        rows, clash = _only_value(kinds, patient, kinds >= 0)
        if clash:
            noted = replace(noted, varies=f"{_differs(records, name, clash)} Give it the same value in each.")
        if clash and baseline is not None:
            rows, clash = _only_value(kinds, patient, baseline & (kinds >= 0))
        if clash:
            remedy = "Say which row is the one at randomization, as in baseline_row = { visit = 1 }."
            notes[name] = replace(noted, fault=f"{_differs(records, name, clash)} {remedy}")
            continue
        columns[name] = records.cells_at(name, rows).set_axis(numbers[first])
        origin = pd.Series(numbers[np.where(rows < 0, first, rows)], numbers[first])
        notes[name] = replace(noted, origin=(records.source, origin))
    return replace(records, frame=pd.DataFrame(columns), notes={**records.notes, **notes})


def _only_value(kinds: Ints, patient: Ints, usable: Bools) -> tuple[Ints, list[int]]:
    """Return each patient's first usable row, or -1, and two rows of one patient that disagree, if any do."""
    rows, first = np.flatnonzero(usable), np.full(patient.max() + 1, len(kinds))
    np.minimum.at(first, patient[rows], rows)
    changed = rows[kinds[rows] != kinds[first[patient[rows]]]]
    clash = [first[patient[changed[0]]], changed[0]] if len(changed) else []
    return np.where(first < len(kinds), first, -1), clash


def _differs(records: Dataset, name: str, clash: list[int]) -> str:
    first, second = records.frame.index[clash]
    return f'column "{name}" of {records.source} differs between rows {first} and {second}, of one patient.'


def _baseline(records: Dataset) -> Bools | None:
    """Mark the rows that the file itself calls baseline. The order of the rows proves nothing."""
    if "ABLFL" in records and "Y" in (flag := records.distinct("ABLFL")).texts:
        return flag.spread([text == "Y" for text in flag.texts], False)
    visits = [records.distinct(name) for name in records.frame.columns if names_visit(name)]
    for pattern in BASELINE_VISITS:
        for visit in visits:
            names = [visit.notes.value_labels.get(text, text) for text in visit.texts]
            matches = [bool(pattern.search(name)) for name in names]
            if any(matches) and not all(matches):
                return visit.spread(matches, False)
    return None
