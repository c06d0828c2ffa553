"""A table with a plot of intervals as one of its columns, as in a forest plot."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from betweenarms.endpoints.measures import Estimate
from betweenarms.figures.layout.axis import Axis
from betweenarms.figures.layout.effects import favours
from betweenarms.figures.layout.fonts import stacked, unbroken
from betweenarms.figures.layout.frame import x_axis
from betweenarms.figures.layout.key import Meaning, key
from betweenarms.figures.layout.page import Align, Box, Crowded, Ink
from betweenarms.figures.layout.paging import paginate
from betweenarms.figures.layout.plot import Plot
from betweenarms.figures.layout.sheet import Marker, Sheet, TextBlock
from betweenarms.style.theme import Theme
from betweenarms.wording.phrase import Phrase, Text

_GAP, _INDENT, _PADDING = 0.9, 0.8, 0.32  # In ems, as are the next.
_NARROWEST_PLOT, _NARROWEST_LABEL, _WIDEST_LABEL, _WIDEST_CELL = 9.5, 7.5, 22, 12


@dataclass(frozen=True)
class IntervalRow:
    """A row of the table. One without an `effect` is a heading, and stays on the page of the row after it."""

    label: str
    effect: Estimate | None = None
    counts: tuple[str, ...] = ()
    """A cell for each arm."""
    estimate: str = ""
    cells: Mapping[str, str] = field(default_factory=dict)
    """Its further cells, by the names of their columns."""
    ink: Ink | None = None
    marker: Marker | None = "square"
    """None draws the whole interval as a diamond."""
    size: float = 0.55
    """The size of the marker, in ems."""
    has_events: bool = False
    """Whether its counts are events/patients, and not patients alone."""
    events_recur: bool = False
    bold: bool = False
    indented: bool = False
    attached: bool = False
    """Whether it is a second reading of the row above, set close to it in small type."""
    name: str = ""
    """What an author may call it besides its label, such as its column in the data."""

    @property
    def indent(self) -> float:
        """The space before its label, in ems."""
        return _INDENT if self.indented else 0


class _Columns(NamedTuple):
    """Where the table's columns lie."""

    label: float
    """The width of the labels, which come first."""
    counts: list[Box]
    """A column for each arm. There are none where the counts stand under the labels."""
    named: dict[str, Box]
    """The plot and each other column, in order."""


class _WrappedRow(NamedTuple):
    """A row whose text has been wrapped to its columns."""

    entry: IntervalRow
    label: list[TextBlock]
    cells: dict[str, TextBlock]
    height: float


