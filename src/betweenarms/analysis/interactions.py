"""Models in which the treatment effect varies with a patient's characteristics."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from betweenarms.analysis.covariates import Spline, require_printable
from betweenarms.analysis.sample import MOST_TERMS, Sample, design_of, size_of
from betweenarms.analysis.subgroups import EffectRow, Variable
from betweenarms.arrays import Bools, Floats, Ints
from betweenarms.data.factor import Factor
from betweenarms.data.terms import Term
from betweenarms.endpoints.fitted import Fitted
from betweenarms.endpoints.spread import Histogram
from betweenarms.errors import InputError
from betweenarms.models.design_matrix import Indicator, Regressor
from betweenarms.models.newton import Fit, Model

_FEWEST_FOR_A_CURVE = 10
_EVENTS_PER_INTERACTION = 5


def modifier(sample: Sample, text: str) -> Term:
    """A number with many values stays continuous, as a spline. Anything else is categorical."""
    term = sample.term(text, "subgroups")
    if not term.observed.any():
        raise InputError(f'subgroups: column "{term.column}" is empty for every patient compared. Remove it.')
    if not isinstance(term.values, Factor):
        if len(np.unique(term.values[term.observed])) >= _FEWEST_FOR_A_CURVE:
            term = Spline(term.column, term.label, term.values, term.knots or 4)
        else:
            term = sample.term(term.column, "subgroups", categorical=True)
    require_printable(term, "subgroups")
    return term


def along(sample: Sample, primary: Fitted, term: Term) -> Variable:
    """The effect in each level of one variable, or along it."""
    variable = Variable(term.column, term.label, interaction=math.nan, missing=int(np.sum(~term.observed)))
    if variable.missing:
        sample, term = sample.take(term.observed), term.take(term.observed)
    if isinstance(term.values, Factor):
        return _by_level(variable, term, term.values, sample, primary)
    return _as_curve(variable, term, term.values, sample, primary)


def joint_test(sample: Sample, primary: Fitted, terms: Sequence[Term]) -> float:
    """P for all interactions in one model, or NaN where the trial is too small for so many."""
    size = size_of(terms)
    if sample.outcome.effective_size() < _EVENTS_PER_INTERACTION * size or 4 * size > MOST_TERMS:
        return math.nan
    return _interacting(sample, primary, terms)[1]


def _by_level(variable: Variable, term: Term, factor: Factor, sample: Sample, primary: Fitted) -> Variable:
    codes = {factor.levels[k]: k for k in np.flatnonzero(factor.counts()).tolist()}
    arm_counts = {name: sample.arm_counts(factor.codes == code) for name, code in codes.items()}
    levels = {name: EffectRow(name, primary.measure.row(), math.nan, arm_counts[name]) for name in codes}
    # In a level that lacks an arm, a treatment term would measure the level and not the treatment.
    compared = [name for name in codes if all(tally.patients for tally in arm_counts[name])]
    if not compared:
        return replace(variable, levels=tuple(levels.values()))
    effects = list(_in_treated((Indicator(factor.codes, codes[name]) for name in compared), sample.treated))
    strata = [*sample.strata(sample.endpoint.strata), term]
    model, names = sample.named_model(effects, sample.covariates(without=[term.column]), strata)
    full, smaller, p = _nested(primary, model, names, np.ones((len(effects), 1)))
    common = float(full.measure.natural(smaller.term(0)[0]))
    if not (finite := full.fit.estimable[: len(effects)]).all():
        # A level that runs away keeps its own term in both models, and so leaves the test.
        shared = np.c_[finite, np.eye(len(effects))[:, ~finite]]
        p = _nested(primary, model, names, shared)[2] if finite.sum() > 1 else math.nan
    for k, name in enumerate(compared):
        levels[name] = EffectRow(name, full.effect(k), full.coefficient(k)[1], arm_counts[name])
    return replace(variable, levels=tuple(levels.values()), interaction=p, common=common)


def _as_curve(variable: Variable, term: Term, values: Floats, sample: Sample, primary: Fitted) -> Variable:
    full, p = _interacting(sample, primary, [term])
    low, high = np.quantile(values, [0.025, 0.975])
    at = np.linspace(low, high, 80)
    contrasts = np.array([np.ones(len(at)), *term.curve(at)])
    size = len(contrasts)
    (estimate, se), df = np.full((2, len(at)), math.nan), full.fit.df
    # The variable's own terms come next. Without them, the interactions would measure its prognosis too.
    if full.fit.estimable[: 2 * size - 1].all():
        estimate = full.fit.coefficients[:size] @ contrasts
        se = np.sqrt(np.abs(np.sum(contrasts * (full.covariance(size) @ contrasts), axis=0)))
        # The ends rest on the fewest patients, so their degrees of freedom are safe for the whole curve.
        df = min(full.contrast_df(contrasts.T[[end]]) for end in (0, -1))
    else:
        p = math.nan
    curve = full.measure.course(term.label, at, estimate, se, full.level, df)
    return replace(variable, curve=curve, histogram=Histogram.of(values), interaction=p)


def _interacting(sample: Sample, primary: Fitted, terms: Sequence[Term]) -> tuple[Fitted, float]:
    """The model of treatment by every row of these terms, and its P value against treatment alone."""
    model, names = _product_model(sample, terms)
    full, _, p = _nested(primary, model, names, np.eye(len(model.design) - len(names))[:, :1])
    return full, p


def _product_model(sample: Sample, terms: Sequence[Term]) -> tuple[Model, tuple[str, ...]]:
    modifiers = design_of(terms)
    effects = [sample.treated.astype(float), *_in_treated(modifiers.values(), sample.treated)]
    others = sample.covariates(without=[term.column for term in terms])
    return sample.named_model(effects, modifiers | others, sample.strata(sample.endpoint.strata))


def _in_treated(rows: Iterable[Regressor], treated: Bools) -> Iterator[Regressor]:
    """Each row times treatment. A factor's indicators go on sharing their codes."""
    shared: dict[int, Ints] = {}
    for row in rows:
        if not isinstance(row, Indicator):
            yield row * treated
            continue
        if id(row.codes) not in shared:
            shared[id(row.codes)] = (row.codes + 1) * treated
        yield Indicator(shared[id(row.codes)], row.code + 1)


