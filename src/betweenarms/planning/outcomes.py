"""What a design assumes about each type of outcome: its precision, its power, and how to simulate it."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from betweenarms.arrays import Floats, Ints
from betweenarms.bayes.priors import Mixture
from betweenarms.endpoints.measures import HAZARD_RATIO, MEAN_DIFFERENCE, ODDS_RATIO, Measure
from betweenarms.endpoints.ordinal import COMMON_ODDS_RATIO
from betweenarms.models.distributions import critical_value, expit, normal_cdf
from betweenarms.planning import profiles, small_trials
from betweenarms.planning.profiles import Likelihoods, Profiles, Students

_LARGE_VARIANCE = 400  # Of a count in the smaller arm, past which the normal approximation is as good.

Data = NDArray[Any]
"""Simulated trials, with a trial on the first axis."""


class Interim(NamedTuple):
    """Some trials at one look."""

    likelihoods: Likelihoods
    patients: Ints | int
    """Randomized so far."""
    time: Floats | float = math.nan
    """Since the first entry, where the outcome takes time."""


@dataclass(frozen=True)
class Assumed(ABC):
    """One outcome type, with a field for each key that it uses. Effects are log ratios or differences."""

    main: ClassVar[Measure]
    counted: ClassVar[str] = "patients"
    """The key that sets the precision, and what the looks count."""
    needs: ClassVar[tuple[str, ...]]
    simulation_needs: ClassVar[tuple[str, ...]] = ()

    allocation: float

    @property
    def share(self) -> float:
        """Of the patients, in the treatment arm."""
        return self.allocation / (1 + self.allocation)

    @property
    def width(self) -> int:
        """The numbers that one simulated trial holds at each look."""
        return 1

    @property
    @abstractmethod
    def variance(self) -> float:
        """Of the estimate from one patient or event, if treatment has no effect."""

    @abstractmethod
    def draw(self, random: np.random.Generator, effects: Floats, looks: Sequence[int]) -> Data:
        """A trial for each true effect."""

    @abstractmethod
    def interim(self, data: Data, looks: Sequence[int], look: int, prior: Mixture) -> Interim: ...

    @abstractmethod
    def power(self, effects: Floats, size: int, level: float, side: int) -> Floats:
        """The chance that the default analysis gives an interval wholly on one side of no effect."""

    def textbook_power(self, effects: Floats, size: int, level: float, side: int) -> Floats:
        """The same chance, by the usual formula."""
        return normal_cdf(side * self._drift(effects) * math.sqrt(size) - critical_value(level))

    def treated(self, patients: Ints | Sequence[int]) -> Ints:
        """How many of the first so many patients are treated. Arms stay balanced, as with small blocks."""
        return np.asarray(np.floor(np.multiply(patients, self.share) + 0.5 + 1e-9), np.int64)

    def arms(self, looks: Sequence[int]) -> Ints:
        """The patients at each look: a row for control and one for treatment."""
        return np.array([looks - self.treated(looks), self.treated(looks)])

    def faults(self) -> Iterator[str]:
        yield from ()

    def _drift(self, effects: Floats) -> Floats:
        """The mean of the test statistic, over the root of the size."""
        return effects / math.sqrt(self.variance)


class _Levels(Assumed):
    @property
    @abstractmethod
    def control(self) -> Floats:
        """The control arm's share in each level, from low to high."""

    @property
    def width(self) -> int:
        return 2 * len(self.control)

    @property
    def variance(self) -> float:
        return 1 / float(self._information(self.control))

    def power(self, effects: Floats, size: int, level: float, side: int) -> Floats:
        """Where counts are small, it is exact for two levels, and for more rests on their most even split."""
        formula, above = self.textbook_power(effects, size, level, side), 1 - np.cumsum(self.control)[:-1]
        risk, sizes = float(above[np.abs(above - 0.5).argmin()]), self.arms([size])[:, 0]
        if sizes.min() * risk * (1 - risk) > _LARGE_VARIANCE or not sizes.all():
            return formula
        split, risk = Risks(self.allocation, risk), risk if side > 0 else 1 - risk
        treated = expit(math.log(risk / (1 - risk)) + side * effects)
        exact = small_trials.two_risks(risk, treated, sizes, critical_value(level))
        if len(self.control) == 2:
            return exact
        return _corrected(
            formula, exact, split.textbook_power(effects, size, level, side), self.variance / split.variance
        )

    def shares(self, effects: Floats) -> Floats:
        """The treatment arm's, a row per effect."""
        below = np.cumsum(self.control)[:-1]
        return np.diff(expit(np.log(below / (1 - below)) - effects[:, None]), prepend=0, append=1)

    def draw(self, random: np.random.Generator, effects: Floats, looks: Sequence[int]) -> Data:
        """Counts by trial, look, arm and level."""
        shares = np.stack(np.broadcast_arrays(self.control, self.shares(effects)), axis=1)
        new = np.diff(self.arms(looks), prepend=0).T
        return np.cumsum(random.multinomial(new, shares[:, None]), axis=1)

    def interim(self, data: Data, looks: Sequence[int], look: int, prior: Mixture) -> Interim:
        counts = np.ascontiguousarray(data[:, look].transpose(1, 2, 0), float)
        return Interim(Profiles(profiles.ProportionalOdds(counts), prior), looks[look])

    def _information(self, pooled: Floats) -> Floats:
        """Whitehead's, per patient."""
        return np.asarray(self.share * (1 - self.share) * (1 - np.sum(pooled**3, axis=-1)) / 3)

    def _drift(self, effects: Floats) -> Floats:
        """Of the score test. Unlike the log odds ratio over its error, this holds for large effects too."""
        treated, ranks = self.shares(effects), 2 * np.cumsum(self.control) - self.control - 1
        pooled = self.share * treated + (1 - self.share) * self.control
        return np.asarray(
            self.share * (1 - self.share) * treated @ ranks / np.sqrt(self._information(pooled))
        )


