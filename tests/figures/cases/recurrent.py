"""Events that recur during each patient's follow-up."""

from functools import partial

import numpy as np
import pandas as pd

import betweenarms as ba


def mean_events(s):
    ends = s.frame[["id", "time"]].assign(status=2 * s.frame.event)
    events = ends.loc[ends.index.repeat(s.frame.attacks)].assign(status=1)
    events["time"] *= np.random.default_rng(s.seed).random(len(events))
    endpoint = ba.RecurrentEvents(
        s.label("Attacks"),
        data=pd.concat([events, ends], ignore_index=True),
        time="time",
        event="status",
        event_value=1,
        terminal=2,
        unit="years",
        better="lower",
    )
    if not len(events):
        endpoint = endpoint.but(event_value=None, terminal=())
    return partial(ba.mean_events, s.trial.compare_each(endpoint), difference=s.seed % 2 == 0)


CASES = [mean_events]
