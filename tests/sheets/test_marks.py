"""An estimate stays an estimate wherever its row goes."""

import csv
import random

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from eduamvm_core.sheets import limits
from eduamvm_core.sheets.ours import is_audit_csv, is_filled_spreadsheet
from eduamvm_core.sheets.reading import preview
from eduamvm_core.sheets.saving import save
from eduamvm_core.sheets.source import open_source
from tests.sheets import files
from tests.sheets.files import changes_for, csv_file, fill, marked, names, raw_file, read, xlsx_file

FILLS = {(3, "GPA"): 3.14, (3, "Income"): 2_310_000.0, (6, "Faculty"): "Law", (9, "GPA"): 2.87}
ROWS = [
    files.HEADINGS,
    *(
        [None if (number, name) in FILLS else cell for name, cell in zip(files.HEADINGS, row, strict=True)]
        for number, row in enumerate(files.applicants(30), 2)
    ),
]
ESTIMATED = {(ROWS[number - 1][0], name) for number, name in FILLS}
WRITERS = pytest.mark.parametrize("write", [csv_file, xlsx_file, files.ods_file])


def estimates(path):
    table = read(path)
    ids = dict(zip(table.row_numbers.tolist(), table.columns[0].cells(), strict=True))
    return {(ids[row], column) for row, column in marked(table)}


def cells_in(path):
    if path.suffix == ".csv":
        return list(csv.reader(path.read_text("utf-8-sig").splitlines()))
    return list(map(list, openpyxl.load_workbook(path).worksheets[0].values))


def filled_cells(tmp_path, rows=ROWS, fills=FILLS):
    """As a spreadsheet holds them, apart from any file."""
    return cells_in(fill(xlsx_file(tmp_path, rows), fills))


def summary(path):
    return str(read(path).layout.summary)


@pytest.mark.parametrize(
    ("write", "suffix"),
    [(csv_file, "csv"), (csv_file, "xlsx"), (xlsx_file, "xlsx"), (xlsx_file, "csv")]
    + [(files.ods_file, suffix) for suffix in ("ods", "xlsx", "csv")],
)
def test_every_format_gets_marks_that_are_no_column_of_the_table(tmp_path, write, suffix):
    saved = fill(write(tmp_path, ROWS), FILLS, f"out.{suffix}")
    table = read(saved.rename(saved.with_stem("renamed")))
    assert (names(table), table.layout.marks_columns, marked(table)) == (files.HEADINGS, (6,), set(FILLS))
    assert "Left out" not in str(table.layout.summary)


@WRITERS
def test_estimates_survive_sorting_without_colours_or_audit(tmp_path, write):
    headings, *rows = filled_cells(tmp_path)
    assert (headings[-1], rows[1][-1]) == ("Estimated", "GPA ≈ 3.14; Income ≈ 2310000")
    random.Random(0).shuffle(rows)
    assert estimates(write(tmp_path, [headings, *rows])) == ESTIMATED


@WRITERS
def test_no_column_is_added_without_estimates_or_when_none_is_wanted(tmp_path, write):
    path = write(tmp_path, ROWS)
    for options in ({"statuses": dict.fromkeys(FILLS, "deduced")}, {"marks": False}):
        assert len(preview(open_source(fill(path, FILLS, **options)))[0]) == len(files.HEADINGS)


@pytest.mark.parametrize(("column", "typed"), [(3, 3.1), (3, 3), (3, "=3.14"), (5, 2_300_000), (5, "2310000+")])
def test_a_value_typed_over_an_estimate_is_a_fact(tmp_path, column, typed):
    rows = filled_cells(tmp_path)
    rows[2][column] = typed
    for write in (csv_file, xlsx_file):
        path = write(tmp_path, rows)
        assert marked(read(path)) == set(FILLS) - {(3, files.HEADINGS[column])}
        assert "1 cell no longer holds the estimate" in summary(path)


