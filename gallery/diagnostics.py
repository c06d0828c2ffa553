"""Checks of the model."""

import betweenarms as ba

trial = ba.demo_trial()

survival = ba.TimeToEvent(
    "Overall survival", survival=True, time="death_time", event="death_status", unit="days", show_in="years"
)
result = trial.compare(survival, "Levamisole+5-FU", adjust=["age", "nodes"])
figure = ba.diagnostics(result, width=183)
figure.save("diagnostics.pdf")
