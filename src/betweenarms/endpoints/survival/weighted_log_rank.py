"""Weighted log-rank tests, which lifelines computes."""

from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from betweenarms.arrays import Bools, Floats
from betweenarms.endpoints.measures import Estimate, Measure
from betweenarms.errors import InputError
from betweenarms.wording.phrase import Phrase

_Power = Annotated[float, Field(ge=0, le=10)]
Weighting = Literal["wilcoxon", "tarone-ware", "peto"] | tuple[_Power, _Power]

WEIGHTED_LOG_RANK = Measure(
    "weighted_log_rank",
    Phrase("measures.weighted_log_rank"),
    holds=("estimate", "p"),
    method=Phrase("measures.method.weighted_log_rank"),
)


def weighted_log_rank(time: Floats, event: Bools, treated: Bools, weighting: Weighting) -> Estimate:
    try:
        from lifelines.statistics import logrank_test
    except ImportError:
        raise InputError("`weighted_log_rank` needs lifelines. Install it: pip install lifelines") from None
    keys: dict[str, str | float]
    if isinstance(weighting, str):
        name, keys = Phrase(f"measures.weighting.{weighting}"), {"weightings": weighting}
    else:
        p, q = weighting
        name = Phrase("measures.weighting.fleming-harrington", p=f"{p:g}", q=f"{q:g}")
        keys = {"weightings": "fleming-harrington", "p": p, "q": q}
    if not event.any():
        return WEIGHTED_LOG_RANK.row(level=str(name), level_label=name)
    # Only their order matters, and lifelines' Fleming-Harrington weights break on a time of 0.
    ranks = np.unique(time, return_inverse=True)[1] + 1
    test = logrank_test(ranks[treated], ranks[~treated], event[treated], event[~treated], **keys)
    return WEIGHTED_LOG_RANK.row(
        test.test_statistic, p=float(test.p_value), level=str(name), level_label=name
    )
