import datetime
import tracemalloc
import zipfile
from contextlib import contextmanager

import numpy as np
import pytest
import xlsxwriter
from numpy.testing import assert_array_equal

from betweenarms.data.files import read
from betweenarms.errors import InputError


@pytest.fixture
def path(tmp_path):
    return tmp_path / "t.xlsx"


@contextmanager
def sheet_of(path, *rows):
    with xlsxwriter.Workbook(path, {"default_date_format": "dd/mm/yyyy"}) as book:
        book.add_worksheet("Read me").write_column("A1", ["Exported in May.", "Do not edit."])
        sheet = book.add_worksheet("R&D")
        for k, row in enumerate(rows):
            sheet.write_row(k, 0, row)
        yield sheet


def values(table, name):
    factor = table.column(name, "").factor
    return [factor.levels[code] if code >= 0 else None for code in factor.codes]


def test_a_merged_cell_is_the_value_of_all_that_it_covers(path):
    with sheet_of(path, [], ["id", "sex", "first", "last"], [1], [2, None, 5, 6], [3, None, 7, 8]) as sheet:
        sheet.merge_range("A1:D1", "Title")
        sheet.merge_range("B3:B4", "F")
        sheet.merge_range("C3:D3", 4)
    table = read(path)
    assert (values(table, "sex"), values(table, "last")) == (["F", "F", None], ["4", "6", "8"])


def test_a_heading_across_the_table_is_no_value_of_its_columns(path):
    with sheet_of(path, ["id", "arm"], [1, "A"], [], [2, "B"]) as sheet:
        sheet.merge_range("A3:B3", "Second site")
    assert values(read(path), "arm") == ["A", None, "B"]


def test_a_header_of_two_rows(path):
    with sheet_of(path, [], [None, None, "sbp", "pulse", "sbp", "weight"], [1, "A", 2, 3, 4, 5]) as sheet:
        for cells, text in {"A1:A2": "id", "B1:B2": "arm", "C1:D1": "Before", "E1:F1": "After"}.items():
            sheet.merge_range(cells, text)
    table = read(path)
    assert list(table.frame) == ["id", "arm", "Before sbp", "pulse", "After sbp", "weight"]
    assert table.frame.index.tolist() == [3]


def test_merged_cells_in_opendocument(tmp_path):
    def cell(text, attributes=""):
        attributes += ' office:value-type="string"'
        return f"<table:table-cell {attributes}><text:p>{text}</text:p></table:table-cell>"

    rows = [
        cell("id") + cell("sex"),
        cell(1) + cell("F", 'table:number-rows-spanned="2" table:number-columns-spanned="0"'),
        cell(2) + "<table:covered-table-cell/>",
    ]
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    with zipfile.ZipFile(tmp_path / "t.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f'<office:document-content {spaces}><table:table table:name="Data">'
            + "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
            + "</table:table></office:document-content>",
        )
    assert values(read(tmp_path / "t.ods"), "sex") == ["F", "F"]


@pytest.mark.parametrize("stored", ["", 0], ids=["nothing", "a placeholder"])
def test_a_formula_with_no_stored_value_is_refused_where_it_is_used(path, stored):
    with sheet_of(path, ["id", "x"], [1, 5], [2]) as sheet:
        sheet.write_formula("B3", "=B2+1", None, stored)
    table = read(path)
    assert table.column("id", "").numbers.tolist() == [1, 2]
    with pytest.raises(InputError, match=r'"x" of t\.xlsx, row 3: this formula has no stored value'):
        table.column("x", "")


def test_a_formula_s_stored_value_is_read_and_its_error_is_named(path):
    with sheet_of(path, ["id", "x", "y"], [1, None, 1], [2, None, 2], [3]) as sheet:
        for cell, stored in {"B2": 0, "B3": 6, "B4": "#N/A", "C4": "#DIV/0!"}.items():
            sheet.write_formula(cell, "=A2", None, stored)
    assert_array_equal(read(path).column("x", "").numbers, [0, 6, np.nan])
    with pytest.raises(InputError, match=r'row 4 \("#DIV/0!"\)'):
        _ = read(path).column("y", "").numbers


@pytest.mark.parametrize("stray", ["A1048576", "XFD1048576"])
def test_a_stray_cell_far_from_the_table_costs_nothing(path, stray):
    with sheet_of(path, ["id", "sex"], [1], [2], [], [3, "M"]) as sheet:
        sheet.merge_range("B2:B3", "F")
        sheet.write(stray, " ")
    read(path)
    tracemalloc.start()
    table = read(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 5_000_000
    assert (values(table, "sex"), table.frame.index.tolist()) == (["F", "F", "M"], [2, 3, 5])


def test_dates_that_were_half_converted_are_refused(path, saved):
    with sheet_of(path, ["id", "day"], [1, datetime.date(2020, 1, 2)], [2, "13/02/2020"]):
        pass
    for source in (path, saved("id,day\n1,2020-01-02\n2,13/02/2020\n")):
        with pytest.raises(InputError, match="swapped their days and months"):
            read(source).column("day", "")


def test_a_typed_date_among_real_ones_is_read(path):
    with sheet_of(path, ["id", "day"], [1, datetime.date(2020, 1, 14)], [2, "13/02/2020"]):
        pass
    assert read(path).column("day", "").days.tolist() == [18275, 18305]


def test_na_among_numbers_is_missing_in_every_column(path):
    with sheet_of(path, ["age", "sex"], [50, "NA"], ["NA", "F"]):
        pass
    assert values(read(path), "sex") == [None, "F"]
