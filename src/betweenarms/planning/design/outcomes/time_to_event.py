"""The design of a trial whose outcome is the time to an event."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from betweenarms.arrays import Floats, Ints
from betweenarms.bayes.priors import Mixture
from betweenarms.endpoints.measures import HAZARD_RATIO
from betweenarms.models.distributions import critical_value
from betweenarms.planning.design import profiles, small_trials
from betweenarms.planning.design.outcomes.contract import AssumedOutcome, SimulatedData, SimulatedLook
from betweenarms.planning.design.profiles import ProfileLikelihoods


@dataclass(frozen=True)
class AssumedTimeToEvent(AssumedOutcome):
    """Entry is steady, hazards are constant and nobody is lost. A look comes after so many events."""

    main = HAZARD_RATIO
    counted = "events"
    needs = ()
    simulation_needs = ("patients", "median", "accrual")

    events: int
    patients: int
    median: float
    accrual: float

    @property
    def width(self) -> int:
        return self.patients

    @property
    def variance(self) -> float:
        return 1 / self.share / (1 - self.share)

    @property
    def entry(self) -> Floats:
        return np.linspace(0, self.accrual, self.patients)

    @property
    def arm(self) -> Ints:
        """Each patient's arm, which is 1 for treatment and 0 for control."""
        return np.diff(self.treated(np.arange(self.patients + 1)))

    def power(self, effects: Floats, size: int, level: float, side: int) -> Floats:
        shares = np.array([self._treated_at_risk(effect, size) for effect in effects])
        return small_trials.two_hazards(
            side * effects, shares if side > 0 else 1 - shares, size, critical_value(level)
        )

    def _treated_at_risk(self, effect: float, events: int) -> float:
        """Return the treated share of those at risk at a typical event. Without `patients` it is fixed."""
        if not self.patients:
            return self.share
        hazards = np.array([[1], [math.exp(effect)]])
        clock = np.append(0, np.geomspace(1e-7 / hazards.max(), 20 / hazards.min(), 2000))
        at_risk = np.array([[1 - self.share], [self.share]]) * np.exp(-hazards * clock)
        treated_events = np.interp(events / self.patients, 1 - at_risk.sum(axis=0), self.share - at_risk[1])
        odds = treated_events / (events / self.patients - treated_events) / math.exp(effect)
        return float(odds / (1 + odds))

    def faults(self) -> Iterator[str]:
        if self.events and self.patients and self.events > self.patients:
            yield "there cannot be more `events` than `patients`. Lower the one or raise the other."

    def draw(self, random: np.random.Generator, effects: Floats, looks: Sequence[int]) -> SimulatedData:
        """Simulate each patient's time from entry to the event."""
        means = self.median / math.log(2) * np.exp(-effects[:, None] * self.arm)
        return np.asarray(random.standard_exponential(means.shape) * means)

    def interim(self, data: SimulatedData, looks: Sequence[int], look: int, prior: Mixture) -> SimulatedLook:
        entry, events, dates = self.entry, looks[look], data + self.entry
        happened = np.argpartition(dates, events - 1, axis=1)[:, :events]
        now = np.take_along_axis(dates, happened[:, -1:], 1)
        failed = np.zeros(data.shape, bool)
        np.put_along_axis(failed, happened, True, 1)
        # Those yet to enter have negative times, so they come last and are in no risk set.
        order = np.argsort(np.where(failed, -data, entry - now), axis=1)
        arm, failed = self.arm[order], np.take_along_axis(failed, order, 1)
        shares = (np.cumsum(arm, axis=1) / np.arange(1, self.patients + 1))[failed].reshape(-1, events)
        likelihoods = ProfileLikelihoods(profiles.cox(shares, self.arm[happened].sum(axis=1)), prior)
        return SimulatedLook(likelihoods, np.searchsorted(entry, now[:, 0], side="right"), now[:, 0])
