"""A forest in the conventional form, with 99% intervals for the subgroups and a test for trend."""

import betweenarms as ba

death = ba.TimeToEvent("Overall survival", time="death_time", event="death_status", better="lower")
result = ba.demo_trial().compare(death, "Levamisole+5-FU")
subgroups = result.subgroups(["sex", "cut(age, <=55, <=65)", "differ"], level=0.99, trend=["age", "differ"])
figure = ba.forest(
    subgroups,
    zone=False,
    columns=["counts", "plot", "estimate", "interaction_p", "trend_p"],
    headers={"counts": "Deaths/patients"},
    labels={"overall": "All patients"},
    order=["age", "sex", "differ", "overall"],
    width=183,
)
figure.save("forest_plain.pdf")
