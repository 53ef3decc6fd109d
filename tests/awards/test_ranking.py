import dataclasses

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from eduamvm_core.awards import allocation, scores, simulation, verify
from eduamvm_core.awards.decision import decide
from eduamvm_core.awards.funds import give_out
from eduamvm_core.awards.ranking import Verdict
from eduamvm_core.awards.scoring import ScoringRules
from eduamvm_core.reports.award_summary import cautions, conclusion
from eduamvm_core.settings.policy import Band, Condition, Criterion, Policy, TieBreak
from tests.awards.applicants import NEED_AND_MERIT, award, made_up, write_rows

EVERYTHING = Policy(
    6,
    (Criterion("Income", 6, "lower"), Criterion("GPA", 4), Criterion("Housing", points={"Rented": 1, "Owned": 0})),
    (Condition("GPA", ">=", 2.8),),
    "Faculty",
    tie_breaks=(TieBreak("Test"),),
)


@pytest.fixture(scope="module")
def gappy(tmp_path_factory):
    rows = made_up()
    for row in rows[3::11]:
        row["Faculty"] = ""
    for row in rows[4::7]:
        row["Test"] = ""
    return award(write_rows(tmp_path_factory.mktemp("awards") / "a.csv", rows), EVERYTHING)


def test_a_complete_table_is_ranked_by_the_weighted_sum(tmp_path):
    rows = made_up(blanks=0)
    done = award(write_rows(tmp_path / "a.csv", rows))
    income, gpa = (np.array([row[name] for row in rows]) for name in ("Income", "GPA"))
    score = 60 * (1 - income / 10_000_000) + 40 * gpa / 4
    assert done.ranking.score == pytest.approx(score)
    assert sum(done.ranking.points.values()) == pytest.approx(score)
    assert done.winners() == set(np.argsort(-score)[:20])
    assert set(done.ranking.chance) == {0, 1}
    assert conclusion(done.decision) == "All 20 awards are settled."
    assert not done.decision.requests


def test_ranks_go_by_chance_and_verdicts_by_its_thresholds(tmp_path):
    done = award(write_rows(tmp_path / "a.csv", made_up()))
    ranking = done.ranking
    keys = list(zip(ranking.chance[ranking.order], ranking.score[ranking.order], strict=True))
    assert keys == sorted(keys, reverse=True)
    assert ranking.chance.sum() == pytest.approx(20)
    assert (ranking.chance[ranking.verdict == Verdict.IN] >= 0.95).all()
    assert ((ranking.verdict == Verdict.OUT) == ((ranking.chance <= 0.05) & ~ranking.deadline.won)).all()
    assert (ranking.rests_on_others & (ranking.verdict == Verdict.DEPENDS)).any()
    settled, provisional = ranking.settled, ranking.count(Verdict.PROVISIONAL)
    assert conclusion(done.decision) == (
        f"{settled} of 20 awards are settled; {provisional} are provisional "
        f"and {20 - settled - provisional} depend on missing data."
    )


@given(st.integers(1, 45), st.sampled_from([0, 1, 30]), st.sampled_from([2.0, 3.0, 3.6]), st.booleans())
def test_each_draw_is_awarded_as_a_plain_sort_would(gappy, places, weight, least, grouped):
    criteria = (Criterion("Income", weight, "lower"), Criterion("GPA", bands=(Band(3, 0), Band(None, 2))))
    conditions, group_by = (Condition("GPA", ">=", least),), "Faculty" if grouped else None
    policy = replace(EVERYTHING, places=places, criteria=criteria, conditions=conditions, group_by=group_by)
    draws = gappy.decision.draws
    columns = {j: dataclasses.replace(own, steps=own.steps[:, :4]) for j, own in draws.columns.items()}
    few = dataclasses.replace(draws, columns=columns, count=4)
    _, [(simulation, _)] = give_out(few, ScoringRules(gappy.profile, policy), {})
    everyone = np.arange(len(draws.twin))
    points, chances = simulation.scores.drawn(everyone)[0], np.zeros(len(everyone))
    for draw in range(4):
        gpa, test, faculty = (few.columns[gappy.column(n)].at(everyone, draw) for n in ("GPA", "Test", "Faculty"))
        keys = {i: (points[i, draw], test[i]) for i in everyone[gpa >= least]}
        for i, own in keys.items():
            rivals = [key for k, key in keys.items() if faculty[k] == faculty[i] or not grouped]
            chances[i] += np.clip((places - sum(key > own for key in rivals)) / rivals.count(own), 0, 1) / 4
    assert simulation.allocation.chance == pytest.approx(chances)


