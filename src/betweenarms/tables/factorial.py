"""A factorial trial's interactions, and the outcomes in its cells."""

from collections.abc import Sequence

from betweenarms.analysis import arm_data
from betweenarms.analysis.factorial import FactorialEffects, Interaction
from betweenarms.analysis.result import Result
from betweenarms.prose.formatter import ResultFormatter
from betweenarms.style.theme import Theme
from betweenarms.tables.arm_cells import ArmDataCell
from betweenarms.tables.cells import EMPTY, Cell, EffectCell, PValueCell, TextCell
from betweenarms.tables.table import Column, Row, Table


def interactions_table(interactions: Sequence[Interaction], *, theme: Theme) -> Table:
    """Give each main effect, and under it the effect within each arm of another factor."""
    rows = []
    for item in interactions:
        formatter, main = ResultFormatter(item.result, theme), item.result.effect
        label = TextCell(
            formatter.say("factorial.interactions.subject"), detail=formatter.row_title(main, ci=True)
        )
        rows.append(Row(label, [EffectCell(main, formatter), EMPTY, PValueCell(item.test.p)], bold=True))
        contrasts: list[Cell] = [EMPTY, *(EffectCell(row, formatter) for row in item.contrasts)]
        for effect, contrast in zip(item.effects, contrasts, strict=True):
            arm = theme.say("factorial.interactions.within", arm=effect.level or "")
            rows.append(Row(arm, [EffectCell(effect, formatter), contrast, EMPTY], depth=1))
    headings = [
        theme.say("factorial.interactions.comparison"),
        theme.say("factorial.interactions.effect"),
        theme.say("factorial.interactions.contrast"),
        theme.say("factorial.interactions.p", p=theme.p_letter),
    ]
    return Table(
        list(map(Column, headings)),
        rows,
        caption=theme.say("factorial.interactions.caption"),
        footnotes=[theme.say("factorial.interactions.note")],
        theme=theme,
        arms=list(dict.fromkeys(arm for item in interactions for arm in item.result.arms)),
    )


def cells_table(endpoints: Sequence[FactorialEffects], *, theme: Theme) -> Table:
    """Give each endpoint's outcome in each cell, with the effect against the cell of all the controls."""
    rows = []
    for effects in endpoints:
        first = effects.cells[0]
        formatter, reference = ResultFormatter(first, theme), _outcome(first, 0, theme)
        heads = [
            TextCell(detail=reference.legend),
            TextCell(detail=formatter.row_title(first.effect, ci=True)),
        ]
        rows.append(Row(formatter.endpoint, heads, bold=True))
        rows.append(Row(formatter.control, [reference, TextCell(theme.say("factorial.cells.reference"))], 1))
        for cell in effects.cells:
            effect = EffectCell(cell.effect, ResultFormatter(cell, theme))
            rows.append(Row(theme.name(cell.arms[1]), [_outcome(cell, 1, theme), effect], 1))
    cells = endpoints[0].cells
    headings = [
        theme.say("factorial.cells.cell"),
        theme.say("factorial.cells.outcome"),
        theme.say("factorial.cells.effect", control=theme.name(cells[0].arms[0])),
    ]
    arms = [cells[0].arms[0], *(cell.arms[1] for cell in cells)]
    caption = theme.say("factorial.cells.caption")
    return Table(list(map(Column, headings)), rows, caption=caption, theme=theme, arms=arms)


def _outcome(cell: Result, side: int, theme: Theme) -> ArmDataCell:
    return ArmDataCell(list(arm_data.arm_statistics(cell, cell.arms[side])), ResultFormatter(cell, theme))
