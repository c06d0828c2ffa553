"""The power of a planned trial, by the true effect."""

import math

import pandas as pd

from betweenarms.errors import InputError
from betweenarms.figures.figure import Figure, ThemeLike
from betweenarms.figures.layout.axis import Axis
from betweenarms.figures.layout.effects import ArmLabels, effect_axis, favours
from betweenarms.figures.layout.frame import framed, x_axis
from betweenarms.figures.layout.key import Meaning, key
from betweenarms.figures.layout.page import Ink
from betweenarms.figures.layout.plot import Plot
from betweenarms.figures.layout.sheet import DASHED, Marker, Sheet
from betweenarms.planning.design.power import Power
from betweenarms.planning.design.settings import DesignSettings
from betweenarms.prose import design as prose
from betweenarms.style.theme import Theme

_MARKERS: tuple[Marker, ...] = ("circle", "diamond")


def power_curve(power: Power, *, theme: ThemeLike = None, width: float | None = None) -> Figure:
    """Draw a planned trial's power by the true effect, marking the effects that give 80% and 90%.

    Parameters
    ----------
    power
        What `Design(...).power()` returns.
    theme
        A `Theme`, the name of a built-in one, or the path of a theme's file.
    width
        The printed width in mm. The default is the theme's.

    Returns
    -------
    Figure
        The figure, with its caption, its alt text and its plotted numbers.

    Examples
    --------
    >>> ba.power_curve(design.power()).save("power.pdf")
    """
    if not isinstance(power, Power):
        raise InputError(
            "power_curve draws a planned trial: give it what `Design(...).power()` returns. "
            "For a finished one, the interval says which effects remain; power adds nothing."
        )
    theme, design = Theme.of(theme), power.design
    axis = effect_axis(design.main, power.effects_of_interest, prose.axis_title(theme, design))
    effects, chances = power.curve(axis.low, axis.high)
    marked = [(share, effect) for share, effect in power.detectable.items() if not math.isnan(effect)]

    def draw(sheet: Sheet) -> None:
        y = Axis(0, 1, theme.say("figures.power_curve.axis"), percent=True, steps=(0.2,))
        plot = framed(sheet, "power", axis, y, sheet.plot_height(0.48))
        plot.vertical(design.main.null, sheet.rule(), "no effect")
        plot.line(effects, chances, sheet.curve(theme.accent), "power")
        meanings, ink = [], Ink(fill=theme.ink)
        for (share, effect), shape, text in zip(
            marked, _MARKERS, prose.detectable(theme, power), strict=False
        ):
            plot.line(effect, [0, share], sheet.rule(theme.muted, DASHED), "guide")
            plot.marker(effect, share, shape, 0.5 * sheet.em, ink, "detectable")
            meanings.append(Meaning(theme.say("figures.power_curve.detectable", detectable=text), ink, shape))
        true_effects_axis(plot, design)
        ci = theme.say("common.ci", level=theme.level(design.level))
        size = theme.say(
            f"figures.power_curve.size.{design.assumed.counted}", size=theme.count(power.size), ci=ci
        )
        key(sheet, [*meanings, Meaning(size)])

    def numbers() -> pd.DataFrame:
        return pd.DataFrame({"effect": effects, "power": chances})

    return Figure("power_curve", draw, prose.power_caption(theme, power), numbers, theme, width)


def true_effects_axis(plot: Plot, design: DesignSettings) -> None:
    """Draw the axis of a design's true effects, with what each side favours."""
    x_axis(plot)
    favours(plot, design.main.null, ArmLabels.roles(plot.sheet.theme).sides(design.toward_benefit))
