"""Hidden rows, side tables, labels typed once, and other sheets."""

import pytest
import xlwt

from eduamvm_core.base.status import Status
from eduamvm_core.settings import ReadOptions, Settings
from tests.rows.lists import HEADINGS, MARK, TOWN, Opened, changed, people
from tests.sheets.files import csv_file, ods_cell, ods_file, xlsx_file

HIDDEN = (4, 5, 20)  # as the sheet numbers them


def hiding_xlsx(folder, rows):
    def hide(sheet):
        for number in HIDDEN:
            sheet.row_dimensions[number].hidden = True

    return xlsx_file(folder, rows, edit=hide)


def hiding_ods(folder, rows):
    for number, how in zip(HIDDEN, ("collapse", "filter", "filter"), strict=True):
        cells = "".join(map(ods_cell, rows[number - 1]))
        rows[number - 1] = f'<table:table-row table:visibility="{how}">{cells}</table:table-row>'
    return ods_file(folder, rows)


def hiding_xls(folder, rows):
    book = xlwt.Workbook()
    sheet = book.add_sheet("List")
    for i, row in enumerate(rows):
        sheet.row(i).hidden = i + 1 in HIDDEN
        for j, cell in enumerate(row):
            sheet.write(i, j, cell)
    book.save(folder / "list.xls")
    return folder / "list.xls"


@pytest.mark.parametrize("write", [hiding_xlsx, hiding_ods, hiding_xls])
def test_hidden_rows_stay_in_and_are_asked_about(tmp_path, write):
    opened = Opened(write(tmp_path, [HEADINGS, *people()]))
    question = opened.question()
    assert tuple(opened.table.row_numbers[question.rows]) == HIDDEN
    assert opened.profile.columns[0].applicants == 40
    assert [opened.choosing(option).profile.columns[0].applicants for option in question.options] == [37, 40]
    assert opened.is_closed_by_every_option(question)


def test_keeping_hidden_rows_does_not_make_two_people_of_one(tmp_path):
    rows = people()
    rows[3] = rows[2]
    opened = Opened(hiding_xlsx(tmp_path, [HEADINGS, *rows]))
    assert opened.choosing(opened.question("rows").options[-1]).twins() == {3: 2}


@pytest.mark.parametrize("on_the_left", [False, True])
def test_a_small_table_that_touches_the_list_is_not_filled(tmp_path, on_the_left):
    side = [["Teil", "Gewicht"], ["Noten", 40], ["Bedarf", 30], ["Gespräch", 20], ["Sonstiges", 10], *[[None] * 2] * 36]
    pairs = zip([HEADINGS, *people()], side, strict=True)
    opened = Opened(xlsx_file(tmp_path, [own + row if on_the_left else row + own for row, own in pairs]))
    question = opened.question()
    assert question.columns == ((0, 1) if on_the_left else (7, 8))
    assert not set(question.columns) & set(opened.profile.usable)
    assert opened.fills().total == opened.choosing(question.options[0]).fills().total == 0
    assert opened.is_closed_by_every_option(question)


@pytest.mark.parametrize("write", [csv_file, xlsx_file])
@pytest.mark.parametrize("labels", [["Ahr", "Belm", "Ahr", "Celle"], [2021, 2022, 2023, 2024], list("ABCD" * 5)])
def test_a_label_typed_once_waits_and_can_be_copied_down(tmp_path, write, labels):
    size = 40 // len(labels)
    rows = [changed(row, {TOWN: None if i % size else labels[i // size]}) for i, row in enumerate(people())]
    rows[3][MARK] = None
    opened = Opened(write(tmp_path, [HEADINGS, *rows]))
    (question,) = (each for each in opened.questions("blanks") if TOWN in each.columns)
    assert (opened.fills().count(TOWN), opened.fills().count(MARK)) == (0, 1)
    assert opened.is_closed_by_every_option(question)

    copied = opened.choosing(question.options[0]).leaving_out(size)  # a label outlives its own applicant
    stayers = [row for row in range(40) if row != size]
    assert [copied.cells(row)[TOWN] for row in stayers] == [opened.cells(row - row % size)[TOWN] for row in stayers]
    assert copied.profile.columns[TOWN].count(Status.KNOWN) == 39
    reasons = [line.reason for line in copied.audit() if line.column == "Ort"]
    assert len(reasons) == 40 - len(labels)
    assert all("Copied from above" in reason for reason in reasons)


def test_answers_that_few_give_are_not_taken_for_labels(tmp_path):
    rows = [row if i % 4 == 0 else changed(row, {TOWN: None}) for i, row in enumerate(people(200))]
    assert not any("as above" in str(q.text) for q in Opened(csv_file(tmp_path, [HEADINGS, *rows])).profile.questions)


def test_other_sheets_with_the_same_table_are_named(tmp_path):
    others = {
        "Recht": [["Fakultät Recht"], [], HEADINGS, *people(30, 1)],
        "Hinweise": [["Punkt", "Text"], *[[i, "bitte lesen"] for i in range(9)]],
        "Kunst": [[heading.upper() for heading in HEADINGS], *people(2, 2)],
    }
    path = xlsx_file(tmp_path, [HEADINGS, *people()], before=others)
    opened = Opened(path)
    question = opened.question()
    assert "“Kunst” and “List”" in str(question.text)
    assert [len(opened.choosing(option).table) for option in question.options] == [72, 30, 2, 40]
    assert not any(opened.choosing(option).questions() for option in question.options)
    assert not Opened(path, Settings(reading=ReadOptions(sheet="Recht"))).questions()
