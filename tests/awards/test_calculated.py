"""A result that was calculated over a blank or an estimate is no fact, in any format."""

import struct

import numpy as np
import pytest
import xlsxwriter
import xlwt
from xlwt.CompoundDoc import XlsDoc

from eduamvm_core.awards.ranking import Verdict
from eduamvm_core.awards.row_formulas import recover_formula
from eduamvm_core.base.status import Status
from eduamvm_core.reports.award_summary import cautions
from eduamvm_core.round.actions import fill, open_round
from eduamvm_core.round.outputs import save_spreadsheet
from eduamvm_core.settings.policy import Criterion, Policy
from tests.awards.applicants import QUICK, award, write_rows
from tests.sheets.files import ods_file

HEADINGS = ["Code", "Wage", "Children", "GPA", "Per head"]
POOREST = Policy(5, (Criterion("Per head", 1, "lower"),))
NO_WAGE, NO_CHILDREN, NO_GPA = (3, 11, 20, 33), (7, 26), (5, 14)


def applicants(gaps=True):
    """Lines as Excel calculates them, with a blank for 0."""
    random, lines = np.random.default_rng(0), []
    for i in range(50):
        cells = int(random.integers(90, 900)) * 10, int(random.integers(1, 6)), round(random.uniform(2, 4), 2)
        hidden = (gaps and i in rows for rows in (NO_WAGE, NO_CHILDREN, NO_GPA))
        wage, children, gpa = (None if hide else cell for cell, hide in zip(cells, hidden, strict=True))
        lines.append([f"A{100 + i}", wage, children, gpa, (wage or 0) / ((children or 0) + 1)])
    return lines


def as_xlsx(folder, lines, formula="=B{0}/(C{0}+1)"):
    with xlsxwriter.Workbook(folder / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, HEADINGS)
        for i, line in enumerate(lines, 1):
            sheet.write_row(i, 0, line[:-1])
            sheet.write_formula(i, 4, formula.format(i + 1), None, line[-1])
    return folder / "a.xlsx"


def as_ods(folder, lines):
    cell = '<table:table-cell table:formula="of:=[.B{0}]/([.C{0}]+1)" office:value-type="float" office:value="{1}"/>'
    return ods_file(folder, [HEADINGS, *([*line[:-1], cell.format(i, line[-1])] for i, line in enumerate(lines, 2))])


def as_xls(folder, lines):
    """xlwt stores no results, so each is put in the place that it leaves for one."""
    book = xlwt.Workbook()
    sheet = book.add_sheet("List")
    for i, line in enumerate([HEADINGS, *lines]):
        for j, cell in enumerate(line):
            sheet.write(i, j, xlwt.Formula(f"B{i + 1}/(C{i + 1}+1)") if i and j == 4 else cell)
    stream = book.get_biff_data()
    for line in lines:
        stream = stream.replace(struct.pack("<Q", 0xFFFF000000000003), struct.pack("<d", line[-1]), 1)
    XlsDoc().save(str(folder / "a.xls"), stream)
    return folder / "a.xls"


def as_csv(folder, lines, decimals=9):
    rows = [dict(zip(HEADINGS, [*line[:-1], round(line[-1], decimals)], strict=True)) for line in lines]
    return write_rows(folder / "a.csv", rows)


def as_rounded_csv(folder, lines):
    return as_csv(folder, lines, 0)


def asked(done):
    return {(request.row, HEADINGS[request.column]) for request in done.decision.requests}


def doubted(done):
    return set(np.flatnonzero(done.ranking.open_cells).tolist())


@pytest.mark.parametrize("saved", [as_xlsx, as_ods, as_xls, as_csv, as_rounded_csv])
def test_a_stored_result_over_a_blank_wins_nothing_and_its_input_is_asked_for(tmp_path, saved):
    path, truth = saved(tmp_path, applicants()), applicants(gaps=False)
    done = award(path, POOREST)
    assert doubted(done) == {*NO_WAGE, *NO_CHILDREN}
    assert not done.winners() & doubted(done)
    assert asked(done) == {(row, "Wage") for row in NO_WAGE} | {(row, "Children") for row in NO_CHILDREN}
    if saved in (as_csv, as_rounded_csv):  # which has lost its formula
        assert "Per head was calculated from a blank or an estimate for 6 applicants." in cautions(done.decision)
    else:
        assert set(np.flatnonzero(done.statuses(4) == Status.ESTIMATED)) == doubted(done)

    after = award(path, POOREST, {(row + 2, name): str(truth[row][HEADINGS.index(name)]) for row, name in asked(done)})
    assert after.winners() == set(np.argsort([line[-1] for line in truth])[:5].tolist())
    assert (after.ranking.settled, doubted(after)) == (5, set())


