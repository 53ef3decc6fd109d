"""Files saved without marks, in which only the audit says what is an estimate."""

import csv
from functools import partial

import openpyxl
import pytest

from eduamvm_core.sheets.changes import AuditLine
from tests.sheets import files
from tests.sheets.files import marked, read, rows_of, xlsx_file

fill = partial(files.fill, marks=False)

ROWS = [["Id", "Children", "Income"], *([f"s{i}", i % 3 or None, i * 100 if i % 4 else None] for i in range(1, 41))]
FILLS = {(i + 1, "Children"): float(1 + i % 2) for i in range(3, 41, 3)}
FILLS |= {(i + 1, "Income"): i * 100.0 + 50 for i in range(4, 41, 4)}
ESTIMATED = {(f"s{row - 1}", column) for row, column in FILLS}
WRITERS = pytest.mark.parametrize("write", [files.csv_file, xlsx_file, files.ods_file])


def estimates(path):
    table = read(path)
    ids = dict(zip(table.row_numbers.tolist(), (row[0] for row in rows_of(table)), strict=True))
    return {(ids[row], column) for row, column in marked(table)}


def edited(path, edit):
    book = openpyxl.load_workbook(path)
    edit(book.worksheets[0])
    book.save(path)
    return path


def audit_of(path):
    if path.suffix == ".csv":
        return rows_of(read(path.with_suffix(".audit.csv")))
    return rows_of(read(path, sheet="Audit List"))


@WRITERS
def test_estimates_are_recognised_and_facts_are_not(tmp_path, write):
    saved = fill(write(tmp_path, ROWS), FILLS, statuses={(4, "Children"): "deduced", (5, "Income"): "verified"})
    assert marked(read(saved)) == set(FILLS) - {(4, "Children"), (5, "Income")}


@WRITERS
def test_an_estimate_is_recognised_in_its_columns_spelling(tmp_path, write):
    saved = fill(write(tmp_path, ROWS), {(5, "Income"): "Rp 1.500"}, values={(5, "Income"): 1500.0})
    assert marked(read(saved)) == {(5, "Income")}


@WRITERS
def test_saving_again_replaces_the_audit_but_keeps_its_facts(tmp_path, write):
    first = {(4, "Children"): 2.0, (5, "Income"): 450.0, (9, "Income"): 850.0}
    once = fill(write(tmp_path, ROWS), first, statuses={(4, "Children"): "verified"})
    twice = fill(once, {(5, "Income"): 460.0, (9, "Income"): None}, once.name)
    table = read(twice)
    assert (table.columns[2].cell(7), marked(table)) == (None, {(5, "Income")})
    assert len(table.layout.sheets) in (0, 2)
    lines = [(int(line[0]), line[2]) for line in audit_of(twice)]
    assert lines == [(5, "estimated"), (9, "left blank"), (4, "verified")]


def test_an_emptied_cell_loses_its_highlight(tmp_path):
    saved = fill(fill(xlsx_file(tmp_path, ROWS), FILLS), {(5, "Income"): None})
    assert openpyxl.load_workbook(saved)["List"]["C5"].fill.patternType is None


def test_a_percentage_typed_among_stored_ones_is_recognised(tmp_path):
    path = xlsx_file(tmp_path, ROWS, edit=lambda sheet: [setattr(c, "number_format", "0%") for c in sheet["C"]])
    assert marked(read(fill(path, {(5, "Income"): "85%"}, values={(5, "Income"): 0.85}))) == {(5, "Income")}


def test_a_value_typed_over_an_estimate_is_a_fact(tmp_path):
    saved = edited(fill(xlsx_file(tmp_path, ROWS), FILLS), lambda sheet: sheet.cell(4, 2, 1))
    assert estimates(saved) == ESTIMATED - {("s3", "Children")}


def test_estimates_are_followed_past_inserted_rows_and_a_renamed_sheet(tmp_path):
    def insert(sheet):
        sheet.insert_rows(10)
        sheet["A10"], sheet["B10"], sheet.title = "new", 2, "Renamed"

    saved = fill(xlsx_file(tmp_path, ROWS), FILLS, statuses={(16, "Children"): "verified"})
    assert estimates(edited(saved, insert)) == ESTIMATED - {("s15", "Children")}
    again = fill(saved, {}, "again.xlsx")
    assert read(again).layout.sheets == ("Renamed", "Audit Renamed")
    assert estimates(again) == ESTIMATED - {("s15", "Children")}


