import datetime

import pytest
import xlsxwriter
import xlwt

from eduamvm_core.base.errors import UserError
from eduamvm_core.base.progress import Cancelled, Progress
from eduamvm_core.base.table import Mark
from eduamvm_core.settings import ReadOptions
from eduamvm_core.sheets.reading import preview, read_table, sheet_names
from eduamvm_core.sheets.source import open_source
from tests.sheets import files
from tests.sheets.files import HEADINGS, MAIN, applicants, fill, marked, names, raw_file, read, rows_of, xlsx_file


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(("separator", "end"), [(";", "\r\n"), ("\t", "\r"), ("|", "\n")])
def test_text_is_read_as_typed_in_any_dialect(tmp_path, encoding, separator, end):
    rows = [["Id", "Café", "GPA"], ["007", "NA", "3,5"], ["008", "José, né à Genève", "2,75"]]
    table = read(raw_file(tmp_path, end.join(map(separator.join, rows)).encode(encoding)))
    assert [names(table), *rows_of(table)] == rows
    assert table.layout.separator == separator


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("sep=:\na:b\n1:2\n", [["1", "2"]]),
        ("a,b,c\n1\n2,3,4,,\n", [["1", None, None], ["2", "3", "4"]]),
        ('a, b\n1, "x, y"\n', [["1", "x, y"]]),
        ('a,b\n1,"x\n""y"""\n', [["1", 'x\n"y"']]),
        ("a,b\n1,x;y\n2,y;z\n", [["1", "x;y"], ["2", "y;z"]]),
        ("GPA\n3,5\n2,7\n", [["3,5"], ["2,7"]]),
    ],
)
def test_odd_csv_is_read_as_meant(tmp_path, text, rows):
    table = read(raw_file(tmp_path, text.encode()))
    assert (rows_of(table), table.row_numbers[0]) == (rows, 2)


def test_the_user_can_settle_encoding_and_separator(tmp_path):
    path = raw_file(tmp_path, "Имя#Балл\nАня#5\n".encode("cp1251"))
    assert names(read(path, encoding="cp1251", separator="#")) == ["Имя", "Балл"]
    for options, cause in [({"encoding": "utf-8"}, "not text in"), ({"encoding": "hex"}, "no encoding called")]:
        with pytest.raises(UserError, match=cause):
            read(path, **options)
    with pytest.raises(UserError, match="one character"):
        read(path, separator=";;")


@pytest.mark.parametrize("from_1904", [False, True])
def test_a_workbook_gives_each_kind_of_cell(tmp_path, from_1904):
    with xlsxwriter.Workbook(tmp_path / "list.xlsx", {"date_1904": from_1904}) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["Born", "Paid", "Ratio", "Note", "Share", "Twice"])
        for row in (1, 2):
            sheet.write(row, 0, datetime.date(2004, 5, row), book.add_format({"num_format": "d mmm yyyy"}))
            sheet.write(row, 1, True)
            sheet.write_formula(row, 2, "=1/0", None, "#DIV/0!")
            sheet.write_rich_string(row, 3, "a & ", book.add_format({"bold": True}), "b")
            sheet.write(row, 4, 0.5, book.add_format({"num_format": "0.0%"}))
        sheet.write_array_formula("F2:F3", "{=E2:E3*2}", None, 1)
    table = read(tmp_path / "list.xlsx")
    assert rows_of(table)[0] == ["2004-05-01", True, "#DIV/0!", "a & b", 0.5, 1]
    kinds = [Mark.DATE, Mark.BOOLEAN, Mark.FORMULA | Mark.ERROR, 0, 0, Mark.FORMULA]
    assert [column.marks[1] for column in table.columns] == kinds
    assert table.columns[4].number_format == "0.0%"


def test_shared_texts_are_read_as_typed(tmp_path):
    texts = ["a & <b>", " padded ", "two\r\nlines", "_x0041_", "José"]
    with xlsxwriter.Workbook(tmp_path / "list.xlsx") as book:
        book.add_worksheet().write_column(0, 0, ["Note", *texts])
    assert rows_of(read(tmp_path / "list.xlsx")) == [[text] for text in texts]


def test_a_formula_without_a_result_is_still_a_formula(tmp_path):
    table = read(xlsx_file(tmp_path, [["a", "b"], [1, "=A2"], [2, None]]))
    assert marked(table, Mark.FORMULA) == {(2, "b")}


