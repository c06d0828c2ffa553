"""One column in the style of Nature, with the difference over time and its simultaneous band."""

import betweenarms as ba

trial = ba.demo_trial()

survival = ba.TimeToEvent(
    "Overall survival", survival=True, time="death_time", event="death_status", unit="days", show_in="years"
)
result = trial.compare(survival, "Levamisole+5-FU")
figure = ba.kaplan_meier(result, theme="nature", difference=True, band="simultaneous")
figure.save("kaplan_meier_nature.pdf")
