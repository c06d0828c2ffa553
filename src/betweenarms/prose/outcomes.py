"""Captions for the figures of outcomes, margins and diagnostics."""

from betweenarms.analysis.result import Result
from betweenarms.prose import cautions, findings
from betweenarms.prose.formatter import Caption, ResultFormatter, sentences


def _alt(words: ResultFormatter, picture: str) -> str:
    return sentences(picture, findings.relative(words), findings.absolute(words))


def shift_caption(words: ResultFormatter) -> Caption:
    text = sentences(
        "Each bar divides an arm’s patients by level, and lines join the boundaries between levels.",
        {-1: "Lower levels are better.", 1: "Higher levels are better."}.get(words.comparison.toward_benefit),
        "An odds ratio above 1 is a shift toward higher levels.",
    )
    return Caption(f"{words.endpoint}: {words.versus}.", text, _alt(words, "A stacked bar for each arm."))


def distributions_caption(words: ResultFormatter) -> Caption:
    text = (
        "Each arm’s distribution, on the same scales, with its unadjusted mean. Under them is the "
        f"{words.comparison.effect.measure.label} with its {words.ci}."
    )
    return Caption(f"{words.endpoint}: {words.versus}.", text, _alt(words, "A histogram for each arm."))


def margins_caption(words: ResultFormatter) -> Caption:
    tested = words.comparison.against_margin
    rule = "Non-inferiority is shown where the whole interval lies on the good side of the margin."
    text = sentences(
        f"The {words.name(tested or words.comparison.effect)} with its {words.ci}.", rule if tested else None
    )
    alt = sentences(
        "An interval for each population.", findings.non_inferiority(words) or findings.relative(words)
    )
    return Caption(
        f"{words.endpoint}, {'against the margin' if tested else 'by population'}: {words.versus}.", text, alt
    )


def diagnostics_caption(words: ResultFormatter, result: Result) -> Caption:
    course = result.diagnostics.course
    label = words.theme.text(result.endpoint.main.local_label or result.endpoint.main.label)
    letter = words.theme.letter
    along = "at each cut of the scale" if course and course.names else "over time, smoothed"
    first = f"The {label} {along}, with its pointwise {words.ci}. The model assumes the dashed line."
    parts = [
        *([first] if course else []),
        "The model’s residuals in each arm.",
        "How far leaving out one patient would move the treatment effect, in standard errors.",
    ]
    text = sentences(*(f"({letter(k)}) {part}" for k, part in enumerate(parts)))
    alt = sentences(
        "Plots that check the model.",
        *(list(cautions.cautions(words)) or ["No check gives cause for concern."]),
    )
    return Caption(f"{words.endpoint}, checks of the primary model: {words.versus}.", text, alt)
