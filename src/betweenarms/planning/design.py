"""A trial that has yet to be run. It takes assumptions and never data, so it gives no post hoc power."""

import math
from collections.abc import Iterator
from concurrent.futures import Executor
from dataclasses import fields
from typing import Annotated, Literal

from pydantic import Field

from betweenarms.bayes.priors import Mixture, Prior, resolve
from betweenarms.endpoints.effect_spec import Direction, Level, side_of
from betweenarms.endpoints.measures import Measure
from betweenarms.errors import InputError
from betweenarms.planning.characteristics import OperatingCharacteristics, Scenario
from betweenarms.planning.outcomes import TYPES, Assumed
from betweenarms.planning.power import Power, Precision
from betweenarms.planning.rules import MOST_LOOKS, Stopping
from betweenarms.planning.simulation import Simulator, Truth
from betweenarms.spec import Name, Several

MOST_PATIENTS = 1_000_000
MOST_TRIALS = 1_000_000
MOST_WORK = 20_000_000_000
_LARGEST_RATIO = 1000
_WORK_OF_A_POSTERIOR = 200  # In patients of a time-to-event trial who take as long.

Size = Annotated[int, Field(ge=4, le=MOST_PATIENTS)]
Share = Annotated[float, Field(ge=1e-6, le=1 - 1e-6)]
Amount = Annotated[float, Field(ge=1e-9, le=1e9)]


