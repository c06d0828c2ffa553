"""What a report was built from and with. It holds no folder and no time, so that builds can be compared."""

import hashlib
import json
import platform
from collections.abc import Iterator, Sequence
from importlib.metadata import version
from os import PathLike
from pathlib import Path
from typing import Any

from betweenarms.analysis.trial import Trial
from betweenarms.report.blinding import mark
from betweenarms.report.templates import files_in
from betweenarms.spec import Spec, read_toml

_LIBRARIES = ("betweenarms", "numpy", "scipy", "pandas", "matplotlib", "typst")
_FILE_KEYS = ("data", "table", "figure")
"""Keys that take a path as text, or else an object such as a data frame."""


def record(plan: Path | None, trial: Trial | None, parts: Sequence[Spec]) -> dict[str, Any]:
    return {
        "mark": mark(trial),
        "data_cut": trial.data_cut.isoformat() if trial and trial.data_cut else None,
        "versions": {name: version(name) for name in _LIBRARIES} | {"Python": platform.python_version()},
        "inputs": [
            {"name": name, "sha256": checksum}
            for name, checksum in dict.fromkeys(_inputs(plan, trial, parts))
        ],
    }


def paths(plan: Path | None, parts: Sequence[Spec]) -> list[Path]:
    """Every file and folder that a report is built from."""
    named = (_paths_in(key, source) for part in parts for key, source in part.given.items())
    return [*filter(None, [plan]), *(path for found in named for path in found)]


def _paths_in(key: str, source: object) -> list[Path]:
    if not (isinstance(source, PathLike) or (key in _FILE_KEYS and isinstance(source, str))):
        return []
    path = Path(source)
    return [path, *files_in(path)] if path.is_dir() else [path]


def _inputs(plan: Path | None, trial: Trial | None, parts: Sequence[Spec]) -> Iterator[tuple[str, str]]:
    if plan:
        yield _without_codes(plan) if trial and trial.codes else _of_file(plan)
    if trial:
        yield trial.file.source, trial.file.checksum
    for key, source in (item for part in parts for item in part.given.items()):
        if found := _paths_in(key, source):
            yield from (_of_file(path) for path in found if path.is_file())
        elif trial and key == "data" and source is not None:
            table = trial.read(source)
            yield table.source, table.checksum


def _without_codes(plan: Path) -> tuple[str, str]:
    """The file's own checksum would give the key to anyone who tried each way of coding the arms."""
    keys = {key: value for key, value in read_toml(plan).items() if key != "codes"}
    text = json.dumps(keys, default=str)
    return f"{plan.name} (its settings, without the codes)", hashlib.sha256(text.encode()).hexdigest()


def _of_file(path: Path) -> tuple[str, str]:
    with path.open("rb") as file:
        return path.name, hashlib.file_digest(file, "sha256").hexdigest()
