"""A model from Stan, PyMC or brms, with draws from its prior too. These draws are made up."""

import numpy as np

import betweenarms as ba

rng = np.random.default_rng(1)
result = ba.from_draws(
    rng.normal(-0.25, 0.15, 20_000),
    prior_draws=rng.normal(0, 0.35, 20_000),
    name="Death",
    measure="odds_ratio",
    log_scale=True,
    better="lower",
    equivalence=(0.9, 1.1),
    treatment="Drug",
    control="Placebo",
)
figure = ba.prior_posterior(result, width=120)
figure.save("posterior_draws.pdf")
