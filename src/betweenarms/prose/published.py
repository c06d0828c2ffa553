"""One published result, read aloud for a terminal."""

from textwrap import fill

from betweenarms.analysis.comparison import Comparison
from betweenarms.prose import findings, posteriors
from betweenarms.prose.formatter import ResultFormatter, sentences
from betweenarms.style.theme import Theme


def reading(result: Comparison, theme: Theme) -> str:
    words, found = ResultFormatter(result, theme), result.posterior()
    verdict = f"Verdict: {findings.verdict_name((result.against_margin or result.effect).verdict).lower()}."
    paragraphs = [
        sentences(verdict, findings.relative(words), findings.non_inferiority(words)),
        posteriors.information(words),
    ]
    for belief in found.beliefs:
        mean = words.value(belief.effect.measure.row(belief.mean))
        summary = f"Under it, the median is {words.full(belief.effect)} and the mean {mean}."
        paragraphs.append(sentences(posteriors.description(words, belief), summary))
    return "\n\n".join(fill(paragraph, 90) for paragraph in [*paragraphs, posteriors.reading(words, found)])
