"""Choosing what can be studied in a table."""

import numpy as np
import pytest

from eduamvm_core.base.errors import UserError
from eduamvm_core.reports.study import what_was_used
from eduamvm_core.study.data import possible_targets
from eduamvm_core.study.design import StudyDesign
from eduamvm_core.study.features import best_features
from eduamvm_core.study.timing import QUICK, estimated_seconds, kept_quick, quick_study_data
from tests.core.tables import blanked, profiled
from tests.study.tables import awarded, data, marks


def test_a_table_without_a_complete_row_loses_its_gappiest_columns_and_then_its_incomplete_rows():
    table = blanked(blanked(marks(), range(45), "Height"), range(40, 80), "Commute")
    found = data(blanked(blanked(table, [1, 2], "Art"), [3], "Final"))
    assert (found.scope.too_gappy, found.scope.rows) == (("Height", "Commute"), 77)
    assert not any(np.isnan(column.values).any() for column in found.features.columns)
    assert "Set aside for their gaps: Height and Commute. 3 rows with gaps" in str(what_was_used(found.scope))


def test_a_column_that_only_the_winners_have_is_set_aside():
    table = marks().assign(Final=[0.0] * 8 + [1.0] * 72)
    assert data(blanked(table, range(8), "Commute")).scope.too_gappy == ("Commute",)


def test_names_sensitive_columns_and_constants_are_not_features():
    table = marks().assign(Name=[f"Person {i}" for i in range(80)], Sex=["F", "M"] * 40, Year=2024.0)
    assert data(table).scope.unusable == ("Name", "Sex", "Year")
    assert possible_targets(profiled(table)) == list(marks().columns)


def test_sorting_the_file_changes_neither_the_sample_nor_its_order():
    one, other = (data(t, most_rows=50) for t in (marks(), marks().sample(frac=1, random_state=1).iloc[:, ::-1]))
    assert one.target.tolist() == other.target.tolist()
    assert [c.name for c in one.features.columns] == [c.name for c in other.features.columns]


def test_a_target_of_ones_and_zeros_is_a_category():
    assert data(marks().assign(Final=[0.0, 1.0] * 40)).scope.categorical
    assert data(awarded(), "awarded").scope.categorical
    assert not data().scope.categorical


@pytest.mark.parametrize(
    ("table", "target", "complaint"),
    [
        (marks(), "Salary", "There is no column “Salary”"),
        (marks(20), "Final", "needs 30 rows"),
        (marks()[["Final"]], "Final", "no other usable column"),
        (marks().assign(Final=5.0), "Final", "the same for everyone"),
        (marks().assign(Name=[f"Person {i}" for i in range(80)]), "Name", "cannot be the target"),
        (marks().assign(Town=[f"Town {chr(65 + i % 16)}" for i in range(80)]), "Town", "more than 10 different"),
    ],
)
def test_what_cannot_be_studied_is_explained(table, target, complaint):
    with pytest.raises(UserError, match=complaint):
        data(table, target)


def test_boruta_keeps_the_four_columns_that_tell():
    found = data()
    assert {found.features.columns[j].name for j in best_features(found, 0)} == {"Maths", "Art", "Law", "Music"}


def test_quick_takes_fewer_rows_and_seeds_of_a_wide_table():
    narrow = marks(1200)
    wide = narrow.join([marks(1200, seed).add_suffix(f" {seed}") for seed in range(1, 20)])
    few, many = (quick_study_data(profiled(table), "Final") for table in (wide, narrow))
    assert few.scope.rows < many.scope.rows == 1000
    assert (kept_quick(QUICK, [few]).seeds, kept_quick(QUICK, [many]).seeds) == (1, 2)
    assert estimated_seconds(many, QUICK) < estimated_seconds(many, StudyDesign()) / 8