@dataclass(frozen=True)
class IntervalTable:
    """Call it with a sheet to draw it. It continues on further pages, each with its header, axis and key."""

    entries: Sequence[IntervalRow]
    header: IntervalRow
    axis: Axis
    null: float
    sides: tuple[str, str] | None
    meanings: Sequence[Meaning] = ()
    backdrop: Callable[[Plot], None] = lambda _: None
    """Called with the plot, to draw what lies behind the intervals."""
    order: Sequence[str] = ("counts", "plot", "estimate")
    """The columns after the labels. Those of the header's `cells` that it lacks come last."""
    counts_header: str | None = None
    """What stands over the counts, in place of the usual words."""

    @property
    def counts_title(self) -> Text:
        """What the cells of counts hold."""
        if self.counts_header is not None:
            return self.counts_header
        if any(entry.events_recur for entry in self.entries):
            return Phrase("figures.intervals.events_in_patients")
        has_events = any(entry.has_events for entry in self.entries)
        return Phrase("figures.intervals.events_and_patients" if has_events else "figures.intervals.patients")

    def __call__(self, sheet: Sheet) -> None:
        columns = self._columns(sheet)
        rows = [self._wrap(sheet, entry, columns) for entry in self.entries]
        paginate(sheet, rows, lambda page, on_page: self._page(page, columns, on_page), _none_stranded)

    def _columns(self, sheet: Sheet) -> _Columns:
        """Choose the first arrangement that fits.

        In turn, the counts move under the labels, the estimates take two lines, and the plot narrows.
        """
        em, header, entries = sheet.em, self.header, self.entries
        counts = [_count_width(sheet, entries, k, name) for k, name in enumerate(header.counts)]
        labels = [sheet.text(entry.label, bold=entry.bold).width + entry.indent * em for entry in entries]
        label = max(*labels, _widest(sheet, [], header.label)) + 0.1
        joined = (sheet.text(_versus(sheet.theme, entry.counts), small=True).width for entry in entries)
        under = max(label, max(joined) + _INDENT * em + 0.1)
        whole = _widest(sheet, [entry.estimate for entry in entries], header.estimate)
        halves = _widest(sheet, [stacked(entry.estimate) for entry in entries], header.estimate)
        order = list(dict.fromkeys([*self.order, *header.cells]))
        further = {
            name: min(
                _widest(sheet, [entry.cells.get(name, "") for entry in entries], title), _WIDEST_CELL * em
            )
            for name, title in header.cells.items()
        }
        arrangements = [
            (counts, label, whole, 1),
            ([], under, whole, 1),
            ([], under, halves, 1),
            ([], under, halves, 0.75),
        ]
        for count_widths, wanted, estimate, squeeze in arrangements:
            widths = {"counts": count_widths, "plot": [0.0], "estimate": [estimate]}
            widths |= {name: [width] for name, width in further.items()}
            # A plot at the edge keeps a gap there, for its last tick's label.
            taken = sum(width + _GAP * em for name in order for width in widths[name])
            free = sheet.width - taken - (_GAP * em if order[-1] == "plot" else 0)
            plot = squeeze * _NARROWEST_PLOT * em
            if free >= plot + min(wanted, (_NARROWEST_LABEL + (2 if count_widths else 0)) * em):
                width = min(wanted, _WIDEST_LABEL * em, free - max(plot, 0.45 * free))
                widths["plot"] = [free - width]
                return _side_by_side(width, {name: widths[name] for name in order}, _GAP * em)
        raise Crowded("its table would leave no room for the plot")

    def _wrap(self, sheet: Sheet, entry: IntervalRow, columns: _Columns) -> _WrappedRow:
        em, muted = sheet.em, sheet.theme.muted
        width, colour = columns.label - entry.indent * em, muted if entry.attached else None
        if entry.effect is None and not entry.counts:  # A heading runs on over its row's empty cells.
            filled = [columns.named[name] for name in ("plot", *entry.cells) if name in columns.named]
            width = min(box.left for box in filled) - _GAP * em
        label = [sheet.text(entry.label, width, bold=entry.bold, small=entry.attached, colour=colour)]
        if entry.counts and not columns.counts:
            counts = _versus(sheet.theme, [unbroken(cell) for cell in entry.counts])
            label.append(sheet.text(counts, width, small=True, colour=muted))
        cells = {}
        for name, text in {"estimate": entry.estimate, **entry.cells}.items():
            if box := columns.named.get(name):
                if name == "estimate" and sheet.text(text, bold=True).width > box.width + 1e-6:
                    text = stacked(text)
                bold = entry.bold and entry.effect is not None
                cells[name] = sheet.text(text, box.width, bold=bold, small=entry.attached, colour=colour)
        padding = 0.1 if entry.attached else _PADDING + (0.35 if entry.bold else 0)
        height = max([sum(text.height for text in label), *(cell.height for cell in cells.values())])
        return _WrappedRow(entry, label, cells, height + padding * em)

    def _page(self, sheet: Sheet, columns: _Columns, rows: Sequence[_WrappedRow]) -> None:
        self._header(sheet, columns)
        tops = list(accumulate((row.height for row in rows), initial=sheet.bottom + 0.15 * sheet.em))
        box = columns.named["plot"]._replace(top=sheet.bottom, bottom=tops[-1] + 0.3 * sheet.em)
        plot = Plot(sheet, "effects", box, self.axis)
        self.backdrop(plot)
        plot.vertical(self.null, sheet.rule(), "no effect")
        middles = []
        for (entry, label, cells, height), top in zip(rows, tops, strict=False):
            # A heading sits low in its row, close to what it heads.
            middle = top + height / 2 + (0.2 * sheet.em if entry.effect is None else 0)
            y = middle - sum(text.height for text in label) / 2
            for text in label:
                y = sheet.put(text, entry.indent * sheet.em, y).bottom
            for count, column in zip(entry.counts, columns.counts, strict=False):
                sheet.put(sheet.text(count, bold=entry.bold), column.right, middle, "right", "middle")
            for name, cell in cells.items():
                x, align = _aligned(name, columns.named[name])
                sheet.put(cell, x, middle, align, "middle")
            middles.append((entry, middle))
        for part in (_whiskers, _point):
            for entry, middle in middles:
                if entry.effect is not None and not math.isnan(entry.effect.estimate):
                    part(plot, entry, entry.effect, middle)
        x_axis(plot)
        if self.sides:
            favours(plot, self.null, self.sides)
        estimates = [entry.effect.estimate for entry, _ in middles if entry.effect]
        meanings = list(self.meanings)
        if any(estimate < plot.x.low or estimate > plot.x.high for estimate in estimates):
            meanings.append(Meaning(sheet.theme.say("figures.intervals.beyond_axis")))
        key(sheet, meanings)

    def _header(self, sheet: Sheet, columns: _Columns) -> None:
        header, theme, top = self.header, sheet.theme, sheet.bottom
        first, room = header.label, columns.label
        if not columns.counts and next(iter(columns.named)) == "plot":
            room += columns.named["plot"].width
        if header.counts and not columns.counts:
            arms = _versus(theme, header.counts)
            counts = theme.say("figures.intervals.counts_by_arm", counts=self.counts_title, arms=arms)
            first = f"{first}\n{counts}" if first else counts
        titles = {"estimate": header.estimate, **header.cells}
        cells: list[tuple[str, float, float, Align]] = [
            (first, room, 0, "left"),
            *(
                (titles[name], box.width, *_aligned(name, box))
                for name, box in columns.named.items()
                if name in titles
            ),
            *(
                (name, box.width, box.right, "right")
                for name, box in zip(header.counts, columns.counts, strict=False)
            ),
        ]
        texts = [sheet.text(text, width, bold=True, small=True) for text, width, *_ in cells]
        foot = top + max(text.height for text in texts)
        if columns.counts:
            left, right = columns.counts[0].left, columns.counts[-1].right
            names = max(text.height for text in texts[-len(columns.counts) :])
            # The title of the counts may reach over the labels, which have a header of few words.
            reach = 0 if left <= columns.label + 1.01 * _GAP * sheet.em else left
            over = sheet.text(theme.text(self.counts_title), right - reach, small=True, colour=theme.muted)
            foot = max(foot, top + over.height + names)
            sheet.put(over, min((left + right) / 2, right - over.width / 2), foot - names, "center", "bottom")
        for text, (*_, x, align) in zip(texts, cells, strict=True):
            sheet.put(text, x, foot, align, "bottom")
        sheet.draw([0, sheet.width], foot + 0.3 * sheet.em, sheet.rule())


