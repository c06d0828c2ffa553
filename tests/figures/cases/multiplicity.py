"""A graph over one endpoint's margin and its superiority, for each treatment."""

from functools import partial

import betweenarms as ba


def hypotheses(s):
    results = s.trial.compare_each(
        ba.Continuous(s.label("Pressure"), outcome="pressure", better="lower", margin=2.0)
    )
    count = 2 * len(results)
    planned = [
        ba.Hypothesis(
            s.label("Pressure"),
            treatment=s.names[1 + k // 2],
            weight=1 / count,
            passes=[(j != k) / (count - 1) for j in range(count)],
        )
        for k in range(count)
    ]
    return partial(ba.hypotheses, ba.Multiplicity("graph", hypotheses=planned).test(results))


CASES = [hypotheses]