class Design(Stopping):
    """A planned comparison of two arms: a plan's `[design]` table."""

    name: Name = Field(default="Primary endpoint", kw_only=False)
    """What the report calls the outcome."""
    type: Literal["binary", "ordinal", "continuous", "time-to-event"]
    """The type of outcome."""
    better: Direction | None = None
    """Whether a lower or a higher risk, level, mean or hazard is good. Only a hazard may leave it out."""
    risk: Share | None = None
    """Binary: the risk of the event in the control arm."""
    proportions: tuple[Share, ...] | None = Field(default=None, min_length=2, max_length=100)
    """Ordinal: the control arm's share in each level, from low to high."""
    sd: Amount | None = None
    """Continuous: the standard deviation within an arm, after any planned adjustment."""
    events: Size | None = None
    """Time to event: the events in both arms at the last look."""
    median: Amount | None = None
    """Time to event, for a simulation: the median time to the event in the control arm."""
    accrual: float | None = Field(default=None, ge=0, le=1e9)
    """Time to event, for a simulation: the time from the first entry to the last, in the median's unit."""
    unit: str = Field(default="", max_length=100)
    """Printed with `sd` and differences, or with `median` and `accrual`."""
    patients: Size | None = None
    """The most patients, in both arms together."""
    allocation: float = Field(default=1, ge=0.1, le=10)
    """Treated patients for each control."""
    level: Level = 0.95
    """Of the interval to which power and precision refer."""
    textbook: bool = False
    """Give the textbook formula's power, in place of that of the analysis that this library would run."""
    effects: Several[Annotated[float, Field(ge=-1e12, le=1e12)]] = Field(default=(), max_length=30)
    """True effects to consider, on the measure's own scale. No effect is always one. Defaults to a range."""
    within: Several[Amount] = Field(default=(), max_length=12)
    """Precisions for which to give the size: a factor for a ratio, a distance for a difference."""
    looks: (
        Annotated[int, Field(ge=1, le=MOST_LOOKS)] | Annotated[tuple[Size, ...], Field(max_length=MOST_LOOKS)]
    ) = 1
    """How many equally spaced analyses, counting the last; or the patients (or events) at each."""
    design_prior: Literal["skeptical"] | Prior | None = None
    """What the true effect may be. With it, a simulation gives the chance that each conclusion is right."""
    trials: int = Field(default=5000, ge=100, le=MOST_TRIALS)
    """Trials to simulate for each true effect, and for the design prior."""
    seed: int = Field(default=1, ge=0, lt=2**63)
    """The same seed gives the same answer, however the work is divided."""

    def power(self) -> Power:
        """The chance of showing benefit in one analysis at the end, by true effect."""
        if self.size is None:
            raise InputError(f"Power needs the trial's size. Add `{self.assumed.counted}`.")
        return Power(self, self.size)

    def precision(self, within: float) -> Precision:
        """The size at which the interval reaches `within` from the estimate: a factor, or a distance."""
        return Precision(self, self.but(within=[within]).within[0])

    def simulate(self, executor: Executor | None = None) -> OperatingCharacteristics:
        """The chance of each conclusion and the expected size. An executor shares out the work."""
        if not self.is_sequential:
            raise InputError(_NO_RULE)
        if executor is not None and not isinstance(executor, Executor):
            raise InputError(
                "Give a concurrent.futures.Executor. For a Dask client, use `client.get_executor()`."
            )
        simulator, effects = self.simulator, self.true_effects
        truths: list[Truth] = [*map(self.main.additive, effects), *filter(None, [self.drawn_from])]
        names = [*effects, None][: len(truths)]
        runs = zip(names, simulator.run(truths, self.trials, executor), strict=True)
        scenarios = [Scenario.of(effect, endings, simulator) for effect, endings in runs]
        return OperatingCharacteristics(
            self, tuple(scenarios[: len(effects)]), scenarios[-1] if self.drawn_from else None
        )

    @property
    def assumed(self) -> Assumed:
        kind = TYPES[self.type]
        return kind(**{field.name: getattr(self, field.name) for field in fields(kind)})

    @property
    def main(self) -> Measure:
        return TYPES[self.type].main

    @property
    def toward_benefit(self) -> int:
        """The sign of a beneficial effect, from `better` or else from `worthwhile`, or 0 if neither says."""
        return {"lower": -1, "higher": 1}.get(self.better or "neither") or self.direction(self.main)

    @property
    def side(self) -> int:
        """The sign of the effects that power refers to: benefit, or else those considered, or else lower."""
        return self.toward_benefit or side_of(self.effects, self.main) or -1

    @property
    def size(self) -> int | None:
        """The patients, or events, at the last look."""
        size: int | None = getattr(self, TYPES[self.type].counted)
        return size

    @property
    def standard_error(self) -> float:
        """Of the final estimate, if treatment has no effect."""
        return math.sqrt(self.assumed.variance / (self.size or math.nan))

    @property
    def is_sequential(self) -> bool:
        """Whether it has stopping rules to simulate."""
        return any((self.efficacy, self.harm, self.futility))

    @property
    def schedule(self) -> tuple[int, ...]:
        """The patients, or events, at each look."""
        size = self.size or 0
        if isinstance(self.looks, int):
            return tuple(size * k // self.looks for k in range(1, self.looks + 1))
        return self.looks if self.looks[-1:] == (size,) else (*self.looks, size)

    @property
    def true_effects(self) -> tuple[float, ...]:
        """Those given; or else round ones, about a standard error apart, from harm to clear benefit."""
        main, effects = self.main, self.effects
        if not effects:
            step = min(self.standard_error, 0.6) if main.is_ratio else self.standard_error
            digits = -math.floor(math.log10(step / 2))
            step = step if main.is_ratio else round(step, digits)
            spaced = [float(main.natural(self.side * k * step)) for k in range(-2, 6)]
            effects = tuple(round(effect, max(digits, 2) if main.is_ratio else digits) for effect in spaced)
        return tuple(sorted({main.null, *effects}))

    @property
    def drawn_from(self) -> Mixture | None:
        """The design prior, as a density."""
        return resolve(self.design_prior, ratio=self.main.is_ratio) if self.design_prior else None

    @property
    def simulator(self) -> Simulator:
        prior = resolve(self.prior_for(self.main), ratio=self.main.is_ratio)
        return Simulator(
            self.assumed, self.schedule, prior, self.rules(self.main, self.toward_benefit), self.seed
        )

    def faults(self) -> Iterator[str]:
        if found := [*super().faults(), *self._wrong_keys()]:
            yield from found
            return
        yield from self.assumed.faults()
        if self.main.is_ratio and not all(
            1 / _LARGEST_RATIO <= each <= _LARGEST_RATIO for each in self.effects
        ):
            yield f"`effects` are values of the {self.main.label}. Keep them between 0.001 and 1000."
        if self.main.is_ratio and min(self.within, default=2) <= 1:
            yield f"`within` is the factor from the {self.main.label} to its limits. Put it above 1."
        if self.is_sequential and not self.toward_benefit:
            yield 'stopping rules need to know which way is good. Add better = "lower" or better = "higher".'
        elif self.is_sequential:
            yield from self._cannot_simulate()

    def _wrong_keys(self) -> Iterator[str]:
        kind, given = TYPES[self.type], {key for key, value in self.given.items() if value not in (None, ())}
        own = {"patients", *(field.name for field in fields(kind))}
        others = {field.name for other in TYPES.values() for field in fields(other)} - own
        yield from (
            f"`{key}` does not apply to a {self.type} design. Remove it." for key in sorted(given & others)
        )
        needed = [*kind.needs, *["better"] * (kind.counted == "patients")]
        needed += [kind.counted] * (self.is_sequential or bool(self.effects))
        needed += kind.simulation_needs * self.is_sequential
        yield from (f"this {self.type} design needs `{key}`. Add it." for key in needed if key not in given)
        if not self.is_sequential and given & {"looks", "prior", "design_prior", "trials", "seed"}:
            yield _NO_RULE

    def _cannot_simulate(self) -> Iterator[str]:
        simulator, counted = self.simulator, self.assumed.counted
        looks = simulator.looks
        if list(looks) != sorted(set(looks)):
            yield f"`looks` must keep rising, up to the {self.size:,} {counted}. Correct them."
        elif self.assumed.arms(looks)[:, 0].min() < 2:
            yield f"the first look, at {looks[0]} {counted}, leaves under 2 for an arm. Look later."
        spreads = self.drawn_from.components if self.drawn_from and self.main.is_ratio else ()
        if any(abs(mean) + 2 * sd > math.log(_LARGEST_RATIO) for _, mean, sd in spreads):
            yield "`design_prior` reaches ratios past 1000. Narrow it to plausible effects."
        runs = self.trials * (len(self.true_effects) + bool(self.drawn_from)) * len(looks)
        each = self.assumed.width + _WORK_OF_A_POSTERIOR * max(1, len(simulator.prior.components))
        if runs * each > MOST_WORK:
            yield (
                f"{runs:,} simulated analyses of this design are over the limit of {MOST_WORK // each:,}. "
                "Use fewer `trials`, `effects` or `looks`."
            )


_NO_RULE = (
    "`looks`, `prior`, `design_prior`, `trials` and `seed` belong to a simulation, which needs a rule for "
    "stopping. Add `efficacy`, `harm` or `futility`."
)
