"""From a file, through the engine, into a file, and back again."""

import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eduamvm_core.base.errors import UserError
from eduamvm_core.base.numerals import NumberStyle, read_numerals
from eduamvm_core.base.status import Status
from eduamvm_core.profiling.typed import typed_cell
from eduamvm_core.round.actions import fill, open_round
from eduamvm_core.round.outputs import save_spreadsheet
from eduamvm_core.settings import Settings
from tests.core.tables import applicants, blanked, column_of, command, csv_of, lines_of, mixed, with_gaps
from tests.project.rounds import begun
from tests.sheets.files import parts_of, xlsx_file

RUPIAH = NumberStyle(",", ".", "Rp ")
STYLES = [NumberStyle(), NumberStyle(",", "", places=2), RUPIAH, NumberStyle(".", ",", "$"), NumberStyle(suffix="%")]


def rows_of(table):
    return [list(table), *table.astype(object).where(table.notna(), None).to_numpy().tolist()]


def cells_of(path):
    return list(openpyxl.load_workbook(path).worksheets[0].values)


def fill_file(source, destination, verified=None):
    now = fill(begun(source, verified or {}, Settings(method="knn", estimate_all=True)))
    save_spreadsheet(now, destination, destination.with_name("log.csv"))
    return destination


@settings(max_examples=30)
@given(st.integers(0, 999), st.integers(10, 30), st.sampled_from(STYLES), st.sampled_from(["", "-", "N/A"]))
def test_only_blanks_change_and_a_second_fill_gives_the_same_file(tmp_path_factory, seed, rows, style, marker):
    folder, table = tmp_path_factory.mktemp("trip"), with_gaps(mixed(rows, seed), seed=seed)
    spelled = table.assign(**{"Parental income": table["Parental income"].map(style.spell, na_action="ignore")})
    source = csv_of(folder, spelled, sep=";", na_rep=marker)
    once = fill_file(source, folder / "once.csv")
    before, after = (pd.read_csv(path, sep=";", dtype=str, keep_default_na=False) for path in (source, once))
    assert after.drop(columns="Estimated").mask(table.isna(), marker).equals(before)

    for line in lines_of(folder / "log.csv"):
        if line["column"] == "Parental income":
            text = after["Parental income"][int(line["row"]) - 2]
            assert text == style.spell(float(line["value"]))
            assert read_numerals([text], decimal=style.decimal).values[0] == float(line["value"])
    assert fill_file(once, folder / "twice.csv").read_bytes() == once.read_bytes()


@pytest.mark.parametrize(("name", "spelling"), [("GPA", "{:.2f}/4"), ("Parental income", "{:.0f}/bulan")])
def test_a_fill_among_phrases_reopens_as_an_estimate(tmp_path, name, spelling):
    table = blanked(applicants(40), range(4), name)
    table[name] = table[name].map(spelling.format, na_action="ignore")
    once = fill_file(xlsx_file(tmp_path, rows_of(table)), tmp_path / "once.xlsx")
    assert float(cells_of(once)[1][table.columns.get_loc(name)]) > 0
    assert open_round(once, Settings()).profile.missing == 4


def test_a_reopened_workbook_counts_its_estimates_as_blanks(tmp_path):
    table = with_gaps(mixed(40).assign(Employed=[True, False] * 20).astype({"Employed": object}))
    once = fill_file(xlsx_file(tmp_path, rows_of(table)), tmp_path / "once.xlsx")
    assert open_round(once, Settings()).profile.missing == table.isna().sum(axis=None)
    assert {type(row[-2]) for row in cells_of(once)[1:]} == {bool}
    assert cells_of(fill_file(once, tmp_path / "twice.xlsx")) == cells_of(once)


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_a_verified_cell_is_saved_audited_and_a_fact_from_then_on(tmp_path, suffix):
    table = blanked(mixed(30), [0, 1], "GPA", "Housing")
    source = csv_of(tmp_path, table) if suffix == ".csv" else xlsx_file(tmp_path, rows_of(table))
    columns = open_round(source, Settings()).profile.columns
    verified = {(2, "GPA"): typed_cell(columns[1], "3,97"), (2, "Housing"): typed_cell(columns[5], " owned")}
    assert not begun(source, verified, Settings()).profile.columns[5].notes

    once = fill_file(source, tmp_path / f"once{suffix}", verified)
    reopened = open_round(once, Settings()).profile.columns[1]
    assert (reopened.values[0], reopened.states[1]) == (3.97, Status.BLANK)
    fill_file(once, tmp_path / f"twice{suffix}")
    audit = {(line["row"], line["column"]): (line["status"], line["value"]) for line in lines_of(tmp_path / "log.csv")}
    assert (audit["2", "GPA"], audit["2", "Housing"]) == (("verified", "3.97"), ("verified", "Owned"))


