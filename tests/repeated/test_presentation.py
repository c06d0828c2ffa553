"""What the figures draw, and whole reports."""

import numpy as np
import pytest
from pytest import approx
from repeated.simulate import WEEKS, long, wide

import betweenarms as ba

PEOPLE = wide()
TRIAL = ba.Trial(long(PEOPLE), id="id", arm="arm", control="Placebo")
PAIN = ba.LongitudinalContinuous("Pain", outcome="y", visit="week", baseline="before", better="lower")
RESULT = TRIAL.compare(PAIN)
SEEN = PEOPLE.filter(regex=r"y\d").notna()


def rows(measure, arm=None):
    return [row for row in RESULT.rows() if (row.measure.name, row.arm) == (measure, arm) and row.level]


def drawn(figure, plot, name):
    """Return a shape's points in the units of its plot."""
    page = figure.pages[0]
    frame, (shape,) = (
        page.frames[plot],
        [shape for shape in page.shapes if (shape.plot, shape.name) == (plot, name)],
    )
    across, up = (
        (shape.points[:, 0] - frame.box.left) / frame.box.width,
        (frame.box.bottom - shape.points[:, 1]) / frame.box.height,
    )
    return frame.x[0] + across * np.ptp(frame.x), frame.y[0] + up * np.ptp(frame.y)


@pytest.mark.parametrize("change", [False, True])
def test_lines_run_from_the_common_baseline_through_the_adjusted_means(change):
    figure, start = ba.trajectory(RESULT, change=change), PEOPLE.before.mean()
    for arm in ("Active", "Placebo"):
        x, y = drawn(figure, "means", arm)
        assert x == approx([0, *WEEKS], abs=1e-9)
        assert y + (start if change else 0) == approx(
            [start, *(row.estimate for row in rows("adjusted_mean", arm))]
        )


def test_means_leave_the_band_exactly_where_the_interval_excludes_zero():
    figure = ba.trajectory(RESULT)
    edges, control = drawn(figure, "means", "band")[1], drawn(figure, "means", "Placebo")[1][1:]
    lower, upper, differences = edges[1:5], edges[5:9][::-1], rows("visit_difference")
    assert 2 * (upper - lower) == approx([row.upper - row.lower for row in differences])
    is_outside = (control > upper) | (control < lower)
    assert is_outside.tolist() == [row.p < 0.05 for row in differences]
    assert len(set(is_outside)) == 2


def test_an_outcome_that_is_already_a_change_does_not_start_at_the_baseline():
    changes = long(PEOPLE).assign(y=lambda d: d.y - d.before)
    assert ba.trajectory(TRIAL.but(data=changes).compare(PAIN)).table().visit.tolist() == [
        "2",
        "4",
        "8",
        "12",
    ]


def test_the_last_visit_keeps_its_tick_when_early_ones_are_crowded():
    late = long(PEOPLE).replace({"week": {8: 26, 12: 104}})
    texts = [
        label.text for label in ba.trajectory(TRIAL.but(data=late).compare(PAIN), width=89).pages[0].labels
    ]
    assert {"0", "26", "104", str(SEEN.y12[PEOPLE.arm == "Active"].sum())} <= set(texts)


def test_missingness_accounts_for_every_patient():
    figure = ba.missingness(RESULT)
    table = figure.table().set_index(["arm", *(f"observed at {week}" for week in WEEKS)]).patients
    assert table.to_dict() == SEEN.groupby(PEOPLE.arm).value_counts().to_dict()
    stayed = SEEN[PEOPLE.arm == "Active"].iloc[:, ::-1].cummax(axis=1).mean()[::-1]
    assert drawn(figure, "Active/attendance", "observed")[1][2::5] == approx(stayed.to_numpy())


def test_the_findings_say_who_was_observed_and_what_was_assumed():
    text = ba.findings(TRIAL.compare(PAIN, impute={"assume": "jump-to-reference", "imputations": 10}))
    active, placebo = SEEN.y12.groupby(PEOPLE.arm).sum()
    assert (
        f"observed at week 12 in {active} of 60 patients with Active and {placebo} of 30 with Placebo" in text
    )
    assert "jump to reference" in text


def test_tables_name_the_visit_and_count_those_who_were_observed_at_it():
    report = ba.Report("Pain", trial=TRIAL)
    report.add(PAIN.but(omit=["figure", "posteriors"]))
    tables = {exhibit.name: exhibit for exhibit in report.document.exhibits}
    (outcome,), (at_last, at_all) = tables["outcomes"].lines, tables["missing-outcomes"].lines
    assert f"adjusted mean at week {WEEKS[-1]}; patients observed at week" in outcome.cells[0]
    assert at_last.cells[0] == f"Pain: missing at week {WEEKS[-1]}"
    for column, arm in enumerate(("Active", "Placebo"), 1):
        seen = SEEN[PEOPLE.arm == arm]
        last, ever = seen.iloc[:, -1].sum(), seen.any(axis=1).sum()
        assert outcome.cells[column].endswith(f"\n{last}/{ever}")
        assert at_last.cells[column].startswith(f"{len(seen) - last} (")
        assert at_all.cells[column].startswith(f"{len(seen) - ever} (")
    assert f"missing at every visit for {(~SEEN.any(axis=1)).sum()} of" in ba.findings(RESULT)
