"""The P value against a non-inferiority margin, which agrees with the interval that is printed."""

import math

import numpy as np

from betweenarms.analysis.primary_effect import PrimaryEffect
from betweenarms.endpoints.binary import RISK_DIFFERENCE
from betweenarms.endpoints.measures import Estimate
from betweenarms.models.distributions import critical_value, two_sided_p
from betweenarms.models.two_by_two import newcombe, newcombe_p


def margin_p(comparison: PrimaryEffect, row: Estimate, margin: float) -> float:
    """Return the two-sided P value for the margin, or 1 unless the estimate is on its good side."""
    measure, level = row.measure, comparison.interval_level
    if not row.has_interval or (row.estimate - margin) * (measure.null - margin) <= 0:
        return 1.0
    limits = row.lower, row.upper
    if (working := row.working) and np.allclose(working.limits(level)[1:], limits):
        return working.p_against(margin)
    if measure.name == RISK_DIFFERENCE.name and (arms := comparison.arm_counts):
        events, patients = np.array([(arm.events or 0, arm.patients) for arm in arms], float).T
        if np.allclose(newcombe(events, patients, critical_value(level)), limits):
            return newcombe_p(events, patients, margin)
    # Only the limits are known, so the standard error comes from the one that faces the margin.
    facing = row.upper if margin > measure.null else row.lower
    estimate, limit, tested = map(measure.additive, (row.estimate, facing, margin))
    distance = (tested - estimate) / (limit - estimate) if limit != estimate else math.inf
    return two_sided_p(critical_value(level) * distance)
