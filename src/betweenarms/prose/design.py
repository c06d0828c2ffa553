"""Words for a design: its assumptions, its power and precision, and what its simulation found."""

import math

from betweenarms.bayes.priors import Mixture
from betweenarms.planning.design.characteristics import (
    OperatingCharacteristics,
    Scenario,
    Simulated,
)
from betweenarms.planning.design.power import Power, Precision
from betweenarms.planning.design.settings import DesignSettings
from betweenarms.prose.formatter import Caption, counted, figures_of, listed, sentences
from betweenarms.prose.monitoring import conditions, one
from betweenarms.prose.priors import prior_name, prior_statement
from betweenarms.style.numbers import decimals_for
from betweenarms.style.theme import Theme

_POWER = {
    "binary": "the normal approximation to the score test of two proportions",
    "ordinal": "the normal approximation to the proportional-odds score test, with Whitehead's variance",
    "continuous": "the noncentral t distribution",
    "time-to-event": "Schoenfeld's formula",
}
_AS_ANALYSED = {
    "binary": "every likely pair of counts, judged by Wald's interval or, with an empty cell, by Firth's. "
    "With many events it is the normal approximation",
    "ordinal": "Whitehead's approximation, corrected by the exact power for the scale's most even split",
    "continuous": "the noncentral t distribution, with Bell and McCaffrey's degrees of freedom",
    "time-to-event": "the binomial split of the events between the arms, judged by Wald's interval",
}
_DRAWN = {
    "binary": "Each outcome is known before the next patient enters.",
    "ordinal": "Odds are proportional, and each outcome is known before the next patient enters.",
    "continuous": "Outcomes are normal, and each is known before the next patient enters.",
    "time-to-event": "Entry is steady, hazards are constant, and nobody is lost to follow-up.",
}


def axis_title(design: DesignSettings) -> str:
    return f"True {design.main.label}" + f" ({design.unit})" * bool(_unit(design))


def effect(theme: Theme, design: DesignSettings, value: float, *, chosen: bool = True) -> str:
    """a hazard ratio of 0.75. One that was computed is rounded by its distance from no effect."""
    main = design.main
    rounded = figures_of(theme, main.row(value), like=main.row(value, 0, abs(value - main.null)))[0]
    return sentences(
        f"{one(theme.text(main.label))} of {theme.exact(value) if chosen else rounded}", _unit(design)
    )


def assumptions(theme: Theme, design: DesignSettings) -> str:
    def amount(value: float) -> str:
        return sentences(theme.exact(value), design.unit)

    shares = listed(map(theme.level, design.proportions or ()))
    assumed = [
        design.risk and f"a risk of {theme.level(design.risk)} under control",
        shares and f"shares of {shares} in the levels under control, from low to high",
        design.sd and f"a standard deviation of {amount(design.sd)}",
        design.median and f"a median time to the event of {amount(design.median)} under control",
        design.accrual is not None and f"entry over {amount(design.accrual)}",
    ]
    patients = counted(theme, design.patients, "patient") if design.patients else "patients"
    followed = f", and follows them to {counted(theme, design.events, 'event')}" if design.events else ""
    given = listed(text for text in assumed if isinstance(text, str) and text)
    most = "up to " * (len(design.schedule) > 1)
    return sentences(
        f"The trial randomizes {most}{patients} to treatment and control, "
        f"{theme.exact(design.allocation, 3)}:1{followed}.",
        f"A {'higher' if design.toward_benefit > 0 else 'lower'} {design.main.label} favours treatment."
        if design.toward_benefit
        else None,
        given and f"The design assumes {given}.",
    )


def detectable(theme: Theme, power: Power) -> list[str]:
    return [
        f"{theme.level(share)} against {effect(theme, power.design, value, chosen=False)}"
        for share, value in power.detectable.items()
        if not math.isnan(value)
    ]


def power_reading(theme: Theme, power: Power) -> str:
    size = f"{theme.count(power.size)} {power.design.assumed.counted}"
    reached = listed(detectable(theme, power))
    outcome = f"has a power of {reached}" if reached else "has under 80% power, however large the effect"
    return f"A single analysis of {size} {outcome}."


def power_caption(theme: Theme, power: Power) -> Caption:
    design, reading = power.design, power_reading(theme, power)
    side = f"{'below' if design.side < 0 else 'above'} no effect"
    text = (
        f"Power is the chance that the {theme.level(design.level)} confidence interval lies wholly "
        f"{side}, with no interim looks. {reading}"
    )
    return Caption(f"{design.name}: power, by the true effect.", text, f"A curve of power. {reading}")


