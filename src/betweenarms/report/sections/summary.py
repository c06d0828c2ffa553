"""Page one: the trial's answer."""

from collections.abc import Iterator, Sequence

from betweenarms.analysis.result import Result
from betweenarms.figures.forest.forest import forest
from betweenarms.prose import cautions, findings
from betweenarms.prose.formatter import ResultFormatter, sentences
from betweenarms.prose.priors import prior_label
from betweenarms.report.document import Block, Finding, Line, Paragraph, Picture, Section, Table
from betweenarms.report.study import Study

_FEWEST_FOR_A_FOREST = 3


def build(study: Study, headlines: Sequence[Finding]) -> Section:
    everything = [ResultFormatter(result, study.theme) for result in study.results]
    each = [words for words in everything if not words.comparison.is_post_hoc] or everything
    blocks: list[Block] = [*headlines, _table(each)]
    for words in each:
        verdict = words.comparison.against_margin or words.comparison.effect
        heading = (
            words.endpoint
            + " (post hoc)" * words.comparison.is_post_hoc
            + f": {words.versus}" * _has_rivals(words, each)
        )
        caution = sentences(cautions.broken_assumption(words), cautions.in_its_place(words))
        name, is_adverse = (
            words.verdict_name(verdict.verdict),
            verdict.verdict in ("harm", "inferior", "mixed"),
        )
        blocks.append(Finding(heading, name, findings.finding(words), caution, is_adverse))
    if len(each) < len(everything):
        blocks.append(Paragraph("Post hoc analyses are reported apart, after the prespecified ones.", "note"))
    if (
        len(each) >= _FEWEST_FOR_A_FOREST
        and len({words.comparison.effect.measure.scale for words in each}) == 1
    ):
        blocks.append(Picture(forest([words.comparison for words in each], **study.look)))
    return Section("Summary", blocks)


def _has_rivals(words: ResultFormatter, each: list[ResultFormatter]) -> bool:
    return sum(other.endpoint == words.endpoint for other in each) > 1


def _table(each: list[ResultFormatter]) -> Table:
    ci = each[0].ci if len({words.ci for words in each}) == 1 else "CI"
    chance = (
        "Probability of benefit"
        if all(words.comparison.endpoint.toward_benefit for words in each)
        else "Probability"
    )
    header = ["Endpoint", "Analysed", f"Effect ({ci})", f"Absolute effect ({ci})", "Verdict", chance]
    lines = list(_lines(each, same_level=ci != "CI"))
    used = [k for k in range(len(header)) if any(len(line.cells) > 1 and line.cells[k] for line in lines)]
    lines = [line._replace(cells=[line.cells[k] for k in used if k < len(line.cells)]) for line in lines]
    return Table("Main results.", [header[k] for k in used], lines, text_columns=len(used))


def _lines(each: list[ResultFormatter], *, same_level: bool) -> Iterator[Line]:
    """A cell's second line says what its first one is."""
    for k, words in enumerate(each):
        comparison, grouped = words.comparison, _has_rivals(words, each)
        if grouped and (k == 0 or each[k - 1].endpoint != words.endpoint):
            yield Line([words.endpoint])
        level = "" if same_level else f", {words.ci}"
        rows = (comparison.effect, comparison.summary.absolute)
        effects = [f"{words.brief(row)}\n{words.name(row)}{level}" if row else "" for row in rows]
        verdicts = [
            row.verdict for row in (comparison.against_margin, comparison.effect) if row and row.verdict
        ]
        verdict = "\nsuperiority: ".join(map(words.verdict_name, verdicts))
        name = words.treatment if grouped else words.endpoint
        yield Line([name, _analysed(words), *effects, verdict, _chance(words, each)], indented=grouped)


def _analysed(words: ResultFormatter) -> str:
    result, count = words.comparison, words.theme.count
    if not isinstance(result, Result):
        return ""
    analysed = sum(tally.patients for tally in result.arm_counts)
    return f"{count(analysed)} of {count(sum(result.allocated))}\nrandomized"


def _chance(words: ResultFormatter, each: list[ResultFormatter]) -> str:
    """Where some endpoint has no direction, each cell says what its probability is of."""
    comparison = words.comparison
    if not (beliefs := comparison.posterior().beliefs) or comparison.contradictions:
        return ""
    chance, under = (
        findings.leading_claim(words, beliefs[0])[1],
        words.theme.text(prior_label(beliefs[0].prior)),
    )
    if not all(other.comparison.endpoint.toward_benefit for other in each):
        side = "higher" if comparison.effect.estimate > comparison.effect.measure.null else "lower"
        claim = "benefit" if comparison.toward_benefit else f"{side} {comparison.effect.measure.quantity}"
        under = f"of {claim}, {under}"
    return f"{words.theme.probability(chance)}\n{under}"
