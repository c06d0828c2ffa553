"""Rows that continue on further pages, each with its own header, axis and key."""

from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import Protocol, TypeVar

from betweenarms.figures.layout.page import Crowded
from betweenarms.figures.layout.sheet import Sheet


class _HasHeight(Protocol):
    @property
    def height(self) -> float: ...


_Row = TypeVar("_Row", bound=_HasHeight)


def paginate(
    sheet: Sheet,
    rows: Sequence[_Row],
    draw: Callable[[Sheet, Sequence[_Row]], None],
    keep: Callable[[Sequence[_Row], int], int],
) -> None:
    """Spread rows over pages.

    `draw` lays out one page. `keep` says how many rows to put on it, given those left and how many fit.
    """
    furniture = sheet.blank()
    draw(furniture, [])
    while rows:
        fit = sum(
            height <= sheet.room - furniture.bottom for height in accumulate(row.height for row in rows)
        )
        if not fit:
            raise Crowded("a row would be higher than the theme's `max_height` allows")
        kept = keep(rows, fit)
        draw(sheet, rows[:kept])
        rows = rows[kept:]
        sheet = sheet.next_page() if rows else sheet
