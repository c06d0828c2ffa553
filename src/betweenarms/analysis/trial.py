"""A randomized trial's patients and arms."""

import datetime
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import combinations
from os import PathLike
from pathlib import Path
from typing import Any, Self

import numpy as np
from pydantic import Field, model_validator

from betweenarms.analysis.all_arms import AllArms
from betweenarms.analysis.arms import NO_ARM, allocate, places_by
from betweenarms.analysis.cells import cells_of, places_among_cells
from betweenarms.analysis.clusters import limits
from betweenarms.analysis.clusters.jackknife import ClusterJackknife
from betweenarms.analysis.covariates import read_covariate
from betweenarms.analysis.factorial import FactorialEffects, Interaction
from betweenarms.analysis.grouping import Grouping, is_the_patient
from betweenarms.analysis.masking import directional, require_alike, require_outcomes_overlap
from betweenarms.analysis.missing.chained import ChainedEquations
from betweenarms.analysis.nesting import require_arms_to_overlap
from betweenarms.analysis.result import Result
from betweenarms.analysis.sample import Sample
from betweenarms.arrays import Bools, Ints
from betweenarms.bayes.priors import AnyPrior
from betweenarms.data.column import Column
from betweenarms.data.conventions import names_treatment
from betweenarms.data.dataset import Dataset
from betweenarms.data.files import read
from betweenarms.data.patients import per_patient, require_a_patient_per_row
from betweenarms.data.populations import Population, members
from betweenarms.data.spelling import BLANKS, spelled
from betweenarms.data.terms import Term
from betweenarms.endpoints.effect_spec import ConfidenceLevel, EffectSpec, Part
from betweenarms.endpoints.endpoint import Endpoint, ImputableEndpoint
from betweenarms.endpoints.outcome import Outcome
from betweenarms.errors import ErrorCollector, InputError, nearest, quoted
from betweenarms.spec import Name, Several, Spec, Value
from betweenarms.style.theme import Arm
from betweenarms.wording.phrase import Phrase

MOST_ARMS = 30
WITHOUT_PATIENTS = ("level", "priors", "omit")
"""The keys of a trial that also serve a plan of published results alone."""
_COVARIATES = ("adjust", "strata", "subgroups")
_INHERITED = ("arm_intervals", "together", *_COVARIATES, "subgroup_level", "trend")
_NOT_FACTORIAL = ("arm", "control", "treatments", "together", "codes", "cluster", "period")
_PRINTED = ("baseline", "subgroups")
_OUTCOMES = ("time", "end", "event", "censored", "outcome")


