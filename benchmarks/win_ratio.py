"""Time and peak memory of a win ratio over three components, from a data frame to every row of results.

    python benchmarks/win_ratio.py [PATIENTS...]

Needs Linux or macOS. Times are CPU seconds, and memory is the whole process's, so give the sizes in order.
"""

import resource
import sys
import time
from pathlib import Path

import betweenarms as ba

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from scenarios import Scenario

HIERARCHY = ba.Hierarchical(
    "Hierarchy",
    components=[
        ba.TimeToEvent("Death", time="time", event="event", better="lower"),
        ba.Count("Attacks", outcome="attacks", better="lower"),
        ba.Component(ba.Continuous("Pressure", outcome="pressure", better="lower"), threshold=5),
    ],
)


def analyse(frame):
    ba.Trial(frame, arm="arm", control="Placebo").compare(HIERARCHY).rows()


def main():
    analyse(Scenario().frame)  # The first use loads modules.
    print("| Patients | Pairs | Time | Peak memory |")
    print("|---|---|---|---|")
    for patients in map(int, sys.argv[1:] or (600, 20_000, 100_000)):
        frame, start = Scenario(patients).frame, time.process_time()
        analyse(frame)
        seconds, peak = time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        mebibytes = peak / (2**20 if sys.platform == "darwin" else 2**10)
        print(f"| {patients:,} | {patients**2 // 4:,} | {seconds:.2f} s | {mebibytes:.0f} MiB |")


if __name__ == "__main__":
    main()