def precision(theme: Theme, needed: Precision) -> str:
    design, within = needed.design, theme.exact(needed.within)
    reach = f"a factor of {within}" if design.main.is_ratio else sentences(within, design.unit)
    return (
        f"About {theme.count(max(needed.size, 1))} {design.assumed.counted} put the "
        f"{theme.level(design.level)} limits of the {design.main.label} within {reach} of its estimate."
    )


def rules(theme: Theme, design: DesignSettings) -> str:
    looks = [theme.count(size) for size in design.schedule]
    when = listed(looks) if len(looks) <= 10 else f"{', '.join(looks[:3])} and so on to {looks[-1]}"
    verb = "stops" if len(looks) > 1 else "concludes"
    return sentences(
        f"The data are analysed at {when} {design.assumed.counted}.",
        f"The trial {verb} {conditions(theme, design.main, design.stopping_rules)}.",
        prior_statement(theme, design.main, design.analysis_prior),
    )


def simulated(theme: Theme, figure: Simulated, *, share: bool = True, lead: str = "") -> str:
    """2.8% (0.2), with the Monte Carlo standard error in brackets."""
    if math.isnan(figure.estimate):
        return "never reached"
    factor, decimals = (100, 1) if share else (1, decimals_for(figure.estimate / 10))
    estimate = theme.beside(factor * figure.estimate, 100 * (share and figure.estimate > 0.5), decimals)
    places = decimals + (not share and figure.error < 10)
    error = theme.beside(factor * figure.error, 0, places)
    return f"{estimate}{'%' * share} ({lead}{error})"


def reading(theme: Theme, found: OperatingCharacteristics) -> str:
    """With no effect, and at the smallest benefit considered that the trial would probably show."""
    design = found.design
    benefits = [each for each in found.scenarios if _gain(design, each) > 0][:: design.toward_benefit]
    likely = [each for each in benefits if each.chances.get("efficacy", Simulated()).estimate >= 0.8]
    return sentences(
        _outlook(theme, "With no true effect", found.at(design.main.null), "Monte Carlo error "),
        *(
            _outlook(theme, f"With {effect(theme, design, each.effect or 0)}", each)
            for each in likely[:1] or benefits[-1:]
        ),
    )


def averaged(theme: Theme, design: DesignSettings, scenario: Scenario, prior: Mixture) -> str:
    right = [
        f"{simulated(theme, figure)} of those that conclude {name}"
        for name, figure in scenario.right.items()
        if not math.isnan(figure.estimate)
    ]
    return sentences(
        _outlook(theme, f"With true effects drawn from {prior_name(prior.name)}", scenario),
        f"The conclusion is right in {listed(right)}." if right else None,
        prior_statement(theme, design.main, prior) if prior != design.analysis_prior else None,
    )


def caption(theme: Theme, found: OperatingCharacteristics) -> Caption:
    design = found.design
    text = sentences(
        f"Each point rests on {theme.count(design.trials)} simulated trials.",
        "Its bar, which it may hide, is a 95% Monte Carlo interval.",
        rules(theme, design),
    )
    alt = f"Curves of the chance of each conclusion, and of the expected size. {reading(theme, found)}"
    return Caption(f"{design.name}: operating characteristics, by the true effect.", text, alt)


def methods(theme: Theme, design: DesignSettings) -> str:
    rests_on = (
        f"Power comes from {(_POWER if design.textbook else _AS_ANALYSED)[design.type]}."
        if design.size
        else None
    )
    precise = "The size for a precision takes the estimate as normal, with its variance under no effect."
    simulation = sentences(
        f"Operating characteristics were simulated with {theme.count(design.trials)} trials for each true",
        f"effect (seed {design.seed}). Arms stay in balance. {_DRAWN[design.type]}",
        "At each look the posterior is the prior times the unadjusted model's likelihood, on a grid.",
        "Where several thresholds are passed at once, efficacy and harm come before futility."
        * bool(design.futility and (design.efficacy or design.harm)),
    )
    return sentences(
        "The design's figures follow from its stated assumptions, and use none of the trial's data.",
        rests_on,
        precise * bool(design.within),
        simulation * design.is_sequential,
    )


def _outlook(theme: Theme, case: str, scenario: Scenario, lead: str = "") -> str:
    name, chance = next(item for item in scenario.chances.items() if item[0] != "inconclusive")
    size = simulated(theme, scenario.expected["patients"], share=False)
    return (
        f"{case}, {simulated(theme, chance, lead=lead)} of trials conclude {name}"
        f"{f', and the mean number of patients is {size}' * bool(scenario.expected['patients'].error)}."
    )


def _gain(design: DesignSettings, scenario: Scenario) -> float:
    return ((scenario.effect or 0) - design.main.null) * design.toward_benefit


def _unit(design: DesignSettings) -> str:
    return "" if design.main.is_ratio else design.unit