@pytest.mark.parametrize("marks", [True, False])
@pytest.mark.parametrize("left_blank", [False, True])
@pytest.mark.parametrize(
    ("saved", "suffix"),
    [(as_xlsx, "csv"), (as_xlsx, "xlsx"), (as_ods, "xlsx"), (as_ods, "csv"), (as_xls, "xlsx"), (as_csv, "xlsx")],
)
def test_our_own_save_does_not_turn_such_a_result_into_a_fact(tmp_path, saved, suffix, left_blank, marks):
    settings = QUICK.with_column("Wage", method="leave-blank") if left_blank else QUICK
    lines, copy = applicants(), tmp_path / f"copy.{suffix}"
    save_spreadsheet(fill(open_round(saved(tmp_path, lines), settings)), copy, marks=marks)
    if marks and suffix == "csv":  # the marks alone have to do, since a file is often sent on without its audit
        (tmp_path / "copy.audit.csv").unlink()
    done = award(copy, POOREST)
    assert doubted(done) == {*NO_WAGE, *NO_CHILDREN}
    assert not any(done.ranking.verdict[list(NO_WAGE)] == Verdict.IN)


def test_a_result_stays_in_doubt_after_its_blank_was_filled_without_a_mark(tmp_path):
    truth = applicants(gaps=False)
    lines = [[*true[:-1], stored[-1]] for true, stored in zip(truth, applicants(), strict=True)]
    done = award(path := as_csv(tmp_path, lines), POOREST)
    assert asked(done) == {(row, "Wage") for row in NO_WAGE} | {(row, "Children") for row in NO_CHILDREN}
    assert not done.winners() & {*NO_WAGE, *NO_CHILDREN}

    after = award(path, POOREST, {(row + 2, name): str(truth[row][HEADINGS.index(name)]) for row, name in asked(done)})
    assert after.winners() == set(np.argsort([line[-1] for line in truth])[:5].tolist())
    assert after.decision.is_settled


def test_zeros_in_a_copy_of_another_column_are_believed(tmp_path):
    lines = [[*line[:-1], 0 if i in NO_WAGE else line[1] / 2] for i, line in enumerate(applicants(gaps=False))]
    done = award(as_csv(tmp_path, lines), POOREST)
    assert not doubted(done)
    assert done.winners() > set(NO_WAGE)


def test_a_formula_of_no_known_shape_has_to_be_calculated_again_once_it_is_answered(tmp_path):
    lines = [[*line[:-1], round(((line[1] or 0) ** 0.5), 3)] for line in applicants()]
    path = as_xlsx(tmp_path, lines, "=ROUND(SQRT(B{0}),3)")
    assert asked(award(path, POOREST)) == {(row, "Wage") for row in NO_WAGE}
    after = award(path, POOREST, {(row + 2, "Wage"): "900" for row in NO_WAGE})
    assert (doubted(after), asked(after)) == (set(NO_WAGE), set())
    assert "has to be calculated again for 4 applicants" in cautions(after.decision)[-1]
    assert doubted(award(as_csv(tmp_path, lines), POOREST)) == set(NO_WAGE)


def test_true_results_beside_a_blank_are_believed(tmp_path):
    lines = [[*line[:-1], true[-1]] for line, true in zip(applicants(), applicants(gaps=False), strict=True)]
    assert not doubted(award(as_csv(tmp_path, lines), POOREST))


def test_a_total_that_left_a_blank_out_does_not_make_that_blank_a_zero(tmp_path):
    pairs = np.random.default_rng(1).integers(10, 90, (50, 2)) * 100
    rows = [
        {"Code": f"A{100 + i}", "Father": a, "Mother": "" if i in NO_WAGE else b, "Both": a + b * (i not in NO_WAGE)}
        for i, (a, b) in enumerate(pairs)
    ]
    path = write_rows(tmp_path / "a.csv", rows)
    for name, expected in (("Both", set(NO_WAGE)), ("Mother", set(NO_WAGE)), ("Father", set())):
        done = award(path, Policy(5, (Criterion(name, 1, "lower"),)))
        assert doubted(done) == expected
        assert not any(done.ranking.verdict[list(expected)] == Verdict.IN)


@pytest.mark.parametrize(
    "formula", [lambda a, b, c: 0.6 * a + 0.4 * b, lambda a, b, c: (a + b) / c, lambda a, b, c: 12 * a * c]
)
def test_a_formula_is_recovered_among_unrelated_columns(formula):
    columns = dict(enumerate(np.random.default_rng(2).integers(1, 900, (9, 80)).astype(float)))
    results = formula(columns[0], columns[1], columns[2])
    assert recover_formula(results, 7, columns).results(columns) == pytest.approx(results)
    assert recover_formula(results + columns[3] % 7, 7, columns) is None
