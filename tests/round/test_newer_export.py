"""A newer export takes over the round, and nothing verified is lost without a word."""

import openpyxl
import pytest
from msgspec.structs import replace

from eduamvm_core.base.errors import UserError
from eduamvm_core.round.newer_export import update_from
from eduamvm_core.settings import ReadOptions
from tests.project import rounds
from tests.project.rounds import verified_in


@pytest.fixture
def merge(tmp_path):
    def run(newer, older=None, headings=rounds.HEADINGS, newer_headings=None, **start):
        project = rounds.begun(rounds.write(tmp_path / "old.csv", older or rounds.applicants(), headings), **start)
        merged = update_from(project, rounds.write(tmp_path / "new.csv", newer, newer_headings or headings))
        return merged, "\n".join(map(str, merged.round.history[-1].details))

    return run


def test_verified_values_follow_their_applicants_and_changes_are_listed(merge):
    newer = rounds.applicants(63)
    was, newer[1][1] = newer[1][1], "3.99"
    del newer[10]
    merged, told = merge(newer[::-1])
    assert verified_in(merged.round) == {(63, "Income"): "4321"}
    assert merged.round.settings == rounds.SETTINGS
    assert not merged.needs_a_look
    assert "3 applicants are new. 1 applicant is no longer there. 1 cell has changed." in told
    for line in ("A061 is new.", "A011 is no longer there.", f"A002: GPA was “{was}”, and is now “3.99”."):
        assert line in told


@pytest.mark.parametrize(("exported", "conflict"), [(4321, False), (5000, True)])
def test_a_verified_value_prevails_and_a_conflict_is_reported(merge, exported, conflict):
    newer = rounds.applicants()
    newer[0][2] = exported
    merged, told = merge(newer)
    assert verified_in(merged.round) == rounds.VERIFIED
    assert merged.needs_a_look == conflict == ("but the newer export says “5000”" in told)


def test_the_value_of_a_vanished_applicant_or_column_is_reported(merge):
    merged, told = merge(rounds.applicants()[1:])
    assert verified_in(merged.round) == {}
    assert "A001: Income was verified as “4321”, but the applicant could not be matched." in told
    renamed = [heading.replace("Income", "Pay") for heading in rounds.HEADINGS]
    assert "“4321”, but the column is gone" in merge(rounds.applicants(), newer_headings=renamed)[1]


def test_a_repeated_identifier_is_settled_only_by_the_rest_of_the_row(merge):
    newer = rounds.applicants(61)[::-1]
    newer[0][0] = "A001"
    merged, told = merge(newer)
    assert verified_in(merged.round) == {(62, "Income"): "4321"}
    assert "Several applicants have Applicant ID “A001”." in told
    newer[-1][1], newer[-1][4] = "2.01", 1
    assert verified_in(merge(newer)[0].round) == {}


def test_a_running_number_is_not_taken_for_an_identity(merge):
    def numbered(rows):
        return [[number, *row[1:]] for number, row in enumerate(rows, 1)]

    headings = ["No", *rounds.HEADINGS[1:]]
    merged, told = merge(numbered(rounds.applicants(62)[::-1]), numbered(rounds.applicants()), headings)
    assert verified_in(merged.round) == {(63, "Income"): "4321"}
    assert "changed" not in told


def test_a_fixed_range_does_not_cut_off_late_applicants(merge):
    settings = replace(rounds.SETTINGS, reading=ReadOptions(cell_range="A2:G61"))
    assert len(merge(rounds.applicants(70), settings=settings)[0].round.table) == 70


def test_a_workbook_can_follow_a_csv_file(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(rounds.HEADINGS)
    for name, gpa, *rest in rounds.applicants():
        book.active.append([name, float(gpa) if gpa else None, *(cell or None for cell in rest)])
    book.save(tmp_path / "new.xlsx")
    merged = update_from(rounds.begun(rounds.write(tmp_path / "old.csv", rounds.applicants())), tmp_path / "new.xlsx")
    assert merged.round.history[-1].details == (merged.summary,)
    assert verified_in(merged.round) == {(2, "Income"): 4321.0}


def test_another_round_is_refused(merge):
    with pytest.raises(UserError, match="None of the applicants"):
        merge(rounds.applicants(120)[60:])
