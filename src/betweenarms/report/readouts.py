"""The numbers that a report's HTML reads out along its survival curves."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from betweenarms.endpoints.survival.outcome import SurvivalSummary
from betweenarms.figures.figure import Figure
from betweenarms.prose.formatter import ResultFormatter, time_unit
from betweenarms.wording.catalogue import template

_PER_ARM = ("estimate", "at_risk", "censored")
_SENTENCES = (
    "prompt",
    "slider",
    "difference",
    "difference_with_interval",
    "difference_not_known",
    "arm",
    "arm_not_known",
)


def readouts(figure: Figure, formatters: Sequence[ResultFormatter]) -> list[dict[str, Any]]:
    """Return what readout.js needs for each pair of curves in a figure: its place, numbers and sentences."""
    summary = formatters[0].comparison.summary
    if not isinstance(summary, SurvivalSummary):
        return []
    table, compared = figure.table(), {"compared": formatters[0].label(summary.value)}
    plots = [
        {
            "page": k,
            "box": np.divide(frame.box, [page.width, page.height] * 2).round(5).tolist(),
            "end": frame.x[1],
        }
        for k, page in enumerate(figure.pages)
        for name, frame in page.frames.items()
        if name.endswith("curves")
    ]
    return [
        plot | _numbers(formatter, table) | compared
        for plot, formatter in zip(plots, formatters, strict=True)
    ]


def _numbers(formatter: ResultFormatter, table: pd.DataFrame) -> dict[str, Any]:
    curves = table[table["treatment"] == formatter.comparison.arms[1].name]

    def column(name: str) -> list[float | None]:
        # Enough digits that the browser, which rounds again, can tell a half from what is near one.
        return [None if math.isnan(value) else value for value in curves[name].to_numpy().round(10).tolist()]

    theme, unit = formatter.theme, formatter.theme.text(time_unit(formatter.comparison.endpoint.time_unit))
    # The browser fills the slots that are left open.
    sentences = {key: template(f"readout.{key}", False, theme.wording, theme.language) for key in _SENTENCES}
    time_key = "common.time.plural" if unit else "common.time.without_unit"
    sentences |= {"time": theme.say(time_key, time="{time}", unit=unit), "time_one": formatter.time(1)}
    return {
        "sentences": sentences,
        "unit": unit,
        "ci": formatter.say(f"readout.band.{curves['band'].iloc[0]}"),
        "marks": [formatter.theme.decimal_mark, formatter.theme.thousands_mark],
        "time": column("time"),
        "difference": [column(f"difference{part}") for part in ("", "_lower", "_upper")],
        "arms": [
            {"name": name} | {part: column(f"{role}_{part}") for part in _PER_ARM}
            for role, name in (("treatment", formatter.treatment), ("control", formatter.control))
        ],
    }