class Setup(Spec):
    """The keys that describe a trial, in Python and at the top of a plan."""

    data: Path | Any = Field(default=None, kw_only=False)
    """A file or a data frame with a row per patient, or per patient and visit for a longitudinal endpoint."""
    sheet: str | None = None
    """The sheet, if the file is a workbook."""
    encoding: str | None = None
    """The file's encoding, such as "windows-1250", if it is text and is not read right unaided."""
    where: dict[str, Several[Value]] = Field(default_factory=dict)
    """Which rows to analyse. The report counts the other people, as randomized if they have an arm."""
    missing: Several[Value | dict[str, Several[Value]]] = ()
    """Values that mean no value, besides an empty cell. A table, as { score = -99 }, is for one column."""
    real_values: dict[str, Several[Value]] = Field(default_factory=dict)
    """Columns, each with values that mean what they say, though they look like codes, as 999 and "NA" do."""
    id: str | None = None
    """The column that identifies patients. It joins files, and is never printed."""
    baseline_row: dict[str, Several[Value]] = Field(default_factory=dict)
    """In data with several rows per patient: which is the one at randomization, if the file does not say."""
    arm: str | None = None
    """The column of randomized arms."""
    control: Value | None = None
    """The arm with which the others are compared."""
    treatments: Several[Value] | None = Field(default=None, min_length=1)
    """The arms to compare with it, in order. Defaults to all the others."""
    cluster: str | None = None
    """The column of clusters, for which every interval then allows. It may be `id`, as with two eyes."""
    period: str | None = None
    """The column of periods in a crossover, whose data have a row for each patient and period."""
    factors: dict[str, Value] = Field(default_factory=dict)
    """In a factorial trial, in place of `arm` and `control`: each factor's column, with its control."""
    level: ConfidenceLevel = 0.95
    """The confidence level of every interval."""
    arm_intervals: bool = False
    """Give limits on each arm's own risk, survival, median or mean."""
    together: bool = False
    """Fit one model to all the arms, with a global test and contrasts between the treatments."""
    doses: dict[Value, float] = Field(default_factory=dict)
    """With `together`: each arm's dose, control's too, for a test of trend."""
    baseline: Several[str] = Field(default=(), max_length=300)
    """Columns of the baseline table."""
    adjust: Several[str] = ()
    """Terms of each endpoint's primary model: a column, factor(x), log(x), cut(x, 65) or spline(x, 3)."""
    strata: Several[str] = ()
    """Strata of Cox models, and categorical terms elsewhere."""
    subgroups: Several[str] = ()
    """Variables along which to look at each effect."""
    subgroup_level: ConfidenceLevel | None = None
    """The confidence level of the subgroups' intervals, such as 0.99. The overall ones keep `level`."""
    trend: Several[str] = ()
    """Columns among these `subgroups` across whose ordered levels to test for a trend in each effect."""
    priors: Several[AnyPrior] | None = Field(default=None, max_length=12)
    """The priors of every endpoint that has none of its own. An empty list gives no posteriors."""
    omit: Several[Part] = ()
    """The parts that the report leaves out of every endpoint that has no `omit` of its own."""
    labels: dict[str, Name] = Field(default_factory=dict)
    """Printed names for columns. They default to the file's own labels."""
    levels: dict[str, tuple[Value, ...] | dict[Value, Name]] = Field(default_factory=dict)
    """Columns' levels in printed order: a list, or a table of each value's name. A shared name pools."""
    populations: dict[str, Population] = Field(default_factory=dict)
    """Named selections of patients: each maps columns to a value, a list, or a range like { below = 65 }."""
    interim: bool = False
    """The trial is still running, so nominal intervals give no verdicts. Needs `data_cut`."""
    data_cut: datetime.date | None = None
    """The date up to which the data run. It records a cut and does not make one: later dates are refused."""
    codes: dict[str, Name] = Field(default_factory=dict)
    """For an interim report: a code such as "A" for each arm. The alphabet's first is the reference."""
    blinded: bool = False
    """Pool the patients and compare nothing. The arm column is not needed, and never read."""

    def shared_with(self, endpoint: EffectSpec) -> dict[str, Any]:
        """Return the keys given here that any endpoint can take, even a published one, and this one lacks."""
        return {key: self.given[key] for key in WITHOUT_PATIENTS if key in self.given.keys() - endpoint.given}


