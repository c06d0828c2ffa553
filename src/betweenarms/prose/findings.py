"""What a comparison found, in the sentences of page one."""

import math

from betweenarms.analysis.posteriors import PosteriorSummary
from betweenarms.analysis.result import Result
from betweenarms.analysis.verdicts import side, within
from betweenarms.endpoints.binary import RISK, STANDARDIZED_RISK
from betweenarms.endpoints.measures import Estimate
from betweenarms.prose.endpoint_text import endpoint_text
from betweenarms.prose.formatter import ResultFormatter, capital, figures_of, listed, sentences
from betweenarms.prose.priors import prior_name

_WORTH_SAYING = 0.005  # The share of outcomes missing. Fewer are still counted in the tables.


def finding(words: ResultFormatter) -> str:
    """The relative and the absolute effect, the verdict, and the probability of benefit."""
    return sentences(
        relative(words),
        non_inferiority(words),
        left_out(words),
        absolute(words),
        endpoint_text(words).further,
        over_time(words) if words.comparison.contradictions else None,
        probability(words),
    )


def left_out(words: ResultFormatter) -> str | None:
    """Who was randomized and is not in the comparison, unless they are very few."""
    result, theme = words.comparison, words.theme
    if not isinstance(result, Result):
        return None
    selected, missing = len(result.randomized.rows), sum(result.missing)
    control, treatment = result.missing
    return sentences(
        None
        if result.is_of_everyone
        else f"This is a selection of {theme.count(selected)} of the {theme.count(sum(result.allocated))} "
        "patients randomized to these arms.",
        f"The outcome is missing for {theme.count(missing)} of {theme.count(selected)} patients "
        f"({theme.percent(missing / selected)}): {theme.count(treatment)} with {words.treatment} and "
        f"{theme.count(control)} with {words.control}. They are left out, which can bias the comparison."
        if _lacks_outcomes(words)
        else None,
    )


def _lacks_outcomes(words: ResultFormatter) -> bool:
    result = words.comparison
    return isinstance(result, Result) and sum(result.missing) >= _WORTH_SAYING * len(result.randomized.rows)


def over_time(words: ResultFormatter) -> str | None:
    """Where the effect changes over time, one absolute measure would mislead as well, so all are given."""
    summary = words.comparison.summary
    rows = [row for row in summary.rows if row.measure.of and row.time is not None and row.has_interval]
    values = "; ".join(
        f"{words.name(row)}, {words.brief(row)}" for row in rows if row is not summary.absolute
    )
    return f"The other absolute measures, with their {words.ci}s, are: {values}." if values else None


def verdict_name(verdict: str | None) -> str:
    return {None: "No verdict", "not-estimable": "Not estimable"}.get(verdict) or capital(verdict or "")


def relative(words: ResultFormatter) -> str:
    effect = words.comparison.effect
    if not effect.penalized:
        return _claim(words)
    return f"{_claim(words)} This is Firth’s penalized estimate{_why_not(words)}."


def _claim(words: ResultFormatter) -> str:
    effect, limits = words.comparison.effect, words.comparison.endpoint.equivalence
    if not effect.has_interval:
        return f"For {words.versus}, the {effect.measure.label} cannot be estimated{_why_not(words)}."
    result = f"{effect.measure.label} {words.full(effect, p=True)}"
    bounds = listed(words.limits)
    if effect.verdict in ("benefit", "harm"):
        small = (
            f"The {effect.verdict} is small: its whole interval lies within the equivalence limits, {bounds}."
        )
        outcome = "better" if effect.verdict == "benefit" else "worse"
        claim = f"Outcomes were {outcome} with {words.treatment} than with {words.control}: {result}."
        return sentences(claim, small if within(effect, limits) else None)
    if effect.verdict in ("lower", "higher", "mixed"):
        claim = (
            f"The data show the {effect.measure.quantity} to be {'lower' if side(effect) < 0 else 'higher'} "
            f"with {words.treatment} than with {words.control}: {result}."
        )
        if not (others := words.comparison.contradictions):
            return f"{claim} The plan does not say which way is better."
        opposed = listed(f"the {words.name(row)} was {words.full(row)}" for row in others)
        return f"The evidence is mixed. {claim} Against that, {opposed}."
    if effect.verdict == "equivalent":
        return (
            f"The data show {words.treatment} and {words.control} to be equivalent within limits of "
            f"{bounds}: {result}."
        )
    if effect.verdict is None:
        cause = (
            "A selected population" if words.comparison.gives_verdict else "The interval is nominal, so it"
        )
        return f"For {words.versus}: {result}. {cause} gives no verdict."
    claim = f"The comparison of {words.treatment} with {words.control} is inconclusive: {result}."
    return sentences(claim, _ruled_out(words, effect))


