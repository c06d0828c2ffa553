"""One comparison's panel of `kaplan_meier`."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from betweenarms.endpoints.measures import Estimate
from betweenarms.errors import LayoutError
from betweenarms.figures.layout.axis import Axis
from betweenarms.figures.layout.frame import framed, x_axis, y_margin
from betweenarms.figures.layout.key import Meaning, key
from betweenarms.figures.layout.page import Ink
from betweenarms.figures.layout.plot import Plot, stepped
from betweenarms.figures.layout.sheet import DASHED, DOTTED, PAPER, Sheet
from betweenarms.figures.survival.at_risk import AtRisk
from betweenarms.figures.survival.traces import Traces
from betweenarms.prose.formatter import ResultFormatter, capital
from betweenarms.style.theme import Arm
from betweenarms.wording.phrase import Phrase


@dataclass(frozen=True)
class CurvePanel:
    """Call it with a sheet to draw it. The axes and `arms` are those of all the figure's panels."""

    traces: Traces
    formatter: ResultFormatter
    x: Axis
    y: Axis
    close_up: Axis
    """The inset's vertical axis."""
    difference_axis: Axis
    arms: list[Arm]

    def __call__(self, sheet: Sheet) -> None:
        options, counts = self.traces.options, AtRisk(sheet, self.traces, self.arms)
        height = sheet.plot_height(0.56, least=14) * (0.8 if options.difference else 1)
        difference_height = max(0.45 * height, 6 * sheet.em)
        left = max(y_margin(sheet, self.y, height), counts.left)
        if options.difference:
            left = max(left, y_margin(sheet, self.difference_axis, difference_height))
        plot = lowest = framed(sheet, "curves", self.x, self.y, height, left=left, right=counts.right)
        self._curves(plot)
        if options.difference:
            x_axis(plot, counts.needs, labelled=False)
            lowest = framed(
                sheet,
                "difference",
                self.x,
                self.difference_axis,
                difference_height,
                left=left,
                right=counts.right,
            )
            self._difference(lowest)
        x_axis(lowest, counts.needs)
        counts.draw(lowest)
        self._names(self._inset(plot) if options.inset else plot)
        self._findings(plot)

    def _curves(self, plot: Plot) -> None:
        """Draw the shading, the guides and the two curves."""
        sheet, traces, arms = plot.sheet, self.traces, self.traces.result.arms
        fills = [sheet.theme.tint(arm) for arm in arms] if traces.options.arm_bands else [sheet.theme.band]
        for (lower, upper), fill in zip(np.reshape(traces.shading, (len(fills), 2, -1)), fills, strict=True):
            plot.band(*stepped(traces.times, lower), stepped(traces.times, upper)[1], Ink(fill=fill), "band")
        for k, edges in enumerate(traces.shading if traces.options.arm_bands else ()):
            # Bands hide one another, and in grey they merge, so each keeps its outline.
            plot.line(*stepped(traces.times, edges), sheet.rule(sheet.theme.colour(arms[k // 2]), DOTTED))
        plot.vertical(traces.end, sheet.rule(sheet.theme.muted, DOTTED), "end")
        for k, (arm, values) in enumerate(zip(arms, traces.values, strict=True)):
            thin = sheet.rule(sheet.theme.colour(arm))
            if traces.options.medians and (median := traces.medians[k]) <= traces.end:
                plot.line([0, median, median], [0.5, 0.5, 0], thin._replace(dashes=DASHED), "median")
            if traces.options.censor_marks:
                times, heights = traces.censored[k]
                down = plot.down(heights)[:, None] + sheet.em * np.array([-0.28, 0.28])
                sheet.draw(plot.across(times)[:, None], down, thin, "censored", plot.name)
            plot.line(*stepped(traces.times, values), sheet.curve(arm), arm.name)

    def _difference(self, plot: Plot) -> None:
        sheet, times = plot.sheet, self.traces.times
        (x, estimate), (_, lower), (_, upper) = (stepped(times, values) for values in self.traces.difference)
        plot.band(x, lower, upper, Ink(fill=sheet.theme.band), "band")
        plot.horizontal(0, sheet.rule(), "no effect")
        plot.vertical(self.traces.end, sheet.rule(sheet.theme.muted, DOTTED), "end")
        plot.line(x, estimate, sheet.curve(sheet.theme.accent), "difference")

    def _inset(self, plot: Plot) -> Plot:
        """Draw the same curves on a closer axis, in the part of the full one that they leave empty."""
        sheet, box = plot.sheet, plot.box
        x, y = replace(self.x, title=""), replace(self.close_up, title="")
        for share in (0.68, 0.58, 0.5, 0.42):
            part = replace(sheet.blank(0.86 * box.width), margins=(0, 0))
            near = framed(part, "inset", x, y, share * box.height - 2.4 * sheet.em)
            x_axis(near)
            edge = box.top if self.traces.rising else box.bottom
            room = plot.space.nearest(part.width, part.bottom + 2, box.center, edge)
            if room and near.box.height > 0.8 * box.height * (y.high - y.low):
                self._curves(near)
                sheet.rectangle(room, Ink(fill=PAPER, behind=True), plot=plot.name)
                part.shapes = [shape._replace(plot="inset") for shape in part.shapes]
                sheet.paste(part, room.left, room.top)
                return Plot(sheet, "inset", near.box.moved(room.left, room.top), x, y)
        raise LayoutError(
            "The curves fill too much of the full axis for an inset to enlarge them. Drop `inset`."
        )

    def _names(self, plot: Plot) -> None:
        """Name each curve. A name that finds no room is still in the numbers at risk, beside its line."""
        traces = self.traces
        (x, control), (_, treatment) = (stepped(traces.times, values) for values in traces.values)
        for arm, curve, rival in zip(
            traces.result.arms, (control, treatment), (treatment, control), strict=True
        ):
            for share in (0.62, 0.42, 0.3):
                if plot.name_curve(plot.sheet.arm_name(arm, share * plot.box.width), x, curve, rival):
                    break

    def _findings(self, plot: Plot) -> None:
        """Write the relative and the absolute effect in the plot's emptiest corner, or else under it."""
        sheet, lines = plot.sheet, list(self._quoted())
        text, muted = partial(sheet.text, small=True), sheet.theme.muted
        findings = [
            sheet.theme.say("figures.kaplan_meier.finding", name=name, value=value) for name, value in lines
        ]
        in_lines = [text(finding) for finding in findings]
        stacked = [block for name, value in lines for block in (text(name, colour=muted), text(value))]
        corner = (0, 1) if self.traces.rising else (0, 0)
        if self.traces.options.inset or not any(
            plot.annotate(texts, *corner) for texts in (in_lines, stacked)
        ):
            key(sheet, [Meaning("\n".join(findings))], colour=sheet.theme.ink)

    def _quoted(self) -> Iterator[tuple[str, str]]:
        """Yield the name and the printed value of each finding."""
        formatter, traces, theme = self.formatter, self.traces, self.formatter.theme
        for row in traces.quoted:
            name = formatter.name(self._shortened(row))
            yield capital(name), self._value(row)
        if traces.options.medians:
            not_reached = theme.say("figures.kaplan_meier.not_reached")
            for arm, median in zip(traces.result.arms[::-1], traces.medians[::-1], strict=True):
                name = theme.say("figures.kaplan_meier.median", arm=theme.name(arm))
                yield name, not_reached if math.isnan(median) else formatter.time(median)

    def _value(self, row: Estimate) -> str:
        """Print an estimate with its interval, and the short form of its unit."""
        formatter = self.formatter
        value = formatter.value(row, short=True)
        if not row.has_interval:
            return value
        return formatter.say("common.estimate.full", value=value, interval=formatter.span(row))

    def _shortened(self, row: Estimate) -> Estimate:
        """Call a difference in what the curves show just a difference, because the axis says in what."""
        if row.measure.of is not self.traces.summary.value or self.traces.is_turned:
            return row
        return replace(row, measure=replace(row.measure, label=Phrase("figures.kaplan_meier.difference")))
