"""A place is called settled only if no guess, tie or second entry can overturn it."""

from hashlib import sha256

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from eduamvm_core.awards.decision import decide
from eduamvm_core.awards.ranking import Verdict
from eduamvm_core.awards.scoring import ScoringRules
from eduamvm_core.awards.verify import first_applicants
from eduamvm_core.reports.award_summary import at_the_deadline, cautions, conclusion
from eduamvm_core.reports.policy import policy_lines
from eduamvm_core.settings.policy import Band, Condition, Criterion, Policy, TieBreak
from tests.awards.applicants import QUICK, award, made_up, write_rows

POOREST = Policy(10, (Criterion("Income", 1, "lower"),))
RENTERS = Policy(5, (Criterion("Housing", points={"Rented": 1, "Owned": 0}),))
WORST = {"Income": 10**9, "GPA": 0, "Test": 0, "Housing": "Owned"}


def having(done, verdict):
    return set(np.flatnonzero(done.ranking.verdict == verdict).tolist())


def on_the_sheet(done):
    asked = first_applicants(done.decision.requests, done.decision.worth_asking)
    return {(request.row, done.table.columns[request.column].name) for request in asked}


def poorest(rows, count):
    return sorted(range(len(rows)), key=lambda i: rows[i]["Income"])[:count]


def redecided(done, policy):
    return decide(done.decision.draws, ScoringRules(done.profile, policy))


@pytest.fixture(scope="module")
def gappy(tmp_path_factory):
    rows = made_up(90)
    for step, name in ((7, "Test"), (9, "Housing"), (13, "Faculty")):
        for row in rows[3::step]:
            row[name] = ""
    everything = Policy(1, tuple(map(Criterion, ("Income", "GPA", "Test"))), (Condition("Housing", among=("Owned",)),))
    return award(write_rows(tmp_path_factory.mktemp("awards") / "a.csv", rows), replace(everything, group_by="Faculty"))


policies = st.builds(
    Policy,
    st.integers(1, 40),
    st.tuples(
        st.builds(Criterion, st.just("Income"), st.sampled_from([0, 1, 60]), st.just("lower")),
        st.sampled_from([Criterion("GPA", 40), Criterion("GPA", bands=(Band(3, 0), Band(None, 20)))]),
        st.builds(Criterion, st.just("Housing"), st.sampled_from([0, 2]), points=st.just({"Rented": 1, "Owned": 0})),
    ),
    st.sampled_from([(), (Condition("GPA", ">=", 2),), (Condition("Test", ">", 65),)]),
    st.sampled_from([None, "Faculty"]),
    tie_breaks=st.sampled_from([(), (TieBreak("Test"),)]),
    scaling=st.sampled_from(["sliding", "saw"]),
)


@given(policies)
def test_nobody_who_is_in_can_be_overturned_by_their_own_blanks(gappy, policy):
    """Each holder's blanks get the worst values, the others' stay as drawn, and every draw is sorted plainly."""
    decision, draws = redecided(gappy, policy), gappy.decision.draws
    everyone, rules = np.arange(len(gappy.table)), decision.rules
    drawn = {j: own.over(everyone) for j, own in draws.columns.items()}
    housing = [level.label for level in gappy.profile.columns[gappy.column("Housing")].reading.levels]
    worst = {gappy.column(name): housing.index(value) if name == "Housing" else value for name, value in WORST.items()}
    for row in np.flatnonzero((decision.ranking.verdict == Verdict.IN) & (decision.ranking.open_cells > 0)):
        values = {j: own.copy() for j, own in drawn.items()}
        for j in (j for j in draws.columns if row in draws.columns[j].rows):
            assert j not in rules.columns or not rules.columns[j].bars
            values[j][row] = worst.get(j, 0)
        scores = sum(rule.points(values[j]) for j, rule in rules.columns.items()).round(9)
        rivals = np.all([rule.passes(values[j]) for j, rule in rules.columns.items()], axis=0)
        if policy.group_by:
            rivals &= values[rules.group_by] == values[rules.group_by][row]
        test = values[gappy.column("Test")] * len(policy.tie_breaks)
        not_behind = (scores > scores[row]) | ((scores == scores[row]) & (test >= test[row]))
        assert ((rivals & not_behind).sum(axis=0) <= policy.places).mean() >= 0.95
        assert decision.ranking.deadline.won[row]