def _side_by_side(label: float, widths: Mapping[str, Sequence[float]], gap: float) -> _Columns:
    """Place columns of these widths one after another, to the right of the labels."""
    columns, right = _Columns(label, [], {}), label
    for name, parts in widths.items():
        for width in parts:
            box = Box(right + gap, 0, right + gap + width, 0)
            right = box.right
            if name == "counts":
                columns.counts.append(box)
            else:
                columns.named[name] = box
    return columns


def _aligned(name: str, column: Box) -> tuple[float, Align]:
    """Return where a column's text is anchored. Estimates line up at the left, and the rest at the right."""
    return (column.left, "left") if name == "estimate" else (column.right, "right")


def _none_stranded(rows: Sequence[_WrappedRow], fit: int) -> int:
    """Return how many rows to keep, so that no page ends on a heading or before an attached row."""
    while 1 < fit < len(rows) and (rows[fit - 1].entry.effect is None or rows[fit].entry.attached):
        fit -= 1
    return fit


def _widest(sheet: Sheet, cells: list[str], header: str) -> float:
    """Return the width at which no cell wraps, and no word of the header breaks."""
    words = [sheet.text(word, bold=True, small=True).width for word in header.split()]
    return max([0, *words, *(sheet.text(cell, bold=True).width for cell in cells)])


