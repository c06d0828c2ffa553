"""A reference.docx gives its look to a report, and nothing else."""

import docx
import pytest
from built import CODED, everything_in, parts_of
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from PIL import Image

import betweenarms as ba


@pytest.fixture
def reference(tmp_path):
    (tmp_path / "look").mkdir()
    return tmp_path / "look/reference.docx"


def attach(owner, package, name, kind):
    owner.relate_to(Part(PackURI(name), "application/xml", b"<a>Secret</a>", package), kind)


def test_nothing_of_an_earlier_report_reaches_a_blinded_one(plan, reference, tmp_path):
    earlier = plan("interim = true\ndata_cut = 2025-01-31")
    earlier.write_text(earlier.read_text().replace("A simulated trial", "Secret results"))
    file = docx.Document(ba.Report.from_plan(earlier).save(reference))
    package = file.part.package
    file.core_properties.subject = file.core_properties.category = "Secret"
    file.settings.element.append(variables := OxmlElement("w:docVars"))
    variables.append(OxmlElement("w:docVar", {qn("w:name"): "note", qn("w:val"): "Secret"}))
    attach(file.part, package, "/word/comments.xml", RELATIONSHIP_TYPE.COMMENTS)
    attach(file.part, package, "/word/footnotes.xml", RELATIONSHIP_TYPE.FOOTNOTES)
    attach(package, package, "/docProps/custom.xml", RELATIONSHIP_TYPE.CUSTOM_PROPERTIES)
    file.part.relate_to("https://example.org/Secret", RELATIONSHIP_TYPE.HYPERLINK, is_external=True)
    file.save(reference)
    assert any(b"PNG" in part[:4] for part in parts_of(reference).values())

    ba.Report.from_plan(plan('blinded = true\ntemplates = "look"')).write(tmp_path / "out", ["docx"])
    written = everything_in(tmp_path / "out")
    assert [
        text for text in (b"Secret", b"2025-01", b"unblinded", b"\x89PNG", b"JFIF") if text in written
    ] == []
    (footer,) = docx.Document(tmp_path / "out/report.docx").sections[0].footer.paragraphs
    assert " ".join(footer.text.split()) == "A simulated trial Blinded report."
    assert footer._p[-1].get(qn("w:instr")) == "PAGE"


def test_a_house_s_header_and_footer_stay_and_every_page_says_that_arms_are_coded(plan, reference, tmp_path):
    file = docx.Document()
    page = file.sections[0]
    page.different_first_page_header_footer = file.settings.odd_and_even_pages_header_footer = True
    page.footer.paragraphs[0].text = "Trials unit"
    Image.new("RGB", (90, 30), "red").save(tmp_path / "crest.png")
    page.header.paragraphs[0].add_run().add_picture(str(tmp_path / "crest.png"))
    file.save(reference)

    path = ba.Report.from_plan(plan(f'{CODED}\ntemplates = "look"')).save(tmp_path / "report.docx")
    page = docx.Document(path).sections[0]
    assert page.footer.paragraphs[0].text == "Trials unit"
    assert (tmp_path / "crest.png").read_bytes() in parts_of(path).values()
    for footer in (page.footer, page.first_page_footer, page.even_page_footer):
        assert "Arms are coded" in footer.paragraphs[-1].text


def test_check_finds_a_damaged_reference(plan, reference):
    reference.write_text("Not Word")
    with pytest.raises(ba.InputError, match="not a Word file"):
        ba.Report.from_plan(plan('templates = "look"')).check()
