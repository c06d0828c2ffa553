"""Wins, losses and ties at each level of a hierarchy, with the win ratio."""

import betweenarms as ba

death = ba.TimeToEvent("Death", time="death_time", event="death_status", better="lower")
relapse = ba.TimeToEvent("Relapse", time="relapse_time", event="relapse_or_death", better="lower")
hierarchy = ba.Hierarchical("Death, then relapse", components=[death, relapse])
figure = ba.wins(ba.demo_trial().compare(hierarchy, "Levamisole+5-FU"), width=120)
figure.save("wins.pdf")