def _ruled_out(words: ResultFormatter, effect: Estimate) -> str:
    printed = zip((effect.lower, effect.upper), figures_of(words.theme, effect)[1:], strict=True)
    names = {-1: ("benefit", "harm"), 0: ("fall", "rise"), 1: ("harm", "benefit")}[
        words.comparison.toward_benefit
    ]
    beyond = {
        name: f"a {name} beyond {text}"
        for name, (limit, text) in sorted(zip(names, printed, strict=True))
        if limit != effect.measure.null
    }
    if len(beyond) == 1:
        return f"The interval just reaches no effect, and rules out {listed(beyond.values())}."
    first, second = beyond
    return (
        f"The interval rules out {listed(beyond.values())}, but neither a {first} nor a {second} smaller "
        "than these."
    )


def absolute(words: ResultFormatter) -> str | None:
    if own := endpoint_text(words).absolute:
        return own
    comparison = words.comparison
    row = comparison.summary.absolute or comparison.estimates[-1]
    arms = comparison.per_arm(row.measure.of, row) if row.measure.of else []
    if math.isnan(row.estimate) or (len(arms) != 2 and row is comparison.estimates[-1]):
        return None
    if len(arms) != 2:
        return f"The {words.name(row)} was {words.full(row)}."
    # A risk is a bad thing, and the event may be a good one.
    subjects = {RISK: "The event occurred in", STANDARDIZED_RISK: "Adjusted, the share with the event was"}
    subject = subjects.get(arms[0].measure, f"{capital(words.name(arms[0]))} was")
    control, treatment = (words.value(arm, like=row if row.has_interval else None) for arm in arms)
    levels = f"{subject} {treatment} with {words.treatment} and {control} with {words.control}"
    if row is comparison.estimates[-1]:
        return f"{levels}."
    kind = "an unadjusted" if words.is_unadjusted(row) else "a"
    needed = number_needed(words, row)
    return sentences(
        f"{levels}, {kind} difference of {words.full(row)}.",
        needed and f"The {needed[0]} is {needed[1]}.",
        words.theme.text(comparison.summary.qualification or ""),
    )


def number_needed(words: ResultFormatter, row: Estimate) -> tuple[str, str] | None:
    """The reciprocal of a risk difference: its name, and its value with its interval (after Altman, 1998)."""
    comparison, sign = words.comparison, words.comparison.toward_benefit
    is_quoted = row.measure.of in (RISK, STANDARDIZED_RISK) and row is (comparison.summary.absolute or row)
    if not (is_quoted and row.has_interval and comparison.gives_verdict and sign):
        return None
    # Near no effect two intervals can disagree, and a reciprocal would make much of that.
    if side(row) != side(comparison.effect) or words.is_unadjusted(row):
        return None
    gain, (least, most) = sign * row.estimate, sorted((sign * row.lower, sign * row.upper))

    def patients(difference: float) -> str:
        return words.theme.count(math.ceil(1 / abs(difference) - 1e-9)) if abs(difference) > 1e-12 else "∞"

    name = f"number needed to treat for one more patient to {'benefit' if gain >= 0 else 'be harmed'}"
    if least < 0 < most:
        return (
            name,
            f"{patients(gain)} ({words.ci} {patients(most)} to benefit, through ∞, to {patients(least)} to "
            "harm)",
        )
    near, far = (most, least) if gain > 0 else (least, most)
    return name, f"{patients(gain)} ({words.ci} {words.theme.span(patients(near), patients(far))})"


