"""A panel's score allows for harsh and kind readers, and says when it cannot."""

import numpy as np
import pandas as pd
import pytest

from eduamvm_core.base.errors import UserError
from eduamvm_core.base.messages import Message
from eduamvm_core.dataset.panel import fit_panel
from eduamvm_core.profiling.panels import proposed_panel
from eduamvm_core.reports.panel import lean_table
from eduamvm_core.round.actions import fill, open_round, revise, typed_corrections
from eduamvm_core.round.answering import answer
from eduamvm_core.settings import Panel, Settings
from tests.core.tables import command, csv_of
from tests.round.reviewed import LEANS, marked

PANEL = Panel("Panel", tuple(LEANS))
OPTION = "--panel", "Panel=" + ";".join(LEANS).lower()


def opened(folder, table, panel=PANEL, **settings):
    return open_round(csv_of(folder, table), Settings(panels=(panel,), **settings))


def test_leans_are_found_and_the_score_is_nearer_the_truth_than_the_average(tmp_path):
    table, worth = marked()
    now = opened(tmp_path, table)
    assert fit_panel(now.profile, PANEL).leans == pytest.approx(list(LEANS.values()), abs=0.7)
    assert np.std(now.profile.columns[-1].values - worth) < 0.6 * np.std(table[list(LEANS)].mean(axis=1) - worth)


def test_reviewers_who_agree_leave_the_plain_average(tmp_path):
    table = marked(leans=dict.fromkeys(LEANS, 0))[0]
    now = opened(tmp_path, table)
    assert now.profile.columns[-1].values == pytest.approx(table[list(LEANS)].mean(axis=1), abs=0.2)
    assert "No reviewer" in lean_table(now.profile, fit_panel(now.profile, PANEL)).title


@pytest.mark.parametrize(
    ("pairs", "said"),
    [
        ([(0, 1), (2, 3)], "Reader A and Reader B; Reader C and Reader D"),
        ([(0,), (1,), (2,), (3,)], "share no applicant"),
        ([(0, 1), (1, 2), (0, 2)] * 20 + [(3,)] * 50 + [(2, 3)], "Too few applicants are shared with Reader D"),
        ([(0, 1), (1, 2), (2, 3)], ""),
    ],
)
def test_it_says_when_reviewers_cannot_be_compared(tmp_path, pairs, said):
    now = opened(tmp_path, marked(pairs=pairs)[0])
    caption = lean_table(now.profile, fit_panel(now.profile, PANEL)).caption
    assert said in caption if said else not caption


def test_the_panel_is_offered_and_one_answer_makes_it(tmp_path):
    before = open_round(csv_of(tmp_path, marked()[0]))
    (question,) = before.profile.questions
    after = answer(before, question, question.options[0])
    assert (after.profile.columns[-1].is_panel, after.profile.questions) == (True, ())


def test_no_mark_is_estimated_and_a_further_one_counts(tmp_path):
    now = fill(opened(tmp_path, marked()[0], estimate_all=True, method="mean"))
    assert now.fills.total == 0
    cells = typed_corrections(now.dataset, {(0, 4): 95})
    after = revise(now, Message("Verify"), corrections=now.corrections.with_cells(cells))
    assert after.profile.columns[-1].values[0] > now.profile.columns[-1].values[0] + 5
    with pytest.raises(UserError, match="worked out from other columns"):
        typed_corrections(now.dataset, {(0, 6): 95})


@pytest.mark.parametrize(
    ("panel", "said"),
    [
        (Panel("Panel", ("Reader A",)), "two reviewers"),
        (Panel("Panel", ("Reader A", "Student ID")), "does not hold numbers"),
        (Panel("Panel", ("Reader A", "Reader Z")), "no column called"),
        (Panel("gpa", tuple(LEANS)), "already a column"),
    ],
)
def test_a_panel_that_cannot_be_is_refused(tmp_path, panel, said):
    with pytest.raises(UserError, match=said):
        opened(tmp_path, marked()[0], panel)


def test_a_ranking_names_those_to_read_again_and_replays(tmp_path, capsys):
    table, project = marked()[0], tmp_path / "round.eduamvm"
    source, policy = csv_of(tmp_path, table), ("--places", "20", "--higher", "Panel=1")
    command(capsys, "fill", source, "-o", tmp_path / "out.csv", "--project", project, *OPTION)
    assert list(pd.read_csv(tmp_path / "out.csv")) == list(table)
    result = command(capsys, "awards", project, *policy)
    ranks = {each["row"]: each["rank"] for each in result["applicants"]}
    near = [ranks[each["row"]] for each in result["panels"][0]["applicants"] if each["chance_of_change"] >= 0.1]
    assert {20, 21} <= set(near) <= set(range(10, 35))
    assert command(capsys, "replay", project, "-o", tmp_path / "again.csv")["identical"]


@pytest.mark.parametrize("pairs", [[(0, 1), (1, 2), (2, 3), (3, 0)], [(0, 2), (0, 3), (1, 2), (1, 3)]])
def test_first_and_second_readers_are_proposed_as_one_panel(tmp_path, pairs):
    now = open_round(csv_of(tmp_path, marked(pairs=pairs)[0]))
    assert proposed_panel(now.profile.columns, now.settings).columns == tuple(LEANS)
