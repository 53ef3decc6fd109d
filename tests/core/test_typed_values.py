"""What people type in place of a plain number or a single answer."""

import numpy as np
import pytest

from eduamvm_core.base.status import Status
from eduamvm_core.profiling.faults import Fault
from eduamvm_core.settings import Kind
from tests.core.tables import column_of

MONTHLY = [f"{n:,}".replace(",", ".") for n in range(800_000, 5_000_000, 300_000)]


def labels(column):
    return [level.label for level in column.reading.levels]


@pytest.mark.parametrize("heading", ["Penghasilan", "Q4"])
@pytest.mark.parametrize(
    ("text", "value"),
    {
        "Tidak Berpenghasilan": 0,
        "tidak bekerja": 0,
        "No income.": 0,
        "± 5.700.000": 5_700_000,
        "+- 700.000": 700_000,
        "sekitar 2 jt": 2_000_000,
        "Kurang lebih Rp 1.300.000": 1_300_000,
        "1.400.000/bulan": 1_400_000,
        "2 juta per bulan": 2_000_000,
        "about Rp 900.000 a month": 900_000,
    }.items(),
)
def test_amounts_are_read_as_people_type_them(heading, text, value):
    column = column_of([*[text] * 9, *MONTHLY], heading)
    assert (column.kind, column.values[0], column.suspects) == (Kind.INTEGER, value, {})
    assert column.reading.cell(2_500_000).endswith("2.500.000")


@pytest.mark.parametrize("word", ["sem renda", "None"])
def test_another_word_among_amounts_is_neither_zero_nor_filled(word):
    assert (column_of([*[word] * 9, *MONTHLY], "Renda").states[:9] == Status.SUSPECT).all()


def test_not_working_is_no_mark():
    assert column_of([*np.arange(2.5, 4, 0.05), "tidak bekerja"], "IPK").states[-1] == Status.SUSPECT


@pytest.mark.parametrize(
    ("heading", "others", "text", "proposed"),
    [
        ("Penghasilan", MONTHLY, "24 juta per tahun", 2_000_000),
        ("Gaji per bulan", MONTHLY, "4.800.000/tahun", 400_000),
        ("Q4", range(20_000, 90_000, 2500), "$3,000/month", 36_000),
        ("Penghasilan", MONTHLY, "50rb/hari", np.nan),
    ],
)
def test_an_amount_for_another_period_is_no_fact(heading, others, text, proposed):
    suspect = column_of([text, *others], heading).suspects[0]
    assert suspect.fault is Fault.PERIOD
    np.testing.assert_equal(suspect.proposed, proposed)


@pytest.mark.parametrize("suspects", ["flag", "blank"])
def test_a_range_among_amounts_gives_bounds_and_is_never_written_over(suspects):
    column = column_of(["1-2 jt", "< 500rb", "di atas 5 juta", "1,5 - 2 jt/bulan", *MONTHLY], "Gaji", suspects=suspects)
    assert [suspect.bounds for suspect in column.suspects.values()] == [
        (1e6, 2e6),
        (0, 5e5),
        (5e6, np.inf),
        (1.5e6, 2e6),
    ]


def test_a_range_in_other_units_bounds_nothing_and_a_number_among_unknown_words_is_proposed():
    first, second = column_of(["1-2", "cerca de 1.500.000", *MONTHLY], "Renda").suspects.values()
    assert (first.fault, first.bounds, second.proposed) == (Fault.WORD, (-np.inf, np.inf), 1_500_000)


def test_a_place_in_a_class_is_a_rank():
    column = column_of(["95/312", "7/180", "12 of 95", "150/312", "31"], "Puesto")
    assert (column.kind, column.values.tolist()) == (Kind.INTEGER, [95, 7, 12, 150, 31])


def test_a_mark_out_of_its_scale_is_a_mark_and_one_on_another_scale_is_converted_only_as_a_proposal():
    column = column_of(["3.5/4", "2.75/4", "3.1/4", "3.9", "8/10"], "Nota")
    assert column.values[:4].tolist() == [3.5, 2.75, 3.1, 3.9]
    assert (column.suspects[4].proposed, column.reading.cell(3.25)) == (3.2, "3.25/4")


