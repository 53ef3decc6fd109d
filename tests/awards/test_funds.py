"""Funds in order, money, priority groups, shares and rulings."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from eduamvm_core.awards.award_list import fund_lists
from eduamvm_core.awards.columns import typed_money
from eduamvm_core.awards.decision import decide
from eduamvm_core.awards.lot import tickets
from eduamvm_core.awards.ranking import Verdict
from eduamvm_core.awards.scoring import ScoringRules
from eduamvm_core.awards.sharing import in_proportion, number_of_awards
from eduamvm_core.base.errors import UserError
from eduamvm_core.base.rulings import Ruling, RulingKind
from eduamvm_core.reports.award_summary import at_the_deadline, cautions, conclusion
from eduamvm_core.round.ranking import award_outcome, in_words
from eduamvm_core.settings import Settings
from eduamvm_core.settings.policy import Condition, Criterion, Fund, Policy
from eduamvm_core.settings.renaming import with_headings
from tests.awards.applicants import NEED_AND_MERIT, award, made_up, write_rows

RENTS, LAW, ABLE = (
    Condition("Housing", among=("Rented",)),
    Condition("Faculty", among=("Law",)),
    Condition("Test", ">", 70),
)
EVERY_COLUMN = replace(NEED_AND_MERIT, conditions=(RENTS, LAW, ABLE))
DECLINED, CHOSEN = Ruling(RulingKind.DECLINED), Ruling(RulingKind.CHOSEN, "Orphaned")


@pytest.fixture(scope="module")
def complete(tmp_path_factory):
    return award(write_rows(tmp_path_factory.mktemp("funds") / "a.csv", made_up(60, blanks=0)), EVERY_COLUMN)


@pytest.fixture(scope="module")
def gappy(tmp_path_factory):
    rows = made_up(60, blanks=0.12)
    for step, name in ((11, "Test"), (13, "Housing"), (17, "Faculty")):
        for row in rows[3::step]:
            row[name] = ""
    return award(write_rows(tmp_path_factory.mktemp("funds") / "a.csv", rows), EVERY_COLUMN)


def under(done, policy, rulings=None):
    return decide(done.decision.draws, ScoringRules(done.profile, policy), rulings=rulings)


def with_funds(funds, **more):
    funds = tuple(Fund(f"Fund {f}", places, 100.0, None, own) for f, (places, own) in enumerate(funds))
    return replace(NEED_AND_MERIT, funds=funds, **more)


policies = st.builds(
    with_funds,
    st.lists(st.tuples(st.integers(1, 9), st.sampled_from([(), (RENTS,), (LAW,), (ABLE,)])), min_size=1, max_size=3),
    priority=st.sampled_from([(), (RENTS,), (LAW, ABLE)]),
    several_awards=st.booleans(),
    lot=st.just(1),
    group_by=st.sampled_from([None, None, "Faculty"]),
)


def plainly(done, decision, values):
    """Who gets each fund's awards in each draw, by sorting and going down the list: (funds, rows, draws)."""
    policy, rules = decision.rules.policy, decision.rules

    def meets(condition):
        own = values[j := done.column(condition.column)]
        labels = [level.label for level in done.profile.columns[j].reading.levels]
        return own == labels.index(condition.among[0]) if condition.among else own > condition.value

    scores = sum(rule.points(values[j]) for j, rule in rules.columns.items())
    lots = np.broadcast_to(tickets(policy.lot, decision.draws.lot_columns)[:, None], scores.shape)
    order = np.lexsort([-lots, -scores.round(9), *(~meets(own) for own in policy.priority[::-1])], axis=0)
    groups = values[rules.group_by] if policy.group_by else np.zeros(scores.shape)
    wins = np.zeros((len(policy.funds), *scores.shape), bool)
    for f, fund in enumerate(policy.funds):
        free = np.all([~wins.any(axis=0) | policy.several_awards, *map(meets, fund.conditions)], axis=0)
        free[list(decision.rulings)] = False
        for group in range(len(rules.groups)):
            queue, won = np.take_along_axis(free & (groups == group), order, 0), np.zeros(scores.shape, bool)
            np.put_along_axis(won, order, queue & (queue.cumsum(axis=0) <= fund.places), 0)
            wins[f] |= won
    return wins


