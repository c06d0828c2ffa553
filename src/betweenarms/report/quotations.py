"""Results that an author quotes by name, as in `{result: Overall survival; hazard_ratio}`.

A placeholder is only ever looked up among the rows of results.json. Nothing in it is evaluated.
"""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from heapq import nlargest

from betweenarms.analysis.tabular import distinct
from betweenarms.endpoints.measures import IDENTITY, Estimate
from betweenarms.errors import InputError, nearest
from betweenarms.prose.formatter import ResultFormatter, brief, figures_of
from betweenarms.report.study import Study

PLACEHOLDER = re.compile(r"\{result(?:\.(?P<part>\w{1,30}))?:(?P<names>[^{}]{0,1000})(?P<end>\})?")

_PARTS = ("estimate", "lower", "upper", "interval", "p", "verdict")
_QUALIFIERS = {"population", "analysis", "look", "variable", "level", "prior", "threshold"}
"""The fields that set a row apart from the main analysis."""
_MOST_CHOICES = 5


@dataclass(frozen=True)
class Quotations:
    """Prints the results that placeholders name, as the rest of the report prints them."""

    rows: Sequence[Estimate]
    study: Study

    def filled(self, text: str) -> str:
        """Replace each placeholder in plain text."""
        return PLACEHOLDER.sub(self.printed, text)

    def printed(self, placeholder: re.Match[str]) -> str:
        """Print what one placeholder names."""
        try:
            if not placeholder["end"]:
                raise InputError('is not closed. End it with "}".')
            names = [name for name in placeholder["names"].split(";") if name.strip()]
            return self._part(self._row(names), placeholder["part"])
        except InputError as fault:
            raise InputError(f"{' '.join(placeholder[0].split())[:200]} {fault}") from None

    def _row(self, names: Sequence[str]) -> Estimate:
        """Find the one row that has all the names. A subgroup's row, say, yields to the overall one."""
        wanted = list(map(_folded, names))
        named = [row for row in self.rows if all(_fields_named(name, row) for name in wanted)]
        if not named:
            raise InputError(self._unknown(wanted))

        def unnamed(row: Estimate) -> set[str]:
            return (row.identity.keys() & _QUALIFIERS).difference(*(_fields_named(n, row) for n in wanted))

        found = distinct([row for row in named if not unnamed(row)] or named)
        if len(found) > 1:
            raise InputError(f"fits {len(found):,} results. Name one, such as {_choices(found)}.")
        return found[0]

    def _unknown(self, wanted: Sequence[str]) -> str:
        def likeness(row: Estimate) -> tuple[float, int]:
            values = [_folded(_spelt(value)) for value in row.identity.values()]
            best = (max(SequenceMatcher(None, name, value).ratio() for value in values) for name in wanted)
            return sum(best), -len(values)

        fault = "is not among this report's results."
        if self.study.blinded:
            fault += " A blinded report has none that compares the arms, or that is about one of them."
        closest = nlargest(_MOST_CHOICES, distinct(self.rows), key=likeness)
        return f"{fault} The nearest are {_choices(closest)}." if closest else f"{fault} Remove it."

    def _part(self, row: Estimate, part: str | None) -> str:
        theme, formatter = self.study.theme, self._formatter(row)
        held = _parts_of(row)
        if part is not None and part not in held:
            raise InputError(f'has no "{part}". {nearest(part, held)}')
        if part is None and "estimate" not in held:
            part = "interval" if "interval" in held else "p"
        if part == "verdict":
            return theme.say(f"common.verdict.{row.verdict}")
        if part == "p":
            return theme.say("common.not_estimable") if math.isnan(row.p) else theme.p(row.p)
        if part is None:
            return formatter.full(row) if formatter else brief(theme, row)
        estimate, lower, upper = formatter.figures(row) if formatter else figures_of(theme, row)
        interval = theme.span(lower, upper) if row.has_interval else lower
        return {"estimate": estimate, "lower": lower, "upper": upper, "interval": interval}[part]

    def _formatter(self, row: Estimate) -> ResultFormatter | None:
        """Return the formatter of the comparison that a row comes from, if it comes from one."""
        for comparison in self.study.comparisons:
            arms = {None, *(arm.name for arm in comparison.arms)}
            if comparison.endpoint.name == row.endpoint and {row.treatment, row.arm} <= arms:
                return ResultFormatter(comparison, self.study.theme)
        return None


def _parts_of(row: Estimate) -> list[str]:
    held = {*row.measure.holds, *(["verdict"] if row.verdict else [])}
    return [part for part in _PARTS if part in held or (part == "interval" and "lower" in held)]


def _fields_named(name: str, row: Estimate) -> set[str]:
    """Return the fields of a row that a name gives, as "5" or as "time=5"."""
    field, _, value = (part.strip() for part in name.partition("="))
    fields, name = ([field], value) if field in IDENTITY and value else (list(IDENTITY), name)
    return {key for key, held in row.identity.items() if key in fields and _is_named(held, name)}


def _is_named(value: str | float, name: str) -> bool:
    if isinstance(value, str):
        return _folded(value) == name
    return name in (_spelt(value), repr(float(value)))


def _spelt(value: str | float) -> str:
    return value if isinstance(value, str) else f"{value:g}"


def _folded(text: str) -> str:
    """Ignore case and spacing. A name's own semicolon is written as a comma."""
    return " ".join(text.replace(";", ",").casefold().split())


def _choices(rows: Sequence[Estimate]) -> str:
    """Write the placeholders of the first few rows, to be pasted."""

    def placeholder(row: Estimate) -> str:
        values = {key: _spelt(value).replace(";", ",") for key, value in row.identity.items()}
        names = (
            value if key in ("endpoint", "measure") else f"{key}={value}" for key, value in values.items()
        )
        return f"{{result: {'; '.join(names)}}}"

    return ", ".join(map(placeholder, rows[:_MOST_CHOICES]))
