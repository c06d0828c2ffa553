"""How a survival trial with five looks would end, by the true hazard ratio."""

import betweenarms as ba

design = ba.Design(
    type="time-to-event",
    better="lower",
    patients=300,
    events=200,
    median=12,
    accrual=24,
    looks=5,
    efficacy=0.975,
    harm=0.95,
    futility=0.9,
    worthwhile=0.8,
    trials=500,
)
figure = ba.operating_characteristics(design.simulate(), width=120)
figure.save("operating_characteristics.pdf")
