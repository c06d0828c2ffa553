"""The Word file's fields and figures."""

import io
from dataclasses import replace
from xml.etree import ElementTree

import docx
import pandas as pd
from scenarios import Scenario

import betweenarms as ba
from betweenarms.report.document import Document, Finding, Picture, Section, TableBlock
from betweenarms.report.render import render

TABLE = TableBlock.of(ba.Table.from_frame(pd.DataFrame({"Site": ["York"], "P": [0.0017]}), caption="Sites."))


def word(sections, theme="default", **keys):
    document = Document("Trial", "", "Interim.", sections, ba.Theme(theme), "a4", {"mark": ""}, **keys)
    return docx.Document(io.BytesIO(render(document, ["docx"])["docx"]))


def fields(element):
    return [code.strip() for code in element.xpath(".//w:instrText/text()")]


def test_captions_are_fields_that_keep_the_authors_numbers():
    tables = [replace(TABLE, number=number) for number in ("", "", "14.2.1", "", "A")]
    file = word([Section("Tables", tables)], number_prefix="S")
    captions = [paragraph for paragraph in file.paragraphs if paragraph.style.name == "Caption"]
    assert [(caption.text, *fields(caption._p)) for caption in captions] == [
        ("Table S1. Sites.", r"SEQ Table \* ARABIC"),
        ("Table S2. Sites.", r"SEQ Table \* ARABIC"),
        ("Table 14.2.1. Sites.", r"SEQ Table \* ARABIC \r 1"),
        ("Table S3. Sites.", r"SEQ Table \* ARABIC \r 3"),
        ("Table A. Sites.", r"SEQ Table \c \h"),
    ]


def test_a_long_report_has_contents_that_lead_to_its_headings():
    sections = [Section(f"Part {k}") for k in range(20)]
    body = word(sections).element.body
    assert fields(body) == [r'TOC \o "1-2" \h \z']
    for link in (links := body.xpath(".//w:hyperlink")):
        assert body.xpath(f"w:p[w:bookmarkStart/@w:name='{link.anchor}']")[0].text == link.text
    assert len(links) == 20
    assert not fields(word(sections[:3]).element.body)
    bare = word(sections, has_front_matter=False)
    assert [paragraph.text for paragraph in bare.paragraphs[:3]] == ["Trial", "Interim.", "Part 0"]


def test_a_figure_is_a_vector_graphic_with_a_picture_to_fall_back_on():
    result = Scenario(patients=60).trial.compare(ba.Binary("Cure", outcome="event", better="higher"))
    file = word([Section("A", [Picture(ba.forest([result]))])])
    fallback, vector = (file.part.related_parts[link] for link in file.element.xpath("//a:blip//@r:embed"))
    assert (fallback.content_type, vector.content_type) == ("image/png", "image/svg+xml")
    assert "Cure" in "".join(ElementTree.fromstring(vector.blob).itertext())


def test_each_kind_of_verdict_has_a_sign_of_its_own_and_none_has_none():
    kinds = ("favourable", "adverse", "neutral", "open")
    findings = [Finding("Death", "Verdict", "Text.", verdict_kind=kind) for kind in kinds]
    file = word([Section("A", [*findings, Finding("Death", "", "Text.")])])
    headings = [paragraph.text for paragraph in file.paragraphs if paragraph.text.startswith("Death")]
    assert len(set(headings)) == 5
    assert headings[-1] == "Death"


def test_it_declares_the_themes_language():
    assert word([Section("A")], "nejm").styles.element.xpath("//w:lang/@w:val") == ["en-US"]


def test_a_table_too_wide_for_the_page_turns_it_and_the_text_turns_it_back():
    frame = pd.DataFrame({f"Characteristic{k}": [0.0017] for k in range(9)})
    file = word([Section("A", [TABLE, TableBlock.of(ba.Table.from_frame(frame, caption="Wide.")), TABLE])])
    assert [page.page_width > page.page_height for page in file.sections] == [False, True, False]
    assert all("Interim." in page.footer.paragraphs[0].text for page in file.sections)


def test_wide_tables_share_their_turned_pages_with_their_heading_and_leave_none_empty():
    frame = pd.DataFrame({f"Column{k}": ["123456.789"] for k in range(14)})
    tables = [TableBlock.of(ba.Table.from_frame(frame, caption=caption)) for caption in ("One.", "Two.")]
    file = word([Section("Tables", tables, starts_page=True)])
    assert [page.page_width > page.page_height for page in file.sections] == [False, True, True]
    texts = ([getattr(part, "text", "table") for part in page.iter_inner_content()] for page in file.sections)
    assert [list(filter(None, page)) for page in texts] == [
        ["Trial", "Interim."],
        ["Tables", "Table 1. One.", "table"],
        ["Table 2. Two.", "table"],
    ]
