"""Drafts the parts of a drafted plan that CDISC ADaM's standard names settle."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from betweenarms.data import visit_drafts
from betweenarms.data.files import READERS
from betweenarms.data.limits import MOST_VISITS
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


def is_adtte(file: Roles) -> bool:
    """Say whether the data have the columns of ADaM's file of times to events."""
    return {"USUBJID", "PARAMCD", "AVAL", "CNSR"} <= file.columns.keys()


def is_by_visit(file: Roles) -> bool:
    """Say whether the data have ADaM's row for each patient, parameter and visit."""
    return {"USUBJID", "PARAMCD", "AVAL", "AVISIT"} <= file.columns.keys() and not is_adtte(file)


def is_adae(file: Roles) -> bool:
    """Say whether the data have the columns of ADaM's file of adverse events."""
    return {"USUBJID", "AEDECOD"} <= file.columns.keys()


def beside(path: Path, wanted: str) -> Path | None:
    """Find another ADaM file in the same folder, named and stored like this one if there is a choice."""
    stem = path.stem.lower()
    stems = {wanted, re.sub("adsl|adtte|adae", wanted, stem)} - {stem}
    candidates = [
        other
        for other in path.parent.iterdir()
        if other.stem.lower() in stems and other.suffix.lower() in READERS
    ]
    return min(
        candidates,
        key=lambda other: (other.suffix != path.suffix, -len(other.stem), other.name),
        default=None,
    )


def _parameters(file: Roles) -> Iterator[tuple[str, str, Roles]]:
    """Yield each parameter's code, a name that no other has, and its rows."""
    names = set()
    for code in file.dataset.column("PARAMCD", "where").factor.levels:
        rows = file.where({"PARAMCD": code})
        name = _constant(rows, "PARAM") or code
        yield code, f"{name} ({code})" if name in names else name, rows
        names.add(name)


def measurements(visits: Roles, source: list[str]) -> Iterator[str]:
    """Draft an endpoint for each of the first parameters: a mixed model, if it has several later visits."""
    for code, name, rows in islice(_parameters(visits), MOST_LISTED):
        choices, derived = _levels(rows.where(analysed(rows)), "AVISIT"), _levels(rows, "DTYPE")
        is_repeated = 2 <= len(visit_drafts.follow_up(choices)) <= MOST_VISITS
        yield from (*heading(name, visit_drafts.KIND if is_repeated else "continuous"), *source)
        if is_repeated:
            if derived:
                yield f"# The model needs no imputed rows, so those by {listed(derived)} are left out."
            yield setting("where", {"PARAMCD": code, **analysed(rows), **({"DTYPE": ""} if derived else {})})
            yield from (setting("visit", "AVISIT"), visit_drafts.offer_visits(choices))
        else:
            where = {"PARAMCD": code, "AVISIT": choices[-1] if choices else "", **analysed(rows)}
            yield offer("where", where, "the visit", choices)
            if derived:
                yield f'# To leave out the rows derived by {listed(derived)}, add DTYPE = "" to `where`.'
        yield setting("outcome", "AVAL")
        if "BASE" in rows.columns and rows.dataset.frame["BASE"].notna().any():
            yield setting("baseline", "BASE")
        elif is_repeated and any(map(visit_drafts.is_baseline, choices)):
            yield setting("baseline", "AVAL")
        yield offer("better", "lower", "which way is good for the patient", ["lower", "higher"])


def endpoints(events: Roles, source: list[str]) -> Iterator[str]:
    """Draft a time-to-event endpoint for each parameter."""
    for code, name, rows in _parameters(events):
        yield from (*heading(name, "time-to-event"), *source)
        yield setting("where", {"PARAMCD": code, **analysed(rows)})
        yield setting("time", "AVAL")
        yield setting("censored", "CNSR") + "  # As ADaM defines it: 0 is the event."
        yield unit_in(f"{_constant(rows, 'AVALU')} {name}")
        yield better_hazard()


def analysed(rows: Roles) -> dict[str, Value]:
    """Return the rule that keeps the records flagged for analysis, if any are."""
    return {"ANL01FL": "Y"} if "Y" in _levels(rows, "ANL01FL") else {}


def flow(patients: Roles) -> Iterator[str]:
    """Draft the table that describes the flow of patients."""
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
    """Draft the table of harms, with the safety population if the data flag one."""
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
    """Return a column's levels, or none if it is absent or cannot be read."""
    with suppress(InputError):
        return rows.dataset.column(name, "").factor.levels
    return ()


def _constant(rows: Roles, name: str) -> str:
    """Return a column's value if it has only one, and otherwise nothing."""
    levels = _levels(rows, name)
    return levels[0] if len(levels) == 1 else ""
