"""A binary outcome in each arm, and the difference."""

import betweenarms as ba

relapse = ba.Binary("Relapse or death", outcome="relapse_or_death", better="lower")
result = ba.demo_trial().compare(relapse, "Levamisole+5-FU")
figure = ba.shares(result, width=89)
figure.save("shares.pdf")
