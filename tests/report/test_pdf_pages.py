"""What goes on each page of the PDF."""

import io
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pypdfium2
import pytest
from pdfs import pages_of
from PIL import Image as Pixels

import betweenarms as ba
from betweenarms.report.document import Document, Finding, Image, Paragraph, Section, TableBlock
from betweenarms.report.render import render
from betweenarms.tables.printed import Line

TEXT = Paragraph("Patients were followed until the end of the trial. " * 8)


def image(height, caption="A picture."):
    content = io.BytesIO()
    Pixels.new("L", (170, height), 90).save(content, "PNG")
    return Image(content.getvalue(), "png", 170, caption)


def table(groups, size=3):
    lines = []
    for group in range(groups):
        lines += [Line([f"Group {group}"])]
        lines += [Line([f"Row {group}-{row}", "0.0017"], indented=True) for row in range(size)]
    frame = pd.DataFrame({"Label": ["x"], "Value": [1]})
    return replace(
        TableBlock.of(ba.Table.from_frame(frame, caption="Rows.", footnotes="A note.")), lines=lines
    )


@pytest.fixture
def pdf(tmp_path):
    def build(sections, **keys):
        document = Document("Trial", "", "", sections, ba.Theme(), "a4", {"mark": ""}, **keys)
        (tmp_path / "report.pdf").write_bytes(render(document, ["pdf"])["pdf"])
        return tmp_path / "report.pdf"

    return build


def inked_rows(path):
    """For each page, whether each mm of its height has any ink."""
    with pypdfium2.PdfDocument(path.read_bytes()) as file:
        return [(page.render(72**-1 * 25.4, grayscale=True).to_numpy() < 240).any(axis=1) for page in file]


def empty_shares(path):
    bodies = [rows[20:-22] for rows in inked_rows(path)]
    return [1 - np.flatnonzero(body).max() / len(body) for body in bodies]


def bodies(path):
    return [re.sub(r" ?Trial \d+ / \d+$", "", page.text) for page in pages_of(path)]


def awkward(seed):
    """Tall figures and tables between short texts, which would leave gaps if each kept its place."""
    random = np.random.default_rng(seed)
    blocks = [image(int(height)) for height in random.integers(90, 190, 7)] + [table(3), table(8), table(20)]
    order = random.permutation(len(blocks))
    return [Section(f"Heading {k}", [TEXT, blocks[k], TEXT]) for k in order] + [Section("End", [TEXT] * 12)]


@pytest.mark.parametrize("seed", range(3))
def test_no_page_but_the_last_is_a_third_empty_and_nothing_is_lost_or_stranded(seed, pdf):
    path = pdf(awkward(seed))
    assert max(empty_shares(path)[:-1]) < 1 / 3
    pages = bodies(path)
    assert not any(re.search(r"(Heading|Group) \d+$", page) for page in pages)
    whole = " ".join(pages)
    assert re.findall(r"Figure (\d)\. A picture\.", whole) == list("1234567")
    assert whole.count("0.0017") == 3 * 31


def test_a_figure_that_moves_leaves_a_line_that_says_where_it_is(pdf):
    first, second = bodies(pdf([Section("A", [image(90, "One."), TEXT, image(190, "Two."), TEXT, TEXT])]))
    assert "Figure 2 is on page 2. Patients" in first
    assert second.startswith("Figure 2. Two.")


def test_figures_that_nearly_fit_shrink_to_share_a_page(pdf):
    (only,) = bodies(pdf([Section("A", [image(110, "One."), image(115, "Two.")])]))
    assert only.endswith("Figure 1. One. Figure 2. Two.")


def test_a_section_can_keep_its_order_and_start_a_page(pdf):
    fixed = Section("A", [image(130, "One."), image(190, "Two."), Paragraph("After.")], floats=False)
    pages = bodies(pdf([fixed, Section("B", [Paragraph("New.")], starts_page=True)], has_front_matter=False))
    assert pages == ["A Figure 1. One.", "Figure 2. Two. After.", "B New."]


def test_a_long_table_continues_under_its_heading(pdf):
    first, *others = bodies(pdf([Section("A", [table(40)])]))
    assert "Table 1. Rows. Label Value Group 0" in first
    assert len(others) >= 2
    assert all(page.startswith("Table 1. Continued. Label Value") for page in others)
    assert others[-1].endswith("Row 39-2 0.0017 A note.")


def test_a_long_report_has_contents_after_its_answer(pdf):
    answer = Section(
        "Summary", [Finding("Death", "Benefit", "Fewer died.", verdict_kind="favourable")], place="summary"
    )
    pages = bodies(pdf([answer, *awkward(0)]))
    assert "Death ● Benefit Fewer died. Contents" in pages[0]
    listed = re.findall(r"(Figure \d\. A picture) (\d+)", pages[0])
    assert len(listed) == 7
    assert all(f"{caption}." in pages[int(page) - 1] for caption, page in listed)
    assert "Contents" not in bodies(pdf([answer, Section("B", [TEXT])]))[0]


def test_in_landscape_a_tall_figure_keeps_clear_of_the_footer(pdf, tmp_path):
    (tmp_path / "look").mkdir()
    (tmp_path / "look/style.typ").write_text("#set page(flipped: true)")
    path = pdf([Section("A", [image(195), table(20)])], templates=tmp_path / "look")
    assert all(page.width > page.height for page in pages_of(path))
    assert not any(rows[:19].any() or rows[-21:-16].any() for rows in inked_rows(path))
    assert all(page.strip() for page in bodies(path))


def test_the_users_own_page_breaks_are_kept(pdf, tmp_path):
    (tmp_path / "look").mkdir()
    (tmp_path / "look/cover.typ").write_text("A cover #pagebreak()")
    (tmp_path / "look/style.typ").write_text("#show heading: it => pagebreak(weak: true) + it")
    sections = [Section(name, [Paragraph("Text.")]) for name in "AB"]
    assert bodies(pdf(sections, templates=tmp_path / "look")) == ["A cover", "A Text.", "B Text."]
