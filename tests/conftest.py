import gc
import os

import pytest
from scenarios import Scenario

PLAN = """
title = "A simulated trial"
data = "trial.csv"
id = "id"
arm = "arm"
control = "Placebo"
baseline = ["age", "severity"]
{top}
[[endpoints]]
name = "Overall survival"
type = "time-to-event"
survival = true
time = "time"
event = "event"
unit = "years"
better = "lower"
{endpoint}
"""


def pytest_configure():
    """The workers already fill every core, so they get one BLAS thread each, and collect less often."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(200_000)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """A test may skip on a machine that lacks a program, but CI runs them all."""
    report = yield
    if report.skipped and not hasattr(report, "wasxfail") and os.environ.get("CI") in ("true", "1"):
        report.outcome, report.longrepr = "failed", f"CI skips nothing. {report.longrepr[2]}"
    return report


@pytest.fixture
def plan(tmp_path):
    """Writes a simulated trial and a plan for it, with further lines at its top or after its endpoint."""

    def write(top="", endpoint="", frame=None, folder=tmp_path):
        folder.mkdir(exist_ok=True)
        (Scenario(patients=240).frame if frame is None else frame).to_csv(folder / "trial.csv", index=False)
        (folder / "plan.toml").write_text(PLAN.format(top=top, endpoint=endpoint), encoding="utf-8")
        return folder / "plan.toml"

    return write


@pytest.fixture
def text_of():
    """The text that a reader of a report's file sees, with its spaces evened out."""
    import docx
    from lxml import html
    from pdfs import pages_of

    def read(path):
        if path.suffix == ".pdf":
            text = " ".join(page.text for page in pages_of(path))
        elif path.suffix == ".docx":
            paragraphs = docx.Document(path).element.xpath("//w:p")
            text = " ".join(paragraph.text for paragraph in paragraphs)
        else:
            text = " ".join(html.parse(path).xpath("//body//text()[not(ancestor::script)]"))
        return " ".join(text.split())

    return read
