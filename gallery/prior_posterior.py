"""Would a skeptic and an enthusiast agree?"""

import betweenarms as ba

trial = ba.demo_trial()
enthusiastic = ba.Prior("Enthusiastic", center=0.7, beyond=1, probability=0.1)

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
figure = ba.prior_posterior(result.posterior(["skeptical", enthusiastic]), width=120)
figure.save("prior_posterior.pdf")
