"""What a reader should know before trusting a result. Each sentence appears only when it matters."""

from collections.abc import Iterator

from betweenarms.analysis.result import Result
from betweenarms.prose import findings
from betweenarms.prose.endpoint_text import endpoint_text
from betweenarms.prose.formatter import ResultFormatter, counted, listed


def broken_assumption(words: ResultFormatter) -> str | None:
    result = words.comparison
    if not isinstance(result, Result) or not (test := result.diagnostics.broken_assumption):
        return endpoint_text(words).assumption
    return (
        f"The data clearly contradict {test.measure.label} ({words.theme.p(test.p)}), so the "
        f"{result.endpoint.main.label} averages an effect that is not constant. "
        "Rely on the absolute measures, which do not need this assumption."
    )


def in_its_place(words: ResultFormatter) -> str | None:
    """The measures to rely on in place of a ratio that changes, unless the finding gives them already."""
    result = words.comparison
    is_broken = isinstance(result, Result) and result.diagnostics.broken_assumption
    return findings.over_time(words) if is_broken and not result.contradictions else None


def cautions(words: ResultFormatter) -> Iterator[str]:
    result, theme = words.comparison, words.theme
    if not isinstance(result, Result):
        return
    checks = result.diagnostics
    yield from filter(
        None, [broken_assumption(words), *endpoint_text(words).cautions, *result.summary.cautions]
    )
    if text := findings.left_out(words):
        yield text
    if checks.few_events is not None:
        yield (
            f"One arm has only {counted(theme, checks.few_events, 'event')}, or non-events, so the size of "
            "the effect is poorly known."
        )
    if not result.has_standard_error:
        return
    if checks.events_per_term is not None:
        yield (
            f"The model has only {theme.fixed(checks.events_per_term, 1)} events, or their equivalent, per "
            "term. With fewer than 10, adjustment can exaggerate the effect: compare the unadjusted one."
        )
    if checks.inflation is not None:
        yield (
            "The covariates are collinear with treatment, which multiplies the effect’s variance by "
            f"{theme.fixed(checks.inflation, 1)}. Check that all were measured before randomization."
        )
    if names := checks.unestimated:
        yield (
            f"A term for {listed(names)} could not be estimated, because it is constant, repeats other "
            "terms or predicts the outcome perfectly."
        )
    if checks.influential is not None:
        yield f"One patient alone moves the effect by {theme.fixed(checks.influential, 1)} standard errors."
