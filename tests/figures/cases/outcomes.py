"""The figures of a binary or a continuous outcome."""

from functools import partial

import betweenarms as ba


def shares(s):
    return partial(
        ba.shares, s.trial.compare_each(ba.Binary(s.label("Death"), outcome="event", better="lower"))
    )


def _pressure(s):
    endpoint = ba.Continuous(
        s.label("Pressure"), outcome="pressure", baseline="age", unit="mmHg", better="lower"
    )
    return s.trial.compare_each(endpoint)


def waterfall(s):
    return partial(ba.waterfall, _pressure(s), values="percent")


def cumulative_distributions(s):
    return partial(ba.cumulative_distributions, _pressure(s))


CASES = [shares, waterfall, cumulative_distributions]
