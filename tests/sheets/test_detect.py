import random

import pytest

from eduamvm_core.base.errors import UserError
from eduamvm_core.base.table import Mark
from tests.sheets.files import HEADINGS, applicants, csv_file, marked, names, read, rows_of, xlsx_file

PEOPLE = applicants()
MORE = applicants(seed=1)
WRITERS = pytest.mark.parametrize("write", [csv_file, xlsx_file])


def total(rows, label=None, at=0):
    row = [None, None, None, None, sum(row[4] for row in rows), sum(row[5] for row in rows)]
    row[at] = label
    return row


def ids(table):
    return [row[0] for row in rows_of(table)]


def first_cells(rows):
    return [row[0] for row in rows]


ABOVE = {
    "titles": [["SCHOLARSHIP LIST"], ["Year 2026/2027"], []],
    "a title with no gap": [[None, None, "SCHOLARSHIP LIST"], ["Year 2026/2027"]],
    "a form": [["Faculty", ":", "Law"], ["Year", ":", 2026], ["Officer:", "Ana", None, "Date:", "12 May"]],
    "pairs": [["Programme", "Bidikmisi"], ["Quota", 40]],
    "a wide form": [["Programme", "KIP", "Quota", 40, "Year", 2026], []],
    "a small table": [["Faculty", "Places"], ["Law", 10], ["Arts", 20], []],
}
BELOW = {
    "a total": [total(PEOPLE, "Total")],
    "a total in Indonesian": [total(PEOPLE, "JUMLAH", 1)],
    "a total with no label": [total(PEOPLE)],
    "a total under another name": [total(PEOPLE, "University", 1)],
    "statistics": [[], ["Mean", None, None, 3.1], ["Min", None, None, 2.0], ["Max", None, None, 3.9]],
    "an average": [[None, "Rata-rata", None, 3.1, 80, 2_000_000]],
    "a count": [[], ["Jumlah pendaftar", 12]],
    "a note": [["Note: incomes are monthly"]],
    "a sentence": [[], [None, "These figures have not been checked yet"]],
    "a legend": [[], ["Keterangan:"], [1, "lulus"], [2, "tidak lulus"]],
    "signatures": [[], [None, "Mengetahui,", None, None, "Bandung, 12 Mei 2026"], [], [None, "Dr. Sari", None, "Budi"]],
    "another table": [[], ["Faculty", "Places", "Budget"], ["Law", 10, 500], ["Arts", 20, 700]],
    "a signatory": [[], [None, "Kepala Sekolah"], [], [], [None, "Dr. Sari"]],
    "counts by group": [[], [None, "Men", 7], [None, "Women", 5]],
    "averages with no label": [[None] * 3 + [round(sum(row[i] for row in PEOPLE) / 12, 2) for i in (3, 4, 5)]],
    "a rule": [["---"] * 6],
    "a stray cell": [*[[]] * 40, [None, None, None, 7]],
}


@WRITERS
@pytest.mark.parametrize("above", ABOVE.values(), ids=ABOVE)
def test_what_stands_above_the_headings_is_passed_over(tmp_path, write, above):
    table = read(write(tmp_path, [*above, HEADINGS, *PEOPLE]))
    assert (names(table), ids(table)) == (HEADINGS, first_cells(PEOPLE))
    assert (table.layout.header_row, table.layout.header_depth) == (len(above) + 1, 1)


@WRITERS
@pytest.mark.parametrize("below", BELOW.values(), ids=BELOW)
def test_what_stands_below_the_applicants_is_left_out(tmp_path, write, below):
    table = read(write(tmp_path, [HEADINGS, *PEOPLE, *below]))
    assert table.layout.cell_range == "A2:F13"
    assert "Left out" in str(table.layout.summary)


@WRITERS
@pytest.mark.parametrize("label", ["Subtotal", "Jumlah Fakultas Hukum", "Law (Total)", None])
def test_sections_lose_their_labels_subtotals_and_repeated_headings(tmp_path, write, label):
    rows = [HEADINGS, ["Fakultas Hukum"], *PEOPLE, total(PEOPLE, label), [], HEADINGS, ["Evening"], *MORE]
    table = read(write(tmp_path, [*rows, total(MORE, label), total(PEOPLE + MORE, "Grand total")]))
    assert ids(table) == first_cells(PEOPLE + MORE)


