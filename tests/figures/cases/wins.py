"""A hierarchy of outcomes."""

from functools import partial

import betweenarms as ba


def wins(s):
    grade = ba.Ordinal(s.label("Severity"), outcome="grade", levels=[0, 1, 2, 3, 4], better="lower")
    pressure = ba.Continuous(s.label("Pressure"), outcome="pressure", better="lower")
    components = [s.survival(), grade, ba.Component(pressure, threshold=5)]
    return partial(ba.wins, s.result(ba.Hierarchical(s.label("Hierarchy"), components=components)))


CASES = [wins]
