"""Values whose meaning the file does not settle are refused until the plan says what they are."""

import re
import tomllib

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from betweenarms.data.events import read_censoring, read_events
from betweenarms.data.files import read
from betweenarms.data.missing_codes import likely_codes
from betweenarms.errors import InputError


def labelled(labels, name="x"):
    return read(pd.DataFrame({name: [0, 1]})).noting([name], value_labels=labels).column(name, "")


@pytest.mark.parametrize("third", ["Unknown", "Lost", "Y"])
def test_a_third_value_is_not_taken_for_no_event(column, third):
    cells = column("Yes", "No", third)
    with pytest.raises(InputError, match=third) as error:
        read_events(cells, ["Yes"])
    pasted = tomllib.loads(re.search("no_event = .*", str(error.value))[0])
    assert read_events(cells, ["Yes"], **pasted).tolist() == [1, 0, 0]
    assert_array_equal(read_events(column("Yes", "No", third, missing=[third]), ["Yes"]), [1, 0, np.nan])


@pytest.mark.parametrize(
    ("cells", "no_event"), [(("Yes", "No", "Moved"), ["No"]), (("Yes", "Unknown"), []), (("Yes", "Y"), [])]
)
def test_one_value_left_over_may_be_doubtful_too(column, cells, no_event):
    with pytest.raises(InputError, match=f'also holds "{cells[-1]}"'):
        read_events(column(*cells), ["Yes"], no_event)


def test_competing_events_and_events_yet_to_happen(column):
    status = column("Relapse", "Alive", "Dead")
    assert read_events(status, ["Relapse", "Second cancer"], competing=["Dead"]).tolist() == [1, 0, 2]
    assert read_events(column("Alive", "Alive"), ["Dead"]).tolist() == [0, 0]
    with pytest.raises(InputError, match="both `event_value` and `no_event`"):
        read_events(status, ["Relapse"], ["Relapse", "Alive", "Dead"])


@pytest.mark.parametrize(
    ("zero", "one"),
    [("Died", "Censored"), ("Relapse", "No relapse"), ("Verstorben", "Zensiert"), ("", "Alive")],
)
def test_labels_that_do_not_make_1_the_event_are_refused(zero, one):
    column = labelled({"0": zero, "1": one} if zero else {"1": one})
    with pytest.raises(InputError, match=f"{one}.*event_value"):
        read_events(column)
    assert read_events(column, [0]).tolist() == [1, 0]


@pytest.mark.parametrize(
    ("zero", "one"),
    [
        ("Alive", "Dead"),
        ("No", "Yes"),
        ("Censored", "Not censored"),
        ("No ulcer", "Ulcer"),
        ("Well", "Stroke"),
    ],
)
def test_labels_that_agree_with_the_codes_are_read(zero, one):
    assert read_events(labelled({"0": zero, "1": one}, "stroke")).tolist() == [0, 1]


def test_labels_on_a_flag_of_censoring():
    assert read_censoring(labelled({"0": "Not censored", "1": "Censored"})).tolist() == [1, 0]
    with pytest.raises(InputError, match='labels 0 as "Censored"'):
        read_censoring(labelled({"0": "Censored", "1": "Died"}))


@pytest.mark.parametrize(
    ("others", "added", "labels", "codes"),
    [
        (range(10, 30), [-99], {}, [-99]),
        (range(0, 50000, 500), [-9], {}, [-9]),
        (range(-20, 20), [-999, 999], {}, [-999, 999]),
        (range(40, 80), [-1, 998, 999], {}, [-1, 998, 999]),
        (range(0, 700, 7), [999] * 5, {}, [999]),
        ([0, 1] * 20, [9] * 4, {}, [9]),
        (range(60), [55], {"55": "Not done"}, [55]),
        (range(60), [88], {"88": "Verweigert"}, [88]),
        (range(0, 2000, 7), [999] * 3, {}, []),
        (range(0, 900, 7), [999], {}, []),
        (range(18, 86), [99], {}, []),
        (range(85, 97), [97, 98, 99] * 9, {}, []),
        (range(-80, 40), [-99], {}, []),
        ([0, 1] * 20, [-1] * 20, {}, []),
        ([0, 1, 2, 3] * 9, [9], {}, []),
        (range(5, 40), [0, 100], {"0": "No pain", "100": "Worst pain"}, []),
    ],
)
def test_codes_are_told_from_measurements(others, added, labels, codes):
    assert likely_codes(np.array([*others, *added, np.nan], float), labels) == codes


@pytest.mark.parametrize(
    ("planned", "cells"),
    [
        ("Y", ["N"]),
        (4, [1, 2, 3]),
        ("Grade 4", ["Grade 1", "Grade 3"]),
        ("Grade II", ["Grade I"]),
        ("IV", ["I", "II"]),
        ("Complete response", ["Partial response", "No response"]),
        ("CR", ["PR", "SD"]),
        ("Related", ["Not related", "Unrelated"]),
        ("Serious", ["Non-serious"]),
        ("Lost to follow-up", ["Completed", "Death"]),
        ("Hypotension", ["Hypertension"]),
        ("Severe", [""]),
    ],
)
def test_a_value_that_has_not_occurred_yet_selects_nobody(column, planned, cells):
    assert not column(*cells).among([planned], may_be_none=True).any()


@pytest.mark.parametrize(
    ("planned", "cells"),
    [
        ("Y", ["Yes", "No"]),
        ("Y", [0, 1]),
        ("Severe", ["SEVERE", "MILD"]),
        ("Sevre", ["Severe"]),
        ("Relpase", ["Relapse"]),
        ("Death", ["Died"]),
        ("Lost", ["Lost to follow-up"]),
        ("Lost to follow up", ["Lost to Follow-up"]),
        ("Withdrew consent", ["Withdrawal of consent"]),
        (3, ["Grade 3"]),
        (3, ["Mild", "Severe"]),
        ("Severe", [1, 2, 3]),
    ],
)
def test_a_near_miss_is_refused(column, planned, cells):
    with pytest.raises(InputError, match="does not occur"):
        column(*cells).among([planned], may_be_none=True)


def test_an_empty_text_selects_the_empty_cells(column):
    assert column("LOCF", "", "WOCF").among([""]).tolist() == [False, True, False]
    assert column("", "").among([""]).all()
