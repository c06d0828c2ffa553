"""Which columns may describe patients, in a model or in a table."""

from collections.abc import Mapping

import numpy as np

from betweenarms.arrays import Floats
from betweenarms.data.dataset import Dataset
from betweenarms.data.factor import Factor
from betweenarms.data.terms import Term, read_term
from betweenarms.errors import InputError

MOST_SHOWN = 60
"""Levels of a variable whose levels are printed."""
_TYPICAL = 101
_TOO_FEW_TO_TELL = 9
_FEWEST_SERIAL_NUMBERS = 30


class Spline(Term):
    """A spline with uncorrelated rows. Those of a skewed variable are too alike to be told apart in a fit."""

    def curve(self, at: Floats) -> list[Floats]:
        if not isinstance(self.values, np.ndarray) or not self.observed.any():
            return super().curve(at)
        typical = np.quantile(self.values[self.observed], np.linspace(0, 1, _TYPICAL))
        rows = np.array(super().curve(np.append(typical, at)))
        if len(rows) < 2:
            return list(rows[..., _TYPICAL:])
        rows -= rows[:, :_TYPICAL].mean(axis=1, keepdims=True)
        root = np.linalg.qr(rows[:, :_TYPICAL].T, mode="r") / np.sqrt(_TYPICAL)
        return list(np.linalg.pinv(root * np.sign(root.diagonal())[:, None], 1e-13).T @ rows[:, _TYPICAL:])


def read_covariate(
    table: Dataset, text: str, key: str, reserved: Mapping[str, str], *, categorical: bool = False
) -> Term:
    """The term that `text` names, unless its column is `reserved` for another part."""
    # The bare name is checked first, since reading an identifier would only complain of its many values.
    roles = {table.header(name): role for name, role in reserved.items()}
    term = None if table.header(text) in roles else _term(table, text, key, categorical)
    column = term.column if term else text
    if term is None or table.header(column) in roles:
        raise InputError(
            f'{key}: column "{column}" {roles[table.header(column)]}, so it cannot be listed here. Remove it.'
        )
    return Spline(term.column, term.label, term.values, term.knots) if term.knots else term


def _term(table: Dataset, text: str, key: str, categorical: bool) -> Term:
    """A date can be described at baseline, as its days since 1970-01-01, but it enters no model."""
    if key == "baseline" and text in table and (column := table.column(text, key)).is_date:
        return Term(text, column.label, column.days)
    return read_term(table, text, key, categorical=categorical)


def require_printable(term: Term, key: str) -> None:
    """A variable whose values are printed must not single patients out, or fill pages."""
    values, patients = term.values, int(term.observed.sum())
    if not isinstance(values, Factor):
        spans_them = patients >= _FEWEST_SERIAL_NUMBERS and np.ptp(values) == patients - 1
        if spans_them and np.all(np.diff(np.sort(values)) == 1):
            raise InputError(
                f'{key}: "{term.column}" numbers the patients, so it identifies them. Remove it.'
            )
    elif (levels := np.count_nonzero(values.counts())) > min(MOST_SHOWN, max(_TOO_FEW_TO_TELL, patients / 2)):
        raise InputError(
            f'{key}: "{term.column}" has {levels} levels among {patients:,} patients. The limit is '
            f"{MOST_SHOWN}, or one for every two patients, so that none is identified. Group its values."
        )
