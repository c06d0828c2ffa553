"""The methods section, written from what was run."""

from collections.abc import Iterator

from betweenarms.analysis.result import Result
from betweenarms.data.dataset import Dataset
from betweenarms.data.factor import Factor
from betweenarms.data.terms import Term, read_term
from betweenarms.endpoints.endpoint import Endpoint
from betweenarms.models.likelihoods import WaldLikelihood
from betweenarms.prose.formatter import ResultFormatter, listed, sentences

_VERDICTS = (
    "The verdict is benefit or harm where the primary effect’s interval lies wholly on one side of no "
    "effect, equivalent where it lies within limits that the plan gives, and otherwise inconclusive. "
    "It is mixed where another measure of the same outcome contradicts the primary one."
)
_UNDIRECTED = (
    "Where the plan does not say which way is better, the verdict is equivalent if the primary effect’s "
    "interval lies within limits that the plan gives, lower or higher if it lies wholly on one side of no "
    "effect, and otherwise inconclusive."
)
_MULTIPLICITY = "Intervals are not adjusted for the number of endpoints or comparisons."
_FIRTH = (
    "Where it has no finite estimate it is Firth’s, with limits and P from the penalized profile likelihood."
)
_INTERIM = (
    "This is an interim analysis. Its intervals and P values are nominal, take no account of repeated looks, "
    "and give no verdicts."
)
_MODELS = (
    "Each treatment was compared with control on those two arms alone, by the arm to which patients were "
    "randomized. A model’s effect has a Wald interval, and the P value that matches it."
)
_ZONE = (
    "Subgroups are exploratory, and are read against an indifference zone around the overall effect (Hahn "
    "and others, 2022). A subgroup is flagged where its interval excludes the overall estimate and, with "
    "patients’ data, the common effect stratified by its variable. Chance alone does that in about one in "
    "eleven variables with four levels."
)
_SUBGROUP_MODELS = (
    "Each subgroup variable has its own model: the primary one, with a treatment effect for each level, or "
    "for a continuous variable an interaction with a restricted cubic spline. Interactions have "
    "Wald tests where errors are sandwich estimates, and otherwise likelihood-ratio or F tests."
)
_SHRINKAGE = (
    "Shrunken estimates come from a hierarchical model in which a variable’s levels are normal around a "
    "common mean, with a half-normal prior for their standard deviation."
)
_POSTERIORS = (
    "Posteriors are the prior times the likelihood, computed on a grid without sampling, and their intervals "
    "have equal tails. Each figure’s caption states its priors."
)


def of_endpoint(words: ResultFormatter) -> str:
    result = words.comparison
    own = [*result.summary.rows, *filter(None, [result.summary.assumption])]
    measures = map(
        words.theme.text, [*result.summary.remarks, *dict.fromkeys(row.measure.method for row in own)]
    )
    if isinstance(result, Result):
        return sentences(*_model(result), *measures, _likelihood(result))
    if result.arm_counts:
        return sentences(
            f"The {result.effect.measure.label} was computed from the published counts.", *measures
        )
    scale = " on the log scale" * result.effect.measure.is_ratio
    return (
        "The estimate is as published. Its standard error and P value come from the width of its "
        f"{words.ci}{scale}."
    )


def in_common(words: ResultFormatter) -> Iterator[str]:
    """Paragraphs that several endpoints share, so that the report prints each once."""
    result, subgroups = words.comparison, words.comparison.subgroups()
    from_patients = isinstance(result, Result)
    yield from [_MODELS] * from_patients
    if result.gives_verdict:
        yield from (_VERDICTS if result.endpoint.toward_benefit else _UNDIRECTED, _MULTIPLICITY)
    else:
        yield _INTERIM
    if subgroups.variables:
        yield from [_ZONE, *[_SUBGROUP_MODELS] * from_patients, *[_SHRINKAGE] * result.endpoint.shrink]
    if result.posterior().beliefs:
        yield _POSTERIORS


def _model(result: Result) -> Iterator[str]:
    endpoint, table = result.endpoint, result.sample.table
    terms = [*result.sample.terms(endpoint.terms), *result.sample.strata(endpoint.strata)]
    yield f"The {endpoint.main.label} comes from {endpoint.model_name}."
    if any(row.penalized for row in (*result.estimates, *result.summary.rows)):
        yield _FIRTH
    yield f"The primary model {_adjustment(endpoint, table)}."
    if lacking := [term.label for term in terms if not term.observed.all()]:
        yield (
            f"Patients who lack {listed(lacking, 'or')} are kept, with an indicator or a level of their own."
        )
    yield f"Standard errors are {endpoint.sandwich_name if endpoint.sandwich else 'model-based'}."
    for other in () if isinstance(endpoint.sensitivity, bool) else endpoint.sensitivity:
        yield f"The sensitivity analysis “{other.name}” {_adjustment(other.applied_to(endpoint), table)}."


def _adjustment(endpoint: Endpoint, table: Dataset) -> str:
    terms = [read_term(table, text, "adjust") for text in endpoint.terms]
    strata = [read_term(table, text, "strata", categorical=True) for text in endpoint.strata]
    parts = [f"is adjusted for {listed(map(_term, terms))}"] if terms else []
    parts += [f"has {listed(term.label for term in strata)} {endpoint.strata_role}"] if strata else []
    return ", and ".join(parts) or "is not adjusted"


def _likelihood(result: Result) -> str | None:
    if not result.posterior().beliefs:
        return None
    if isinstance(result.likelihood, WaldLikelihood):
        return "Posteriors use the normal or t likelihood that the effect’s interval implies."
    return "Posteriors use the primary model’s profile likelihood."


def _term(term: Term) -> str:
    if isinstance(term.values, Factor):
        return term.label
    return f"{term.label} as a " + (
        f"{term.knots}-knot restricted cubic spline" if term.knots else "linear term"
    )
