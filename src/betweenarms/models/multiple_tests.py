"""P values adjusted so that the chance of any false claim stays within the level."""

import numpy as np

from betweenarms.arrays import Floats


def fixed_sequence(p: Floats) -> Floats:
    """Each hypothesis is reached only if all before it were rejected."""
    return np.maximum.accumulate(p)


def holm(p: Floats) -> Floats:
    """Step down from the smallest P value."""
    order = np.argsort(p)
    stepped = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return np.minimum(stepped, 1)[np.argsort(order)]


def hochberg(p: Floats) -> Floats:
    """Step up from the largest P value."""
    order = np.argsort(-p)
    return np.minimum.accumulate(p[order] * np.arange(1, len(p) + 1))[np.argsort(order)]


def graph(p: Floats, weights: Floats, passes: Floats) -> Floats:
    """Follow Algorithm 2 of Bretz and others (2009). Row j of `passes` shares out the weight of j."""
    adjusted, largest = np.ones(len(p)), 0.0
    while weights.any():
        ratios = np.divide(p, weights, out=np.full(len(p), np.inf), where=weights > 0)
        j = int(ratios.argmin())
        adjusted[j] = largest = min(1.0, max(largest, float(ratios[j])))
        weights = weights + weights[j] * passes[j]
        kept = (1 - passes[:, j] * passes[j])[:, None]
        through = passes + np.outer(passes[:, j], passes[j])
        passes = np.divide(through, kept, out=np.zeros_like(through), where=kept > 0)
        np.fill_diagonal(passes, 0)
        weights[j] = passes[j] = passes[:, j] = 0
    return adjusted
