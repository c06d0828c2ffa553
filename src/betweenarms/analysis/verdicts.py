"""What an interval allows one to conclude."""

import math

from betweenarms.endpoints.effect_spec import EffectSpec
from betweenarms.endpoints.measures import INTERVAL, Estimate, Measure, Verdict
from betweenarms.errors import InputError
from betweenarms.wording.phrase import Phrase

CONVENTIONAL = (0.8, 1.25)
NON_INFERIORITY = Measure("non_inferiority", Phrase("measures.non_inferiority"), holds=INTERVAL)
ZONE = Measure("indifference_zone", Phrase("measures.indifference_zone"), holds=("lower", "upper"))


def verdict(effect: Estimate, spec: EffectSpec) -> Verdict:
    if not effect.has_interval:
        return Verdict.NOT_ESTIMABLE
    if side(effect) and spec.toward_benefit:
        return Verdict.BENEFIT if side(effect) == spec.toward_benefit else Verdict.HARM
    if within(effect, spec.equivalence):
        return Verdict.EQUIVALENT
    return {-1: Verdict.LOWER, 0: Verdict.INCONCLUSIVE, 1: Verdict.HIGHER}[side(effect)]


def side(row: Estimate) -> int:
    """The side of no effect on which an interval wholly lies, as the main measure runs, or else 0."""
    sign = int(row.lower > row.measure.null) - int(row.upper < row.measure.null)
    return -sign if row.measure.opposes else sign


def contradicts(other: Estimate, primary: Estimate) -> bool:
    """Whether another measure of the same question tells a different story from a clear primary effect."""
    if not side(primary) or not other.has_interval:
        return False
    if other.measure.scale == primary.measure.scale:
        return side(other) != side(primary) and excludes(other, primary.estimate)
    return side(other) == -side(primary)


def excludes(row: Estimate, effect: float) -> bool:
    return effect < row.lower or effect > row.upper


def within(effect: Estimate, limits: tuple[float, float] | None) -> bool:
    return limits is not None and limits[0] <= effect.lower and effect.upper <= limits[1]


def against_margin(effect: Estimate, margin: float) -> Verdict:
    """The margin lies on the side of harm, so no effect shows which side is the good one."""
    if not effect.has_interval:
        return Verdict.NOT_ESTIMABLE
    if effect.lower <= margin <= effect.upper:
        return Verdict.INCONCLUSIVE
    return (
        Verdict.NON_INFERIOR
        if (effect.upper < margin) == (effect.measure.null < margin)
        else Verdict.INFERIOR
    )


def require_harmful(margin: float, measure: Measure, spec: EffectSpec) -> None:
    """A margin is the worst acceptable effect, so it must lie between no effect and the greatest harm."""
    low, high = measure.bounds
    rises_with_harm = (spec.toward_benefit < 0) != measure.opposes
    low, high = (measure.null, high) if rises_with_harm else (low, measure.null)
    if measure.scale == "points" and abs(margin) >= 1:
        raise InputError(
            f"margin: a {measure.label} is a proportion. Write {margin:g} points as {margin / 100:g}."
        )
    if not low < margin < high:
        raise InputError(
            f"margin: {margin:g} is not on the side of harm for the {measure.label}. "
            f"Give a value between {low:g} and {high:g}, or name another measure, as in "
            '{ measure = "risk_difference", value = 0.05 }.'
        )


def similarity(spec: EffectSpec) -> tuple[float, float] | None:
    """The effects that count as similar to none: the user's limits, or the conventional ones for a ratio."""
    return spec.equivalence or (CONVENTIONAL if spec.main.is_ratio else None)


def zone(overall: Estimate, spec: EffectSpec) -> Estimate | None:
    """The overall interval, widened by what counts as similar."""
    if (limits := similarity(spec)) is None:
        return None
    if overall.measure.is_ratio:
        return ZONE.row(math.nan, overall.lower * limits[0], overall.upper * limits[1])
    return ZONE.row(math.nan, overall.lower + limits[0], overall.upper + limits[1])


def against_zone(level: Estimate, overall: Estimate, common: float, zone: Estimate | None) -> Verdict:
    """`common` is the one effect that fits all the variable's levels, once each has its own prognosis."""
    if not level.has_interval:
        return Verdict.NOT_ESTIMABLE
    if excludes(level, overall.estimate) and (math.isnan(common) or excludes(level, common)):
        return Verdict.HETEROGENEOUS
    return Verdict.HOMOGENEOUS if zone and within(level, (zone.lower, zone.upper)) else Verdict.INCONCLUSIVE
