"""Adverse events: the common ones drawn, and all of them listed."""

from collections.abc import Sequence

from betweenarms.analysis.harms import Harm, Harms, Safety
from betweenarms.figures.harms import harms
from betweenarms.prose import harms as prose
from betweenarms.prose.formatter import brief, counted, listed, sentences
from betweenarms.report.document import Block, Line, Paragraph, Picture, Section, Table
from betweenarms.report.study import Study
from betweenarms.style.theme import Arm, Theme

_TREATMENTS_IN_A_TABLE = 2


def build(plan: Harms, study: Study) -> Section:
    safety, theme = plan.of(study.trial), study.theme
    tables = [
        _table(theme, safety, safety.arms[first : first + _TREATMENTS_IN_A_TABLE])
        for first in range(1, max(len(safety.arms), 2), _TREATMENTS_IN_A_TABLE)
    ]
    lead = Paragraph(sentences(prose.basis(theme, safety), prose.reading(theme, safety)))
    blocks: list[Block] = [lead, Picture(harms(safety, **study.look)), *tables]
    return Section("Harms", blocks, rows=safety.rows(), methods=[prose.method(theme, safety)])


def _table(theme: Theme, safety: Safety, treatments: Sequence[Arm]) -> Table:
    arms = [*treatments, safety.arms[0]]

    def line(harm: Harm, *, indented: bool = False, bold: bool = False) -> Line:
        risks = safety.risks(harm)
        counts = [prose.cell(theme, harm.affected[arm.place], risks[arm.place]) for arm in arms]
        differences = [brief(theme, safety.difference(harm, arm)) for arm in treatments]
        # In a tight column, a cell then breaks before its interval and not inside it.
        differences = [text.replace(" to ", "\xa0to\xa0") for text in differences]
        return Line([theme.text(harm.name), *counts, *differences], indented, bold)

    lines = [line(harm, bold=True) for harm in safety.overall]
    for group in safety.groups:
        lines += [line(group, bold=bool(group.terms)), *(line(term, indented=True) for term in group.terms)]
    ci = f"{theme.level(safety.level)} CI"
    header = [
        "Adverse event",
        *(f"{theme.name(arm)}\n{counted(theme, safety.patients[arm.place], 'patient')}" for arm in arms),
        *(f"Difference ({ci})" + f"\n{theme.name(arm)}" * (len(treatments) > 1) for arm in treatments),
    ]
    some = f": {listed(map(theme.name, treatments))}" if len(arms) < len(safety.arms) else ""
    note = f"Differences are from {theme.name(arms[-1])}, in percentage points." if treatments else None
    return Table(
        f"Patients with each adverse event{some}.", header, lines, sentences(prose.basis(theme, safety), note)
    )
