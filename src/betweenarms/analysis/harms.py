"""Patients with each adverse event, by the arm that they received."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from pydantic import Field, model_validator

from betweenarms.analysis.accounts import arms_received, printable, require_no_identifier
from betweenarms.analysis.clusters.risks import ClusteredRisks
from betweenarms.analysis.event_rows import empty_rows, require_one_treatment
from betweenarms.analysis.harm_counts import Harm, HarmCounter
from betweenarms.analysis.tabular import Tabular
from betweenarms.analysis.trial import Trial
from betweenarms.arrays import Bools, Ints
from betweenarms.data.dataset import Dataset
from betweenarms.data.populations import members
from betweenarms.data.spelling import spelled
from betweenarms.endpoints.binary import RISK, RISK_DIFFERENCE, risk_difference
from betweenarms.endpoints.measures import Estimate, Measure
from betweenarms.endpoints.survival.outcome import DAYS
from betweenarms.errors import InputError, nearest, quoted
from betweenarms.spec import Name, Several, Spec, Value
from betweenarms.style.theme import Arm
from betweenarms.wording.phrase import Phrase, Text

ANY_EVENT = Phrase("harms.any_event")
NOT_CODED = Phrase("harms.not_coded")
MOST_EVENT_TERMS = 10_000

ASSESSED = Measure("patients_assessed_for_harms", Phrase("harms.measure.assessed"), "count")
AFFECTED = Measure("patients_with_harm", Phrase("harms.measure.affected"), "count")
NOT_COUNTED = Measure("patients_with_uncounted_harm", Phrase("harms.measure.not_counted"), "count")
HARM_EVENTS = Measure("harm_events", Phrase("tables.measure.harm_events"), "count")
HARM_RATE = Measure("harm_rate", Phrase("tables.measure.harm_rate"))
YEARS = Measure("harm_patient_years", Phrase("tables.measure.patient_years"))
WORST = Measure("patients_with_worst_grade", Phrase("tables.measure.worst_grade"), "count")
WORST_RISK = replace(RISK, name="worst_grade_risk")
HARM_RISK = replace(RISK, name="harm_risk")
HARM_DIFFERENCE = replace(RISK_DIFFERENCE, name="harm_risk_difference", method="", of=HARM_RISK)


def rate_of(events: int, years: float) -> float:
    """Return the events per 100 patient-years, which is NaN if there was no exposure."""
    return 100 * events / years if years else np.nan


@dataclass(frozen=True, eq=False)
class Safety(Tabular):
    """`Harms.of` returns this: the patients with each adverse event, in each arm."""

    plan: "Harms"
    arms: tuple[Arm, ...]
    patients: tuple[int, ...]
    """The number of patients assessed in each arm."""
    overall: tuple[Harm, ...]
    """Any event, and then any event of each of the plan's `kinds`."""
    groups: tuple[Harm, ...]
    """The body systems or, if the plan names none, the events. The commonest come first."""
    not_counted: int
    """How many patients have an event on file but are outside the population, or were not randomized."""
    level: float
    """The confidence level of the risk differences."""
    is_selection: bool
    """Whether the trial's `where` leaves out patients who were randomized, or may have been."""
    empty_rows: int
    """The number of rows that name a patient and no event."""
    years: tuple[float, ...] = ()
    """The patient-years of exposure in each arm, if the plan has an `exposure`."""
    clusters: ClusteredRisks | None = None
    """The clusters of the patients assessed, in a trial that has them."""

    def __repr__(self) -> str:
        affected = self.overall[0].affected
        return f"Safety(patients={self.patients}, with_any_event={affected}, terms={len(self.terms)})"

    @property
    def is_pooled(self) -> bool:
        """Whether all patients are counted as one arm, as in a blinded report."""
        return len(self.arms) == 1

    @property
    def terms(self) -> list[Harm]:
        """Every single event, without the body systems."""
        return [term for group in self.groups for term in group.terms or [group]]

    def risks(self, harm: Harm) -> list[float]:
        """Return the share of each arm who had an event. It is NaN for an arm with no patients."""
        return [n / total if total else np.nan for n, total in zip(harm.affected, self.patients, strict=True)]

    def difference(self, harm: Harm, arm: Arm) -> Estimate:
        """Return the risk in a treatment arm minus that in control, with its interval."""
        counts = [(harm.affected[k], self.patients[k]) for k in (0, arm.place)]
        row = risk_difference(counts, self.level) if all(total for _, total in counts) else Estimate(RISK)
        if self.clusters:
            row = self.clusters.rebuilt(row, harm.who, arm, self.level)
        return replace(row, measure=HARM_DIFFERENCE, treatment=arm.name)

    def is_common(self, harm: Harm) -> bool:
        """Say whether an event's risk reaches the plan's `threshold` in some arm."""
        return any(risk >= self.plan.threshold for risk in self.risks(harm))

    def rows(self, wanted: Callable[[Harm], bool] = lambda _: True) -> list[Estimate]:
        rows = [ASSESSED.row(n, arm=arm.name) for arm, n in zip(self.arms, self.patients, strict=True)]
        rows += [YEARS.row(years, arm=arm.name) for arm, years in zip(self.arms, self.years, strict=False)]
        rows += [NOT_COUNTED.row(self.not_counted), *self._rows(self.overall[0])]
        rows += [row for kind in self.overall[1:] for row in self._rows(kind, analysis=str(kind.name))]
        for group in filter(wanted, self.groups):
            rows += self._rows(group, **{"variable" if group.terms else "level": str(group.name)})
            for term in filter(wanted, group.terms):
                rows += self._rows(term, variable=str(group.name), level=str(term.name))
        return [replace(row, population=self.plan.population) for row in rows]

    def rows_of_total(self) -> list[Estimate]:
        """Return the rows for all the arms together, which name no arm."""
        pooled = replace(
            self,
            arms=self.arms[:1],
            patients=_total(self.patients),
            years=(sum(self.years),) if self.years else (),
            overall=tuple(map(_pooled, self.overall)),
            groups=tuple(map(_pooled, self.groups)),
        )
        return [replace(row, arm=None) for row in pooled.rows()]

    def _rows(self, harm: Harm, **keys: Any) -> Iterator[Estimate]:
        for arm, affected, risk in zip(self.arms, harm.affected, self.risks(harm), strict=True):
            yield AFFECTED.row(affected, arm=arm.name, **keys)
            yield HARM_RISK.row(risk, arm=arm.name, **keys)
        for arm, events in zip(self.arms, harm.events, strict=False):
            yield HARM_EVENTS.row(events, arm=arm.name, **keys)
            if self.years:
                yield HARM_RATE.row(rate_of(events, self.years[arm.place]), arm=arm.name, **keys)
        for grade in harm.worst:
            graded: dict[str, Any] = keys | {"grade": str(grade.name)}
            for arm, affected, risk in zip(self.arms, grade.affected, self.risks(grade), strict=True):
                yield WORST.row(affected, arm=arm.name, **graded)
                yield WORST_RISK.row(risk, arm=arm.name, **graded)
        yield from (replace(self.difference(harm, arm), **keys) for arm in self.arms[1:])


