"""Clusters reach the intervals of recurrent events and of a win ratio, by refits and by influence values."""

import numpy as np
import pytest
from pytest import approx
from recurrent.simulate import ADMISSIONS, admissions, trial

import betweenarms as ba
from betweenarms.analysis.clusters.jackknife import ClusterJackknife

DEATH = ba.TimeToEvent(
    "Death",
    time="months",
    event="status",
    event_value="died",
    better="lower",
    where={"status": ["died", "censored"]},
)
ENDPOINTS = {"recurrent": ADMISSIONS.but(milestones=12), "wins": ba.Hierarchical("Wins", components=DEATH)}
both = pytest.mark.parametrize("endpoint", ENDPOINTS.values(), ids=ENDPOINTS)


def working(frame, endpoint, **keys):
    """Return every interval's value (row 0) and standard error (row 1)."""
    result = trial(frame, **keys).compare(endpoint)
    rows = [row for row in (result.effect, *result.summary.rows) if row.measure.is_contrast]
    return np.transpose([(row.working.value, row.working.se) for row in rows])


@both
def test_errors_are_those_of_leaving_out_each_cluster(endpoint):
    frame = admissions(90).assign(site=lambda rows: rows.id % 6)
    values, errors = working(frame, endpoint, cluster="site")
    shifts = np.array([working(frame[frame.site != k], endpoint)[0] - values for k in range(6)])
    assert errors == approx(np.sqrt(5 / 6 * np.sum(shifts**2, axis=0)))


@both
def test_influence_values_come_close_to_refits(endpoint, monkeypatch):
    frame, errors = admissions(240).assign(site=lambda rows: rows.id % 40), []
    for has_many in (False, True):
        monkeypatch.setattr(ClusterJackknife, "has_many", lambda *_, answer=has_many: answer)
        errors.append(working(frame, endpoint, cluster="site")[1])
    assert errors[1] == approx(errors[0], rel=0.03)


@both
def test_the_patient_cannot_be_the_cluster(endpoint):
    with pytest.raises(ba.InputError, match="one outcome for each patient"):
        trial(admissions(), cluster="id").compare(endpoint)
