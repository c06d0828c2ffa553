"""Figures and reports for randomized trials that put the comparison between arms first.

Examples
--------
>>> import betweenarms as ba
>>> death = ba.TimeToEvent("Death", time="death_time", event="death_status", unit="days", better="lower")
>>> result = ba.demo_trial().compare(death, "Levamisole+5-FU")
>>> figure = ba.kaplan_meier(result)
"""

import typing as _typing

__version__ = "0.1.0"


def __getattr__(name: str) -> _typing.Any:
    # The public names are loaded on first use, so that `--help` and a painting process start at once.
    # Editors and type checkers read them from __init__.pyi.
    if name == "__all__" or not name.startswith("_"):
        from importlib import import_module

        api = import_module("betweenarms.api")
        if name in ("__all__", *api.__all__):
            return getattr(api, name)
    raise AttributeError(f"module 'betweenarms' has no attribute '{name}'")


def __dir__() -> list[str]:
    return list(__getattr__("__all__"))
