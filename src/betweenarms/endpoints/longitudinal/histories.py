"""Patients' states at each visit, as an outcome that the analysis can fit and summarize."""

import math
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from betweenarms.arrays import Bools, Ints
from betweenarms.endpoints.contract import Fitted, Outcome, Summary
from betweenarms.endpoints.longitudinal.occupancy import Compared, Occupancy
from betweenarms.endpoints.longitudinal.transitions import Transitions, Variation
from betweenarms.endpoints.longitudinal.visits import Schedule
from betweenarms.endpoints.rows import INTERVAL, Course, Measure, Row, Tally
from betweenarms.errors import InputError
from betweenarms.models.design_matrix import DesignMatrix
from betweenarms.spec import Several, Value

if TYPE_CHECKING:
    from betweenarms.endpoints.longitudinal.endpoint import LongitudinalOrdinal

USED = Measure("transitions", "transitions analysed", "count")
LOST = Measure("transitions_lost", "transitions lost to missed visits", "count")
UNSCHEDULED = Measure("unscheduled_records", "records off the schedule", "count")
VARYING = Measure("varying_odds_ratio", "transition odds ratio", "ratio", INTERVAL)
PROPORTIONAL_ODDS = Measure(
    "proportional_odds",
    "proportional odds",
    holds=("p",),
    method="Proportional odds were checked by a likelihood-ratio test that the treatment’s odds ratio is the "
    "same at each cut of the scale.",
)


class Attendance(NamedTuple):
    """What became of one arm's scheduled transitions, up to each patient's absorbing state."""

    used: int
    lost: int
    after_last: int
    """Those of the lost that follow the patient's last recorded state."""
    endings: int
    """Those of the lost that are known to end in an absorbing state."""
    unscheduled: int
    """Records at other times than the scheduled ones."""


@dataclass(frozen=True, kw_only=True)
class OccupancySummary(Summary):
    """Where no occupancy can be estimated there is nothing to draw, and a plain `Summary` holds the rows."""

    occupancy: Occupancy
    schedule: Schedule
    attendance: tuple[Attendance, ...]
    """Control's, then treatment's."""
    same_at_each_cut: Row
    """The test of proportional odds. It is not the `assumption`, as the absolute measures rest on it too."""
    varying: tuple[Row, ...] = ()
    """The odds ratio at each visit or cut, where the plan lets it vary."""
    never_left: tuple[str, ...] = ()
    """States that can be entered and are not absorbing, but from which no transition was seen."""

    def time_in(self, states: Several[Value] | Value) -> Compared:
        """Time in any set of states: a row for control, one for treatment and one for their difference."""
        endpoint = self.occupancy.endpoint
        places = endpoint.places((states,) if isinstance(states, Value) else states)
        name = " or ".join(endpoint.names[k] for k in places)
        return self.occupancy.time_in(name, places)


