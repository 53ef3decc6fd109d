"""Rows that are left out, misread, or no applicants."""

import random

import numpy as np
import pytest

from eduamvm_core.base.status import Status
from eduamvm_core.diagnostics.diagnosis import diagnose
from tests.rows.lists import CHILDREN, HEADINGS, INCOME, MARK, NAME, POINTS, TOWN, Opened, changed, people
from tests.sheets.files import csv_file, xlsx_file

EMPTY = [None] * len(HEADINGS)


def with_gaps(rows):
    return [changed(row, {MARK: None}) if i % 9 == 4 else row for i, row in enumerate(rows)]


def total(rows, label, at=0, columns=(INCOME,)):
    return changed(EMPTY, {at: label} | {j: sum(row[j] for row in rows) for j in columns})


def test_leaving_rows_out_is_the_same_as_deleting_them(tmp_path):
    rows = with_gaps(people())
    odd = [["x", "y", f"Ort {i}", "viel", 999, None, 2.5] for i in range(25)] + [rows[0]]
    taken_out = Opened(csv_file(tmp_path, [HEADINGS, *rows, *odd])).leaving_out(*range(40, 66))
    deleted = Opened(csv_file(tmp_path, [HEADINGS, *rows], "deleted.csv"))

    assert not taken_out.questions()
    assert not taken_out.twins()
    for one, other in zip(taken_out.profile.columns, deleted.profile.columns, strict=True):
        assert (one.states[40:] == Status.LEFT_OUT).all()
        assert np.isnan(one.values[40:]).all()
        assert (one.reading, one.missing, one.share_missing) == (other.reading, other.missing, other.share_missing)
    fills = taken_out.fills()
    assert fills.total == 4
    assert np.array_equal(fills.of_column(MARK), deleted.fills().of_column(MARK))
    diagnosis = diagnose(taken_out.profile, taken_out.table.row_numbers, fills)
    assert (diagnosis.rows, diagnosis.complete_rows) == (40, 36)


def test_with_everyone_left_out_nothing_is_filled(tmp_path):
    assert Opened(csv_file(tmp_path, [HEADINGS, *with_gaps(people())])).leaving_out(*range(40)).fills().total == 0


@pytest.mark.parametrize("seed", range(12))
def test_scattered_blanks_and_a_rich_family_raise_no_doubt(tmp_path, seed):
    draw, rows = random.Random(seed), people([10, 40, 200][seed % 3], seed)
    rows[-1][INCOME] *= 4
    rows = [[row[0], *(cell if draw.random() > 0.3 else None for cell in row[1:])] for row in rows]
    assert not Opened(csv_file(tmp_path, [HEADINGS, *rows])).questions()


@pytest.mark.parametrize(
    ("column", "parts"),
    [(NAME, ["Lee", " Ann"]), (TOWN, ["Ahr", " Nord"]), (MARK, ["3", "25"]), (INCOME, ["1", "500", "000"])],
)
@pytest.mark.parametrize("blank", [POINTS, CHILDREN])
def test_a_stray_comma_holds_its_row_back_and_can_be_undone(tmp_path, column, parts, blank):
    rows = with_gaps(people())
    right = changed(rows[7], {blank: None, column: ",".join(parts)})
    rows[7] = [*right[:column], *parts, *right[column + 1 :]]
    opened = Opened(csv_file(tmp_path, [HEADINGS, *rows]))

    question = opened.question()
    assert list(opened.profile.held_back) == question.rows.tolist() == [7]
    assert all(7 not in opened.fills().of_column(j)[0] for j in range(len(HEADINGS)))
    assert opened.is_closed_by_every_option(question)
    mended = opened.choosing(question.options[0])
    assert mended.cells(7) == [cell if cell is None else str(cell) for cell in right]
    assert not mended.profile.held_back


@pytest.mark.parametrize("shift", [1, -1])
def test_cells_typed_one_column_off_are_put_back(tmp_path, shift):
    rows = people()
    right = rows[7] if shift > 0 else changed(rows[7], {TOWN: None})
    rows[7] = [None, *right] if shift > 0 else [*right[:TOWN], *right[TOWN + 1 :]]
    opened = Opened(xlsx_file(tmp_path, [HEADINGS, *rows]))
    assert opened.choosing(opened.question().options[0]).cells(7) == right


@pytest.mark.parametrize("write", [csv_file, xlsx_file])
def test_a_remark_beside_a_row_or_one_slip_in_it_is_no_shift(tmp_path, write):
    rows = people()
    rows[3].append("bitte prüfen")
    rows[9][MARK] = 350
    assert not Opened(write(tmp_path, [HEADINGS, *rows])).questions()