def indonesian(text):
    return text.translate(str.maketrans(".,", ",."))


@pytest.mark.parametrize(
    ("column", "spell"),
    [
        (5, "{:,}".format),
        (5, lambda value: indonesian(f" Rp {value:,.2f} ")),
        (5, lambda value: indonesian(f"{value / 1e6:.1f} jt")),
        (5, "{:.2E}".format),
        (3, "{:.1f}".format),
        (3, "{:.0f}".format),
        (3, "{:.0%}".format),
        (3, lambda value: indonesian(f"{value:.3f}")),
        (3, "{:.1f} poin".format),
    ],
)
def test_a_number_is_recognised_as_its_format_showed_it(tmp_path, column, spell):
    rows = filled_cells(tmp_path)
    for row in rows[1:]:
        row[column] = spell(row[column])
    assert marked(read(csv_file(tmp_path, rows))) == set(FILLS)


@pytest.mark.parametrize(("encoding", "sign"), [("ascii", "~"), ("cp1252", "~"), ("utf-8", "≈"), ("utf-16", "≈")])
def test_a_csv_file_keeps_its_bytes_and_gets_a_sign_that_its_encoding_has(tmp_path, encoding, sign):
    text = "Id;Café;GPA{}\r\n007;a;{}\r\n\r\n008;b;2,5{}\r\n009\r\n010{}".replace(
        "é", "e" if encoding == "ascii" else "é"
    )
    saved = fill(raw_file(tmp_path, text.format("", "", "", "").encode(encoding)), {(2, "GPA"): "3,1", (6, "GPA"): "3"})
    expected = text.format(";Estimated", f'3,1;"GPA {sign} 3,1"', ";", f";;3;GPA {sign} 3")
    assert saved.read_bytes() == expected.encode(encoding)


@pytest.mark.parametrize("sign", [b"?", b"\x98", b"\xc5"])
def test_marks_survive_an_encoding_that_lacks_their_sign(tmp_path, sign):
    path = csv_file(tmp_path, filled_cells(tmp_path))
    path.write_bytes(path.read_bytes().replace("≈".encode(), sign))
    assert estimates(path) == ESTIMATED


@WRITERS
@pytest.mark.parametrize("own", ["yes", "1 ~ 2 juta", "Rp 500.000 ~ Rp 1.000.000", "cost ≈ 500", None])
def test_a_users_own_column_called_estimated_stays_theirs(tmp_path, write, own):
    path = write(tmp_path, [[*ROWS[0], "Estimated"], *([*row, own] for row in ROWS[1:])])
    saved = fill(fill(path, FILLS), FILLS, f"again{path.suffix}")
    assert preview(open_source(saved))[0][6:] == ["Estimated", "Estimated (2)"]
    assert (set(read(saved).columns[-1].cells()), marked(read(saved))) == ({own}, set(FILLS))


def test_ranges_that_end_in_their_neighbours_value_are_not_marks(tmp_path):
    rows = [["Id", "Most", "Band"], *([f"s{i}", i * 7, f"{i} ~ {i * 7}"] for i in range(1, 30))]
    assert names(read(csv_file(tmp_path, rows))) == rows[0]


def test_a_renamed_column_is_found_by_its_values_unless_they_could_be_chance(tmp_path):
    rows = filled_cells(tmp_path)
    rows[0] = ["NIM", "Name", "Fakultas", "IPK", "Credits", "Penghasilan", "Perkiraan"]
    path = csv_file(tmp_path, rows)
    assert marked(read(path)) == {(3, "IPK"), (9, "IPK"), (3, "Penghasilan")}
    assert "1 estimate could not be traced" in summary(path)
    rows = cells_in(fill(path, {}, "again.csv"))
    rows[0][2] = "Faculty"
    assert (6, "Faculty") in marked(read(csv_file(tmp_path, rows)))


