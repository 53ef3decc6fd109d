"""The reports and the completed tables tell of blanked cells, left-out applicants and open questions."""

import csv

import pytest

from eduamvm_core.base.messages import msg
from eduamvm_core.base.progress import SILENT
from eduamvm_core.reports.pdf.applicant import ApplicantSheet
from eduamvm_core.reports.pdf.blocks import Text
from eduamvm_core.reports.pdf.committee import committee_report
from eduamvm_core.reports.result_table import ResultTable
from eduamvm_core.round.actions import fill, open_round, revise, typed_corrections
from eduamvm_core.round.outputs import save_completed
from eduamvm_core.settings import Settings
from tests.round import forms

BLANKED, LEFT_OUT, GPA = 20, 21, forms.HEADINGS.index("GPA")


@pytest.fixture(scope="module")
def checked(tmp_path_factory):
    now = open_round(forms.write(tmp_path_factory.mktemp("checked") / "form.csv"), Settings(method="median"))
    corrections = now.corrections.with_cells(typed_corrections(now.dataset, {(BLANKED, GPA): None}))
    corrections = corrections.with_applicants(left_out=[int(now.dataset.applicants[LEFT_OUT])])
    return fill(revise(now, msg("Check"), corrections=corrections))


def sheet(now, row):
    return ApplicantSheet(now, None, row).blocks(20, 200)


def test_an_applicant_is_told_of_the_estimate_in_a_cell_that_was_made_blank(checked):
    (table,) = (block for block in sheet(checked, BLANKED) if isinstance(block, ResultTable))
    assert next(line[1] for line in table.rows if line[0] == "GPA").startswith("Estimate: ")


def test_the_sheet_of_a_left_out_applicant_says_so_and_lists_no_blanks(checked):
    blocks = sheet(checked, LEFT_OUT)
    assert "This row was left out of the round." in blocks
    assert not any(isinstance(block, ResultTable) for block in blocks)


def test_completed_tables_omit_those_who_are_left_out(checked, tmp_path):
    save_completed(checked, tmp_path / "completed.csv", 2)
    rows = [line[1] for line in csv.reader((tmp_path / "completed.csv").read_text("utf-8-sig").splitlines()[1:])]
    assert rows == 3 * [str(number) for row, number in enumerate(checked.table.row_numbers) if row != LEFT_OUT]


def test_the_committee_is_told_how_many_questions_are_open(checked):
    said = [str(block.words) for block in committee_report(checked, None, SILENT) if isinstance(block, Text)]
    assert any(words.startswith(f"{len(checked.profile.questions)} questions about this file") for words in said)
