import numpy as np
import pytest
from msgspec.structs import replace

from eduamvm_core.awards.verify import first_applicants
from eduamvm_core.settings.policy import Band, Condition, Criterion, Policy
from tests.awards.applicants import NEED_AND_MERIT, award, made_up, write_rows


def entering(path, done, row, column, value):
    return award(path, done.decision.rules.policy, {(row + 2, column): str(value)}).ranking


def one_blank(tmp_path, policy, column, **cells):
    """The applicant in the last place loses a cell, so its value must matter."""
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
    assert done.words.what_it_decides(request) == f"Gets a place if {column} is {word} {shown}"
    assert 0 <= (request.tipping.value - last) / step <= 1
    assert entering(path, done, row, column, last).chance[row] == 1
    assert entering(path, done, row, column, round(last + step, 2)).chance[row] == 0


def test_among_other_blanks_the_tipping_value_makes_a_place_likelier_than_not(tmp_path):
    path = write_rows(tmp_path / "a.csv", made_up())
    done = award(path)
    requests = [r for r in done.decision.requests if r.column == done.column("Income") and r.tipping.value]
    assert done.words.what_it_decides(requests[0]).startswith("Likely gets a place if Income is at most")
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
    _, done, _, request = one_blank(tmp_path, policy, "Dependants", Income=4_000_000)
    assert done.words.what_it_decides(request) == "Gets a place if Dependants is from 2 to 4"


def test_for_a_category_the_winning_answers_are_named(tmp_path):
    policy = Policy(20, (Criterion("Housing", points={"Rented": 100, "Owned": 0}), Criterion("GPA", 10)))
    _, done, _, request = one_blank(tmp_path, policy, "Housing")
    assert done.words.what_it_decides(request) == "Gets a place if Housing is Rented"
    assert request.tipping.value is None


def test_verifying_a_fifth_from_the_top_halves_the_wrong_awards(tmp_path):
    before = after = 0
    for seed in range(3):
        rows = made_up(400, 0, seed)
        truth = award(write_rows(tmp_path / "a.csv", rows), replace(NEED_AND_MERIT, places=40))
        path, policy = write_rows(tmp_path / "b.csv", made_up(400, 0.3, seed)), truth.decision.rules.policy
        done = award(path, policy)
        usefulness = [request.usefulness for request in done.decision.requests]
        assert usefulness == sorted(usefulness, reverse=True)
        asked, names = first_applicants(done.decision.requests, (done.ranking.open_cells > 0).sum() // 5), list(rows[0])
        answers = {(r.row + 2, names[r.column]): str(rows[r.row][names[r.column]]) for r in asked}
        before += len(done.winners() - truth.winners())
        after += len(award(path, policy, answers).winners() - truth.winners())
    assert after <= before / 2