def drawn(done):
    return {j: own.over(np.arange(len(done.table))) for j, own in done.decision.draws.columns.items()}


@settings(max_examples=25)
@given(policies, st.sets(st.integers(0, 59), max_size=6))
def test_complete_applicants_get_what_going_down_the_list_gives_them(complete, policy, gone):
    decision = under(complete, policy, dict.fromkeys(gone, DECLINED))
    wins = plainly(complete, decision, {j: own[:, :1] for j, own in drawn(complete).items()})[:, :, 0]
    assert [set(own.winners) for own in fund_lists(decision)] == [set(np.flatnonzero(own)) for own in wins]
    assert decision.is_settled
    assert not decision.requests
    assert (decision.ranking.chance == wins.any(axis=0)).all()
    assert (decision.ranking.score == complete.ranking.score).all()


@settings(max_examples=20)
@given(policies)
def test_across_funds_the_chances_are_true_and_no_own_blank_overturns_an_in(gappy, policy):
    decision, values = under(gappy, policy), drawn(gappy)
    ranking, wins = decision.ranking, plainly(gappy, decision, values)
    for fund, own in zip(ranking.funds, wins, strict=True):
        assert fund.chance == pytest.approx(own.mean(axis=1), abs=0.02)
    blank = {j: own.place >= 0 for j, own in decision.draws.columns.items()}
    worst = {"Income": 1e9, "GPA": 0, "Test": 0, "Housing": "Owned", "Faculty": "Arts"}
    for row in np.flatnonzero((ranking.verdict == Verdict.IN) & (ranking.open_cells > 0)):
        changed = {j: own.copy() for j, own in values.items()}
        for name, value in worst.items():
            if blank[j := gappy.column(name)][row]:
                labels = [level.label for level in gappy.profile.columns[j].reading.levels]
                changed[j][row] = labels.index(value) if labels else value
        held = [fund.placed[row] for fund in ranking.funds]
        assert (plainly(gappy, decision, changed)[held, row].mean(axis=1) >= 0.95).all()
    for fund, own in zip(policy.funds, ranking.funds, strict=True):
        for condition in fund.conditions:
            assert not (blank[gappy.column(condition.column)] & (own.deadline.won | (own.verdict == Verdict.IN))).any()
    assert set(np.flatnonzero(ranking.verdict == Verdict.PROVISIONAL)) <= set(decision.requests.rows)
    assert decision.is_settled or decision.requests
    if not policy.several_awards:
        assert np.sum([own.placed for own in ranking.funds], axis=0).max() == 1
        assert np.sum([own.deadline.won for own in ranking.funds], axis=0).max() == 1


def test_a_tie_for_one_fund_leaves_open_what_follows_from_it_in_the_next(tmp_path):
    rows = [row | {"Test": 60 + i % 20} for i, row in enumerate(made_up(30, blanks=0))]
    for row, test, housing in zip(rows, (81, 81, 80), ("Rented", "Owned", "Rented"), strict=False):
        row |= {"Test": test, "Housing": housing}
    policy = replace(with_funds([(1, ()), (1, (RENTS,))]), criteria=(Criterion("Test", floor=0, cap=100),))
    done = award(write_rows(tmp_path / "a.csv", rows), policy)
    assert done.ranking.verdict[:3].tolist() == [Verdict.TIED, Verdict.TIED, Verdict.DEPENDS]
    assert done.ranking.chance[:3].tolist() == [1, 0.5, 0.5]
    assert under(done, replace(policy, lot=7)).is_settled
    assert under(done, policy, {1: Ruling(RulingKind.CHOSEN, "Interview", "Fund 0")}).is_settled


