"""The flow of patients."""

from betweenarms.analysis.flow import Disposition, Flow
from betweenarms.figures.flow import flow
from betweenarms.prose.flow import reading
from betweenarms.report.document import Paragraph, Picture, Section
from betweenarms.report.sections.kind import SectionKind
from betweenarms.report.study import Study


def analyse(plan: Flow, study: Study) -> Disposition:
    """Count the patients at each stage, down to the analysis of the primary endpoint."""
    return plan.of(study.require_trial(), study.primary)


def compose(disposition: Disposition, study: Study) -> Section:
    """Give the counts in words, and then the CONSORT diagram."""
    blocks = (Paragraph(reading(study.theme, disposition)), Picture(flow(disposition, **study.figure_style)))
    return Section(study.theme.say("report.flow.heading"), blocks, rows=disposition.rows(), place="patients")


KIND = SectionKind(analyse, compose, name=lambda _: "flow", allows_blinding=True)