@WRITERS
@pytest.mark.parametrize("place", [0, 5, 12])
@pytest.mark.parametrize("known", range(len(HEADINGS)))
def test_a_row_with_one_known_cell_is_an_applicant(tmp_path, write, place, known):
    sparse = [cell if column == known else None for column, cell in enumerate(MORE[0])]
    table = read(write(tmp_path, [HEADINGS, *PEOPLE[:place], sparse, *PEOPLE[place:]]))
    assert (len(table), names(table)) == (13, HEADINGS)


@pytest.mark.parametrize(
    "row",
    [
        ["S9", "Max", None, 3.0],
        [None, "Raden Mas Budi Santoso Putra"],
        [None, "Sumber Rejeki", None, 3.0],
        [None, "Max", None, 3.0, 77],
        ["S9", "Total Arifin", "Law", 3.0, 77, 100],
        ["S9", "Eko", "Law", "n/a", "-", "tidak ada data"],
        ["S9", "Eko", "Law", "withdrew", "see file", "late"],
    ],
)
@pytest.mark.parametrize("place", [0, 12])
def test_an_applicant_who_looks_like_something_else_is_kept(tmp_path, row, place):
    assert len(read(csv_file(tmp_path, [HEADINGS, *PEOPLE[:place], row, *PEOPLE[place:]]))) == 13


@pytest.mark.parametrize("labels", [(["I", "LAW"], ["II", "ARTS"]), ([None, None, "Day"], [None, None, "Evening"])])
def test_sections_of_a_numbered_list_are_not_applicants(tmp_path, labels):
    rows = [[i, *row] for i, row in enumerate(PEOPLE + MORE, 1)]
    table = read(xlsx_file(tmp_path, [["No", *HEADINGS], labels[0], *rows[:12], [], labels[1], *rows[12:]]))
    assert rows_of(table) == rows


def test_a_form_as_wide_as_the_table_is_not_its_headings(tmp_path):
    rows = [["Programme", "KIP"], ["Year", 2026], [], ["Name", "GPA"], *([row[1], row[3]] for row in PEOPLE)]
    assert names(read(csv_file(tmp_path, rows))) == ["Name", "GPA"]


@WRITERS
def test_three_rows_of_headings_need_no_merges(tmp_path, write):
    top = [["NIM", "Name", "Record"], [None, None, "Study", None, None, "Home"], [None, None, *HEADINGS[2:]]]
    table = read(write(tmp_path, top + PEOPLE))
    assert (names(table), table.columns[4].group, len(table)) == (HEADINGS, "Record Study", 12)


def test_average_can_be_a_grade(tmp_path):
    rows = [[grade, 5] for grade in ["Good", "Average", "Poor"] * 4 + ["Average"]]
    assert len(read(csv_file(tmp_path, [["Grade", "Score"], *rows]))) == 13


@pytest.mark.parametrize("seed", range(25))
def test_a_heavily_masked_and_shuffled_table_keeps_every_row(tmp_path, seed):
    draw = random.Random(seed)
    order = draw.sample(range(6), draw.randint(2, 6))
    rows = [[row[i] if draw.random() > 0.5 else None for i in order] for row in applicants(40, seed)]
    table = read(xlsx_file(tmp_path, [[HEADINGS[i] for i in order], *rows]))
    assert names(table) == [HEADINGS[i] for i in order]
    assert rows_of(table) == [row for row in rows if any(row)]


@pytest.mark.parametrize("merges", [(), ("A1:A2", "B1:B2", "C1:E1")])
def test_grouped_headings_give_the_lowest_name_and_the_group(tmp_path, merges):
    top = [["NIM", "Name", "Academic", None, None, "Economic"], [None, None, *HEADINGS[2:]]]
    table = read(xlsx_file(tmp_path, top + PEOPLE, merges))
    assert names(table) == HEADINGS
    assert [column.group for column in table.columns] == ["", "", "Academic", "Academic", "Academic", "Economic"]
    assert table.layout.cell_range == "A3:F14"


def test_headings_that_repeat_are_joined_to_their_groups_or_numbered(tmp_path):
    top = [[None, "Father", None, "Mother"], ["Name", "Age", " Monthly\nincome ", "Age", "Job", "Job"]]
    table = read(xlsx_file(tmp_path, [*top, *(["Ana", 40 + i, 100, 38, "a", "b"] for i in range(5))]))
    assert names(table) == ["Name", "Father Age", "Monthly income", "Mother Age", "Mother Job", "Mother Job (2)"]


