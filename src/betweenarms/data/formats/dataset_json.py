"""Reads CDISC Dataset-JSON 1.0 and 1.1, and the latter's form with one row a line."""

import json
from typing import Any

import pandas as pd

from betweenarms.data.dataset import Dataset
from betweenarms.data.formats import typed_dates
from betweenarms.data.formats.frames import numbered
from betweenarms.data.formats.layout import assembled
from betweenarms.data.notes import Notes
from betweenarms.errors import InputError, quoted


def read(content: bytes, source: str) -> Dataset:
    if source.lower().endswith(".ndjson"):
        head, *rest = filter(bytes.strip, content.splitlines())
        document, lines = json.loads(head), json.loads(b"[%b]" % b",".join(rest))  # One call is far quicker.
    else:
        document, lines = json.loads(content), []
    match document:
        case {"columns": [{"name": _}, *_] as columns}:
            return _table(columns, document.get("rows", lines), document.get("records"), source)
        case {"clinicalData": {"itemGroupData": groups}} | {"referenceData": {"itemGroupData": groups}}:
            if len(groups) > 1:
                raise InputError(
                    f"{source} holds {len(groups)} data sets, {quoted(groups)}, and a file may hold only "
                    "one. Export each to a file of its own."
                )
            (group,) = groups.values()
            return _table(group["items"], group["itemData"], group.get("records"), source)
    raise InputError(
        f'{source} is not CDISC Dataset-JSON, which has "columns" and "rows". Save the data as CSV.'
    )


def _table(columns: list[dict[str, Any]], rows: list[list[Any]], stated: int | None, source: str) -> Dataset:
    if stated is not None and str(stated) != str(len(rows)):
        raise InputError(
            f"{source} has {len(rows):,} rows but says it has {stated}. Export it again, in full."
        )
    for number, row in enumerate(rows, 1):
        if not isinstance(row, list) or len(row) != len(columns):
            raise InputError(f"{source}, row {number}: it must list {len(columns)} values. Export it again.")
    frame = pd.DataFrame(rows, columns=range(len(columns)), dtype=object)
    # Version 1.0 holds a date as SAS's number for it, where 1.1 holds text.
    typed = [
        typed_dates.converted(frame[k].infer_objects(), column.get("displayFormat"), typed_dates.SAS)
        for k, column in enumerate(columns)
    ]
    return assembled(
        numbered(typed),
        [column["name"] for column in columns],
        source,
        [Notes(is_text=column.get("dataType", column.get("type")) == "string") for column in columns],
        [column.get("label") for column in columns],
    )