@dataclass(frozen=True)
class Risks(_Levels):
    main = ODDS_RATIO
    needs = ("risk",)

    risk: float

    @property
    def control(self) -> Floats:
        return np.array([1 - self.risk, self.risk])


@dataclass(frozen=True)
class Proportions(_Levels):
    main = COMMON_ODDS_RATIO
    needs = ("proportions",)

    proportions: tuple[float, ...]

    @property
    def control(self) -> Floats:
        return np.array([share / sum(self.proportions) for share in self.proportions])

    def faults(self) -> Iterator[str]:
        if abs(sum(self.proportions) - 1) > 0.011:
            yield f"`proportions` add up to {sum(self.proportions):g}. Give shares that add up to 1."


@dataclass(frozen=True)
class Normal(Assumed):
    main = MEAN_DIFFERENCE
    needs = ("sd",)

    sd: float

    @property
    def variance(self) -> float:
        return self.sd**2 / self.share / (1 - self.share)

    def power(self, effects: Floats, size: int, level: float, side: int) -> Floats:
        return self._noncentral_t(
            effects, size, level, side, _unpooled_df(np.maximum(self.arms([size])[:, 0], 2))
        )

    def textbook_power(self, effects: Floats, size: int, level: float, side: int) -> Floats:
        return self._noncentral_t(effects, size, level, side, size - 2)

    def _noncentral_t(self, effects: Floats, size: int, level: float, side: int, df: float) -> Floats:
        """The noncentral t distribution's tail, as a mean over quantiles of the estimated SD."""
        from scipy.special import chdtri, ndtr

        limits = critical_value(level, df) * np.sqrt(chdtri(df, (np.arange(1000) + 0.5) / 1000) / df)
        return np.asarray(ndtr(side * self._drift(effects)[:, None] * math.sqrt(size) - limits).mean(axis=1))

    def draw(self, random: np.random.Generator, effects: Floats, looks: Sequence[int]) -> Data:
        """Each arm's mean, and its sum of squares around that, by trial, statistic, arm and look."""
        sizes = self.arms(looks)
        new = np.diff(sizes, prepend=0)
        scaled = random.normal(0, self.sd, (len(effects), *new.shape)) * (new > 0)
        within = self.sd**2 * random.gamma(np.maximum(new - 1, 0) / 2, 2, scaled.shape)
        means = np.cumsum(scaled * np.sqrt(new), axis=2) / sizes
        squares = np.cumsum(scaled**2 + within, axis=2) - sizes * means**2
        means[:, 1] += effects[:, None]
        return np.stack([means, squares], axis=1)

    def interim(self, data: Data, looks: Sequence[int], look: int, prior: Mixture) -> Interim:
        (means, squares), sizes = data[..., look].transpose(1, 2, 0), self.arms(looks)[:, look]
        se = np.sqrt(1 / (sizes * (sizes - 1)) @ squares)
        return Interim(Students(means[1] - means[0], se, _unpooled_df(sizes)), looks[look])


