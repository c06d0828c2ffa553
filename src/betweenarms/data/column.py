"""One column of a table, decoded as numbers, dates, levels, events or identifiers."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from betweenarms.arrays import Bools, Floats, Ints
from betweenarms.data import dates, numerals
from betweenarms.data.conventions import names_censoring
from betweenarms.data.distinct import Distinct, best
from betweenarms.data.factor import Factor
from betweenarms.data.levels import YES_NO, codes_of, in_order, lookalikes, named
from betweenarms.data.limits import MOST_CATEGORIES, MOST_LEVELS
from betweenarms.data.notes import Notes
from betweenarms.data.spelling import BLANKS, spelled
from betweenarms.errors import InputError, nearest, quoted
from betweenarms.spec import Value

_TWO_NUMBERS = (
    "the mark could separate thousands or decimals. Save the numbers with a decimal point, "
    "in a comma-separated file, and without thousands separators."
)
_NO_DATE = (
    "this column must hold whole dates, all in one order and with four-digit years. "
    "Write the date as 2020-01-31, or list the value under `missing`."
)
_TWO_DATES = "either the day or the month could come first. Write the dates as 2020-01-31."


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    label: str
    source: str
    cells: "pd.Series[Any]"
    """As the source has them, not yet decoded. Indexed by the row's number there, for messages."""
    notes: Notes = field(default_factory=Notes)

    @cached_property
    def is_numeric(self) -> bool:
        """Whether it is meant as a quantity. With a stray word it still is, and `numbers` says where."""
        if self.notes.is_text or self._has_order:
            return False
        if labels := self.notes.value_labels:
            # Labels on a few values, such as the ends of a scale, do not make it categorical.
            codes = set(self._distinct.texts) - {""}
            return 2 * len(codes & labels.keys()) <= len(codes)
        return self.cells.dtype.kind in "iufm" or self._distinct.mostly_numbers

    @cached_property
    def is_date(self) -> bool:
        if self.cells.dtype.kind in "iufbM":
            return self.cells.dtype.kind == "M"
        texts = [text for text in self._distinct.texts[:100] if text and text not in BLANKS]
        return 2 * sum(map(dates.is_date, texts)) > len(texts)

    def refuse(self, rows: Bools, rule: str) -> None:
        """Raise a fault that names the offending rows and values, if there are any."""
        if rows.any():
            bad = self.cells[rows]
            shown = [
                f"row {row} ({'empty' if pd.isna(cell) or not spelled(cell) else quoted([spelled(cell)])})"
                for row, cell in bad.head(5).items()
            ]
            more = f" and {len(bad) - 5:,} more" if len(bad) > 5 else ""
            raise InputError(f"{self._title}, {', '.join(shown)}{more}: {rule}")

    @cached_property
    def numbers(self) -> Floats:
        """NaN where the value is missing."""
        if self.is_date or self.cells.dtype.kind == "m":
            raise InputError(
                f"{self._title} holds dates or durations, where numbers are needed. "
                "Use a column of numbers, such as the days since randomization."
            )
        rule = (
            "this column must hold numbers. Correct the value, or list it under `missing`. "
            f"For a covariate whose values are categories, write factor({self.name})."
        )
        if self.cells.dtype.kind in "iufb":
            values = self.cells.to_numpy(float, na_value=np.nan)
        else:
            values = self._settled(self._distinct.numbers, rule, _TWO_NUMBERS)
        self.refuse(np.isinf(values), rule)
        labelled = [code for code, label in self.notes.value_labels.items() if label in self.notes.missing]
        codes = [numerals.number(text) for text in (*self.notes.missing, *labelled)]
        return np.where(np.isin(values, codes), np.nan, values) if codes else values

    @cached_property
    def days(self) -> Floats:
        """Dates as days since 1970-01-01, and NaN where the value is missing."""
        if self.cells.dtype.kind == "M" and not self.notes.missing:
            days = dates.calendar_days(self.cells)
        else:
            days = self._settled(best(dates.readings(self._distinct.texts)), _NO_DATE, _TWO_DATES)
        if cut := self.notes.data_cut:
            self.refuse(
                days > np.datetime64(cut, "D").astype(float),
                f"this is after `data_cut`, {cut}, which records a cut and does not make one. "
                "Cut the data at that date, or correct `data_cut`.",
            )
        return days

    @cached_property
    def identifiers(self) -> "pd.Index[Any]":
        """Who each row is about. Text stays text, so that 007 is not 7."""
        ids: pd.Index[Any]
        if self.cells.dtype.kind in "iuf":
            ids, absent = pd.Index(self.cells.array), self.cells.isna().to_numpy()
        else:
            texts = map(spelled, self.cells.to_numpy(object, na_value="").tolist())
            # A program that holds whole numbers as floats writes 7 as 7.0.
            ids = pd.Index([text.removesuffix(".0") for text in texts], dtype=object)
            absent = ids.isin(
                ["", ".", *(text for text in self.notes.missing if np.isnan(numerals.number(text)))]
            )
        self.refuse(absent, "every patient needs an identifier. Fill it in.")
        return ids

    @cached_property
    def factor(self) -> Factor:
        """The levels that occur: in the source's own order if it has one, or else in natural order."""
        self._require_at_most(MOST_LEVELS)
        return self.categories

    @cached_property
    def categories(self) -> Factor:
        """As `factor`, for a column of names that enters no model and so may have many more levels."""
        self._require_at_most(MOST_CATEGORIES)
        places = {code: place for place, code in enumerate(self._names)}
        each = np.array(
            [places.get(code, -1) for code in self._codes], np.int16 if len(places) < 2**15 - 1 else int
        )
        factor = Factor(self._distinct.spread(each, -1), tuple(self._names.values()))
        if not self._has_order and (alike := lookalikes(factor.levels)):
            rarest = min(map(factor.levels.index, alike), key=factor.counts().__getitem__)
            self.refuse(
                factor.codes == rarest,
                f"{quoted(alike)} differ only in case or spacing. Spell them alike if they are one level, "
                "or rename one if they are not.",
            )
        return factor

    def place(self, value: Value) -> int:
        """Where a value that a plan names, by its label or its code, stands among the levels."""
        if (place := self.find(value)) is None:
            raise InputError(
                f'"{spelled(value)}" does not occur in column "{self.name}" of {self.source}. '
                + nearest(spelled(value), self.categories.levels)
            )
        return place

    def find(self, value: Value) -> int | None:
        """As `place`, but None for a value that does not occur."""
        text, levels, codes = spelled(value), list(self.categories.levels), list(self._names)
        if text.lower() in YES_NO and text not in levels:
            text, levels = text.lower(), [level.lower() for level in levels]
        elif self._distinct.all_numbers and not numerals.is_code(text) and text not in (*levels, *codes):
            text = spelled(numerals.number(text))
        return next((names.index(text) for names in (levels, codes) if text in names), None)

    def places_among(self, other: "Column") -> Ints:
        """Each cell's place among the levels of another column, or -1 if it is none of them."""
        places = [other.find(text) if text else None for text in self._distinct.texts]
        labels = [self.notes.value_labels.get(text) for text in self._distinct.texts]
        # Two columns may give one label different codes, so the label decides.
        places = [other.find(label) if label else place for place, label in zip(places, labels, strict=True)]
        return self._distinct.spread([-1 if place is None else place for place in places], -1)

    def among(self, values: Sequence[Value]) -> Bools:
        chosen = np.zeros(len(self.categories.levels) + 1, bool)
        chosen[[self.place(value) for value in values]] = True
        return chosen[self.categories.codes]

    def events(self, event_value: Sequence[Value] | None) -> Floats:
        """1 for an event, 0 for none and NaN where the cell is empty."""
        factor = self.factor
        chosen = [self.place(value) for value in event_value or ()]
        if blanks := [k for k, level in enumerate(factor.levels) if level in BLANKS and k not in chosen]:
            self.refuse(
                np.isin(factor.codes, blanks),
                "this could mean no event or no information. List it under `missing`, or correct it.",
            )
        if event_value is not None:
            return np.array([*(k in chosen for k in range(len(factor.levels))), np.nan])[factor.codes]
        if names_censoring(self.name):
            raise InputError(
                f"{self._title} is named like a flag of censoring, in which 1 is not the event. Give it as "
                "`censored` in a time-to-event endpoint, or name the event with `event_value`."
            )
        meanings = [
            {YES_NO[text.lower()] for text in spellings if text.lower() in YES_NO}
            for spellings in self._names.items()
        ]
        if any(len(meaning) != 1 for meaning in meanings):
            raise InputError(
                f"{self._title} holds {quoted(factor.levels)}. Only 0/1, true/false and yes/no are read "
                "unaided. Name the event with `event_value`."
            )
        return np.array([*map(set.pop, meanings), np.nan])[factor.codes]

    def ranks(self, levels: Sequence[Value]) -> Floats:
        """Each cell's place among ordered levels, from 0, and NaN where it is empty."""
        factor = self.factor
        places = {self.find(level): rank for rank, level in enumerate(levels)}
        ranks = np.array([*(places.get(k, -1) for k in range(len(factor.levels))), np.nan])[factor.codes]
        self.refuse(
            ranks < 0,
            f"this is not among the `levels`, {quoted(map(spelled, levels))}. Add it, or correct it.",
        )
        return ranks

    @property
    def _title(self) -> str:
        return f'Column "{self.name}" of {self.source}'

    @property
    def _has_order(self) -> bool:
        return self.notes.has_order and isinstance(self.cells.dtype, pd.CategoricalDtype)

    @cached_property
    def _distinct(self) -> Distinct:
        return Distinct.of(self.cells, self.notes)

    @cached_property
    def _codes(self) -> list[str]:
        if self._has_order:
            return self._distinct.texts
        if self._distinct.all_numbers and not self.notes.is_text:
            self._settled(self._distinct.numbers, "", _TWO_NUMBERS)
        return codes_of(self._distinct)

    @cached_property
    def _names(self) -> dict[str, str]:
        names = named(self._codes, self._distinct, keep_order=self._has_order)
        return in_order(names, self.notes.order, self.name) if self.notes.order else names

    def _settled(self, readings: list[Floats], unreadable: str, ambiguous: str) -> Floats:
        """Every cell's value, provided that each has one and all the readings agree on it."""
        distinct, first = self._distinct, readings[0]
        for bad, rule in ((np.isnan(first), unreadable), (first != readings[-1], ambiguous)):
            if (bad & distinct.filled).any():
                self.refuse(distinct.spread(bad & distinct.filled, False), rule)
        return distinct.spread(first, np.nan)

    def _require_at_most(self, limit: int) -> None:
        count = len(self._distinct.values)
        # Spellings of one level count once, but a column of identifiers is not worth decoding to learn that.
        if count > limit and (count > MOST_CATEGORIES or len(self._names) > limit):
            raise InputError(
                f"{self._title} has {count:,} different values, and a categorical variable may have "
                f"{limit:,}. If it is not an identifier, group its values."
            )
