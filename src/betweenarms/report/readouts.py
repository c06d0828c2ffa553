"""The numbers that a report's HTML reads out along its survival curves."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from betweenarms.endpoints.survival.measures import SURVIVAL
from betweenarms.endpoints.survival.outcome import SurvivalSummary
from betweenarms.figures.figure import Figure
from betweenarms.figures.survival.axes import follow_up_axis, stops
from betweenarms.prose.formatter import ResultFormatter, time_unit
from betweenarms.prose.precision import decimals_of
from betweenarms.style.options import CurveOptions
from betweenarms.wording.catalogue import template

_REST = 0.012  # A share of the time axis: a few pixels.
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
    """Return what readout.js needs for each plot of curves in a figure: its place, numbers and sentences."""
    first, options = formatters[0], figure.options
    if not (isinstance(first.comparison.summary, SurvivalSummary) and isinstance(options, CurveOptions)):
        return []
    plots: list[dict[str, Any]] = [
        place | {"compared": first.label(first.comparison.summary.value)} for place in _places(figure)
    ]
    axis = follow_up_axis(first.comparison, options, plots[0]["end"])
    table = _resting_at(figure.table(), stops(first.comparison, axis), _REST * axis.high)
    if options.overlay:
        return [plots[0] | _overlaid(formatters, table)]
    return [plot | _numbers(formatter, table) for plot, formatter in zip(plots, formatters, strict=True)]


def placed(plots: Sequence[Mapping[str, Any]], figure: Figure) -> list[dict[str, Any]]:
    """Move the readouts to where their plots stand in a figure that has been laid out afresh."""
    return [{**plot, **place} for plot, place in zip(plots, _places(figure), strict=False)]


def _places(figure: Figure) -> list[dict[str, Any]]:
    return [
        {
            "page": k,
            "box": np.divide(frame.box, [page.width, page.height] * 2).round(5).tolist(),
            "end": frame.x[1],
        }
        for k, page in enumerate(figure.pages)
        for name, frame in page.frames.items()
        if name.endswith("curves")
    ]


def _resting_at(table: pd.DataFrame, times: Sequence[float], reach: float) -> pd.DataFrame:
    """Drop the steps just beside each of these times, where they would leave a pointer no room to rest."""
    is_beside = (np.abs(table["time"].to_numpy()[:, None] - np.array(times)) < reach).any(axis=1)
    is_kept = np.isin(table["time"], [*times, *table.groupby("treatment")["time"].max()]) | ~is_beside
    return table.iloc[np.flatnonzero(is_kept)]


def _overlaid(formatters: Sequence[ResultFormatter], table: pd.DataFrame) -> dict[str, Any]:
    """Read out every arm at once, as far as all their curves go. The tables give the differences."""
    shared = table[table["time"] <= table.groupby("treatment")["time"].max().min()]
    first, *others = (_numbers(formatter, shared) for formatter in formatters)
    treatment, control = first["arms"]
    theme = formatters[0].theme
    sentences = {
        key: theme.say("curves.readout.time", time="{time}") for key in _SENTENCES if "difference" in key
    }
    return first | {
        "sentences": first["sentences"] | sentences | {"slider": theme.say("curves.readout.slider")},
        "arms": [treatment, *(other["arms"][0] for other in others), control],
    }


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
    decimals = decimals_of(formatter.comparison, SURVIVAL)  # Every share of a result has the same.
    return {
        "sentences": sentences,
        "unit": unit,
        "decimals": 1 if decimals is None else decimals,
        "ci": formatter.say(f"readout.band.{curves['band'].iloc[0]}"),
        "marks": [formatter.theme.decimal_mark, formatter.theme.thousands_mark],
        "time": column("time"),
        "difference": [column(f"difference{part}") for part in ("", "_lower", "_upper")],
        "arms": [
            {"name": name} | {part: column(f"{role}_{part}") for part in _PER_ARM}
            for role, name in (("treatment", formatter.treatment), ("control", formatter.control))
        ],
    }
