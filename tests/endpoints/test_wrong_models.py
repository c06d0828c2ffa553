"""Default analyses keep their 5% where the textbook ones do not. Bounds are three Monte Carlo errors."""

import math

import pytest
from endpoints import wrong_models
from endpoints.wrong_models import error_rate

RUNS = 200
MOST = 0.05 + 3 * math.sqrt(0.05 * 0.95 / RUNS)


@pytest.mark.parametrize("name", ["scores", "score_interaction"])
def test_sandwich_errors_hold_where_the_textbook_ones_fail(name):
    trial = getattr(wrong_models, name)
    assert 0.005 < error_rate(trial, RUNS) < MOST < error_rate(trial, RUNS, sandwich=False)


def test_sandwich_errors_mend_most_of_the_excess_under_a_very_heavy_tail():
    """They do not reach 5% here. docs/validation.md gives 7.9% against 15.6%."""
    default, textbook = (error_rate(wrong_models.attacks, RUNS, sandwich=choice) for choice in (True, False))
    assert default < 0.079 + 3 * math.sqrt(0.079 * 0.921 / RUNS) < textbook


@pytest.mark.parametrize("name", wrong_models.OTHERS)
def test_the_other_defaults_hold(name):
    assert error_rate(wrong_models.OTHERS[name], RUNS) < MOST
