"""A paper's second table: each outcome in each arm, with the effects."""

from collections.abc import Sequence
from pathlib import Path

from betweenarms.analysis.comparison import Comparison
from betweenarms.style.theme import Theme
from betweenarms.tables.summary import summary_table
from betweenarms.tables.table import Table


def outcomes_table(results: Sequence[Comparison], *, theme: Theme | str | Path | None = None) -> Table:
    """Give each outcome a row."""
    return summary_table(results, theme=Theme.of(theme))
