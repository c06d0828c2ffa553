"""One panel of `kaplan_meier`: a comparison, or several that are overlaid."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from betweenarms.arrays import Floats
from betweenarms.endpoints.measures import Estimate
from betweenarms.errors import LayoutError
from betweenarms.figures.layout.frame import framed, x_axis, y_margin
from betweenarms.figures.layout.page import Ink
from betweenarms.figures.layout.plot import Plot, stepped
from betweenarms.figures.layout.sheet import DASHED, DOTTED, PAPER, Sheet
from betweenarms.figures.survival.at_risk import AtRisk
from betweenarms.figures.survival.axes import CurveAxes
from betweenarms.figures.survival.names import MarginNames, name_beside
from betweenarms.figures.survival.statistics import print_statistics, statistics
from betweenarms.figures.survival.traces import ArmTrace, Traces
from betweenarms.style.theme import Arm

_ENLARGES = 1.2  # An inset must stretch the curves by at least this factor.


@dataclass(frozen=True)
class CurvePanel:
    """Call it with a sheet to draw it. The `axes` and `arms` are those of all the figure's panels."""

    comparisons: Sequence[Traces]
    axes: CurveAxes
    arms: Sequence[Arm]
    overall: Sequence[Estimate] = ()
    """Tests of all the panel's arms at once."""

    def __call__(self, sheet: Sheet) -> None:
        part = sheet.blank()
        if len(self._traces) > 2 or not self._drawn(part, None):
            self._drawn(part := sheet.blank(), MarginNames(sheet, self._traces))
        sheet.paste(part, 0, sheet.bottom)

    @cached_property
    def _longest(self) -> Traces:
        return max(self.comparisons, key=lambda traces: traces.end)

    @cached_property
    def _traces(self) -> list[ArmTrace]:
        """Control, which is drawn once, and then each treatment."""
        return [self._longest.of_arm(0), *(traces.of_arm(1) for traces in self.comparisons)]

    def _drawn(self, sheet: Sheet, names: MarginNames | None) -> bool:
        """Draw the panel, unless the curves' names are to go beside them and find no room."""
        options, (x, y, _, difference_axis) = self._longest.options, self.axes
        counts = AtRisk(
            sheet, self.arms, self._traces, options, x.high, self._longest.summary.curves.competing
        )
        height = sheet.plot_height(0.56, least=14) * (0.8 if options.difference else 1)
        height, difference_height = (
            max(height, names.height if names else 0),
            max(0.45 * height, 6 * sheet.em),
        )
        left = max(y_margin(sheet, y, height), counts.left)
        if options.difference:
            left = max(left, y_margin(sheet, difference_axis, difference_height))
        frame = partial(framed, sheet, left=left, right=max(counts.right, names.width if names else 0))
        plot = lowest = frame("curves", x, y, height)
        self._curves(plot)
        if options.difference:
            x_axis(plot, counts.needs, labelled=False)
            self._differences(lowest := frame("difference", x, difference_axis, difference_height))
        x_axis(lowest, counts.needs)
        counts.draw(lowest)
        if names:
            names.draw(plot)
        nearest = self._inset(plot) if options.inset else plot
        if not (names or name_beside(nearest, self._traces)):
            return False
        printed = dict.fromkeys(
            each for traces in self.comparisons for each in statistics(traces, sheet.theme)
        )
        corner = None if options.inset else float(self._longest.rising)
        print_statistics(plot, list(printed), [trace.arm for trace in self._traces], corner, self.overall)
        return True

    def _curves(self, plot: Plot) -> None:
        """Draw the shading, the guides and the curves."""
        sheet, theme, longest = plot.sheet, plot.sheet.theme, self._longest
        if longest.options.arm_bands:
            for trace in self._traces:
                _band(plot, trace.times, trace.interval, Ink(fill=theme.tint(trace.arm)))
            for trace in self._traces:  # Bands hide one another, and in grey they merge, so each is outlined.
                for edge in trace.interval:
                    plot.line(*stepped(trace.times, edge), sheet.rule(theme.colour(trace.arm), DOTTED))
        elif len(longest.shading):
            _band(plot, longest.times, longest.shading, Ink(fill=theme.band))
        self._guides(plot)
        for trace in self._traces:
            thin = sheet.rule(theme.colour(trace.arm))
            if longest.options.medians and (median := trace.curve.median()) <= trace.times[-1]:
                plot.line([0, median, median], [0.5, 0.5, 0], thin._replace(dashes=DASHED), "median")
            if longest.options.censor_marks:
                times, heights = trace.censored
                down = plot.down(heights)[:, None] + sheet.em * np.array([-0.28, 0.28])
                sheet.draw(plot.across(times)[:, None], down, thin, "censored", plot.name)
            plot.line(*stepped(trace.times, trace.values), sheet.curve(trace.arm), trace.arm.name)

    def _differences(self, plot: Plot) -> None:
        """Draw one difference with its band, or several in their treatments' colours with their limits."""
        sheet, is_alone = plot.sheet, len(self.comparisons) == 1
        if is_alone:
            _band(plot, self._longest.times, self._longest.difference[1:], Ink(fill=sheet.theme.band))
        plot.horizontal(0, sheet.rule(), "no effect")
        self._guides(plot)
        for traces in self.comparisons:
            (estimate, *limits), arm = traces.difference, traces.result.arms[1]
            for limit in () if is_alone else limits:
                plot.line(*stepped(traces.times, limit), sheet.rule(sheet.theme.colour(arm), DASHED), "limit")
            ink = sheet.curve(sheet.theme.accent if is_alone else arm)
            plot.line(*stepped(traces.times, estimate), ink, "difference")

    def _guides(self, plot: Plot) -> None:
        plot.vertical(self._longest.end, plot.sheet.rule(plot.sheet.theme.muted, DOTTED), "end")
        for start in self._longest.periods:
            plot.vertical(start, period_line(plot.sheet), "period")

    def _inset(self, plot: Plot) -> Plot:
        """Draw the same curves on a closer axis, in the part of the full one that they leave empty."""
        sheet, box = plot.sheet, plot.box
        x, y = replace(self.axes.x, title=""), replace(self.axes.close_up, title="")
        for share in (0.68, 0.58, 0.5, 0.42):
            part = replace(sheet.blank(0.86 * box.width), margins=(0, 0))
            near = framed(part, "inset", x, y, share * box.height - 2.4 * sheet.em)
            x_axis(near)
            edge = box.top if self._longest.rising else box.bottom
            room = plot.space.nearest(part.width, part.bottom + 2, box.center, edge)
            if room and near.box.height >= _ENLARGES * box.height * (y.high - y.low):
                self._curves(near)
                sheet.rectangle(room, Ink(fill=PAPER, behind=True), plot="inset")
                part.shapes = [shape._replace(plot="inset") for shape in part.shapes]
                sheet.paste(part, room.left, room.top)
                return Plot(sheet, "inset", near.box.moved(room.left, room.top), x, y)
        raise LayoutError(
            "The curves fill too much of the full axis for an inset to enlarge them. Drop `inset`."
        )


def period_line(sheet: Sheet) -> Ink:
    """Return the ink of the line at the start of a period, which text and an inset may cover."""
    return sheet.rule(sheet.theme.muted, DASHED, behind=True)


def _band(plot: Plot, times: Floats, edges: Floats, ink: Ink) -> None:
    plot.band(*stepped(times, edges[0]), stepped(times, edges[1])[1], ink, "band")
