"""A ranking on calculated columns reaches through to the cells that are really missing."""

import numpy as np
import pandas as pd
import pytest
from msgspec.structs import replace

from eduamvm_core.awards.ranking import Verdict
from eduamvm_core.awards.what_if import shiftable_columns, what_if
from eduamvm_core.base.errors import UserError
from eduamvm_core.base.status import Status
from eduamvm_core.imputation.reasons import Reasons
from eduamvm_core.settings import Calculation, Panel
from eduamvm_core.settings.policy import Condition, Criterion, Policy, TieBreak
from tests.awards.applicants import NEED_AND_MERIT, QUICK, award, made_up, write_rows
from tests.core.tables import command, csv_of
from tests.reports.test_pdf import words_of
from tests.round.reviewed import LEANS, marked

FORMULAS = {
    "Per head": "[Income]/([Dependants]+1)",
    "Poor": "OR([Income]<=1800000,[Per head]<=600000)",
    "Same": "[Income]*1",
    "Band": 'IF([Income]<2500000,"Low","High")',
}
SETTINGS = replace(QUICK, calculations=tuple(Calculation(*pair) for pair in FORMULAS.items()))
EITHER_OR = Policy(
    20, (Criterion("Per head", 60, "lower"), Criterion("GPA", 40)), (Condition("Poor", among=("TRUE",)),)
)


def ranked(folder, policy=EITHER_OR, verified=None, rows=None):
    return award(write_rows(folder / "a.csv", rows or made_up()), policy, verified, SETTINGS)


def asked(done):
    return {(request.row, done.table.columns[request.column].name): request for request in done.decision.requests}


def test_a_formula_that_copies_a_column_ranks_and_tips_just_as_the_column_does(tmp_path):
    plain = ranked(
        tmp_path, replace(NEED_AND_MERIT, criteria=(Criterion("Income", 60, "lower", 0, 6e6), Criterion("GPA", 40)))
    )
    copy = ranked(
        tmp_path, replace(NEED_AND_MERIT, criteria=(Criterion("Same", 60, "lower", 0, 6e6), Criterion("GPA", 40)))
    )
    assert copy.ranking.chance == pytest.approx(plain.ranking.chance)
    assert (copy.ranking.verdict == plain.ranking.verdict).all()
    tipped = [{cell: own.tipping.spans for cell, own in asked(done).items()} for done in (plain, copy)]
    assert tipped[0] == tipped[1] != {}


def test_draws_are_joint_and_cells_over_an_estimate_are_estimates_with_a_range(tmp_path):
    done = ranked(tmp_path)
    everyone, j = np.arange(len(done.table)), done.column("Per head")
    drawn = {done.table.columns[k].name: own.over(everyone) for k, own in done.decision.draws.columns.items()}
    assert drawn["Per head"] == pytest.approx(drawn["Income"] / (drawn["Dependants"] + 1), rel=1e-6)
    assert (drawn["Poor"] == ((drawn["Income"] <= 1.8e6) | (drawn["Per head"] <= 6e5))).all()

    rows = done.fills.estimated[done.column("Income")].rows
    assert np.flatnonzero(done.statuses(j) == Status.ESTIMATED).tolist() == rows.tolist()
    for account in Reasons(done.profile, done.fills).accounts(rows, j):
        assert account.range[0] < account.value < account.range[1]
        assert "rests on the estimate of Income" in str(account.reason)


def test_answering_what_is_asked_gives_the_true_list_and_nobody_who_was_in_drops_out(tmp_path):
    done, truth = ranked(tmp_path), made_up(blanks=0)
    assert {name for _, name in asked(done)} == {"Income", "GPA"}
    assert not (done.ranking.deadline.won & (done.statuses(done.column("Poor")) == Status.ESTIMATED)).any()
    after = ranked(tmp_path, verified={(row + 2, name): str(truth[row][name]) for row, name in asked(done)})
    assert after.winners() == ranked(tmp_path, rows=truth).winners()
    assert after.winners() > set(np.flatnonzero(done.ranking.verdict == Verdict.IN)) != set()


def test_a_tipping_value_is_one_of_the_missing_cell_and_is_where_the_outcome_turns(tmp_path):
    rows = made_up(blanks=0)
    row = int(ranked(tmp_path, rows=rows).ranking.order[5])
    rows[row]["Income"] = ""
    tipping = asked(ranked(tmp_path, rows=rows))[row, "Income"].tipping
    ((_, most),) = tipping.spans
    assert tipping.certain
    for income, wins in ((most, True), (most + 10_000, False)):
        assert ranked(tmp_path, verified={(row + 2, "Income"): income}, rows=rows).ranking.placed[row] == wins


def test_a_limit_in_a_formula_settles_a_place_whatever_the_blank_holds(tmp_path):
    settings = replace(QUICK, calculations=(Calculation("Merit", "[Test]+MIN([Income]/9000000,0.5)"),))
    rows = made_up()
    best = max(rows[2:], key=lambda row: row["Test"])
    best["Income"] = ""
    done = award(write_rows(tmp_path / "a.csv", rows), Policy(20, (Criterion("Merit"),)), settings=settings)
    assert done.ranking.verdict[rows.index(best)] == Verdict.IN
    assert (rows.index(best), "Income") not in asked(done)


