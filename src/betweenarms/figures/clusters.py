"""Each cluster's outcome, by its arm and its size."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Unpack

import pandas as pd

from betweenarms.analysis.cluster_points import ClusterMeans, is_logged
from betweenarms.analysis.comparison import Comparison
from betweenarms.analysis.result import Result
from betweenarms.endpoints.endpoint import Endpoint
from betweenarms.endpoints.ordinal import Ordinal
from betweenarms.figures.arms import ArmResults
from betweenarms.figures.figure import Figure, ThemeLike
from betweenarms.figures.layout.axis import Axis
from betweenarms.figures.layout.effects import with_unit
from betweenarms.figures.layout.frame import framed, heading, x_axis
from betweenarms.figures.layout.key import Meaning, key
from betweenarms.figures.layout.scatter import scatter
from betweenarms.figures.layout.sheet import Sheet
from betweenarms.prose.clusters import clusters_caption, quantity
from betweenarms.prose.formatter import capital
from betweenarms.signatures import shows_options
from betweenarms.style.options import FigureKeywords, FigureOptions
from betweenarms.style.theme import Theme


@shows_options(FigureOptions)
def clusters(
    results: Comparison | Sequence[Comparison],
    *,
    theme: ThemeLike = None,
    width: float | None = None,
    **options: Unpack[FigureKeywords],
) -> Figure:
    """Draw each cluster's outcome against its number of patients, in each arm. No cluster is named.

    Parameters
    ----------
    results
        A result of a trial with `cluster`, or one endpoint's results from `trial.compare_each`.
    theme
        A `Theme`, the name of a built-in one, or the path of a theme's file.
    width
        The printed width in mm. The default is the theme's.
    title
        A heading to print over the figure.
    marks
        Your own reference lines, shaded periods and notes.
    notes
        Explain bands and lines in a key under the figure. False moves those sentences to the caption.

    Returns
    -------
    Figure
        It has a plot for each arm, such as "Usual care/clusters".

    Examples
    --------
    >>> ba.clusters(trial.compare(infection)).save("clusters.pdf")
    """
    arms = ArmResults.of(results, theme, "clusters", Endpoint)  # type: ignore[type-abstract]
    first, means = arms.formatters[0], [ClusterMeans.of(*side) for side in arms.sides]

    def numbers() -> pd.DataFrame:
        columns = ({"arm": arm.arm.name, "patients": arm.sizes, "outcome": arm.means} for arm in means)
        return pd.concat(map(pd.DataFrame, columns), ignore_index=True)

    y = _axis(arms.results[0], means, capital(quantity(first)), first.theme)
    caption, chosen = clusters_caption(arms.formatters, means), FigureOptions().but(**options)
    return Figure("clusters", partial(_draw, means, y), caption, numbers, first.theme, width, options=chosen)


def _axis(result: Result, means: Sequence[ClusterMeans], title: str, theme: Theme) -> Axis:
    endpoint, ends = result.endpoint, [end for arm in means for end in (arm.means.min(), arm.means.max())]
    if isinstance(endpoint, Ordinal):
        return replace(
            Axis.around([0, len(endpoint.names) - 1], title), names=dict(enumerate(endpoint.names))
        )
    if getattr(endpoint, "type", "") in ("binary", "time-to-event"):
        return Axis.around([0, *ends], with_unit(theme, title, "%"), percent=True)
    return Axis.around(ends, with_unit(theme, title, endpoint.value_unit), log=is_logged(result))


def _draw(means: Sequence[ClusterMeans], y: Axis, sheet: Sheet) -> None:
    theme, largest = sheet.theme, max(int(arm.sizes[-1]) for arm in means)
    x = Axis(0, 1.05 * largest, theme.say("clusters.figure.size"), whole=True)
    # One title over the plots serves them all, and has room for a long name.
    sheet.put(sheet.text(y.title, sheet.width), 0, sheet.bottom)
    for arm in means:
        sheet.bottom += 0.5 * sheet.em
        heading(sheet, sheet.arm_name(arm.arm, sheet.width), theme.say("clusters.count", count=arm.clusters))
        height = sheet.plot_height(0.7 / len(means), least=7, most=13)
        plot = framed(sheet, f"{arm.arm.name}/clusters", x, replace(y, title=""), height)
        scatter(plot, arm.sizes, arm.means, arm.arm, "clusters")
        plot.horizontal(arm.overall, sheet.rule(), "all patients")
        x_axis(plot, labelled=arm is means[-1])
    key(sheet, [Meaning(theme.say("clusters.figure.overall"), sheet.rule())])
