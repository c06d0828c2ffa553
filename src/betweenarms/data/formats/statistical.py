"""SAS, Stata and SPSS files, with their variable and value labels."""

import io
from itertools import chain
from pathlib import PurePath
from typing import Any

import pyreadstat

from betweenarms.data.formats.frames import numbered
from betweenarms.data.formats.layout import assembled
from betweenarms.data.limits import MOST_CELLS, require_within
from betweenarms.data.notes import Notes
from betweenarms.data.spelling import spelled
from betweenarms.data.table import Table
from betweenarms.encoding import decoded

_AS_STORED = "ISO-8859-1"
_READERS: dict[str, Any] = {
    ".xpt": pyreadstat.read_xport,
    ".sas7bdat": pyreadstat.read_sas7bdat,
    ".dta": pyreadstat.read_dta,
    ".sav": pyreadstat.read_sav,
    ".zsav": pyreadstat.read_sav,
}


def read(content: bytes, source: str, encoding: str | None = None) -> Table:
    ending = PurePath(source).suffix.lower()
    _, about = _READERS[ending](
        io.BytesIO(content), metadataonly=True, encoding=_AS_STORED if ending == ".xpt" else None
    )
    require_within((about.number_rows or 0) * about.number_columns, MOST_CELLS, "cells", source)
    frame, about = (
        _transport(content, source, encoding) if ending == ".xpt" else _READERS[ending](io.BytesIO(content))
    )
    notes = [
        Notes(
            value_labels={
                spelled(code): spelled(label)
                for code, label in about.variable_value_labels.get(name, {}).items()
            },
            is_text=about.readstat_variable_types[name] == "string",
        )
        for name in frame.columns
    ]
    cells = numbered([column for _, column in frame.items()])
    return assembled(cells, list(frame.columns), source, notes, about.column_labels)


def _transport(content: bytes, source: str, encoding: str | None) -> tuple[Any, Any]:
    """A transport file does not record its encoding, so its text is first taken out byte for byte."""
    frame, about = pyreadstat.read_xport(io.BytesIO(content), encoding=_AS_STORED)
    columns = [
        frame[name].unique() for name, kind in about.readstat_variable_types.items() if kind == "string"
    ]
    stored = "\n".join(text for text in chain(about.column_labels, *columns) if text and not text.isascii())
    if not stored:
        return frame, about
    encoding = decoded(stored.encode(_AS_STORED), source, encoding)[1].replace("_", "-")
    frame, about = pyreadstat.read_xport(io.BytesIO(content), encoding=encoding)
    return frame, about
