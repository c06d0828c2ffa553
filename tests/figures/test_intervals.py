"""Forests, posteriors and the other figures of effects, on their drawn coordinates."""

import numpy as np
import pytest
from scenarios import Scenario

import betweenarms as ba
from betweenarms.figures.layout.page import Ink


def paper(*reported, estimate=(0.45, 0.30, 0.68), better="lower", **keys):
    rows = [
        dict(zip(("variable", "level", "estimate", "lower", "upper"), row, strict=True)) for row in reported
    ]
    interval = dict(zip(("estimate", "lower", "upper"), estimate, strict=True))
    return ba.Published("Paper", measure="hazard_ratio", better=better, reported=rows, **interval, **keys)


def shapes(figure, name, plot="effects"):
    """Each shape with this name: its x values, in the units of the data."""
    frame = figure.pages[0].frames[plot]
    ends = np.log(frame.x) if frame.x_log else frame.x
    found = [
        shape.points[:, 0] for shape in figure.pages[0].shapes if (shape.name, shape.plot) == (name, plot)
    ]
    values = [np.interp(x, [frame.box.left, frame.box.right], ends) for x in found]
    return [np.exp(x) if frame.x_log else x for x in values]


def extent(x):
    return [np.nanmin(x), np.nanmax(x)]


def labels(figure):
    return {label.text: label for page in figure.pages for label in page.labels}


def test_the_zone_lies_behind_the_diamond_and_the_levels():
    figure = ba.forest(
        paper(
            ("Stage", "N0", 0.40, 0.25, 0.63), ("Stage", "N+", 0.90, 0.50, 1.62), ("Sex", "F", 0.5, 0.2, 1.25)
        )
    )
    assert extent(shapes(figure, "zone")[0]) == pytest.approx([0.24, 0.85])
    assert shapes(figure, "diamond")[0] == pytest.approx([0.30, 0.45, 0.68, 0.45])
    assert np.array(shapes(figure, "interval")) == pytest.approx(
        np.array([[0.25, 0.63], [0.5, 1.62], [0.2, 1.25]])
    )
    assert figure.axes["effects"].get_children()[0].get_label() == "zone"
    assert figure.axes["effects"].get_xscale() == "log"
    corners = [len(x) for x in shapes(figure, "estimate")]
    assert corners == [4, 3, 20], "Within the zone, flagged and inconclusive differ in shape."


def test_a_marker_s_area_follows_its_precision():
    figure = ba.forest(
        paper(("V", "a", 0.45, 0.45 / 1.2, 0.45 * 1.2), ("V", "b", 0.45, 0.45 / 1.44, 0.45 * 1.44))
    )
    first, second = (np.ptp(np.log(x)) for x in shapes(figure, "estimate"))
    assert first / second == pytest.approx(2)


def test_the_zone_does_not_fill_the_plot_of_a_large_trial():
    figure = ba.forest(paper(("V", "a", 0.9, 0.85, 0.95), estimate=(0.9, 0.87, 0.93)))
    zone, axis = extent(shapes(figure, "zone")[0]), figure.axes["effects"].get_xlim()
    assert np.ptp(np.log(zone)) / np.ptp(np.log(axis)) < 0.6


def test_an_arrow_stands_clear_of_a_marker_at_the_edge():
    page = ba.forest(paper(("V", "a", 1.99, 0.5, 7.9)), limits=[0.25, 2]).pages[0]
    x = {shape.name: shape.points[:, 0] for shape in page.shapes}
    assert x["estimate"].max() < x["arrow"].min()


def test_one_tiny_subgroup_does_not_set_the_scale_and_stays_visible():
    figure = ba.forest(
        paper(("V", "a", 0.4, 0.25, 0.63), ("V", "b", 0.5, 0.3, 0.8), ("V", "tiny", 90, 0.01, 9000))
    )
    low, high = figure.axes["effects"].get_xlim()
    assert low > 0.15
    assert high < 2
    assert [x[1] for x in shapes(figure, "arrow")] == pytest.approx([low]), "One end has the solid arrowhead."
    assert shapes(figure, "beyond")[0].max() == pytest.approx(high)
    assert "90.00 (0.01 to 9,000)" in labels(figure)


def test_repeated_names_and_levels_without_an_estimate_keep_their_rows():
    frame = Scenario(patients=200).frame
    frame = frame.assign(event=frame.event * ((frame.smoker == "No") | (frame.arm == "Placebo")))
    result = ba.Trial(frame, arm="arm", control="Placebo").compare(Scenario().survival())
    printed = [label.text for label in ba.forest(result.subgroups(["smoker", "adherent"])).pages[0].labels]
    assert (printed.count("Yes"), printed.count("No"), printed.count("not estimable")) == (2, 2, 1)


@pytest.mark.parametrize(("better", "left"), [("lower", "New better"), ("higher", "Old better")])
@pytest.mark.parametrize("draw", [ba.forest, ba.prior_posterior, ba.compatibility])
def test_favours_follows_better(draw, better, left):
    figure = draw(paper(("V", "a", 0.4, 0.25, 0.63), better=better, treatment="New", control="Old"))
    found = labels(figure)
    (right,) = {"New better", "Old better"} - {left}
    assert found[left].box.right < found[right].box.left