def test_estimates_are_followed_through_a_sort(tmp_path):
    def reverse(sheet):
        for row in range(2, 42):
            sheet.move_range(f"A{row}:C{row}", rows=84 - 2 * row)
        sheet.delete_rows(2, 41)

    assert estimates(edited(fill(xlsx_file(tmp_path, ROWS), FILLS), reverse)) == ESTIMATED


def test_csv_estimates_are_followed_past_inserted_rows(tmp_path):
    saved = fill(files.csv_file(tmp_path, ROWS), FILLS)
    lines = saved.read_text().splitlines()
    saved.write_text("\n".join([*lines[:20], "new,2,7", *lines[20:]]))
    assert estimates(saved) == ESTIMATED


def test_a_sorted_csv_file_never_has_a_fact_taken_for_an_estimate(tmp_path):
    saved = fill(files.csv_file(tmp_path, ROWS), FILLS)
    headings, *lines = saved.read_text().splitlines()
    saved.write_text("\n".join([headings, *reversed(lines)]))
    assert estimates(saved) == {place for place in ESTIMATED if place[1] == "Income"}
    assert "13 estimates in the audit could not be traced" in str(read(saved).layout.summary)


def test_each_sheet_has_an_audit_of_its_own(tmp_path):
    path = xlsx_file(tmp_path, ROWS, before={"Audit": ROWS})
    both = fill(fill(path, FILLS, sheet="List"), {(5, "Income"): 1.0}, sheet="Audit")
    assert read(both).layout.sheets == ("Audit", "List", "Audit List", "Audit Audit")
    assert (marked(read(both, sheet="List")), marked(read(both, sheet="Audit"))) == (set(FILLS), {(5, "Income")})


def reversed_rows(path, edit=lambda rows: rows):
    headings, *rows = csv.reader(path.read_text("utf-8-sig").splitlines())
    return files.csv_file(path.parent, [headings, *edit(rows[::-1])], path.name)


@pytest.mark.parametrize("write", [files.csv_file, xlsx_file])
def test_an_audit_of_eight_columns_is_still_read_and_carried_on(tmp_path, write):
    saved = fill(write(tmp_path, ROWS), FILLS, statuses={(4, "Children"): "verified"})
    if saved.suffix == ".csv":
        files.csv_file(tmp_path, [list(AuditLine._fields), *(line[:8] for line in audit_of(saved))], "filled.audit.csv")
    else:
        edited(saved, lambda sheet: sheet.parent["Audit List"].delete_cols(9, 2))
    assert marked(read(saved)) == set(FILLS) - {(4, "Children")}
    again = files.fill(saved, {}, f"again{saved.suffix}", naming=[(0,)])
    assert [line[8] for line in audit_of(again) if line[2] == "verified"] == ["s3"]
    assert marked(read(again)) == set(FILLS) - {(4, "Children")}
    assert read(again).layout.marks_columns == (3,)


@pytest.mark.parametrize("naming", [((0,), ()), ((), (0,))], ids=["identifier", "name"])
def test_a_sorted_csv_file_is_followed_by_the_applicants_that_its_audit_names(tmp_path, naming):
    saved = fill(files.csv_file(tmp_path, ROWS), FILLS, statuses={(4, "Children"): "verified"}, naming=naming)
    assert estimates(reversed_rows(saved)) == ESTIMATED - {("s3", "Children")}
    assert "traced" not in str(read(saved).layout.summary)
    again = fill(saved, {}, "again.csv", naming=naming)
    assert [line[:2] for line in audit_of(again) if line[2] == "verified"] == [["39", "Children"]]


def test_a_list_numbered_afresh_is_followed_by_first_and_last_names(tmp_path):
    rows = [["First", "Children", "Income", "No", "Given", "Family"]]
    rows += [[*row, i, f"Ana {'abcdefg'[i % 7]}", f"Family{'uvwxyz'[i % 6]}"] for i, row in enumerate(ROWS[1:], 1)]
    saved = fill(files.csv_file(tmp_path, rows), FILLS, naming=((3,), (4, 5)))
    assert audit_of(saved)[0][8:] == ["3", "Ana d Familyx"]
    reversed_rows(saved, lambda rows: [[*row[:3], i, *row[4:]] for i, row in enumerate(rows, 1)])
    assert estimates(saved) == ESTIMATED


def test_an_applicant_whose_identifier_was_retyped_keeps_their_estimate(tmp_path):
    saved = fill(files.csv_file(tmp_path, ROWS), FILLS, naming=[(0,)])
    saved.write_text(saved.read_text().replace("s3,", "t3,"))
    assert marked(read(saved)) == set(FILLS)
