"""A plan's file, read so that one fault hides as few others as possible."""

import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from betweenarms.analysis.harms import Harms
from betweenarms.analysis.trial import Setup, Trial
from betweenarms.endpoints.endpoint import Endpoint
from betweenarms.errors import ErrorCollector, InputError
from betweenarms.report.plan import Plan
from betweenarms.spec import read_text, read_toml

_PATHS = {
    "": ("data", "templates"),
    "endpoints": ("data",),
    "harms": ("data",),
    "sections": ("file", "table", "figure"),
}
_LISTS = ("endpoints", "assertions", "proportions", "sections")
_FOR_READING = (
    "data",
    "sheet",
    "encoding",
    "where",
    "missing",
    "real_values",
    "id",
    "baseline_row",
    "levels",
)


def read_plan(path: Path, faults: ErrorCollector) -> Plan:
    """The plan; or if it has faults, those of its keys and endpoints that have none."""
    keys = _with_paths(read_toml(path), path.parent)
    with faults.catch():
        plan = _validated(keys)
        if not (plan.endpoints or plan.extras or plan.baseline):
            raise InputError("The plan has nothing to report. Add an [[endpoints]] table.")
        return plan
    if isinstance(keys.get("endpoints"), list):
        keys["endpoints"] = [own for own in keys["endpoints"] if _is_valid("endpoints", [own])]
    return Plan(**{key: value for key, value in keys.items() if _is_valid(key, value)})


def read_trial(plan: Plan, faults: ErrorCollector) -> Trial | None:
    """The plan's trial; or if it has faults, as much of it as lets the endpoints' columns be checked."""
    keys = plan.part(Setup)
    with faults.catch():
        trial = Trial(**keys)
        if trial.real_values or any(isinstance(value, dict) for value in trial.missing):
            parts = [part for part in (*plan.endpoints, plan.harms) if isinstance(part, Endpoint | Harms)]
            files = (trial.read(part.data, part.sheet, part.encoding) for part in parts if part.data)
            trial.require_explained_columns(files)
        return trial
    with suppress(InputError):
        return Trial(**{key: keys[key] for key in _FOR_READING if key in keys}, blinded=True)
    return None


def unconfirmed(path: Path) -> list[str]:
    """Most faults of a drafted plan have one cause, which is worth naming."""
    keys = re.findall(r"(?m)^# (\w+) = .*# CONFIRM", read_text(path))
    remedy = "Correct each value if need be, and remove the # before it."
    return [f"{path.name} still has lines marked CONFIRM: {', '.join(keys)}. {remedy}"] if keys else []


def _validated(keys: dict[str, Any]) -> Plan:
    """Two slips of TOML itself are common, and the usual messages for them would not help."""
    for name in _LISTS:
        if isinstance(keys.get(name), dict):
            raise InputError(f"[{name}] needs double brackets, as there can be several. Write [[{name}]].")
    try:
        return Plan(**keys)
    except InputError as error:
        raise InputError(*map(_where_it_belongs, error.faults)) from None


def _where_it_belongs(fault: str) -> str:
    unknown = re.fullmatch(r'(.+: "(\w+)" is not a known key)\. .*', fault)
    if unknown and unknown[2] in Plan.model_fields:
        return f"{unknown[1]} there. It is the whole plan's, so move it to the top, above the first [table]."
    return fault


def _is_valid(key: str, value: Any) -> bool:
    with suppress(InputError):
        return bool(Plan(**{key: value}).given)
    return False


def _with_paths(keys: dict[str, Any], folder: Path) -> dict[str, Any]:
    for table, names in _PATHS.items():
        found = keys.get(table) if table else keys
        for own in found if isinstance(found, list) else [found]:
            if isinstance(own, dict):
                own |= {name: folder / own[name] for name in names if isinstance(own.get(name), str)}
    theme = keys.get("theme")
    holder, key = (theme, "base") if isinstance(theme, dict) else (keys, "theme")
    if str(holder.get(key)).endswith(".toml"):
        holder[key] = str(folder / holder[key])
    return keys
