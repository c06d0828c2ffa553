"""Intervals and tests keep their level where the textbook model is wrong."""

import numpy as np
import pytest
from longitudinal import wrong_models as trials
from longitudinal.wrong_models import Scenario


def test_a_small_trial_of_frail_patients_keeps_its_level():
    assert Scenario(trials.frail, patients=60).coverage(50).min() > 0.85


def test_frailty_widens_the_default_interval_beyond_the_textbook_one():
    scenario = Scenario(trials.frail)
    default, textbook = (
        scenario.analyse(np.random.default_rng(1), sandwich=on).effect for on in (True, False)
    )
    assert np.log(default.upper / default.lower) > 1.2 * np.log(textbook.upper / textbook.lower)


@pytest.mark.parametrize("move", [trials.recovery, trials.late_deaths, trials.waning])
def test_occupancy_is_right_where_the_odds_are_not_proportional(move):
    """The trial is so large that a bias of half a standard error in 500 patients would be three."""
    scenario = Scenario(move, patients=18_000)

    def worst_error(**keys):
        rows = scenario.rows(scenario.analyse(np.random.default_rng(1), **keys))
        pairs = zip(rows, scenario.truth, strict=True)
        return max(abs(row.estimate - truth) / (row.upper - row.lower) * 3.92 for row, truth in pairs)

    assert worst_error() < 3 < worst_error(vary=[])