@given(policies)
def test_every_holder_who_is_not_in_for_a_blank_of_their_own_is_on_the_request_sheet(gappy, policy):
    decision = redecided(gappy, policy)
    ranking, asked = decision.ranking, first_applicants(decision.requests, decision.worth_asking)
    open_holders = ranking.placed & (ranking.open_cells > 0) & (ranking.verdict != Verdict.IN)
    assert (open_holders == (ranking.verdict == Verdict.PROVISIONAL)).all()
    assert set(np.flatnonzero(open_holders | (ranking.open_cells > 0) & (ranking.verdict == Verdict.DEPENDS))) <= set(
        asked.rows
    )


@settings(max_examples=25)
@given(policies, st.integers(0, 59), st.sampled_from(["Income", "GPA"]), st.floats(0.01, 0.3))
def test_being_better_on_one_criterion_never_lowers_a_rank(tmp_path_factory, policy, row, name, gain):
    rows, folder = made_up(60, blanks=0), tmp_path_factory.mktemp("better")
    before = award(write_rows(folder / "a.csv", rows), policy)
    rows[row][name] = round(rows[row][name] * (1 - gain), -4) if name == "Income" else min(rows[row][name] + gain, 4)
    after = award(write_rows(folder / "b.csv", rows), policy)
    assert after.ranking.rank[row] <= before.ranking.rank[row]


@given(policies)
def test_among_blanks_nobody_ranks_below_someone_who_is_better_in_nothing(gappy, policy):
    ranking = redecided(gappy, policy).ranking
    values = np.array([gappy.profile.columns[gappy.column(name)].values for name in ("GPA", "Test", "Income")]).T
    housing, faculty = (gappy.profile.columns[gappy.column(name)].values for name in ("Housing", "Faculty"))
    gains = (values[:, None] - values[None, :]) * (1, 1, -1)
    better = (gains > 0).all(axis=2) & (housing[:, None] == housing) & (faculty[:, None] == faculty)
    better &= ranking.score[:, None] != ranking.score
    assert better.any()
    assert (ranking.rank[:, None] < ranking.rank)[better].all()


@settings(max_examples=15)
@given(policies, st.integers(0, 59), st.sampled_from(["Income", "GPA", "Test", "Housing", "Faculty"]))
def test_leaving_a_cell_blank_never_pays_at_the_deadline(tmp_path_factory, policy, row, name):
    rows, folder = made_up(60, blanks=0), tmp_path_factory.mktemp("blank")
    honest = award(write_rows(folder / "a.csv", rows), policy)
    rows[row][name] = ""
    silent = award(write_rows(folder / "b.csv", rows), policy).ranking
    assert silent.deadline.score[row] <= honest.ranking.deadline.score[row]
    assert silent.deadline.won[row] <= honest.ranking.deadline.won[row]
    assert silent.verdict[row] != Verdict.IN or honest.ranking.verdict[row] == Verdict.IN


@pytest.fixture
def below_the_minimum(tmp_path):
    """The three poorest have a GPA under 3, and leave it blank, as all such applicants do."""
    rows = [row | {"GPA": max(row["GPA"], 3 + i % 9 / 10)} for i, row in enumerate(made_up(blanks=0))]
    for i in poorest(rows, 3):
        rows[i]["GPA"] = ""
    policy = replace(POOREST, conditions=(Condition("GPA", ">=", 3),))
    return poorest(rows, 13), award(write_rows(tmp_path / "a.csv", rows), policy)


def test_a_condition_is_never_passed_on_an_estimate(below_the_minimum):
    order, done = below_the_minimum
    assert having(done, Verdict.PROVISIONAL) == set(order[:3])
    assert on_the_sheet(done) == {(row, "GPA") for row in order[:3]}
    assert conclusion(done.decision) == "7 of 10 awards are settled; 3 are provisional."


@pytest.mark.parametrize("rule", ["lowest", "estimate"])
def test_those_who_would_move_up_at_the_deadline_are_not_told_that_they_are_out(below_the_minimum, rule):
    order, done = below_the_minimum
    decision = redecided(done, replace(done.settings.policy, deadline=rule))
    assert set(np.flatnonzero(decision.ranking.deadline.won)) == set(order[3:])
    assert set(decision.ranking.verdict[order[10:]]) == {Verdict.DEPENDS}
    assert at_the_deadline(decision).endswith("3 on the list then lose the award.")


