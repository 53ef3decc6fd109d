"""Decisions on applicants, and the closing of a round."""

import json
from dataclasses import replace
from decimal import Decimal

import pytest
from msgspec import structs

from eduamvm_core.base.errors import UserError
from eduamvm_core.base.messages import Message
from eduamvm_core.base.rulings import Ruling, RulingKind
from eduamvm_core.cli import main
from eduamvm_core.dataset.finding import NameIndex, applicant_named
from eduamvm_core.reports.applicant_view import ApplicantView
from eduamvm_core.results.history import entry, lines_about
from eduamvm_core.round.actions import open_project, open_round, revise
from eduamvm_core.round.changes import apply, is_quick, moved_to
from eduamvm_core.round.closing import close_round, reopen_round
from eduamvm_core.round.newer_export import update_from
from eduamvm_core.round.outputs import save_project
from eduamvm_core.round.ranking import award_outcome, rank
from eduamvm_core.round.replay import replay
from eduamvm_core.round.ruling import ruling_on
from eduamvm_core.settings.papers import Papers
from eduamvm_core.settings.policy import Fund
from tests.awards.applicants import NEED_AND_MERIT, award, made_up, write_rows
from tests.project.rounds import verifying

DECLINED = Ruling(RulingKind.DECLINED, "Moved abroad")
POLICY = ["--places", "20", "--lower", "Income=0.6", "--higher", "GPA=0.4"]


@pytest.fixture
def complete(tmp_path):
    return write_rows(tmp_path / "a.csv", made_up(60, blanks=0))


def test_a_ruling_fills_nothing_again_and_survives_a_save_and_a_newer_export(tmp_path):
    rows = made_up(60)
    before = award(write_rows(tmp_path / "a.csv", rows)).round
    before = replace(before, outcome=award_outcome(before))
    change = ruling_on(before, 4, DECLINED)
    assert is_quick(before, change)
    now = apply(before, change)
    assert (now.profile is before.profile, now.fills is before.fills, now.outcome) == (True, True, None)

    save_project(now, tmp_path / "p.eduamvm")
    stored = open_project(tmp_path / "p.eduamvm")
    assert stored.rulings == {4: DECLINED}
    assert not replay(stored).differences
    moved = update_from(stored, write_rows(tmp_path / "b.csv", rows[::-1])).round
    assert moved.rulings == {55: DECLINED}
    back = apply(moved, ruling_on(moved, 55, None))
    assert not back.rulings
    assert [str(line) for _, line in lines_about(back.history, back.dataset, 55)] == [
        "Row 6 (007013): Declined. Reason: Moved abroad",
        "Row 57 (007013): “Declined” is taken back.",
    ]
    assert not list(lines_about(back.history, back.dataset, 4))

    gone = update_from(stored, write_rows(tmp_path / "c.csv", rows[5:]))
    assert (gone.needs_a_look, gone.round.rulings) == (True, {})


def test_a_choice_needs_a_reason(complete):
    with pytest.raises(UserError, match="needs a reason"):
        ruling_on(open_round(complete), 0, Ruling(RulingKind.CHOSEN, "  "))


@pytest.mark.parametrize("funds", [(), (Fund("Alumni", 5),)])
def test_a_choice_from_a_fund_that_the_policy_lacks_is_refused(complete, funds):
    now = award(complete, structs.replace(NEED_AND_MERIT, funds=funds)).round
    with pytest.raises(UserError, match="fund"):
        ruling_on(now, 0, Ruling(RulingKind.CHOSEN, "Orphaned", "Rector"))


def test_a_choice_names_its_fund_and_too_many_choices_keep_the_round_open(complete):
    now = award(complete, structs.replace(NEED_AND_MERIT, funds=(Fund("Alumni", 5), Fund("Rector", 1)))).round
    with pytest.raises(UserError, match="Alumni or Rector"):
        ruling_on(now, 0, Ruling(RulingKind.CHOSEN, "Orphaned"))
    choice = Ruling(RulingKind.CHOSEN, "Orphaned", "rector")
    now = apply(now, ruling_on(now, 0, choice))
    assert str(close_round(now, rank(now)).history[-1].details[-1]) == "Row 2 (007001) gets an award from Rector."
    now = apply(now, ruling_on(now, 1, choice))
    with pytest.raises(UserError, match="choices do not fit"):
        close_round(now, rank(now))


