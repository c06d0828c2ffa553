import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from betweenarms.data.files import read
from betweenarms.data.patients import per_patient
from betweenarms.errors import InputError

ADTTE = "id,PARAMCD,AVAL\n2,OS,20\n1,OS,10\n1,PFS,5\n2,PFS,6\n"


@pytest.fixture
def patients(saved):
    return read(saved("id,age\n1,50\n2,old\n", "adsl.csv"))


def test_rows_follow_the_patients_and_messages_their_own_file(saved, patients):
    events = read(saved(ADTTE))
    joined = events.filtered(events.matching({"PARAMCD": ["OS"]}, "where")).aligned_to(patients, "id")
    assert joined.column("AVAL", "").numbers.tolist() == [10, 20]
    with pytest.raises(InputError, match=r'adsl.csv, row 3 \("old"\)'):
        _ = joined.column("age", "").numbers


def test_several_parameters_are_refused_with_the_choices(saved, patients):
    with pytest.raises(InputError, match=r'"PARAMCD".*"OS", "PFS" with `where`'):
        read(saved(ADTTE)).aligned_to(patients, "id")
    with pytest.raises(InputError, match=r'"endpoint".*"OS", "PFS"'):
        read(saved(ADTTE.replace("PARAMCD", "endpoint"))).require_one_row_each("id")


def test_a_stranger_is_named(patients):
    with pytest.raises(InputError, match=r'\("3"\): adsl.csv lacks'):
        read(pd.DataFrame({"id": [1.0, 3.0], "x": 0})).aligned_to(patients, "id")


def test_a_patient_with_no_row_gets_an_empty_one(patients):
    joined = read(pd.DataFrame({"id": [2], "x": 7, "flag": True})).aligned_to(patients, "id")
    assert_array_equal(joined.column("x", "").numbers, [np.nan, 7])
    assert joined.column("flag", "").factor.codes.tolist() == [-1, 0]


def test_a_patient_needs_an_identifier(saved):
    with pytest.raises(InputError, match=r"row 3 \(empty\)"):
        read(saved("id,x\n1,2\n ,3\n")).require_one_row_each("id")


def test_rows_of_visits(saved):
    visits = read(saved("id,arm,week\nb,A,1\na,B,1\nb,A ,2\n"))
    patients = per_patient(visits, "id", {})
    assert list(patients.frame.columns) == ["id", "arm"]
    assert visits.places_in(patients, "id").tolist() == [0, 1, 0]
    with pytest.raises(InputError, match="differs between rows 2 and 4"):
        patients.column("week", "baseline")