def test_the_first_reserve_moves_up_when_a_winner_declines(complete):
    (before,) = fund_lists(under(complete, NEED_AND_MERIT))
    decision = under(complete, NEED_AND_MERIT, {int(before.winners[3]): DECLINED})
    (after,) = fund_lists(decision)
    assert after.winners.tolist() == [*np.delete(before.winners, 3), before.reserves[0]]
    assert after.reserves.tolist() == before.reserves[1:].tolist()
    assert in_words(complete.round, decision).verdict(int(before.winners[3])) == "Declined"


def test_a_ruling_changes_no_score_and_nobody_who_has_one_is_asked(gappy):
    before = under(gappy, NEED_AND_MERIT)
    after = under(gappy, NEED_AND_MERIT, dict.fromkeys(asked := before.requests.rows[:4].tolist(), DECLINED))
    assert (after.ranking.score == before.ranking.score).all()
    assert set(asked).isdisjoint(after.requests.rows)
    assert (np.diff(after.ranking.score[fund_lists(after)[0].reserves]) <= 0).all()


def test_the_committees_choice_takes_one_of_its_funds_awards(complete):
    policy = with_funds([(2, ()), (3, ())])
    first, second = fund_lists(under(complete, policy))
    last, others = int(second.reserves[-1]), second.reserves[:3].tolist()
    decision = under(complete, policy, {last: Ruling(RulingKind.CHOSEN, "Hardship", "Fund 1")})
    assert [own.winners.tolist() for own in fund_lists(decision)] == [[*first.winners], [*second.winners[:2], last]]
    assert decision.is_settled
    assert not under(complete, policy, {last: Ruling(RulingKind.CHOSEN, "Hardship", "Renamed")}).is_settled
    too_many = under(complete, policy, dict.fromkeys(others, Ruling(RulingKind.CHOSEN, "Hardship", "Fund 0")))
    assert not too_many.is_settled
    assert "1 applicant more than" in cautions(too_many)[0]


def test_a_budget_pays_for_whole_awards():
    assert number_of_awards(Fund("", None, 0.1, 0.3)) == 3
    assert number_of_awards(Fund("", None, 2500, 9999)) == 3
    assert number_of_awards(Fund("", 2, 2500, 9999)) == 2
    for amount in (None, 10_000):
        with pytest.raises(UserError):
            number_of_awards(Fund("", None, amount, 9999))


@pytest.mark.parametrize("text", ["2500", "2,500", "2.500", "$2,500.00", "Rp 2.500", "2,5rb", "2.500,00"])
def test_money_is_read_as_people_write_it(text):
    assert typed_money(text) == 2500


@pytest.mark.parametrize("text", ["1,250 jt", "Rp 1.250jt", "1500.000", "0.125", "10%", "12 months"])
def test_money_that_may_be_misread_is_refused(text):
    with pytest.raises(UserError):
        typed_money(text)


def test_a_common_budget_limits_a_fund_with_its_own_number_and_a_larger_sum_is_noted(complete):
    policy = replace(NEED_AND_MERIT, amount=1000, budget=3000, funds=(Fund("A", 8),))
    alone = under(complete, policy)
    assert ([fund.total for fund in fund_lists(alone)], cautions(alone)) == ([3000], [])
    (note,) = cautions(under(complete, replace(policy, funds=(Fund("A", 8), Fund("B", 2)))))
    assert note.startswith("The awards come to 5,000. The common budget of 3,000 holds for each fund")


def test_too_many_choices_leave_no_award_spare(complete):
    decision = under(complete, replace(NEED_AND_MERIT, places=1), {0: CHOSEN, 1: CHOSEN})
    assert cautions(decision) == ["The committee has chosen 1 applicant more than there are awards for."]


