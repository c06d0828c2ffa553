"""Trials with no true effect that break a model's assumptions, and how often a default analysis errs in them.

Run as a script, it prints the table in docs/validation.md.
"""

from functools import partial

import numpy as np
import pandas as pd
from endpoints.trials import compare


def excludes_no_effect(row):
    return row.has_interval and not row.lower <= row.measure.null <= row.upper


def scores(rng, sizes=(25, 100), spreads=(2.5, 1), noise="standard_normal", **keys):
    arm, x = np.repeat([0, 1], sizes), rng.normal(size=sum(sizes))
    errors = getattr(rng, noise)(len(arm)) - (noise == "standard_exponential")
    data = {"arm": arm, "x": x, "score": x + errors * np.take(spreads, arm)}
    return excludes_no_effect(compare(data, "continuous", adjust="x", **keys).effect)


def attacks(rng, size=160, frailty="lognormal", **keys):
    rate = rng.lognormal(0.5, 1.25, size) if frailty == "lognormal" else rng.gamma(2, 1, size)
    data = {"arm": np.arange(size) % 2, "attacks": rng.poisson(rate)}
    return excludes_no_effect(compare(data, "count", **keys).effect)


def score_interaction(rng, size=180, **keys):
    """The rarest of three groups varies three times as much."""
    group = rng.choice(3, size, p=[0.15, 0.35, 0.5])
    data = {"arm": np.arange(size) % 2, "group": group, "score": rng.normal(0, np.where(group, 1, 3))}
    return compare(data, "continuous", subgroups="group", **keys).subgroups().variables[0].interaction < 0.05


def attack_interaction(rng, size=300, **keys):
    counts = rng.poisson(rng.lognormal(0.5, 1.25, size))
    data = {"arm": np.arange(size) % 2, "group": rng.choice(3, size), "attacks": counts}
    return compare(data, "count", subgroups="group", **keys).subgroups().variables[0].interaction < 0.05


def standardized_risks(rng, size=90, covariates=8):
    """The true risk bends with a covariate, and the model has a straight line in it and in seven others."""
    x = pd.DataFrame(rng.normal(size=(size, covariates))).add_prefix("x")
    data = x.assign(arm=rng.permutation(size) % 2, failed=rng.logistic(size=size) < x.x0 + x.x0**2 - 1)
    return excludes_no_effect(compare(data, "binary", adjust=list(x)).summary.absolute)


def rare_events(rng, sizes=(100, 300), risk=0.015):
    arm = np.repeat([0, 1], sizes)
    failed = np.append(True, rng.random(len(arm) - 1) < risk)[rng.permutation(len(arm))]
    return excludes_no_effect(compare({"arm": arm, "failed": failed}, "binary").effect)


def prognostic_group(rng, size=1500):
    """The odds ratio is 0.3 in both groups. An error is a group that is called heterogeneous."""
    arm, group = np.arange(size) % 2, rng.integers(0, 2, size)
    failed = rng.logistic(size=size) < 3 * group - 1 + np.log(0.3) * arm
    result = compare({"arm": arm, "group": group, "failed": failed}, "binary", subgroups="group")
    return bool(result.subgroups().flagged)


def competing_deaths(rng, size=200):
    """Hazards rise with time, and are far from proportional on the subdistribution scale for `x`."""
    x = rng.normal(size=size)
    times = np.array(
        [rng.uniform(0.5, 3, size), rng.weibull(2, size) * np.exp(x), rng.exponential(np.exp(x))]
    )
    data = {"arm": np.arange(size) % 2, "x": x, "time": times.min(axis=0), "died": times.argmin(axis=0)}
    result = compare(data, "survival", event_value=1, competing=2, adjust="x")
    return excludes_no_effect(result.summary.related[0])


TRIALS = {
    "Continuous, 1:1, equal spread": partial(scores, sizes=(30, 30), spreads=(1, 1)),
    "Continuous, 4:1, the small arm 2.5 times as variable": scores,
    "The same, with skewed errors": partial(scores, noise="standard_exponential"),
    "Its test of interaction, with one group 3 times as variable": score_interaction,
    "Counts, negative binomial": partial(attacks, frailty="gamma"),
    "Counts, with a lognormal tail": attacks,
    "Their test of interaction": attack_interaction,
}
"""Each takes `sandwich`."""
OTHERS = {
    "Standardized risk difference: 90 patients, 8 covariates, a wrong model": standardized_risks,
    "Odds ratio with 7 events in all, 3:1, often none in an arm": rare_events,
    "A subgroup called heterogeneous, where it is only prognostic": prognostic_group,
    "Subdistribution hazard ratio, with a covariate that is not proportional": competing_deaths,
}


def error_rate(trial, runs, seed=1, **keys):
    rng = np.random.default_rng(seed)
    return float(np.mean([trial(rng, **keys) for _ in range(runs)]))


if __name__ == "__main__":
    for name, trial in (TRIALS | OTHERS).items():
        textbook = f"{error_rate(trial, 2000, sandwich=False):.1%}" if name in TRIALS else ""
        print(f"| {name} | {error_rate(trial, 2000):.1%} | {textbook} |", flush=True)
