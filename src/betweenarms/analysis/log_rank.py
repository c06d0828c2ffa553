"""The log-rank test of several treatments and their control at once."""

import math
from collections.abc import Sequence
from typing import cast

import numpy as np

from betweenarms.analysis.result import Result
from betweenarms.analysis.sample import Sample
from betweenarms.arrays import Bools, Floats, Ints
from betweenarms.data.factor import Factor
from betweenarms.endpoints.measures import Estimate, Measure
from betweenarms.endpoints.survival.measures import LOG_RANK, STRATIFIED_LOG_RANK
from betweenarms.endpoints.survival.outcome import Survival
from betweenarms.models.distributions import chi_square_tail
from betweenarms.models.risk_sets import RiskSets
from betweenarms.wording.phrase import Phrase


def overall_log_rank(results: Sequence[Result]) -> Estimate:
    """Test all the arms of comparisons that share one control, within the endpoint's strata."""
    first = results[0]
    test = STRATIFIED_LOG_RANK if first.endpoint.strata else LOG_RANK
    label = Phrase("papers.overall_log_rank", test=test.label, arms=len(results) + 1)
    method = Phrase("papers.method.overall_log_rank")
    measure = Measure("overall_log_rank", label, holds=LOG_RANK.holds, method=method)
    chi_square, p = math.nan, math.nan
    if not first.replication:  # Replicates cannot be combined into this test.
        groups = [(first.sample, first.sample.control), *((r.sample, r.sample.treated) for r in results)]
        arms = [_patients(sample, rows, first.endpoint.strata) for sample, rows in groups]
        time, event, *strata = map(np.concatenate, zip(*arms, strict=True))
        arm = np.repeat(np.arange(len(arms)), [len(columns[0]) for columns in arms])
        stratum = np.unique(strata, axis=1, return_inverse=True)[1] if strata else np.zeros_like(arm)
        chi_square, p = _test(time, event, arm, stratum.ravel())
    return measure.row(chi_square, p=p, endpoint=first.endpoint.name, population=first.population)


def _patients(sample: Sample, rows: Bools, strata: Sequence[str]) -> list[Floats | Bools | Ints]:
    """Return some patients' times and events, and then their level of each stratifying variable."""
    outcome = cast(Survival, sample.outcome)
    factors = (cast(Factor, term.values) for term in sample.strata(strata))
    return [outcome.time[rows], outcome.failed[rows], *(factor.codes[rows] for factor in factors)]


def _test(time: Floats, event: Bools, arm: Ints, stratum: Ints) -> tuple[float, float]:
    """Return the chi-square and P. An arm that is never at risk at an event adds no degree of freedom."""
    if not event.any():
        return math.nan, math.nan
    order = np.lexsort((event, -time, stratum))
    sets = RiskSets(time[order], event[order], stratum[order])
    in_arms = [sets.sums((arm[order] == place).astype(float)) for place in range(arm.max() + 1)]
    at_risk, events = np.swapaxes(in_arms, 0, 1)
    everyone, failing = at_risk.sum(axis=0), events.sum(axis=0)
    shares = at_risk / everyone
    excess = events.sum(axis=1) - shares @ failing
    weighted = shares * failing * (everyone - failing) / np.maximum(everyone - 1, 1)
    variances, directions = np.linalg.eigh(np.diag(weighted.sum(axis=1)) - weighted @ shares.T)
    if not (varies := variances > 1e-9 * weighted.sum()).any():
        return math.nan, math.nan
    chi_square = float(np.sum((excess @ directions[:, varies]) ** 2 / variances[varies]))
    return chi_square, chi_square_tail(chi_square, int(varies.sum()))
