"""Times an analysis with 1,000 clusters, against the same analysis without them. The target is a ratio of 3.

    python benchmarks/clusters.py [CLUSTERS [PATIENTS_IN_EACH]]

Each analysis is adjusted, and gives every row, with two subgroup variables and the posteriors.
Times are CPU seconds on one core, the best of three.
"""

import os
import sys
import time

os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")  # Before numpy is imported.


def simulated(clusters, size):
    import numpy as np
    import pandas as pd

    rng = np.random.default_rng(1)
    site = np.repeat(np.arange(clusters), rng.integers(size // 2, 3 * size // 2 + 1, clusters))
    n, shared = len(site), rng.normal(0, 0.4, clusters)[site] - 0.2 * (site % 2)
    score, days = shared + rng.logistic(size=n), rng.exponential(500 * np.exp(-shared)).round() + 1
    covariates = {
        "site": site,
        "arm": site % 2,
        "age": rng.normal(60, 9, n),
        "sex": rng.choice(["F", "M"], n),
    }
    outcomes = {"score": score, "grade": np.digitize(score, [-1, 0, 1]), "falls": rng.poisson(np.exp(shared))}
    return pd.DataFrame(covariates | outcomes | {"days": days.clip(0, 730), "died": days < 730})


def main(clusters=1000, size=20):
    import betweenarms as ba

    data, terms = simulated(clusters, size), ["age", "sex"]

    def seconds(endpoint, **keys):
        start = time.process_time()
        ba.Trial(data, arm="arm", control=0, adjust=terms, subgroups=terms, **keys).compare(endpoint).rows()
        return time.process_time() - start

    print(
        f"{clusters:,} clusters, {len(data):,} patients\n"
        "\n| Endpoint | Without | With | Ratio |\n|---|---|---|---|"
    )
    for endpoint in (
        ba.Binary("Binary", outcome="died", better="lower"),
        ba.Continuous("Continuous", outcome="score", better="lower"),
        ba.Count("Count", outcome="falls", better="lower"),
        ba.Ordinal("Ordinal", outcome="grade", levels=[0, 1, 2, 3], better="lower"),
        ba.TimeToEvent("Time to event", time="days", event="died", horizon=365, better="lower"),
    ):
        plain, clustered = (min(seconds(endpoint, cluster=key) for _ in range(3)) for key in (None, "site"))
        print(f"| {endpoint.name} | {plain:.3f} s | {clustered:.3f} s | {clustered / plain:.2f} |")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
