"""EffectTable as a table and a plot in one, read against the indifference zone."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Unpack

from betweenarms.analysis.comparison import Comparison, comparison_of
from betweenarms.analysis.sensitivity import Sensitivity
from betweenarms.analysis.subgroups import EffectRow, Subgroups, Variable
from betweenarms.analysis.tabular import frame_of
from betweenarms.endpoints.measures import Estimate, Verdict
from betweenarms.errors import InputError
from betweenarms.figures.figure import Figure, ThemeLike
from betweenarms.figures.forest.estimates import EffectTable, entry_of, overall_entry
from betweenarms.figures.forest.overview import overview, require_comparable, shared_measure
from betweenarms.figures.keywords import shows_options
from betweenarms.figures.layout.intervals import IntervalRow, IntervalTable
from betweenarms.figures.layout.key import Meaning
from betweenarms.figures.layout.page import Ink
from betweenarms.figures.layout.pieces import overall_line
from betweenarms.figures.layout.sheet import PAPER, Marker
from betweenarms.prose import subgroups as prose
from betweenarms.prose.formatter import Caption, ResultFormatter
from betweenarms.style.options import ForestKeywords, ForestOptions
from betweenarms.style.theme import Theme
from betweenarms.wording.phrase import Phrase

_Drawn = tuple[IntervalTable, Caption, list[Estimate]]
"""A forest's table, its caption and its plotted numbers."""


@shows_options(ForestOptions)
def forest(
    results: Subgroups | Sensitivity | Comparison | Sequence[Comparison],
    *,
    theme: ThemeLike = None,
    width: float | None = None,
    **options: Unpack[ForestKeywords],
) -> Figure:
    """Draw estimates as a table and a plot in one, with subgroups read against the indifference zone.

    An option that is not given here is taken from the endpoint's `forest`, if that has it.

    Parameters
    ----------
    results
        Subgroups, sensitivity analyses, or a list of results, such as a trial's endpoints or published
        estimates. One result stands for its planned subgroups.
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
    interaction_p
        Print each variable's P value for interaction.
    counts
        Print events/patients for each arm.
    limits
        The ends of the axis.

    Returns
    -------
    Figure
        Its one plot is "effects".

    Examples
    --------
    >>> ba.forest(result.subgroups(["sex", "stage"]), interaction_p=True).save("figure2.pdf")
    """
    theme = Theme.of(theme)
    results = results.subgroups() if isinstance(results, Comparison) else results
    if isinstance(results, Subgroups):
        drawn = _subgroups(results, ResultFormatter(comparison_of(results), theme), options)
    elif isinstance(results, Sensitivity):
        drawn = _sensitivity(results, ResultFormatter(comparison_of(results), theme), options)
    elif isinstance(results, Sequence):
        drawn = _several(results, theme, options)
    else:
        raise InputError(
            "forest draws subgroups, sensitivity analyses or a list of results. Give it one of these."
        )
    table, caption, rows = drawn
    usual = (
        ForestOptions()
        if isinstance(results, Sequence)
        else ForestOptions.of(comparison_of(results).endpoint)
    )
    return Figure(
        "forest", table, caption, partial(frame_of, rows), theme, width, options=usual.but(**options)
    )


def _several(results: Sequence[Comparison], theme: Theme, options: ForestKeywords) -> _Drawn:
    require_comparable(results)
    formatters = [ResultFormatter(result, theme) for result in results]
    table = overview(formatters, _without_interactions(ForestOptions(), options))
    rows = [row for result in results for row in result.main_rows()]
    return table, prose.overview_caption(formatters, shared_measure(formatters)), rows


def _sensitivity(sensitivity: Sensitivity, formatter: ResultFormatter, options: ForestKeywords) -> _Drawn:
    others = [
        entry_of(formatter, analysis.name, analysis.effect, analysis.arm_counts)
        for analysis in sensitivity.analyses
    ]
    chosen = _without_interactions(ForestOptions.of(formatter.comparison.endpoint), options)
    table = EffectTable(
        [overall_entry(formatter, Phrase("figures.forest.primary_analysis")), *others], formatter, chosen
    ).table(Phrase("figures.forest.analysis"))
    rows = [*formatter.comparison.main_rows(), *sensitivity.rows()]
    return table, prose.sensitivity_caption(formatter, sensitivity), rows


