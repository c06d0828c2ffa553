"""The figures of a binary or a continuous outcome."""

from functools import partial

import betweenarms as ba


def shares(s):
    return partial(
        ba.shares, s.trial.compare_each(ba.Binary(s.label("Death"), outcome="event", better="lower"))
    )


CASES = [shares]
