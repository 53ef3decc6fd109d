"""Several sheets are read as one table, and whatever is saved goes back to where it came from."""

import csv
import json
import re

import openpyxl
import pytest
from msgspec.structs import replace

from eduamvm_core.base.errors import UserError
from eduamvm_core.base.messages import msg
from eduamvm_core.base.status import Status
from eduamvm_core.base.table import ADDED, Mark
from eduamvm_core.cli import main
from eduamvm_core.profiling.questions import Topic
from eduamvm_core.round.actions import fill, open_round, revise, typed_corrections
from eduamvm_core.round.answering import answer
from eduamvm_core.round.newer_export import update_from
from eduamvm_core.round.outputs import save_project, save_spreadsheet
from eduamvm_core.round.replay import replay
from eduamvm_core.settings import Kind, ReadOptions, Settings
from tests.round import faculties
from tests.round.faculties import BLANKS, FIRST_ROWS, HEADINGS, SIZES
from tests.sheets import files

ALL = Settings(reading=ReadOptions(all_sheets=True), method="mean")
NO, NIM, NAME, GPA, CREDITS, INCOME, AGE, SHEET = range(8)
WITHOUT_GPA = {f"{sheet}!{FIRST_ROWS[sheet] + i}" for sheet, own in BLANKS.items() for i in own}
STEP = msg("Load settings")


@pytest.fixture
def path(tmp_path):
    return faculties.write(tmp_path / "list.xlsx")


def opened(folder, content, settings=ALL):
    return open_round(faculties.write(folder / "other.xlsx", content), settings)


def at(now, name):
    return now.table.rows_by_name()[name]


def typed(now, name, j, value):
    cells = typed_corrections(now.dataset, {(at(now, name), j): value})
    return revise(now, STEP, corrections=now.corrections.with_cells(cells))


def reading(now, **options):
    return revise(now, STEP, replace(now.settings, reading=ReadOptions(**options)))


def estimates(table):
    return {(table.row_name(row), c.name) for c in table.columns for row in (c.marks & Mark.ESTIMATE).nonzero()[0]}