def _without_interactions(usual: ForestOptions, options: ForestKeywords) -> ForestOptions:
    if options.get("interaction_p"):
        raise InputError("`interaction_p` goes with a forest of subgroups. Remove it.")
    return usual.but(**options)


def _subgroups(subgroups: Subgroups, formatter: ResultFormatter, options: ForestKeywords) -> _Drawn:
    theme, chosen = formatter.theme, ForestOptions.of(formatter.comparison.endpoint).but(**options)
    variables = [variable for variable in subgroups.variables if variable.levels]
    if not variables:
        raise InputError(
            "No subgroup has levels to draw. Name some, or draw a continuous one with `effect_curve`."
        )
    levels = [level for variable in variables for level in variable.levels]
    least_se = min((level.se for level in levels if level.se > 0), default=1)
    entries = [overall_entry(formatter, Phrase("figures.forest.overall"))]
    for variable in variables:
        p = _interaction(theme, variable) if chosen.interaction_p else ""
        entries.append(IntervalRow(theme.text(variable.label), bold=True, last=p))
        entries += [entry for level in variable.levels for entry in _level(formatter, level, least_se)]
    zone = subgroups.known_zone
    table = EffectTable(entries, formatter, chosen, zone).table(Phrase("figures.forest.subgroup"))
    if chosen.interaction_p:
        last = theme.say("figures.forest.interaction", p=theme.p_letter)
        table = replace(table, header=replace(table.header, last=last))
    table = replace(table, meanings=[*_meanings(formatter, zone, levels), *table.meanings])
    return table, prose.caption(formatter, subgroups), [*formatter.comparison.main_rows(), *subgroups.rows()]


def _interaction(theme: Theme, variable: Variable) -> str:
    if variable.interaction is None:
        raise InputError("`interaction_p` needs patient data, which a published result lacks. Remove it.")
    return "" if math.isnan(variable.interaction) else theme.p_value(variable.interaction)


def _level(formatter: ResultFormatter, level: EffectRow, least_se: float) -> Iterator[IntervalRow]:
    """Yield a level's rows. A marker's area follows its precision, while its shape can still be told."""
    theme = formatter.theme
    ink, marker = _look(theme, level.effect.verdict)
    size = max(0.42 if marker == "triangle" else 0.26, 0.72 * least_se / level.se if level.se > 0 else 0)
    entry = entry_of(formatter, level.name, level.effect, level.arm_counts)
    yield replace(entry, ink=ink, marker=marker, size=size, indented=True)
    if level.shrunk:
        ink, marker = _look(theme, "shrunk")
        entry = entry_of(formatter, Phrase("figures.forest.shrunken"), level.shrunk, None)
        yield replace(entry, ink=ink, marker=marker, size=0.36, indented=True, attached=True)


def _meanings(
    formatter: ResultFormatter, zone: Estimate | None, levels: list[EffectRow]
) -> Iterator[Meaning]:
    theme, present = formatter.theme, {level.effect.verdict for level in levels}
    if zone:
        yield Meaning(theme.say("figures.zone", limits=formatter.span(zone)), Ink(fill=theme.zone))
    if formatter.comparison.effect.has_interval:
        yield Meaning(theme.say("figures.overall_estimate"), overall_line(theme))
    for verdict, text in prose.KEY.items():
        if verdict in present:
            yield Meaning(theme.text(text), *_look(theme, verdict))
    if any(level.shrunk for level in levels):
        yield Meaning(theme.say("figures.forest.shrunken_estimate"), *_look(theme, "shrunk"))


def _look(theme: Theme, verdict: str | None) -> tuple[Ink, Marker]:
    """Return the ink and marker of a verdict, which shows by shape as well as by shade."""
    looks: dict[str | None, tuple[str, str, Marker]] = {
        Verdict.INCONCLUSIVE: (theme.ink, PAPER, "circle"),
        Verdict.HETEROGENEOUS: (theme.harm, theme.harm, "triangle"),
        "shrunk": (theme.muted, theme.muted, "diamond"),
    }
    stroke, fill, marker = looks.get(verdict, (theme.ink, theme.ink, "square"))
    return Ink(stroke, 0.6 * theme.line_width, fill=fill), marker
