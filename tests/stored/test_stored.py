"""What users stored under each format still opens, and still means the same."""

import json
import shutil
from pathlib import Path

import pytest
from scipy.stats import norm, t

import betweenarms as ba
from betweenarms.endpoints.measures import IDENTITY


def rows_of(path):
    rows = json.loads(path.read_text(encoding="utf-8"))["results"]
    return {tuple(row.get(key) for key in IDENTITY): row for row in rows}


def without_a_direction(row):
    """As the changelog says of a time to an event with no `better`: only names change."""
    names = {
        "benefit": "lower",
        "probability_benefit": "probability_lower",
        "probability_harm": "probability_higher",
    }
    return row | {key: names[row[key]] for key in ("verdict", "measure") if row.get(key) in names}


def with_students_t(row, patients, coefficients):
    """As the changelog says of a standardized difference: the variance grows, and t replaces the normal."""
    df = patients - coefficients
    wider = (patients / df) ** 0.5 * t.ppf(0.975, df) / norm.ppf(0.975)
    return row | {key: row["estimate"] + wider * (row[key] - row["estimate"]) for key in ("lower", "upper")}


@pytest.mark.parametrize("folder", sorted(Path(__file__).parent.glob("format-*")), ids=lambda path: path.name)
def test_a_stored_plan_gives_every_row_that_it_gave(folder, tmp_path):
    shutil.copy(folder / "plan.toml", tmp_path)
    shutil.copy(Path(ba.__file__).with_name("demo") / "colon.csv", tmp_path)
    now = rows_of(ba.Report.from_plan(tmp_path / "plan.toml").save(tmp_path / "results.json"))
    for identity, row in rows_of(folder / "results.json").items():
        if folder.name == "format-1" and row.get("endpoint") == "Survival":
            row = without_a_direction(row)
            identity = tuple(row.get(key) for key in IDENTITY)
        if folder.name == "format-1" and row["measure"] == "standardized_risk_difference":
            row = with_students_t(row, patients=619, coefficients=6)
        for key, value in row.items():
            wanted = pytest.approx(value, rel=1e-4, abs=1e-6) if isinstance(value, float) else value
            assert now[identity][key] == wanted
