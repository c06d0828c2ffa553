"""How far each patient moves a Kaplan-Meier or Aalen-Johansen curve, summed by cluster."""

import numpy as np

from betweenarms.arrays import Floats, Ints
from betweenarms.models.product_limit import ROUNDING, Curve


class CurveInfluence:
    """The curve's error is U + free V, as in `Curve.noise`.

    A patient adds to each walk a jump on leaving, less a drift at every time up to then.
    """

    def __init__(self, curve: Curve, time: Floats, cause: Ints, cluster: Ints, clusters: int) -> None:
        self._curve, self._cluster, self._clusters = curve, cluster, clusters
        self._leaves = leaves = np.searchsorted(curve.times, time)
        at_risk = curve.at_risk
        other = np.bincount(leaves, cause == 2, len(at_risk)) / at_risk
        either = curve.events / at_risk + other
        before = np.r_[1, np.cumprod(1 - either)[:-1]]
        lost, staying = np.cumsum(before * other), at_risk * (1 - either)
        of_either = np.divide(1, staying, out=np.zeros_like(staying), where=staying > 0.5)
        per_event, per_other = np.array([lost * of_either, -of_either]), np.outer([1, 0], before / at_risk)
        self._jumps = per_event[:, leaves] * (cause > 0) + per_other[:, leaves] * (cause == 2)
        self._drifts = per_event * either + per_other * other

    def at(self, times: Floats) -> Floats:
        """Return each cluster's influence on the curve, with a row for each of some increasing times."""
        places = np.searchsorted(self._curve.times, times * (1 + ROUNDING), side="right") - 1
        cells = np.searchsorted(places, self._leaves) * self._clusters + self._cluster

        def among_those_gone(values: Floats | None) -> Floats:
            sums = np.bincount(cells, values, (len(times) + 1) * self._clusters)
            return sums.reshape(-1, self._clusters).cumsum(axis=0)

        gone = among_those_gone(None)
        u, v = (
            among_those_gone(jumps - drift[self._leaves])[:-1] - drift[places, None] * (gone[-1] - gone[:-1])
            for jumps, drift in zip(self._jumps, self._drifts.cumsum(axis=1), strict=True)
        )
        return np.asarray(u + self._curve.free[places, None] * v)

    def on_area(self, horizon: float) -> Floats:
        """Return each cluster's influence on the area under the curve up to a horizon."""
        edges = np.clip(np.r_[self._curve.times, np.inf], 0, horizon)
        area = np.cumsum((self._curve.free * np.diff(edges))[::-1])[::-1]
        weights, leaves = np.array([horizon - edges[:-1], area]), self._leaves
        pulls = self._jumps * weights[:, leaves] - np.cumsum(self._drifts * weights, axis=1)[:, leaves]
        return np.asarray(np.bincount(self._cluster, pulls.sum(axis=0), self._clusters), float)
