"""One endpoint: its figure and its table, then all that qualifies them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from betweenarms.analysis.comparison import Comparison
from betweenarms.endpoints.measures import Estimate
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
from betweenarms.report.document import Block, Paragraph, Picture, Section, TableBlock
from betweenarms.report.readouts import readouts
from betweenarms.report.sections.kind import SectionKind
from betweenarms.report.study import FigureStyle, Study
from betweenarms.tables.estimand import estimand_table
from betweenarms.tables.posteriors import posteriors_table
from betweenarms.tables.results import results_table


class EndpointResults(NamedTuple):
    """An endpoint's comparison for each treatment, and their rows of results.json."""

    comparisons: Sequence[Comparison]
    rows: Sequence[Estimate]


def analyse(comparisons: Sequence[Comparison], study: Study) -> EndpointResults:
    """Fit the models. A comparison works out each part when its rows are asked for, and keeps it."""
    return EndpointResults(comparisons, [row for comparison in comparisons for row in comparison.rows()])


def compose(results: EndpointResults, study: Study) -> Section:
    """Draw the outcome, and then report each treatment. Several treatments get a subsection each."""
    theme, style, first = study.theme, study.figure_style, results.comparisons[0]
    formatters = [ResultFormatter(comparison, theme) for comparison in results.comparisons]
    blocks: list[Block] = []
    if estimand := getattr(first.endpoint, "estimand", None):
        blocks.append(TableBlock.of(estimand_table(first.endpoint.name, estimand, theme=theme)))
    if first.is_post_hoc:
        blocks += [Paragraph(findings.finding(formatter)) for formatter in formatters]
    figures = outcome_figures(results.comparisons, **style)
    blocks += [Picture(figure, readouts(figure, formatters)) for figure in figures]
    subsections = [
        Section(formatter.versus, list(_main(formatter, style)), list(_subsections(formatter, style)))
        for formatter in formatters
    ]
    if len(subsections) == 1:
        blocks += subsections[0].blocks
        subsections = list(subsections[0].sections)
    return Section(
        formatters[0].endpoint,
        blocks,
        subsections,
        rows=[*results.rows, *(row for figure in figures for row in figure.rows)],
        methods=[paragraph for formatter in formatters for paragraph in methods.in_common(formatter)],
        place="post hoc" if first.is_post_hoc else "endpoints",
    )


def _main(formatter: ResultFormatter, style: FigureStyle) -> Iterator[Block]:
    comparison = formatter.comparison
    if comparison.arm_counts:
        yield TableBlock.of(results_table(comparison, theme=formatter.theme))
    else:  # A published interval alone would make a table of one row.
        yield Paragraph(findings.relative(formatter))
    yield from (Paragraph(caution, "caution") for caution in cautions(formatter))
    if comparison.patients is None and comparison.has_standard_error:
        yield Picture(compatibility(comparison, **style))


def _subsections(formatter: ResultFormatter, style: FigureStyle) -> Iterator[Section]:
    """Give those subsections that have something to show."""
    say, has_margin = formatter.say, formatter.comparison.against_margin is not None
    subsections = [
        (say("report.endpoint.non_inferiority" if has_margin else "report.endpoint.populations"), _margins),
        (say("report.endpoint.subgroups"), _subgroups),
        (benefit.heading(formatter), _benefit),
        (say("report.endpoint.posteriors"), _posteriors),
        (say("report.endpoint.sensitivity"), _sensitivity),
        (say("report.endpoint.diagnostics"), _diagnostics),
    ]
    for heading, write in subsections:
        if blocks := list(write(formatter, style)):
            yield Section(heading, blocks)


def _margins(formatter: ResultFormatter, style: FigureStyle) -> Iterator[Block]:
    comparison = formatter.comparison
    if comparison.against_margin or comparison.populations:
        confounded = formatter.say("report.endpoint.confounded") if comparison.populations else None
        yield Paragraph(sentences(findings.non_inferiority(formatter), confounded))
        yield Picture(margins(comparison, **style))


def _subgroups(formatter: ResultFormatter, style: FigureStyle) -> Iterator[Block]:
    effects = formatter.comparison.subgroups()
    if effects.variables and (reading := subgroups.reading(formatter, effects)):
        yield Paragraph(reading)
    if any(variable.levels for variable in effects.variables):
        yield Picture(forest(effects, **style))
    if any(variable.curve for variable in effects.variables):
        yield Picture(effect_curve(effects, **style))


def _benefit(formatter: ResultFormatter, style: FigureStyle) -> Iterator[Block]:
    if benefits := formatter.comparison.planned_benefit:
        yield Paragraph(benefit.reading(formatter, benefits))
        yield Picture(individual_benefit(benefits, **style))


def _posteriors(formatter: ResultFormatter, style: FigureStyle) -> Iterator[Block]:
    comparison = formatter.comparison
    by_prior = comparison.posterior()
    if reading := posteriors.reading(formatter, by_prior):
        yield Paragraph(reading)
    if by_prior.beliefs:
        yield Picture(prior_posterior(by_prior, **style))
        if comparison.endpoint.thresholds or comparison.against_margin:
            yield TableBlock.of(posteriors_table(by_prior, theme=formatter.theme))


def _sensitivity(formatter: ResultFormatter, style: FigureStyle) -> Iterator[Block]:
    if sensitivity := formatter.comparison.planned_sensitivity:
        yield Paragraph(subgroups.sensitivity_reading(formatter, sensitivity))
        yield Picture(forest(sensitivity, **style))


def _diagnostics(formatter: ResultFormatter, style: FigureStyle) -> Iterator[Block]:
    """Show the checks if the plan asks for them, or if an assumption clearly fails."""
    comparison = formatter.comparison
    checks = comparison.diagnostics
    if checks is None or not (getattr(comparison.endpoint, "diagnostics", False) or checks.broken_assumption):
        return
    if comparison.has_standard_error:
        yield Picture(diagnostics(comparison, **style))
    else:
        yield Paragraph(formatter.say("report.endpoint.cannot_be_checked"))


KIND = SectionKind(analyse, compose, name=lambda comparisons: f'Endpoint "{comparisons[0].endpoint.name}"')
