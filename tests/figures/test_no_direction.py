"""Where the plan does not say which way is better, no figure does."""

import re

import numpy as np
import pandas as pd
import pytest
from scenarios import Scenario

import betweenarms as ba

SCENARIO = Scenario(patients=300)
SURVIVAL = ba.TimeToEvent("Time to event", time="time", event="event", unit="years")


def result(endpoint=SURVIVAL, **changes):
    compared = SCENARIO.result(endpoint, **changes)
    assert compared.toward_benefit == 0
    return compared


def over_visits():
    ids, rng = SCENARIO.frame.id, np.random.default_rng(1)
    visits = pd.concat(
        pd.DataFrame({"id": ids, "week": k, "state": rng.integers(0, 3, len(ids))}) for k in range(3)
    )
    return ba.LongitudinalOrdinal(
        "State", data=visits, outcome="state", levels=[0, 1, 2], visit="week", better="neither"
    )


FIGURES = {
    "kaplan_meier": lambda: ba.kaplan_meier(result(), difference=True),
    "forest": lambda: ba.forest(result().subgroups("smoker")),
    "forest of sensitivity": lambda: ba.forest(result(adjust=["age"]).sensitivity()),
    "forest of results": lambda: ba.forest(
        [result(), result(ba.Binary("Event", outcome="event", better="neither"))]
    ),
    "margins": lambda: ba.margins(result(equivalence=[0.8, 1.25])),
    "compatibility": lambda: ba.compatibility(result()),
    "prior_posterior": lambda: ba.prior_posterior(result()),
    "prior_posterior with limits": lambda: ba.prior_posterior(result(equivalence=[0.8, 1.25])),
    "effect_curve": lambda: ba.effect_curve(result(), "age"),
    "diagnostics": lambda: ba.diagnostics(result()),
    "individual_benefit": lambda: ba.individual_benefit(
        result(ba.Binary("Event", outcome="event", better="neither", adjust=["age"]))
    ),
    "ordinal_shift": lambda: ba.ordinal_shift(
        result(ba.Ordinal("Grade", outcome="grade", levels=range(5), better="neither"))
    ),
    "distributions": lambda: ba.distributions(
        result(ba.Continuous("Pressure", outcome="pressure", better="neither"))
    ),
    "state_occupancy": lambda: ba.state_occupancy(result(over_visits())),
    "power_curve": lambda: ba.power_curve(
        ba.Design("Pressure", type="continuous", sd=14, better="neither", patients=300).power()
    ),
}


@pytest.mark.parametrize("name", FIGURES)
def test_no_side_is_called_good_or_bad(name):
    figure = FIGURES[name]()
    text = " ".join(
        [figure.caption, figure.alt, *(label.text for page in figure.pages for label in page.labels)]
    )
    text = text.replace("does not say which way is better", "")
    assert re.findall(r".{0,40}(?:benefit|better|best|favour|harm|worse).{0,40}", text, re.IGNORECASE) == []
