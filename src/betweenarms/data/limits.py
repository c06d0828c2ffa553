"""Limits how much is read. Each limit is far above any real trial, and is checked before the work begins."""

from betweenarms.errors import InputError

MOST_BYTES = 2_000_000_000
MOST_CELLS = 200_000_000
"""The most cells in a compressed file, whose size on disk says little."""
MOST_SHEET_CELLS = 50_000_000
MOST_COLUMNS = 20_000
MOST_LEVELS = 450
"""The most levels of a variable in a model or a table."""
MOST_VISITS = 40
"""The most visits of a mixed model."""
MOST_CATEGORIES = 50_000
"""The most different values in a column of names, such as adverse events."""


def require_within(size: int, limit: int, what: str, source: str) -> None:
    """Refuse a source whose size is over a limit."""
    if size > limit:
        raise InputError(
            f"{source} has {size:,} {what}, and the limit is {limit:,}. "
            "Save a copy with only the rows and columns that the plan uses."
        )