class Harms(Spec):
    """Adverse events, from a table with a row for each. In a plan it is the `[harms]` table.

    It needs that table as `data`, and its column of events as `term`. The trial must have an `id`.

    Examples
    --------
    >>> plan = Harms("adae.csv", term="AEDECOD", system="AEBODSYS", kinds={"Serious": {"AESER": "Y"}})
    """

    data: Path | Any = Field(kw_only=False)
    """The file or frame of events, joined to the trial's data by `id`."""
    sheet: str | None = None
    """The sheet, if that file is a workbook."""
    encoding: str | None = None
    """That file's encoding, such as "windows-1250", if it is text and is not read right unaided."""
    where: dict[str, Several[Value]] = Field(default_factory=dict)
    """Which rows to count, such as the treatment-emergent ones."""
    term: str
    """The column of coded names of events."""
    system: str | None = None
    """The column of body systems, by which events are grouped."""
    received: str | None = None
    """The trial's column of the arm that each patient received. Defaults to the arm allocated."""
    population: str | None = None
    """The name of the trial's population that is assessed for harms. Defaults to all randomized patients."""
    kinds: dict[Name, dict[str, Several[Value]]] = Field(default_factory=dict, max_length=30)
    """Further "any event" rows, such as serious events: each maps columns to a value or a list of values."""
    threshold: float = Field(default=0.05, ge=0, le=1)
    """The figure shows events with at least this risk in some arm, and counts the rest."""
    grade: str | None = None
    """The column of each event's severity. The table then counts patients by their worst grade."""
    grades: Several[Value] = ()
    """That column's values, from the mildest to the worst. They are not needed if they are numbers."""
    exposure: str | None = None
    """The trial's column of each patient's time at risk. The table then gives rates of events."""
    exposure_unit: Literal["hours", "days", "weeks", "months", "years"] | None = None
    """The unit of that column."""

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if self.grades and not self.grade:
            raise InputError("`grades` are the values of a column. Name it as `grade`.")
        if (self.exposure is None) != (self.exposure_unit is None):
            raise InputError("`exposure` and `exposure_unit` go together. Give both, or neither.")
        return self

    def of(self, trial: Trial) -> Safety:
        """Count the patients with each event.

        Parameters
        ----------
        trial : Trial
            The trial to whose patients the events are joined.

        Returns
        -------
        Safety
            The counts and risk differences, which `betweenarms.harms` draws and `table()` lists.

        Examples
        --------
        >>> Harms(events, term="term").of(trial).overall[0].affected  # doctest: +SKIP
        """
        trial.require_a_row_each("harms")
        if trial.id is None:
            raise InputError("harms: events are joined to patients by `id`. Name that column.")
        file = self._file(trial, trial.id)
        chosen = file.matching(self.where, "harms.where", may_be_none=True)
        empty = empty_rows(trial, file, self.term, chosen)
        chosen &= ~empty
        strangers = chosen & file.concerning(trial.left_out[0], trial.id)
        chosen &= ~strangers
        events = file.filtered(chosen)
        patient = events.places_in(trial.patients, trial.id)
        assessed = self._assessed(trial)
        arm = self._arms(trial, assessed)
        require_one_treatment(trial, events, patient, self.term, self.received, arm >= 0)
        count = HarmCounter(patient, arm, len(trial.arms), *self._grades(trial, events), bool(trial.grouping))
        kinds: list[tuple[Text, Bools]] = [
            (name, file.matching(rule, "harms.kinds", may_be_none=True)[chosen])
            for name, rule in self.kinds.items()
        ]
        overall = [
            replace(count.any(rows), name=name) for name, rows in [(ANY_EVENT, chosen[chosen]), *kinds]
        ]
        outside = len(np.unique(patient[~assessed[patient]]))
        return Safety(
            self,
            trial.arms,
            tuple(np.bincount(arm[arm >= 0], minlength=len(trial.arms)).tolist()),
            tuple(overall),
            self._groups(trial, events, count),
            outside + file.filtered(strangers).column(trial.id, "id").identifiers.nunique(),
            trial.level,
            trial.is_selection,
            int(empty.sum()),
            self._years(trial, arm),
            ClusteredRisks(trial.grouping.cluster, arm) if trial.grouping else None,
        )

    def _file(self, trial: Trial, id: str) -> Dataset:
        """Read the rows of events. Before the first event, a file may have none, nor even its columns."""
        file = trial.read(self.data, self.sheet, self.encoding)
        if len(file.frame.columns):
            return file
        rules = (self.where, *self.kinds.values())
        names = [
            id,
            self.term,
            self.system or id,
            self.grade or id,
            *(name for rule in rules for name in rule),
        ]
        return replace(file, frame=pd.DataFrame(columns=list(dict.fromkeys(names))))

    def _assessed(self, trial: Trial) -> Bools:
        if self.population is None:
            return np.ones(len(trial.patients), bool)
        if self.population not in trial.populations:
            raise InputError(
                f'harms.population: "{self.population}" is not among the trial\'s `populations`. '
                + nearest(self.population, trial.populations)
            )
        return members(trial.patients, trial.populations, self.population)

    def _arms(self, trial: Trial, assessed: Bools) -> Ints:
        """Return each patient's place among the arms, or -1 for one who is not assessed in any of them."""
        if self.received is None or trial.blinded:
            return np.where(assessed, trial.allocation, -1)
        received, treated = arms_received(trial, self.received, "harms.received", assessed)
        trial.patients.column(self.received, "harms.received", unseal=True).refuse(
            assessed & ~treated,
            "each patient assessed for harms needs the arm received. Fill it in, or name as "
            "`population` those who were treated.",
        )
        return np.where(assessed, received, -1)

    def _grades(self, trial: Trial, events: Dataset) -> tuple[Ints, tuple[Text, ...]]:
        """Return each event's place among the grades, and their names. The first stands for no grade."""
        if self.grade is None or not len(events):
            return np.zeros(len(events), int), ()
        require_no_identifier(trial, self.grade, "harms.grade")
        column = events.column(self.grade, "harms.grade")
        numbers = column.numbers if column.is_numeric and not self.grades else np.array([])
        grades = self.grades or np.unique(numbers[~np.isnan(numbers)]).tolist()
        if not grades and column.factor.levels:
            raise InputError(
                f'harms.grade: nothing says which value of "{self.grade}" is the worst. List '
                f"{quoted(column.factor.levels)} in `grades`, from the mildest."
            )
        unlisted = ~column.among(grades, may_be_none=True) & column.factor.observed
        column.refuse(unlisted, "this is not among `grades`. Add it, correct it, or list it under `missing`.")
        names = [column.names.get(spelled(grade), spelled(grade)) for grade in grades]
        labels = (Phrase("tables.harms.grade", grade=name) if name.isdecimal() else name for name in names)
        return np.nan_to_num(column.ranks(grades) + 1).astype(int), (
            Phrase("tables.harms.not_graded"),
            *labels,
        )

    def _years(self, trial: Trial, arm: Ints) -> tuple[float, ...]:
        if self.exposure is None or self.exposure_unit is None:
            return ()
        column, assessed = trial.patients.unchanging.column(self.exposure, "harms.exposure"), arm >= 0
        column.refuse(
            assessed & ~(column.numbers >= 0),
            "each patient assessed for harms needs an exposure of 0 or more. Fill it in, or name as "
            "`population` those who were treated.",
        )
        years = column.numbers[assessed] * DAYS[self.exposure_unit] / DAYS["years"]
        return tuple(np.bincount(arm[assessed], years, len(trial.arms)).tolist())

    def _groups(self, trial: Trial, events: Dataset, count: HarmCounter) -> tuple[Harm, ...]:
        terms, names = printable(trial, events, self.term, "harms.term", NOT_CODED, MOST_EVENT_TERMS)
        if self.system is None:
            return _commonest([replace(harm, name=names[k]) for k, harm in count.by_code(terms).items()])
        systems, headings = printable(trial, events, self.system, "harms.system", NOT_CODED)
        members: dict[int, list[Harm]] = {}
        for pair, harm in count.by_code(systems * len(names) + terms).items():
            members.setdefault(pair // len(names), []).append(replace(harm, name=names[pair % len(names)]))
        by_system = count.by_code(systems).items()
        return _commonest(
            [replace(harm, name=headings[k], terms=_commonest(members[k])) for k, harm in by_system]
        )


def _pooled(harm: Harm) -> Harm:
    terms, worst = tuple(map(_pooled, harm.terms)), tuple(map(_pooled, harm.worst))
    return Harm(harm.name, _total(harm.affected), terms, _total(harm.events), worst)


def _total(by_arm: tuple[int, ...]) -> tuple[int, ...]:
    return (sum(by_arm),) if by_arm else ()


def _commonest(harms: list[Harm]) -> tuple[Harm, ...]:
    """Order events by all arms together, so that the order says nothing of the comparison."""
    return tuple(sorted(harms, key=lambda harm: (-sum(harm.affected), str(harm.name))))
