"""The comparisons that reference.R repeats in R."""

from functools import cache
from importlib.resources import files
from pathlib import Path

from betweenarms.analysis.published import Published
from betweenarms.analysis.trial import Trial
from betweenarms.endpoints.binary import Binary
from betweenarms.endpoints.continuous import Continuous
from betweenarms.endpoints.count import Count
from betweenarms.endpoints.ordinal import Ordinal
from betweenarms.endpoints.survival.endpoint import TimeToEvent

HERE = Path(__file__).parent
COLON = files("betweenarms") / "demo" / "colon.csv"

ADJUSTED = {"better": "lower", "adjust": ["age", "spline(marker, 3)", "stage"], "strata": ["site"]}
EXPLORED = {"subgroups": ["sex", "stage", "age"], "shrink": True}
SMALL = {"name": "Small", "center": 0, "sd": 1}

MAIN = {
    "survival": TimeToEvent(
        "Overall survival",
        better="lower",
        time="death_time",
        event="death_status",
        unit="days",
        show_in="years",
        milestones=[1, 3, 5],
        horizon=5,
        adjust=["spline(age)", "sex", "nodes", "differ"],
        strata=["surg"],
        subgroups=["sex", "differ", "obstruct", "age"],
        shrink=True,
        thresholds=[0.8],
        individual_benefit=True,
    ),
    "binary": Binary("Failure", outcome="failed", **ADJUSTED, **EXPLORED),
    "ordinal": Ordinal("Grade", outcome="grade", levels=[1, 2, 3, 4, 5], **ADJUSTED, **EXPLORED),
    "continuous": Continuous(
        "Score", outcome="score", baseline="before", priors=["flat", SMALL], **ADJUSTED, **EXPLORED
    ),
    "count": Count("Attacks", outcome="attacks", exposure="years", **ADJUSTED, **EXPLORED),
}
CASES = {
    **{name: endpoint.but(sandwich=False) for name, endpoint in MAIN.items()},
    **{f"{name} sandwich": endpoint.but(sandwich=True, subgroups=["sex"]) for name, endpoint in MAIN.items()},
    "weighted": TimeToEvent(
        "Relapse or death",
        time="months",
        event="status",
        event_value=["Relapse", "Death"],
        weighted_log_rank=["wilcoxon", "tarone-ware", "peto", (1, 0), (0, 1)],
    ),
    "competing": TimeToEvent(
        "Relapse",
        time="months",
        event="status",
        event_value="Relapse",
        competing="Death",
        milestones=[6, 12, 24],
        horizon=20,
        adjust=["age"],
        strata=["site"],
    ),
    "margin": Binary(
        "Failure",
        outcome="failed",
        margin={"measure": "risk_difference", "value": 0.05},
        populations=["Adherent"],
        sensitivity=[{"name": "Age group", "adjust": ["cut(age, 65)"]}],
        **ADJUSTED,
    ),
    "few events": Binary("Rare", outcome="rare", better="lower", adjust=["sex"]),
    "no events in control": Binary("Never", outcome="never", better="lower", adjust=["sex"]),
    "no deaths in control": TimeToEvent("Never", time="months", event="never", adjust=["sex"]),
    "no attacks in control": Count("Never", outcome="never", better="lower"),
    "underdispersed": Count(
        "Steady",
        outcome="steady",
        better="lower",
        adjust=["age"],
        subgroups=["stage"],
        shrink=True,
        sandwich=False,
    ),
    "published": Published(
        "Death",
        measure="odds_ratio",
        counts={"treatment": [44, 124], "control": [57, 125]},
        treatment="Active",
        control="Control",
        better="lower",
        margin=1.1,
        priors=["winners-curse"],
    ),
}


@cache
def colon():
    return Trial(COLON, id="id", arm="rx", control="Observation", treatments="Levamisole+5-FU")


@cache
def simulated():
    populations = {"Adherent": {"adherent": "Yes"}}
    return Trial(HERE / "simulated.csv", arm="arm", control="Control", populations=populations)


@cache
def result_of(case):
    if isinstance(CASES[case], Published):
        return CASES[case]
    return (colon() if case.startswith("survival") else simulated()).compare(CASES[case])
