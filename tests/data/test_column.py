import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from betweenarms.data.events import read_events
from betweenarms.data.files import read
from betweenarms.data.terms import read_term
from betweenarms.errors import InputError

NAN = float("nan")


@pytest.mark.parametrize(
    ("cells", "levels"),
    [
        (["None", "", "Mild"], ("Mild", "None")),
        (["Site 10", "Site 2"], ("Site 2", "Site 10")),
        (["10", "2.0", "2", "NA", "-1"], ("-1", "2", "10")),
        (["007", "7"], ("007", "7")),
        (["TRUE", "False", "true"], ("false", "true")),
    ],
)
def test_levels(column, cells, levels):
    assert column(*cells).factor.levels == levels


def test_missing_lists_texts_and_numeric_codes(column):
    assert column("NA", "a", missing=["NA"]).factor.codes.tolist() == [-1, 0]
    coded = column("-99.0", "3", "unknown", missing=["-99", "unknown"])
    assert_array_equal(coded.numbers, [NAN, 3, NAN])
    assert coded.factor.levels == ("3",)
    stored = read(pd.DataFrame({"x": [-99, 3]}), missing=["-99"]).column("x", "")
    assert_array_equal(stored.numbers, [NAN, 3])
    assert stored.factor.levels == ("3",)


def test_levels_that_differ_in_case_are_refused(column):
    with pytest.raises(InputError, match=r'row 4 \("placebo"\).*differ only in case'):
        _ = column("Placebo", "Placebo", "placebo", "Drug").factor


@pytest.mark.parametrize(
    ("cells", "delimiter", "numbers"),
    [
        (["1,234", "2.5"], ",", [1234, 2.5]),
        (["1,234", "2,5"], ",", [1.234, 2.5]),
        (["1.234", "2"], ",", [1.234, 2]),
        (["1.234,5", "−2"], ";", [1234.5, -2]),
        (["1 234", "1e3"], ",", [1234, 1000]),
    ],
)
def test_the_column_settles_its_decimal_mark(column, cells, delimiter, numbers):
    assert_array_equal(column(*cells, delimiter=delimiter).numbers, numbers)


@pytest.mark.parametrize(("cell", "delimiter"), [("1,234", ","), ("1,234", ";"), ("1.234", ";")])
def test_thousands_or_decimals_is_not_guessed(column, cell, delimiter):
    with pytest.raises(InputError, match="thousands or decimals"):
        _ = column(cell, "968", delimiter=delimiter).numbers


def test_a_stray_word_does_not_make_a_covariate_categorical(saved):
    table = read(saved("id,age\n1,50\n2,61\n3,unknown\n"))
    with pytest.raises(InputError, match=r'row 4 \("unknown"\).*factor\(age\)'):
        read_term(table, "age", "adjust")
    assert read_term(table, "factor(age)", "adjust").values.levels == ("50", "61", "unknown")


def test_events(column):
    assert_array_equal(read_events(column("Dead", "Alive", ""), ["Dead"]), [1, 0, NAN])
    with pytest.raises(InputError, match='Did you mean "Dead"'):
        read_events(column("Dead", "Alive"), ["Died"])
    with pytest.raises(InputError, match="event_value"):
        read_events(column("1", "2"))
    with pytest.raises(InputError, match="no event or no information"):
        read_events(column("Dead", "Alive", "NA"), ["Dead"])


def test_ranks(column):
    assert_array_equal(column("high", "", "low").ranks(["low", "middle", "high"]), [2, NAN, 0])
    with pytest.raises(InputError, match="not among the `levels`"):
        column("1", "4").ranks([1, 2, 3])


@pytest.mark.parametrize(
    "cells",
    [
        ("2020-02-01", "2020-01-13"),
        ("2020-02-01T23:30:00", "2020-01-13 08:00"),
        ("01FEB2020", "13jan2020:10:00:00"),
        ("1 Feb 2020", "January 13, 2020"),
        ("01/02/2020", "13/01/2020"),
        ("2/1/2020", "1/13/2020"),
        ("1.2.2020", "13.1.2020"),
    ],
)
def test_dates(column, cells):
    assert_array_equal(column(*cells, "", "NA").days, [18293, 18274, NAN, NAN])


def test_real_datetimes_count_by_their_own_calendar():
    moments = pd.to_datetime(["2020-02-01 23:30", None]).tz_localize("America/New_York")
    assert_array_equal(read(pd.DataFrame({"x": moments})).column("x", "").days, [18293, NAN])


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (("01/02/2020", "03/04/2020"), "day or the month"),
        (("13/01/2020", "01/13/2020"), "one order"),
        (("2020-02-30",), "whole dates"),
        (("2020-02",), "whole dates"),
        (("13/01/20",), "four-digit"),
        (("43831",), "whole dates"),
    ],
)
def test_doubtful_dates_are_refused(column, cells, message):
    with pytest.raises(InputError, match=message):
        _ = column(*cells).days


def test_dates_are_neither_numbers_nor_a_covariate(saved):
    with pytest.raises(InputError, match="holds dates"):
        read_term(read(saved("id,x\n1,2020-01-01\n2,2020-01-02\n")), "x", "adjust")


def test_too_many_levels(column):
    many = column(*(f"term {k}" for k in range(451)))
    assert len(many.categories.levels) == 451
    with pytest.raises(InputError, match="451 different values"):
        _ = many.factor
