"""The cells of a factorial trial: each combination of one arm from every factor."""

from collections import Counter
from collections.abc import Sequence
from itertools import product

import numpy as np

from betweenarms.analysis.arms import NO_ARM
from betweenarms.arrays import Ints
from betweenarms.errors import InputError, quoted
from betweenarms.style.theme import Arm

MOST_CELLS = 30


def cells_of(factors: Sequence[Sequence[Arm]], allocations: Sequence[Ints]) -> tuple[tuple[Arm, ...], Ints]:
    """Return the cells, that of all the controls first, and each patient's place among them."""
    names = Counter(arm.name for arms in factors for arm in arms)
    if shared := [name for name, count in names.items() if count > 1]:
        raise InputError(
            f"factors: several have an arm called {quoted(shared)}, so a reader could not tell them apart. "
            'Name the arms under `levels`, as in levels = { aspirin = { 0 = "No aspirin", 1 = "Aspirin" } }.'
        )
    if (count := int(np.prod([len(arms) for arms in factors]))) > MOST_CELLS:
        raise InputError(f"factors: they make {count} cells, and the limit is {MOST_CELLS}. Name fewer.")
    cells = tuple(Arm(" + ".join(arm.name for arm in arms), k) for k, arms in enumerate(product(*factors)))
    places = places_among_cells(factors, allocations)
    sizes = np.bincount(places, minlength=count)
    if empty := [cell.name for cell in cells if not sizes[cell.place]]:
        raise InputError(
            f"factors: no patient is in {quoted(empty)}, and a factorial trial has every combination. Put "
            "the combinations that it has in one column, and name that as `arm`."
        )
    return cells, places


def places_among_cells(factors: Sequence[Sequence[Arm]], places: Sequence[Ints]) -> Ints:
    """Combine people's places in each factor. Someone who lacks an arm of any factor is in no cell."""
    combined = np.ravel_multi_index(tuple(places), [len(arms) for arms in factors], mode="clip")
    return np.where(np.min(places, axis=0) < 0, NO_ARM, combined)
