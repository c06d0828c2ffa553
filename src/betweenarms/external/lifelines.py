"""Results from models that were fitted with lifelines."""

from typing import Any

import numpy as np
import pandas as pd

from betweenarms.analysis.result import Result
from betweenarms.analysis.trial import Trial
from betweenarms.arrays import Floats
from betweenarms.endpoint_types import Published, TimeToEvent
from betweenarms.endpoints.measures import INTERVAL
from betweenarms.errors import InputError, nearest, quoted
from betweenarms.models.distributions import critical_value
from betweenarms.models.product_limit import Curve


def from_lifelines(
    *fitted: Any, name: str = "Survival", term: str | None = None, **keys: Any
) -> Result | Published:
    """A result from two KaplanMeierFitters, control first, or from one CoxPHFitter and its treatment `term`.

    Other keywords are those of `TimeToEvent` for the curves, and of `Published` for the Cox term.
    A term that a formula made from a factor, such as "arm[T.Placebo]", needs `treatment` and `control` too.
    """
    kinds = [type(fitter).__name__ for fitter in fitted]
    known = kinds in (["KaplanMeierFitter"] * 2, ["CoxPHFitter"])
    if not known or not all(hasattr(fitter, "durations") for fitter in fitted):
        raise InputError(
            f"from_lifelines takes two fitted KaplanMeierFitters, control first, or one fitted CoxPHFitter. "
            f"It was given {', '.join(kinds) or 'nothing'}. Fit them to right-censored data first."
        )
    return _curves(fitted, name, keys) if len(fitted) == 2 else _estimate(fitted[0], name, term, keys)


def _curves(fitters: tuple[Any, ...], name: str, keys: dict[str, Any]) -> Result:
    """The fitters keep their patients, so everything is computed afresh, by this library's definitions."""
    if not all(map(_is_plain, fitters)):
        raise InputError(
            "from_lifelines takes right-censored curves without weights or late entry. Refit them."
        )
    labels = [str(fitter.label) for fitter in fitters]
    labels = labels if labels[0] != labels[1] else ["Control", "Treatment"]
    arms = [_patients(fitter).assign(arm=label) for label, fitter in zip(labels, fitters, strict=True)]
    trial = Trial(pd.concat(arms), arm="arm", control=labels[0])
    return trial.compare(TimeToEvent(name, time="time", event="event", **keys))


def _is_plain(fitter: Any) -> bool:
    unweighted = np.all(np.asarray(fitter.weights) == 1)
    if not unweighted or fitter.entry is not None:
        return False
    # A curve fitted under another kind of censoring differs from the right-censored one of the same times.
    curve = Curve.fit(np.asarray(fitter.durations, float), np.asarray(fitter.event_observed, bool))
    times = np.asarray(fitter.timeline, float)
    return bool(
        np.allclose(curve.at(np.minimum(times, curve.times[-1])), fitter.survival_function_.iloc[:, 0])
    )


def _patients(fitter: Any) -> pd.DataFrame:
    return pd.DataFrame(
        {"time": np.asarray(fitter.durations), "event": np.asarray(fitter.event_observed, int)}
    )


def _estimate(fitter: Any, name: str, term: str | None, keys: dict[str, Any]) -> Published:
    terms = [str(known) for known in fitter.params_.index]
    if term is None or term not in terms:
        raise InputError(f"Name the Cox model's treatment term with `term`. {nearest(term or '', terms)}")
    products = [
        other for other in terms if _variable(term) in map(_variable, other.split(":")) and ":" in other
    ]
    if products or ":" in term:
        raise InputError(
            f"The Cox model has the interaction {quoted(products or [term])}, so no term is the treatment's "
            "effect in the whole trial. Refit it without interactions of the treatment."
        )
    contrast = _contrast(term, terms, str(keys.get("treatment")), str(keys.get("control")))
    effect = float(contrast @ fitter.params_.to_numpy())
    half = critical_value(1 - fitter.alpha) * np.sqrt(
        contrast @ fitter.variance_matrix_.to_numpy() @ contrast
    )
    interval = dict(zip(INTERVAL, np.exp([effect, effect - half, effect + half]).tolist(), strict=True))
    keys = {"better": "neither"} | interval | keys
    return Published(name, measure="hazard_ratio", reported_level=1 - fitter.alpha, **keys)


def _variable(term: str) -> str:
    """The column behind a term, which for a factor's level is what stands before the bracket."""
    return term.partition("[")[0]


def _contrast(term: str, terms: list[str], treatment: str, control: str) -> Floats:
    """Each term's weight in treatment against control, whichever arm the model took as its reference."""
    if term == _variable(term):
        return np.where(np.array(terms) == term, -1.0 if term == control else 1.0, 0)
    levels = {other: other.partition("[")[2].removeprefix("T.").removesuffix("]") for other in terms}
    signs = {treatment: 1.0, control: -1.0}
    if levels[term] not in signs:
        raise InputError(
            f'The term "{term}" sets "{levels[term]}" against the level that the formula chose, and either '
            "could be the control. Name the arms with `treatment` and `control`."
        )
    return np.array(
        [signs.get(levels[other], 0) if _variable(other) == _variable(term) else 0 for other in terms]
    )
