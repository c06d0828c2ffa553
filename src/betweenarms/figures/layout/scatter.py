"""A point for each of an arm's patients or clusters."""

import numpy as np
from numpy.typing import ArrayLike

from betweenarms.figures.layout.page import Ink
from betweenarms.figures.layout.plot import Plot
from betweenarms.style.theme import Arm

_MOST_CIRCLES = 200  # More are drawn as small diamonds, which overlap less and keep the file light.


def scatter(plot: Plot, x: ArrayLike, y: ArrayLike, arm: Arm, name: str) -> None:
    theme, em = plot.sheet.theme, plot.sheet.em
    if np.size(x) > _MOST_CIRCLES:
        plot.marker(x, y, "diamond", 0.3 * em, Ink(fill=theme.tint(arm, 0.7)), name)
    else:
        plot.marker(x, y, "circle", 0.55 * em, Ink(theme.tint(arm, 1), 0.5, fill=theme.tint(arm, 0.35)), name)
