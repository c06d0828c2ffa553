"""Default analyses keep their 5% where the textbook ones do not. Bounds are three Monte Carlo errors."""

import math

import pytest
from endpoints import wrong_models
from endpoints.wrong_models import error_rate

RUNS = 200
MOST = 0.05 + 3 * math.sqrt(0.05 * 0.95 / RUNS)


@pytest.mark.parametrize("name", ["scores", "attacks", "score_interaction"])
def test_sandwich_errors_hold_where_the_textbook_ones_fail(name):
    trial = getattr(wrong_models, name)
    assert 0.005 < error_rate(trial, RUNS) < MOST < error_rate(trial, RUNS, sandwich=False)


@pytest.mark.parametrize("name", wrong_models.OTHERS)
def test_the_other_defaults_hold(name):
    assert error_rate(wrong_models.OTHERS[name], RUNS) < MOST
