"""An endpoint's estimand, attribute by attribute."""

from betweenarms.endpoints.endpoint import Estimand
from betweenarms.style.theme import Theme
from betweenarms.tables.cells import TextCell
from betweenarms.tables.table import Column, Row, Table


def estimand_table(endpoint: str, estimand: Estimand, *, theme: Theme) -> Table:
    """Give a row to each attribute that the plan states."""
    events = "; ".join(
        theme.say("tables.estimand.event_and_strategy", event=event, strategy=strategy)
        for event, strategy in estimand.intercurrent_events.items()
    )
    attributes = {
        "tables.estimand.population": estimand.population,
        "tables.estimand.treatment": estimand.treatment,
        "tables.estimand.variable": estimand.variable,
        "tables.estimand.intercurrent_events": events,
        "tables.estimand.summary_measure": estimand.summary,
    }
    columns = [
        Column(theme.say("tables.estimand.attribute")),
        Column(theme.say("tables.estimand.definition")),
    ]
    rows = [Row(theme.say(key), [TextCell(text)]) for key, text in attributes.items() if text]
    caption = theme.say("tables.estimand.caption", endpoint=endpoint)
    return Table(columns, rows, caption=caption, theme=theme, text_columns=2)
