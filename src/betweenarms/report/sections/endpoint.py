"""One endpoint: its figure and its table, then all that qualifies them."""

from collections.abc import Iterator, Sequence

from betweenarms.analysis.comparison import Comparison
from betweenarms.analysis.result import Result
from betweenarms.figures.compatibility import compatibility
from betweenarms.figures.diagnostics import diagnostics
from betweenarms.figures.effect_curve import effect_curve
from betweenarms.figures.forest.forest import forest
from betweenarms.figures.forest.margins import margins
from betweenarms.figures.individual_benefit import individual_benefit
from betweenarms.figures.outcomes import outcome_figures
from betweenarms.figures.prior_posterior import prior_posterior
from betweenarms.prose import benefit, findings, methods, posteriors, subgroups
from betweenarms.prose.cautions import cautions
from betweenarms.prose.formatter import ResultFormatter, sentences
from betweenarms.report.document import Block, Paragraph, Picture, Section
from betweenarms.report.readouts import readouts
from betweenarms.report.sections import tables
from betweenarms.report.study import FigureStyle, Study


def build(results: Sequence[Comparison], study: Study) -> Section:
    each, look, endpoint = (
        [ResultFormatter(result, study.theme) for result in results],
        study.look,
        results[0].endpoint,
    )
    blocks: list[Block] = []
    if estimand := getattr(endpoint, "estimand", None):
        blocks.append(tables.estimand(endpoint.name, estimand))
    if results[0].is_post_hoc:
        blocks += [Paragraph(findings.finding(words)) for words in each]
    figures = outcome_figures(results, **look)
    blocks += [Picture(figure, readouts(figure, each)) for figure in figures]
    parts = [Section(words.versus, list(_main(words, look)), list(_parts(words, look))) for words in each]
    rows = [row for result in results for row in result.rows()]
    rows += [row for figure in figures for row in figure.rows]
    shared = list(dict.fromkeys(paragraph for words in each for paragraph in methods.in_common(words)))
    if len(parts) == 1:
        return Section(each[0].endpoint, [*blocks, *parts[0].blocks], parts[0].sections, rows, shared)
    return Section(each[0].endpoint, blocks, parts, rows, shared)


def _main(words: ResultFormatter, look: FigureStyle) -> Iterator[Block]:
    # A published interval alone would make a table of one row.
    yield tables.results(words) if words.comparison.arm_counts else Paragraph(findings.relative(words))
    yield from (Paragraph(caution, "caution") for caution in cautions(words))
    if not isinstance(words.comparison, Result) and words.comparison.has_standard_error:
        yield Picture(compatibility(words.comparison, **look))


def _parts(words: ResultFormatter, look: FigureStyle) -> Iterator[Section]:
    parts = {
        "Non-inferiority" if words.comparison.against_margin else "Populations and limits": _margins,
        "Subgroups": _subgroups,
        benefit.heading(words): _benefit,
        "Priors and posteriors": _posteriors,
        "Sensitivity analyses": _sensitivity,
        "Checks of the model": _diagnostics,
    }
    return (Section(title, blocks) for title, part in parts.items() if (blocks := list(part(words, look))))


def _margins(words: ResultFormatter, look: FigureStyle) -> Iterator[Block]:
    result = words.comparison
    populations = result.populations if isinstance(result, Result) else []
    if result.against_margin or populations:
        confounded = (
            "A population selected after randomization is open to confounding, so it supports the main "
            "analysis and cannot replace it."
        )
        yield Paragraph(sentences(findings.non_inferiority(words), confounded if populations else None))
        yield Picture(margins(result, **look))


def _subgroups(words: ResultFormatter, look: FigureStyle) -> Iterator[Block]:
    found = words.comparison.subgroups()
    if found.variables and (reading := subgroups.reading(words, found)):
        yield Paragraph(reading)
    if any(variable.levels for variable in found.variables):
        yield Picture(forest(found, **look))
    if any(variable.curve for variable in found.variables):
        yield Picture(effect_curve(found, **look))


def _benefit(words: ResultFormatter, look: FigureStyle) -> Iterator[Block]:
    if isinstance(words.comparison, Result) and (found := words.comparison.planned_benefit):
        yield Paragraph(benefit.reading(words, found))
        yield Picture(individual_benefit(found, **look))


def _posteriors(words: ResultFormatter, look: FigureStyle) -> Iterator[Block]:
    found = words.comparison.posterior()
    if reading := posteriors.reading(words, found):
        yield Paragraph(reading)
    if found.beliefs:
        yield Picture(prior_posterior(found, **look))
    if found.beliefs and (words.comparison.endpoint.thresholds or words.comparison.against_margin):
        yield tables.posteriors(words, found)


def _sensitivity(words: ResultFormatter, look: FigureStyle) -> Iterator[Block]:
    result = words.comparison
    if isinstance(result, Result) and result.endpoint.sensitivity:
        yield Paragraph(subgroups.sensitivity_reading(words, result.sensitivity()))
        yield Picture(forest(result.sensitivity(), **look))


def _diagnostics(words: ResultFormatter, look: FigureStyle) -> Iterator[Block]:
    result = words.comparison
    if not isinstance(result, Result) or not (
        result.endpoint.diagnostics or result.diagnostics.broken_assumption
    ):
        return
    if result.has_standard_error:
        yield Picture(diagnostics(result, **look))
    else:
        yield Paragraph("The model has no finite estimate of the effect, so it cannot be checked.")
