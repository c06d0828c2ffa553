"""A direct label for each curve: beside it if there is room, and otherwise in the margin at its end."""

from collections.abc import Sequence

import numpy as np

from betweenarms.arrays import Floats
from betweenarms.figures.layout.plot import Plot, stepped
from betweenarms.figures.layout.sheet import DOTTED, Sheet
from betweenarms.figures.survival.traces import ArmTrace

_LEADER, _GAP = 1.3, 0.25  # In ems.


def name_beside(plot: Plot, pair: Sequence[ArmTrace]) -> bool:
    """Name two curves within the plot, and say whether both names found room."""
    for trace, rival in (pair, pair[::-1]):
        (x, y), (_, other) = stepped(trace.times, trace.values), stepped(rival.times, rival.values)
        forms = (plot.sheet.arm_name(trace.arm, share * plot.box.width) for share in (0.62, 0.42, 0.3))
        if not any(plot.name_curve(name, x, y, other) for name in dict.fromkeys(forms)):
            return False
    return True


class MarginNames:
    """Names to the right of a plot, in the order in which the curves end, each with a line to its curve."""

    def __init__(self, sheet: Sheet, traces: Sequence[ArmTrace]) -> None:
        self._traces = sorted(traces, key=lambda trace: -trace.last_point[1])
        small = any(sheet.arm_name(trace.arm).width > 0.2 * sheet.width for trace in traces)
        self._names = [sheet.arm_name(trace.arm, 0.26 * sheet.width, small=small) for trace in self._traces]
        self.width = max(name.width for name in self._names) + (_LEADER + _GAP) * sheet.em
        self.height = sum(name.height + _GAP * sheet.em for name in self._names)

    def draw(self, plot: Plot) -> None:
        sheet, box, em = plot.sheet, plot.box, plot.sheet.em
        times, values = np.transpose([trace.last_point for trace in self._traces])
        heights = np.array([name.height + _GAP * em for name in self._names])
        middles = _spread(plot.down(values), heights, box.top - em / 2, box.bottom)
        ends = zip(plot.across(times).tolist(), plot.down(values).tolist(), middles, strict=True)
        for trace, name, (x, y, middle) in zip(self._traces, self._names, ends, strict=True):
            leader = sheet.rule(sheet.theme.colour(trace.arm))
            sheet.draw([x, box.right + 0.2 * em], y, leader._replace(dashes=DOTTED))
            sheet.draw([box.right + 0.2 * em, box.right + (_LEADER - 0.2) * em], [y, middle], leader)
            sheet.put(name, box.right + _LEADER * em, middle, anchor="middle")


def _spread(wanted: Floats, heights: Floats, top: float, bottom: float) -> list[float]:
    """Return the middles of stacked boxes, as near to those wanted as they can be without overlapping."""
    offsets = np.cumsum(heights) - heights / 2
    starts = wanted - offsets
    # The stack's start may only grow downwards, so take the mean of the least and the most that do.
    even = (np.maximum.accumulate(starts) + np.minimum.accumulate(starts[::-1])[::-1]) / 2
    return list(map(float, np.clip(even, top, bottom - heights.sum()) + offsets))