@pytest.mark.parametrize(
    "cells",
    [["2023/2024", "2024/2025"], ["23/24", "24/25"], ["003/005", "001/012"], ["3/12", "25/6"], ["5/2023", "7/2024"]],
)
def test_school_years_addresses_and_dates_are_no_ranks(cells):
    assert not column_of(cells * 5).kind.is_numeric


def test_several_ticks_are_several_answers_in_any_order():
    column = column_of(["KIP, PKH", "pkh; KIP", "KIP", "PKH", "KKS", "KKS, KIP"] * 3)
    assert column.values[0] == column.values[1]
    assert sorted(level.ticks for level in column.reading.levels) == [
        ("KIP",),
        ("KIP", "KKS"),
        ("KIP", "PKH"),
        ("KKS",),
        ("PKH",),
    ]


def test_many_combinations_of_ticks_are_not_free_text():
    clubs = ["Music", "4-H", "Robotics", "Athletics", "Chess"]
    assert column_of([f"{a}; {b}" for a in clubs for b in clubs if a != b]).kind is Kind.CATEGORY


@pytest.mark.parametrize(
    "cells", [["Bandung, Jawa Barat", "Bogor, Jawa Barat", "Bandung"], ["Yes", "No", "Yes, often", "No, never"]]
)
def test_a_comma_alone_makes_no_ticks(cells):
    assert not any(level.ticks for level in column_of(cells * 4).reading.levels)


@pytest.mark.parametrize(
    "order",
    [
        ["0", "1", "2", "3", "4", "5 ou mais"],
        ["1", "2", "3", "4", "mehr als 4"],
        ["0", "1", "2", "3人以上"],
        ["Menos de 500", "De 500 a 999", "De 1000 a 1999", "Más de 2000"],
        ["<25 M2", "25-50 M2", "50-99 M2", ">100 M2"],
        ["BBC", "BBB", "ABB", "AAB", "AAA", "A*AA", "A*A*A"],
        ["C", "C+", "B-", "B", "A-", "A"],
        ["Third", "2:2", "2:1", "First"],
        ["Third class", "Lower second class", "Upper second class", "First class honours"],
        ["Freshman", "Sophomore", "Junior", "Senior"],
        ["Less than high school", "High school diploma", "Some college", "Bachelor's degree", "Graduate degree"],
        ["Ensino fundamental", "Ensino médio", "Ensino superior"],
        ["SD/MI", "SMP/MTs", "SMA/SMK", "Sarjana"],
    ],
    ids=lambda order: order[-1],
)
def test_answers_are_put_in_order_under_any_heading(order):
    column = column_of(sorted(order) * 4, "Q9")
    assert (column.kind, labels(column)) == (Kind.ORDERED, order)


@pytest.mark.parametrize(
    ("order", "refusal"),
    [
        (["Under $25,000", "$25,000 - $49,999", "$50,000 or more"], "Keine Angabe"),
        (["SD", "SMP", "SMA"], "Prefer not to say"),
    ],
)
def test_a_refusal_neither_breaks_the_order_nor_is_written_over(order, refusal):
    column = column_of([refusal, *order] * 5)
    assert (column.kind, labels(column), column.states[0]) == (Kind.ORDERED, order, Status.SUSPECT)


@pytest.mark.parametrize("cells", [["A+", "AB", "B-"], ["ABC", "CDE", "BED"], ["A", "B", "C"], ["Low", "High", "Odd"]])
def test_other_answers_have_no_order(cells):
    assert column_of(cells * 5).kind is Kind.CATEGORY


@pytest.mark.parametrize("marks", [[75, 80, 90, 100], [60, 70, 80, 90], [25, 50, 75, 100]])
def test_four_different_marks_are_still_marks(marks):
    assert column_of(marks * 20, "UH2").kind is Kind.INTEGER