def test_a_table_without_headings_is_followed_past_an_inserted_column(tmp_path):
    fills = {(3, "Column D"): 3.14, (9, "Column D"): 2.87}
    rows = filled_cells(tmp_path, [[None] * 6, *ROWS[1:]], fills)
    assert [row[-1] for row in rows[:3]] == [None, None, "Column D ≈ 3.14"]
    assert marked(read(csv_file(tmp_path, [[7, *row] for row in rows[1:]]))) == {(2, "Column E"), (8, "Column E")}


def test_two_rows_of_headings_are_read_as_before(tmp_path):
    top = [["Title"], ["NIM", "Name", "Faculty", "Studies", None, "Income"], [None, None, None, "GPA", "Credits"]]
    path = xlsx_file(tmp_path, [*top, *ROWS[1:]], ["A1:F1", "A2:A3", "B2:B3", "C2:C3", "D2:E2", "F2:F3"])
    saved = fill(path, {(5, "GPA"): 3.14})
    assert [row[6] for row in cells_in(saved)[:5]] == [None, None, "Estimated", None, "GPA ≈ 3.14"]
    assert (names(read(saved)), read(saved).layout.header_depth) == (files.HEADINGS, 2)


def test_a_row_that_is_too_long_loses_nothing(tmp_path):
    saved = fill(csv_file(tmp_path, [*ROWS[:2], [*ROWS[2], "ask her"], *ROWS[3:]]), FILLS)
    assert cells_in(saved)[2][6:] == ["ask her", "GPA ~ 3.14; Income ~ 2310000"]
    assert marked(read(saved)) == set(FILLS)


AWKWARD = st.text(st.sampled_from("ab1 ;≈~?\"'=-@,\n"), min_size=1, max_size=7).filter(str.strip)


@given(AWKWARD, AWKWARD, st.integers(1, 40), st.sampled_from([csv_file, xlsx_file, files.ods_file]))
def test_any_heading_and_answer_can_be_marked(tmp_path_factory, heading, answer, times, write):
    folder = tmp_path_factory.mktemp("awkward")
    rows = [["Id", f"({heading * times}", "GPA"], ["a1", "x", 3], ["a2", None, None]]
    options = {"header_row": 1, "header_depth": 1, "separator": ",", "encoding": "utf-8"}
    path = write(folder, rows)
    fills = {(3, names(read(path, **options))[1]): answer * times, (3, "GPA"): -2.5}
    saved = fill(path, fills, **options)
    assert marked(read(saved.rename(saved.with_stem("renamed")), **options)) == set(fills)


def test_marks_never_begin_as_a_formula(tmp_path):
    saved = fill(csv_file(tmp_path, [["Id", "=Sum"], ["a1", 1], ["a2", None]]), {(3, "=Sum"): 2.0})
    assert cells_in(saved)[2][-1] == '"=Sum" ~ 2'


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_marks_too_long_for_a_cell_go_on_in_further_columns(tmp_path, monkeypatch, suffix):
    headings = ["Id", *(f"Question {i} " + "of some length " * 9 for i in range(450))]
    monkeypatch.setattr(limits, "COLUMNS", len(headings))
    path = csv_file(tmp_path, [headings, *([f"s{i}", *[i] * 450] for i in range(5)), ["s5", 1]])
    fills = {(7, name.strip()): 2.0 for name in headings[2:]}
    for saved in (once := fill(path, fills, f"once.{suffix}"), fill(once, fills, f"twice.{suffix}")):
        assert cells_in(saved)[0][451:] == ["Estimated", "Estimated (2)"]
        assert max(map(len, cells_in(saved)[6][451:])) <= limits.EXCEL_TEXT
        assert marked(read(saved)) == set(fills)


