"""One applicant is selected in the whole window, and their sheet is theirs alone."""

import numpy as np
import pandas as pd
import pypdf
from msgspec import structs

from eduamvm_core.base.messages import Message
from eduamvm_core.round.newer_export import update_from
from eduamvm_core.settings import Panel, ReadOptions
from eduamvm_core.settings.policy import Criterion, Policy
from eduamvm_gui.dialogs import files
from tests.core.tables import blanked, csv_of
from tests.core.test_earlier_year import cohort
from tests.round.reviewed import LEANS, marked


def test_the_sheet_is_for_whoever_was_selected_last_and_names_no_reviewer(user, tmp_path, monkeypatch):
    window, document, (table, worth) = user.window, user.document, marked()
    table["GPA"] = (worth / 25).clip(max=4).round(2)
    user.open(csv_of(tmp_path, blanked(table, range(0, 180, 6), "GPA")))
    policy = Policy(30, (Criterion("Panel"), Criterion("GPA")))
    settings = structs.replace(document.settings, panels=(Panel("Panel", tuple(LEANS)),), policy=policy)
    document.revise(Message(""), structs.replace(settings, method="regression"))
    user.settle()
    user.fill()
    window.table.view.go_to(1, 0)
    assert table["Student ID"][1] in window.menus.applicant_sheet.text()

    window.tabs.setCurrentWidget(window.awards)
    user.until(lambda: window.awards.session.words)
    decision = window.awards.session.words.decision
    row = int(decision.requests.rows[-1])
    window.awards.pages.setCurrentWidget(window.awards.ranking)
    window.awards.ranking.selectRow(int(decision.ranking.rank[row]) - 1)
    monkeypatch.setattr(files, "choose_destination", lambda parent, title, stem, endings: tmp_path / f"{stem}.pdf")
    window.menus.applicant_sheet.trigger()
    path = tmp_path / f"{table['Student ID'][row]}.pdf"
    user.until(path.exists)
    page = " ".join(pypdf.PdfReader(path).pages[0].extract_text().split())
    assert table["Student ID"][row] in page
    assert "The true value of GPA could change it" in page
    assert "Reader" not in page
    assert "place if it is" not in page

    window.tabs.setCurrentWidget(window.table)
    assert window.table.view.current_cell()[0] == row


def scored(user, tmp_path):
    table = blanked(cohort(60, 1), range(0, 60, 3), "Maths")
    user.open(csv_of(tmp_path, table))
    policy = Policy(20, (Criterion("Maths"),))
    user.document.revise(Message(""), structs.replace(user.document.settings, policy=policy, method="regression"))
    user.settle()
    user.fill()
    return table


def test_a_ranking_that_ends_out_of_sight_selects_nobody_else(user, tmp_path):
    window = user.window
    scored(user, tmp_path)
    window.tabs.setCurrentWidget(window.awards)
    window.tabs.setCurrentWidget(window.table)
    window.table.view.go_to(1, 0)
    user.until(lambda: window.awards.session.words)
    assert user.document.selected == window.table.view.current_cell()[0] == 1


def test_a_filter_out_of_sight_neither_selects_nor_is_lifted(user, tmp_path):
    window, model = user.window, user.window.table.model
    scored(user, tmp_path)
    window.table.view.go_to(1, 0)
    window.tabs.setCurrentWidget(window.awards)
    user.until(lambda: window.awards.session.words)
    row = user.document.selected
    assert row == window.awards.session.words.decision.requests.rows[0]
    model.sift(lambda content: np.arange(60) != row)
    assert user.document.selected == row
    window.tabs.setCurrentWidget(window.table)
    assert (len(model.rows), window.table.view.current_cell(), user.document.selected) == (59, None, row)


def test_a_half_typed_value_stays_with_its_applicant_when_the_rows_move(user, tmp_path):
    window, document, session = user.window, user.document, user.window.awards.session
    table = scored(user, tmp_path)
    window.tabs.setCurrentWidget(window.awards)
    user.until(lambda: session.words)
    window.awards.verify.view.selectRow(1)
    who = table["Student ID"][document.selected]
    window.awards.verify.answer.setText("77")
    newer = table.iloc[np.roll(np.arange(60), 3)]  # the blanks are in the same rows as before
    document.update_to(document.now, update_from(document.now, csv_of(tmp_path, newer, "newer.csv")))
    user.until(lambda: session.ranked is document.dataset)
    assert who in window.awards.verify.note.text()
    assert who in window.menus.applicant_sheet.text()
    assert window.awards.verify.answer.text() == "77"


def test_the_highlight_is_the_selected_applicant_on_another_sheet_of_the_same_shape(user, tmp_path):
    document, view = user.document, user.window.table.view
    with pd.ExcelWriter(tmp_path / "two.xlsx") as book:
        for seed, name in enumerate("AB"):
            cohort(60, seed).to_excel(book, sheet_name=name, index=False)
    user.open(tmp_path / "two.xlsx")
    user.window.tabs.setCurrentWidget(user.window.table)
    view.go_to(5, 1)
    document.revise(Message(""), structs.replace(document.settings, reading=ReadOptions(sheet="B")))
    user.settle()
    assert view.current_cell()[0] == document.selected
    assert cohort(60, 1)["Student ID"][document.selected] in user.window.menus.applicant_sheet.text()