def probability(words: ResultFormatter) -> str | None:
    if not (beliefs := words.comparison.posterior().beliefs) or words.comparison.contradictions:
        return None
    claim, chance = leading_claim(words, beliefs[0])
    spec, chances = (
        words.comparison.endpoint,
        [f"the probability {claim} is {words.theme.probability(chance)}"],
    )
    if isinstance(spec.margin, float):
        chances.append(
            f"that of non-inferiority {words.theme.probability(beliefs[0].better_than(spec.margin))}"
        )
    if spec.equivalence:
        chances.append(
            f"that of equivalence {words.theme.probability(beliefs[0].between(*spec.equivalence))}"
        )
    return f"Under {prior_name(beliefs[0].prior)}, {', and '.join(chances)}."


def leading_claim(words: ResultFormatter, belief: PosteriorSummary) -> tuple[str, float]:
    """What a posterior is first asked, in words that follow "the probability", and the answer."""
    if not words.comparison.toward_benefit:
        main = belief.spec.main
        if words.comparison.effect.estimate > main.null:
            return f"that {words.treatment} raises the {main.quantity}", 1 - belief.below(main.null)
        return f"that {words.treatment} lowers the {main.quantity}", belief.below(main.null)
    if words.comparison.gives_verdict:
        return "of any benefit", belief.benefit
    # While a trial runs its arms may be coded, and then "benefit" alone would not say whose.
    return f"that {words.treatment} is better than {words.control}", belief.benefit


def non_inferiority(words: ResultFormatter) -> str | None:
    row = words.comparison.against_margin
    if row is None or row.threshold is None:
        return None
    margin = f"the margin of {sentences(words.chosen(row.measure, row.threshold), words.unit(row.measure))}"
    subject = f"the interval of the {words.name(row)}, {words.span(row)},"
    among = " among the patients with an outcome" if _lacks_outcomes(words) else ""
    claim = {
        "non-inferior": f"Non-inferiority is shown{among}: {subject} lies wholly on the good side of "
        f"{margin}.",
        "inferior": f"The treatment is inferior: {subject} lies wholly beyond {margin}.",
        "inconclusive": f"Non-inferiority is not shown: {subject} includes {margin}.",
        "not-estimable": f"Non-inferiority cannot be judged against {margin}.",
    }.get(row.verdict or "", f"The data are not yet judged against {margin}.")
    return sentences(claim, _agreement(words))


def _agreement(words: ResultFormatter) -> str | None:
    result = words.comparison
    if not isinstance(result, Result) or not result.populations or not result.gives_verdict:
        return None
    verdicts = {
        part.population: part.against_margin.verdict
        for part in (result, *result.populations)
        if part.against_margin
    }
    if len(set(verdicts.values())) == 1:
        return "The populations agree on this."
    others = listed(
        f"{verdict_name(verdict).lower()} in “{name}”" for name, verdict in verdicts.items() if name
    )
    return (
        f"The populations disagree: the result is {verdict_name(verdicts[None]).lower()} in the main "
        f"analysis, and {others}."
    )


def _why_not(words: ResultFormatter) -> str:
    arm_counts = words.comparison.arm_counts
    if not arm_counts or arm_counts[0].events is None:
        return ", because the outcome does not vary enough, or does not overlap between the arms"
    control, treatment = (words.theme.fraction(tally.events or 0, tally.patients) for tally in arm_counts)
    empty = [
        name
        for name, tally in zip((words.control, words.treatment), arm_counts, strict=True)
        if not tally.events
    ]
    cause = {1: f"no patient on {listed(empty)} had the event", 2: "no patient had the event"}
    return f", because {cause.get(len(empty), 'the data put no bound on it')} ({treatment} against {control})"
