import numpy as np
import pandas as pd
import pytest

import betweenarms as ba

TIDY = pd.DataFrame(
    [
        ("Sex", "Female", 0.1, 240),
        ("", "All", -0.3, 600),
        ("Sex", "Male", -0.4, 360),
        ("Old", "Yes", -0.3, 90),
    ],
    columns=["variable", "term", "estimate", "n"],
)
TIDY = TIDY.assign(**{"conf.low": TIDY.estimate - 0.2, "conf.high": TIDY.estimate + 0.2})
KEYS = {"measure": "hazard_ratio", "better": "lower", "log_scale": True}


def read(table=TIDY, **keys):
    return ba.from_estimates(table, **{"name": "Death", "overall": "All", "group": "variable"} | KEYS | keys)


def test_a_table_gives_groups_columns_and_the_zone(tmp_path):
    TIDY.to_csv(tmp_path / "tidy.csv")
    result = read(tmp_path / "tidy.csv", extra="n")
    subgroups = result.subgroups()
    assert [variable.name for variable in subgroups.variables] == ["Sex", "Old"]
    assert [level.name for _, level in subgroups.flagged] == ["Female"]
    assert (subgroups.zone.lower, subgroups.zone.upper) == pytest.approx(np.exp([-0.5, -0.1]) * [0.8, 1.25])
    cells = {"Sex: Female": "240", "overall": "600", "Sex: Male": "360", "Old: Yes": "90"}
    assert result.forest.cells == {"n": cells}
    assert "indifference zone" in ba.forest(result).caption


def test_the_same_columns_give_a_list_of_results():
    results = ba.Published.from_table(TIDY, **KEYS)
    assert [result.effect.upper for result in results] == pytest.approx(np.exp(TIDY["conf.high"]))


@pytest.mark.parametrize(
    ("table", "keys", "message"),
    [
        (TIDY, {"log_scale": None}, "ratios or their logarithms"),
        (TIDY, {"overall": "Al"}, 'Did you mean "All"'),
        (TIDY.replace("Yes", "(Intercept)"), {}, "no effect of treatment"),
        (TIDY.replace("Old", ""), {}, "row 4.*needs its group"),
        (TIDY.replace("Old", "SEX"), {}, "differ only in case"),
        (TIDY.drop(columns="conf.low"), {}, "conf.int = TRUE"),
    ],
)
def test_nothing_is_guessed(table, keys, message):
    with pytest.raises(ba.InputError, match=message):
        read(table, **keys)