@WRITERS
def test_saving_again_brings_the_column_up_to_date(tmp_path, write):
    rows = filled_cells(tmp_path)
    rows[4][6], rows[2][6] = "ask her", rows[2][6] + "; rang twice"
    path = write(tmp_path, rows)
    again = fill(path, {(3, "GPA"): 3.0, (3, "Income"): 1.0, (9, "GPA"): None}, statuses={(3, "Income"): "verified"})
    written = [row[6:] for row in preview(open_source(again))]
    assert [row for row in written if row != [""]] == [
        ["Estimated"],
        ["GPA ≈ 3; rang twice"],
        ["ask her"],
        ["Faculty ≈ Law"],
    ]


@WRITERS
def test_a_column_whose_marks_are_all_gone_is_used_again(tmp_path, write):
    once = fill(write(tmp_path, ROWS), FILLS)
    verified = fill(once, FILLS, f"verified{once.suffix}", dict.fromkeys(FILLS, "verified"))
    assert (names(read(verified)), marked(read(verified))) == (files.HEADINGS, set())
    assert read(fill(verified, FILLS, f"again{once.suffix}")).layout.marks_columns == (6,)


def test_marks_that_are_there_stay_true_when_none_are_wanted(tmp_path):
    path = xlsx_file(tmp_path, filled_cells(tmp_path), name="marked.xlsx")
    table = read(path)
    changes = changes_for(table, {(3, "GPA"): 3.3})
    (note,) = save(open_source(path), table, changes, tmp_path / "out.xlsx", marks=False).notes
    assert "kept and brought up to date" in str(note)
    save(open_source(path), table, changes, tmp_path / "out.csv", marks=False)
    assert cells_in(tmp_path / "out.csv")[0] == files.HEADINGS
    assert estimates(tmp_path / "out.xlsx") == estimates(tmp_path / "out.csv") == ESTIMATED


def test_rows_sorted_without_their_marks_are_found_by_the_audit(tmp_path):
    saved = fill(csv_file(tmp_path, ROWS), FILLS, naming=[(0,), (1,)])
    headings, *rows = cells_in(saved)
    csv_file(tmp_path, [headings, *([*a[:6], b[6]] for a, b in zip(rows[::-1], rows, strict=True))], saved.name)
    assert estimates(saved) == ESTIMATED
    assert estimates(fill(saved, {}, "again.csv").rename(tmp_path / "renamed.csv")) == ESTIMATED


def test_a_verified_cell_is_not_taken_for_an_estimate_of_the_same_value(tmp_path):
    fills = FILLS | {(9, "GPA"): 3.14}
    saved = fill(xlsx_file(tmp_path, ROWS), fills, statuses={(9, "GPA"): "verified"})
    book = openpyxl.load_workbook(saved)
    book["List"].move_range("A3:G3", rows=29)
    book.save(saved)
    assert marked(read(saved)) == {(32, "GPA"), (32, "Income"), (6, "Faculty")}


def test_the_marked_sheet_is_the_one_that_opens(tmp_path):
    path = xlsx_file(tmp_path, filled_cells(tmp_path), before={"Last year": [files.HEADINGS, *files.applicants(40)]})
    assert read(path).layout.sheet == "List"


@WRITERS
def test_our_files_are_told_from_others(tmp_path, write):
    only_marked = write(tmp_path, filled_cells(tmp_path), name="marked")
    path = write(tmp_path, [[*ROWS[0], "Estimated"], *([*row, "1 ~ 2"] for row in ROWS[1:])])
    audited = fill(path, FILLS, f"audited{path.suffix}", marks=False)
    assert list(map(is_filled_spreadsheet, (audited, only_marked))) == [True, True]
    others = [
        path,
        tmp_path,
        tmp_path / "gone.csv",
        raw_file(tmp_path, b"PK\3\4", "a.xlsx"),
        raw_file(tmp_path, b"", "b"),
    ]
    assert not any(map(is_filled_spreadsheet, others))
    assert not any(map(is_audit_csv, [audited, *others]))
    assert is_audit_csv(audited.with_suffix(".audit.csv")) == (write is csv_file)