def test_a_long_forest_continues_with_its_header_and_axis(tmp_path):
    figure = ba.forest(
        paper(*((f"Variable {k}", level, 0.5, 0.3, 0.8) for k in range(30) for level in "ab")), theme="nature"
    )
    pages = [[label.text for label in page.labels] for page in figure.pages]
    assert len(pages) > 1
    assert all("Subgroup" in page and "Treatment better" in page for page in pages)
    assert sum(page.count("0.50 (0.30–0.80)") for page in pages) == 60
    assert all(page.height <= 170 / 25.4 * 72 for page in figure.pages)
    assert [path.name for path in figure.save(tmp_path / "f.svg")][:2] == ["f.svg", "f-2.svg"]


def test_interaction_p_values_come_only_on_request():
    subgroups = Scenario().result().subgroups("smoker")
    p = ba.Theme().p_value(subgroups.variables[0].interaction)
    assert p not in labels(ba.forest(subgroups))
    assert p in labels(ba.forest(subgroups, interaction_p=True))


def test_the_posterior_is_divided_at_the_limits_as_given():
    figure = ba.prior_posterior(
        paper(estimate=(0.9, 0.6, 1.35), equivalence=[0.875, 1.125]).posterior("flat")
    )
    assert extent(shapes(figure, "similar", "flat")[0]) == pytest.approx([0.875, 1.125])
    assert shapes(figure, "interval", "flat")[0] == pytest.approx([0.6, 1.35], rel=1e-3)
    assert {
        "Clearly better (below 0.875): 44.6%",
        "Similar (0.875 to 1.125): 41.4%",
        "Clearly worse (above 1.125): 14.0%",
    } <= labels(figure).keys()
    table = figure.table()
    assert np.trapezoid(table.posterior, np.log(table.effect)) == pytest.approx(1, abs=2e-3)
    assert table.likelihood.to_numpy() == pytest.approx(table.posterior.to_numpy(), abs=1e-3)


def test_no_probability_prints_as_0_or_1():
    found = labels(ba.prior_posterior(paper(estimate=(0.3, 0.27, 0.33)).posterior("flat")))
    assert {"Benefit (below 1): >99.9%", "Harm (above 1): <0.1%"} <= found.keys()


def test_compatibility_crosses_its_level_at_the_interval():
    table = ba.compatibility(paper(estimate=(0.5, 0.25, 1.0))).table()
    assert np.interp(np.log([0.25, 0.5, 1]), np.log(table.effect), table.p) == pytest.approx(
        [0.05, 1, 0.05], abs=1e-3
    )


def test_margins_draws_each_population_against_the_margin():
    result = Scenario().result(margin=1.3, populations="Per protocol")
    figure = ba.margins(result)
    assert shapes(figure, "margin")[0] == pytest.approx([1.3, 1.3])
    wanted = [[own.effect.lower, own.effect.upper] for own in (result, *result.populations)]
    assert np.array(shapes(figure, "interval")) == pytest.approx(np.array(wanted))


def test_ordinal_bars_are_the_shares_of_each_level():
    scenario = Scenario()
    figure = ba.ordinal_shift(
        scenario.result(ba.Ordinal("Grade", outcome="grade", levels=range(5), better="lower"))
    )
    wanted = scenario.frame.groupby("arm").grade.value_counts(normalize=True).sort_index()
    assert [np.ptp(x) for x in shapes(figure, "level", "shift")] == pytest.approx(
        [*wanted["Placebo"], *wanted["Low dose"]]
    )


def test_distributions_marks_each_mean_and_the_interval():
    scenario = Scenario()
    result = scenario.result(ba.Continuous("Pressure", outcome="pressure", better="lower"))
    figure = ba.distributions(result)
    for arm, mean in scenario.frame.groupby("arm").pressure.mean().items():
        assert shapes(figure, "mean", arm)[0] == pytest.approx([mean, mean])
    assert shapes(figure, "interval", "effect")[0] == pytest.approx(
        [result.effect.lower, result.effect.upper]
    )


def test_curves_of_effects_are_drawn_as_computed():
    result = Scenario().result(adjust="age")
    drawn = {
        ba.effect_curve(result, "age").axes["effect"]: result.subgroups("age").variables[0].curve,
        ba.diagnostics(result).axes["course/effect"]: result.diagnostics.course,
        ba.individual_benefit(result).axes["curve/benefit"]: result.individual_benefit().curve,
    }
    for axes, course in drawn.items():
        (line,) = [line for line in axes.lines if line.get_label() == "estimate"]
        assert line.get_xydata() == pytest.approx(np.c_[course.at, course.estimate])


def test_panels_align_their_axes():
    small, large = (ba.kaplan_meier(Scenario(patients=n).result()) for n in (20, 30_000))
    frames = ba.panels(small, large, columns=1, width=120).pages[0].frames
    assert small.pages[0].frames["curves"].box.left != large.pages[0].frames["curves"].box.left
    assert frames["A/curves"].box[::2] == frames["B/curves"].box[::2]


@pytest.mark.parametrize(
    ("second", "message"),
    [
        (lambda sheet: sheet.put("Other", 12, 3), "over other text"),
        (lambda sheet: sheet.draw([0, 40], [0, 10], sheet.rule()), "over other text or data"),
        (
            lambda sheet: sheet.draw([0, 90, 90, 0], [-1, -1, 40, 40], Ink(fill="#000000")),
            "over other text or data",
        ),
        (lambda sheet: sheet.put("Other", sheet.width - 5, 20), "cut off"),
        (lambda sheet: sheet.put("Other", 0, 700), "mm high"),
    ],
)
def test_the_layout_check_can_fail(second, message):
    def draw(sheet):
        sheet.put("Label", 10, 0)
        second(sheet)

    known = ba.compatibility(paper())
    with pytest.raises(ba.LayoutError, match=message):
        ba.Figure("test", draw, known._caption, known.table, ba.Theme(), 89)
