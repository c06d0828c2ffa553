"""Holds each number against R's. Run as a script, it rewrites the table in docs/validation.md."""

import math
from functools import cache

import numpy as np
import pandas as pd
from r.cases import CASES, HERE, result_of

import betweenarms as ba
from betweenarms.endpoints.measures import TESTED, Measure

PAGE = HERE.parents[1] / "docs" / "validation.md"
HEADING = "## Agreement with R\n"
KEYS = ["measure", "population", "analysis", "arm", "time", "variable", "level", "prior", "threshold"]


def tolerance(measure):
    """Numbers that come from a grid or from simulation have their own."""
    if measure == "simultaneous_critical":
        return 2e-2
    return 5e-4 if measure.startswith(("posterior", "probability", "shrunk")) else 1e-5


@cache
def reference():
    return pd.read_csv(HERE / "reference.csv", dtype={"level": str})


def differences(case):
    """R's rows for one case, each with its largest relative difference from ours."""
    result = result_of(case)
    ours = {_key(row.identity): row for row in (*result.rows(), *_drawn(case, result))}
    theirs = reference().query("case == @case")
    return theirs.assign(difference=[_difference(row, ours[_key(row)]) for row in theirs.to_dict("records")])


def _key(row):
    values = ((key, row[key]) for key in KEYS if not pd.isna(row.get(key)))
    return tuple((key, value if isinstance(value, str) else round(value, 6)) for key, value in values)


def _difference(theirs, ours):
    given = [name for name in TESTED if not math.isnan(theirs[name])]
    if not given:
        return 0.0 if math.isnan(ours.estimate) else math.inf
    gaps = [abs(getattr(ours, name) - theirs[name]) / max(abs(theirs[name]), 0.01) for name in given]
    return float(np.nan_to_num(gaps, nan=math.inf).max())


def _drawn(case, result):
    """Numbers that figures draw and results.json does not hold, as rows."""
    if case == "published" or not result.has_standard_error:
        return
    fitted = result.fitted
    residuals = fitted.estimates.residuals()
    for name, values in (("influence", fitted.influence), ("residuals", residuals)):
        yield _row(name, values.std(ddof=1), values.min(), values.max())
    for variable in result.subgroups().variables:
        for at, *limits in _points(variable.curve):
            yield _row("effect_curve", *limits, variable=variable.name, time=at)
    if case == "ordinal":
        cuts = result.diagnostics.course
        for name, (_, *limits) in zip(map(str, cuts.names), _points(cuts), strict=True):
            yield _row("odds_ratio_at_cut", *limits, level=name)
    if case == "survival":
        yield from ba.kaplan_meier(result).rows
        curves, times = result.summary.curves, np.array([1.0, 3, 5])
        for arm, curve in zip(result.arms, curves.arms, strict=True):
            for time, *limits in zip(times, *curves.arm_interval(curve, times), strict=True):
                yield _row("arm_interval", math.nan, *limits, arm=arm.name, time=time)
    if case == "weighted":
        yield _row("simultaneous_critical", result.summary.curves.critical("simultaneous", 15), time=15)


def _row(name, *values, **keys):
    return Measure(name, name).row(*values, **keys)


def _points(course):
    return zip(course.at, course.estimate, course.lower, course.upper, strict=True) if course else ()


def table():
    """A line for each measure: what computed it in R, how many numbers, and the worst of them."""
    rows = pd.concat(map(differences, CASES))
    rows["numbers"] = rows[list(TESTED)].notna().sum(axis=1).clip(lower=1)
    lines = ["| Measure | In R | Numbers | Largest difference | Allowed |", "|---|---|--:|--:|--:|"]
    for measure, own in rows.groupby("measure"):
        largest = own["difference"].max()
        shown = f"{largest:.0e}" if largest > 1e-9 else "under 1e-09"
        cells = f"`{measure}`", "; ".join(own["by"].unique()), own["numbers"].sum(), shown
        lines.append(f"| {' | '.join(map(str, cells))} | {tolerance(measure):.0e} |")
    versions = ", ".join((HERE / "versions.txt").read_text().splitlines())
    return f"{rows['numbers'].sum():,} numbers in {len(CASES)} comparisons, with {versions}.\n\n" + "\n".join(
        lines
    )


if __name__ == "__main__":
    introduction = PAGE.read_text(encoding="utf-8").partition(HEADING)[0]
    PAGE.write_text(f"{introduction}{HEADING}\n{table()}\n", encoding="utf-8")