def test_an_estimate_stands_at_the_deadline_only_if_the_policy_says_so(tmp_path):
    done = award(write_rows(tmp_path / "a.csv", made_up()), replace(POOREST, places=30))
    blank, standing = done.ranking.open_cells > 0, redecided(done, replace(done.settings.policy, deadline="estimate"))
    assert not done.ranking.deadline.won[blank].any()
    estimates = done.decision.draws.columns[done.column("Income")].best
    assert estimates[standing.ranking.deadline.won].max() <= np.sort(estimates)[29]
    assert standing.ranking.deadline.won[blank].any()
    assert "keeps its estimate" in list(policy_lines(standing.rules))[-1]


def test_a_blank_that_cannot_cost_the_place_leaves_it_settled(tmp_path):
    rows = made_up(blanks=0)
    first = poorest(rows, 1)[0]
    rows[first]["GPA"] = ""
    done = award(write_rows(tmp_path / "a.csv", rows), Policy(30, (*POOREST.criteria, Criterion("GPA", 0.001))))
    assert (done.ranking.verdict[first], len(done.decision.requests)) == (Verdict.IN, 0)


def test_cells_with_no_estimate_never_win_but_keep_the_last_places_open(tmp_path):
    rows, unfilled = made_up(blanks=0.4), QUICK.with_column("Income", method="leave-blank")
    done = award(write_rows(tmp_path / "a.csv", rows), POOREST, settings=unfilled)
    blank = {i for i, row in enumerate(rows) if row["Income"] == ""}
    assert done.winners() == set(sorted(set(range(120)) - blank, key=lambda i: rows[i]["Income"])[:10])
    assert done.ranking.settled < 10
    assert on_the_sheet(done) == {(row, "Income") for row in blank}


def test_places_that_only_the_incomplete_could_take_are_not_called_settled(tmp_path):
    rows = [row | {"GPA": row["GPA"] if i < 30 else ""} for i, row in enumerate(made_up(blanks=0))]
    policy = replace(POOREST, places=40, conditions=(Condition("GPA", ">=", 1),))
    done = award(write_rows(tmp_path / "a.csv", rows), policy, settings=QUICK.with_column("GPA", method="leave-blank"))
    assert (done.winners(), done.ranking.places) == (set(range(30)), 40)


def test_an_outcome_that_only_row_order_decides_is_tied(tmp_path):
    rows = made_up(blanks=0)
    path, rented = write_rows(tmp_path / "a.csv", rows), [i for i, r in enumerate(rows) if r["Housing"] == "Rented"]
    done = award(path, RENTERS)
    assert (having(done, Verdict.TIED), set(np.flatnonzero(done.ranking.deadline.tied))) == (set(rented),) * 2
    assert done.ranking.chance[rented] == pytest.approx(5 / len(rented))
    assert conclusion(done.decision) == "0 of 5 awards are settled; 5 are tied."
    assert "Add a tie-break, or draw lots" in cautions(done.decision)[0]
    broken = award(path, replace(RENTERS, tie_breaks=(TieBreak("Income", "lower"),)))
    assert having(broken, Verdict.IN) == set(sorted(rented, key=lambda i: rows[i]["Income"])[:5])


@pytest.mark.parametrize("dropped", [None, "Student no"])
def test_a_lot_settles_ties_whatever_the_order_of_the_rows(tmp_path, dropped):
    rows = [{name: cell for name, cell in row.items() if name != dropped} for row in made_up(blanks=0)]

    def winners(rows, lot):
        done = award(write_rows(tmp_path / "a.csv", rows), replace(RENTERS, lot=lot))
        assert done.ranking.settled == 5
        return {tuple(rows[i].values()) for i in done.winners()}

    assert winners(rows, 4711) == winners(rows[::-1], 4711) != winners(rows, 4712)


def test_a_lot_can_be_checked_by_hand(tmp_path):
    rows = made_up(blanks=0)
    done = award(write_rows(tmp_path / "a.csv", rows), replace(RENTERS, lot=8))
    tickets = {i: sha256(f"8:{row['Student no']}".encode()).hexdigest() for i, row in enumerate(rows)}
    rented = [i for i, row in enumerate(rows) if row["Housing"] == "Rented"]
    assert done.winners() == set(sorted(rented, key=tickets.get)[-5:])
