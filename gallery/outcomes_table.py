"""The colon trial's outcomes in each arm, with the relative and the absolute effect."""

import betweenarms as ba

overall = ba.TimeToEvent(
    "Overall survival",
    time="death_time",
    event="death_status",
    unit="days",
    show_in="years",
    milestones=[5],
    survival=True,
    better="lower",
    role="primary",
)
free = overall.but(
    name="Recurrence-free survival", time="relapse_time", event="relapse_or_death", role="secondary"
)
trial = ba.demo_trial()

table = ba.outcomes_table(
    [trial.compare(outcome, "Levamisole+5-FU") for outcome in (overall, free)], p_value=True
)
table.save("outcomes.docx")
