import csv
import errno
import os
import shutil
import subprocess

import openpyxl
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from eduamvm_core.base.errors import UserError
from eduamvm_core.base.progress import Cancelled, Progress
from eduamvm_core.sheets import limits
from eduamvm_core.sheets.atomic import write_atomically
from eduamvm_core.sheets.audit.csv_sidecar import audit_path_beside
from eduamvm_core.sheets.changes import suffixes
from eduamvm_core.sheets.exports import write_csv, write_xlsx
from eduamvm_core.sheets.saving import save
from eduamvm_core.sheets.source import open_source
from tests.sheets import files
from tests.sheets.files import SHEET, changes_for, fill, marked, parts_of, raw_file, read, rows_of, xlsx_file

GAPPY = [["Id", "GPA", "Income"], ["a1", 3.5, 100], ["a2", None, 200], ["a3", 2.5, None]]
FILLS = {(3, "GPA"): 3.0, (4, "Income"): 150.0}
WRITERS = [files.csv_file, xlsx_file, files.ods_file]


def csv_rows(path):
    return list(csv.reader(path.read_text("utf-8-sig").splitlines()))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_every_other_byte_of_a_csv_file_is_unchanged(tmp_path, encoding):
    text = 'sep=;\r\nId;"Café";GPA\r\n"007";"a;\n""b""";{}\n\r\n008; x ;"{}"\r009;é;2,5\n010{}'
    text = "\ufeff" + text if encoding == "utf-16-be" else text
    path = raw_file(tmp_path, text.format("-", "", "").encode(encoding))
    saved = fill(path, {(2, "GPA"): "3,1", (4, "GPA"): "3,2", (6, "GPA"): "a;b"}, marks=False)
    assert saved.read_bytes() == text.format("3,1", "3,2", ';;"a;b"').encode(encoding)


def test_a_csv_file_gets_its_audit_beside_it_and_where_asked(tmp_path):
    path = files.csv_file(tmp_path, GAPPY)
    table = read(path)
    changes = changes_for(table, {(3, "GPA"): "=1+1", (4, "Income"): -5.0})
    saved = save(open_source(path), table, changes, tmp_path / "out.csv", audit_path=tmp_path / "log.csv")
    assert [path.name for path in saved.paths] == ["out.csv", "out.audit.csv", "log.csv"]
    assert saved.paths[1].read_bytes() == saved.paths[2].read_bytes()
    headings, *lines = csv_rows(saved.paths[1])
    assert headings == ["row", "column", "status", "value", "low", "high", "method", "reason", "identifier", "name"]
    assert [line[:4] for line in lines] == [["3", "GPA", "estimated", "'=1+1"], ["4", "Income", "estimated", "-5"]]


def test_only_filled_cells_of_a_workbook_change(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "list.xlsx") as book:
        sheet = book.add_worksheet("List")
        sheet.set_column(1, 1, None, book.add_format({"italic": True, "num_format": "0.000"}))
        for row, cells in enumerate(GAPPY):
            sheet.write_row(row, 0, cells[:2])
            if cells[2]:
                sheet.write(row, 2, cells[2], book.add_format({"num_format": '"Rp" #,##0'}))
        sheet.write_comment("B3", "ask her")
        sheet.insert_textbox("H2", "hello")
        sheet.data_validation("B2:B4", {"validate": "decimal", "criteria": "<", "value": 4})
    saved = fill(tmp_path / "list.xlsx", FILLS)
    before, after = parts_of(tmp_path / "list.xlsx"), parts_of(saved)
    listings = {"[Content_Types].xml", "xl/workbook.xml", "xl/_rels/workbook.xml.rels", "xl/styles.xml"}
    assert {name for name in before if before[name] != after[name]} == listings | {SHEET}
    assert before[SHEET].partition(b"</sheetData>")[2] == after[SHEET].partition(b"</sheetData>")[2]
    sheet, audit = openpyxl.load_workbook(saved).worksheets
    yellow = [cell for row in sheet.iter_rows() for cell in row if cell.fill.fgColor.rgb == "FFFFF2CC"]
    assert [(cell.coordinate, cell.value, cell.number_format, cell.font.i) for cell in yellow] == [
        ("B3", 3, "0.000", True),
        ("C4", 150, '"Rp" #,##0', False),
    ]
    assert [row[:4] for row in audit.values][1:] == [(3, "GPA", "estimated", 3), (4, "Income", "estimated", 150)]