def _nested(primary: Fitted, model: Model, names: Sequence[str], common: Floats) -> tuple[Fitted, Fit, float]:
    """The fit with every effect free, that with them held to the columns of `common`, and P between them."""
    start, effects = _start(primary, model, names, common[:, 0]), len(common)
    each = np.eye(len(start))
    free = np.c_[each[:, :effects] @ common, each[:, effects:]]
    smaller = model.fit(start, free, tolerance=1e-5)
    # A term that has run away cannot come back, though with more freedom it may be finite.
    finite = np.all(smaller.estimable | ~free.any(axis=1))
    larger = model.fit(model.released(smaller) if finite else start)
    full = replace(primary, model=model, fit=larger)
    return full, smaller, _wald_test(full, common[:, 0]) if full.sandwich else model.test(smaller, larger)


def _wald_test(full: Fitted, shared: Floats) -> float:
    """P, by the errors of the intervals, that the effects marked in `shared` are equal and the rest are 0.

    Effects without a finite estimate leave the test.
    """
    full.covariance(len(shared))
    finite = np.array([not math.isnan(full.coefficient(k)[0]) for k in range(len(shared))])
    each, equal = np.eye(len(shared)), shared > 0
    contrasts = np.r_[np.diff(each[equal & finite], axis=0), each[~equal & finite]]
    return full.wald_test(contrasts) if len(contrasts) and (equal & finite).any() else math.nan


def _start(primary: Fitted, model: Model, names: Sequence[str], shares: Floats) -> Floats:
    """Whatever the primary fit has already found, which about halves the steps."""
    fit, terms = primary.fit, len(primary.model.design)
    overall, *slopes = fit.slopes(terms)
    known = dict(zip(primary.terms, slopes, strict=True))
    start = model.start(np.append(overall * shares, [known.get(name, 0) for name in names]))
    own = start[len(model.design) :]
    if (
        overall
        and fit.estimable.all()
        and known.keys() <= set(names)
        and len(own) == len(fit.coefficients) - terms
    ):
        own[:] = fit.coefficients[terms:]
    return start