def _count_width(sheet: Sheet, entries: Sequence[IntervalRow], arm: int, name: str) -> float:
    """Return the width of an arm's column, in which a short name stays on one line."""
    cells = [entry.counts[arm] for entry in entries if entry.counts]
    return max(_widest(sheet, cells, name), min(sheet.text(name, bold=True, small=True).width, 6 * sheet.em))


def _versus(theme: Theme, cells: Sequence[str]) -> str:
    """Join the arms' cells on one line, for a table too narrow to give each a column."""
    if len(cells) < 2:
        return "".join(cells)
    return theme.say("figures.intervals.versus", treatment=cells[0], control=cells[1])


def _whiskers(plot: Plot, entry: IntervalRow, effect: Estimate, y: float) -> None:
    """Draw an interval, with an arrow at an end that passes the axis."""
    sheet = plot.sheet
    if not effect.has_interval or (entry.marker is None and _fits(plot, effect)):
        return
    ink = Ink((entry.ink and entry.ink.stroke) or sheet.theme.ink, 0.75 * sheet.theme.line_width)
    ends, at = plot.across([effect.lower, effect.upper]), float(plot.across(effect.estimate))
    # An estimate beyond the axis is itself an arrowhead, so its end needs no other.
    for end, outward, is_cut in (
        (0, -1, effect.lower < plot.x.low <= effect.estimate),
        (1, 1, effect.estimate <= plot.x.high < effect.upper),
    ):
        if is_cut:
            clear = (0.7 * entry.size + 0.42) * sheet.em  # The arrow gives way to a marker at the edge.
            ends[end] = at + outward * max(abs(ends[end] - at), clear)
            barb = ends[end] - outward * 0.4 * sheet.em
            barbs = y + sheet.em * np.array([-0.27, 0, 0.27])
            sheet.draw([barb, ends[end], barb], barbs, ink, "arrow", plot.name)
    sheet.draw(ends, y, ink, "interval", plot.name)


def _point(plot: Plot, entry: IntervalRow, effect: Estimate, y: float) -> None:
    """Draw an estimate's marker, or its whole interval as a diamond."""
    sheet, em = plot.sheet, plot.sheet.em
    ink = entry.ink or Ink(sheet.theme.ink, fill=sheet.theme.ink)
    if entry.marker is None and _fits(plot, effect):
        x = plot.across([effect.lower, effect.estimate, effect.upper, effect.estimate])
        sheet.draw(x, y + em * np.array([0, -0.48, 0, 0.48]), ink, "diamond", plot.name)
        return
    at = float(plot.across(effect.estimate))
    if not plot.x.low <= effect.estimate <= plot.x.high:
        # Its marker would claim a place on the axis, so it becomes a solid arrowhead at the edge.
        base = at + math.copysign(0.6 * em, plot.box.center - at)
        sheet.draw(
            [base, at, base],
            y + em * np.array([-0.33, 0, 0.33]),
            Ink(fill=ink.stroke or ink.fill),
            "beyond",
            plot.name,
        )
        return
    sheet.marker(at, y, entry.marker or "diamond", entry.size * em, ink, "estimate", plot.name)


def _fits(plot: Plot, effect: Estimate) -> bool:
    return plot.x.low <= effect.lower and effect.upper <= plot.x.high
