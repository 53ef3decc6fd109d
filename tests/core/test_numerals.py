import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from eduamvm_core.base.numerals import NumberStyle, read_numerals

styles = st.builds(
    lambda marks, ends, places: NumberStyle(*marks, *ends, places),
    st.sampled_from([(".", ""), (".", ","), (",", ""), (",", "."), (",", " "), (",", "\xa0"), (".", "'")]),
    st.sampled_from([("", ""), ("Rp ", ""), ("Rp. ", ""), ("$", ""), ("", " €"), ("", "%"), ("", " km")]),
    st.integers(0, 2),
)
amounts = st.builds(lambda digits, places: digits / 10**places, st.integers(-(10**11), 10**11), st.integers(0, 3))


@pytest.mark.parametrize(
    ("text", "value"),
    {
        "Rp 1.500.000": 1_500_000,
        "Rp1.500.000,-": 1_500_000,
        "Rp 750.000": 750_000,
        "$1,200.50": 1200.5,
        "1.200,50 €": 1200.5,
        "3,57": 3.57,
        "85%": 85,
        "1,5 jt": 1_500_000,
        "500rb": 500_000,
        "(1,200.00)": -1200,
        "−4": -4,
        "4.50-": -4.5,
        "12,34,567": 1_234_567,
        "1 500 000": 1_500_000,
        "1.5E+06": 1_500_000,
        "１２３": 123,
        " 7 ": 7,
    }.items(),
)
def test_numbers_are_read_as_typed(text, value):
    assert read_numerals([text]).values[0] == value


@pytest.mark.parametrize("text", ["", "-", "1-2", "1.2.3", "12 Main Street", "2026-01-31", "<5", "nan", "inf", "1e999"])
def test_other_texts_are_no_numbers(text):
    assert np.isnan(read_numerals([text]).values[0])


@pytest.mark.parametrize(("neighbour", "value"), [("2.250.000", 1500), ("3.25", 1.5), ("0.125", 1.5)])
def test_the_column_settles_a_lone_mark(neighbour, value):
    read = read_numerals(["1.500", neighbour])
    assert (read.values[0], read.ambiguous) == (value, None)


def test_a_mark_that_nothing_settles_is_reported_and_can_be_set():
    assert read_numerals(["1.500", "2.125"]).ambiguous == "1.500"
    assert read_numerals(["1.500", "2.125"], decimal=",").values.tolist() == [1500, 2125]


def test_dollars_among_rupiah_are_not_taken_for_rupiah():
    assert np.isnan(read_numerals(["Rp 900.000", "Rp 750.000", "$50"]).values[2])


@given(styles, st.lists(amounts, min_size=1, max_size=8))
def test_what_is_spelled_reads_back(style, values):
    assert read_numerals([style.spell(value) for value in values], decimal=style.decimal).values.tolist() == values


@given(styles, st.integers(10**8, 10**11))
def test_a_fill_is_spelled_like_its_neighbours(style, cents):
    learned = read_numerals([style.spell(value) for value in (1234567.25, 2000000)]).style
    assert learned.spell(cents / 100) == style.spell(cents / 100)


@given(st.lists(st.text("0123456789.,-+ ()%$Rpjte'１", max_size=12) | st.text(max_size=6), max_size=8))
def test_any_texts_are_read_the_same_in_any_order(texts):
    np.testing.assert_array_equal(read_numerals(texts).values, read_numerals(texts[::-1]).values[::-1])


def test_a_point_after_a_lone_zero_marks_no_thousands():
    assert read_numerals(["0,2", "140,54", "0.167", "1.500"]).values.tolist() == [0.2, 140.54, 0.167, 1500]
