"""Reads a table with an estimate and its limits in each row."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from betweenarms.data.dataset import Dataset
from betweenarms.data.files import read
from betweenarms.data.spelling import spelled
from betweenarms.errors import InputError

_OURS = {"estimate": "estimate", "lower": "lower", "upper": "upper"}
_BROOMS = {"estimate": "estimate", "lower": "conf.low", "upper": "conf.high"}


@dataclass(frozen=True)
class EstimateRows:
    """Each row's name and interval, on the measure's own scale."""

    table: Dataset
    names: list[str]
    intervals: list[dict[str, Any]]
    is_brooms: bool

    @classmethod
    def read(cls, data: Any, is_ratio: bool, log_scale: bool | None) -> Self:
        """Read the columns name, estimate, lower and upper, or those that R's broom writes."""
        table = read(data)
        is_brooms = "lower" not in table and ("conf.low" in table or "term" in table)
        if is_brooms and "conf.low" not in table:
            raise InputError(f'{table.source} has no column "conf.low". Call tidy() with conf.int = TRUE.')
        # broom gives logarithms unless it is told otherwise, and its table does not record which it gave.
        require_scale(is_ratio, log_scale if is_brooms else bool(log_scale), table.source)
        column = table.column("term" if "term" in table and "name" not in table else "name", "table")
        names = [spelled(name) for name in column.cells]
        column.refuse(~column.categories.observed, "every result needs a name. Fill it in.")
        column.refuse(np.array(names) == "(Intercept)", "this is no effect of treatment. Remove the row.")
        numbers = {}
        for key, header in (_BROOMS if is_brooms else _OURS).items():
            values = table.column(header, "table").numbers
            numbers[key] = np.exp(np.minimum(values, 700)) if log_scale else values
        intervals = [{key: float(values[k]) for key, values in numbers.items()} for k in range(len(table))]
        return cls(table, names, intervals, is_brooms)

    def texts(self, name: str, key: str) -> list[str]:
        """Return a column's cells as text, which is empty where there is no value."""
        column = self.table.column(name, key)
        texts = map(spelled, column.cells.to_numpy(object, na_value=""))
        return ["" if text in column.notes.missing else text for text in texts]


def require_scale(is_ratio: bool, log_scale: bool | None, source: str) -> None:
    """Refuse to guess whether numbers are ratios or their logarithms."""
    if is_ratio and log_scale is None:
        raise InputError(
            f"{source} could hold ratios or their logarithms. Set `log_scale` to true for logarithms, such "
            "as a model's coefficients, or to false for ratios."
        )
    if log_scale and not is_ratio:
        raise InputError("`log_scale` is for ratios. Remove it, or name a ratio as the `measure`.")
