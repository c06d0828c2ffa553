import json
import re
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from lxml import html
from scipy.stats import norm

import betweenarms as ba

EVEN = norm.ppf(np.arange(0.5, 1000) / 1000, -0.3, 0.2)
DRAWS = pd.DataFrame({"a": EVEN, "b": EVEN[::-1]})
KEYS = {"measure": "odds_ratio", "log_scale": True, "better": "lower"}


def read(draws, **keys):
    return ba.from_draws(draws, **KEYS | keys)


def cmdstan(path, draws):
    rows = [f"-7.1,{a},{b}" for a, b in draws.to_numpy()]
    head = ["# stan_version_major = 2", "# method = sample (Default)", "#     save_warmup = true"]
    warm_up = ["-99,5,5"] * 600
    lines = [*head, "lp__,a,b", *warm_up, "# Adaptation terminated", "# 0.5, 0.4", *rows, "#  Elapsed Time"]
    path.write_text("\n".join(lines))
    return path


class Labelled:
    """The part of xarray's DataArray that is read."""

    def __init__(self, values, dims):
        self.values, self.dims = values, dims

    def __getitem__(self, dimension):
        return SimpleNamespace(values=["age", "treated"])

    def transpose(self, *dims):
        return Labelled(self.values.transpose([self.dims.index(name) for name in dims]), dims)


def test_the_summaries_are_those_of_the_draws_and_there_is_no_p_value():
    result = read(EVEN, thresholds=0.8)
    effect, belief = result.effect, result.posterior()[0]
    wanted = np.exp(norm.ppf([0.5, 0.025, 0.975], -0.3, 0.2))
    assert [effect.estimate, effect.lower, effect.upper] == pytest.approx(wanted, rel=0.002)
    assert (belief.benefit, belief.better_than(0.8)) == pytest.approx((0.933, 0.650))
    assert belief.mean == pytest.approx(np.exp(-0.3 + 0.02), rel=1e-4)
    assert "p" not in effect.record()
    assert ba.findings(result).count("95% credible interval 0.50 to 1.09)") == 1


def test_every_source_gives_the_same_effect(tmp_path):
    chains = [cmdstan(tmp_path / f"{k}.csv", DRAWS.iloc[k::2]) for k in (0, 1)]
    DRAWS[["a"]].to_csv(tmp_path / "one.csv", index=False)
    beta = Labelled(DRAWS.to_numpy()[:, ::-1].reshape(2, 500, 2) * [9, 1], ("chain", "draw", "term"))
    arviz = SimpleNamespace(posterior=SimpleNamespace(data_vars={"beta": beta}))
    results = [read(source, variable="a") for source in (chains, tmp_path / "one.csv", DRAWS, {"a": EVEN})]
    results += [read(arviz, variable="beta[treated]"), read(np.exp(-EVEN), log_scale=False, inverted=True)]
    for result in results:
        assert np.sort(result.effects) == pytest.approx(EVEN)


def test_a_spreadsheet_s_error_is_not_dropped_as_a_comment(tmp_path):
    path = cmdstan(tmp_path / "output.csv", DRAWS)
    path.write_text(path.read_text() + "\n#DIV/0!,0.1,0.1")
    with pytest.raises(ba.InputError, match="row 1608"):
        read(path, variable="lp__")


def test_the_figure_has_a_prior_only_if_it_was_drawn():
    assert "prior" not in ba.prior_posterior(read(EVEN)).table()
    table = ba.prior_posterior(read(EVEN, prior_draws=2 * EVEN + 0.6)).table()
    at = np.log(table.effect)
    assert "likelihood" not in table
    assert table.prior.to_numpy() == pytest.approx(norm.pdf(at, 0, 0.4), abs=0.04)
    assert table.posterior.to_numpy() == pytest.approx(norm.pdf(at, -0.3, 0.2), abs=0.08)


def test_an_assertion_keeps_the_draws_together():
    both = ba.Assertion("Both", all=[{"endpoint": name, "shows": "benefit"} for name in "ab"])
    # Each fails in 67 draws, and never in the same one. Independence would give 0.870.
    assert both.assess([read(DRAWS, name=name, variable=name) for name in "ab"]).probability == 0.866
    with pytest.raises(ba.InputError, match="joint only with others from the same model"):
        both.assess([read(DRAWS[name].to_numpy(), name=name) for name in "ab"])


@pytest.mark.parametrize(
    ("draws", "keys", "message"),
    [
        (DRAWS, {}, 'name the variable.*"a", "b"'),
        (EVEN, {"log_scale": None}, "ratios or their logarithms"),
        (EVEN, {"log_scale": False}, "not ratios"),
        (EVEN, {"priors": "flat"}, "take no `priors`"),
        (DRAWS.to_numpy(), {}, "several chains or several variables"),
        (EVEN, {"prior_variable": "prior_b"}, "the posterior's draws again"),
        (EVEN[:20], {}, "at least 100 draws"),
        (np.r_[EVEN, np.nan], {}, "missing or infinite"),
        (DRAWS.assign(**{".log_weight": 0}), {"variable": "a"}, "weighted"),
    ],
)
def test_nothing_is_guessed(draws, keys, message):
    with pytest.raises(ba.InputError, match=message):
        read(draws, **keys)


def test_a_plan_names_a_file_and_its_report_has_no_confidence_interval(tmp_path):
    cmdstan(tmp_path / "output.csv", DRAWS)
    (tmp_path / "plan.toml").write_text(
        'endpoints = [{ name = "Death", type = "draws", draws = "output.csv", variable = "a", margin = 1.2, '
        'measure = "odds_ratio", log_scale = true, better = "lower" }]'
    )
    ba.Report.from_plan(tmp_path / "plan.toml").write(tmp_path / "out", ["html"])
    page = html.parse(tmp_path / "out" / "report.html")
    text = " ".join(page.xpath("//body//text()[not(ancestor::script or ancestor::style)]"))
    assert "median of 1,000 posterior draws of “a”" in text
    assert not re.search(r"\bCI\b|confidence|published|likelihood|\bP\b", text)
    assert "output.csv" in json.dumps(json.loads((tmp_path / "out" / "results.json").read_text()))


def test_a_coded_report_refuses_draws_and_a_blinded_one_leaves_them_out(tmp_path):
    frame = pd.DataFrame({"arm": ["Drug", "Placebo"] * 5})
    coded = ba.Trial(
        frame,
        arm="arm",
        control="Placebo",
        codes={"Drug": "A", "Placebo": "B"},
        interim=True,
        data_cut="2026-03-31",
    )
    with pytest.raises(ba.InputError, match="would reveal `codes`"):
        ba.Report("Trial", coded).add(read(EVEN))
    saved = ba.Report("Trial", coded.but(blinded=True)).add(read(EVEN)).save(tmp_path / "results.json")
    assert "odds_ratio" not in saved.read_text()


def test_a_multiplicity_rule_cannot_test_draws():
    with pytest.raises(ba.InputError, match="has no P value"):
        ba.Multiplicity("holm", hypotheses="Outcome").test(read(EVEN))


def test_beside_a_tested_result_only_that_has_a_p_value():
    paper = ba.Published("Stroke", measure="odds_ratio", estimate=0.5, lower=0.4, upper=0.625, better="lower")
    lines = ba.outcomes_table([read(EVEN), paper], p_value=True).printed().lines
    drawn, tested = (" ".join(line.cells) for line in lines[-2:])
    assert "95% credible interval" in drawn
    assert not re.search(r"\d", lines[-2].cells[-1])
    assert "95% CI" in tested
    assert tested.endswith("<0.001")
