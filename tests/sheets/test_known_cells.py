"""Known cells survive every change of format, and formulas every correction."""

import csv
import io
from dataclasses import replace

import numpy as np
import openpyxl
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from eduamvm_core.base.errors import UserError
from eduamvm_core.base.table import Mark
from eduamvm_core.sheets.saving import save
from eduamvm_core.sheets.source import open_source
from tests.sheets import files
from tests.sheets.files import changes_for, csv_file, fill, read, xlsx_file

OPTIONS = {"header_row": 1, "header_depth": 1, "cell_range": "A2:B99", "separator": ",", "encoding": "utf-8"}
NUMBERS = st.from_regex(r"\A[-+]?[0-9]{1,18}(\.[0-9]{1,20})?([eE][-+]?[0-9]{1,3})?\Z")
TEXTS = st.text(st.sampled_from("a01 .,-+=@'\"_xE%\n\r\t\x01é😀"), max_size=7).map(lambda text: f"{text}x")


def there_and_back(folder, cells):
    path = csv_file(folder, [["Id", "Answer"], *([f"s{i}", cell] for i, cell in enumerate(cells))])
    back = fill(fill(path, {}, "there.xlsx", **OPTIONS), {}, "back.csv", **OPTIONS)
    return [row[1] for row in csv.reader(io.StringIO(back.read_bytes().decode("utf-8-sig"), newline=""))][1:]


@settings(max_examples=150)
@example(["4E4", "1.10", "-Rp 200", "-5%", "+3", "-0", "0.00001", "1.5e-05", "TRUE", "2024-01-05", " pad ", "'=1"])
@given(st.lists(NUMBERS | TEXTS.filter(lambda text: text.lstrip()[0] not in "=@+-"), min_size=1, max_size=6))
def test_texts_come_back_from_a_workbook_as_they_were(tmp_path_factory, cells):
    assert there_and_back(tmp_path_factory.mktemp("trip"), cells) == cells


def test_only_a_would_be_formula_gains_an_apostrophe_and_only_once(tmp_path):
    guarded = there_and_back(tmp_path, ["=1+1", "@x", "-2+3"])
    assert guarded == there_and_back(tmp_path, guarded) == ["'=1+1", "'@x", "'-2+3"]


def test_zeros_that_a_format_shows_reach_a_csv_file_and_nothing_is_rounded(tmp_path):
    def formats(sheet):
        sheet["B2"].number_format, sheet["B3"].number_format = "00000", "0.0"

    path = xlsx_file(tmp_path, [["Id", "Code"], ["a", 123], ["b", 1.25]], edit=formats)
    assert fill(path, {}, "out.csv").read_text().split() == ["Id,Code", "a,00123", "b,1.25"]


def test_a_text_too_long_for_excel_is_refused_and_not_cut(tmp_path):
    with pytest.raises(UserError, match="32,767 characters"):
        there_and_back(tmp_path, ["x" * 40_000])


ODS_FORMULA = '<table:table-cell table:formula="of:=1/2" office:value-type="float" office:value="0.5"/>'


@pytest.mark.parametrize("suffix", ["own", ".xlsx", ".csv"])
@pytest.mark.parametrize(("write", "formula"), [(xlsx_file, "=1/2"), (files.ods_file, ODS_FORMULA)])
@pytest.mark.parametrize("mark", [Mark.FORMULA, Mark.VERIFIED])
def test_a_formula_is_never_replaced(tmp_path, write, formula, suffix, mark):
    path = write(tmp_path, [["Id", "Share"], ["a", 1], ["b", formula]])
    table = read(path)
    table = replace(table, columns=(table.columns[0], replace(table.columns[1], marks=np.array([0, mark], np.uint8))))
    destination = tmp_path / f"out{suffix.replace('own', path.suffix)}"
    with pytest.raises(UserError, match="Cell B3 holds a formula"):
        save(open_source(path), table, changes_for(table, {(3, "Share"): 0.7}), destination)
    assert list(tmp_path.iterdir()) == [path]


def test_a_formula_that_reads_the_marks_is_worked_out_again(tmp_path):
    path = xlsx_file(tmp_path, [["Id", "GPA"], ["a", 1], ["b", None]], before={"Count": [["=COUNTA(List!C:C)"]]})
    parts = files.parts_of(path)
    parts[files.SHEET] = parts[files.SHEET].replace(b"<v></v>", b"<v>0</v>").replace(b"<v/>", b"<v>0</v>")
    assert openpyxl.load_workbook(files.zip_file(path, parts), data_only=True)["Count"]["A1"].value == 0
    assert openpyxl.load_workbook(fill(path, {(3, "GPA"): 2.0}), data_only=True)["Count"]["A1"].value is None
