"""Estimates as a table and a plot in one, read against the indifference zone."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from betweenarms.analysis.comparison import Comparison
from betweenarms.analysis.sensitivity import Sensitivity
from betweenarms.analysis.subgroups import EffectRow, Subgroups, Variable
from betweenarms.analysis.tabular import frame_of
from betweenarms.endpoints.measures import Estimate
from betweenarms.errors import InputError
from betweenarms.figures.figure import Figure, ThemeLike
from betweenarms.figures.forest.estimates import Estimates, entry_of, overall_entry
from betweenarms.figures.forest.overview import overview, require_comparable
from betweenarms.figures.layout.intervals import Entry, IntervalTable
from betweenarms.figures.layout.key import Meaning
from betweenarms.figures.layout.page import Ink
from betweenarms.figures.layout.pieces import overall_line
from betweenarms.figures.layout.sheet import PAPER, Marker
from betweenarms.prose import subgroups as prose
from betweenarms.prose.formatter import Caption, ResultFormatter
from betweenarms.style.options import ForestOptions
from betweenarms.style.theme import Theme

_Drawn = tuple[IntervalTable, Caption, list[Estimate]]


def forest(
    results: Subgroups | Sensitivity | Comparison | Sequence[Comparison],
    *,
    theme: ThemeLike = None,
    width: float | None = None,
    **options: Any,
) -> Figure:
    """Subgroups, sensitivity analyses, or a list of results: a trial's endpoints or published estimates.

    The `options` are those of `ForestOptions`, and default to the endpoint's `forest`.
    """
    theme = Theme.of(theme)
    results = results.subgroups() if isinstance(results, Comparison) else results
    if isinstance(results, Subgroups):
        drawn = _subgroups(results, ResultFormatter(results.comparison, theme), options)
    elif isinstance(results, Sensitivity):
        drawn = _sensitivity(results, ResultFormatter(results.comparison, theme), options)
    elif isinstance(results, Sequence):
        drawn = _several(results, theme, options)
    else:
        raise InputError(
            "forest draws subgroups, sensitivity analyses or a list of results. Give it one of these."
        )
    table, caption, rows = drawn
    return Figure("forest", table, caption, partial(frame_of, rows), theme, width)


def _several(results: Sequence[Comparison], theme: Theme, options: dict[str, Any]) -> _Drawn:
    require_comparable(results)
    each = [ResultFormatter(result, theme) for result in results]
    table = overview(each, _without_interactions(ForestOptions(), options))
    rows = [row for result in results for row in result.main_rows()]
    return table, prose.overview_caption(each, table.axis.title.lower()), rows


def _sensitivity(sensitivity: Sensitivity, formatter: ResultFormatter, options: dict[str, Any]) -> _Drawn:
    others = [
        entry_of(formatter.theme, formatter.theme.text(own.name), own.effect, own.arm_counts)
        for own in sensitivity.analyses
    ]
    chosen = _without_interactions(ForestOptions.of(formatter.comparison.endpoint), options)
    table = Estimates([overall_entry(formatter, "Primary analysis"), *others], formatter, chosen).table(
        "Analysis"
    )
    rows = [*formatter.comparison.main_rows(), *sensitivity.rows()]
    return table, prose.sensitivity_caption(formatter, sensitivity), rows


def _without_interactions(usual: ForestOptions, options: dict[str, Any]) -> ForestOptions:
    if options.get("interaction_p"):
        raise InputError("`interaction_p` goes with a forest of subgroups. Remove it.")
    return usual.but(**options)


def _subgroups(subgroups: Subgroups, formatter: ResultFormatter, options: dict[str, Any]) -> _Drawn:
    theme, chosen = formatter.theme, ForestOptions.of(formatter.comparison.endpoint).but(**options)
    variables = [variable for variable in subgroups.variables if variable.levels]
    if not variables:
        raise InputError(
            "No subgroup has levels to draw. Name some, or draw a continuous one with `effect_curve`."
        )
    levels = [level for variable in variables for level in variable.levels]
    best = min((level.se for level in levels if level.se > 0), default=1)
    entries = [overall_entry(formatter, "Overall")]
    for variable in variables:
        p = _interaction(theme, variable) if chosen.interaction_p else ""
        entries.append(Entry(variable.label, bold=True, last=p))
        entries += [entry for level in variable.levels for entry in _level(theme, level, best)]
    zone = subgroups.known_zone
    table = Estimates(entries, formatter, chosen, zone).table("Subgroup")
    header = replace(table.header, last=f"{theme.p_letter} for interaction" if chosen.interaction_p else "")
    table = replace(table, header=header, meanings=[*_meanings(formatter, zone, levels), *table.meanings])
    return table, prose.caption(formatter, subgroups), [*formatter.comparison.main_rows(), *subgroups.rows()]


def _interaction(theme: Theme, variable: Variable) -> str:
    if variable.interaction is None:
        raise InputError("`interaction_p` needs patient data, which a published result lacks. Remove it.")
    return "" if math.isnan(variable.interaction) else theme.p_value(variable.interaction)


def _level(theme: Theme, level: EffectRow, best: float) -> Iterator[Entry]:
    """A marker's area follows its precision, down to the least size at which its shape can be told."""
    ink, marker = _look(theme, level.effect.verdict)
    size = max(0.42 if marker == "triangle" else 0.26, 0.72 * best / level.se if level.se > 0 else 0)
    entry = entry_of(theme, theme.text(level.name), level.effect, level.arm_counts)
    yield replace(entry, ink=ink, marker=marker, size=size, indented=True)
    if level.shrunk:
        ink, marker = _look(theme, "shrunk")
        entry = entry_of(theme, "shrunken", level.shrunk, None)
        yield replace(entry, ink=ink, marker=marker, size=0.36, indented=True, attached=True)


def _meanings(
    formatter: ResultFormatter, zone: Estimate | None, levels: list[EffectRow]
) -> Iterator[Meaning]:
    theme, present = formatter.theme, {level.effect.verdict for level in levels}
    if zone:
        yield Meaning(f"Indifference zone, {formatter.span(zone)}", Ink(fill=theme.zone))
    if formatter.comparison.effect.has_interval:
        yield Meaning("Overall estimate", overall_line(theme))
    for verdict, text in prose.VERDICTS.items():
        if verdict in present:
            yield Meaning(text, *_look(theme, verdict))
    if any(level.shrunk for level in levels):
        yield Meaning("Shrunken estimate", *_look(theme, "shrunk"))


def _look(theme: Theme, verdict: str | None) -> tuple[Ink, Marker]:
    """A verdict shows by shape as well as by shade."""
    looks: dict[str | None, tuple[str, str, Marker]] = {
        "inconclusive": (theme.ink, PAPER, "circle"),
        "heterogeneous": (theme.harm, theme.harm, "triangle"),
        "shrunk": (theme.muted, theme.muted, "diamond"),
    }
    stroke, fill, marker = looks.get(verdict, (theme.ink, theme.ink, "square"))
    return Ink(stroke, 0.6 * theme.line_width, fill=fill), marker
