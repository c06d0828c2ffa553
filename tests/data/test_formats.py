import datetime
import decimal
import json
import zipfile

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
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
        for k in range(8000):
            sheet.write(k, k, 1)
    with pytest.raises(InputError, match="64,000,000 cells in a sheet"):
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


@pytest.fixture(params=["frame", "arrow frame", "parquet"])
def typed(request, tmp_path):
    """Reads a pandas frame as it is, backed by Arrow, or by way of Parquet."""

    def read_typed(frame):
        if request.param == "parquet":
            frame.to_parquet(tmp_path / "t.parquet", row_group_size=2)
            return read(tmp_path / "t.parquet")
        if request.param == "arrow frame":
            frame = pa.Table.from_pandas(frame).to_pandas(types_mapper=pd.ArrowDtype)
        return read(frame)

    return read_typed


def test_typed_columns_keep_their_meaning(typed):
    doses = [decimal.Decimal("1.250"), None, decimal.Decimal("2.000")]
    table = typed(pd.DataFrame(CELLS | {"site": ["101", "102", None], "dose": doses}))
    assert_cells(table)
    assert [table.column(name, "").is_numeric for name in ("site", "dose")] == [False, True]
    assert_array_equal(table.column("site", "").numbers, [101, 102, np.nan])
    assert_array_equal(table.column("dose", "").numbers, [1.25, np.nan, 2])


def test_categories_stay_categories_in_their_order(typed):
    frame = pd.DataFrame(
        {
            "grade": pd.Categorical(["high", "high", "low"], ["low", "middle", "high"]),
            "flag": pd.Categorical([True, False, True]),
            "site": pd.Categorical([30, 10, 20]),
        }
    )
    grade, flag, site = (typed(frame).column(name, "") for name in frame)
    assert (grade.factor.levels, grade.factor.codes.tolist()) == (("low", "high"), [1, 1, 0])
    assert (flag.factor.levels, flag.factor.codes.tolist()) == (("false", "true"), [1, 0, 1])
    assert (site.is_numeric, site.factor.levels) == (False, ("10", "20", "30"))


def test_a_polars_categorical_has_no_order_and_digits_in_text_are_no_numbers(tmp_path):
    frame = pl.DataFrame({"site": ["10", "2"], "sex": pl.Series(["M", "F"], dtype=pl.Categorical)})
    frame.write_parquet(tmp_path / "t.parquet")
    for table in (read(frame), read(tmp_path / "t.parquet")):
        assert table.column("sex", "").factor.levels == ("F", "M")
        assert not table.column("site", "").is_numeric


SAS_DAY = (DAY - datetime.date(1960, 1, 1)).days
SPSS_DAY = (DAY - datetime.date(1582, 10, 14)).days


@pytest.mark.parametrize(
    ("writer", "display", "stored"),
    [
        *(("xport", name, SAS_DAY) for name in ("DATE9.", "WORDDATE18.", "NLDATE20.", "YYMMDD10.")),
        *(
            ("xport", name, SAS_DAY * 86_400 + 86_399.5)
            for name in ("DTDATE9.", "E8601DN10.", "E8601DZ25.", "DATETIME22.3")
        ),
        ("dta", "%tdDD/NN/CCYY", SAS_DAY),
        ("dta", "%tcCCYY-NN-DD_HH:MM", SAS_DAY * 86_400_000 + 5000),
        ("sav", "ADATE10", SPSS_DAY * 86_400),
    ],
)
def test_a_display_format_makes_a_number_a_date(tmp_path, writer, display, stored):
    path = tmp_path / f"t.{writer.replace('xport', 'xpt')}"
    frame = pd.DataFrame({"id": [1, 2], "day": [stored, np.nan]})
    getattr(pyreadstat, f"write_{writer}")(frame, str(path), variable_format={"day": display})
    assert_array_equal(read(path).column("day", "").days, [18293, np.nan])


def test_a_mistaken_date_format_spoils_only_its_own_column(tmp_path):
    frame = pd.DataFrame({"x": [1.0], "day": [SAS_DAY * 86_400.0]})
    pyreadstat.write_xport(frame, str(tmp_path / "t.xpt"), variable_format={"day": "DATE9."})
    table = read(tmp_path / "t.xpt")
    assert table.column("x", "").numbers.tolist() == [1]
    with pytest.raises(InputError, match="whole dates"):
        _ = table.column("day", "").days


def test_dataset_json_1_0_holds_dates_as_numbers(saved):
    items = [{"name": "id", "type": "integer"}, {"name": "day", "type": "integer", "displayFormat": "DATE9."}]
    group = {"items": items, "itemData": [[1, SAS_DAY], [2, None]]}
    table = read(saved(json.dumps({"clinicalData": {"itemGroupData": {"IG": group}}}), "t.json"))
    assert_array_equal(table.column("day", "").days, [18293, np.nan])


@pytest.mark.parametrize("version", [5, 8])
def test_a_transport_file_of_two_data_sets_is_refused(tmp_path, saved, version):
    def written(name):
        path = tmp_path / "one.xpt"
        pyreadstat.write_xport(pd.DataFrame(CELLS), str(path), table_name=name, file_format_version=version)
        return path.read_bytes()

    library_header = 240
    with pytest.raises(InputError, match='2 data sets, "ADSL", "ADTTE"'):
        read(saved(written("ADSL") + written("ADTTE")[library_header:], "t.xpt"))