def test_a_choice_whose_group_is_not_known_settles_nothing(tmp_path):
    rows, policy = made_up(60, blanks=0), replace(NEED_AND_MERIT, places=2, group_by="Faculty")
    rows[0]["Faculty"] = ""
    done = award(write_rows(tmp_path / "a.csv", rows), policy)
    decision = under(done, policy, {0: CHOSEN})
    assert not decision.is_settled
    assert any(note.startswith("Faculty is not known for 1 applicant") for note in cautions(decision))
    assert under(done, policy, {0: DECLINED, 1: CHOSEN}).is_settled


def test_a_tie_in_an_earlier_fund_is_not_called_missing_data(tmp_path):
    rows = made_up(30, blanks=0)
    for i, row in enumerate(rows):
        row["GPA"] = 3.9 - max(i, 1) / 20
    policy = Policy(criteria=(Criterion("GPA"),), funds=(Fund("A", 1), Fund("B", 2)))
    assert conclusion(award(write_rows(tmp_path / "a.csv", rows), policy).decision).endswith("1 depends on a tie.")


@given(st.integers(0, 500), st.lists(st.integers(1, 300), min_size=1, max_size=8))
def test_shares_add_up_and_are_within_one_of_the_proportion(number, sizes):
    shares = in_proportion(number, np.array(sizes), list(map(str, range(len(sizes)))))
    assert shares.sum() == number
    assert (np.abs(shares - number * np.array(sizes) / sum(sizes)) < 1).all()


def test_a_budget_is_shared_among_groups_after_those_with_their_own_number(complete):
    policy = replace(NEED_AND_MERIT, places=0, amount=10, budget=105, group_by="Faculty", group_places={"Law": 6})
    rules = ScoringRules(complete.profile, policy)
    assert dict(zip(rules.groups, rules.places, strict=True)) == {"Arts": 2, "Law": 6, "Science": 2}


def test_a_reworded_heading_is_carried_into_funds_and_priority_groups():
    old = Settings(policy=Policy(funds=(Fund("A", conditions=(RENTS,)),), priority=(RENTS,)))
    assert with_headings(old, {"Housing": "Home"}).policy.columns == {"Home"}


@pytest.mark.parametrize("seed", range(3))
def test_answering_every_request_ends_with_the_true_winners_of_every_fund(tmp_path, seed):
    criteria = Criterion("Income", 60, "lower", 0, 8e6), Criterion("GPA", 40, "higher", 2, 4)
    policy = replace(with_funds([(4, (ABLE,)), (3, (LAW,)), (6, ())]), criteria=criteria, lot=1)
    truth, rows = made_up(60, blanks=0, seed=seed), made_up(60, seed=seed)
    for row in rows[4::6]:
        row["Test"] = ""
    path, answers = write_rows(tmp_path / "a.csv", rows), {}
    while (done := award(path, policy, answers)).decision.requests:
        for request in done.decision.requests:
            name = done.table.columns[request.column].name
            answers[request.row + 2, name] = str(truth[request.row][name])
    true = award(write_rows(tmp_path / "b.csv", truth), policy)
    assert [set(own.winners) for own in fund_lists(done.decision)] == [
        set(own.winners) for own in fund_lists(true.decision)
    ]
    assert done.decision.is_settled


def test_whoever_holds_a_funds_award_on_an_estimate_moves_to_the_next_at_the_deadline(tmp_path):
    rows = made_up(60, blanks=0)
    best = max(range(60), key=lambda i: rows[i]["GPA"])
    rows[best]["Test"] = ""
    policy = replace(with_funds([(2, (Condition("Test", ">", 50),)), (3, ())]), criteria=(Criterion("GPA"),), lot=1)
    done = award(write_rows(tmp_path / "a.csv", rows), policy)
    words = done.words
    assert (words.award(best), words.verdict(best), words.at_deadline(best)) == ("Fund 0", "Provisional", "Fund 1")
    assert words.what_it_decides(done.decision.requests[0]).startswith("Fund 0: ")
    assert at_the_deadline(done.decision).endswith("2 then move to another fund.")
    stored = award_outcome(done.round)
    assert np.bincount(stored.fund[stored.placed]).tolist() == [2, 3]
