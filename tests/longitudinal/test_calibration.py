"""Intervals and tests keep their level where the textbook model is wrong."""

import numpy as np
import pytest
from longitudinal import wrong_models as trials
from longitudinal.wrong_models import Scenario


def test_frailty_misleads_the_textbook_errors_and_not_the_default_ones():
    scenario = Scenario(trials.frail, patients=60)
    assert scenario.coverage(50).min() > 0.85
    assert scenario.coverage(40, sandwich=False, vary=[])[3] < 0.85


@pytest.mark.parametrize("move", [trials.recovery, trials.late_deaths, trials.waning])
def test_occupancy_is_right_where_the_odds_are_not_proportional(move):
    """The trial is so large that a bias of half a standard error in 500 patients would be three."""
    scenario = Scenario(move, patients=18_000)

    def worst_error(**keys):
        rows = scenario.rows(scenario.analyse(np.random.default_rng(1), **keys))
        pairs = zip(rows, scenario.truth, strict=True)
        return max(abs(row.estimate - truth) / (row.upper - row.lower) * 3.92 for row, truth in pairs)

    assert worst_error() < 3 < worst_error(vary=[])
