"""A graph of four hypotheses, and which were confirmed."""

import betweenarms as ba

trial = ba.demo_trial()
death = ba.TimeToEvent("Death", time="death_time", event="death_status", unit="days", better="lower")
relapse = ba.TimeToEvent(
    "Relapse or death", time="relapse_time", event="relapse_or_death", unit="days", better="lower"
)
rule = ba.Multiplicity(
    "graph",
    hypotheses=[
        ba.Hypothesis("Death", treatment="Levamisole+5-FU", weight=0.5, passes=[0, 1, 0, 0]),
        ba.Hypothesis("Relapse or death", treatment="Levamisole+5-FU", passes=[0, 0, 1, 0]),
        ba.Hypothesis("Death", treatment="Levamisole", weight=0.5, passes=[0.2, 0, 0, 0.8]),
        ba.Hypothesis("Relapse or death", treatment="Levamisole", passes=[1, 0, 0, 0]),
    ],
)
figure = ba.hypotheses(rule.test([trial.compare_each(death), trial.compare_each(relapse)]), width=89)
figure.save("hypotheses.pdf")
