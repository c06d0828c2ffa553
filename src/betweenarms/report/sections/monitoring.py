"""Interim looks at one endpoint, for each treatment."""

from betweenarms.errors import InputError
from betweenarms.figures.monitoring import monitoring
from betweenarms.planning.monitoring.looks import InterimLook, Looks
from betweenarms.planning.monitoring.monitoring import Monitoring
from betweenarms.planning.rules import StoppingRule
from betweenarms.prose import monitoring as prose
from betweenarms.prose.formatter import ResultFormatter, brief, capital, sentences
from betweenarms.prose.priors import prior_name
from betweenarms.report.document import Block, Finding, Line, Paragraph, Picture, Section, Table
from betweenarms.report.study import Study
from betweenarms.style.theme import Theme


def build(plan: Monitoring, study: Study) -> Section:
    trial, name = study.trial, plan.endpoint or (study.primary and study.primary.name)
    if trial.codes:
        raise InputError(
            "benefit and harm mean nothing while `codes` hide the control. Remove one or the other."
        )
    if not name:
        raise InputError("there is no prespecified endpoint to monitor. Add one, or name it in `endpoint`.")
    blocks: list[Block] = []
    each = [plan.follow(result, trial.data_cut) for result in study.named(name)]
    for looks in each:
        words = ResultFormatter(looks.result, study.theme)
        lead = sentences(f"{words.versus}." if len(each) > 1 else None, prose.reading(words, looks))
        blocks += [Paragraph(lead), Picture(monitoring(looks, **study.look)), _table(words, looks)]
    rows = [row for looks in each for row in looks.rows()]
    methods, passed = [prose.methods(study.theme, each[0])], [looks for looks in each if looks.first_passed]
    headlines = [_headline(ResultFormatter(looks.result, study.theme), looks) for looks in passed]
    return Section(f"Interim looks: {name}", blocks, rows=rows, methods=methods, headlines=headlines)


def _headline(words: ResultFormatter, looks: Looks) -> Finding:
    """For page one. A harm that was passed at any look is named, even if another threshold came first."""
    passed = [look.passed for look in looks.looks if look.passed]
    conclusion = "harm" if "harm" in passed else passed[0]
    heading = f"Monitoring of {words.endpoint}: {words.versus}"
    verdict = f"Threshold for {conclusion} passed"
    return Finding(heading, verdict, prose.reading(words, looks), is_adverse=conclusion == "harm")


def _table(words: ResultFormatter, looks: Looks) -> Table:
    measure, futility = (
        words.comparison.effect.measure,
        [r for r in looks.rules if r.conclusion == "futility"],
    )
    header = [
        "Look",
        "Entered",
        "Treatment",
        "Control",
        f"Posterior median\n{words.title(measure)}",
        "P(benefit)",
    ]
    header += ["P(futility)"] * len(futility) + ["Passed"] * bool(looks.rules)
    main, counts = words.comparison.endpoint.main, "events/" * (looks.looks[0].events is not None)
    note = sentences(
        f"Under each arm are its {counts}patients analysed.",
        f"The {measure.label} is the posterior median, with its {words.credible},",
        f"under {prior_name(looks.prior.name)}.",
        *(f"P(futility) is the probability of {prose.claim(words.theme, main, rule)}." for rule in futility),
    )
    lines = [_line(words.theme, looks, look, futility) for look in looks.looks]
    return Table(f"{words.endpoint} at each look: {words.versus}.", header, lines, note)


def _line(theme: Theme, looks: Looks, look: InterimLook, futility: list[StoppingRule]) -> Line:
    when = f"{look.number}\n{prose.day(theme, look.date)}"
    counts = [theme.fraction(events, n) for n, events in look.arm_counts]
    cells = [when, theme.count(sum(look.randomized)), *counts[::-1]]
    if look.belief:
        chances = (look.belief.benefit, *map(look.probability, futility))
        cells.append(brief(theme, look.belief.effect).replace(" (", "\n("))
        cells += [prose.chance(theme, p, looks.rules) for p in chances]
    else:
        cells += ["too few data", *["–"] * (1 + len(futility))]
    cells += [capital(look.passed or "–")] * bool(looks.rules)
    return Line(cells, bold=look is looks.first_passed)
