"""The patients who have no outcome, by endpoint and arm."""

from collections.abc import Mapping, Sequence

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
        cells = _missing_by_arm(comparisons)
        if any(cell.count for cell in cells.values()):
            name = ResultFormatter(comparisons[0], theme).endpoint
            rows.append(Row(name, [cells.get(arm, EMPTY) for arm in sizes]))
    caption = theme.say("tables.missing_outcomes.caption")
    return Table(columns, rows, caption=caption, theme=theme, arms=list(sizes))


def _missing_by_arm(comparisons: Sequence[Comparison]) -> dict[Arm, ShareCell]:
    return {
        arm: ShareCell(missing, selected)
        for comparison in comparisons
        if (patients := comparison.patients)
        for arm, missing, selected in zip(comparison.arms, patients.missing, patients.selected, strict=True)
    }
