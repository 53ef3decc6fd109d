"""Marks lie inside whatever a spreadsheet sorts, and never harm what stands beside the table."""

import openpyxl
import pytest
import xlsxwriter

from eduamvm_core.sheets.saving import save
from eduamvm_core.sheets.source import open_source
from tests.sheets import files
from tests.sheets.files import changes_for, fill, marked, names, parts_of, read, xlsx_file
from tests.sheets.test_marks import FILLS, ROWS, cells_in

WEIGHTS = {"1": "Weight", "2": 0.6, "3": 0.4}


def workbook(folder, beside=(), *, as_table=False):
    with xlsxwriter.Workbook(folder / "list.xlsx") as book:
        book.add_worksheet("First").autofilter("A1:B2")
        sheet = book.add_worksheet("Ana's list")
        sheet.set_column(0, 20, 12, book.add_format({"italic": True}))
        for number, row in enumerate(ROWS):
            sheet.write_row(number, 0, row, None if number else book.add_format({"bold": True}))
        for address, cell in dict(beside).items():
            sheet.write(address, cell)
        if as_table:
            sheet.add_table("A1:F31", {"columns": [{"header": name} for name in ROWS[0]]})
        else:
            sheet.autofilter("A1:F31")
    return folder / "list.xlsx"


def saved_with_notes(path, **options):
    table = read(path, **options)
    saved = save(open_source(path), table, changes_for(table, FILLS), path.with_stem("out"))
    assert marked(read(saved.paths[0], **options)) == set(FILLS)
    return openpyxl.load_workbook(saved.paths[0]).worksheets[1], " ".join(map(str, saved.notes))


def test_the_filter_and_its_hidden_name_take_in_the_marks(tmp_path):
    sheet, notes = saved_with_notes(workbook(tmp_path))
    assert (sheet.auto_filter.ref, sheet["G1"].font.b, notes) == ("A1:G31", True, "")
    widths = [(run.min, run.max, run.width > 20, run.font.i) for run in sheet.column_dimensions.values()]
    assert widths == [(1, 6, False, True), (7, 7, True, True), (8, 21, False, True)]
    parts = parts_of(tmp_path / "out.xlsx")
    assert b">'Ana''s list'!$A$1:$G$31<" in parts["xl/workbook.xml"]
    assert b">First!$A$1:$B$2<" in parts["xl/workbook.xml"]


@pytest.mark.parametrize(("beside", "added"), [({}, ["Estimated"]), ({"G5": "ask", "G9": "rang"}, [" ", "Estimated"])])
def test_an_excel_table_gains_a_column_once(tmp_path, beside, added):
    saved_with_notes(workbook(tmp_path, beside, as_table=True))
    sheet, notes = saved_with_notes((tmp_path / "out.xlsx").rename(tmp_path / "once.xlsx"))
    (table,) = sheet.tables.values()
    assert table.ref == table.autoFilter.ref == sheet.dimensions
    assert table.column_names == [cell.value for cell in sheet[1]] == ROWS[0] + added
    assert (names(read(tmp_path / "out.xlsx")), notes) == (ROWS[0], "")
    assert {address: sheet[address].value for address in beside} == beside


@pytest.mark.parametrize("as_table", [False, True])
def test_a_side_table_that_touches_the_table_is_not_sorted_with_it(tmp_path, as_table):
    path = workbook(tmp_path, {f"G{row}": cell for row, cell in WEIGHTS.items()}, as_table=as_table)
    sheet, notes = saved_with_notes(path, cell_range="A2:F31")
    assert (sheet.auto_filter.ref or sheet.tables["Table1"].ref, sheet["G3"].value) == ("A1:F31", 0.4)
    assert "could not be put inside" in notes


BESIDE = [[*row, None, WEIGHTS.get(str(number))] for number, row in enumerate(ROWS, 1)]


@pytest.mark.parametrize(("income", "ref"), [("Income", "A1:G31"), (2027, "A2:G31")])
def test_marks_that_fill_the_gap_before_a_side_table_come_in_an_excel_table(tmp_path, income, ref):
    path = xlsx_file(tmp_path, BESIDE, edit=lambda sheet: sheet.cell(1, 6, income))
    saved = fill(fill(path, {(3, "GPA"): 3.0}), {(3, "GPA"): 3.1}, "again.xlsx")
    sheet = openpyxl.load_workbook(saved).worksheets[0]
    (table,) = sheet.tables.values()
    assert (table.ref, len(table.tableColumns), sheet["H3"].value, len(names(read(saved)))) == (ref, 7, 0.4, 6)
    assert not table.headerRowCount or table.column_names == [*ROWS[0], "Estimated"]


def test_marks_between_a_filter_and_a_side_table_are_pointed_out(tmp_path):
    sheet, notes = saved_with_notes(workbook(tmp_path, {f"H{row}": cell for row, cell in WEIGHTS.items()}))
    assert (sheet.auto_filter.ref, "Insert an empty column" in notes) == ("A1:G31", True)


@pytest.mark.parametrize("name", ["out.csv", "out.xlsx"])
def test_a_side_table_from_a_csv_file_keeps_its_gap(tmp_path, name):
    saved = fill(files.csv_file(tmp_path, BESIDE), FILLS, name)
    assert [cell or "" for cell in cells_in(saved)[0][6:]] == ["Estimated", "", "Weight"]
    assert marked(read(saved)) == set(FILLS)


def test_the_size_that_a_sheet_declares_takes_in_the_marks(tmp_path):
    assert b'<dimension ref="A1:G31"' in parts_of(fill(xlsx_file(tmp_path, ROWS), FILLS))[files.SHEET]


def test_marks_avoid_a_merged_cell(tmp_path):
    assert read(fill(xlsx_file(tmp_path, ROWS, ["G4:H5"]), FILLS)).layout.marks_columns == (8,)


@pytest.mark.parametrize("has_range", [True, False])
def test_an_ods_range_takes_in_the_marks(tmp_path, has_range):
    listed = '<table:database-range table:name="All" table:target-range-address="List.A1:List.F31"/>'
    path = files.ods_file(
        tmp_path, BESIDE, after=f"<table:database-ranges>{listed}</table:database-ranges>" * has_range
    )
    content = parts_of(fill(path, FILLS))["content.xml"]
    assert content.count(b"target-range-address") == content.count(b"'List'.A1:'List'.G31") == 1