def test_an_ods_fill_splits_repeated_rows_and_keeps_format_and_comment(tmp_path):
    styles = (
        '<number:percentage-style style:name="N1"><number:number number:decimal-places="1"/>'
        "<number:text>%</number:text></number:percentage-style>"
        '<style:style style:name="ce1" style:family="table-cell" style:data-style-name="N1"/>'
    )
    share = '<table:table-cell table:style-name="ce1" office:value-type="percentage" office:value="0.5"/>'
    comment = "<table:table-cell><office:annotation><text:p>ask her</text:p></office:annotation></table:table-cell>"
    repeated = (
        f'<table:table-row table:number-rows-repeated="3">{files.ods_cell(1)}'
        '<table:table-cell table:number-columns-repeated="9"/></table:table-row>'
    )
    path = files.ods_file(tmp_path, [["a", "b", "c"], [5, comment, share], repeated], styles=styles)
    saved = fill(path, {(2, "b"): 9.0, (4, "c"): 0.25, (5, "c"): 0.75})
    table = read(saved)
    assert rows_of(table) == [[5, 9, 0.5], [1, None, None], [1, None, 0.25], [1, None, 0.75]]
    assert table.columns[2].number_format == "0.0%"
    assert b"ask her" in parts_of(saved)["content.xml"]
    assert saved.read_bytes()[30:38] == b"mimetype"


def test_macros_survive_in_xlsm_and_are_dropped_from_xlsx(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "list.xlsm") as book:
        book.add_vba_project(str(raw_file(tmp_path, b"made up", "vbaProject.bin")))
        sheet = book.add_worksheet()
        for row, cells in enumerate(GAPPY):
            sheet.write_row(row, 0, cells)
    assert suffixes(read(tmp_path / "list.xlsm").layout)[0] == ".xlsm"
    assert parts_of(fill(tmp_path / "list.xlsm", FILLS))["xl/vbaProject.bin"] == b"made up"
    plain = fill(tmp_path / "list.xlsm", FILLS, "plain.xlsx")
    assert "xl/vbaProject.bin" not in parts_of(plain)
    assert read(plain).layout.format == "xlsx"


def test_csv_saved_as_xlsx_has_real_numbers_and_no_formulas(tmp_path):
    text = "Id;GPA;Fee;Note\n00123;3,50;1.500;=1+1\n456;;2.500;-4\n"
    sheet = openpyxl.load_workbook(fill(raw_file(tmp_path, text.encode()), {(3, "GPA"): "2,75"}, "new.xlsx")).active
    assert list(sheet.values)[1:] == [("00123", 3.5, "1.500", "=1+1", None), ("456", 2.75, "2.500", -4, "GPA ≈ 2,75")]
    assert (sheet["D2"].data_type, sheet["B2"].number_format, sheet["B3"].fill.fgColor.rgb) == ("s", "0.00", "FFFFF2CC")


def test_a_workbook_saved_as_csv_is_its_table_with_an_audit_to_match(tmp_path):
    saved = fill(xlsx_file(tmp_path, [["Title"], [], *GAPPY]), {(5, "GPA"): 3.0}, "out.csv", marks=False)
    assert csv_rows(saved) == [["Id", "GPA", "Income"], ["a1", "3.5", "100"], ["a2", "3", "200"], ["a3", "2.5", ""]]
    assert marked(read(saved)) == {(3, "GPA")}


@pytest.mark.parametrize("write", WRITERS[1:])
def test_a_long_audit_continues_on_further_sheets(tmp_path, monkeypatch, write):
    monkeypatch.setattr(limits, "EXCEL_ROWS", 3)
    fills = {(row, "b"): row + 0.5 for row in range(3, 8)}
    saved = fill(write(tmp_path, [["a", "b"], [1, 1], *([i, None] for i in range(5))]), fills)
    table = read(saved)
    assert table.layout.sheets == ("List", "Audit List", "Audit List (2)", "Audit List (3)")
    assert marked(table) == set(fills)


def test_plain_exports_keep_text_from_becoming_formulas(tmp_path):
    rows = [["Name", "Score"], ["=1+1", -2.5], ["-3", None], ["@José", True]]
    write_xlsx(tmp_path / "out.xlsx", {"A/B": rows, "a b": []})
    book = openpyxl.load_workbook(tmp_path / "out.xlsx")
    sheet = book.worksheets[0]
    assert (book.sheetnames, list(map(list, sheet.values))) == (["A B", "a b (2)"], rows)
    assert (sheet["A2"].data_type, sheet["A1"].font.b, sheet.freeze_panes) == ("s", True, "A2")
    write_csv(tmp_path / "out.csv", rows)
    assert csv_rows(tmp_path / "out.csv")[1:] == [["'=1+1", "-2.5"], ["-3", ""], ["'@José", "TRUE"]]


