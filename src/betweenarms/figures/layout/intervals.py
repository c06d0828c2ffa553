"""A table with a plot of intervals as one of its columns, as in a forest plot."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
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
from betweenarms.wording.phrase import Phrase

_GAP, _INDENT, _PADDING = 0.9, 0.8, 0.32  # In ems, as are the next.
_NARROWEST_PLOT, _NARROWEST_LABEL, _WIDEST_LABEL = 9.5, 7.5, 22


@dataclass(frozen=True)
class IntervalRow:
    """A row of the table. One without an `effect` is a heading, and stays on the page of the row after it."""

    label: str
    effect: Estimate | None = None
    counts: tuple[str, ...] = ()
    """A cell for each arm."""
    estimate: str = ""
    last: str = ""
    """A cell after the estimate."""
    ink: Ink | None = None
    marker: Marker | None = "square"
    """None draws the whole interval as a diamond."""
    size: float = 0.55
    """The size of the marker, in ems."""
    has_events: bool = False
    """Whether its counts are events/patients, and not patients alone."""
    bold: bool = False
    indented: bool = False
    attached: bool = False
    """Whether it is a second reading of the row above, set close to it in small type."""

    @property
    def indent(self) -> float:
        """The space before its label, in ems."""
        return _INDENT if self.indented else 0


class _Columns(NamedTuple):
    """The widths of the table's columns."""

    label: float
    counts: list[float]
    """The width for each arm. There are none where the counts stand under the labels."""
    plot: float
    estimate: float
    last: float


class _WrappedRow(NamedTuple):
    """A row whose text has been wrapped to its columns."""

    entry: IntervalRow
    label: list[TextBlock]
    estimate: TextBlock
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

    @property
    def counts_title(self) -> Phrase:
        """What the cells of counts hold."""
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
        last = _widest(sheet, [entry.last for entry in entries], header.last)
        arrangements = [
            (counts, label, whole, 1),
            ([], under, whole, 1),
            ([], under, halves, 1),
            ([], under, halves, 0.75),
        ]
        for count_widths, wanted, estimate, squeeze in arrangements:
            plot = squeeze * _NARROWEST_PLOT * em
            free = (
                sheet.width
                - sum(count_widths)
                - estimate
                - last
                - _GAP * em * (len(count_widths) + 2 + bool(last))
            )
            if free >= plot + min(wanted, (_NARROWEST_LABEL + (2 if count_widths else 0)) * em):
                width = min(wanted, _WIDEST_LABEL * em, free - max(plot, 0.45 * free))
                return _Columns(width, count_widths, free - width, estimate, last)
        raise Crowded("its table would leave no room for the plot")

    def _wrap(self, sheet: Sheet, entry: IntervalRow, columns: _Columns) -> _WrappedRow:
        em, muted = sheet.em, sheet.theme.muted
        width, colour = columns.label - entry.indent * em, muted if entry.attached else None
        if entry.effect is None and not entry.counts:
            width += sum(columns.counts)
        label = [sheet.text(entry.label, width, bold=entry.bold, small=entry.attached, colour=colour)]
        if entry.counts and not columns.counts:
            label.append(
                sheet.text(
                    _versus(sheet.theme, [unbroken(cell) for cell in entry.counts]),
                    width,
                    small=True,
                    colour=muted,
                )
            )
        text = (
            entry.estimate
            if sheet.text(entry.estimate, bold=True).width <= columns.estimate
            else stacked(entry.estimate)
        )
        estimate = sheet.text(text, bold=entry.bold, small=entry.attached, colour=colour)
        padding = 0.1 if entry.attached else _PADDING + (0.35 if entry.bold else 0)
        return _WrappedRow(
            entry, label, estimate, max(sum(text.height for text in label), estimate.height) + padding * em
        )

    def _page(self, sheet: Sheet, columns: _Columns, rows: Sequence[_WrappedRow]) -> None:
        gap = _GAP * sheet.em
        ends = list(accumulate((gap + width for width in columns.counts), initial=columns.label))
        left = ends[-1] + gap
        estimate_at = left + columns.plot + gap
        self._header(sheet, columns, ends, estimate_at)
        tops = list(accumulate((row.height for row in rows), initial=sheet.bottom + 0.15 * sheet.em))
        box = Box(left, sheet.bottom, left + columns.plot, tops[-1] + 0.3 * sheet.em)
        plot = Plot(sheet, "effects", box, self.axis)
        self.backdrop(plot)
        plot.vertical(self.null, sheet.rule(), "no effect")
        middles = []
        for (entry, label, estimate, height), top in zip(rows, tops, strict=False):
            # A heading sits low in its row, close to what it heads.
            middle = top + height / 2 + (0.2 * sheet.em if entry.effect is None else 0)
            y = middle - sum(text.height for text in label) / 2
            for text in label:
                y = sheet.put(text, entry.indent * sheet.em, y).bottom
            for count, end in zip(entry.counts, ends[1:], strict=False):
                sheet.put(sheet.text(count, bold=entry.bold), end, middle, "right", "middle")
            sheet.put(estimate, estimate_at, middle, "left", "middle")
            sheet.put(entry.last, sheet.width, middle, "right", "middle")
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

    def _header(self, sheet: Sheet, columns: _Columns, ends: list[float], estimate_at: float) -> None:
        header, gap, top = self.header, _GAP * sheet.em, sheet.bottom
        first = header.label
        if header.counts and not columns.counts:
            arms = _versus(sheet.theme, header.counts)
            counts = sheet.theme.say("figures.intervals.counts_by_arm", counts=self.counts_title, arms=arms)
            first = f"{first}\n{counts}" if first else counts
        cells: list[tuple[str, float, float, Align]] = [
            (first, columns.label + (0 if columns.counts else columns.plot), 0, "left"),
            (header.estimate, columns.estimate, estimate_at, "left"),
            (header.last, columns.last, sheet.width, "right"),
            *(
                (name, width, end, "right")
                for name, width, end in zip(header.counts, columns.counts, ends[1:], strict=False)
            ),
        ]
        texts = [sheet.text(text, width, bold=True, small=True) for text, width, *_ in cells]
        over = sheet.text(
            sheet.theme.text(self.counts_title) if columns.counts else "",
            ends[-1],
            small=True,
            colour=sheet.theme.muted,
        )
        names = max((text.height for text in texts[3:]), default=0)
        foot = top + max(over.height + names, *(text.height for text in texts))
        for text, (*_, x, align) in zip(texts, cells, strict=True):
            sheet.put(text, x, foot, align, "bottom")
        centre = min((ends[0] + gap + ends[-1]) / 2, ends[-1] - over.width / 2)
        sheet.put(over, centre, foot - names, "center", "bottom")
        sheet.draw([0, sheet.width], foot + 0.3 * sheet.em, sheet.rule())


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
