"""One person holds one place, and doubts about rows are stated with the ranking."""

from dataclasses import replace

import numpy as np
import openpyxl
import pytest

from eduamvm_core.awards.ranking import Verdict
from eduamvm_core.base.messages import Message
from eduamvm_core.cli.awards_json import ranking_data
from eduamvm_core.dataset.request_sheet import read_answers
from eduamvm_core.reports.award_sheets import export_requests
from eduamvm_core.reports.award_summary import cautions, conclusion
from eduamvm_core.round.actions import revise
from eduamvm_core.round.ranking import rank
from eduamvm_core.settings.policy import Criterion, Policy
from tests.awards.applicants import Awarded, answered, award, made_up, write_rows

POOREST = Policy(5, (Criterion("Income", 1, "lower"),))


@pytest.fixture
def rows():
    """The poorest first, and no two alike."""
    rows = sorted(made_up(60, blanks=0), key=lambda row: row["Income"])
    return [row | {"Income": row["Income"] + 10_000 * i} for i, row in enumerate(rows)]


def revised(done, corrections):
    now = revise(done.round, Message("Correct"), corrections=corrections)
    return Awarded(now, rank(now))


def test_someone_who_is_entered_twice_holds_one_place(tmp_path, rows):
    done = award(write_rows(tmp_path / "a.csv", [*rows, rows[0]]), POOREST)
    assert (done.winners(), done.ranking.settled) == ({60, 1, 2, 3, 4}, 5)
    assert done.words.verdict(0) == "Same as row 62"
    assert "1 applicant is entered more than once, and competes only once." in cautions(done.decision)
    listed = ranking_data(done.words)["applicants"]
    assert (len(listed), listed[-1]["same_as"], listed[-1]["verdict"]) == (61, 62, "out")


@pytest.mark.parametrize("order", [1, -1])
def test_a_second_entry_with_a_better_value_wins_nothing_until_it_is_verified(tmp_path, rows, order):
    entries = [*rows, rows[40] | {"Income": 100_000}][::order]
    done, sheet = award(write_rows(tmp_path / "a.csv", entries), POOREST), tmp_path / "requests.xlsx"
    assert {entries[i]["Student no"] for i in done.winners()} == {row["Student no"] for row in rows[:5]}
    (request,) = done.decision.requests
    assert done.words.now(request) == f"Entered as 100,000 and {rows[40]['Income']:,}"

    export_requests(sheet, done.words, 1)
    book = openpyxl.load_workbook(sheet)
    book.active["D2"] = 100_000
    book.save(sheet)
    after = revised(done, done.corrections.with_cells(read_answers(sheet, done.dataset).cells))
    assert (after.ranking.verdict[request.row], after.ranking.settled) == (Verdict.IN, 5)


def test_a_row_that_is_left_out_is_listed_last_and_holds_no_place(tmp_path, rows):
    done = award(write_rows(tmp_path / "a.csv", rows), POOREST)
    done = revised(done, replace(done.corrections, left_out=frozenset({int(done.dataset.applicants[0])})))
    last = ranking_data(done.words)["applicants"][-1]
    assert done.winners() == {1, 2, 3, 4, 5}
    assert (last["row"], last["left_out"], last["verdict"], last["at_deadline"]) == (2, True, "out", "out")
    assert done.words.verdict(0) == "Left out"


def test_hidden_rows_are_questioned_with_the_ranking(tmp_path, rows):
    book = openpyxl.Workbook()
    for line in [list(rows[0]), *(list(row.values()) for row in rows)]:
        book.active.append(line)
    book.active.row_dimensions[3].hidden = True
    book.save(tmp_path / "a.xlsx")
    done = award(tmp_path / "a.xlsx", POOREST)
    (caution,) = cautions(done.decision)
    assert caution.startswith("Open question: ")
    assert "hidden" in caution
    assert caution.endswith("It concerns 1 award.")
    assert conclusion(done.decision) == "4 of 5 awards are settled; 1 depends on an open question."
    assert np.flatnonzero(done.ranking.verdict == Verdict.DEPENDS).tolist() == [1, 5]  # the holder, and the reserve
    assert answered(done, "Yes: keep").decision.is_settled
    after = answered(done, "No: leave out")
    assert (after.winners(), after.decision.is_settled) == ({0, 2, 3, 4, 5}, True)


def test_a_row_that_is_held_back_is_not_called_out_and_keeps_the_last_place_open(tmp_path, rows):
    path = write_rows(tmp_path / "a.csv", rows)
    lines = path.read_text().splitlines()
    lines[1] = lines[1].replace(rows[0]["Faculty"], "Law, Economics")
    path.write_text("\n".join(lines))
    done = award(path, POOREST)
    assert list(done.profile.held_back) == [0]
    assert (done.words.verdict(0), done.words.rests_on(5)) == ("Held back", "An open question")
    assert conclusion(done.decision) == "4 of 5 awards are settled; 1 depends on an open question."
    data = ranking_data(done.words)
    assert (data["applicants"][-1]["held_back"], data["applicants"][-1]["verdict"]) == (True, "incomplete")
    assert [(q["topic"], q["rows"]) for q in data["questions"] if q["could_change_places"]] == [("rows", [2])]
    after = answered(done, "Move the cells back")
    assert (after.winners(), after.decision.is_settled) == ({0, 1, 2, 3, 4}, True)


@pytest.mark.parametrize(("repeated", "settled"), [(0, False), (40, True)])
def test_a_repeated_entry_keeps_the_round_open_only_if_it_contends(tmp_path, rows, repeated, settled):
    done = award(write_rows(tmp_path / "a.csv", [*rows, rows[repeated]]), POOREST)
    assert ranking_data(done.words)["round_settled"] is settled
    assert ("settled" in conclusion(done.decision)) is settled
