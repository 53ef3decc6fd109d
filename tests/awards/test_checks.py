import numpy as np
import pytest

from eduamvm_core.awards.fairness import fairness, try_known_cells
from eduamvm_core.awards.what_if import what_if
from eduamvm_core.base.errors import UserError
from eduamvm_core.reports.fairness import fairness_table
from eduamvm_core.settings import Settings
from tests.awards.applicants import award, made_up, write_rows

BY_THE_MEAN = Settings(method="mean")


@pytest.fixture(scope="module")
def done(tmp_path_factory):
    rows = made_up(200)
    for row in rows[:4]:
        row["Faculty"] = "Music"
    return award(write_rows(tmp_path_factory.mktemp("awards") / "a.csv", rows), settings=BY_THE_MEAN)


def test_higher_blank_incomes_cost_their_owners_places_and_lower_ones_win_some(done):
    j = done.column("Income")
    blank = done.profile.columns[j].blank
    more, same, less = (what_if(done.decision, j, change) for change in (0.3, 0, -0.3))
    assert more.ranking.chance[blank].sum() < done.ranking.chance[blank].sum() < less.ranking.chance[blank].sum()
    assert not len(same.changed)
    assert set(np.flatnonzero(less.ranking.verdict != done.ranking.verdict)) <= set(less.changed)
    assert done.words.what_if_conclusion(less).startswith("If the blanks in Income are really 30% lower, ")


def test_only_a_column_with_blanks_can_be_supposed_different(done):
    with pytest.raises(UserError, match="not a number column of the policy"):
        what_if(done.decision, done.column("Test"), 0.3)


def test_fairness_shows_that_the_mean_overstates_the_incomes_of_those_who_rent(done):
    income, housing = done.column("Income"), done.column("Housing")
    trials = try_known_cells(done.profile, BY_THE_MEAN, done.fills, done.decision.draws.columns)
    owned, rented = fairness(done.decision, trials, housing).groups
    assert rented.bias[income].mean > rented.bias[income].margin
    assert owned.bias[income].mean < 0
    assert rented.award_rate * rented.applicants + owned.award_rate * owned.applicants == pytest.approx(20)


def test_complete_applicants_are_compared_with_the_others(done):
    complete, gappy = fairness(done.decision, {}).groups
    assert (complete.share_missing, complete.applicants + gappy.applicants) == (0, 200)
    assert gappy.share_missing >= 0.5


def test_a_very_small_group_is_not_shown(done):
    table = fairness_table(done.decision, fairness(done.decision, {}, done.column("Faculty")))
    assert [line[0] for line in table.rows] == ["Arts", "Law", "Science"]
    assert "1 group of fewer than 10" in table.caption


@pytest.mark.parametrize(("column", "count"), [("Sex", 2), ("Income", 5)])
def test_sensitive_columns_and_numbers_can_be_groups(done, column, count):
    groups = fairness(done.decision, {}, done.column(column)).groups
    assert (len(groups), sum(group.applicants for group in groups)) == (count, 200)
