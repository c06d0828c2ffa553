"""Times the mixed model and imputation, at one size of trial and at ten times that, and R's mice.

    python benchmarks/repeated.py [--without-r]

Chained equations do the same work in both: 100 imputations within each arm, of an outcome, a covariate and
two earlier visits, in 10 sweeps, each analysed by least squares and then pooled. R is timed at the smaller
size. Times are CPU seconds on one core.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

R = """
suppressMessages(library(mice)); d <- read.csv(commandArgs(TRUE)[1]); set.seed(1)
seconds <- system.time({
  arms <- lapply(split(d[-1], d$arm), mice, m = 100, maxit = 10, method = "norm", printFlag = FALSE)
  treated <- rep(names(arms) == "Active", table(d$arm))
  fit <- function(k) lm(v4 ~ treated + before + age, do.call(rbind, lapply(arms, complete, k)))
  pooled <- summary(pool(lapply(1:100, fit)))
})
cat(sum(seconds[1:2]), pooled$estimate[2], pooled$std.error[2])
"""
PATIENTS = 200


def simulated(patients):
    """Four visits, with about a quarter of the patients gone by the last."""
    import numpy as np
    import pandas as pd

    rng, active = np.random.default_rng(1), np.arange(patients) % 2
    before, age = rng.normal(20, 4, patients), rng.normal(45, 12, patients)
    values = (
        0.7 * before[:, None] - np.outer(active, [0.5, 1, 2, 3]) + rng.normal(0, 3, (patients, 4)).cumsum(1)
    )
    values[:, 1:][(rng.logistic(size=(patients, 3)) < (values[:, :3] - 36) / 10).cumsum(axis=1) > 0] = np.nan
    age[rng.random(patients) < 0.05] = np.nan
    frame = pd.DataFrame({"arm": np.where(active, "Active", "Placebo"), "before": before, "age": age})
    return frame.assign(**{f"v{visit + 1}": values[:, visit] for visit in range(4)})


def jobs():
    import betweenarms as ba

    visits = {visit: f"v{visit}" for visit in (1, 2, 3, 4)}
    mixed = ba.LongitudinalContinuous("Score", outcome=visits, baseline="before", better="lower")
    last = ba.Continuous(
        "Score", outcome="v4", baseline="before", adjust="age", better="lower", sandwich=False
    )
    return {
        "Mixed model": mixed,
        "Mixed model, Kenward-Roger": mixed.but(sandwich=False),
        "500 imputations, jump to reference": mixed.but(
            impute={"assume": "jump-to-reference", "imputations": 500}
        ),
        "Chained equations": last.but(
            impute={"assume": "at-random", "auxiliary": ["v2", "v3"], "imputations": 100}
        ),
    }


def timed(frame, endpoint):
    import betweenarms as ba

    start = time.process_time()
    result = ba.Trial(frame, arm="arm", control="Placebo").compare(endpoint)
    return time.process_time() - start, result.wald


def theirs(frame):
    with tempfile.TemporaryDirectory() as folder:
        frame.drop(columns="v1").to_csv(path := Path(folder, "trial.csv"), index=False)
        return map(float, subprocess.check_output(["Rscript", "-e", R, path], text=True).split())


def main():
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")  # Before numpy is imported.
    small, large = simulated(PATIENTS), simulated(10 * PATIENTS)
    print(f"| Job | {PATIENTS} patients | {10 * PATIENTS:,} patients |\n|---|---|---|")
    for name, endpoint in jobs().items():
        timed(small, endpoint)  # The first use loads modules.
        seconds, ours = timed(small, endpoint)
        print(f"| {name} | {seconds:.2f} s | {timed(large, endpoint)[0]:.2f} s |", flush=True)
    if "--without-r" not in sys.argv:
        in_r, estimate, se = theirs(small)
        print(f"\nmice takes {in_r:.1f} s, which is {in_r / seconds:.0f} times as long.")
        print(f"The effect is {ours.estimate:.2f} (SE {ours.se:.2f}), and in R {estimate:.2f} (SE {se:.2f}).")


if __name__ == "__main__":
    main()