@pytest.mark.parametrize("write", [csv_file, xlsx_file])
@pytest.mark.parametrize("first", [0, NAME, TOWN])
@pytest.mark.parametrize("labels", [("Standort Nord", "Standort Süd", "Summe Nord"), ("北校区", "南校区", "合计")])
def test_labels_and_totals_in_any_language_are_not_data(tmp_path, write, first, labels):
    north, south = with_gaps(people(20)), with_gaps(people(20, 1))
    rows = [changed(EMPTY, {first: labels[0]}), *north, total(north, labels[2], first, (INCOME, CHILDREN))]
    rows += [changed(EMPTY, {first: labels[1]}), *south, total(south, labels[2], first, (INCOME, CHILDREN))]
    rows += [total(north + south, labels[2], first, (INCOME, CHILDREN))]
    opened = Opened(write(tmp_path, [row[first:] for row in (HEADINGS, *rows)]))

    applicants = opened.table.row_numbers[opened.profile.applicants_among(np.arange(len(opened.table)))]
    assert applicants.tolist() == [*range(3, 23), *range(25, 45)]
    assert opened.fills().total == 4
    assert all(map(opened.is_closed_by_every_option, opened.questions()))


@pytest.mark.parametrize("figures", ["stale", "mean"])
def test_a_total_that_is_out_of_date_or_an_average_is_held_back_with_its_reason(tmp_path, figures):
    rows = people()
    means = {j: round(float(np.mean([row[j] for row in rows])), 1) for j in (MARK, POINTS)}
    last = total(rows[3:], "Insgesamt") if figures == "stale" else changed(EMPTY, {0: "Mittel", **means})
    opened = Opened(xlsx_file(tmp_path, [HEADINGS, *rows, last]))
    assert opened.question().rows.tolist() == [40]
    assert {(line.row, line.status) for line in opened.audit()} == {(42, "left blank")}
    assert all("total or an average" in line.reason for line in opened.audit())


def test_a_subtotal_is_still_one_after_one_of_its_rows_is_left_out(tmp_path):
    rows = people()
    rows.insert(5, total(rows[:5], "Zwischensumme"))
    assert list(Opened(csv_file(tmp_path, [HEADINGS, *rows])).leaving_out(2).profile.held_back) == [5]


def test_a_bare_identifier_or_name_is_an_applicant(tmp_path):
    rows = people()
    rows[5], rows[20] = rows[5][:1], [None, rows[20][NAME]]
    assert not Opened(csv_file(tmp_path, [HEADINGS, *rows])).questions()


@pytest.mark.parametrize("name", ["Sum Wai", "Jumlah Harahap", "Maria Total"])
@pytest.mark.parametrize("place", [10, 39])
def test_a_name_like_a_total_is_an_applicant(tmp_path, name, place):
    rows = people()
    rows[place] = changed(rows[place], {NAME: name, TOWN: None})
    opened = Opened(csv_file(tmp_path, [row[NAME:] for row in (HEADINGS, *rows)]))
    assert len(opened.table) == 40
    assert not opened.questions()


@pytest.mark.parametrize(
    ("below", "count"),
    [
        ([changed(EMPTY, {NAME: "Sum Wai", MARK: 3.9})], 1),
        ([[], ["Nr", "Wer", "Stadt", "Schnitt", "Test", "Lohn", "Zahl"], *people(5, 1)], 5),
    ],
)
def test_rows_left_out_that_could_be_applicants_can_be_taken_in(tmp_path, below, count):
    opened = Opened(csv_file(tmp_path, [row[NAME:] for row in (HEADINGS, *people(), *below)]))
    question = opened.question()
    assert len(opened.table) == 40
    assert [len(opened.choosing(option).table) for option in question.options] == [40 + count, 40]
    assert not any(opened.choosing(option).questions() for option in question.options)


def test_an_earlier_estimate_does_not_become_true_by_being_put_back(tmp_path):
    rows = [[*row, None] for row in people()]
    rows[7] = [*rows[7][:TOWN], *rows[7][TOWN + 1 : -1], None, None]
    estimate = rows[7][INCOME - 1]
    rows[7][-1] = f"{HEADINGS[INCOME - 1]} ≈ {estimate}"
    opened = Opened(csv_file(tmp_path, [[*HEADINGS, "Estimated"], *rows]))
    cells = opened.question().options[0].cells
    assert cells
    assert str(estimate) not in map(str, cells.values())


def test_a_name_like_a_total_is_an_applicant_where_names_repeat(tmp_path):
    rows = people()
    rows = [changed(row, {NAME: rows[n % 8][NAME]}) for n, row in enumerate(rows)]
    rows[-1] = changed(rows[-1], {NAME: "Sum Yee", TOWN: None})
    assert len(Opened(csv_file(tmp_path, [row[NAME:] for row in (HEADINGS, *rows)])).table) == 40
