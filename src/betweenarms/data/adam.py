"""The parts of a drafted plan that CDISC ADaM's standard names settle."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from betweenarms.data.files import READERS
from betweenarms.data.plan_lines import (
    MOST_LISTED,
    Written,
    better_hazard,
    heading,
    listed,
    offer,
    setting,
    unit_in,
)
from betweenarms.data.roles import Roles
from betweenarms.errors import InputError
from betweenarms.spec import Value

SAFETY = "Safety"


def is_adtte(table: Roles) -> bool:
    return {"USUBJID", "PARAMCD", "AVAL", "CNSR"} <= table.columns.keys()


def is_by_visit(table: Roles) -> bool:
    """Whether it has ADaM's row for each patient, parameter and visit."""
    return {"USUBJID", "PARAMCD", "AVAL", "AVISIT"} <= table.columns.keys() and not is_adtte(table)


def is_adae(table: Roles) -> bool:
    return {"USUBJID", "AEDECOD"} <= table.columns.keys()


def beside(path: Path, wanted: str) -> Path | None:
    """Another ADaM file in the same folder, named and stored like this one if there is a choice."""
    own = path.stem.lower()
    stems = {wanted, re.sub("adsl|adtte|adae", wanted, own)} - {own}
    found = [
        other
        for other in path.parent.iterdir()
        if other.stem.lower() in stems and other.suffix.lower() in READERS
    ]
    return min(
        found, key=lambda other: (other.suffix != path.suffix, -len(other.stem), other.name), default=None
    )


def _parameters(table: Roles) -> Iterator[tuple[str, str, Roles]]:
    """Each parameter's code, a name that no other has, and its rows."""
    names = set()
    for code in table.table.column("PARAMCD", "where").factor.levels:
        rows = table.where({"PARAMCD": code})
        name = _constant(rows, "PARAM") or code
        yield code, f"{name} ({code})" if name in names else name, rows
        names.add(name)


def measurements(visits: Roles, source: list[str]) -> Iterator[str]:
    """A continuous endpoint for each of the first parameters, at a visit that waits to be confirmed."""
    for code, name, rows in islice(_parameters(visits), MOST_LISTED):
        choices = _levels(rows, "AVISIT")
        where = {"PARAMCD": code, "AVISIT": choices[-1] if choices else "", **analysed(rows)}
        yield from (*heading(name, "continuous"), *source)
        yield offer("where", where, "the visit", choices)
        if imputed := _levels(rows, "DTYPE"):
            yield f'# To leave out the rows derived by {listed(imputed)}, add DTYPE = "" to `where`.'
        yield setting("outcome", "AVAL")
        if "BASE" in rows.columns and rows.table.frame["BASE"].notna().any():
            yield setting("baseline", "BASE")
        yield offer("better", "lower", "which way is good for the patient", ["lower", "higher"])


def endpoints(events: Roles, source: list[str]) -> Iterator[str]:
    for code, name, rows in _parameters(events):
        yield from (*heading(name, "time-to-event"), *source)
        yield setting("where", {"PARAMCD": code, **analysed(rows)})
        yield setting("time", "AVAL")
        yield setting("censored", "CNSR") + "  # As ADaM defines it: 0 is the event."
        yield unit_in(f"{_constant(rows, 'AVALU')} {name}")
        yield better_hazard()


def analysed(rows: Roles) -> dict[str, Value]:
    """The rule that keeps the records flagged for analysis, if any are."""
    return {"ANL01FL": "Y"} if "Y" in _levels(rows, "ANL01FL") else {}


def flow(patients: Roles) -> Iterator[str]:
    yield from ("", "[flow]")
    yield from _received(patients)
    if reasons := _levels(patients, "DCTREAS"):
        finished = [level for level in reasons if level.lower().startswith("complete")]
        departure: Written = {"reason": "DCTREAS", "unless": finished} if finished else "DCTREAS"
        yield offer("discontinued", departure, "why patients stopped the intervention")
    # These two say why patients left the study, which is not why they stopped the intervention.
    for name in [name for name in ("DCSREAS", "DCREASCD") if _levels(patients, name)][:1]:
        if lost := [level for level in _levels(patients, name) if "lost" in level.lower()]:
            yield offer("lost", {"where": {name: lost}}, "the patients who were lost to follow-up")


def harms(events: Roles, source: list[str], patients: Roles) -> Iterator[str]:
    yield from ("", "[harms]", *source)
    where: dict[str, Value] = {"TRTEMFL": "Y"} if "Y" in _levels(events, "TRTEMFL") else {}
    if len(_levels(events, "APERIOD")) > 1:
        yield "# Events of later periods are left out, since the arms are those of the first."
        where["APERIOD"] = 1
    if where := where | analysed(events):
        yield setting("where", where)
    yield setting("term", "AEDECOD")
    yield from [setting("system", name) for name in ("AEBODSYS", "AESOC") if _levels(events, name)][:1]
    yield from _received(patients)
    if {"Y", "N"} & {*_levels(events, "AESER")}:
        yield setting("kinds", {"Any serious event": {"AESER": "Y"}})
    if "Y" in _levels(patients, "SAFFL"):
        yield from (setting("population", SAFETY), "", "[populations]", setting(SAFETY, {"SAFFL": "Y"}))


def _received(patients: Roles) -> list[str]:
    return [setting("received", "TRT01A")] if _levels(patients, "TRT01A") else []


def _levels(rows: Roles, name: str) -> tuple[str, ...]:
    with suppress(InputError):
        return rows.table.column(name, "").factor.levels
    return ()


def _constant(rows: Roles, name: str) -> str:
    levels = _levels(rows, name)
    return levels[0] if len(levels) == 1 else ""
