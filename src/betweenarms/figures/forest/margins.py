"""Each population's interval, against no effect and the non-inferiority margin."""

import math
from dataclasses import replace
from functools import partial

from betweenarms.analysis.comparison import Comparison
from betweenarms.analysis.result import Result
from betweenarms.analysis.tabular import frame_of
from betweenarms.endpoints.measures import Measure
from betweenarms.errors import InputError
from betweenarms.figures.figure import Figure, ThemeLike
from betweenarms.figures.forest.estimates import Estimates, entry_of
from betweenarms.figures.layout.effects import equivalence_meaning
from betweenarms.figures.layout.intervals import Entry, IntervalTable
from betweenarms.figures.layout.key import Meaning
from betweenarms.figures.layout.page import Ink
from betweenarms.figures.layout.plot import Plot
from betweenarms.figures.layout.sheet import DASHED, PAPER
from betweenarms.prose.findings import verdict_name
from betweenarms.prose.formatter import ResultFormatter, sentences
from betweenarms.prose.outcomes import margins_caption
from betweenarms.style.options import ForestOptions
from betweenarms.style.theme import Theme, mixed


def margins(result: Comparison, *, theme: ThemeLike = None, width: float | None = None) -> Figure:
    """The effect in all randomized patients and in the endpoint's `populations`, against its `margin`."""
    parts = [result, *(result.populations if isinstance(result, Result) else [])]
    asked = isinstance(result, Comparison) and (
        result.against_margin or result.endpoint.equivalence or parts[1:]
    )
    if not asked:
        raise InputError("margins needs a result with a `margin`, `equivalence` or `populations`. Add one.")
    formatter, tested = ResultFormatter(result, Theme.of(theme)), result.against_margin
    limits = None if tested else result.endpoint.equivalence
    zone = result.effect.measure.row(math.nan, *limits) if limits else None
    entries = [_entry(formatter.theme, part) for part in parts]
    table = Estimates(entries, formatter, ForestOptions.of(result.endpoint), zone).table("Population")
    if tested and tested.threshold is not None:
        table = _with_margin(table, formatter, tested.measure, tested.threshold)
    elif zone:
        table = replace(table, meanings=[equivalence_meaning(formatter), *table.meanings])
    numbers = partial(frame_of, [row for part in parts for row in part.main_rows()])
    return Figure("margins", table, margins_caption(formatter), numbers, formatter.theme, width)


def _name(result: Result) -> str:
    if result.population:
        return result.population
    if not result.is_of_everyone:
        return "All selected"
    return "All with an outcome" if any(result.missing) else "All randomized"


def _entry(theme: Theme, part: Comparison) -> Entry:
    tested = part.against_margin
    name = _name(part) if isinstance(part, Result) else "As published"
    verdict = f": {verdict_name(tested.verdict).lower()}" if tested and tested.verdict else ""
    return entry_of(theme, name + verdict, tested or part.effect, part.arm_counts)


def _with_margin(
    table: IntervalTable, formatter: ResultFormatter, measure: Measure, margin: float
) -> IntervalTable:
    line = Ink(formatter.theme.harm, 0.75 * formatter.theme.line_width, DASHED)
    beyond = Ink(fill=mixed(formatter.theme.harm, PAPER, 0.14))

    def backdrop(plot: Plot) -> None:
        plot.bars(margin, plot.x.high if margin > measure.null else plot.x.low, 0, 1, beyond, "inferior")
        plot.vertical(margin, line, "margin")

    name = sentences("Margin,", formatter.chosen(measure, margin), formatter.unit(measure))
    meanings = [Meaning(name, line), Meaning("Worse than the margin", beyond), *table.meanings]
    return replace(table, backdrop=backdrop, meanings=meanings)
