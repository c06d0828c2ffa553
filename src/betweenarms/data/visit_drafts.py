"""Drafts an endpoint for a measurement at several visits, from a row or from a column for each."""

import re
from collections.abc import Iterator, Sequence

from betweenarms.data import roles
from betweenarms.data.conventions import BASELINE_VISITS
from betweenarms.data.limits import MOST_VISITS
from betweenarms.data.plan_lines import heading, listed, offer, setting
from betweenarms.data.roles import Roles, ranked
from betweenarms.data.spelling import natural, words

KIND = "longitudinal-continuous"
_BEFORE = ("baseline", "base", "bl", "pre")
_UNITS = {
    "days": ("day", "days", "d"),
    "weeks": ("week", "weeks", "wk", "w"),
    "months": ("month", "months", "mo", "m"),
    "years": ("year", "years", "yr"),
    None: ("visit", "v", "t", "time"),
}
_NOT_FOLLOW_UP = re.compile(r"screen|unscheduled|end of|endpoint|last|early|^-\d", re.IGNORECASE)


def is_baseline(visit: str) -> bool:
    """Say whether a visit is named as the one at randomization."""
    return any(pattern.search(visit) for pattern in BASELINE_VISITS)


def follow_up(visits: Sequence[str]) -> list[str]:
    """Return the visits that look scheduled and later than baseline, in their likely order."""
    return sorted((v for v in visits if not is_baseline(v) and not _NOT_FOLLOW_UP.search(v)), key=natural)


def offer_visits(visits: Sequence[str]) -> str:
    """Offer the visits to analyse."""
    return offer("visits", follow_up(visits), "the visits after baseline, in order. The last is primary")


def offer_better(outcome: str) -> str:
    """Offer the direction of benefit."""
    better = "higher" if ranked([outcome], roles.GOOD) else "lower"
    return offer("better", better, "which way is good for the patient", ["lower", "higher"])


def long(patients: Roles, outcome: str, visit: str, names: Sequence[str]) -> Iterator[str]:
    """Draft the endpoint of a file with a row for each patient and visit."""
    yield from heading(patients.columns[outcome].label, KIND)
    yield f"# The outcome is a guess. The columns that could be one: {listed(names)}"
    yield offer("outcome", outcome, "the outcome")
    yield setting("visit", visit)
    visits = patients.columns[visit].categories.levels
    if len(visits) > MOST_VISITS:
        yield f"# There may be {MOST_VISITS} scheduled visits. List them in `visits`, or name another column."
    elif visit not in patients.quantities:
        yield offer_visits(visits)
    columns = [
        name for name in patients.quantities if name != outcome and re.search("(?i)^bas|base|_bl$|pre$", name)
    ]
    for name in [outcome] if any(map(is_baseline, visits)) else columns[:1]:
        yield offer("baseline", name, "the measurement before treatment")
    yield offer_better(outcome)


def wide(patients: Roles) -> tuple[list[str], set[str]]:
    """Draft the endpoint of columns such as "pain_week_4" and "pain_week_8", and name those that it takes."""
    series: dict[tuple[str, ...], dict[int, str]] = {}
    for name in (name for name in patients.quantities if name not in patients.choices):
        numbers = [word for word in words(name)[1:] if word.isdecimal()]
        if numbers:
            stem = words(name)[1:]
            stem.pop(len(stem) - 1 - stem[::-1].index(numbers[-1]))
            series.setdefault(tuple(stem), {})[int(numbers[-1])] = name
    for key, columns in sorted(series.items(), key=lambda item: -len(item[1])):
        units = [unit for unit, spellings in _UNITS.items() if set(spellings) & set(key)]
        measured = [word for word in key if not any(word in spellings for spellings in _UNITS.values())]
        baseline = columns.pop(0, None) or _before(patients, measured)
        if 2 <= len(columns) <= MOST_VISITS and (units or baseline):
            name = " ".join(measured).capitalize() or "Primary outcome"
            table = {str(visit): columns[visit] for visit in sorted(columns)}
            lines = [
                *heading(name, KIND),
                offer("outcome", table, "each visit's column. The last is primary"),
            ]
            lines += [offer("baseline", baseline, "the measurement before treatment")] if baseline else []
            lines += [offer("visit_unit", unit, "the unit of the visits") for unit in units[:1] if unit]
            return [*lines, offer_better(name)], set(columns.values())
    return [], set()


def _before(patients: Roles, measured: Sequence[str]) -> str | None:
    """Find the column of the same measurement before treatment, as "pain_baseline" is."""
    for name in ranked(patients.quantities, _BEFORE):
        if [word for word in words(name)[1:] if word not in _BEFORE] in (list(measured), []):
            return name
    return None