def test_calculated_groups_and_tie_breaks_ask_for_their_input_and_it_can_be_supposed_higher(tmp_path):
    policy = Policy(8, (Criterion("Dependants"),), group_by="Band", tie_breaks=(TieBreak("Per head", "lower"),))
    done = ranked(tmp_path, policy)
    assert {name for _, name in asked(done)} == {"Income"}
    assert done.words.now(done.decision.requests[0]).startswith("Estimate: ")

    done = ranked(tmp_path)
    j = done.column("Income")
    assert shiftable_columns(done.decision)[0] == j
    blank = done.profile.columns[j].blank
    assert what_if(done.decision, j, 0.5).ranking.chance[blank].sum() < done.ranking.chance[blank].sum() - 1


def test_a_suspect_mark_of_a_panel_is_asked_for_also_through_a_further_formula(tmp_path):
    table, worth = marked()
    row = int(worth.argmax())
    reader = table.loc[row, list(LEANS)].first_valid_index()
    table.loc[row, reader] = 999
    settings = replace(
        QUICK, panels=(Panel("Panel", tuple(LEANS)),), calculations=(Calculation("All", "[Panel]+[GPA]"),)
    )
    for name in ("Panel", "All"):
        done = award(csv_of(tmp_path, table), Policy(20, (Criterion(name),)), settings=settings)
        assert list(asked(done)) == [(row, reader)]
        assert 30 < asked(done)[row, reader].tipping.value < 80


def test_the_command_line_stores_replays_reports_and_saves_no_calculated_column(tmp_path, capsys):
    source, project = write_rows(tmp_path / "a.csv", made_up()), tmp_path / "a.eduamvm"
    options = "--calculate", f"Per head={FORMULAS['Per head']}", "--calculate", f"Poor=IF({FORMULAS['Poor']},1,0)"
    command(capsys, "fill", source, "-o", tmp_path / "out.csv", "--project", project, "--method", "knn", *options)
    assert list(pd.read_csv(tmp_path / "out.csv")) == [*made_up()[0], "Estimated"]
    assert command(capsys, "replay", project, "-o", tmp_path / "again.csv")["identical"]
    for condition in ("Poor=1", "Poor>=1"):
        result = command(capsys, "awards", project, "--places", "9", "--lower", "Per head=1", "--require", condition)
        assert {each["column"] for each in result["verify"]} == {"Income"}
        assert all(each["tipping_value"] > 0 for each in result["verify"])
    command(capsys, "report", project, "-o", tmp_path / "report.pdf")
    words = words_of(tmp_path / "report.pdf")
    assert "Income Whole number" in words
    assert "Per head Number" not in words  # which would say that none of it was missing


def test_a_formula_can_use_a_joined_column_and_asks_for_its_cell_where_the_other_file_has_none(tmp_path, capsys):
    rows = made_up(blanks=0)
    grants = [{"Student no": row["Student no"], "Grant": 1000 * (50 + i * 37 % 101)} for i, row in enumerate(rows)]
    poorest = min(range(len(rows)), key=lambda i: rows[i]["Income"])
    del grants[poorest]
    files = write_rows(tmp_path / "a.csv", rows), "--join", write_rows(tmp_path / "grants.csv", grants)
    options = "--calculate", "Means=[Income]+[Grant]", "--places", "9", "--lower", "Means=1"
    result = command(capsys, "awards", *files, *options)
    assert [(each["row"], each["column"]) for each in result["verify"]] == [(poorest + 2, "Grant")]


def test_completed_tables_hold_the_results_of_their_own_draws_and_table_0_none_over_an_estimate(tmp_path, capsys):
    path, formula = write_rows(tmp_path / "a.csv", made_up()), "Per head=" + FORMULAS["Per head"]
    outputs = "-o", tmp_path / "b.csv", "--completed", tmp_path / "c.csv", "-m", 2
    command(capsys, "fill", path, "--estimate-all", "--method", "mean", "--calculate", formula, *outputs)
    tables = pd.read_csv(tmp_path / "c.csv")
    assert tables["Per head"].isna().groupby(tables[".imp"]).any().tolist() == [True, False, False]
    expected = tables["Income"] / (tables["Dependants"] + 1)
    assert tables["Per head"].tolist() == pytest.approx(expected.tolist(), nan_ok=True)


def test_a_formula_that_waits_for_everyone_names_the_blanks_that_it_waits_for(tmp_path):
    average = Calculation("Average", f"AVERAGE({','.join(f'[{name}]' for name in LEANS)})")
    settings = replace(QUICK, calculations=(average,), estimate_all=False)
    with pytest.raises(UserError, match="not known for anyone yet, because of the blanks in Reader A, "):
        award(csv_of(tmp_path, marked()[0]), Policy(5, (Criterion("Average"),)), None, settings)
