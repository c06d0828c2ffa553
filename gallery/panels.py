"""Figures joined and lettered."""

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
result = trial.compare(survival, "Levamisole+5-FU")
figure = ba.panels(ba.kaplan_meier(result), ba.prior_posterior(result), width=183)
figure.save("panels.pdf")
