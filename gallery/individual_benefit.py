"""One hazard ratio, and many absolute benefits."""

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
)
result = trial.compare(survival, "Levamisole+5-FU", adjust=["age", "nodes"])
figure = ba.individual_benefit(result.individual_benefit(time=5), width=170)
figure.save("individual_benefit.pdf")
