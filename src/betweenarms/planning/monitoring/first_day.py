"""Whether follow-up times count the day of entry, which decides who had an event by the day of a look."""

from contextlib import suppress

import numpy as np

from betweenarms.analysis.sample import Sample
from betweenarms.arrays import Floats
from betweenarms.endpoints.survival.endpoint import TimeToEvent
from betweenarms.endpoints.survival.outcome import DAYS
from betweenarms.errors import InputError

_NEARLY_ALL = 0.9


def first_day_of(sample: Sample, entry: Floats) -> int:
    """Return 0 or 1, by the column of dates on which follow-up ends. Without one, ADaM's AVAL has 1."""
    endpoint, table = sample.endpoint, sample.table.outcome_rows or sample.table
    if not (isinstance(endpoint, TimeToEvent) and endpoint.time and endpoint.unit):
        return 0
    last_day = entry + table.column(endpoint.time, "time").numbers[sample.rows] * DAYS[endpoint.unit]
    for name in table.frame.columns:
        with suppress(InputError):
            if (column := table.column(name, "")).is_date:
                excess = np.round(last_day - column.days[sample.rows])
                excess = excess[~np.isnan(excess)]
                for first_day in (0, 1):
                    if np.sum(excess == first_day) > _NEARLY_ALL * len(excess):
                        return first_day
    return int(endpoint.time.upper() == "AVAL")
