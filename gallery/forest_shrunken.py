"""One column in the style of JAMA, with shrunken estimates."""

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
figure = ba.forest(result.subgroups(["sex", "perfor"], shrink=True), theme="jama", width=89)
figure.save("forest_shrunken.pdf")
