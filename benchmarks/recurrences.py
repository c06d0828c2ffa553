"""Times a recurrent-events endpoint, against R's coxph with `cluster` fitting the same model once.

    python benchmarks/recurrences.py [PATIENTS...]

Ours reads the events from a frame, and gives both rate ratios, the mean curves and two posteriors.
R is handed the spells between events ready made. Times are CPU seconds on one core.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

R = """
library(survival); d <- read.csv(commandArgs(TRUE)[1]); d$active <- d$arm == "Active"
seconds <- system.time(m <- coxph(Surv(start, months, status == "admitted") ~ active + age, d, cluster = id))
cat(sum(seconds[1:2]), exp(coef(m)[1]))
"""


def theirs(frame):
    rows = frame.sort_values(["id", "months", "status"])
    rows["start"] = rows.groupby("id").months.shift(fill_value=0)
    with tempfile.TemporaryDirectory() as folder:
        rows[rows.months > rows.start].to_csv(path := Path(folder, "spells.csv"))
        return map(float, subprocess.check_output(["Rscript", "-e", R, path], text=True).split())


def main():
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")  # Before numpy is imported.
    sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
    from recurrent.simulate import ADMISSIONS, admissions, trial

    trial(admissions()).compare(ADMISSIONS).rows()  # The first use loads modules.
    print("| Patients | Rows | betweenarms | R | Ratio | Rate ratio (ours, R) |")
    print("|---|---|---|---|---|---|")
    for patients in map(int, sys.argv[1:] or (600, 4_000, 40_000)):
        frame, start = admissions(patients), time.process_time()
        result = trial(frame).compare(ADMISSIONS, adjust="age")
        result.rows()
        ours, (r, ratio) = time.process_time() - start, theirs(frame)
        print(
            f"| {patients:,} | {len(frame):,} | {ours:.3f} s | {r:.3f} s | {r / ours:.1f} "
            f"| {result.effect.estimate:.4f}, {ratio:.4f} |"
        )


if __name__ == "__main__":
    main()
