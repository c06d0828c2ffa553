"""The P value for every effect size."""

import betweenarms as ba

result = ba.Published(
    "Death",
    measure="hazard_ratio",
    better="lower",
    equivalence=[0.8, 1.25],
    estimate=0.91,
    lower=0.78,
    upper=1.06,
)
figure = ba.compatibility(result, width=89)
figure.save("compatibility.pdf")
