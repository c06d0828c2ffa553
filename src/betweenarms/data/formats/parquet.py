"""Reads Parquet files."""

import pyarrow as pa
from pyarrow.parquet import ParquetFile

from betweenarms.data.dataset import Dataset
from betweenarms.data.formats.frames import from_arrow, typed_table
from betweenarms.data.limits import MOST_CELLS, require_within


def read(content: bytes, source: str) -> Dataset:
    file = ParquetFile(pa.BufferReader(content))
    require_within(file.metadata.num_rows * file.metadata.num_columns, MOST_CELLS, "cells", source)
    table = file.read()
    # Only a categorical of text comes back as one. pandas lists the others in the file's metadata.
    described = (table.schema.pandas_metadata or {}).get("columns", ())
    categorical = {column.get("field_name") for column in described if column["pandas_type"] == "categorical"}
    columns = [
        (name, cells.astype("category") if name in categorical else cells)
        for name, cells in from_arrow(table)
    ]
    labels = [(field.metadata or {}).get(b"label", b"").decode() for field in table.schema]
    return typed_table(columns, source, labels)