def test_any_spelling_of_a_sheet_is_read_and_filled(tmp_path):
    xml = f"""<?xml version='1.0' encoding='UTF-16'?>
    <x:worksheet xmlns:x='{MAIN}'><x:sheetData>
      <x:row><x:c t='inlineStr'><x:is><x:t><![CDATA[a<b]]></x:t></x:is></x:c>
        <x:c t='str' r='B1'> <x:v>c</x:v> </x:c></x:row>
      <!-- a comment --><x:row r='3'><x:c><x:v>1</x:v></x:c></x:row>
      <x:row><x:c/><x:c><x:v>4</x:v></x:c></x:row>
    </x:sheetData></x:worksheet>"""
    path = files.with_sheet_xml(tmp_path, xml.encode("utf-16"))
    table = read(path)
    assert (names(table), rows_of(table)) == (["a<b", "c"], [[1, None], [None, 4]])
    assert rows_of(read(fill(path, {(3, "c"): 2.0, (4, "a<b"): 3.0}))) == [[1, 2], [3, 4]]


def test_ods_repeats_merges_and_formulas_are_read(tmp_path):
    seven = 'office:value-type="float" office:value="7"'
    rows = [
        ["a", "b", "c"],
        f'<table:table-row table:number-rows-repeated="2"><table:table-cell {seven} '
        'table:number-columns-repeated="3"/></table:table-row>',
        [f'<table:table-cell {seven} table:number-rows-spanned="2"/>', 1, '<table:table-cell table:formula="of:=1"/>'],
        ["<table:covered-table-cell/>", 2, 3],
        '<table:table-row table:number-rows-repeated="1048000"><table:table-cell/></table:table-row>',
    ]
    table = read(files.ods_file(tmp_path, rows))
    assert rows_of(table) == [[7, 7, 7], [7, 7, 7], [7, 1, None], [7, 2, 3]]
    assert (marked(table, Mark.FORMULA), marked(table, Mark.COVERED)) == ({(4, "c")}, {(5, "a")})


def test_an_xls_file_is_read_and_saved_as_xlsx(tmp_path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("List")
    sheet.write_merge(0, 0, 0, 2, "Title")
    styles = [xlwt.easyxf(num_format_str=code) for code in ("@", "0%", "yyyy-mm-dd")]
    rows = [["Id", "Share", "Born"], ["01", 0.5, datetime.date(2004, 5, 1)], ["02", None, datetime.date(2004, 5, 2)]]
    for row, cells in enumerate(rows, 1):
        for column, cell in enumerate(cells):
            sheet.write(row, column, cell, styles[column])
    book.save(tmp_path / "list.xls")
    table = read(fill(tmp_path / "list.xls", {(4, "Share"): 0.25}, "new.xlsx"))
    assert rows_of(table) == [["01", 0.5, "2004-05-01"], ["02", 0.25, "2004-05-02"]]
    assert (table.columns[1].number_format, marked(table)) == ("0%", {(4, "Share")})


def test_the_bytes_decide_the_format(tmp_path):
    assert read(xlsx_file(tmp_path, [["a"], [1]], name="list.csv")).layout.format == "xlsx"
    assert read(raw_file(tmp_path, b"a\tb\n1\t2\n", "list.xls")).layout.format == "csv"


def test_a_cell_in_the_far_corner_costs_nothing(tmp_path):
    path = xlsx_file(tmp_path, [HEADINGS, *applicants()], edit=lambda sheet: sheet.cell(1_048_576, 16_384, "x"))
    assert read(path).layout.cell_range == "A2:F13"


def test_the_preview_shows_the_corner_even_without_a_table(tmp_path):
    source = open_source(xlsx_file(tmp_path, [[], [None, "only", 2.0], [], [1]], before={"Empty": []}))
    assert preview(source, ReadOptions(sheet="List"), rows=3) == [["", "", ""], ["", "only", "2"]]
    assert preview(source, ReadOptions(sheet="Empty")) == []
    assert sheet_names(source) == ("Empty", "List")
    broken = open_source(raw_file(tmp_path, b'a,"\xff'))
    assert (preview(broken, ReadOptions(encoding="utf-8"))[0][0], sheet_names(broken)) == ("a", ())


@pytest.mark.parametrize("write", [files.csv_file, xlsx_file, files.ods_file])
def test_reading_can_be_cancelled(tmp_path, write):
    def cancel(fraction, doing):
        raise Cancelled

    with pytest.raises(Cancelled):
        read_table(open_source(write(tmp_path, [HEADINGS, *applicants()])), progress=Progress(cancel))


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_an_accent_far_down_a_long_file_settles_its_encoding(tmp_path, encoding):
    text = "Name,GPA\n" + "Ann Lee,3.5\n" * 50_000 + "José Müller,3.1\n"
    assert read(raw_file(tmp_path, text.encode(encoding))).columns[0].cell(50_000) == "José Müller"


def test_an_ods_row_repeated_many_times_is_read_each_time(tmp_path):
    row = (
        f'<table:table-row table:number-rows-repeated="600">{files.ods_cell(7)}{files.ods_cell("x")}</table:table-row>'
    )
    assert rows_of(read(files.ods_file(tmp_path, [["a", "b"], row, [8, "y"]]))) == [[7, "x"]] * 600 + [[8, "y"]]
