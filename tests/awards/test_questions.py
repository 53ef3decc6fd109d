"""A questioned cell wins nothing, and the round is not settled while its question could change a place."""

import numpy as np
import pytest

from eduamvm_core.awards.ranking import Verdict
from eduamvm_core.cli.awards_json import ranking_data
from eduamvm_core.reports.award_summary import cautions, conclusion
from eduamvm_core.reports.policy import policy_lines
from eduamvm_core.settings import Settings
from eduamvm_core.settings.policy import Condition, Criterion, Policy
from tests.awards.applicants import QUICK, answered, award, made_up, write_rows

POOREST = Policy(5, (Criterion("Income", 1, "lower"),))


@pytest.fixture
def rows():
    """The poorest first."""
    return sorted(made_up(blanks=0), key=lambda row: row["Income"])


def test_a_slip_of_units_is_questioned_before_it_wins(tmp_path, rows):
    rows[60]["Income"] = 2.5
    done = award(write_rows(tmp_path / "a.csv", rows), POOREST)
    (request,) = ranking_data(done.words)["verify"]
    assert (request["row"], request["proposed"], done.winners()) == (62, 2_500_000, {0, 1, 2, 3, 4})
    assert conclusion(done.decision) == "Every award is given, but 1 open question could change who gets one."
    assert answered(done, "Take the likely").decision.is_settled
    assert 60 in answered(done, "It is correct").winners()


@pytest.mark.parametrize(("typed", "wins"), [(275, False), (399, True)])
def test_a_mark_without_its_point_is_asked_for_whichever_way_it_would_go(tmp_path, rows, typed, wins):
    rows[7]["GPA"] = typed
    done = award(write_rows(tmp_path / "a.csv", rows), Policy(5, (Criterion("GPA"),), (Condition("GPA", ">=", 3),)))
    (request,) = ranking_data(done.words)["verify"]
    assert (request["row"], request["proposed"], 7 in done.winners()) == (9, typed / 100, False)
    assert not done.decision.is_settled
    assert (7 in answered(done, "Take the likely").winners()) is wins


def test_a_question_on_a_column_outside_the_policy_leaves_the_round_settled(tmp_path, rows):
    rows[0]["GPA"] = 275
    done = award(write_rows(tmp_path / "a.csv", rows), POOREST)
    data = ranking_data(done.words)
    assert (data["round_settled"], cautions(done.decision)) == (True, [])
    assert [q["could_change_places"] for q in data["questions"] if q["column"] == "GPA"] == [False]


def test_those_who_write_that_they_have_no_income_win(tmp_path, rows):
    for row in rows[50:55]:
        row["Income"] = "Tidak berpenghasilan"
    done = award(write_rows(tmp_path / "a.csv", rows), POOREST)
    assert (done.winners(), done.decision.is_settled) == (set(range(50, 55)), True)


@pytest.mark.parametrize(
    ("answers", "criterion"),
    [
        ((1, 2, 3), Criterion("Resits", 5, "lower")),
        (("Algebra", "Physics"), Criterion("Resits", points={"None": 5, "Algebra": 1, "Physics": 0})),
    ],
)
def test_nobody_is_in_who_would_lose_to_blanks_that_mean_none(tmp_path, rows, answers, criterion):
    random = np.random.default_rng(0)
    for i, row in enumerate(rows):
        row["Resits"] = answers[i // 3 % len(answers)] if i < 2 or random.random() < 0.25 else ""
    policy = Policy(10, (criterion, *POOREST.criteria))
    done = award(write_rows(tmp_path / "a.csv", rows), policy, settings=Settings())
    assert done.profile.columns[done.column("Resits")].waits
    assert not done.decision.is_settled
    assert all(rows[row]["Resits"] for row in done.winners())

    after = answered(done, "None")
    assert set(np.flatnonzero(done.ranking.verdict == Verdict.IN).tolist()) <= after.winners()
    assert after.winners() == set([i for i, row in enumerate(rows) if not row["Resits"]][:10])
    assert after.decision.is_settled


def test_a_short_name_is_shown_and_may_be_used_but_json_keeps_the_heading(tmp_path):
    path = write_rows(tmp_path / "a.csv", made_up())
    settings = QUICK.with_column("Income", short_name="Means")
    done = award(path, Policy(20, (Criterion("Means", 1, "lower"),)), settings=settings)
    request = done.decision.requests[0]
    words = [done.words.rests_on(request.row), done.words.points(0), done.words.what_it_decides(request)]
    for text in [*words, list(policy_lines(done.decision.rules))[1]]:
        assert ("Means" in text, "Income" in text) == (True, False)
    assert ranking_data(done.words)["verify"][0]["column"] == "Income"
