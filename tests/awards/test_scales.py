import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from eduamvm_core.awards.scoring import ScoringRules, weight_shares
from eduamvm_core.base.errors import UserError
from eduamvm_core.reports.policy import policy_lines
from eduamvm_core.round.actions import open_round
from eduamvm_core.settings import Kind
from eduamvm_core.settings.policy import Criterion, Policy
from tests.awards.applicants import NEED_AND_MERIT, QUICK, award, made_up, write_rows


def rules_for(folder, values, better="higher", name="Amount", scaling="sliding", **ends):
    rows = [{"Code": f"A{1000 + i}", name: value} for i, value in enumerate(values)]
    accepting = QUICK.with_column(name, kind=Kind.NUMBER, suspects="accept") if name == "Amount" else QUICK
    profile = open_round(write_rows(folder / "a.csv", rows), accepting).profile
    return ScoringRules(profile, Policy(1, (Criterion(name, 1, better, **ends),), scaling=scaling))


def ends_of(rules, place=0):
    criterion = rules.policy_in_use.criteria[place]
    return criterion.floor, criterion.cap


def points(rules, *values):
    return rules.columns[1].points(np.array(values, float)).tolist()


def test_the_poorest_of_a_thousand_win(tmp_path):
    rows = [row | {"Income": 500 + 7 * ((i * 37) % 1000)} for i, row in enumerate(made_up(1000, blanks=0))]
    done = award(write_rows(tmp_path / "a.csv", rows), Policy(10, (Criterion("Income", 1, "lower"),)))
    assert sorted(rows[i]["Income"] for i in done.winners()) == list(range(500, 570, 7))
    assert done.ranking.settled == 10


@pytest.mark.parametrize(
    ("values", "ends"),
    [
        (range(830_000, 7_400_000, 90_000), (0, 10_000_000)),
        ([*range(830, 4400, 50), 900_000], (0, 5000)),
        ([-1500] * 9 + [*range(0, 48_000, 500)], (-2000, 50_000)),
        (range(910, 1480, 7), (500, 1500)),
        (range(-90, -10), (-100, 0)),
        ([0] * 200 + [3, 4], (0, 5)),
        ([0] * 9, (0, 1)),
    ],
)
def test_default_ends_are_round_and_ignore_an_extreme_value(tmp_path, values, ends):
    assert ends_of(rules_for(tmp_path, values)) == ends


def test_a_column_with_a_scale_of_its_own_keeps_it_whoever_answers(tmp_path):
    marks = np.round(np.linspace(2.1, 3.9, 60), 2)
    assert {ends_of(rules_for(tmp_path, some, name="GPA")) for some in (marks, marks[30:], marks[:30])} == {(0, 4)}


@given(
    st.lists(st.integers(0, 10**4), min_size=2, max_size=30, unique=True),
    st.sampled_from(["higher", "lower"]),
    st.sampled_from(["sliding", "saw"]),
)
def test_by_default_a_better_value_always_scores_higher(tmp_path_factory, values, better, scaling):
    rules = rules_for(tmp_path_factory.mktemp("scale"), values, better, scaling=scaling)
    steps = np.diff(points(rules, *sorted(values), 2 * 10**4, 3 * 10**4))
    assert (steps > 0).all() if better == "higher" else (steps < 0).all()


def test_a_stated_floor_and_cap_clip(tmp_path):
    assert points(rules_for(tmp_path, range(50), floor=10, cap=30), 0, 10, 15, 30, 49) == [0, 0, 0.25, 1, 1]


def test_one_answer_moves_nobody_elses_score_and_many_have_their_say(tmp_path):
    rows = [row | {"Income": "" if i % 10 == 5 else 1000 + 33 * i} for i, row in enumerate(made_up(blanks=0))]
    path, answers = write_rows(tmp_path / "a.csv", rows), [((i + 2, "Income"), "9000") for i in range(5, 120, 10)]
    before, one, many = (award(path, verified=dict(answers[:count])) for count in (0, 3, 12))
    assert [ends_of(done.decision.rules) for done in (before, one, many)] == [(0, 5000), (0, 5000), (0, 10_000)]
    complete = before.ranking.open_cells == 0
    assert (one.ranking.score[complete] == before.ranking.score[complete]).all()


def test_a_default_scale_follows_a_correction_of_its_column(tmp_path):
    rows = [row | {"Mark": round(row["GPA"] * (100 if i < 12 else 1), 2)} for i, row in enumerate(made_up(blanks=0))]
    path, settings = write_rows(tmp_path / "a.csv", rows), QUICK.with_column("Mark", suspects="accept")
    before = award(path, Policy(5, (Criterion("Mark"),)), settings=settings)
    corrections = {(i + 2, "Mark"): str(rows[i]["GPA"]) for i in range(12)}
    after = award(path, before.decision.rules.policy, corrections, settings)
    assert ends_of(before.decision.rules)[1] > 100 > 4 >= ends_of(after.decision.rules)[1]


def test_saw_is_the_value_over_the_best_and_the_best_over_the_value(tmp_path):
    rows = made_up(blanks=0)
    done = award(write_rows(tmp_path / "a.csv", rows), replace(NEED_AND_MERIT, scaling="saw"))
    income, gpa = (np.array([row[name] for row in rows]) for name in ("Income", "GPA"))
    assert done.ranking.score == pytest.approx(60 * income.min() / income + 40 * gpa / gpa.max())
    assert "Simple additive weighting (SAW)" in policy_lines(done.decision.rules)


def test_saw_says_what_it_does_with_a_cost_of_zero(tmp_path):
    rules = rules_for(tmp_path, [0, 200, 400, 800], "lower", scaling="saw")
    assert points(rules, 0, 200, 400) == [1.01, 1, 0.5]
    assert any("0 scores just above 200" in line for line in policy_lines(rules))


def test_saw_refuses_negative_values_unless_a_floor_lifts_them(tmp_path):
    with pytest.raises(UserError, match="some below 0"):
        rules_for(tmp_path, [-1500, 200, 400], "lower", scaling="saw")
    assert points(rules_for(tmp_path, [-1500, 200, 400], "lower", scaling="saw", floor=100), -1500, 400) == [1, 0.25]


def test_points_count_in_the_shares_of_the_weights_by_their_spread():
    housing = Criterion("Housing", 2, points={"Rented": 15, "Owned": 5})
    assert weight_shares(Policy(1, (Criterion("GPA", 60), housing))) == [0.75, 0.25]