@dataclass(frozen=True, eq=False)
class Histories(Outcome):
    endpoint: "LongitudinalOrdinal"
    schedule: Schedule
    states: Ints
    unscheduled: Ints

    @property
    def observed(self) -> Bools:
        """A baseline alone adds nothing to the model, but occupancy is averaged over everyone who has one."""
        return np.asarray((self.states >= 0).any(axis=1) | (self.unscheduled > 0))

    def dead_ends(self) -> list[str]:
        """States that several patients were in before the last visit, and after which none was seen again."""
        seen_later = np.flip(np.cumsum(np.flip(self.states[:, 1:] >= 0, axis=1), axis=1), axis=1) > 0
        within = {name: self.states[:, :-1] == k for k, name in enumerate(self.endpoint.names)}
        return [name for name, own in within.items() if own.sum() >= 5 and not (own & seen_later).any()]

    def tally(self, rows: Bools) -> Tally:
        return Tally(int(np.sum(rows & self._contributes)))

    def effective_size(self) -> float:
        """Whitehead's, of the transitions."""
        counts = np.bincount(self.states[:, 1:][self._pairs])
        return float(counts.sum() * (1 - np.sum((counts / max(counts.sum(), 1)) ** 3)))

    def likelihood(self, design: DesignMatrix) -> Transitions:
        """The primary model has one odds ratio for treatment, whatever else varies."""
        return self._transitions(design, [name for name in self.endpoint.vary if name == "visit-by-cut"])

    def summarize(self, fitted: Fitted) -> Summary:
        endpoint, (model, full) = self.endpoint, self._freed(fitted, self.endpoint.vary)
        attendance = tuple(self.take(rows)._attendance() for _, rows in fitted.groups)
        occupancy = self._occupancy(model, full, bool(fitted.fit.estimable[0]))
        varying, test = self._odds_ratios(model, full, endpoint.vary), self._same_at_each_cut(fitted)
        rows = [*self._counts(fitted, attendance), *occupancy.rows(), *varying, test]
        if np.isnan(occupancy.shares).all():
            return Summary(rows, remarks=endpoint.remarks)
        absolute = occupancy.spent[endpoint.headline].difference
        return OccupancySummary(
            rows,
            absolute,
            remarks=endpoint.remarks,
            occupancy=occupancy,
            schedule=self.schedule,
            attendance=attendance,
            same_at_each_cut=test,
            varying=tuple(varying),
            never_left=self._never_left(model),
        )

    def course(self, fitted: Fitted) -> Course | None:
        vary = self._by_cut
        rows = [row for row in self._odds_ratios(*self._freed(fitted, vary), vary) if row.has_interval]
        if not rows:
            return None
        estimate, lower, upper = np.transpose([(row.estimate, row.lower, row.upper) for row in rows])
        names = tuple(row.level or "" for row in rows)
        return Course("cut", np.arange(len(rows), dtype=float), estimate, lower, upper, names)

    @cached_property
    def _pairs(self) -> Bools:
        return (self.states[:, :-1] >= 0) & (self.states[:, 1:] >= 0)

    @cached_property
    def _contributes(self) -> Bools:
        return np.asarray(self._pairs.any(axis=1))

    @property
    def _by_cut(self) -> set[Variation]:
        return {"treatment-by-cut", *self.endpoint.vary} - {"treatment-by-visit"}

    def _transitions(self, design: DesignMatrix, vary: Collection[Variation]) -> Transitions:
        if not self._contributes.any():
            raise InputError(
                f'"{self.endpoint.name}" has an analysis in which no patient has two consecutive visits. '
                "Check its `subgroups` and `populations`."
            )
        return Transitions(self.states, len(self.endpoint.levels), self.schedule.term, design, vary)

    def _freed(self, fitted: Fitted, vary: Collection[Variation]) -> tuple[Transitions, Fitted]:
        """The primary model, with the treatment's effect set free as well."""
        if isinstance(fitted.model, Transitions) and set(vary) <= {"visit-by-cut"}:
            return fitted.model, fitted
        model, known = self._transitions(fitted.model.design, vary), fitted.fit.coefficients
        start = np.pad(known, (0, len(model.design) + model.basis.shape[2] - len(known)))
        return model, replace(
            fitted, model=model, fit=model.fit(start if fitted.fit.estimable.all() else None)
        )

    def _occupancy(self, model: Transitions, fitted: Fitted, estimable: bool) -> Occupancy:
        coefficients, baseline = fitted.fit.coefficients, self.states[:, 0]
        if not len(known := baseline[baseline >= 0]):
            raise InputError(f'No patient compared on "{self.endpoint.name}" has a baseline state. Add them.')
        shares, gradients = model.occupancy(coefficients, baseline, self.endpoint.absorbs[:-1])
        return Occupancy(
            self.endpoint,
            (fitted.arms[0].name, fitted.arms[1].name),
            self.schedule.times,
            np.bincount(known, minlength=len(self.endpoint.levels)) / len(known),
            shares if estimable and fitted.fit.converged else shares * math.nan,
            gradients,
            fitted.covariance(len(coefficients)),
        )

    def _odds_ratios(self, model: Transitions, fitted: Fitted, vary: Collection[Variation]) -> list[Row]:
        by_visit, by_cut = "treatment-by-visit" in vary, "treatment-by-cut" in vary
        if not by_visit and not by_cut:
            return []
        rows, fit = [], fitted.fit
        covariance = fitted.covariance(len(fit.coefficients))
        usable = fit.estimable | (fit.coefficients == 0)  # An aliased term stays at 0, and does no harm.
        compared = np.minimum(*(self._pairs[own].sum(axis=0) for _, own in fitted.groups))
        for visit, time in enumerate(self.schedule.times[: None if by_visit else 1].tolist()):
            contrasts = (model.cuts(0, visit) - model.cuts(1, visit))[0]
            for state, contrast in zip(model.reached, contrasts[: None if by_cut else 1], strict=False):
                finite = (
                    fit.estimable[0] and usable[contrast != 0].all() and (compared[visit] or not by_visit)
                )
                estimate = contrast @ fit.coefficients if finite else math.nan
                row = VARYING.wald(estimate, abs(contrast @ covariance @ contrast) ** 0.5, fitted.level)
                level = f"Above {self.endpoint.names[state]}" if by_cut else None
                rows.append(replace(row, p=math.nan, time=time if by_visit else None, level=level))
        return rows

    def _same_at_each_cut(self, fitted: Fitted) -> Row:
        if not fitted.fit.estimable[0]:
            return PROPORTIONAL_ODDS.row()
        return PROPORTIONAL_ODDS.row(
            p=fitted.model.test(fitted.fit, self._freed(fitted, self._by_cut)[1].fit)
        )

    def _never_left(self, model: Transitions) -> tuple[str, ...]:
        entered = np.union1d(model.reached if len(self.schedule.times) > 1 else [], self.states[:, 0])
        unseen = np.setdiff1d(entered, [-1, *model.left]).astype(int)
        return tuple(self.endpoint.names[k] for k in unseen if not self.endpoint.absorbs[k])

    def _counts(self, fitted: Fitted, attendance: tuple[Attendance, ...]) -> list[Row]:
        fields = {USED: "used", LOST: "lost"} | (
            {UNSCHEDULED: "unscheduled"} if len(self.schedule.others) else {}
        )
        return [
            measure.row(getattr(own, name), arm=arm.name)
            for arm, own in zip(fitted.arms, attendance, strict=True)
            for measure, name in fields.items()
        ]

    def _attendance(self) -> Attendance:
        known, visits = self.states >= 0, len(self.schedule.times)
        last = np.where(known.any(axis=1), visits - known[:, ::-1].argmax(axis=1), 0)
        ended = self.endpoint.absorbs[self.states[np.arange(len(last)), last]]
        due, used = np.where(ended, last, visits), int(self._pairs.sum())
        endings = np.sum(self.endpoint.absorbs[self.states[:, 1:]] & ~self._pairs)
        return Attendance(
            used, int(due.sum()) - used, int(np.sum(due - last)), int(endings), int(self.unscheduled.sum())
        )