def lines_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def run(capsys, *arguments):
    assert main([*map(str, arguments), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_columns_are_paired_by_heading_and_the_sheet_is_one_more(path):
    now = open_round(path, ALL)
    table, columns, row = now.table, now.profile.columns, at(now, "Arts!5")
    no, name, nim, income, gpa, credits = faculties.sheets()["Arts"][4]
    assert (files.names(table), len(table)) == ([*HEADINGS, "Age", "Sheet"], sum(SIZES.values()))
    assert [column.cell(row) for column in table.columns] == [no, nim, name, gpa, credits, income, None, "Arts"]
    assert now.dataset.origin(row, GPA) == ("list.xlsx", "Arts", 5, 4)
    assert (table.columns[SHEET].position, columns[SHEET].learned_from) == (ADDED, True)
    assert (columns[NO].kind, now.profile.naming.identifier) == (Kind.IDENTIFIER, NIM)
    assert not now.profile.questions
    for said in ("“Credits” is not in Law (2)", "“Age” is not in Law and Arts", "these headings: Notes"):
        assert said in str(table.layout.summary)
    with pytest.raises(UserError, match="Row Arts!5: This is the name"):
        typed(now, "Arts!5", SHEET, "Law")


def test_sheets_named_like_numbers_or_blanks_are_groups_and_a_column_of_that_name_stays(tmp_path):
    rows = [["Sheet", *files.HEADINGS], *(["x", *row] for row in files.applicants())]
    now = opened(tmp_path, {"2026": rows, "-": rows, "NA": rows})
    column = now.profile.columns[-1]
    assert (column.name, {level.label for level in column.reading.levels}) == ("Sheet (2)", {"2026", "-", "NA"})


def test_a_sheet_is_read_however_few_its_rows_or_many_its_further_columns(tmp_path):
    content = faculties.sheets()
    content["Tiny"] = [HEADINGS, [1, *files.applicants(1, 7)[0][:2], 3.0, None, 900_000]]
    content["Wide"] = [[*HEADINGS, *"WXYZ"], *([*row, 1, 2, 3, 4] for row in content.pop("Law")[1:])]
    table = opened(tmp_path, content, Settings(reading=ReadOptions(sheet="Arts", all_sheets=True))).table
    assert [part.sheet for part in table.parts] == ["Arts", "Law (2)", "Tiny", "Wide"]


def test_a_file_with_one_table_is_read_as_without_the_setting(tmp_path):
    rows = [files.HEADINGS, *files.applicants()]
    for path in (files.csv_file(tmp_path, rows), files.xlsx_file(tmp_path, rows)):
        table = files.read(path, all_sheets=True)
        assert (files.names(table), table.row_name(0)) == (files.HEADINGS, "2")


def test_a_row_of_headings_that_is_set_need_not_be_that_of_every_sheet(path):
    assert len(files.read(path, all_sheets=True, sheet="Arts", header_row=3)) == sum(SIZES.values())


def test_hidden_sheets_are_named_and_hidden_rows_asked_about(path):
    book = openpyxl.load_workbook(path)
    book["Law (2)"].sheet_state = "hidden"
    book["Arts"].row_dimensions[7].hidden = True
    book.save(path)
    now = open_round(path, ALL)
    (question,) = now.profile.questions
    assert "Notes and Law (2)" in str(now.table.layout.summary)
    assert (question.rows.tolist(), "row Arts!7" in str(question.text)) == ([at(now, "Arts!7")], True)


@pytest.mark.parametrize(("source", "saved"), [("xlsx", "xlsx"), ("ods", "ods"), ("xls", "xlsx"), ("ods", "xlsx")])
def test_fills_and_corrections_go_to_their_own_sheets_and_are_recognised(tmp_path, source, saved):
    before = open_round(faculties.write(tmp_path / f"list.{source}"), ALL)
    now, out = fill(typed(before, "Arts!6", INCOME, "1234000")), tmp_path / f"filled.{saved}"
    save_spreadsheet(now, out, tmp_path / "audit.csv")
    again = open_round(out, ALL)
    assert estimates(again.table) == {(name, "GPA") for name in WITHOUT_GPA}
    rows = zip(files.rows_of(before.table), files.rows_of(again.table), strict=True)
    changed = {(row, j) for row, pair in enumerate(rows) for j, (a, b) in enumerate(zip(*pair, strict=True)) if a != b}
    assert changed == {(at(now, "Arts!6"), INCOME), *((at(now, name), GPA) for name in WITHOUT_GPA)}
    for sheet, blanks in BLANKS.items():
        alone = files.read(out, sheet=sheet)
        assert {name for name, _ in estimates(alone)} == {str(FIRST_ROWS[sheet] + i) for i in blanks}
        assert len(alone.columns) == len(HEADINGS)
    lines = lines_of(tmp_path / "audit.csv")
    assert {f"{line['sheet']}!{line['row']}" for line in lines if line["status"] == "estimated"} == WITHOUT_GPA
    save_spreadsheet(fill(again), tmp_path / f"twice.{saved}")
    twice = files.read(tmp_path / f"twice.{saved}", all_sheets=True)
    assert (estimates(twice), twice.layout.sheets) == (estimates(again.table), again.table.layout.sheets)
    assert twice.layout.sheets[-3:] == tuple(f"Audit {sheet}" for sheet in SIZES)


def test_without_marks_each_sheet_has_its_own_audit_also_after_saving_one_alone(path, tmp_path):
    save_spreadsheet(fill(open_round(path, ALL)), tmp_path / "a.xlsx", marks=False)
    law = reading(open_round(tmp_path / "a.xlsx", ALL), sheet="Law")
    save_spreadsheet(fill(law), tmp_path / "b.xlsx", marks=False)
    assert estimates(files.read(tmp_path / "b.xlsx", all_sheets=True)) == {(name, "GPA") for name in WITHOUT_GPA}


def test_a_cell_without_a_place_is_not_estimated_and_a_true_value_for_it_is_not_lost(path, tmp_path):
    now = typed(
        typed(open_round(path, replace(ALL, estimate_all=True)), "Law (2)!3", CREDITS, "77"), "Law!2", AGE, None
    )
    now = fill(now)
    assert (now.fills.count(CREDITS), now.fills.count(AGE)) == (0, 0)
    assert now.profile.columns[CREDITS].states[at(now, "Law (2)!3")] == Status.KNOWN
    (note,) = save_spreadsheet(now, tmp_path / "filled.xlsx").notes
    assert "1 true value is only in the audit" in str(note)
    audit = openpyxl.load_workbook(tmp_path / "filled.xlsx")["Audit Law (2)"].values
    assert {(2, "Credits", "left blank", None), (3, "Credits", "verified", 77)} <= {line[:4] for line in audit}
    save_spreadsheet(now, tmp_path / "filled.csv")
    assert lines_of(tmp_path / "filled.csv")[at(now, "Law (2)!3")]["Credits"] == "77"


def test_as_csv_it_is_one_table_with_the_name_of_the_sheet(path, tmp_path):
    now, out = fill(open_round(path, ALL)), tmp_path / "filled.csv"
    save_spreadsheet(now, out)
    lines = lines_of(out)
    assert list(lines[0]) == [*HEADINGS, "Age", "Sheet", "Estimated"]
    assert [(line["NIM"], line["Sheet"]) for line in lines] == [(r[NIM], r[SHEET]) for r in files.rows_of(now.table)]
    expected = {(str(at(now, name) + 2), "GPA") for name in WITHOUT_GPA}
    assert estimates(files.read(out)) == expected
    audit = lines_of(tmp_path / "filled.audit.csv")
    assert {(line["row"], line["column"]) for line in audit if line["status"] == "estimated"} == expected


def test_corrections_stay_with_their_applicants_however_the_sheets_are_read(path, tmp_path):
    now = open_round(path, Settings(reading=ReadOptions(sheet="Arts"), method="mean"))
    now = typed(reading(typed(now, "4", 4, "3.11")), "4", GPA, "2.22")
    question = next(each for each in now.profile.questions if each.topic is Topic.SHEETS)
    save_project(fill(answer(now, question, question.options[0])), tmp_path / "round.eduamvm")
    now = open_round(tmp_path / "round.eduamvm")
    assert [now.table.columns[GPA].cell(at(now, name)) for name in ("Arts!4", "Law!4", "Law (2)!4")] == [
        3.11,
        2.22,
        None,
    ]
    assert (now.fills.count(GPA), now.caveat, len(replay(now).differences)) == (len(WITHOUT_GPA) - 2, None, 0)
    assert reading(now, sheet="Arts").table.columns[4].cell(0) == 3.11


def test_a_correction_follows_its_applicant_to_another_sheet_of_a_newer_export(path, tmp_path):
    content = faculties.sheets()
    no, name, nim, income, gpa, credits = content["Arts"].pop(3)
    content["Law"].append([no, nim, name, gpa, credits, income])
    newer = faculties.write(tmp_path / "newer.xlsx", dict(reversed(content.items())))
    now = update_from(typed(open_round(path, ALL), "Arts!4", GPA, "3.11"), newer).round
    assert now.table.columns[GPA].cell(at(now, "Law!26")) == 3.11


def test_the_foot_of_each_sheet_is_examined_and_someone_on_two_sheets_is_asked_about(tmp_path):
    content = faculties.sheets()
    content["Law"].append([None, None, "Gewichte", 0.5, 0.3, 0.2])
    content["Law (2)"].append([17, *content["Law"][1][1:4], content["Law"][1][5], 20])
    now = opened(tmp_path, content)
    assert list(now.profile.held_back) == [at(now, "Law!26")]
    assert any("rows Law!2 and Law (2)!18" in str(question.text) for question in now.profile.questions)


def test_how_much_is_blank_is_judged_by_the_sheets_that_have_the_column(tmp_path):
    content = faculties.sheets()
    for row in content["Law (2)"][2::2]:
        row[-1] = None
    age = opened(tmp_path, content, Settings(reading=ALL.reading)).profile.columns[AGE]
    assert (age.share_missing, age.estimated) == (0.5, False)


def test_a_side_table_that_touches_one_sheet_is_asked_about(tmp_path):
    content = faculties.sheets()
    beside = ["Criterion", "Weight"], ["Marks", 0.5], ["Need", 0.3], ["Effort", 0.2]
    for row, own in zip(content["Arts"][2:], beside, strict=False):
        row += own
    questions = opened(tmp_path, content).profile.questions
    assert any("from row Arts!4 to row Arts!6" in str(question.text) for question in questions)


def test_a_label_is_not_copied_down_into_the_next_sheet(tmp_path):
    content = faculties.sheets()
    content["Arts"][3][3] = None
    now = opened(tmp_path, content, ALL.with_column("Income", as_above=True))
    assert now.table.columns[INCOME].cell(at(now, "Arts!4")) is None


def test_results_that_read_a_blank_are_found_on_every_sheet(tmp_path, capsys):
    content = faculties.sheets()
    for sheet, letter in (("Law", 3), ("Arts", 4), ("Law (2)", 3)):
        first = FIRST_ROWS[sheet]
        content[sheet][first - 2].append("Points")
        for number, row in enumerate(content[sheet][first - 1 :], first):
            row.append(
                f'<table:table-cell table:formula="of:=[.{"ABCDE"[letter]}{number}]*25" office:value-type="float" '
                f'office:value="{(row[letter] or 0) * 25}"/>'
            )
    path = faculties.write(tmp_path / "list.ods", content)
    data = run(capsys, "awards", path, "--all-sheets", "--places", 30, "--higher", "Points=1")
    assert {(f"{v['sheet']}!{v['row']}", v["column"]) for v in data["verify"]} == {(n, "GPA") for n in WITHOUT_GPA}
    save_spreadsheet(fill(open_round(path, ALL)), tmp_path / "filled.csv")
    assert sum(not line["Points"] for line in lines_of(tmp_path / "filled.csv")) == len(WITHOUT_GPA)


def test_side_tables_on_two_sheets_get_excel_tables_of_their_own(tmp_path):
    content = faculties.sheets()
    for sheet in ("Law", "Law (2)"):
        for row, beside in zip(content[sheet], (["Weight", "Of"], [0.5, "GPA"], [0.5, "Income"]), strict=False):
            row += [None, *beside]
    save_spreadsheet(fill(opened(tmp_path, content)), tmp_path / "filled.xlsx")
    book = openpyxl.load_workbook(tmp_path / "filled.xlsx")
    assert [name for sheet in book for name in sheet.tables] == ["List_1", "List_2"]


@pytest.mark.parametrize("asked_of", [["--all-sheets"], ["--sheet", "Arts"]])
@pytest.mark.parametrize("answered_in", [["--all-sheets"], ["--sheet", "Arts"]])
def test_a_request_sheet_comes_back_however_the_sheets_are_read(path, tmp_path, capsys, asked_of, answered_in):
    policy, requests = ["--places", 10, "--higher", "GPA=1"], tmp_path / "requests.xlsx"
    content = faculties.sheets()
    content["Arts"][2][4] = "gpa"
    faculties.write(path, content)
    run(capsys, "awards", path, *asked_of, *policy, "--requests", requests, "--ask", 9)
    book = openpyxl.load_workbook(requests)
    next(row for row in book.active.iter_rows() if row[2].value in (4, "Arts!4"))[4].value = 4.0
    book.save(requests)
    first = run(capsys, "awards", path, *answered_in, *policy, "--answers", requests)["applicants"][0]
    assert (first["row"], first.get("sheet", "Arts"), first["rests_on_estimate"]) == (4, "Arts", False)


def test_places_can_be_given_for_each_sheet_and_no_output_shows_an_inner_row_number(path, tmp_path, capsys):
    policy = ["--places", 2, "--higher", "GPA=1", "--per", "Sheet"]
    data = run(capsys, "awards", path, "--all-sheets", *policy, "-o", tmp_path / "ranking.xlsx")
    assert sorted(a["sheet"] for a in data["applicants"] if a["placed"]) == sorted(2 * list(SIZES))
    assert {f"{each['sheet']}!{each['row']}" for each in data["verify"]} <= WITHOUT_GPA
    ranking = str(list(openpyxl.load_workbook(tmp_path / "ranking.xlsx").active.values))
    page = run(capsys, "report", path, "--all-sheets", "--row", "Arts!4", "-o", tmp_path / "page.pdf")
    assert ("Arts!4" in ranking, page["sheet"], page["row"]) == (True, "Arts", 4)
    assert not re.search(r"[^.\d]\d0{7}\d\d\b", json.dumps(data) + ranking)
