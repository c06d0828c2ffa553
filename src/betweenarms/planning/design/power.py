"""Power and precision of a trial that is analysed once, at its end."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from betweenarms.analysis.tabular import Tabular
from betweenarms.arrays import Floats
from betweenarms.endpoints.measures import Estimate, Measure
from betweenarms.models.distributions import critical_value
from betweenarms.planning.design.settings import DesignSettings

POWER = Measure("power", "power", "probability")
_CUSTOMARY = (0.8, 0.9)
_FARTHEST = 100  # In standard errors.


@dataclass(frozen=True)
class Power(Tabular):
    """What `Design.power` returns: the chance of the verdict "benefit", by the true effect."""

    design: DesignSettings
    size: int

    def at(self, effects: ArrayLike) -> Floats:
        return self._at(np.array([self.design.main.additive(effect) for effect in np.ravel(effects)], float))

    @cached_property
    def detectable(self) -> dict[float, float]:
        """The effects against which the power is 80% and 90%. NaN where no effect gives that much."""
        design, wanted = self.design, np.array(_CUSTOMARY)
        reach = _FARTHEST * design.standard_error
        low = np.zeros(len(wanted))
        high = low + design.side * (min(reach, math.log(1000)) if design.main.is_ratio else reach)
        reached = self._at(high) >= wanted
        for _ in range(50):
            middle = (low + high) / 2
            short = self._at(middle) < wanted
            low, high = np.where(short, middle, low), np.where(short, high, middle)
        effects = np.where(reached, design.main.natural(high), np.nan)
        return dict(zip(_CUSTOMARY, effects.tolist(), strict=True))

    @property
    def effects_of_interest(self) -> list[float]:
        """Those of the design, and on to where the power is high."""
        main = self.design.main
        reach = [
            1.25 * main.additive(effect) for effect in self.detectable.values() if not math.isnan(effect)
        ]
        return [*self.design.true_effects, *map(main.natural, reach)]

    def curve(self, low: float, high: float) -> tuple[Floats, Floats]:
        """Effects from `low` to `high`, closest together where the curve is steep, and their power."""
        design = self.design
        ends = design.main.additive(low), design.main.additive(high)
        steep = design.side * design.standard_error * np.linspace(-2, 6, 81)
        effects = np.union1d(np.linspace(*ends, 101), np.clip(steep, *ends))
        return design.main.natural(effects), self._at(effects)

    def rows(self) -> list[Estimate]:
        design = self.design
        detectable = Measure("detectable_effect", "detectable effect", design.main.scale)
        return [
            POWER.row(power, threshold=effect, endpoint=design.name)
            for effect, power in zip(design.true_effects, self.at(design.true_effects), strict=True)
        ] + [
            detectable.row(effect, threshold=power, endpoint=design.name)
            for power, effect in self.detectable.items()
        ]

    def _at(self, effects: Floats) -> Floats:
        design, assumed = self.design, self.design.assumed
        power = assumed.textbook_power if design.textbook else assumed.power
        return power(effects, self.size, design.level, design.side)


@dataclass(frozen=True)
class Precision(Tabular):
    """What `Design.precision` returns: the size at which the interval reaches so far from the estimate."""

    design: DesignSettings
    within: float
    """A factor for a ratio, and a distance for a difference."""

    @property
    def size(self) -> float:
        """Patients in both arms together, or events for a time to an event. It is not rounded."""
        design = self.design
        return (
            design.assumed.variance * (critical_value(design.level) / design.main.additive(self.within)) ** 2
        )

    def rows(self) -> list[Estimate]:
        counted = self.design.assumed.counted
        measure = Measure(f"{counted}_for_precision", f"{counted} needed", "count")
        return [measure.row(self.size, threshold=self.within, endpoint=self.design.name)]
