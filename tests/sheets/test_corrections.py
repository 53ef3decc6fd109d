"""What a save makes of blanked cells and of rows that are left out."""

import csv
from dataclasses import replace

import openpyxl

from eduamvm_core.base.messages import msg
from eduamvm_core.dataset.corrections import Correction, Corrections
from eduamvm_core.round import actions
from eduamvm_core.round.outputs import save_spreadsheet
from eduamvm_core.settings import Settings
from tests.sheets.files import HEADINGS, applicants, marked, read, rows_of, xlsx_file

ROWS = [HEADINGS, *applicants(30)]


def saved_with(path, name, cells=(), left_out=()):
    """`cells` are by the table's row and column. Gives the saved file, and its audit by row number and column."""
    now = actions.open_round(path, Settings(method="knn"))
    key = now.dataset.key
    corrections = Corrections({key(*place): Correction(cell) for place, cell in dict(cells).items()})
    corrections = replace(corrections, left_out=frozenset(key(row, 0).applicant for row in left_out))
    now = actions.fill(actions.revise(now, msg("Fill"), corrections=corrections))
    saved, log = save_spreadsheet(now, path.with_stem(name), path.with_name("log.csv")).paths
    lines = list(csv.DictReader(log.read_text("utf-8-sig").splitlines()))
    audit = {(int(line["row"]), line["column"]): line for line in lines}
    assert len(audit) == len(lines)
    return saved, audit


def test_a_blanked_cell_is_audited_with_what_it_held_whether_or_not_it_is_filled(tmp_path):
    saved, audit = saved_with(xlsx_file(tmp_path, ROWS), "out", {(0, 4): None, (1, 1): None})
    filled, emptied = audit[2, "Credits"], audit[3, "Name"]
    assert (filled["status"], filled["identifier"], filled["name"]) == ("estimated", *ROWS[1][:2])
    assert filled["reason"].startswith(f"“{ROWS[1][4]}” was taken out")
    assert (emptied["status"], ROWS[2][1] in emptied["reason"]) == ("left blank", True)
    assert (rows_of(read(saved))[1][1], marked(read(saved))) == (None, {(2, "Credits")})


def test_a_row_that_is_left_out_is_untouched_and_keeps_its_estimates(tmp_path):
    once, first = saved_with(xlsx_file(tmp_path, ROWS), "once", {(0, 3): None, (0, 4): None, (0, 1): None})
    twice, audit = saved_with(once, "twice", {(0, 3): 2.22, (0, 5): 1.0}, left_out=[0])
    assert rows_of(read(twice)) == rows_of(read(once))
    assert marked(read(twice)) == {(2, "GPA"), (2, "Credits")}
    assert (audit[2, "GPA"], audit[2, "Name"]["reason"]) == (first[2, "GPA"], "This row was left out of the round.")


def test_a_true_value_for_a_formula_goes_into_the_audit_alone(tmp_path):
    path = xlsx_file(tmp_path, ROWS, edit=lambda sheet: sheet.cell(2, 5, "=E3+1"))
    saved, audit = saved_with(path, "out", {(0, 4): 77.0})
    assert openpyxl.load_workbook(saved)["List"]["E2"].value == "=E3+1"
    assert (audit[2, "Credits"]["value"], "formula, which was kept" in audit[2, "Credits"]["reason"]) == ("77", True)
