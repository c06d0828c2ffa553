import datetime
import json
import zipfile

import numpy as np
import pandas as pd
import polars as pl
import pyreadstat
import pytest
import xlsxwriter
from numpy.testing import assert_array_equal

from betweenarms.data.events import read_events
from betweenarms.data.files import read
from betweenarms.errors import InputError

DAY = datetime.date(2020, 2, 1)
CELLS = {"id": ["007", "7", "8"], "arm": ["B", "Zoë", "B"], "x": [1.5, None, 3.0], "day": [DAY, DAY, None]}
ROWS = [list(row) for row in zip(*CELLS.values(), strict=True)]


def assert_cells(table):
    assert table.column("id", "").identifiers.tolist() == CELLS["id"]
    assert table.column("arm", "").factor.levels == ("B", "Zoë")
    assert_array_equal(table.column("x", "").numbers, [1.5, np.nan, 3])
    assert_array_equal(table.column("day", "").days, [18293, 18293, np.nan])


def workbook(path, **sheets):
    with xlsxwriter.Workbook(path, {"default_date_format": "dd/mm/yy"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for k, row in enumerate(rows):
                sheet.write_row(k, 1, row)
    return path


def test_excel(tmp_path):
    table = read(workbook(tmp_path / "t.xlsx", Data=[["Title"], [], list(CELLS), [], *ROWS], Empty=[]))
    assert_cells(table)
    assert table.frame.index.tolist() == [5, 6, 7]


def test_one_of_several_sheets_must_be_named(tmp_path):
    path = workbook(tmp_path / "t.xlsx", Notes=[["a", "b"], [1, 2]], Data=[list(CELLS), *ROWS])
    assert_cells(read(path, sheet="Data"))
    with pytest.raises(InputError, match='"Notes", "Data"'):
        read(path)
    with pytest.raises(InputError, match='Did you mean "Data"'):
        read(path, sheet="data")


def test_a_workbook_that_would_fill_memory_is_refused(tmp_path, monkeypatch):
    with xlsxwriter.Workbook(tmp_path / "far.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "id")
        sheet.write("XFD1048576", 1)
    with pytest.raises(InputError, match="cells in a sheet"):
        read(tmp_path / "far.xlsx")
    monkeypatch.setattr("betweenarms.data.formats.excel.MOST_BYTES", 100_000)
    with zipfile.ZipFile(tmp_path / "packed.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", " " * 200_000)
    with pytest.raises(InputError, match="when unpacked"):
        read(tmp_path / "packed.xlsx")


def test_a_file_past_the_limit_is_refused(saved, monkeypatch):
    monkeypatch.setattr("betweenarms.data.files.MOST_BYTES", 5)
    with pytest.raises(InputError, match="8 bytes, and the limit is 5"):
        read(saved("a,b\n1,2\n"))


@pytest.mark.parametrize(("ending", "writer"), [("xpt", "xport"), ("dta", "dta"), ("sav", "sav")])
def test_statistical_files_keep_variable_labels(tmp_path, ending, writer):
    path = tmp_path / f"t.{ending}"
    getattr(pyreadstat, f"write_{writer}")(pd.DataFrame(CELLS), str(path), column_labels={"x": "Größe"})
    assert_cells(read(path))
    assert read(path).labels == {"x": "Größe"}


def test_a_transport_file_from_windows(tmp_path):
    path = tmp_path / "t.xpt"
    pyreadstat.write_xport(pd.DataFrame({"id": [1, 2], "x": ["Crohn#s", "Other"]}), str(path))
    path.write_bytes(path.read_bytes().replace(b"Crohn#s", "Crohn’s".encode("cp1252")))
    assert read(path).column("x", "").factor.levels == ("Crohn’s", "Other")


@pytest.mark.parametrize("ending", ["dta", "sav"])
def test_value_labels(tmp_path, ending):
    path = tmp_path / f"t.{ending}"
    frame = pd.DataFrame({"arm": [2, 1, 2], "died": [0, 1, 1], "alive": [0, 1, 1], "pain": [0, 4, 7]})
    labels = {
        "arm": {1: "Placebo", 2: "Drug", 3: "Unused"},
        "died": {0: "Censored", 1: "Died"},
        "alive": {0: "Yes", 1: "No"},
        "pain": {0: "None"},
    }
    getattr(pyreadstat, f"write_{ending}")(frame, str(path), variable_value_labels=labels)
    arm, died, alive, pain = (read(path).column(name, "") for name in frame)
    assert arm.factor.levels == ("Placebo", "Drug")
    assert (arm.place("Drug"), arm.place(2), arm.is_numeric, pain.is_numeric) == (1, 1, False, True)
    assert_array_equal(arm.ranks([2, "Placebo"]), [0, 1, 0])
    for events in (read_events(died), read_events(died, ["Died"]), read_events(died, [1])):
        assert_array_equal(events, [0, 1, 1])
    with pytest.raises(InputError, match="event_value"):
        read_events(alive)


def test_dataset_json(saved):
    columns = [{"name": name, "label": name.upper(), "dataType": "string"} for name in CELLS]
    head = {"records": 3, "columns": columns}
    table = read(saved(json.dumps(head | {"rows": ROWS}, default=str), "t.json"))
    assert_cells(table)
    assert table.labels["x"] == "X"
    assert_cells(read(saved("\n".join(json.dumps(line, default=str) for line in (head, *ROWS)), "t.ndjson")))
    old = {"clinicalData": {"itemGroupData": {"IG": {"items": columns, "itemData": ROWS}}}}
    assert_cells(read(saved(json.dumps(old, default=str), "t.json")))
    with pytest.raises(InputError, match="has 2 rows but says it has 3"):
        read(saved(json.dumps(head | {"rows": ROWS[:2]}, default=str), "t.json"))


def test_polars_and_parquet(tmp_path):
    frame = pl.DataFrame(CELLS).with_columns(
        grade=pl.Series(["low", "high", None], dtype=pl.Enum(["low", "high"]))
    )
    frame.write_parquet(tmp_path / "t.parquet")
    for source in (frame, tmp_path / "t.parquet"):
        assert_cells(read(source))
        assert read(source).column("grade", "").factor.levels == ("low", "high")


def test_a_pandas_frame_is_copied_and_keeps_its_order():
    frame = pd.DataFrame(CELLS).set_index("id")
    frame[5] = pd.Categorical(["low", "high", "low"], ["low", "middle", "high"])
    frame["count"] = pd.array([1, None, 2], "Int64")
    before, table = frame.copy(), read(frame)
    pd.testing.assert_frame_equal(frame, before)
    frame.iloc[0, 1] = 99.0
    assert_cells(table)
    assert table.column("5", "").factor.levels == ("low", "high")
    assert table.column("count", "").factor.codes.tolist() == [0, -1, 1]
    assert table.frame.index.tolist() == [1, 2, 3]
    assert table.checksum == read(before).checksum != read(frame).checksum


@pytest.mark.parametrize("ending", ["xlsx", "xpt", "sas7bdat", "dta", "sav", "json", "parquet", "pdf"])
def test_a_damaged_file_is_named(saved, ending):
    with pytest.raises(InputError, match=rf"t\.{ending}"):
        read(saved("id,x\n1,2\n", f"t.{ending}"))


def test_a_workbook_with_typed_decimal_commas_leaves_points_in_doubt(tmp_path):
    table = read(workbook(tmp_path / "t.xlsx", Data=[["weight", "days", "age"], ["65,66", "2.177", 2.177]]))
    assert [table.column(name, "").numbers[0] for name in ("weight", "age")] == [65.66, 2.177]
    with pytest.raises(InputError, match="thousands or decimals"):
        _ = table.column("days", "").numbers
