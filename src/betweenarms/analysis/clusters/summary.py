"""What clusters add to a comparison's summary: their number, their correlation and the methods."""

import math
from dataclasses import replace

import numpy as np

from betweenarms.analysis.clusters.jackknife import MOST_REFITS, ClusterJackknife
from betweenarms.analysis.grouping import Grouping
from betweenarms.analysis.sample import Sample
from betweenarms.endpoints.measures import Estimate, Measure
from betweenarms.endpoints.summary import Summary, joined
from betweenarms.wording.phrase import Phrase, Text

CLUSTERS = Measure("clusters", Phrase("clusters.measure.clusters"), "count")
CORRELATION = Measure(
    "intracluster_correlation",
    Phrase("clusters.measure.correlation"),
    method=Phrase("clusters.method.correlation"),
)
_CORRELATION_OF_EVENTS = replace(CORRELATION, method=Phrase("clusters.method.correlation_of_events"))
PEOPLE = replace(CLUSTERS, label=Phrase("clusters.measure.people"))

_REWORDED: dict[Text, Text] = {
    Phrase("measures.method.concordance"): Phrase("clusters.method.concordance"),
    Phrase("measures.method.rate_difference"): Phrase("clusters.method.rate_difference"),
    Phrase("measures.method.risk_difference"): "",
    Phrase("measures.method.standardized_risk_difference"): Phrase("clusters.method.standardized_difference"),
    Phrase("measures.method.subdistribution_hazard_ratio"): Phrase("clusters.method.subdistribution"),
    Phrase("models.curves.aalen_johansen"): Phrase("clusters.method.aalen_johansen"),
    Phrase("models.curves.kaplan_meier"): Phrase("clusters.method.kaplan_meier"),
    Phrase("papers.method.newcombe_instead"): "",
    Phrase("papers.method.standardized_risk_ratio"): Phrase("clusters.method.standardized_ratio"),
}
"""The sentences that name a standard error which the jackknife replaces."""


def with_clusters(summary: Summary, analysed: Sample, grouping: Grouping) -> Summary:
    """Add the clusters' rows, and describe each measure as it was in fact computed."""
    pair, count = analysed.pair(), PEOPLE if grouping.is_by_patient else CLUSTERS
    added = [
        count.row(grouping.count(pair.rows[rows]), arm=arm.name)
        for arm, rows in zip(pair.arms, (pair.control, pair.treated), strict=True)
    ]
    if not grouping.period and pair.outcome.observations is not None:
        is_timed = getattr(pair.endpoint, "type", "") == "time-to-event"
        added.append((_CORRELATION_OF_EVENTS if is_timed else CORRELATION).row(correlation(pair, grouping)))
    remarks = [Phrase("clusters.method.within" if analysed.is_within_patients else "clusters.method.period")]
    remarks = remarks if grouping.period else []
    if analysed.is_within_patients:
        return replace(summary, rows=[*summary.rows, *added], remarks=[*remarks, *summary.remarks])

    def reworded(row: Estimate) -> Estimate:
        method = "" if row.refused else _REWORDED.get(row.measure.method, row.measure.method)
        return replace(row, measure=replace(row.measure, method=method))

    rebuilt = summary.with_rows(reworded)
    kept = filter(None, (_REWORDED.get(remark, remark) for remark in summary.remarks))
    cautions = [*summary.cautions, *_withheld(summary, grouping)]
    return replace(rebuilt, rows=[*rebuilt.rows, *added], remarks=[*remarks, *kept], cautions=cautions)


def _withheld(summary: Summary, grouping: Grouping) -> list[Phrase]:
    """Name the measures and tests that the jackknife could not rebuild."""
    measures = [row.measure for row in summary.every_row if row.refused]
    if not (labels := list(dict.fromkeys(measure.label for measure in measures))):
        return []
    return [Phrase("clusters.withheld", unit=unit_of(grouping), measures=joined("clusters.and", labels))]


def errors_label(analysed: Sample, jackknife: ClusterJackknife) -> Phrase:
    """Say how the standard errors were found, for the methods section."""
    grouping = jackknife.grouping
    clusters, unit = grouping.count(analysed.rows), unit_of(grouping)
    if jackknife.has_many(analysed):
        return Phrase("clusters.errors.influence", unit=unit, df=clusters - 2)
    if clusters > MOST_REFITS:
        return Phrase("clusters.errors.grouped", unit=unit, groups=MOST_REFITS, df=MOST_REFITS - 2)
    return Phrase("clusters.errors.refits", unit=unit, df=clusters - 2)


def unit_of(grouping: Grouping) -> Phrase:
    return Phrase("clusters.unit.patient" if grouping.is_by_patient else "clusters.unit.cluster")


def correlation(pair: Sample, grouping: Grouping) -> float:
    """Estimate the intracluster correlation by analysis of variance, around each arm's mean."""
    values, cluster = pair.outcome.observations, grouping.among(pair.rows)
    if values is None:
        return math.nan
    arm = pair.treated.astype(int)
    errors = values - (np.bincount(arm, values) / np.bincount(arm))[arm]
    sizes, treated = np.bincount(cluster), np.bincount(cluster, arm)
    # Where each cluster lies in one arm, both arms' means are taken from between the clusters.
    nest = (treated > 0).astype(int) if np.all((treated == 0) | (treated == sizes)) else 0 * sizes
    df = len(sizes) - nest.max() - 1
    if len(values) == len(sizes) or df < 1 or not errors.any():
        return math.nan
    means = np.bincount(cluster, errors) / sizes
    between, within = (
        sizes @ means**2 / df,
        np.sum((errors - means[cluster]) ** 2) / (len(values) - len(sizes)),
    )
    typical = (len(values) - np.sum(np.bincount(nest, sizes**2) / np.bincount(nest, sizes))) / df
    return float((between - within) / (between + (typical - 1) * within))
