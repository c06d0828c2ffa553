"""Each script in gallery/ runs, and its `figure` looks like its picture in baseline_images/."""

import runpy
from pathlib import Path

import pytest
from matplotlib import style
from matplotlib.testing.compare import compare_images

GALLERY = Path(__file__).parents[1] / "gallery"
TABLES = sorted(GALLERY.glob("*_table.py"))
SCRIPTS = sorted(set(GALLERY.glob("*.py")) - set(TABLES))
# One changed digit moves a picture by an RMS of about 1. The rest is room for other processors' rounding.
COMPARISON = {
    "tolerance": 0.3,
    "savefig_kwargs": {"dpi": 200},
    "style": ["default", {"text.hinting": "none"}],
}


@pytest.mark.parametrize(
    "script",
    [
        pytest.param(
            s, id=s.stem, marks=pytest.mark.mpl_image_compare(filename=f"{s.stem}.png", **COMPARISON)
        )
        for s in SCRIPTS
    ],
)
def test_picture(script, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return runpy.run_path(str(script))["figure"].figure


@pytest.mark.parametrize(("name", "part"), [("kaplan_meier", "band"), ("forest", "zone")])
def test_the_comparison_fails_without_the_band_or_the_zone(name, part, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    figure = runpy.run_path(str(GALLERY / f"{name}.py"))["figure"].figure

    def difference():
        with style.context(COMPARISON["style"]):
            figure.savefig("drawn.png", **COMPARISON["savefig_kwargs"])
        return compare_images(
            str(GALLERY.parent / f"baseline_images/{name}.png"), "drawn.png", COMPARISON["tolerance"]
        )

    assert difference() is None
    (artist,) = figure.findobj(lambda own: own.get_label() == part)
    artist.remove()
    assert difference() is not None


@pytest.mark.parametrize("script", TABLES, ids=lambda script: script.stem)
def test_the_page_shows_what_a_table_s_script_makes(script, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (markdown,) = runpy.run_path(str(script))["table"].files("table.md").values()
    assert f"{markdown.decode()}\n[`{script.name}`]" in (GALLERY / "README.md").read_text(encoding="utf-8")


def test_the_gallery_s_page_shows_every_script():
    page = (GALLERY / "README.md").read_text(encoding="utf-8")
    assert [
        s.name for s in SCRIPTS if f"({s.name})" not in page or f"baseline_images/{s.stem}.png" not in page
    ] == []