def test_an_applicant_is_found_by_identifier_or_name_and_never_guessed(tmp_path):
    first, last = ("Ana", "Budi", "Citra", "Dewi", "Eko", "José"), ("Lim", "Putra", "Sari", "Tan", "Wijaya")
    rows = [{"Name": f"{first[i % 6]} {last[i // 6]}"} | row for i, row in enumerate(made_up(30, blanks=0))]
    rows[9]["Name"] = rows[8]["Name"]
    dataset = open_round(write_rows(tmp_path / "a.csv", rows)).dataset
    assert applicant_named(dataset, "7004") == 1
    assert applicant_named(dataset, "lim, jose") == 5
    for typed, why in ((rows[8]["Name"], "several"), ("Ana", "No applicant"), (" ", "No applicant")):
        with pytest.raises(UserError, match=why):
            applicant_named(dataset, typed)
    assert NameIndex(dataset).holding("TAN jose").nonzero()[0].tolist() == [23]


def test_closing_says_what_is_open(tmp_path):
    done = award(write_rows(tmp_path / "a.csv", made_up()))
    with pytest.raises(UserError, match=r"awards are not settled\. In doubt: 007"):
        close_round(done.round, done.decision)


def test_a_closed_round_refuses_every_change_until_it_is_reopened(complete, tmp_path):
    done, path = award(complete), tmp_path / "p.eduamvm"
    save_project(close_round(done.round, done.decision), path)
    closed, step = open_project(path), Message("Change")
    for change in (
        lambda: revise(closed, step, structs.replace(closed.settings, seed=1)),
        lambda: revise(closed, step, corrections=verifying(closed, {(2, "GPA"): "3"})),
        lambda: ruling_on(closed, 0, DECLINED),
        lambda: update_from(closed, complete),
        lambda: moved_to(closed, done.round, entry(step)),
    ):
        with pytest.raises(UserError, match="was closed on"):
            change()
    assert (rank(closed).ranking.placed == done.ranking.placed).all()
    letter = structs.replace(closed.settings, papers=Papers(number="12/2027"))
    assert revise(closed, step, letter).closed == closed.closed
    assert not replay(closed).differences
    assert len(closed.history[-1].details) == 20

    otherwise = replace(closed, closed=replace(closed.closed, awards=frozenset(sorted(closed.closed.awards)[1:])))
    with pytest.raises(UserError, match="outcome of 1 applicant since"):
        rank(otherwise)
    with pytest.raises(UserError, match="Say why"):
        reopen_round(closed, " ")
    again = reopen_round(closed, "An appeal")
    assert str(again.history[-1].what) == "Reopen the round: An appeal"
    assert apply(again, ruling_on(again, 0, DECLINED)).rulings


def test_the_command_withdraws_closes_and_reopens(complete, tmp_path, capsys):
    def run(*words):
        code, said = main([*map(str, words), "--json"]), capsys.readouterr()
        return said.err if code == 2 else json.loads(said.out)

    project = tmp_path / "p.eduamvm"
    assert "No applicant" in run("awards", complete, *POLICY, "--withdraw", "1")
    assert "two different" in run("awards", complete, *POLICY, "--withdraw", "7001", "--exclude", "007001")
    assert "--project" in run("awards", complete, *POLICY, "--close")
    first = run(
        "awards", complete, *POLICY, "--withdraw", "7001", "--withdraw", "7004", "--close", "--project", project
    )
    assert [(each["row"], each["decision"]) for each in first["decisions"]] == [(2, "declined"), (3, "declined")]
    for words in (["--places", "5"], ["--withdraw", "7007"], ["--seed", "1"], ["--join", complete]):
        assert "was closed on" in run("awards", project, *words)
    assert "was closed on" in run("fill", project, "-o", tmp_path / "f.csv", "--method", "mean")
    assert run("awards", project, "-o", tmp_path / "list.xlsx")["applicants"] == first["applicants"]
    assert run("awards", project, "--reopen", "An appeal", "--take-back", "7001")["closed"] is None
    assert list(open_project(project).rulings) == [1]


def test_the_points_in_an_applicants_view_add_up_by_hand_to_the_listed_score(tmp_path):
    done = award(write_rows(tmp_path / "a.csv", made_up(60)))
    for row in range(60):
        *points, score = (Decimal(line[-1]) for line in ApplicantView(done.round, done.words, row).tables()[0].rows)
        assert sum(points) == score == Decimal(done.words.score(row).split()[0])