@WRITERS
def test_units_join_their_headings_and_column_numbers_are_dropped(tmp_path, write):
    top = [HEADINGS, [None, None, None, "(0-4)", None, "(Rp)"], [f"({i})" for i in range(1, 7)]]
    table = read(write(tmp_path, top + PEOPLE))
    assert names(table) == ["NIM", "Name", "Faculty", "GPA (0-4)", "Credits", "Income (Rp)"]
    assert (table.layout.header_depth, len(table)) == (3, 12)


@WRITERS
def test_plain_column_numbers_are_not_an_applicant(tmp_path, write):
    assert ids(read(write(tmp_path, [HEADINGS, [1, 2, 3, 4, 5, 6], *PEOPLE]))) == first_cells(PEOPLE)


@WRITERS
def test_years_can_be_headings(tmp_path, write):
    rows = [[row[1], row[4], row[4] + 7, row[4] + 3] for row in PEOPLE]
    assert names(read(write(tmp_path, [["Name", 2023, 2024, 2025], *rows]))) == ["Name", "2023", "2024", "2025"]


def test_a_table_of_words_has_headings(tmp_path):
    table = read(csv_file(tmp_path, [["Members"], ["Name", "Faculty"], *(row[1:3] for row in PEOPLE)]))
    assert (names(table), len(table)) == (["Name", "Faculty"], 12)


@WRITERS
def test_a_table_without_headings_keeps_its_first_row(tmp_path, write):
    table = read(write(tmp_path, PEOPLE))
    assert (names(table)[:2], len(table), table.layout.header_depth) == (["Column A", "Column B"], 12, 0)


@WRITERS
@pytest.mark.parametrize("start", [0, 2])
def test_a_side_table_is_left_out(tmp_path, write, start):
    rows = [list(row) for row in [HEADINGS, *PEOPLE]]
    for row, side in zip(rows[start:], [["Statistic", "Value"], ["Mean", 3], ["Total", 9], ["Max", 4]], strict=False):
        row += [None, *side]
    table = read(write(tmp_path, rows))
    assert (names(table), len(table)) == (HEADINGS, 12)


def test_an_empty_column_with_a_heading_stays_and_a_spacer_goes(tmp_path):
    rows = [["NIM", "Interview", None, "GPA"], *([row[0], None, None, row[3]] for row in PEOPLE)]
    table = read(xlsx_file(tmp_path, rows))
    assert [(column.name, column.position) for column in table.columns] == [("NIM", 0), ("Interview", 1), ("GPA", 3)]


def test_a_cell_merged_downwards_repeats_its_value(tmp_path):
    table = read(xlsx_file(tmp_path, [HEADINGS, *PEOPLE], ["C2:C4"]))
    assert [row[2] for row in rows_of(table)[:3]] == [PEOPLE[0][2]] * 3
    assert marked(table, Mark.COVERED) == {(3, "Faculty"), (4, "Faculty")}


def test_contents_summaries_and_hidden_sheets_are_passed_over(tmp_path):
    def hide(sheet):
        sheet.parent["Old"].sheet_state = "hidden"
        sheet.parent.active = 0

    before = {"Contents": [["Read me"]], "Summary": ABOVE["a small table"], "Old": [HEADINGS, *applicants(50)]}
    path = xlsx_file(tmp_path, [HEADINGS, *PEOPLE], before=before, edit=hide)
    assert read(path).layout.sheet == "List"
    assert len(read(path, sheet="old")) == 50


def test_the_user_can_settle_headings_and_range(tmp_path):
    path = xlsx_file(tmp_path, [["Title"], HEADINGS, *PEOPLE, total(PEOPLE, "Total")])
    assert names(read(path, header_row=3))[0] == PEOPLE[0][0]
    assert ids(read(path, header_depth=0))[0] == "NIM"
    part = read(path, cell_range="d5:f15")
    assert (names(part), len(part)) == (HEADINGS[3:], 11)
    found = read(path).layout
    again = read(path, header_row=found.header_row, header_depth=found.header_depth, cell_range=found.cell_range)
    assert rows_of(again) == PEOPLE


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"sheet": "Nope"}, "The sheets are: List"),
        ({"header_row": 99}, "Row 99 is empty"),
        ({"header_row": 13}, "no rows of data"),
        ({"cell_range": "top"}, "not a range"),
        ({"cell_range": "K50:L60"}, "is empty"),
        ({"cell_range": "A1:F9", "header_row": 1}, "below the headings"),
    ],
)
def test_a_wrong_option_is_explained(tmp_path, options, cause):
    with pytest.raises(UserError, match=cause):
        read(xlsx_file(tmp_path, [HEADINGS, *PEOPLE]), **options)
