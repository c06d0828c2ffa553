"""The patients who have no outcome, by endpoint and arm."""

from collections.abc import Iterator, Mapping, Sequence

from betweenarms.analysis.comparison import Comparison
from betweenarms.prose.formatter import ResultFormatter
from betweenarms.style.theme import Arm, Theme
from betweenarms.tables.cells import EMPTY, ShareCell
from betweenarms.tables.table import Column, Row, Table


def missing_outcomes_table(
    endpoints: Sequence[Sequence[Comparison]], sizes: Mapping[Arm, int], *, theme: Theme
) -> Table:
    """Give a row to each endpoint that lacks some patient's outcome."""
    columns = [Column(theme.say("tables.missing_outcomes.endpoint"))]
    columns += [Column.of_arm(theme, arm, size) for arm, size in sizes.items()]
    rows = []
    for comparisons in endpoints:
        by_label: dict[str, dict[Arm, ShareCell]] = {}
        for comparison in comparisons:
            for label, arm, cell in _missing(ResultFormatter(comparison, theme)):
                by_label.setdefault(_with_assumption(label, comparison, theme), {})[arm] = cell
        if any(cell.count for cells in by_label.values() for cell in cells.values()):
            rows += [
                Row(label, [cells.get(arm, EMPTY) for arm in sizes]) for label, cells in by_label.items()
            ]
    caption = theme.say("tables.missing_outcomes.caption")
    return Table(columns, rows, caption=caption, theme=theme, arms=list(sizes))


def _missing(formatter: ResultFormatter) -> Iterator[tuple[str, Arm, ShareCell]]:
    """Yield each cell with its row's label. An outcome at visits can be missing at one, or at all."""
    comparison, say = formatter.comparison, formatter.say
    if not (patients := comparison.patients):
        return
    for side, (arm, selected) in enumerate(zip(comparison.arms, patients.selected, strict=True)):
        if not (seen := comparison.summary.seen):
            yield formatter.endpoint, arm, ShareCell(patients.missing[side], selected)
            continue
        if seen.visit:
            label = say("repeated.table.missing.at_visit", visit=seen.visit)
        else:
            label = say("repeated.table.missing.some_visit")
        yield label, arm, ShareCell(selected - seen.complete[side], selected)
        yield say("repeated.table.missing.every_visit"), arm, ShareCell(selected - seen.ever[side], selected)


def _with_assumption(label: str, comparison: Comparison, theme: Theme) -> str:
    imputation = getattr(comparison.endpoint, "imputation", None)
    return theme.say("imputation.table_row", name=label, assumption=imputation.label) if imputation else label
