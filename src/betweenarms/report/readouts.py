"""The numbers that a report's HTML reads out along its survival curves."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from betweenarms.figures.figure import Figure
from betweenarms.prose.formatter import ResultFormatter

_PER_ARM = ("estimate", "at_risk", "censored")


def readouts(figure: Figure, each: Sequence[ResultFormatter]) -> list[dict[str, Any]]:
    if figure.name != "kaplan_meier":
        return []
    table = figure.table()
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
    return [plot | _numbers(words, table) for plot, words in zip(plots, each, strict=True)]


def _numbers(words: ResultFormatter, table: pd.DataFrame) -> dict[str, Any]:
    own = table[table["treatment"] == words.comparison.arms[1].name]

    def column(name: str) -> list[float | None]:
        # Enough digits that the browser, which rounds again, can tell a half from what is near one.
        return [None if math.isnan(value) else value for value in own[name].to_numpy().round(10).tolist()]

    spec = words.comparison.endpoint
    return {
        "unit": spec.time_unit,
        "compared": own["compared"].iloc[0],
        "ci": f"{own['band'].iloc[0]} {words.ci}",
        "marks": [words.theme.decimal_mark, words.theme.thousands_mark],
        "time": column("time"),
        "difference": [column(f"difference{part}") for part in ("", "_lower", "_upper")],
        "arms": [
            {"name": name} | {part: column(f"{role}_{part}") for part in _PER_ARM}
            for role, name in (("treatment", words.treatment), ("control", words.control))
        ],
    }
