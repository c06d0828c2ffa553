"""A design: its assumptions, power and precision, and its simulated operating characteristics."""

from betweenarms.errors import InputError
from betweenarms.figures.operating_characteristics import operating_characteristics
from betweenarms.figures.power_curve import power_curve
from betweenarms.planning.design.characteristics import OperatingCharacteristics, Scenario
from betweenarms.planning.design.design import Design
from betweenarms.prose import design as prose
from betweenarms.prose.formatter import capital, listed, sentences
from betweenarms.prose.priors import prior_name
from betweenarms.report.document import Block, Line, Paragraph, Picture, Section, Table
from betweenarms.report.study import Study
from betweenarms.style.theme import Theme


def build(design: Design, study: Study) -> Section:
    if not design.size and not design.within:
        raise InputError(
            f"there is nothing to work out. Add `{design.assumed.counted}`, or a precision in `within`."
        )
    theme = study.theme
    parts = [
        _fixed(design, study),
        *([_sequential(design.simulate(), study)] if design.is_sequential else []),
    ]
    lead = Paragraph(prose.assumptions(theme, design))
    return Section(f"Design: {design.name}", [lead], parts, methods=[prose.methods(theme, design)])


def _fixed(design: Design, study: Study) -> Section:
    theme, precisions = study.theme, [design.precision(within) for within in dict.fromkeys(design.within)]
    rows = [row for needed in precisions for row in needed.rows()]
    text = sentences(*(prose.precision(theme, needed) for needed in precisions))
    if not design.size:
        return Section("Precision", [Paragraph(text)], rows=rows)
    power = design.power()
    chosen = listed(
        f"{theme.probability(float(power.at(effect)[0]))} against {prose.effect(theme, design, effect)}"
        for effect in sorted(set(design.effects))
        if (effect - design.main.null) * design.side > 0
    )
    text = sentences(prose.power_reading(theme, power), chosen and f"Its power is {chosen}.", text)
    blocks = (Paragraph(text), Picture(power_curve(power, **study.look)))
    return Section("Power and precision" if precisions else "Power", blocks, rows=power.rows() + rows)


def _sequential(found: OperatingCharacteristics, study: Study) -> Section:
    theme, design = study.theme, found.design
    blocks: list[Block] = [Paragraph(prose.rules(theme, design)), Paragraph(prose.reading(theme, found))]
    if found.averaged and (prior := design.drawn_from):
        blocks.append(Paragraph(prose.averaged(theme, design, found.averaged, prior)))
    blocks += [Picture(operating_characteristics(found, **study.look)), _table(theme, found)]
    return Section("Operating characteristics", blocks, rows=found.rows())


def _table(theme: Theme, found: OperatingCharacteristics) -> Table:
    design, first = found.design, found.scenarios[0]

    def line(name: str, scenario: Scenario) -> Line:
        chances = (prose.simulated(theme, chance) for chance in scenario.chances.values())
        sizes = (prose.simulated(theme, size, share=False) for size in scenario.expected.values())
        return Line([name, *chances, *sizes])

    lines = [line(theme.exact(each.effect or 0), each) for each in found.scenarios]
    drawn = None
    if found.averaged and (prior := design.drawn_from):
        right = [prose.simulated(theme, figure) for figure in found.averaged.right.values()]
        blanks = [""] * (1 + len(first.expected))
        lines += [
            line("Design prior", found.averaged),
            Line(["Of these, right", *right, *blanks], indented=True),
        ]
        drawn = f"The design prior is {prior_name(prior.name)}."
    units = {"duration": f" ({design.unit})" * bool(design.unit)}
    sizes = [f"Mean {name}{units.get(name, '')}" for name in first.expected]
    never = [one.upper for each in found.scenarios for one in each.chances.values() if not one.estimate]
    note = sentences(
        f"Monte Carlo standard errors are in brackets, from {theme.count(design.trials)} trials in each row.",
        f"A chance shown as 0 may be as high as {theme.exact(100 * never[0], 1)}%." if never else None,
        drawn,
    )
    header = [prose.axis_title(theme, design), *map(capital, first.chances), *sizes]
    return Table(f"{design.name}: the chance of each conclusion, and the expected size.", header, lines, note)
