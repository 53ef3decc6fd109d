"""What a column is taken to hold."""

import numpy as np
import pytest

from eduamvm_core.base.status import Status
from eduamvm_core.settings import Category, Kind
from tests.core.tables import column_of

RANDOM = np.random.default_rng(0)
SCATTERED = RANDOM.integers(40, 3000, 200).tolist()
BANDS = ["Tidak berpenghasilan", "< Rp 500.000", "Rp 500.000 - Rp 999.999", "1 - 2 jt", "Lebih dari Rp 2.000.000"]

KINDS = [
    ("GPA", [3.1, 2.75, 3.9, 3.0], Kind.NUMBER),
    ("Credits", ["20", "40", "144", "60"], Kind.INTEGER),
    ("Attendance", ["85%", "90.5%", "100%"], Kind.NUMBER),
    ("Wage", SCATTERED[:20] + ["not working"] * 60, Kind.INTEGER),
    ("Dependants", [0, 1] * 10, Kind.INTEGER),
    ("Employed", [0, 1] * 10, Kind.CATEGORY),
    ("Employed", [True, False] * 10, Kind.CATEGORY),
    ("Zone", [10, 30, 70] * 20, Kind.CATEGORY),
    ("Zone", [10, 30, 70] * 20 + [90], Kind.CATEGORY),
    ("Zone", [101, 102, 103, 201, 202] * 10, Kind.CATEGORY),
    ("Kode wilayah", [1, 2, 3, 4] * 10, Kind.CATEGORY),
    ("School", SCATTERED[:30] * 4, Kind.CATEGORY),
    ("School enrolment", SCATTERED, Kind.INTEGER),
    ("Village", [f"V{i}" for i in range(70)] + [f"V{i}" for i in range(30)], Kind.CATEGORY),
    ("Wealth index", [n % 100 for n in SCATTERED[:60]], Kind.INTEGER),
    ("No. of applicants", list(range(101, 900, 53)), Kind.INTEGER),
    ("No", list(range(1, 7)), Kind.IDENTIFIER),
    ("Lfd.", list(range(1, 31)), Kind.IDENTIFIER),
    ("Student number", sorted(set(SCATTERED)), Kind.IDENTIFIER),
    ("Loan ID", list(range(5001, 5090, 3)), Kind.IDENTIFIER),
    ("Matrikel", [f"{n:06}" for n in set(SCATTERED)], Kind.IDENTIFIER),
    ("Kennung", [f"S-{i}" for i in range(10)], Kind.IDENTIFIER),
    ("Nama", [f"Made up {letter}" for letter in "abcdefgh"], Kind.TEXT),
    ("Catatan", ["late", "ok"] * 9, Kind.TEXT),
    ("Applied", ["2026-01-31", "3/2/2026", "4 Mei 2026"], Kind.DATE),
    ("Income to date", [40_000, 45_500, 52_000], Kind.INTEGER),
    ("Penghasilan", BANDS * 4, Kind.ORDERED),
    ("Siblings", ["0", "1", "2", "3+"] * 5, Kind.ORDERED),
    ("Interview", [None, "-", " "], Kind.EMPTY),
]


@pytest.mark.parametrize(("name", "cells", "kind"), KINDS, ids=[f"{name}: {kind}" for name, _, kind in KINDS])
def test_the_kind_follows_the_cells_and_the_heading(name, cells, kind):
    assert column_of(cells, name).kind is kind
    assert column_of(cells[::-1], name.upper()).kind is kind


def labels(column):
    return [level.label for level in column.reading.levels]


@pytest.mark.parametrize(
    "order",
    [BANDS, ["Rendah", "Sedang", "Tinggi"], ["Under $20k", "$20k-$50k", "$50k+"], ["SD", "SMP", "SMA", "S1"]],
)
def test_bands_and_scales_are_put_in_order(order):
    assert labels(column_of(sorted(order) * 3)) == order


def test_one_band_spelled_two_ways_is_one_level():
    assert len(labels(column_of(["< 1 jt", "1-2 jt", "1.000.000 s.d. 2.000.000", "> 2 jt"] * 3))) == 3


def test_a_stray_word_among_bands_is_flagged_and_the_order_stays():
    column = column_of([*BANDS * 6, "lupa", "tidak tahu"], "Penghasilan")
    assert labels(column) == BANDS
    assert column.states[-2:].tolist() == [Status.SUSPECT, Status.BLANK]
    assert "lupa" in labels(column_of([*BANDS * 6, "lupa"], "Penghasilan", suspects="accept"))


@pytest.mark.parametrize("word", ["ask father", "< 1 jt", "tidak menentu"])
def test_a_stray_word_does_not_turn_numbers_into_anything_else(word):
    column = column_of([*range(1_000_000, 3_000_000, 100_000), word], "Income")
    assert (column.kind, column.states[-1]) == (Kind.INTEGER, Status.SUSPECT)


def test_case_and_spaces_do_not_make_new_levels_unless_asked():
    cells = ["Rented", "Rented", "rented ", "RENTED", "Owned", "Owned"] * 2
    assert labels(column_of(cells)) == ["Owned", "Rented"]
    assert len(labels(column_of(cells, merge_spellings=False))) == 4


def test_the_user_can_set_the_kind_and_the_order():
    assert column_of([10, 30, 70] * 20, kind=Kind.INTEGER).kind is Kind.INTEGER
    assert labels(column_of([1, 2, 3, 4], "Credits", kind=Kind.CATEGORY)) == ["1", "2", "3", "4"]
    column = column_of(["Gold", "Bronze", "Silver"] * 3, order=("bronze", "silver", "gold"))
    assert (column.kind, labels(column)) == (Kind.ORDERED, ["Bronze", "Silver", "Gold"])


@pytest.mark.parametrize(
    ("name", "category"),
    {
        "IPK": Category.ACADEMIC,
        "creditsEarned": Category.ACADEMIC,
        "Penghasilan Orang Tua": Category.SOCIO_ECONOMIC,
        "FAMILYINCOME": Category.SOCIO_ECONOMIC,
        "Mother's school": Category.SOCIO_ECONOMIC,
    }.items(),
)
def test_english_and_indonesian_headings_give_the_category(name, category):
    column = column_of([1.5, 2.5], name)
    assert (column.category, column.category_is_guess) == (category, False)


def test_any_other_heading_gives_a_guess_that_the_user_can_replace():
    assert column_of([1.5, 2.5], "收入").category_is_guess
    column = column_of([1.5, 2.5], "收入", category=Category.ACADEMIC)
    assert (column.category, column.category_is_guess) == (Category.ACADEMIC, False)
