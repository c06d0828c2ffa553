"""Figures joined and lettered."""

import pandas as pd

from betweenarms.errors import InputError
from betweenarms.figures.figure import Figure
from betweenarms.figures.layout.grid import columns_for, grid
from betweenarms.figures.layout.sheet import Sheet
from betweenarms.prose.formatter import Caption, sentences


def panels(*figures: Figure, columns: int | None = None, width: float | None = None) -> Figure:
    """Join figures of one theme, side by side or one under another, with letters and aligned axes.

    Parameters
    ----------
    *figures
        The figures, in order. Each is laid out afresh at its share of the width.
    columns
        How many stand side by side. The default is as many as fit.
    width
        The printed width in mm. The default is the first figure's.

    Returns
    -------
    Figure
        Its axes are named with their panel's letter, as in "A/curves".

    Examples
    --------
    >>> ba.panels(ba.kaplan_meier(result), ba.forest(result), width=183).save("figure2.pdf")
    """
    if not figures or not all(isinstance(figure, Figure) for figure in figures):
        raise InputError(
            "panels joins betweenarms figures. Give them one after another, as in panels(first, second)."
        )
    theme = figures[0].theme
    if any(figure.theme != theme for figure in figures):
        raise InputError("The figures have different themes. Draw each panel with the same `theme`.")
    if columns is not None and columns not in range(1, len(figures) + 1):
        raise InputError(
            f"columns = {columns!r} is not allowed. Give a whole number from 1 to {len(figures)}."
        )
    lettered = {theme.letter(k): figure for k, figure in enumerate(figures)}

    def draw(sheet: Sheet) -> None:
        parts = {letter: figure.draw for letter, figure in lettered.items()}
        grid(sheet, parts, columns or columns_for(sheet, len(parts)))

    def numbers() -> pd.DataFrame:
        tables = {letter: figure.table() for letter, figure in lettered.items()}
        return pd.concat(tables, names=["panel"]).reset_index("panel").reset_index(drop=True)

    text = sentences(
        *(theme.say("figures.panel", letter=k, text=part.caption) for k, part in lettered.items())
    )
    alt = sentences(*(theme.say("figures.panel", letter=k, text=part.alt) for k, part in lettered.items()))
    return Figure("panels", draw, Caption("", text, alt), numbers, theme, width or figures[0].width)
