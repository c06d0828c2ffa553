"""The figures of a binary or a continuous outcome, on their drawn coordinates."""

import numpy as np
import pandas as pd
import pytest

import betweenarms as ba


def drawn(figure, plot, name):
    """Return the points of a plot's shapes with this name, in the units of the data."""
    page = figure.pages[0]
    frame = page.frames[plot]
    x, y = np.vstack([shape.points for shape in page.shapes if (shape.plot, shape.name) == (plot, name)]).T
    return np.c_[
        np.interp(x, [frame.box.left, frame.box.right], frame.x),
        np.interp(y, [frame.box.top, frame.box.bottom], frame.y[::-1]),
    ]


def texts(figure):
    return [label.text for label in figure.pages[0].labels]


@pytest.fixture
def cured():
    """Newcombe's (1998) first example: 56 of 70 against 48 of 80."""
    frame = pd.DataFrame({"arm": ["New"] * 70 + ["Old"] * 80, "y": np.repeat([1, 0, 1, 0], [56, 14, 48, 32])})
    return ba.Trial(frame, arm="arm", control="Old").compare(ba.Binary("Cure", outcome="y", better="higher"))


def test_the_bars_are_the_shares_and_the_interval_is_newcombe_s(cured):
    figure = ba.shares(cured)
    assert drawn(figure, "New", "share")[:, 0] == pytest.approx([0, 0.8, 0.8, 0])
    assert drawn(figure, "Old", "share")[:, 0] == pytest.approx([0, 0.6, 0.6, 0])
    assert drawn(figure, "difference", "interval")[:, 0] == pytest.approx([0.0524, 0.3339], abs=5e-5)
    assert {"56/70 (80.0%)", "48/80 (60.0%)"} <= set(texts(figure))


def test_shares_refuses_a_treatment_given_twice(cured):
    with pytest.raises(ba.InputError, match="each treatment once"):
        ba.shares([cured, cured])
