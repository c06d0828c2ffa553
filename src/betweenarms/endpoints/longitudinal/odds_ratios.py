"""The treatment's odds ratio at each visit or cut, and the test that it is the same at each cut."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from betweenarms.arrays import Bools, Floats
from betweenarms.endpoints.fitted import Fitted
from betweenarms.endpoints.longitudinal.transitions import Transitions
from betweenarms.endpoints.measures import INTERVAL, Estimate, Measure, above
from betweenarms.models.distributions import chi_square_tail
from betweenarms.models.matrices import invert
from betweenarms.wording.phrase import Phrase

VARYING = Measure("varying_odds_ratio", Phrase("measures.varying_odds_ratio"), "ratio", INTERVAL)
LIKELIHOOD_RATIO = Measure(
    "proportional_odds",
    Phrase("measures.proportional_odds"),
    holds=("p",),
    method=Phrase("measures.method.proportional_odds_likelihood_ratio"),
)
CLUSTERED_SCORE = replace(
    LIKELIHOOD_RATIO, method=Phrase("measures.method.proportional_odds_clustered_score")
)


def varying_odds_ratios(
    model: Transitions,
    fitted: Fitted,
    names: Sequence[str],
    times: Floats,
    compared: Bools,
) -> list[Estimate]:
    """Give a row for each visit or cut that the model lets differ. `compared` marks visits with both arms."""
    by_visit, by_cut = "treatment-by-visit" in model.vary, "treatment-by-cut" in model.vary
    rows, fit = [], fitted.fit
    covariance = fitted.estimates.covariance(len(fit.coefficients))
    usable = fit.estimable | (fit.coefficients == 0)  # An aliased term stays at 0, and does no harm.
    for visit, time in enumerate(times[: None if by_visit else 1].tolist()):
        contrasts = (model.cuts(0, visit) - model.cuts(1, visit))[0]
        for state, contrast in zip(model.reached.tolist(), contrasts[: None if by_cut else 1], strict=False):
            finite = fit.estimable[0] and usable[contrast != 0].all() and (compared[visit] or not by_visit)
            estimate = contrast @ fit.coefficients if finite else math.nan
            row = VARYING.wald(
                estimate, abs(contrast @ covariance @ contrast) ** 0.5, fitted.level, fitted.df()
            )
            if by_cut:
                row = replace(row, level=str(above(names[state])), level_label=above(names[state]))
            rows.append(replace(row, p=math.nan, time=time if by_visit else None))
    return rows


def clustered_score_test(by_cut: Transitions, proportional: Floats) -> float:
    """Test the terms "treatment-by-cut" at the coefficients of the model that lacks them.

    Unlike Wald's test, it still works where one arm never crosses a cut and an odds ratio is infinite.
    """
    tested = by_cut.groups == "treatment-by-cut"
    at = np.zeros(len(tested))
    at[~tested] = proportional
    directions = invert(by_cut.surface(at).information)[0][tested]
    if not len(directions):
        return math.nan
    pulls = np.array([by_cut.scores(at, direction) for direction in directions])
    (precision, rank), total = invert(pulls @ pulls.T), pulls.sum(axis=1)
    return chi_square_tail(float(total @ precision @ total), rank)