@pytest.mark.parametrize(
    ("name", "typed"), [("GPA", "high"), ("GPA", "35"), ("Credits", "20.5"), ("Housing", "Castle"), ("Housing", "")]
)
def test_a_verified_value_has_to_be_possible(name, typed):
    with pytest.raises(UserError, match=name):
        typed_cell(column_of(mixed(30)[name], name), typed)


def test_an_office_list_is_filled_in_its_own_spelling_and_its_totals_are_left_alone(tmp_path, capsys):
    truth = with_gaps(applicants(40))
    incomes = truth["Parental income"].map(RUPIAH.spell, na_action="ignore").fillna("-")
    body = [[i + 1, f"{2100 + i:07}", *row[1:4], incomes[i]] for i, row in enumerate(rows_of(truth)[1:])]
    top = [["DAFTAR PENDAFTAR (data rekaan)"], [], ["No", "NIM", "Akademik", None, "Ekonomi"]]
    bottom = [["Jumlah", None, None, "=SUM(D5:D44)"], [], ["Catatan: tanda - berarti belum diisi"]]
    rows = [*top, [None, None, "IPK", "SKS", "Tanggungan", "Penghasilan"], *body, *bottom]
    source = xlsx_file(tmp_path, rows, ["A3:A4", "B3:B4", "C3:D3", "E3:F3"], before={"Petunjuk": [["Isi daftar"]]})

    profile = command(capsys, "profile", source)
    assert (profile["sheet"], profile["rows"]) == ("List", 40)
    assert [column["kind"] for column in profile["columns"]] == [*["identifier"] * 2, "number", *["integer"] * 3]
    saved, original = (openpyxl.load_workbook(p)["List"] for p in (fill_file(source, tmp_path / "out.xlsx"), source))
    assert all(pd.Series([cell.value for cell in saved["F"][4:44]]).str.fullmatch(r"Rp \d{1,3}(\.\d{3})+"))
    assert [row[:-1] for row in saved.values][44:] == list(original.values)[44:]


def test_fills_keep_their_cells_format_and_the_rest_of_the_workbook(tmp_path):
    def decorate(sheet):
        for cell in sheet["E"][1:]:
            cell.number_format = '"Rp" #,##0'
        sheet["A2"].comment = openpyxl.comments.Comment("Checked", "Office")
        sheet.row_dimensions[5].hidden = True

    source = xlsx_file(tmp_path, rows_of(blanked(applicants(30), [7], "Parental income")), edit=decorate)
    saved = fill_file(source, tmp_path / "out.xlsx")
    sheet = openpyxl.load_workbook(saved)["List"]
    assert (sheet["E9"].value > 0, sheet["E9"].number_format) == (True, '"Rp" #,##0')
    assert (sheet["A2"].comment.text, sheet.row_dimensions[5].hidden) == ("Checked", True)


def test_a_semicolon_file_keeps_its_encoding_and_decimal_comma(tmp_path):
    table = blanked(applicants(30), [3], "GPA").assign(Aid=["None", "Prêt", "Bourse"] * 10, Country=["NA", "ZA"] * 15)
    source = csv_of(tmp_path, table, sep=";", decimal=",", encoding="cp1252", lineterminator="\r\n")
    saved = fill_file(source, tmp_path / "out.csv").read_bytes().splitlines()
    before = b";".join(source.read_bytes().splitlines()).split(b";")
    after = [field for line in saved for field in line.split(b";")[:-1]]
    ((old, new),) = [pair for pair in zip(before, after, strict=True) if pair[0] != pair[1]]
    assert (old, new[:2] in (b"2,", b"3,")) == (b"", True)


def test_codes_are_filled_with_codes(tmp_path):
    table = with_gaps(applicants(60).assign(Region=[10.0, 30.0, 70.0] * 20), 0.3, ["Region"])
    assert set(pd.read_csv(fill_file(csv_of(tmp_path, table), tmp_path / "out.csv"))["Region"]) == {10, 30, 70}


def test_text_never_becomes_a_formula(tmp_path):
    table = blanked(applicants(30).assign(**{"=Answer": ["=1+1", "=1+1", "@home"] * 10}), [0], "=Answer")
    saved = fill_file(csv_of(tmp_path, table), tmp_path / "out.xlsx")
    assert cells_of(saved)[1][-2] in ("=1+1", "@home")
    assert not any(b"<f>" in part for part in parts_of(saved).values())
    (line,) = lines_of(tmp_path / "log.csv")
    assert (line["column"][0], line["value"][0]) == ("'", "'")


def test_a_stray_cell_far_away_adds_no_rows_or_columns(tmp_path, capsys):
    source = xlsx_file(tmp_path, rows_of(applicants(30)), edit=lambda sheet: sheet.cell(900_000, 9000, "x"))
    profile = command(capsys, "profile", source)
    assert (profile["rows"], len(profile["columns"])) == (30, 5)