@pytest.mark.parametrize("write", WRITERS)
def test_a_save_cancelled_at_any_point_leaves_the_folder_as_it_was(tmp_path, write):
    path = write(tmp_path, GAPPY)
    source, table = open_source(path), read(path)
    reports = []
    elsewhere = tmp_path / "elsewhere"
    elsewhere.mkdir()
    save(source, table, changes_for(table, FILLS), elsewhere / path.name, Progress(lambda *_: reports.append(1)))
    for last in range(len(reports)):
        allowed = iter(range(last))

        def cancel(*_, allowed=allowed):
            if next(allowed, None) is None:
                raise Cancelled

        with pytest.raises(Cancelled):
            save(source, table, changes_for(table, FILLS), path, Progress(cancel))
        assert (set(tmp_path.iterdir()), path.read_bytes()) == ({path, elsewhere}, source.data)


@pytest.mark.parametrize(
    ("call", "code", "cause"),
    [("fsync", errno.ENOSPC, "disk is full"), ("fsync", errno.EROFS, "read-only"), ("replace", errno.EACCES, "Excel")],
)
def test_a_failed_write_names_its_cause_and_loses_nothing(tmp_path, monkeypatch, call, code, cause):
    path = raw_file(tmp_path, b"old")

    def fail(*_):
        raise OSError(code, os.strerror(code), "draft", None, str(path.resolve()))

    monkeypatch.setattr(os, call, fail)
    with pytest.raises(UserError, match=cause), write_atomically(path) as file:
        file.write(b"new")
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], b"old")


@pytest.mark.parametrize(("name", "cause"), [("gone/out.csv", "no folder"), ("out.xls", r"\.csv, \.xlsx")])
def test_an_unusable_destination_is_explained(tmp_path, name, cause):
    path = files.csv_file(tmp_path, GAPPY)
    table = read(path)
    with pytest.raises(UserError, match=cause):
        save(open_source(path), table, changes_for(table, FILLS), tmp_path / name)
    assert not audit_path_beside(tmp_path / name).exists()


TEXTS = st.text(st.sampled_from("ab =+-_x0D'\"<&;,\n\té€😀"), min_size=1, max_size=8).filter(str.strip)
NUMBERS = st.floats(allow_nan=False, allow_infinity=False)


@given(st.data(), st.sampled_from(WRITERS))
def test_saving_and_reading_gives_the_fills_and_all_else_unchanged(tmp_path_factory, data, write):
    cells = TEXTS if write is files.csv_file else TEXTS | NUMBERS
    known = st.sampled_from([None, "x", "y, z", ' "q" '])
    rows = [[f"id{i}", *row] for i, row in enumerate(data.draw(st.lists(st.tuples(known, known), min_size=1)))]
    headings = ["Id", "One", "Two"]
    fills = {
        (i + 2, name): data.draw(cells)
        for i, row in enumerate(rows)
        for name, cell in zip(headings, row, strict=True)
        if cell is None and data.draw(st.booleans())
    }
    options = {"header_row": 1, "header_depth": 1, "cell_range": "A2:C999", "separator": ",", "encoding": "utf-8"}
    table = read(fill(write(tmp_path_factory.mktemp("trip"), [headings, *rows]), fills, **options), **options)
    expected = [[fills.get((i + 2, name), row[j]) for j, name in enumerate(headings)] for i, row in enumerate(rows)]
    assert (rows_of(table), marked(table)) == (expected, set(fills))


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
def test_libreoffice_recalculates_saved_workbooks_and_keeps_their_estimates(tmp_path):
    stale = '<table:table-cell table:formula="of:=SUM([.C2:.C4])" office:value-type="float" office:value="300"/>'
    saved = [
        fill(xlsx_file(tmp_path, [*GAPPY, ["Total", None, "=SUM(C2:C4)"]]), FILLS, "one.xlsx"),
        fill(files.ods_file(tmp_path, [*GAPPY, ["Total", None, stale]]), FILLS, "two.ods"),
    ]
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "xlsx", "--outdir", tmp_path / "again", *saved]
    subprocess.run(command, check=True, capture_output=True, timeout=120)
    for name in ("one.xlsx", "two.xlsx"):
        assert marked(read(tmp_path / "again" / name)) == set(FILLS)
        assert openpyxl.load_workbook(tmp_path / "again" / name, data_only=True)["List"]["C5"].value == 450
