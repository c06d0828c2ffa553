"""Words for cluster and crossover trials."""

from collections.abc import Sequence

from betweenarms.analysis.cluster_points import MOST_POINTS, ClusterMeans, Pairs
from betweenarms.analysis.trial import Trial
from betweenarms.prose import findings
from betweenarms.prose.flow import control_last
from betweenarms.prose.formatter import Caption, ResultFormatter, sentences
from betweenarms.style.theme import Theme


def with_counts(theme: Theme, trial: Trial, randomized: str) -> str:
    """Add the clusters to the sentence on who was randomized. Where patients' rows repeat, replace it."""
    if not (grouping := trial.grouping):
        return randomized
    compared, by_arm = trial.allocation >= 0, [trial.allocation == arm.place for arm in trial.arms]
    clusters = grouping.count(compared)
    counts = [int(rows.sum()) if grouping.is_by_patient else grouping.count(rows) for rows in by_arm]
    arms = theme.listed(
        theme.say("clusters.patients.arm", number=counts[arm.place], arm=theme.name(arm))
        for arm in control_last(trial.arms)
    )
    if grouping.is_by_patient:
        key = "clusters.patients.pooled_observations" if trial.blinded else "clusters.patients.observations"
        patients = theme.say("common.patients", count=clusters)
        others = len(trial.left_out[1])
        return sentences(
            theme.say(key, observations=sum(counts), patients=patients, arms=arms),
            theme.say("clusters.patients.unselected", count=others) if others else None,
        )
    key = "clusters.patients.clusters" if sum(counts) == clusters else "clusters.patients.shared_clusters"
    key = "clusters.patients.pooled_clusters" if trial.blinded else key
    return sentences(randomized, theme.say(key, clusters=clusters, arms=arms))


def quantity(formatter: ResultFormatter) -> str:
    """Name the number that stands for a cluster's outcome."""
    endpoint = formatter.comparison.endpoint
    kind = "logged" if getattr(endpoint, "log", False) else getattr(endpoint, "type", "continuous")
    return formatter.say(f"clusters.figure.quantity.{kind}")


def clusters_caption(formatters: Sequence[ResultFormatter], means: Sequence[ClusterMeans]) -> Caption:
    """Write the caption of `clusters`, for one treatment or several."""
    say, is_thinned = formatters[0].say, any(arm.clusters > MOST_POINTS for arm in means)
    return Caption(
        say("clusters.figure.title"),
        sentences(
            say("clusters.figure.text"), say("clusters.thinned", points=MOST_POINTS) if is_thinned else None
        ),
        sentences(say("clusters.figure.alt"), *map(findings.absolute, formatters)),
    )


def paired_caption(formatter: ResultFormatter, pairs: Pairs) -> Caption:
    """Write the caption of `paired`."""
    say = formatter.say
    text = sentences(
        say("clusters.paired.text", patients=say("common.patients", count=pairs.patients)),
        say("clusters.paired.unpaired", count=pairs.unpaired) if pairs.unpaired else None,
        say("clusters.thinned", points=MOST_POINTS) if pairs.patients > MOST_POINTS else None,
    )
    alt = sentences(say("clusters.paired.alt"), findings.relative(formatter))
    return Caption(say("clusters.paired.title"), text, alt)
