"""Users' text stays text, their templates override single parts, and builds repeat."""

import csv
from xml.etree import ElementTree

import docx
import pandas as pd
import pytest
from lxml import html
from pdfs import pages_of
from PIL import Image
from scenarios import Scenario

import betweenarms as ba

MARKUP = ["</script><i>x</i>&amp;", '#panic("x") $a_b$ *c* \\', "=1+1 {{ 7 * 7 }} ]"]


@pytest.mark.parametrize("markup", MARKUP)
def test_markup_stays_text_in_every_output(markup, tmp_path, text_of):
    scenario = Scenario(patients=80, prefix=markup)
    report = ba.Report(markup, scenario.trial.but(baseline="severity"), subtitle=markup, figure_width=183)
    report.add(
        scenario.survival(subgroups="severity"), ba.OwnSection(markup, table=pd.DataFrame({markup: [markup]}))
    )
    report.write(tmp_path, ["html", "pdf", "docx"], ["svg"])
    for format in ("html", "pdf", "docx"):
        assert text_of(tmp_path / f"report.{format}").count(markup) > 10
    page = html.parse(tmp_path / "report.html")
    assert not page.xpath("//i")
    assert len(page.xpath("//script")) == 2
    for path in tmp_path.glob("figures/*.svg"):
        assert markup in " ".join(ElementTree.parse(path).getroot().itertext())
    cells = [
        cell
        for path in tmp_path.glob("figures/*.csv")
        for row in csv.reader(path.read_text("utf-8-sig").splitlines())
        for cell in row
    ]
    assert any(markup in cell for cell in cells)
    assert not any(cell.startswith("=") for cell in cells)


def test_the_html_is_one_file_that_asks_for_no_other(plan, tmp_path):
    page = html.parse(ba.Report.from_plan(plan()).save(tmp_path / "report.html"))
    assert all(address.startswith(("#", "data:")) for address in page.xpath("//@src | //@href"))
    ids = page.xpath("//@id")
    assert len(ids) == len(set(ids))


def test_a_letter_that_no_font_has_is_refused_and_not_printed_as_a_box(tmp_path):
    with pytest.raises(ba.InputError, match="font"):
        ba.Report("試験").add(ba.OwnSection("Text", text="Some")).save(tmp_path / "report.pdf")


def test_a_folder_of_templates_overrides_single_parts(plan, tmp_path, text_of):
    look = tmp_path / "look"
    look.mkdir()
    (look / "footer.html").write_text("Trials Unit: {{ document.title }}")
    (look / "cover.typ").write_text("= Unit cover of #{{ document.title }}")
    Image.new("RGB", (90, 30), "red").save(look / "logo.png")
    ba.Report.from_plan(plan('templates = "look"\npaper = "letter"')).write(
        tmp_path / "out", ["html", "pdf", "docx"]
    )
    assert "Trials Unit: A simulated trial" in text_of(tmp_path / "out/report.html")
    assert html.parse(tmp_path / "out/report.html").xpath("//header/img")
    assert "Unit cover of A simulated trial" in text_of(tmp_path / "out/report.pdf")
    assert pages_of(tmp_path / "out/report.pdf")[0][:2] == (8.5 * 72, 11 * 72)
    assert len(docx.Document(tmp_path / "out/report.docx").inline_shapes) == 3


@pytest.mark.parametrize("encoding", ["windows-1252", "utf-8-sig", "utf-16"])
def test_templates_made_on_windows_give_the_same_report(encoding, tmp_path):
    footer, outputs = "Unité de recherche clinique – Hôpital Saint-Éloi", []
    for name, litter in (("utf-8", []), (encoding, ["Thumbs.db", "desktop.ini", "~$ference.docx"])):
        (tmp_path / name).mkdir()
        (tmp_path / name / "footer.html").write_text(footer, encoding=name)
        for file in litter:
            (tmp_path / name / file).write_bytes(b"\0")
        report = ba.Report("T", templates=tmp_path / name)
        checksum = report.document.provenance["inputs"][0]["sha256"]
        outputs.append(report.save(tmp_path / "r.html").read_text(encoding="utf-8").replace(checksum, ""))
    assert outputs[0] == outputs[1]
    assert footer in outputs[0]


def test_a_word_reference_gives_its_styles_and_not_its_text(tmp_path, text_of):
    reference = docx.Document()
    reference.styles["Normal"].font.name = "Georgia"
    reference.add_paragraph("Old text")
    (tmp_path / "look").mkdir()
    reference.save(tmp_path / "look/reference.docx")
    path = (
        ba.Report("New", templates=tmp_path / "look")
        .add(ba.OwnSection("A", text="B"))
        .save(tmp_path / "r.docx")
    )
    assert docx.Document(path).styles["Normal"].font.name == "Georgia"
    assert "Old text" not in text_of(path)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("foter.html", "", 'Did you mean "footer.html"'),
        ("footer.html", "{{ nothing }}", "'nothing' is undefined"),
        ("footer.html", "{{ document.__class__.__init__.__globals__ }}", "unsafe"),
        ("footer.html", "{{ 1 / 0 }}", "division by zero"),
        ("footer.typ", "#unknown()", "unknown variable"),
    ],
)
def test_a_faulty_template_is_named(name, content, message, tmp_path):
    (tmp_path / name).write_text(content)
    with pytest.raises(ba.InputError, match=message):
        ba.Report("T", templates=tmp_path).add(ba.OwnSection("A", text="B")).write(tmp_path / "_out")


def test_a_template_cannot_call_a_figure_to_write_a_file(plan, tmp_path):
    (tmp_path / "look").mkdir()
    target = (tmp_path / "written.svg").as_posix()
    (tmp_path / "look/footer.html").write_text(f"{{{{ document.pictures[0].figure.save('{target}') }}}}")
    with pytest.raises(ba.InputError, match="not safely callable"):
        ba.Report.from_plan(plan('templates = "look"')).save(tmp_path / "report.html")
    assert not (tmp_path / "written.svg").exists()
