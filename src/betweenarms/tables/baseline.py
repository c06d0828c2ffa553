"""The patients at baseline, by arm."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Unpack

import numpy as np

from betweenarms.analysis import baseline
from betweenarms.analysis.baseline import PARTS, Categories, Characteristic, Quantity, Statistic
from betweenarms.analysis.trial import Trial
from betweenarms.endpoints.measures import Estimate
from betweenarms.errors import ErrorCollector, InputError, nearest
from betweenarms.prose.formatter import capital
from betweenarms.signatures import shows_options
from betweenarms.style.numbers import decimals_for
from betweenarms.style.theme import Arm, Theme
from betweenarms.tables.cells import DASH, EMPTY, Cell, CountCell, FixedCell, ShareCell, Values
from betweenarms.tables.options import BaselineKeywords, BaselineOptions, VariableOptions
from betweenarms.tables.table import TOTAL, Column, Row, Table


@shows_options(BaselineOptions)
def baseline_table(
    trial: Trial,
    columns: Sequence[str] | str | None = None,
    *,
    theme: Theme | str | Path | None = None,
    **options: Unpack[BaselineKeywords],
) -> Table:
    """Describe the patients of each arm at randomization, as a paper's first table does.

    Parameters
    ----------
    trial
        The trial.
    columns
        The columns or terms to describe. They default to the trial's `baseline`.
    theme
        A theme, or the name or path of one.
    control_first
        Put the control arm before the treatments.
    caption
        The caption, in place of the usual one.
    footnotes
        Sentences of your own, which follow the usual footnotes.
    summary
        How numbers and dates are described: median (quartiles), mean (SD), range, or several of these.
    variables
        Options for single variables, such as age = { summary = "mean", decimals = 1 }.
    groups
        Headings, each with the variables under it. These need not be listed in `baseline` too.
    total
        Add a column for all the arms together.
    standardized_differences
        Add each treatment's standardized difference from control.
    quartiles
        Interpolate quartiles as R does by default, or average at jumps as SAS does.
    decimals
        The decimals of means, medians and ranges. By default they suit each variable.
    percent_decimals
        The decimals of percentages.

    Returns
    -------
    Table
        A row for each variable or level, and a column for each arm.

    Examples
    --------
    >>> baseline_table(trial, total=True, variables={"age": {"summary": "mean"}}).save("table-1.docx")
    """
    if not isinstance(trial, Trial):
        raise InputError(f"A baseline table describes a Trial, not a {type(trial).__name__}. Give the trial.")
    chosen = BaselineOptions().but(**options)
    listed = trial.baseline if columns is None else [columns] if isinstance(columns, str) else columns
    grouped = {name for names in chosen.groups.values() for name in names}
    groups = {"": [name for name in listed if name not in grouped], **chosen.groups}
    variables = _described(trial, [name for names in groups.values() for name in names], chosen)
    layout = _Layout(trial, list(variables.values()), chosen, Theme.of(theme))
    rows = list(layout.clusters()) if variables else []
    for heading, names in groups.items():
        rows += [Row(heading, bold=True)] if heading else []
        for name in dict.fromkeys(names):
            rows += [row._replace(depth=row.depth + bool(heading)) for row in layout.rows(variables[name])]
    return Table(
        layout.columns(),
        rows,
        caption=chosen.caption or layout.theme.say("tables.baseline.caption"),
        footnotes=[*layout.footnotes(), *chosen.footnotes],
        theme=layout.theme,
        arms=trial.arms,
        estimates=list(layout.estimates()) if rows else [],
    )


def _described(trial: Trial, names: Sequence[str], options: BaselineOptions) -> dict[str, Characteristic]:
    if not names and options.given:
        raise InputError("baseline_table: there are no variables to describe. List them in `baseline`.")
    if unknown := [name for name in options.variables if name not in names]:
        raise InputError(f'baseline_table: "{unknown[0]}" is not in the table. {nearest(unknown[0], names)}')
    variables = {}
    with ErrorCollector() as errors:
        for name in names:
            asked = options.variables.get(name, VariableOptions())
            with errors.catch():
                variables[name] = baseline.describe(
                    trial,
                    name,
                    asked.summary,
                    usual=options.summary,
                    level=asked.level,
                    quartiles=options.quartiles,
                )
    return variables


@dataclass(frozen=True)
class QuantityCell(Cell):
    """One summary of a number or a date in one arm, such as a median with its quartiles."""

    variable: Quantity
    summary: Statistic
    place: int
    decimals: int

    def values(self) -> Values:
        return dict(self._numbers)

    def display(self, theme: Theme) -> str:
        style = theme.suited_to(self.variable.numbers["median"][-1:])

        def printed(part: str, value: float) -> str:
            if math.isnan(value):
                return DASH
            if not self.variable.is_date:
                return style.fixed(value, self.decimals)
            if part == "sd":
                return theme.say(
                    "common.time.plural", time=theme.count(value), unit=theme.say("common.unit.days")
                )
            return str(np.datetime64(math.floor(value), "D"))

        first, *rest = (printed(part, value) for part, value in self._numbers.items())
        if first == DASH:
            return DASH
        # A dash between two dates would be lost among their own.
        span = theme.model_copy(update={"range_mark": None}).span if self.variable.is_date else theme.span
        if self.summary == "range":
            return span(first, *rest)
        spread = span(*rest) if self.summary == "median" else rest[0]
        return theme.say("tables.with_spread", value=first, spread=spread)

    @property
    def _numbers(self) -> dict[str, float]:
        return {part: float(self.variable.numbers[part][self.place]) for part in PARTS[self.summary]}


@dataclass(frozen=True)
class _Layout:
    """Which columns the table has, and how each variable fills them."""

    trial: Trial
    variables: Sequence[Characteristic]
    options: BaselineOptions
    theme: Theme

    @property
    def arms(self) -> list[Arm]:
        control, *treatments = self.trial.arms
        return self.options.in_order(control, treatments) + (
            [TOTAL] if self.options.total and treatments else []
        )

    @property
    def compared(self) -> Sequence[Arm]:
        return self.trial.arms[1:] if self.options.standardized_differences else ()

    @property
    def quantities(self) -> list[Quantity]:
        return [variable for variable in self.variables if isinstance(variable, Quantity)]

    @property
    def summaries(self) -> list[Statistic]:
        return list(dict.fromkeys(summary for variable in self.quantities for summary in variable.summaries))

    @property
    def sizes(self) -> list[int]:
        return [int(patients.sum()) for patients in baseline.arms_and_total(self.trial)]

    def columns(self) -> list[Column]:
        theme, difference = self.theme, self.theme.say("tables.baseline.standardized_difference")
        return [
            Column(theme.say("tables.baseline.characteristic")),
            *map(self._column, self.arms),
            *(Column(difference, theme.name(arm) if len(self.compared) > 1 else "") for arm in self.compared),
        ]

    def _column(self, arm: Arm) -> Column:
        theme, size = self.theme, self.sizes[arm.place]
        if self.trial.grouping and self.trial.grouping.is_by_patient:
            return Column(theme.name(arm), theme.say("clusters.table.observations", number=size))
        return Column.of_arm(theme, arm, size)

    @property
    def cluster_counts(self) -> list[int]:
        grouping = self.trial.grouping
        return [grouping.count(rows) for rows in baseline.arms_and_total(self.trial)] if grouping else []

    def clusters(self) -> Iterator[Row]:
        """Count each arm's clusters, or its distinct patients where their rows repeat."""
        if grouping := self.trial.grouping:
            key = "clusters.baseline.people" if grouping.is_by_patient else "clusters.baseline.clusters"
            counts = [CountCell(self.cluster_counts[arm.place]) for arm in self.arms]
            yield Row(self.theme.say(key), [*counts, *[EMPTY] * len(self.compared)])

    def rows(self, variable: Characteristic) -> Iterator[Row]:
        decimals = self.options.variables.get(variable.name, VariableOptions()).decimals
        if isinstance(variable, Quantity):
            yield from self._quantity(variable, self.options.decimals if decimals is None else decimals)
        elif isinstance(variable, Categories):
            yield from self._categories(
                variable, self.options.percent_decimals if decimals is None else decimals
            )
        if variable.missing.any():
            counts = [CountCell(int(variable.missing[arm.place])) for arm in self.arms]
            yield Row(self.theme.say("tables.baseline.missing"), [*counts, *[EMPTY] * len(self.compared)], 1)

    def footnotes(self) -> Iterator[str]:
        theme, counted = (
            self.theme,
            [variable for variable in self.variables if isinstance(variable, Categories)],
        )
        kinds = [*self.summaries, *(["count"] if counted else [])]
        names = (theme.say(f"tables.baseline.summary.{kind}") for kind in kinds)
        yield theme.say("tables.baseline.values", summaries=theme.listed(names, "or"))
        if self.trial.grouping and self.trial.grouping.is_by_patient:
            yield theme.say("clusters.baseline.observations")
        if any(variable.is_yes_or_no for variable in counted):
            yield theme.say("tables.baseline.yes_or_no")
        if "median" in kinds:
            yield theme.say(f"tables.baseline.quartile_rule.{self.options.quartiles}")
        if self.compared:
            yield theme.say("tables.baseline.differences", control=theme.name(self.trial.arms[0]))
        elif self.options.standardized_differences:
            yield theme.say("tables.baseline.no_differences")

    def estimates(self) -> Iterator[Estimate]:
        for arm in self.arms:
            name = None if arm is TOTAL else arm.name
            yield baseline.DESCRIBED.row(self.sizes[arm.place], arm=name)
            if self.trial.grouping:
                yield baseline.CLUSTERS.row(self.cluster_counts[arm.place], arm=name)
            for variable in self.variables:
                yield from variable.rows(arm.place, name)
                yield baseline.MISSING.row(variable.missing[arm.place], arm=name, variable=variable.name)
        yield from (
            row for arm in self.compared for variable in self.variables for row in variable.differences(arm)
        )

    def _quantity(self, variable: Quantity, decimals: int | None) -> Iterator[Row]:
        """Name the summary in the row, unless all the table's quantities have the same one."""
        is_one_row = len(variable.summaries) == 1
        if not is_one_row:
            yield Row(variable.label)
        differences = self._differences(variable, 0)
        for summary in variable.summaries:
            places = _suitable_decimals(variable, summary) if decimals is None else decimals
            cells = [*(QuantityCell(variable, summary, arm.place, places) for arm in self.arms), *differences]
            name = self.theme.say(f"tables.baseline.summary.{summary}")
            if not is_one_row:
                yield Row(capital(name), cells, depth=1)
            elif len(self.summaries) > 1:
                yield Row(
                    self.theme.say("tables.baseline.with_summary", variable=variable.label, summary=name),
                    cells,
                )
            else:
                yield Row(variable.label, cells)
            differences = [EMPTY] * len(self.compared)

    def _categories(self, variable: Categories, decimals: int) -> Iterator[Row]:
        if len(variable.levels) != 1:
            yield Row(variable.label)
        for k, level in enumerate(variable.levels):
            cells: list[Cell] = [
                ShareCell(int(variable.counts[arm.place, k]), int(variable.known[arm.place]), decimals)
                for arm in self.arms
            ]
            cells += self._differences(variable, k)
            if variable.is_yes_or_no:
                yield Row(variable.label, cells)
            elif len(variable.levels) == 1:
                yield Row(
                    self.theme.say("tables.baseline.with_level", variable=variable.label, level=level), cells
                )
            else:
                yield Row(level, cells, depth=1)

    def _differences(self, variable: Characteristic, level: int) -> list[Cell]:
        return [FixedCell(variable.differences(arm)[level].estimate, 2) for arm in self.compared]


def _suitable_decimals(variable: Quantity, summary: Statistic) -> int:
    """Give a variable's numbers the same decimals in every arm, and none that are 0 in all of them."""
    numbers = np.array([variable.numbers[part] for part in PARTS[summary]])
    known = numbers[np.isfinite(numbers)]
    spread = np.nan_to_num(variable.numbers["sd"][-1]) / 3
    if summary == "mean":
        return decimals_for(spread) if spread else 1
    if summary == "median":
        spread = np.ptp(known) / 2 or spread
    most = decimals_for(spread or np.abs(known).max() / 2)
    return next((places for places in range(most) if np.allclose(known, known.round(places), 1e-12, 0)), most)
