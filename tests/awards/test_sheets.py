import openpyxl
import pytest

from eduamvm_core.base.errors import UserError
from eduamvm_core.base.messages import Message
from eduamvm_core.dataset.corrections import Corrections
from eduamvm_core.dataset.request_sheet import read_answers
from eduamvm_core.reports.award_sheets import export_ranking, export_requests
from eduamvm_core.round.actions import revise
from tests.awards.applicants import award, made_up, write_rows
from tests.project.rounds import verified_in


@pytest.fixture(scope="module")
def done(tmp_path_factory):
    rows = [{"No": i + 1, "Name": f"=Applicant({i})", **row} for i, row in enumerate(made_up())]
    rows[0] |= {"GPA": 4.0, "Income": 600_000}  # whom nobody's blanks can displace
    rows[4]["Student no"] = rows[3]["Student no"]
    rows[2]["Income"] = rows[3]["Income"] = rows[4]["Income"] = ""
    return award(write_rows(tmp_path_factory.mktemp("awards") / "a.csv", rows))


def merged(tmp_path, done, *lines):
    headings = "Student no", "Sheet row", "Column to verify", "True value"
    path = write_rows(tmp_path / "answers.csv", [dict(zip(headings, line, strict=True)) for line in lines])
    return read_answers(path, done.dataset)


def taken(done, answers):
    return verified_in(revise(done.round, Message("Merge"), corrections=Corrections(answers.cells)))


def test_the_ranked_list_marks_every_outcome_that_rests_on_an_estimate(tmp_path, done):
    export_ranking(tmp_path / "list.xlsx", done.words)
    book = openpyxl.load_workbook(tmp_path / "list.xlsx")
    headings, *lines = book["Ranking"].values
    lines = [dict(zip(headings, line, strict=True)) for line in lines]
    assert [line["Rank"] for line in lines] == list(range(1, 121))
    assert sum(line["Gets an award"].startswith("Yes") for line in lines) == 20
    for line in lines:
        estimated = "estimated" in (line["Income: source"], line["GPA: source"]) or 0 < line["Chance (%)"] < 100
        assert line["Gets an award"].endswith("on an estimate") == bool(line["Rests on an estimate"]) >= estimated
        assert line["Income: points"] + line["GPA: points"] == pytest.approx(line["Score"], abs=1e-3)
    assert any(line["Gets an award"] == "Yes" for line in lines)
    assert sum(line["Award at the deadline"] == "Yes" for line in lines) == 20
    assert {cell.data_type for cell in book["Ranking"]["C"]} == {"s"}
    assert any("Income, weight 60 (60%): lower is better" in str(text) for (text,) in book["Policy"].values)


def test_a_request_sheet_comes_back_sorted_and_is_merged_by_identifier(tmp_path, done):
    path = tmp_path / "requests.xlsx"
    export_requests(path, done.words, 5)
    book = openpyxl.load_workbook(path)
    headings, *lines = book.active.values
    assert headings[:5] == ("Student no", "Name", "Sheet row", "Column to verify", "True value")
    assert len({line[0] for line in lines}) == 5
    book.active.delete_rows(2, len(lines))
    book.active.insert_rows(1)
    for line in lines[::-1]:
        book.active.append([*line[:4], None if line is lines[0] else 3.25 if line[3] == "GPA" else "1,5 jt"])
    book.save(path)
    answers = read_answers(path, done.dataset)
    assert taken(done, answers) == {(line[2], line[3]): "3.25" if line[3] == "GPA" else "1500000" for line in lines[1:]}
    assert (answers.mismatches, answers.unanswered) == ((), 1)


def test_the_identifier_counts_even_without_its_zeros_and_the_row_only_parts_equal_ones(tmp_path, done):
    answers = merged(tmp_path, done, ("7007", 99, "income", 1000000), ("007010", 6, "Income", 2000000))
    assert taken(done, answers) == {(4, "Income"): "1000000", (6, "Income"): "2000000"}


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        (("123", 4, "Income", 1), "No applicant has Student no “123”"),
        (("", 4, "Income", 1), "gives no Student no"),
        (("007010", "", "Income", 1), "Several applicants"),
        (("007007", 4, "Salary", 1), "no column called “Salary”"),
        (("007007", 4, "Income", "a lot"), "takes a number"),
        (("007001", 2, "Income", 10000), "already has"),
    ],
)
def test_a_line_that_does_not_fit_is_reported_and_not_merged(tmp_path, done, line, problem):
    answers = merged(tmp_path, done, line)
    assert not taken(done, answers)
    assert str(answers.mismatches[0]).startswith("Line 2: ")
    assert problem in str(answers.mismatches[0])


def test_two_different_answers_for_one_cell_cancel_each_other(tmp_path, done):
    answers = merged(tmp_path, done, ("007007", 4, "Income", 1000000), ("007007", 4, "Income", 2000000))
    assert (taken(done, answers), len(answers.mismatches)) == ({}, 1)


def test_another_file_is_not_taken_for_a_request_sheet(done):
    with pytest.raises(UserError, match="not a request sheet"):
        read_answers(done.source.path, done.dataset)
