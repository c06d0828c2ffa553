"""The treatment effect along a continuous variable."""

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
figure = ba.effect_curve(result, "age", width=89)
figure.save("effect_curve.pdf")
