"""All arms on one plot, with log-rank P values and the year of treatment shaded."""

import betweenarms as ba

trial = ba.demo_trial()

survival = ba.TimeToEvent(
    "Overall survival",
    survival=True,
    time="death_time",
    event="death_status",
    unit="days",
    show_in="years",
    better="lower",
    milestones=[5],
)
figure = ba.kaplan_meier(
    trial.compare_each(survival),
    overlay=True,
    statistics=["events", "effect"],
    p_value=True,
    marks=[{"x": [0, 1], "label": "Treatment"}],
    notes=False,
    width=160,
)
figure.save("kaplan_meier_overlay.pdf")