def test_the_order_of_the_rows_changes_nothing(tmp_path):
    rows = made_up()
    rows[7]["Dependants"] = rows[30]["Dependants"] = 999
    policy = replace(NEED_AND_MERIT, criteria=(*NEED_AND_MERIT.criteria, Criterion("Dependants", 7)))
    order = np.random.default_rng(3).permutation(len(rows))
    one = award(write_rows(tmp_path / "a.csv", rows), policy)
    other = award(write_rows(tmp_path / "b.csv", [rows[i] for i in order]), policy)
    assert other.ranking.chance == pytest.approx(one.ranking.chance[order])
    assert [(order[r.row], r.tipping) for r in other.decision.requests] == [
        (r.row, r.tipping) for r in one.decision.requests
    ]


def test_identical_applicants_have_identical_chances_and_tipping_values(tmp_path):
    rows = made_up()
    twin = rows[0] | {"Income": "", "GPA": 3.4, "Test": 78, "Housing": "Rented", "Dependants": 4}
    rows += [twin | {"Student no": f"00900{i}"} for i in range(3)]
    done = award(write_rows(tmp_path / "a.csv", rows))
    assert len(set(done.ranking.chance[-3:])) == 1
    assert 0.05 < done.ranking.chance[-1] < 0.95
    assert len({(r.usefulness, r.tipping) for r in done.decision.requests if r.row >= 120}) == 1


def test_each_group_has_its_own_places(tmp_path):
    rows = made_up()
    policy = replace(NEED_AND_MERIT, places=4, group_by="Faculty", group_places={"law": 7, "Arts": 0})
    done = award(write_rows(tmp_path / "a.csv", rows), policy)
    assert sorted(rows[i]["Faculty"] for i in done.winners()) == ["Law"] * 7 + ["Science"] * 4
    assert np.bincount(done.ranking.group, done.ranking.chance) == pytest.approx([0, 7, 4])


def test_places_are_not_given_to_the_ineligible(tmp_path):
    rows = made_up(blanks=0)
    done = award(
        write_rows(tmp_path / "a.csv", rows), replace(NEED_AND_MERIT, conditions=(Condition("GPA", ">", 3.5),))
    )
    eligible = {i for i, row in enumerate(rows) if row["GPA"] > 3.5}
    assert done.winners() == eligible
    assert cautions(done.decision) == [f"{20 - len(eligible)} awards have no eligible applicant."]


def test_nobody_eligible_is_said_plainly(gappy):
    policy = replace(EVERYTHING, conditions=(Condition("GPA", ">", 4),))
    decision = decide(gappy.decision.draws, ScoringRules(gappy.profile, policy))
    assert conclusion(decision) == "Nobody is eligible for an award."


def test_those_with_blanks_get_about_the_places_that_they_earn(tmp_path):
    policy, earned, stated = replace(NEED_AND_MERIT, places=60), 0, 0
    for seed in range(3):
        truth = award(write_rows(tmp_path / "a.csv", made_up(400, 0, seed)), policy)
        done = award(write_rows(tmp_path / "b.csv", made_up(400, 0.3, seed)), truth.decision.rules.policy_in_use)
        blanks = done.ranking.open_cells > 0
        earned, stated = earned + truth.ranking.placed[blanks].sum(), stated + done.ranking.chance[blanks].sum()
    assert stated == pytest.approx(earned, rel=0.15)


def test_a_tie_won_on_an_estimate_is_not_called_known(tmp_path):
    rows = made_up(blanks=0)
    ablest = max((i for i, row in enumerate(rows) if row["Housing"] == "Rented"), key=lambda i: rows[i]["GPA"])
    owner = next(i for i, row in enumerate(rows) if row["Housing"] == "Owned")
    rows[ablest]["GPA"] = rows[owner]["GPA"] = ""
    policy = Policy(45, (Criterion("Housing", points={"Rented": 1, "Owned": 0}),), tie_breaks=(TieBreak("GPA"),))
    words = award(write_rows(tmp_path / "a.csv", rows), policy).words
    assert (words.rests_on(ablest), words.rests_on(owner)) == ("GPA (estimated)", "")
    assert words.chance(ablest) != "100%"


def test_working_in_small_pieces_changes_nothing(gappy, monkeypatch):
    for module in (allocation, scores, simulation, verify):
        monkeypatch.setattr(module, "CELLS_AT_ONCE", 3000)
    again = decide(gappy.decision.draws, gappy.decision.rules)
    np.testing.assert_equal(dataclasses.asdict(again.ranking), dataclasses.asdict(gappy.ranking))
    assert list(again.requests) == list(gappy.decision.requests)
