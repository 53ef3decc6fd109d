"""A criterion that was not filled never counts as zero."""

import numpy as np
import pytest
from msgspec.structs import replace

from eduamvm_core.awards.ranking import Verdict
from eduamvm_core.base.status import Status
from eduamvm_core.reports.award_summary import cautions
from eduamvm_core.settings.policy import Condition, Criterion, Policy
from tests.awards.applicants import NEED_AND_MERIT, QUICK, award, made_up, write_rows


def incomplete(done):
    return np.flatnonzero(done.ranking.verdict == Verdict.INCOMPLETE).tolist()


def with_criterion(criterion):
    return replace(NEED_AND_MERIT, criteria=(*NEED_AND_MERIT.criteria, criterion))


@pytest.mark.parametrize(
    ("criterion", "typed", "status"),
    [
        (Criterion("Dependants", 60), 999, Status.SUSPECT),
        (Criterion("Sex", points={"F": 25, "M": 0}), "", Status.BLANK),
    ],
)
def test_an_unfilled_cell_makes_its_applicant_incomplete_and_heads_the_list(tmp_path, criterion, typed, status):
    rows = made_up()
    rows[1] |= {"Income": 2_000_000, "GPA": 3.1, criterion.column: typed}
    done = award(write_rows(tmp_path / "a.csv", rows), with_criterion(criterion))
    first = done.decision.requests[0]
    assert incomplete(done) == [1]
    assert (first.row, first.column, first.status) == (1, done.column(criterion.column), status)
    assert done.ranking.low[1] == done.ranking.score[1] < done.ranking.high[1]
    assert "1 applicant is incomplete." in cautions(done.decision)


def test_a_column_that_is_left_blank_makes_applicants_incomplete(tmp_path):
    rows = made_up()
    done = award(write_rows(tmp_path / "a.csv", rows), settings=QUICK.with_column("Income", method="leave-blank"))
    assert incomplete(done) == [i for i, row in enumerate(rows) if row["Income"] == ""]


def test_dashes_that_may_mean_nil_wait_for_the_users_word(tmp_path):
    rows = [row | {"Grant": 100 + i, "Loan": 500 + 7 * i % 90} for i, row in enumerate(made_up())]
    for row in rows[:9]:
        row["Grant"] = row["Loan"] = "-"
    path, policy = write_rows(tmp_path / "a.csv", rows), with_criterion(Criterion("Loan", 10))
    assert incomplete(award(path, policy)) == list(range(9))
    assert not incomplete(award(path, policy, settings=QUICK.with_column("Loan", dashes="nil")))


def test_someone_who_is_ineligible_anyway_is_out_and_not_asked(tmp_path):
    rows = made_up()
    rows[1] |= {"Dependants": 999, "GPA": 2.4}
    policy = replace(with_criterion(Criterion("Dependants", 20)), conditions=(Condition("GPA", ">=", 2.5),))
    done = award(write_rows(tmp_path / "a.csv", rows), policy)
    assert done.words.verdict(1) == "Not eligible"
    assert 1 not in {request.row for request in done.decision.requests}


@pytest.fixture
def wages(tmp_path):
    """The even rows are not employed, and row 1 does not say."""
    rows = [
        row | {"Employed": "Yes" if i % 2 else "No", "Wage": 500 + 37 * i % 400 if i % 2 else ""}
        for i, row in enumerate(made_up(blanks=0))
    ]
    rows[1] |= {"Employed": "", "Wage": ""}
    return write_rows(tmp_path / "a.csv", rows)


def test_the_policy_says_what_does_not_apply_scores(wages):
    assert len(incomplete(award(wages, Policy(20, (Criterion("Wage", 8, "lower"),))))) == 61
    done = award(wages, Policy(20, (Criterion("Wage", 8, "lower", not_applicable=0.5),)))
    assert incomplete(done) == [1]
    assert set(done.ranking.score[::2]) == {4}


@pytest.mark.parametrize("passes", [True, False])
def test_the_policy_says_whether_does_not_apply_is_eligible(wages, passes):
    done = award(wages, replace(NEED_AND_MERIT, conditions=(Condition("Wage", "<", 700, not_applicable=passes),)))
    assert set(done.ranking.ineligible[::2]) == {not passes}
