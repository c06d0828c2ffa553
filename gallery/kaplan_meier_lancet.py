"""A panel for each treatment, in the style of The Lancet."""

import betweenarms as ba

trial = ba.demo_trial()

survival = ba.TimeToEvent(
    "Overall survival", survival=True, time="death_time", event="death_status", unit="days", show_in="years"
)
results = trial.compare_each(survival, milestones=[5])
figure = ba.kaplan_meier(results, theme="lancet", width=183, rising=True, censor_marks=True)
figure.save("kaplan_meier_lancet.pdf")
