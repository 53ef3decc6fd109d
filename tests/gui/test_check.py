"""The Check tab: questions are answered with clicks, and each answer is a step that can be undone."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from eduamvm_core.base.status import Status
from eduamvm_gui.dialogs.meanings import MEANS
from eduamvm_gui.tabs.check.column_list import ESTIMATED, LEARNED, NAME
from tests.round import forms

GPA, PRIZE, HOUSING = map(forms.HEADINGS.index, ("GPA", "Highest prize", "Housing"))


@pytest.fixture
def check(user, tmp_path):
    user.open(forms.write(tmp_path / "form.csv"))
    return user.window.check


def press(user, words, label):
    card = next(card for card in user.window.check.cards if words in str(card.question.text))
    next(button for button in card.buttons if label in button.text()).click()
    user.settle()


def test_a_file_without_questions_opens_on_its_table(user):
    user.open()
    assert user.window.tabs.currentWidget() is user.window.table
    assert user.window.tabs.tabText(0) == "Check"


def test_open_fill_and_save_need_no_answer(user, check, tmp_path):
    assert user.window.tabs.currentWidget() is check
    user.fill()
    assert user.window.tabs.currentWidget() is user.window.table
    user.save(tmp_path / "filled.csv")
    assert (tmp_path / "filled.csv").exists()
    assert (user.document.fills.count(GPA) > 0, user.document.fills.count(PRIZE)) == (True, 0)


def test_an_answer_closes_its_question_shows_in_the_table_and_can_be_undone(user, check):
    asked, content = len(check.cards), user.window.table.model.content
    row = int(np.argmax(content.statuses[:, PRIZE] == Status.BLANK))
    press(user, "Highest prize", "None")
    assert (len(check.cards), user.window.tabs.tabText(0)) == (asked - 1, f"Check ({asked - 1})")
    assert user.window.table.model.content.shown(row, PRIZE) == "None"
    assert "Highest prize" in user.document.undo.undoText()
    user.document.undo.undo()
    assert len(check.cards) == asked


def test_repeated_applicants_are_shown_side_by_side_and_next_year_is_offered_the_same_answer(user, check, tmp_path):
    card = next(card for card in check.cards if "more than once" in str(card.question.text))
    if not card.rows:
        card.toggle.click()
    shown = card.rows.model()
    assert shown.index(0, 1).data() == shown.index(1, 1).data() != shown.index(2, 1).data()
    press(user, "more than once", "latest")
    assert len(user.document.now.table.left_out) == forms.REPEATS
    user.save_project(tmp_path / "this year.eduamvm")
    user.open(forms.write(tmp_path / "next.csv", seed=1))
    user.will_choose(tmp_path / "this year.eduamvm")
    user.click(check.earlier)
    user.settle()
    assert not user.document.now.table.left_out
    press(user, "more than once", "As last time: The latest")
    assert len(user.document.now.table.left_out) == forms.REPEATS


def test_the_list_of_columns_allows_forbids_and_renames(user, check):
    model = check.columns.model
    for column, part, value in (
        (HOUSING, ESTIMATED, Qt.CheckState.Checked),
        (GPA, LEARNED, Qt.CheckState.Unchecked),
        (PRIZE, NAME, "Prize"),
    ):
        model.setData(model.index(column, part), value)
        user.settle()
    columns = user.document.now.profile.columns
    assert (columns[HOUSING].estimated, columns[GPA].estimated, columns[GPA].learned_from) == (True, True, False)
    assert user.window.table.model.headerData(PRIZE, Qt.Orientation.Horizontal) == "Prize"
    assert any("“Prize”" in str(card.question.text) for card in check.cards)


def test_the_user_says_what_an_answer_means_adds_a_level_and_chooses_who_is_who(user, check):
    check.columns.view.setCurrentIndex(check.columns.model.index(HOUSING, NAME))
    user.click(check.columns.meanings)
    dialog = QApplication.activeModalWidget()
    (family,) = dialog.table.findItems("With family", Qt.MatchFlag.MatchExactly)
    dialog.table.item(family.row(), MEANS).setText("Owned")
    dialog.levels.setText("Dormitory")
    dialog.accept()
    user.settle()
    levels = user.document.now.profile.columns[HOUSING].reading.levels
    assert {level.label for level in levels} == {"Owned", "Rented", "Dormitory"}
    user.click(check.columns.naming)
    dialog = QApplication.activeModalWidget()
    dialog.list.item(forms.HEADINGS.index("Name")).setCheckState(Qt.CheckState.Unchecked)
    dialog.accept()
    user.settle()
    assert user.document.now.dataset.identity.headings == ["Student ID"]


def test_in_the_table_a_known_cell_is_blanked_and_an_applicant_left_out_and_taken_back(user, check):
    user.fill()
    table = user.window.table
    actions = {action.text(): action for action in table.tools.edit_actions}
    row = int(np.argmax(table.model.content.statuses[20:, GPA] == Status.KNOWN)) + 20  # nobody's repeat
    for words, status in (
        ("Make &blank", Status.ESTIMATED),
        ("&Leave applicants out, or take them back", Status.LEFT_OUT),
        ("&Leave applicants out, or take them back", Status.ESTIMATED),
    ):
        table.view.go_to(row, GPA)
        actions[words].trigger()
        user.settle()
        assert table.model.content.status(row, GPA) is status
