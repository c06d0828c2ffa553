"""Reads SAS, Stata and SPSS files, with their variable and value labels."""

import io
import re
from collections.abc import Iterable
from itertools import chain
from pathlib import PurePath
from typing import Any

import pyreadstat

from betweenarms.data.dataset import Dataset
from betweenarms.data.formats import typed_dates
from betweenarms.data.formats.frames import numbered
from betweenarms.data.formats.layout import assembled
from betweenarms.data.limits import MOST_CELLS, require_within
from betweenarms.data.notes import Notes
from betweenarms.data.spelling import spelled
from betweenarms.encoding import decoded
from betweenarms.errors import InputError, quoted

_BYTE_FOR_BYTE = "ISO-8859-1"
_READERS: dict[str, Any] = {
    ".xpt": (pyreadstat.read_xport, typed_dates.SAS),
    ".sas7bdat": (pyreadstat.read_sas7bdat, typed_dates.SAS),
    ".dta": (pyreadstat.read_dta, typed_dates.STATA),
    ".sav": (pyreadstat.read_sav, typed_dates.SPSS),
    ".zsav": (pyreadstat.read_sav, typed_dates.SPSS),
}
_DATA_SET_NAME = re.compile(rb"HEADER RECORD\*{7}DSC(?:RPTR|PTV8) ?HEADER RECORD.{39}SAS {5}(\w{0,8})")


def read(content: bytes, source: str, encoding: str | None = None) -> Dataset:
    ending = PurePath(source).suffix.lower()
    reader, clocks = _READERS[ending]
    if ending == ".xpt":
        _require_one_data_set(content, source)
    is_recorded = _records_encoding(content, ending)
    if is_recorded and encoding is not None:
        raise InputError(f'encoding: "{encoding}" is named, but {source} records its own. Remove the key.')
    options = {"encoding": None if is_recorded else _BYTE_FOR_BYTE, "disable_datetime_conversion": True}
    _, about = reader(io.BytesIO(content), metadataonly=True, **options)
    require_within((about.number_rows or 0) * about.number_columns, MOST_CELLS, "cells", source)
    frame, about = reader(io.BytesIO(content), **options)

    text_columns = [name for name, kind in about.readstat_variable_types.items() if kind == "string"]
    value_labels = about.variable_value_labels
    stored = chain(
        frame.columns,
        about.column_labels,
        *(labels.values() for labels in value_labels.values()),
        *(frame[name].unique() for name in text_columns),
    )
    texts = {} if is_recorded else _decodings(stored, source, encoding)
    for name in text_columns if texts else ():
        frame[name] = [texts.get(cell, cell) for cell in frame[name].tolist()]
    notes = [
        Notes(
            value_labels={
                spelled(code): spelled(texts.get(label, label))
                for code, label in value_labels.get(name, {}).items()
            },
            is_text=name in text_columns,
        )
        for name in frame.columns
    ]
    columns = [
        typed_dates.converted(cells, about.original_variable_types.get(name), clocks)
        for name, cells in frame.items()
    ]
    names = [texts.get(name, name) for name in frame.columns]
    labels = [texts.get(label, label) for label in about.column_labels]
    return assembled(numbered(columns), names, source, notes, labels)


def _records_encoding(content: bytes, ending: str) -> bool:
    """Say whether a file records its encoding. Transport files and those of Stata 13 or earlier do not."""
    if ending == ".dta":
        return content.startswith(b"<stata_dta>") and b"<release>117" not in content[:50]
    return ending != ".xpt"


def _decodings(stored: Iterable[object], source: str, encoding: str | None) -> dict[str, str]:
    """Map each text that was taken out byte for byte, and is not plain ASCII, to the text that was meant."""
    raw = {
        text: text.encode(_BYTE_FOR_BYTE) for text in stored if isinstance(text, str) and not text.isascii()
    }
    if raw or encoding is not None:
        encoding = decoded(b"".join(text + b"\n" for text in raw.values()) or b"\n", source, encoding)[1]
    return {text: decoded(content, source, encoding)[0] for text, content in raw.items()}


def _require_one_data_set(content: bytes, source: str) -> None:
    """Refuse a second data set, whose header and rows the reader would take for rows of the first."""
    names = [name.decode() for name in _DATA_SET_NAME.findall(content)]
    if len(names) > 1:
        raise InputError(
            f"{source} holds {len(names)} data sets, {quoted(names)}, and a file may hold only one. "
            "Export each to a transport file of its own."
        )
