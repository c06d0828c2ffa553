"""A figure saved for PowerPoint, read back."""

from zipfile import ZipFile

import pytest
from pptx import Presentation
from pptx.enum.shapes import MSO_SHAPE_TYPE

import betweenarms as ba


def forest(levels=1, **keys):
    rows = [
        {"variable": "A <b> & $c$", "level": f"Level {k}", "estimate": 0.5, "lower": 0.25, "upper": 1.0}
        for k in range(levels)
    ]
    interval = {"estimate": 0.7, "lower": 0.49, "upper": 1.0}
    paper = ba.Published("Death", measure="hazard_ratio", better="lower", reported=rows, **interval)
    return ba.forest(paper, **keys)


def test_a_slide_has_the_figure_s_size_and_its_text_and_shapes_in_place(tmp_path):
    figure = forest(width=120, limits=[0.125, 2])
    file = Presentation(figure.save(tmp_path / "figure.pptx")[0])
    ((group,),) = (slide.shapes for slide in file.slides)
    assert file.slide_width.mm == pytest.approx(120)
    assert {shape.shape_type for shape in group.shapes} == {MSO_SHAPE_TYPE.FREEFORM, MSO_SHAPE_TYPE.TEXT_BOX}
    texts = {shape.text: shape for shape in group.shapes if shape.shape_type == MSO_SHAPE_TYPE.TEXT_BOX}
    assert texts.keys() == {label.text for label in figure.pages[0].labels}
    (run,) = texts["A <b> & $c$"].text_frame.paragraphs[0].runs
    assert (run.font.size.pt, run.font.bold, run.font.name) == (8, True, "Arial")
    (interval,) = (shape for shape in group.shapes if shape.name == "interval")
    plot, row = figure.pages[0].frames["effects"].box, texts["Level 0"]
    assert (interval.left.pt, interval.width.pt) == pytest.approx(
        (plot.left + plot.width / 4, plot.width / 2), abs=0.01
    )
    assert interval.top.pt == pytest.approx(row.top.pt + row.height.pt / 2, abs=0.5)


def test_further_pages_are_further_slides_and_the_bytes_repeat(tmp_path):
    figure = forest(70)
    (path,) = figure.save(tmp_path / "figure.pptx")
    assert len(Presentation(path).slides) == len(figure.pages) > 1
    assert forest(70).files(path)[path] == path.read_bytes()
    assert {part.date_time[0] for part in ZipFile(path).infolist()} == {1980}


def test_what_was_added_with_matplotlib_is_not_lost_silently(tmp_path):
    figure = forest()
    axes = figure.axes["effects"]
    figure.save(tmp_path / "untouched.pptx")
    axes.axvline(0.8)
    with pytest.raises(ba.InputError, match="changed through matplotlib"):
        figure.save(tmp_path / "changed.pptx")
