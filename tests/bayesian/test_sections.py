"""The overlay on its drawn coordinates, and both sections from a plan."""

import json
from pathlib import Path

import numpy as np
from pytest import approx
from scipy import stats

import betweenarms as ba
from betweenarms.report.document import Paragraph, TableBlock

PLAN = f"""
data = {json.dumps(str(Path(ba.__file__).with_name("demo") / "colon.csv"))}
arm = "rx"
control = "Observation"
endpoints = [
  {{ name = "Death", type = "time-to-event", time = "death_time", event = "death_status", margin = 1.1 }},
  {{ name = "Relapse", type = "binary", outcome = "relapse_or_death", better = "lower" }},
]

[[assertions]]
name = "Worth using"
any = ["Death", {{ all = [{{ endpoint = "Death", shows = "non-inferior" }}, "Relapse"] }}]

[[proportions]]
name = "Mortality"
batches = [{{ treatment = [44, 124], control = [57, 125] }}]
"""


def test_each_batchs_density_is_drawn():
    batches = [{"treatment": [7, 10]}, {"treatment": [20, 50]}]
    axes = ba.beta_updating(ba.Proportions("Response", prior=(1, 1), batches=batches)).axes["treatment"]
    curves = {line.get_label(): line.get_xydata() for line in axes.lines}
    for name, shape in {"prior": (1, 1), "earlier": (8, 4), "posterior": (28, 34)}.items():
        risk, density = curves[name].T
        assert density == approx(stats.beta.pdf(risk, *shape), abs=1e-6)


def test_a_hundred_batches_continue_on_further_pages_and_none_is_lost():
    figure = ba.beta_updating(ba.Proportions("Rare", batches=[{"treatment": [0, 50]}] * 100), width=89)
    texts = {label.text for page in figure.pages for label in page.labels}
    assert len(figure.pages) > 1
    assert {f"Batch {k}" for k in range(1, 101)} <= texts
    assert np.isfinite(figure.table().density.dropna()).all()


def test_a_plan_gives_both_sections(tmp_path):
    (tmp_path / "plan.toml").write_text(PLAN)
    document = ba.Report.from_plan(tmp_path / "plan.toml").document
    sections = {section.title: section for section in document.sections}
    asserted, updated = sections["Assertion: Worth using"], sections["Mortality, batch by batch"]
    (table,) = [block for block in asserted.blocks if isinstance(block, TableBlock)]
    wholes = [row for row in asserted.rows if row.measure.name == "probability_assertion"]
    assert list(table.header[1:]) == [row.treatment for row in wholes] == ["Levamisole", "Levamisole+5-FU"]
    assert list(table.lines[0].cells[1:]) == [document.theme.probability(row.estimate) for row in wholes]
    assert (
        "benefit on “Death” or [non-inferiority on “Death” (hazard ratio below 1.1) and benefit on "
        "“Relapse”]. Its probability is taken under the flat prior for “Death” and the skeptical prior"
    ) in asserted.blocks[0].text
    assert "less common with treatment is 94.8%" in updated.blocks[0].text
    methods = [block.text for block in sections["Methods"].blocks if isinstance(block, Paragraph)]
    assert set(asserted.methods) | set(updated.methods) <= {text for text in methods if isinstance(text, str)}
