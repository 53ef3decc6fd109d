import openpyxl
import pytest
import xlsxwriter

from eduamvm_core.sheets.addresses import letters
from eduamvm_core.sheets.saving import save
from eduamvm_core.sheets.source import open_source
from tests.sheets import files
from tests.sheets.files import MAIN, changes_for, fill, parts_of, read, rows_of

# Income is filled in row 3 of the sheet "My list".
STALE = [
    "SUM('My list'!B2:B4)",
    "'my list'!$B$3",
    "SUM('My list'!B:B)",
    "SUM('My list'!3:3)",
    "A1*2",
    "SUM(Incomes)",
    "Doubled",
    "SUM(People[Income])",
    "SUM(People[[Age]:[Income]])",
    "ROWS(People)",
    "SUM('My list:Sums'!B3)",
    'INDIRECT("B"&3)',
    "SUM('My list'!B2:INDEX('My list'!C:C,4))",
]
FRESH = [
    "SUM('My list'!A:A)",
    "'My list'!B2+'My list'!B4",
    "SUM(People[Age])",
    "SUM(Ages)",
    "LOG10(100)+B3",
    "LEN(\"'My list'!B3\")",
    "[1]Other!B3",
]


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("formulas") / "list.xlsx"
    with xlsxwriter.Workbook(path) as book:
        sheet, sums = book.add_worksheet("My list"), book.add_worksheet("Sums")
        columns = [
            {"header": "Age"},
            {"header": "Income"},
            {"header": "Ratio", "formula": "=People[[#This Row],[Income]]/2"},
        ]
        sheet.add_table("A1:C4", {"name": "People", "columns": columns, "data": [[20, 100], [21, None], [22, 300]]})
        book.define_name("Incomes", "='My list'!$B$2:$B$4")
        book.define_name("Ages", "='My list'!$A$2:$A$4")
        book.define_name("Doubled", "=SUM(Incomes)*2")
        for row, formula in enumerate(STALE + FRESH):
            sums.write_formula(row, 0, formula, None, 7)
        sums.write_array_formula("D1:D3", "{='My list'!B2:B4}", None, 7)
        sums.write_formula("E1", "D3", None, 7)
        for row in range(100):
            sums.write_formula(row, 6, f"G{row}+1" if row else "A1", None, 7)
        for column in "AB":
            chart = book.add_chart({"type": "line"})
            chart.add_series({"values": f"='My list'!${column}$2:${column}$4"})
            sums.insert_chart("J1", chart)
    return fill(path, {(3, "Income"): 200.0}, sheet="My list")


@pytest.fixture(scope="module")
def results(saved):
    return openpyxl.load_workbook(saved, data_only=True)


@pytest.mark.parametrize("formula", STALE + FRESH)
def test_a_formula_keeps_its_result_only_if_no_fill_reaches_it(results, formula):
    assert results["Sums"].cell((STALE + FRESH).index(formula) + 1, 1).value == (7 if formula in FRESH else None)


def test_arrays_long_chains_and_table_rows_are_followed(results):
    assert [results["Sums"][cell].value for cell in ("D1", "D3", "E1", "G100")] == [None] * 4
    assert [cell.value for cell in results["My list"]["C"]] == ["Ratio", 0, None, 0]


def test_formulas_themselves_survive(saved):
    assert openpyxl.load_workbook(saved)["Sums"]["A1"].value == f"={STALE[0]}"


def test_only_a_chart_of_filled_cells_loses_its_stored_points(saved):
    assert [b"<c:pt " in parts_of(saved)[f"xl/charts/chart{i}.xml"] for i in (1, 2)] == [True, False]


def test_a_shared_formula_is_stale_only_in_the_filled_row(tmp_path):
    rows = (
        '<row r="1"><c r="A1" t="str"><v>a</v></c><c r="B1" t="str"><v>b</v></c><c r="C1" t="str"><v>c</v></c></row>'
        '<row r="2"><c r="A2"><v>1</v></c><c r="B2"><v>4</v></c>'
        '<c r="C2"><f t="shared" si="0" ref="C2:C3">B2*2</f><v>8</v></c></row>'
        '<row r="3"><c r="A3"><v>2</v></c><c r="C3"><f t="shared" si="0"/><v>0</v></c></row>'
    )
    path = files.with_sheet_xml(tmp_path, f'<worksheet xmlns="{MAIN}"><sheetData>{rows}</sheetData></worksheet>')
    assert rows_of(read(fill(path, {(3, "b"): 5.0}))) == [[1, 4, 8], [2, 5, None]]


def test_ods_formulas_are_followed_through_names(tmp_path):
    def formula(text):
        return f'<table:table-cell table:formula="of:={text}" office:value-type="float" office:value="7"/>'

    named = (
        '<table:named-expressions><table:named-range table:name="Bs" '
        'table:cell-range-address="$List.$B$2:.$B$3"/></table:named-expressions>'
    )
    rows = [["a", "b", "c", "d"], [1, 4, formula("[.B2]"), formula("SUM(Bs)")]]
    rows.append([2, None, formula("[$'List'.B3]"), formula("SUM([.A2:.A3])")])
    saved = fill(files.ods_file(tmp_path, rows, after=named), {(3, "b"): 5.0})
    assert rows_of(read(saved)) == [[1, 4, 7, None], [2, 5, None, 7]]


@pytest.mark.parametrize("name", ["copy.csv", "copy.xlsx"])
def test_a_copy_without_formulas_leaves_out_a_result_that_a_fill_reaches_and_says_so(tmp_path, name):
    cell = '<table:table-cell table:formula="of:=[.B{}]*2" office:value-type="float" office:value="{}"/>'
    path = files.ods_file(tmp_path, [["a", "b", "c"], [1, 4, cell.format(2, 8)], [2, None, cell.format(3, 0)]])
    table = read(path)
    notes = save(open_source(path), table, changes_for(table, {(3, "b"): 5.0}), tmp_path / name).notes
    assert [cell and float(cell) for cell in read(tmp_path / name).columns[2].cells()] == [8, None]
    assert "were left empty" in str(notes[-1])


def test_a_chain_through_hundreds_of_columns_is_stale_to_its_end(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "list.xlsx") as book:
        sheet, chain = book.add_worksheet("List"), book.add_worksheet("Chain")
        for row, cells in enumerate([["Age", "Income"], [20, 100], [21, None], [22, 300]]):
            sheet.write_row(row, 0, cells)
        for column in range(300):
            chain.write_formula(0, column, f"{letters(column - 1)}1" if column else "List!B3", None, 7)
    saved = fill(tmp_path / "list.xlsx", {(3, "Income"): 200.0}, sheet="List")
    assert list(openpyxl.load_workbook(saved, data_only=True)["Chain"].values) == [(None,) * 300]
