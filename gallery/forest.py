"""Subgroups, read against the indifference zone."""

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
figure = ba.forest(result.subgroups(["sex", "obstruct", "perfor", "differ", "node4"]), width=160)
figure.save("forest.pdf")