def _unpooled_df(sizes: Ints) -> float:
    """Bell and McCaffrey's degrees of freedom for a difference between two means."""
    return float(np.sum(1 / sizes) ** 2 / np.sum(1 / sizes**2 / (sizes - 1)))


def _corrected(formula: Floats, exact: Floats, split_formula: Floats, share: float) -> Floats:
    """An ordinal formula's power, moved on the probit scale as far as its binary split's must be.

    `share` is the part of the information that the split holds. The less that is, the less it says.
    """
    from scipy.special import ndtr, ndtri

    whole, right, wrong = ndtri(np.clip([formula, exact, split_formula], 1e-9, 1 - 1e-9))
    return np.asarray(ndtr(whole + share**4 * (right - wrong)))


@dataclass(frozen=True)
class Exponential(Assumed):
    """Entry at a steady rate, constant hazards and no losses, with a look after so many events."""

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
        """Each patient's: 1 for treatment."""
        return np.diff(self.treated(np.arange(self.patients + 1)))

    def power(self, effects: Floats, size: int, level: float, side: int) -> Floats:
        shares = np.array([self._treated_at_risk(effect, size) for effect in effects])
        return small_trials.two_hazards(
            side * effects, shares if side > 0 else 1 - shares, size, critical_value(level)
        )

    def _treated_at_risk(self, effect: float, events: int) -> float:
        """The treated share of those at risk at a typical event. Without `patients` it never moves."""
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

    def draw(self, random: np.random.Generator, effects: Floats, looks: Sequence[int]) -> Data:
        """Each patient's time from entry to the event."""
        means = self.median / math.log(2) * np.exp(-effects[:, None] * self.arm)
        return np.asarray(random.standard_exponential(means.shape) * means)

    def interim(self, data: Data, looks: Sequence[int], look: int, prior: Mixture) -> Interim:
        entry, events, dates = self.entry, looks[look], data + self.entry
        happened = np.argpartition(dates, events - 1, axis=1)[:, :events]
        now = np.take_along_axis(dates, happened[:, -1:], 1)
        failed = np.zeros(data.shape, bool)
        np.put_along_axis(failed, happened, True, 1)
        # Those yet to enter have negative times, so they come last and are in no risk set.
        order = np.argsort(np.where(failed, -data, entry - now), axis=1)
        arm, failed = self.arm[order], np.take_along_axis(failed, order, 1)
        shares = (np.cumsum(arm, axis=1) / np.arange(1, self.patients + 1))[failed].reshape(-1, events)
        likelihoods = Profiles(profiles.cox(shares, self.arm[happened].sum(axis=1)), prior)
        return Interim(likelihoods, np.searchsorted(entry, now[:, 0], side="right"), now[:, 0])


TYPES: dict[str, type[Assumed]] = {
    "binary": Risks,
    "ordinal": Proportions,
    "continuous": Normal,
    "time-to-event": Exponential,
}
