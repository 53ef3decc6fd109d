"""The marks together with what is said of rows and blanks: an earlier estimate never comes out as a fact."""

import pytest
from msgspec import structs

from eduamvm_core.base.errors import UserError
from eduamvm_core.base.messages import Message
from eduamvm_core.round.actions import fill, open_round, revise
from eduamvm_core.round.answering import answer
from eduamvm_core.round.outputs import save_spreadsheet
from eduamvm_core.settings import ReadOptions, Settings, Strategy
from eduamvm_core.sheets.reading import preview
from eduamvm_core.sheets.source import open_source
from tests.project.rounds import verifying
from tests.rows.lists import CHILDREN, HEADINGS, INCOME, MARK, NAME, TOWN, changed, people
from tests.sheets.files import csv_file, marked, ods_file, read, xlsx_file

QUICK = Settings(strategy=Strategy.PUBLISHED)
BLANKS = {2: INCOME, 7: INCOME, 20: MARK, 30: INCOME}
ESTIMATES = {(row + 2, HEADINGS[j]) for row, j in BLANKS.items()}
WIDTH = len(HEADINGS)


def applicants():
    return [changed(row, {BLANKS[i]: None} if i in BLANKS else {}) for i, row in enumerate(people())]


def saved(now, name, **options):
    return save_spreadsheet(fill(now), now.source.path.with_name(name), **options).paths[0]


def filled(tmp_path, name="filled.csv", **options):
    return saved(open_round(csv_file(tmp_path, [HEADINGS, *applicants()]), QUICK), name, **options)


def cells_in(path):
    return preview(open_source(path))


def about_rows(now):
    return [question for question in now.profile.questions if question.topic == "rows"]


def split(row):
    """As a comma in the name leaves it."""
    first, last = row[NAME].split()
    return [row[0], first, f" {last}", *row[NAME + 1 :]]


@pytest.mark.parametrize("marks", [True, False])
@pytest.mark.parametrize("name", ["again.csv", "again.xlsx"])
def test_an_estimate_in_a_row_that_is_left_out_stays_one(tmp_path, name, marks):
    now = open_round(filled(tmp_path, marks=marks), QUICK)
    corrections = verifying(now, {(4, "Einkommen"): "1500000"}).with_applicants(left_out=[now.dataset.applicants[2]])
    again = saved(revise(now, Message("Leave out"), corrections=corrections), name, marks=marks)
    assert marked(read(again)) == ESTIMATES
    assert cells_in(again)[3][:WIDTH] == cells_in(now.source.path)[3][:WIDTH]


def test_a_row_that_is_held_back_is_saved_as_it_was_with_its_estimate(tmp_path):
    rows = cells_in(filled(tmp_path))
    rows = [[*row[:WIDTH], "7" if number == 3 else "", row[WIDTH]] for number, row in enumerate(rows)]
    now = open_round(csv_file(tmp_path, rows, "edited.csv"), QUICK)
    assert list(now.profile.held_back) == [2]
    again = saved(now, "again.csv")
    assert (cells_in(again)[3], marked(read(again))) == (rows[3], ESTIMATES)


def test_a_label_is_not_copied_down_into_a_row_that_is_held_back(tmp_path):
    rows = [changed(row, {TOWN: None if i % 10 else f"Town {i}"}) for i, row in enumerate(applicants())]
    rows[15].append(7)
    now = open_round(csv_file(tmp_path, [HEADINGS, *rows]), QUICK.with_column("Ort", as_above=True))
    assert list(now.profile.held_back) == [15]
    path = saved(now, "out.csv")
    assert [row[TOWN] for row in cells_in(path)[15:18]] == ["Town 10", "", "Town 10"]
    assert "17,Ort,left blank" in path.with_suffix(".audit.csv").read_text("utf-8-sig")


@pytest.mark.parametrize("own", [{"blanks": "leave"}, {"as_above": True}, {"meanings": {"": 0.0}}, {"sensitive": True}])
def test_whatever_is_said_of_a_columns_blanks_its_earlier_estimates_are_made_again_or_emptied(tmp_path, own):
    again = saved(open_round(filled(tmp_path), QUICK.with_column("Einkommen", **own)), "again.csv")
    rows, estimates = cells_in(again), marked(read(again))
    assert all(rows[row + 1][j] == "" or (row + 2, HEADINGS[j]) in estimates for row, j in BLANKS.items())


@pytest.mark.parametrize(
    ("write", "name"), [(csv_file, "o.csv"), (csv_file, "o.xlsx"), (xlsx_file, "o.xlsx"), (ods_file, "o.ods")]
)
def test_a_shifted_row_keeps_its_surplus_field_until_it_is_put_back(tmp_path, write, name):
    rows = applicants()
    children = [str(rows[i][CHILDREN]) for i in (5, 7)]
    for i in (5, 7):
        rows[i] = split(rows[i])
    now = open_round(write(tmp_path, [HEADINGS, *rows]), QUICK)
    waiting = cells_in(saved(now, name))
    assert [waiting[i][WIDTH:] for i in (0, 6, 8)] == [["", "Estimated"], [children[0], ""], [children[1], ""]]

    (question,) = about_rows(now)
    path = saved(answer(now, question, question.options[0]), name)
    put_back = cells_in(path)
    assert (put_back[0][WIDTH:], put_back[6][CHILDREN:]) == (["Estimated"], [children[0], ""])
    assert (marked(read(path)), about_rows(open_round(path, QUICK))) == (ESTIMATES, [])


def test_a_surplus_field_stays_in_a_row_that_is_read_as_typed_and_corrected(tmp_path):
    rows = applicants()
    rows[7].append(rows[7][CHILDREN])
    now = open_round(csv_file(tmp_path, [HEADINGS, *rows]), QUICK)
    (question,) = about_rows(now)
    now = answer(now, question, question.options[-1])
    now = revise(now, Message("Verify"), corrections=verifying(now, {(9, "Einkommen"): "1500000"}))
    assert cells_in(saved(now, "out.csv"))[8][INCOME : WIDTH + 1] == ["1500000", *[str(rows[7][CHILDREN])] * 2]


@pytest.mark.parametrize("edit", [lambda row: ["", *row], lambda row: row[1:]], ids=["inserted", "deleted"])
def test_marks_that_have_slipped_out_of_their_column_are_reported(tmp_path, edit):
    rows = cells_in(filled(tmp_path))
    assert "slipped" not in str(read(xlsx_file(tmp_path, rows)).layout.summary)
    rows[8] = edit(rows[8])
    assert "In 1 row, row 9, the marks have slipped" in str(read(xlsx_file(tmp_path, rows)).layout.summary)


@pytest.mark.parametrize(("part", "outside"), [("A2:G20", 2), ("A2:E41", 3)])
def test_saving_a_part_of_the_table_forgets_no_estimate_of_the_rest(tmp_path, part, outside):
    settings = structs.replace(QUICK, reading=ReadOptions(cell_range=part))
    assert marked(read(saved(open_round(filled(tmp_path), settings), "again.csv"))) == ESTIMATES
    with pytest.raises(UserError, match=f"{outside} estimates of an earlier save lie outside the range"):
        saved(open_round(filled(tmp_path, marks=False), settings), "again.csv")
