"""A forest's columns and rows, as its author has chosen, renamed and ordered them."""

import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from betweenarms.data.spelling import spelled
from betweenarms.errors import InputError, nearest, quoted
from betweenarms.figures.layout.intervals import IntervalRow, IntervalTable
from betweenarms.style.options import ForestOptions

_Value = TypeVar("_Value")


def arranged(table: IntervalTable, options: ForestOptions) -> IntervalTable:
    """Apply the options to a table whose header offers every column, and whose `order` is the usual one."""
    rows, entries = _RowNames(table.entries), list(table.entries)
    for title, cells in options.cells.items():
        for place, cell in rows.places("cells", cells).items():
            entries[place] = replace(entries[place], cells={**entries[place].cells, title: spelled(cell)})
    for place, label in rows.places("labels", options.labels).items():
        entries[place] = replace(entries[place], label=label)
    order = _columns(table, options)
    if "counts" not in order:
        entries = [replace(entry, counts=()) for entry in entries]
    return replace(
        table,
        entries=[entries[place] for place in rows.ordered(options.order)],
        header=_header(table.header, options, order),
        axis=replace(table.axis, title=options.x_title or table.axis.title),
        order=order,
        counts_header=options.headers.get("counts"),
    )


def _columns(table: IntervalTable, options: ForestOptions) -> list[str]:
    """Return the names of the columns to draw, in order."""
    counts = ["counts"] if table.header.counts else []
    built_in = [*counts, "plot", "estimate", *table.header.cells]
    if taken := [title for title in options.cells if title in (*built_in, "label")]:
        raise InputError(
            f"forest: cells: {quoted(taken)} is the name of a built-in column. Give yours another."
        )
    usual = [name for name in table.order if name != "counts" or (counts and options.counts)]
    asked = ["interaction_p"] if options.interaction_p else []
    order = list(
        dict.fromkeys([*(usual if options.columns is None else options.columns), *asked, *options.cells])
    )
    _require_known("columns", order, [*built_in, *options.cells], "this forest has no column")
    if "plot" not in order:
        order.insert(order.index("estimate") if "estimate" in order else len(order), "plot")
    return order


def _header(header: IntervalRow, options: ForestOptions, order: Sequence[str]) -> IntervalRow:
    titled = ["label", *(name for name in order if name != "plot")]
    _require_known("headers", options.headers, titled, "this forest shows no column")
    titles = {"label": header.label, "estimate": header.estimate, **header.cells, **options.headers}
    return IntervalRow(
        titles["label"],
        counts=header.counts if "counts" in order else (),
        estimate=titles["estimate"],
        cells={name: titles.get(name, name) for name in order if name not in ("counts", "plot", "estimate")},
    )


def _require_known(key: str, names: Iterable[str], known: Collection[str], fault: str) -> None:
    for name in names:
        if name not in known:
            raise InputError(f'forest: {key}: {fault} "{name}". {nearest(name, known)}')


class _RowNames:
    """Finds rows by their labels or their columns in the data. A level is also "variable: level"."""

    def __init__(self, entries: Sequence[IntervalRow]) -> None:
        self._entries = entries
        self._named: dict[str, list[int]] = {}
        self._owners: list[tuple[int, int]] = []
        """For each row, the place of its heading and that of the row which it moves with."""
        heading = leader = 0
        for place, entry in enumerate(entries):
            heading, leader = heading if entry.indented else place, leader if entry.attached else place
            self._owners.append((heading, leader))
            over = _names(entries[heading]) if entry.indented else []
            names = [*_names(entry), *(f"{variable}: {entry.label}" for variable in over)]
            for name in () if entry.attached else names:
                self._named.setdefault(name, []).append(place)

    def places(self, key: str, values: Mapping[str, _Value]) -> dict[int, _Value]:
        """Return each value by the place of its row."""
        by_place = {self._place(key, name): value for name, value in values.items()}
        if len(by_place) < len(values):
            raise InputError(f"forest: {key} has two names for one row. Remove one.")
        return by_place

    def ordered(self, first: Sequence[str]) -> list[int]:
        """Return all the places, with the named rows first among their kind. The overall row stays on top."""
        ranks = self.places("order", {name: rank for rank, name in enumerate(first)})
        if self._entries[0].marker is None:
            ranks.setdefault(0, -1)

        def position(place: int) -> list[tuple[float, int]]:
            heading, leader = self._owners[place]
            path = [heading] if leader == heading else [heading, leader]
            return [(ranks.get(step, math.inf), step) for step in path]

        return sorted(range(len(self._entries)), key=position)

    def _place(self, key: str, name: str) -> int:
        _require_known(key, [name], self._named, "this forest has no row")
        place, *others = self._named[name]
        # A level such as "Yes" needs its variable, but a variable is found even if some level has its name.
        if tops := [k for k in (place, *others) if not self._entries[k].indented]:
            place, *others = tops
        if others:
            exact = [other for other, places in self._named.items() if places == [place]]
            remedy = f'Write it as in "{exact[0]}".' if exact else "Give them different names."
            raise InputError(f'forest: {key}: several rows are called "{name}". {remedy}')
        return place


def _names(entry: IntervalRow) -> list[str]:
    return list(dict.fromkeys(filter(None, [entry.name, entry.label])))
