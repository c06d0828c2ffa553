"""Each format of file, read back by a reader that is not ours where there is one."""

import csv
import io
import re
import time
from zipfile import ZipFile

import docx
import pandas as pd
import pytest
from lxml import html
from markdown_it import MarkdownIt
from python_calamine import CalamineWorkbook

import betweenarms as ba
from betweenarms.tables.cells import TextCell
from betweenarms.tables.table import FORMATS, Column, Row

TEXTS = ["=1+1", "@sum", r"\input{x} 5% & $a_b$", "<b>a|b</b> *c* [d](e) &amp;", "Гемоглобин 血圧 😀", "1/2"]
TABLE = ba.Table.from_frame(
    pd.DataFrame({"Label": TEXTS, "Text": TEXTS}), caption="1. A <i>table</i>.", footnotes="# {Late}"
)
EXPECTED = [["Label", "Text"], *([text, text] for text in TEXTS)]
LEVELS = ba.Table(
    [Column("Site"), Column("Mean", "95% CI")],
    [Row("North"), Row("Leeds", [TextCell("−3.7 (−8.4 to 1.0)")], depth=1)],
)


def content(format, table=TABLE):
    (data,) = table.files(f"table.{format}").values()
    return data


def cells_of(page):
    return [[cell.text_content() for cell in row] for row in page.iter("tr") if len(row) > 1]


def test_word():
    file = docx.Document(io.BytesIO(content("docx")))
    assert [[cell.text for cell in row.cells] for row in file.tables[0].rows] == EXPECTED
    assert [paragraph.text for paragraph in file.paragraphs] == ["1. A <i>table</i>.", "# {Late}"]


def test_word_repeats_the_header_indents_levels_and_keeps_an_interval_whole():
    header, heading, level = docx.Document(io.BytesIO(content("docx", LEVELS))).tables[0].rows
    assert [bool(row._tr.xpath(".//w:tblHeader")) for row in (header, heading, level)] == [True, False, False]
    assert heading.cells[0].grid_span == 2
    assert level.cells[0].paragraphs[0].paragraph_format.left_indent > 0
    assert level.cells[1].text == "−3.7 (−8.4\xa0to\xa01.0)"


def test_no_date_breaks_at_its_hyphens():
    dated = ba.Table.from_frame(pd.DataFrame({"Site": ["Leeds"], "Opened": ["2020-03-01"]}))
    cell = docx.Document(io.BytesIO(content("docx", dated))).tables[0].cell(1, 1)
    assert (cell.text, len(cell._tc.xpath(".//w:noBreakHyphen"))) == ("2020-03-01", 2)
    assert rb"2020\_03\_01" in content("rtf", dated)


def test_a_wide_table_turns_the_page():
    wide = ba.Table.from_frame(pd.DataFrame([["1,234 (56.7%)"] * 14]))
    pages = [docx.Document(io.BytesIO(content("docx", table))).sections[0] for table in (TABLE, wide)]
    assert [page.page_width > page.page_height for page in pages] == [False, True]


def test_html():
    page = html.fromstring(content("html").decode())
    assert cells_of(page) == EXPECTED
    assert page.findtext(".//caption") == "1. A <i>table</i>."


def test_markdown():
    page = html.fromstring(MarkdownIt("commonmark").enable("table").render(content("md").decode()))
    assert cells_of(page) == EXPECTED
    assert [paragraph.text_content() for paragraph in page.iter("p")] == ["1. A <i>table</i>.", "# {Late}"]


def test_excel_holds_text_and_no_formula():
    book = CalamineWorkbook.from_filelike(io.BytesIO(content("xlsx")))
    rows = book.get_sheet_by_index(0, load_merged_cells=False).to_python()
    assert rows == [["1. A <i>table</i>.", ""], *EXPECTED, ["# {Late}", ""]]
    assert b"<f>" not in ZipFile(io.BytesIO(content("xlsx"))).read("xl/worksheets/sheet1.xml")


def test_csv_quotes_only_what_would_run():
    rows = list(csv.reader(io.StringIO(content("csv").decode("utf-8-sig"))))
    assert [row[1] for row in rows[1:-2]] == ["'=1+1", "'@sum", *TEXTS[2:]]
    assert b'"a","-3"' in content("csv", ba.Table.from_frame(pd.DataFrame({"Site": ["a"], "Change": [-3]})))


def test_rtf():
    text = content("rtf").decode("ascii")
    assert r"\\input\{x\} 5% & $a_b$" in text
    assert r"\u-30656\'3f\u22311\'3f \u-10179\'3f\u-8704\'3f" in text  # 血圧, and the two halves of 😀.
    assert text.count(r"\trhdr") == 1
    assert re.sub(r"\\[\\{}]|[^{}]", "", text) == "{{{}}}"


def test_tex():
    text = content("tex").decode()
    assert r"\textbackslash{}input\{x\} 5\% \& \$a\_b\$" in text
    assert "Гемоглобин 血圧" in text
    assert r"$-$3.7 ($-$8.4~to~1.0)" in content("tex", LEVELS).decode()


@pytest.mark.parametrize("format", FORMATS)
def test_the_same_table_gives_the_same_bytes_at_any_time(format, tmp_path, monkeypatch):
    first = TABLE.save(tmp_path / f"table.{format}").read_bytes()
    later = time.time() + 100_000
    monkeypatch.setattr(time, "time", lambda: later)
    assert content(format) == first


def test_an_unknown_ending_is_refused_and_writes_nothing(tmp_path):
    with pytest.raises(ba.InputError, match='Did you mean "docx"'):
        TABLE.save(tmp_path / "table.doc")
    assert list(tmp_path.iterdir()) == []
