"""The tables of one comparison."""

import math
from collections.abc import Iterator

from betweenarms.analysis.posteriors import BENEFIT, HARM, SIMILAR, Posteriors
from betweenarms.analysis.result import Result
from betweenarms.endpoints.endpoint import Estimand
from betweenarms.endpoints.measures import EVENTS, MISSING, PATIENTS, Estimate
from betweenarms.endpoints.survival.measures import AT_RISK, BAND, CURVES_END, FOLLOW_UP, MEDIAN
from betweenarms.prose.formatter import ResultFormatter, brief, capital, figures_of, sentences
from betweenarms.prose.priors import prior_label
from betweenarms.report.document import Line, Table

_ONLY_DRAWN = (AT_RISK, BAND, CURVES_END)


def results(words: ResultFormatter) -> Table:
    """Every measure of the comparison, beside its value in each arm."""
    comparison = words.comparison
    counts = [row for row in comparison.main_rows() if row.measure in (PATIENTS, EVENTS)]
    if isinstance(comparison, Result) and any(comparison.missing):
        counts += [
            MISSING.row(n, arm=arm.name) for arm, n in zip(comparison.arms, comparison.missing, strict=True)
        ]
    # Rows for each level at each time are too many for a table. They are drawn, and are in results.json.
    own = [
        row
        for row in comparison.summary.rows
        if row.measure not in _ONLY_DRAWN and (row.time is None or row.level is None)
    ]
    rows = [*counts, *comparison.estimates, *own, *filter(None, [comparison.summary.assumption])]
    lines = list(_lines(words, rows))
    header = [
        "Measure",
        words.treatment,
        words.control,
        f"Comparison ({words.ci})",
        f"{words.theme.p_letter} value",
    ]
    note = (
        "The primary effect is in bold. Differences are treatment minus control, and ratios treatment over "
        "control."
    )
    return Table(f"{words.endpoint}: {words.versus}.", header, lines, note)


def _lines(words: ResultFormatter, rows: list[Estimate]) -> Iterator[Line]:
    in_arms: dict[tuple[object, ...], dict[str, Estimate]] = {}
    for row in rows:
        if row.arm is not None:
            in_arms.setdefault((row.measure, row.time, row.level), {})[row.arm] = row
    compared = {(row.measure.of, row.time, row.level) for row in rows if row.arm is None}

    def arms(key: tuple[object, ...]) -> list[str]:
        pair = [in_arms.get(key, {}).get(arm.name) for arm in words.comparison.arms[::-1]]
        return [_in_arm(words, row, pair) if row else "" for row in pair]

    for key, pair in in_arms.items():
        if key not in compared:
            yield Line([_name(words, next(iter(pair.values()))), *arms(key), "", ""])
    for row in (row for row in rows if row.arm is None):
        holds, key = row.measure.holds, (row.measure.of, row.time, row.level)
        p = "" if "p" not in holds else "–" if math.isnan(row.p) else words.theme.p_value(row.p)
        is_test, is_main = "p" in holds and "lower" not in holds, row in words.comparison.estimates
        named = next(iter(in_arms[key].values())) if key in in_arms and not is_main else row
        name = f"Test of {row.measure.label}" if holds == ("p",) else _name(words, named)
        if row.measure.of and key in in_arms and not is_main and words.is_unadjusted(row):
            name = f"{name}, unadjusted"
        if row.penalized:
            name = f"{name} (Firth)"
        cells = [name, *arms(key), "" if is_test else words.brief(row), p]
        yield Line(cells, bold=row is words.comparison.estimates[-1])
        if needed := words.number_needed(row):
            yield Line([capital(needed[0]), "", "", f"{needed.value} ({needed.interval})", ""], indented=True)


def _name(words: ResultFormatter, row: Estimate) -> str:
    unit = words.unit(row.measure) if row.arm is not None else ""
    return capital(words.name(row)) + (f" ({unit})" if unit else "")


def _in_arm(words: ResultFormatter, row: Estimate, pair: list[Estimate | None]) -> str:
    if math.isnan(row.estimate):
        return "not reached" if row.measure in (MEDIAN, FOLLOW_UP) else "not known"
    # Both arms are printed to the precision of the larger value.
    largest = max(
        (own for own in pair if own and not math.isnan(own.estimate)), key=lambda own: abs(own.estimate)
    )
    return figures_of(words.theme, row, like=largest)[0]


def posteriors(words: ResultFormatter, posteriors: Posteriors) -> Table:
    measure = posteriors.comparison.effect.measure
    header = ["Prior", f"Median ({words.credible})"]
    hidden = [] if words.limits else [SIMILAR]
    if posteriors.comparison.contradictions:
        hidden += [BENEFIT, HARM]
    for row in posteriors[0].probabilities():
        threshold = None if row.threshold is None else words.chosen(measure, row.threshold)
        header += (
            []
            if row.measure in hidden
            else [capital(sentences(words.theme.text(row.measure.label), threshold))]
        )
    lines = []
    for belief in posteriors.beliefs:
        chances = (words.value(row) for row in belief.probabilities() if row.measure not in hidden)
        lines.append(
            Line(
                [
                    capital(words.theme.text(prior_label(belief.prior))),
                    brief(words.theme, belief.effect),
                    *chances,
                ]
            )
        )
    title = f"{words.endpoint}: the {measure.label} under each prior, and the probability of each claim."
    return Table(title, header, lines)


def estimand(name: str, estimand: Estimand) -> Table:
    events = "; ".join(f"{event}: {strategy}" for event, strategy in estimand.intercurrent_events.items())
    attributes = {
        "Population": estimand.population,
        "Treatment": estimand.treatment,
        "Variable": estimand.variable,
        "Intercurrent events": events,
        "Summary measure": estimand.summary,
    }
    lines = [Line([attribute, text]) for attribute, text in attributes.items() if text]
    return Table(
        f"{name}: the estimand, as the plan states it.", ["Attribute", "Definition"], lines, text_columns=2
    )
