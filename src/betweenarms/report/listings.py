"""Authors' tables that list patients, which no report may hold."""

import re
from collections.abc import Sequence

import pandas as pd

from betweenarms.analysis.trial import Trial
from betweenarms.data import numerals
from betweenarms.data.conventions import names_patient
from betweenarms.errors import InputError
from betweenarms.style.numbers import could_be_years
from betweenarms.tables.printed import PrintedTable

_COINCIDENCE = 0.001


def require_summaries(table: PrintedTable, trial: Trial | None) -> None:
    """Refuse a table that has a row for each patient, or a column of their identifiers."""
    rule = "A report holds only summaries."
    if trial and len(table.lines) == len(trial.patients):
        raise InputError(f"its table has a row per patient. {rule} Remove the table.")
    for heading, cells in table.columns:
        if _is_headed_as_identifiers(heading, cells) or (trial and _identifies(trial, heading, cells)):
            raise InputError(
                f'its table has a row per patient, as the identifiers under "{heading}" show. {rule} '
                "Count the patients instead or, if the column means something else, rename it."
            )


def columns_headed(trial: Trial, heading: str) -> list[str]:
    """Return the columns of the trial's data that have this name or label."""
    names, labels = trial.file.frame.columns, trial.file.labels
    return [
        name for name in names if heading.casefold() in (name.casefold(), labels.get(name, name).casefold())
    ]


def _is_headed_as_identifiers(heading: str, cells: Sequence[str]) -> bool:
    joined = re.sub(r"\W", "", heading)  # As in "Patient no." and "Subject #".
    return names_patient(joined) and all(re.search(r"\d", cell) for cell in cells)


def _identifies(trial: Trial, heading: str, cells: Sequence[str]) -> bool:
    names, frame = columns_headed(trial, heading), trial.patients.frame
    is_id = trial.id is not None and trial.file.header(trial.id) in names
    if is_id or any(_singles_out(frame[name], cells) for name in names if name in frame):
        return True
    if trial.id is None:
        return False
    identifiers = pd.Series(trial.patients.column(trial.id, "id").identifiers)
    if identifiers.isin([cell for cell in cells if not cell.isdigit()]).any():
        return True
    return not names and all(map(str.isdecimal, cells)) and _beyond_coincidence(identifiers, cells)


def _singles_out(column: "pd.Series[str]", cells: Sequence[str]) -> bool:
    """Say whether each cell is one patient's value, in a column where no two patients are alike."""
    matches = column.isin([*cells, *map(numerals.number, cells)]) & column.notna()
    return bool(matches.sum() >= len(set(cells)) and column.is_unique)


def _beyond_coincidence(identifiers: "pd.Series[str]", cells: Sequence[str]) -> bool:
    """A count can equal a patient's number. But where those are sparse, several counts will not all do so."""
    known, numbers = pd.to_numeric(identifiers, errors="coerce"), {float(cell) for cell in cells}
    if could_be_years(numbers) or known.isin(numbers).sum() < len(numbers):
        return False
    density = min(len(known) / (known.max() + 1), 1)
    return bool(density ** len(numbers) < _COINCIDENCE)
