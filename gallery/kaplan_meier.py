"""Two survival curves, with the band for their difference."""

import betweenarms as ba

trial = ba.demo_trial()

survival = ba.TimeToEvent(
    "Overall survival", survival=True, time="death_time", event="death_status", unit="days", show_in="years"
)
result = trial.compare(survival, "Levamisole+5-FU", milestones=[5])
figure = ba.kaplan_meier(result, width=120)
figure.save("kaplan_meier.pdf")
