"""Words for imputed outcomes and for the tipping point."""

import math
from collections.abc import Iterator

from betweenarms.analysis.missing.tipping import TippingPoint, is_clear
from betweenarms.endpoints.imputation import TIPPING_POINT
from betweenarms.endpoints.measures import Estimate
from betweenarms.prose.formatter import Caption, ResultFormatter, sentences


def imputed(formatter: ResultFormatter) -> str | None:
    """Say whose outcomes chained equations imputed. A mixed model has sentences of its own."""
    patients = formatter.comparison.patients
    if not patients or not any(patients.imputed) or not any(patients.missing):
        return None
    slots: dict[str, int] = {}
    for arm, size, missing in zip(("control", "treatment"), patients.selected, patients.missing, strict=True):
        slots |= {f"{arm}_observed": size - missing, f"{arm}_patients": size}
    return formatter.say("imputation.findings.chained", **slots)


def observed_only(formatter: ResultFormatter) -> str | None:
    """Say in a caption that the imputed outcomes are not drawn, if there are any."""
    return formatter.say("imputation.observed_only") if imputed(formatter) else None


def footnotes(formatter: ResultFormatter) -> Iterator[str]:
    """Tell the reader of a table how many outcomes were imputed, and on what assumption."""
    comparison, say = formatter.comparison, formatter.say
    imputation, patients = getattr(comparison.endpoint, "imputation", None), comparison.patients
    if imputation and patients and any(patients.imputed):
        control, treatment = (
            formatter.theme.say("common.patients", count=count) for count in patients.imputed
        )
        yield say(
            "imputation.footnote.imputed",
            in_treatment=treatment,
            in_control=control,
            assumption=imputation.label,
        )
        if any(patients.missing):
            yield say("imputation.footnote.counts")


def tipping_point(formatter: ResultFormatter, tipping: TippingPoint | None = None) -> str | None:
    """Say what shift would change the conclusion. The tipping point defaults to that of the report."""
    tipping = tipping or formatter.comparison.planned_tipping_point
    if tipping is None or math.isnan(shift := tipping.shift):
        return None
    boundary = _boundary(formatter, tipping.tested)
    if math.isinf(shift):
        return formatter.say("imputation.tipping.never", boundary=boundary)
    size = shift_text(formatter, tipping, abs(shift))
    if tipping.scale != "units":
        ratio = formatter.theme.ratio(math.exp(shift), 2)
        size = formatter.say(f"imputation.tipping.size.{tipping.scale}", shift=size, ratio=ratio)
    key = "imputation.tipping.higher" if shift > 0 else "imputation.tipping.lower"
    return formatter.say(key, shift=size, boundary=boundary)


def why_no_tipping_point(formatter: ResultFormatter) -> str | None:
    """Say why a report has no tipping point, where a reader would look for one."""
    comparison = formatter.comparison
    if comparison.wants_tipping_point:
        return formatter.say("imputation.tipping.unavailable")
    if not comparison.patients or not any(imputed_by_arm := comparison.patients.imputed):
        return None
    if (tested := comparison.effect_to_tip).has_interval and not is_clear(tested):
        return formatter.say("imputation.tipping.already", boundary=_boundary(formatter, tested))
    return None if imputed_by_arm[1] else formatter.say("imputation.tipping.none_missing")


def _boundary(formatter: ResultFormatter, tested: Estimate) -> str:
    return formatter.say("imputation.no_effect" if tested.threshold is None else "imputation.margin")


def shift_text(formatter: ResultFormatter, tipping: TippingPoint, shift: float) -> str:
    """Print a shift, with the outcome's unit if it is in that."""
    if tipping.scale == "units":
        return formatter.value(TIPPING_POINT.row(shift))
    return formatter.theme.fixed(shift, 1 if abs(shift) >= 1 else 2)


def tipping_caption(formatter: ResultFormatter, tipping: TippingPoint) -> Caption:
    say = formatter.say
    alt = sentences(say("imputation.tipping.alt"), tipping_point(formatter, tipping))
    return Caption(say("imputation.tipping.title"), say("imputation.tipping.text"), alt)
