import dataclasses

import numpy as np
import pytest
from msgspec.structs import replace

from eduamvm_core.awards.verify import first_applicants, is_pressing
from eduamvm_core.settings.policy import Band, Condition, Criterion, Policy
from tests.awards.applicants import NEED_AND_MERIT, award, made_up, write_rows


def entering(path, done, row, column, value):
    return award(path, done.decision.rules.policy, {(row + 2, column): str(value)}).ranking


def one_blank(tmp_path, policy, column, **cells):
    """The applicant in the last award loses a cell, so its value must matter."""
    rows = made_up(blanks=0)
    row = int(award(write_rows(tmp_path / "a.csv", rows), policy).ranking.order[policy.places - 1])
    rows[row] |= {column: "", **cells}
    path = write_rows(tmp_path / "a.csv", rows)
    done = award(path, policy)
    return path, done, row, done.decision.requests[0]


@pytest.mark.parametrize(("column", "step", "word"), [("Income", 10_000, "at most"), ("GPA", -0.01, "at least")])
def test_a_value_on_either_side_of_the_tipping_value_decides_the_place(tmp_path, column, step, word):
    path, done, row, request = one_blank(tmp_path, NEED_AND_MERIT, column)
    last = next(end for end in request.tipping.spans[0] if np.isfinite(end))
    shown = done.profile.columns[request.column].reading.show(last)
    assert done.words.what_it_decides(request) == f"Gets an award if {column} is {word} {shown}"
    assert 0 <= (request.tipping.value - last) / step <= 1
    assert entering(path, done, row, column, last).chance[row] == 1
    assert entering(path, done, row, column, round(last + step, 2)).chance[row] == 0


def test_among_other_blanks_the_tipping_value_makes_a_place_likelier_than_not(tmp_path):
    path = write_rows(tmp_path / "a.csv", made_up())
    done = award(path)
    requests = [r for r in done.decision.requests if r.column == done.column("Income") and r.tipping.value]
    assert done.words.what_it_decides(requests[0]).startswith("Likely gets an award if Income is at most")
    for request in requests[:4]:
        below, above = (round(request.tipping.value * factor) for factor in (0.9, 1.1))
        assert entering(path, done, request.row, "Income", below).chance[request.row] > 0.5
        assert entering(path, done, request.row, "Income", above).chance[request.row] < 0.5


@pytest.mark.parametrize(("test", "least"), [(">=", 3.0), (">", 3.01)])
def test_a_condition_is_a_tipping_value_too(tmp_path, test, least):
    policy = Policy(20, (Criterion("Income", 1, "lower"),), (Condition("GPA", test, 3.0),))
    path, done, row, request = one_blank(tmp_path, policy, "GPA", Income=900_000, Test=68)
    assert (request.tipping.value, request.tipping.spans) == (3, ((least, np.inf),))
    assert entering(path, done, row, "GPA", least).placed[row]
    assert not entering(path, done, row, "GPA", round(least - 0.01, 2)).placed[row]


def test_bands_can_win_in_the_middle(tmp_path):
    bands = Criterion("Dependants", bands=(Band(1, 0), Band(4, 100), Band(None, 0)))
    policy = Policy(20, (bands, Criterion("GPA", 10)))
    _, done, _, request = one_blank(tmp_path, policy, "Dependants", GPA=3.9, Income=4_000_000)
    assert done.words.what_it_decides(request) == "Gets an award if Dependants is from 2 to 4"


def test_for_a_category_the_winning_answers_are_named(tmp_path):
    policy = Policy(20, (Criterion("Housing", points={"Rented": 100, "Owned": 0}), Criterion("GPA", 10)))
    _, done, _, request = one_blank(tmp_path, policy, "Housing", GPA=3.9)
    assert done.words.what_it_decides(request) == "Gets an award if Housing is Rented"
    assert request.tipping.value is None


def test_a_value_that_can_only_tie_is_not_said_to_win(tmp_path):
    policy = Policy(20, (Criterion("Housing", points={"Rented": 1, "Owned": 0}),))
    _, done, _, request = one_blank(tmp_path, policy, "Housing")
    assert done.words.what_it_decides(request) == "At best ties for the last award, if Housing is Rented"


def hiding(rows, who):
    """The rows with the incomes of a third hidden, or with every GPA under 3 hidden."""
    order = np.argsort([row["Income"] for row in rows])
    third = {"poorest": order[: len(rows) // 3], "richest": order[-len(rows) // 3 :]}.get(who, ())
    rows = [row | {"Income": ""} if i in third and i % 4 else row for i, row in enumerate(rows)]
    return [row | {"GPA": ""} if who == "ineligible" and row["GPA"] < 3 else row for row in rows]


@pytest.mark.parametrize("who", ["poorest", "richest", "ineligible"])
def test_answering_every_request_gives_the_true_winners_within_three_rounds(tmp_path, who):
    rows = made_up(240, blanks=0)
    policy = replace(NEED_AND_MERIT, conditions=(Condition("GPA", ">=", 3),), lot=1)
    truth = award(write_rows(tmp_path / "a.csv", rows), policy)
    path, names, answers = write_rows(tmp_path / "b.csv", hiding(rows, who)), list(rows[0]), {}
    done = first = award(path, policy := truth.decision.rules.policy_in_use)
    for _ in range(3):
        asked = first_applicants(done.decision.requests, done.decision.worth_asking)
        answers |= {(r.row + 2, names[r.column]): str(rows[r.row][names[r.column]]) for r in asked}
        done = award(path, policy, answers)
    assert not done.decision.requests
    assert (done.winners(), done.ranking.settled) == (truth.winners(), 20)
    assert len(answers) < np.count_nonzero(first.ranking.open_cells)


def test_long_shots_wait_for_the_first_answers_and_are_then_asked(tmp_path):
    decision = award(write_rows(tmp_path / "a.csv", made_up())).decision
    assert decision.worth_asking == decision.pressing < decision.requests.applicants
    later = dataclasses.replace(decision, draws=dataclasses.replace(decision.draws, answered=decision.pressing))
    assert later.worth_asking == decision.requests.applicants


def test_verifying_a_fifth_from_the_top_halves_the_wrong_awards(tmp_path):
    before = after = 0
    for seed in range(3):
        rows = made_up(400, 0, seed)
        truth = award(write_rows(tmp_path / "a.csv", rows), replace(NEED_AND_MERIT, places=40))
        path, policy = write_rows(tmp_path / "b.csv", made_up(400, 0.3, seed)), truth.decision.rules.policy_in_use
        done = award(path, policy)
        estimated = [r for r in done.decision.requests if not done.ranking.incomplete[r.row]]
        usefulness = [r.usefulness for r in estimated if is_pressing(done.ranking.verdict[r.row])]
        assert usefulness == sorted(usefulness, reverse=True)
        asked, names = first_applicants(done.decision.requests, (done.ranking.open_cells > 0).sum() // 5), list(rows[0])
        answers = {(r.row + 2, names[r.column]): str(rows[r.row][names[r.column]]) for r in asked}
        before += len(done.winners() - truth.winners())
        after += len(award(path, policy, answers).winners() - truth.winners())
    assert after <= before / 2
