"""Who was randomized, and how completely they were followed."""

import math
from collections.abc import Iterable, Iterator
from functools import partial

import numpy as np

from betweenarms.analysis.arms import NO_ARM
from betweenarms.analysis.baseline import Characteristic, characteristics
from betweenarms.analysis.result import Result
from betweenarms.arrays import Floats
from betweenarms.prose.formatter import ResultFormatter, counted, listed, sentences
from betweenarms.report.document import Block, Line, Paragraph, Section, Table
from betweenarms.report.study import Study
from betweenarms.style.numbers import decimals_for
from betweenarms.style.theme import Arm, Theme

_VALUES = "Values are median (quartiles), or number (percentage of those with a value)."
_NO_TESTS = "There are no tests, because randomization makes any difference between arms chance."


def build(study: Study) -> Section:
    trial, theme = study.trial, study.theme
    # Treatments stand before control in every table.
    sizes = {arm: int(np.sum(trial.allocation == arm.place)) for arm in (*trial.arms[1:], trial.arms[0])}
    header = [f"{theme.name(arm)}\n{counted(theme, size, 'patient')}" for arm, size in sizes.items()]
    baseline = [line for own in characteristics(trial) for line in _baseline(theme, own, sizes)]
    measured = [[own for own in results if isinstance(own, Result)] for results in study.endpoints]
    missing = [_missing(theme, own, sizes) for own in measured if any(any(result.missing) for result in own)]
    whole = any(measured) and not any(result.population for results in measured for result in results)
    complete = "None lacks an outcome." if whole and not missing else None
    blocks: list[Block] = [Paragraph(sentences(*_randomized(study, sizes), complete))]
    if baseline:
        note = sentences(_VALUES, None if trial.blinded else _NO_TESTS)
        blocks.append(Table("Patients at baseline.", ["Characteristic", *header], baseline, note))
    if missing:
        blocks.append(Table("Patients without an outcome.", ["Endpoint", *header], missing))
    return Section("Patients", blocks)


def _randomized(study: Study, sizes: dict[Arm, int]) -> Iterator[str]:
    trial, theme = study.trial, study.theme
    selected, others = len(trial.patients), int(np.sum(trial.left_out[1] == NO_ARM))
    randomized = selected + len(trial.left_out[1]) - others
    if trial.blinded and others:
        everyone = theme.count(selected + others)
        yield f"Of {everyone} people in the data, the plan selects {theme.count(selected)}."
        return
    lead, allocated = f"{counted(theme, randomized, 'patient')} were randomized", "to"
    if others:
        lead += " to these arms"
    if selected < randomized:
        lead, allocated = f"{lead}, of whom the plan selects {theme.count(selected)}", "allocated to"
    shares = [f"{theme.count(size)} {allocated} {theme.name(arm)}" for arm, size in sizes.items()]
    if not_compared := selected - sum(sizes.values()):
        shares.append(f"{theme.count(not_compared)} {allocated} arms that this report does not compare")
    yield f"{lead}." if trial.blinded else f"{lead}: {listed(shares)}."
    if others:
        yield f"The plan leaves out another {theme.count(others)} in the data, with none of these arms."


def _baseline(theme: Theme, own: Characteristic, sizes: dict[Arm, int]) -> Iterator[Line]:
    places = [arm.place for arm in sizes]
    if own.counts is not None:
        known = np.array(list(sizes.values())) - own.missing[places]
        yield Line([own.label])
        for level, counts in zip(own.levels, own.counts[places].T, strict=True):
            yield Line([level, *map(partial(_share, theme), counts, known)], indented=True)
    elif own.quartiles is not None:
        yield Line([own.label, *_quartiles(theme, own.quartiles[places])])
    if own.missing.any():
        yield Line(["Missing", *map(theme.count, own.missing[places])], indented=True)


def _quartiles(theme: Theme, quartiles: Floats) -> Iterator[str]:
    known = quartiles[np.isfinite(quartiles)]
    decimals = decimals_for(float(np.ptp(known) or abs(known[0])) / 2) if (known % 1).any() else 0
    for own in quartiles:
        median, *limits = (theme.suited_to(known).fixed(value, decimals) for value in own)
        yield "–" if math.isnan(own[0]) else f"{median} ({theme.span(*limits)})"


def _missing(theme: Theme, results: list[Result], arms: Iterable[Arm]) -> Line:
    cells = {
        arm: _share(theme, missing, missing + tally.patients)
        for result in results
        for arm, missing, tally in zip(result.arms, result.missing, result.arm_counts, strict=True)
    }
    return Line([ResultFormatter(results[0], theme).endpoint, *(cells.get(arm, "") for arm in arms)])


def _share(theme: Theme, count: float, total: float) -> str:
    return f"{theme.count(count)} ({theme.percent(count / total)})" if total else theme.count(count)
