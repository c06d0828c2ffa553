"""Reads one variable's draws from arrays, frames, files or an ArviZ object."""

from collections.abc import Collection, Mapping
from itertools import product
from os import PathLike
from typing import Any

import numpy as np

from betweenarms.arrays import Floats
from betweenarms.data.files import read
from betweenarms.errors import InputError, nearest, quoted

_FEWEST = 100
_SAMPLING = ("chain", "draw", "sample")
"""The dimensions along which ArviZ keeps draws."""


def files_of(source: Any) -> list[Any]:
    """Return the path that a source is, or the paths that it lists, one to a chain. Others have none."""
    parts = list(source) if isinstance(source, list | tuple) else [source]
    return parts if all(isinstance(part, str | PathLike) for part in parts) else []


def read_draws(source: Any, variable: str | None, group: str, key: str) -> Floats:
    """Return a variable's draws, chain after chain. `group` is ArviZ's, and `key` names it in messages."""
    if files := files_of(source):
        draws = np.concatenate([_from_table(file, variable, key) for file in files])
    elif hasattr(source, "columns"):
        draws = _from_table(source, variable, key)
    elif hasattr(source, group) or hasattr(source, "data_vars"):
        draws = _from_xarray(getattr(source, group, source).data_vars, variable, key)
    elif isinstance(source, Mapping):
        draws = _from_array(source[_named(variable, source, key)], key)
    else:
        draws = _from_array(source, key)
    if not np.isfinite(draws).all():
        raise InputError(f"{key}: some draws are missing or infinite. Check the model, and sample again.")
    if len(draws) < _FEWEST or not np.ptp(np.quantile(draws, [0.25, 0.75])):
        raise InputError(
            f"{key}: there must be at least {_FEWEST} draws, and they must vary. These {len(draws):,} "
            "cannot stand for a distribution. Give the draws themselves, and not a summary of them."
        )
    return draws


def has_prior(source: Any, variable: str | None) -> bool:
    """Say whether an ArviZ object holds draws from the variable's prior too."""
    variables = getattr(getattr(source, "prior", None), "data_vars", ())
    return (variable or "").partition("[")[0] in variables


def _named(variable: str | None, names: Collection[Any], key: str) -> str:
    if variable is None or variable not in names:
        listed = [str(name) for name in names]
        is_misspelt = variable and not any(name.startswith(f"{variable}[") for name in listed)
        remedy = nearest(str(variable), listed) if is_misspelt else f"There are {quoted(listed, 30)}."
        raise InputError(f"{key}: name the variable that holds the treatment's effect. {remedy}")
    return variable


def _from_table(source: Any, variable: str | None, key: str) -> Floats:
    table = read(source, from_sampler=True)
    if ".log_weight" in table:
        raise InputError(f"{key}: the draws in {table.source} are weighted. Resample them first.")
    names = [name for name in table.frame.columns if not name.startswith(".") and not name.endswith("__")]
    column = table.column(variable or _named(None, names, key), key)
    column.refuse(np.isnan(column.numbers), "every draw needs a value. Export the draws again.")
    return column.numbers


def _from_xarray(variables: Any, variable: str | None, key: str) -> Floats:
    """An element of a vector goes by the name that ArviZ's summary gives it, such as "beta[treated]"."""
    name = _named(variable and variable.partition("[")[0], variables, key)
    array = variables[name]
    others = [dimension for dimension in array.dims if dimension not in _SAMPLING]
    labels = product(*(array[dimension].values for dimension in others))
    elements = [f"{name}[{', '.join(map(str, label))}]" for label in labels] if others else [name]
    ordered = array.transpose(*others, *(dimension for dimension in _SAMPLING if dimension in array.dims))
    values = np.array(ordered.values, float).reshape(len(elements), -1)
    return np.asarray(values[elements.index(_named(variable, elements, key))])


def _from_array(source: Any, key: str) -> Floats:
    try:
        draws = np.array(source, float).squeeze()
    except (TypeError, ValueError):
        raise InputError(
            f"{key}: a {type(source).__name__} cannot be read. Give an array of numbers, a data frame, a "
            "file or an ArviZ object."
        ) from None
    if draws.ndim != 1:
        raise InputError(
            f"{key}: an array of shape {draws.shape} could hold several chains or several variables. Give "
            "one variable's draws in one dimension, as `ravel()` does for chains."
        )
    return draws