class Trial(Setup):
    """A trial's data, checked and ready for comparisons."""

    @model_validator(mode="after")
    def _ready(self) -> Self:
        if unmet := list(self._unmet()):
            raise InputError(*unmet)
        _ = self.patients, self.grouping
        with ErrorCollector() as errors:
            with errors.catch():
                _ = self.allocation, self._doses
            self._check_covariates(self, ("baseline", *_COVARIATES), self.patients, errors)
            for name in self.populations:
                with errors.catch():
                    members(self.patients, self.populations, name)
            for name in self._readable(self.labels):
                with errors.catch():
                    self.records.column(name, "labels", unseal=True)
            for name in self._readable(self.levels):
                with errors.catch():
                    _ = self.records.column(name, "levels", unseal=True).factor
        return self

    @cached_property
    def file(self) -> Dataset:
        """The data as read, before `where`."""
        return self.read(self.data, self.sheet, self.encoding).require_rows()

    @cached_property
    def selected(self) -> Bools:
        """The rows of the file that `where` keeps."""
        return self.file.matching(self.where, "where", unseal=not self.blinded)

    @cached_property
    def records(self) -> Dataset:
        records = self.file.filtered(self.selected)
        records.require_no_totals()
        return records

    @cached_property
    def patients(self) -> Dataset:
        """A row for each patient. Data with a row per visit describe each as at baseline.

        In a crossover, or where the cluster is the patient, each of a patient's rows stands as one.
        """
        if self.period or (self.cluster and is_the_patient(self.records, self.cluster, self.id)):
            return self.records
        if self.id is None:
            require_a_patient_per_row(self.records)
        elif not self.records.column(self.id, "id").identifiers.is_unique:
            return per_patient(self.records, self.id, self.baseline_row)
        return self.records

    @cached_property
    def grouping(self) -> Grouping | None:
        """Which of `patients` belong together, in a cluster trial or a crossover."""
        if self.period and self.id:
            return Grouping.of_periods(self.patients, self.period, self.id)
        return Grouping.of_clusters(self.patients.unchanging, self.cluster, self.id) if self.cluster else None

    def require_a_row_each(self, key: str) -> None:
        """Refuse a part of the report that counts each patient in one arm, where a patient's rows repeat."""
        if self.grouping and self.grouping.is_by_patient:
            design = "`period`" if self.period else "the patient as `cluster`"
            raise InputError(
                f"{key}: this counts each patient once, in one arm, so it cannot go with {design}. "
                "Remove it, or make it from a file with a row for each patient."
            )

    @property
    def arms(self) -> tuple[Arm, ...]:
        """The control arm, and then the treatment arms. Those of a factorial trial are its cells."""
        return self._arms[0]

    @cached_property
    def by_factor(self) -> dict[str, "Trial"]:
        """For each factor of a factorial trial, the same patients with that factor alone as their arms."""
        trials, emptied = {}, dict.fromkeys(("baseline", "trend", *_COVARIATES), ())
        with ErrorCollector() as errors:
            for column, control in () if self.blinded else self.factors.items():
                with errors.catch(f'Factor "{column}"'):
                    trials[column] = self.but(arm=column, control=control, factors={}, **emptied)
        return trials

    @property
    def arm_columns(self) -> list[str]:
        """The column of arms, or those of the factors."""
        return [self.arm] if self.arm else list(self.factors)

    @property
    def allocation(self) -> Ints:
        """Each patient's place in `arms`, or -1 in an arm that is not compared."""
        return self._arms[1]

    @property
    def randomized(self) -> tuple[int, ...]:
        """How many were randomized to each of `arms`, whether or not `where` selects them.

        Where a patient's rows repeat, these are the observations that it selects.
        """
        repeats = self.grouping and self.grouping.is_by_patient
        places = self.allocation if repeats else np.append(self.allocation, self.left_out[1])
        return tuple(np.bincount(places[places >= 0], minlength=len(self.arms)).tolist())

    @property
    def is_selection(self) -> bool:
        """Whether `where` leaves out randomized patients. A blinded trial cannot tell, so anyone may be."""
        places = self.left_out[1]
        return bool(len(places) if self.blinded else np.any(places != NO_ARM))

    @cached_property
    def left_out(self) -> tuple[Dataset, Ints]:
        """A row for each person of whom `where` keeps none, and their places in `arms`, or else `NO_ARM`."""
        places = np.full(len(self.file), NO_ARM)
        if self.arm and not self.blinded and not self.selected.all():
            places = self.places_by(self.file.column(self.arm, "arm", unseal=True))
        elif self.by_factor and not self.selected.all():
            factors = self.by_factor.items()
            each = [trial.places_by(self.file.column(name, "factors")) for name, trial in factors]
            places = places_among_cells([trial.arms for _, trial in factors], each)
        rows = self.file.people_outside(self.selected, self.id, preferred=places != NO_ARM)
        return self.file.filtered(rows), places[rows]

    def places_by(self, column: Column) -> Ints:
        """The place in `arms` of each cell of a column that names them, or else `NO_ARM`."""
        if self.factors:
            raise InputError(
                f'Column "{column.name}" would give the arm received, but a trial with `factors` is reported '
                "only as randomized. Remove the key that names it, or else the column."
            )
        return places_by(column, self.patients.column(self.arm or "", "arm", unseal=True), self.allocation)

    def read(self, source: Any, sheet: str | None = None, encoding: str | None = None) -> Dataset:
        """Any of the trial's files, as its keys describe them. Each is read only once."""
        if not isinstance(source, str | PathLike):
            return self._read(source, sheet, encoding)
        key = (Path(source).absolute(), sheet, encoding)
        if key not in self._files:
            self._files[key] = self._read(source, sheet, encoding)
        return self._files[key]

    @cached_property
    def _files(self) -> dict[tuple[Path, str | None, str | None], Dataset]:
        return {}

    def _read(self, source: Any, sheet: str | None, encoding: str | None) -> Dataset:
        """Arms that are hidden are sealed in every file."""
        everywhere = [spelled(value) for value in self.missing if not isinstance(value, dict)]
        table = read(source, sheet=sheet, missing=everywhere, encoding=encoding, may_be_empty=True)
        for columns in self.missing:
            if isinstance(columns, dict):
                table = table.explained(columns, {})
        # A level that the plan lists is a real one, unless it also calls it missing.
        real = {
            name: list(BLANKS.intersection(map(spelled, levels)).difference(everywhere))
            for name, levels in self.levels.items()
        }
        table = table.explained({}, real).explained({}, self.real_values)
        table = table.labelled(self.labels).ordered(self.levels)
        if self.blinded or self.codes:
            kind = "blinded" if self.blinded else "coded"
            for name in filter(self._holds_arms, table.frame.columns):
                seal = f'column "{name}" names the arms, so a {kind} trial cannot use it here. Remove it.'
                table = table.noting([name], seal=seal)
        return table.noting(table.frame.columns, data_cut=self.data_cut) if self.data_cut else table

    def require_explained_columns(self, others: Iterable[Dataset]) -> None:
        """Each column under `missing` or `real_values` must be in the trial's data or in another file."""
        files = [self.file, *others]
        known = [name for file in files for name in file.frame.columns]
        tables = [("missing", columns) for columns in self.missing if isinstance(columns, dict)]
        for key, columns in [*tables, ("real_values", self.real_values)]:
            if unknown := [name for name in columns if not any(name in file for file in files)]:
                raise InputError(f'{key}: no file has a column "{unknown[0]}". {nearest(unknown[0], known)}')

    def characteristic(self, text: str) -> Term:
        """Read a column or a term for the baseline table, provided that it may be shown."""
        term = read_covariate(self.patients, text, "baseline", self._reserved(self, self.patients))
        if self.codes:
            require_alike(term.values, self.allocation, term.column, "baseline")
        return term

    def outcomes(self, endpoint: Endpoint) -> tuple[Dataset, Outcome]:
        """A row for each patient, with the endpoint's own columns if it has any, and their outcomes."""
        if parts := endpoint.parts:
            return self.patients, endpoint.join([self.outcomes(part)[1] for part in parts])
        if self.id is None and (endpoint.data is not None or endpoint.where):
            raise InputError("An endpoint's own `data` or `where` is joined by `id`. Name that column.")
        if endpoint.data is None and (endpoint.sheet or endpoint.encoding):
            raise InputError(
                "An endpoint's `sheet` and `encoding` are those of its own `data`. Name that file."
            )
        records = self.records
        if self.id and endpoint.data is not None:
            records = self.read(endpoint.data, endpoint.sheet, endpoint.encoding).require_rows()
            records = records.filtered(~records.concerning(self.left_out[0], self.id))
        records = records.filtered(records.matching(endpoint.where, "where"))
        return endpoint.load(records, self.patients, self.id)

    def selected_for(self, endpoint: Endpoint, table: Dataset) -> Bools:
        """Mark the patients who are in an endpoint's `population`, given its table from `outcomes`."""
        if endpoint.population is None:
            return np.ones(len(table), bool)
        return members(table, self.populations, endpoint.population)

    def compare(self, endpoint: Endpoint, treatment: Value | None = None, **changes: Any) -> Result:
        """Compare one treatment with control on one endpoint.

        Parameters
        ----------
        endpoint
            What to compare, such as a `TimeToEvent` or a `Binary`.
        treatment
            The arm to compare with control. It is needed only if the trial has several treatments.
        **changes
            Keys, such as `adjust`, that replace the endpoint's own for this comparison.

        Returns
        -------
        Result
            The effect with its interval and verdict, and the way to its subgroups and posteriors.

        Examples
        --------
        >>> death = ba.TimeToEvent("Death", time="days", event="died", better="lower")
        >>> trial.compare(death, adjust=["age"]).effect
        """
        endpoint = self._settled(endpoint, changes)
        names = [arm.name for trial in self.by_factor.values() or [self] for arm in trial.arms[1:]]
        if treatment is None and len(names) > 1:
            raise InputError(
                f"There are several treatments: {quoted(names)}. Name one, or use `compare_each`."
            )
        if treatment is not None and spelled(treatment) not in names:
            raise InputError(f'"{treatment}" is not one of the treatments. {nearest(treatment, names)}')
        for column, trial in self.by_factor.items():
            if treatment is not None and any(arm.name == spelled(treatment) for arm in trial.arms):
                return trial.compare(self._main_effect(endpoint, column), treatment)
        place = 1 if treatment is None else 1 + names.index(spelled(treatment))
        return self._result(endpoint, self.arms[place], *self._checked(endpoint))

    def compare_each(self, endpoint: Endpoint, **changes: Any) -> list[Result]:
        """Compare every treatment with control, each on those two arms alone.

        Parameters
        ----------
        endpoint
            What to compare, such as a `TimeToEvent` or a `Binary`.
        **changes
            Keys, such as `adjust`, that replace the endpoint's own for this comparison.

        Returns
        -------
        list of Result
            There is one for each treatment, in the order of `arms`. A factorial trial gives its main
            effects, factor by factor.

        Examples
        --------
        >>> ba.kaplan_meier(trial.compare_each(death))
        """
        endpoint = self._settled(endpoint, changes)
        if self.by_factor:
            return [result for results in self._main_effects(endpoint).values() for result in results]
        return self._each_arm(endpoint)

    def factorial(self, endpoint: Endpoint, **changes: Any) -> FactorialEffects:
        """Estimate a factorial trial's main effects, their interactions and its cells.

        Parameters
        ----------
        endpoint
            What to compare, such as a `TimeToEvent` or a `Binary`.
        **changes
            Keys, such as `adjust`, that replace the endpoint's own for this comparison.

        Returns
        -------
        FactorialEffects
            Its `main_effects`, `interactions` and `cells`, which `table()` lists.

        Examples
        --------
        >>> trial.factorial(death).table()
        """
        if not self.factors:
            raise InputError(
                "This trial is not factorial. Name its `factors` in place of `arm` and `control`."
            )
        endpoint = self._settled(endpoint, changes)
        main = self._main_effects(endpoint)
        interactions = [
            Interaction.of(result, second, self.by_factor[second].arms)
            for first, second in combinations(main, 2)
            for result in main[first]
        ]
        cells = self._each_arm(endpoint.but(role="exploratory", populations=()))
        return FactorialEffects(
            [result for results in main.values() for result in results], interactions, cells
        )

    def _each_arm(self, endpoint: Endpoint) -> list[Result]:
        table, outcome = self._checked(endpoint)
        return [self._result(endpoint, arm, table, outcome) for arm in self.arms[1:]]

    def _main_effects(self, endpoint: Endpoint) -> dict[str, list[Result]]:
        factors = self.by_factor.items()
        return {name: trial.compare_each(self._main_effect(endpoint, name)) for name, trial in factors}

    def _main_effect(self, endpoint: Endpoint, factor: str) -> Endpoint:
        """The endpoint, adjusted for all the other factors, or else stratified by them."""
        if endpoint.together:
            raise InputError("`together` cannot go with `factors`. Remove it.")
        self._checked(endpoint)
        others = [term for column, term in self._factor_terms.items() if column != factor]
        key = "adjust" if endpoint.takes_covariates else "strata"
        return endpoint.but(**{key: (*getattr(endpoint, key), *others)})

    @property
    def _factor_terms(self) -> dict[str, str]:
        numbered = {name for name in self.by_factor if self.patients.column(name, "factors").is_numeric}
        return {name: f"factor({name})" if name in numbered else name for name in self.by_factor}

    def _settled(self, endpoint: Endpoint, changes: dict[str, Any]) -> Endpoint:
        """The endpoint with the trial's defaults, and then the caller's changes."""
        if self.blinded:
            raise InputError("A blinded trial has no arms to compare. Remove `blinded`.")
        if not isinstance(endpoint, Endpoint):
            kind = type(endpoint).__name__
            raise InputError(f"Compare on an endpoint such as TimeToEvent or Binary, not {kind}.")
        endpoint = endpoint.but(**self.shared_with(endpoint))
        unset = type(endpoint).model_fields.keys() - endpoint.given.keys()
        if not endpoint.but(**changes).shows("subgroups"):
            unset.discard("subgroups")
        if "subgroups" not in unset or "subgroups" in changes:
            unset -= {"trend"}  # The trial's tests for trend go with the trial's subgroups.
        if not endpoint.takes_covariates:
            unset.discard("adjust")
        inherited = {key: getattr(self, key) for key in _INHERITED if key in unset}
        endpoint = endpoint.but(**inherited | changes)
        if factors := self._factor_terms.values():  # Each comparison adds those that it needs.
            key = "adjust" if endpoint.takes_covariates else "strata"
            endpoint = endpoint.but(**{key: [term for term in getattr(endpoint, key) if term not in factors]})
        if self.codes and (errors := list(directional(endpoint))):
            raise InputError(*errors)
        if self.grouping and (errors := list(limits.unsupported(endpoint, self.grouping))):
            raise InputError(*errors)
        return endpoint.but(sandwich=False) if self.period and endpoint.has_terms_for_patients else endpoint

    def _checked(self, endpoint: Endpoint) -> tuple[Dataset, Outcome]:
        table, outcome = self.outcomes(endpoint)
        with ErrorCollector() as errors:
            self._check_covariates(endpoint, _COVARIATES, table, errors)
        return table, outcome.across(np.where(self.selected_for(endpoint, table), self.allocation, -1))

    def _result(self, endpoint: Endpoint, arm: Arm, table: Dataset, outcome: Outcome) -> Result:
        all_arms = AllArms(self.arms, self._doses) if endpoint.together and len(self.arms) > 2 else None
        rows = np.flatnonzero(self.allocation >= 0 if all_arms else np.isin(self.allocation, [0, arm.place]))
        places, reserved = self.allocation[rows], self._reserved(endpoint, table)
        whole = Sample(
            endpoint,
            (self.arms[0], arm),
            table,
            rows,
            outcome.take(rows),
            places == arm.place,
            reserved,
            places if all_arms else None,
            self.grouping,
        )
        allocated = self.randomized[0], self.randomized[arm.place]
        result = Result(
            whole.pair(),
            self.populations,
            interim=self.interim,
            allocated=allocated,
            whole=whole,
            all_arms=all_arms,
        )
        if self.grouping:
            limits.require_comparable(result.sample, self.grouping)
        if self.grouping and not whole.is_within_patients:
            result = replace(result, replication=ClusterJackknife(self.grouping))
        if isinstance(endpoint, ImputableEndpoint) and endpoint.impute:
            result = replace(result, replication=ChainedEquations(endpoint.impute))
        if endpoint.population:
            result = result.confined(endpoint.population)
        require_arms_to_overlap(sample := result.randomized)
        if self.codes:
            parts = [self.outcomes(part)[1].take(sample.rows) for part in endpoint.parts]
            for outcomes in parts or [sample.outcome]:
                require_outcomes_overlap(outcomes, sample.treated.astype(int))
        result = result.directed(result.margin_direction, "margin")
        # Fit at once, so that a fault is raised by the call that caused it.
        _ = result.effect, result.against_margin, result.populations
        return result

    @cached_property
    def _arms(self) -> tuple[tuple[Arm, ...], Ints]:
        if self.blinded:
            everyone = Phrase("common.all_patients")
            return (Arm(str(everyone), 0, everyone),), np.zeros(len(self.patients), np.int8)
        if trials := self.by_factor.values():
            return cells_of([trial.arms for trial in trials], [trial.allocation for trial in trials])
        if self.id and self.arm and self.patients.notes_on(self.arm).varies:
            self.records.require_one_row_each(self.id)
        column = self.patients.column(self.arm or "", "arm", unseal=True)
        factor = column.factor
        column.refuse(
            ~factor.observed, "every patient needs an arm. Fill it in, or select rows with `where`."
        )
        if not 2 <= len(factor.levels) <= MOST_ARMS:
            raise InputError(
                f'The arm column "{column.name}" holds {len(factor.levels)} arm(s), and a trial needs '
                f"from 2 to {MOST_ARMS}. Check `arm` and the data."
            )
        return allocate(column, self.control, self.treatments, self.codes)

    @cached_property
    def _doses(self) -> list[float]:
        """The dose of each of `arms`, if the plan gives doses."""
        if not self.doses or self.blinded:
            return []
        column = self.patients.column(self.arm or "", "arm", unseal=True)
        doses = {column.factor.levels[column.place(name)]: dose for name, dose in self.doses.items()}
        if lacking := [arm.name for arm in self.arms if arm.name not in doses]:
            raise InputError(
                f"doses: there is none for {quoted(lacking)}. Give every arm one, 0 for a placebo."
            )
        if len(self.arms) < 3 or len({doses[arm.name] for arm in self.arms}) < 2:
            raise InputError(
                "doses: a trend needs three arms, and doses that differ. Correct or remove them."
            )
        return [doses[arm.name] for arm in self.arms]

    def _holds_arms(self, column: str) -> bool:
        return column.casefold() in map(str.casefold, self.arm_columns) or names_treatment(column)

    def _readable(self, columns: Iterable[str]) -> list[str]:
        return [name for name in columns if not (self.blinded and self._holds_arms(name))]

    def _reserved(self, owner: Spec, table: Dataset) -> dict[str, str]:
        """The columns that cannot be covariates of the trial or of an endpoint, each with the reason."""
        roles = {
            name: f"is the endpoint's own `{key}`"
            for part in getattr(owner, "parts", ()) or [owner]
            for key, given in ((key, getattr(part, key, None)) for key in _OUTCOMES)
            for name in (given.values() if isinstance(given, dict) else [given])
        }
        roles = {name: role for name, role in roles.items() if name and not table.was_measured_before(name)}
        roles |= {self.id: "identifies patients"} | dict.fromkeys(self.arm_columns, "holds the arms")
        if self.cluster and is_the_patient(table, self.cluster, self.id):
            roles[self.cluster] = "identifies patients"
        return {column: role for column, role in roles.items() if column is not None}

    def _unmet(self) -> Iterator[str]:
        has_arm = not (self.blinded or self.factors)
        needed = {"data": True, "arm": has_arm, "control": has_arm and not self.codes}
        yield from (
            f'"{key}" is required. Add it.' for key in needed if needed[key] and getattr(self, key) is None
        )
        if self.period and not self.id:
            yield "A crossover compares each patient's periods, so `period` needs `id`. Name that column."
        if self.period and self.cluster:
            yield (
                "`period` and `cluster` cannot go together. For a stepped wedge or a cluster crossover, "
                f'remove `period` and add "factor({self.period})" to `adjust`.'
            )
        if len(self.factors) == 1:
            yield "`factors` needs two or more. Name a single one as `arm`, with its `control`."
        for key in _NOT_FACTORIAL if self.factors else ():
            if key in self.given:
                yield f"`{key}` cannot go with `factors`. Remove it, or analyse one factor as `arm`."
        if self.interim and self.data_cut is None:
            yield "An interim report gives the date of its data. Add it, as in data_cut = 2026-03-31."
        if self.codes and (not self.interim or self.treatments):
            yield "`codes` hide which arm is which, so they need `interim = true` and no `treatments`."
        if self.doses and not self.together:
            yield "`doses` are for a trend in one model of all the arms. Add `together = true`."
        if self.doses and self.codes:
            yield "`doses` would show which coded arm is which. Remove them, or the `codes`."

    def _check_covariates(
        self, owner: Spec, keys: Sequence[str], table: Dataset, errors: ErrorCollector
    ) -> None:
        reserved = self._reserved(owner, table)
        for key in keys:
            for text in getattr(owner, key):
                with errors.catch():
                    term = read_covariate(table, text, key, reserved, categorical=key == "strata")
                    if self.codes and key in _PRINTED:
                        require_alike(term.values, self.allocation, term.column, key)
