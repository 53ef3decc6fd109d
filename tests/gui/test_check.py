"""The Check tab: questions are answered with clicks, and each answer is a step that can be undone."""

import numpy as np
import pytest
from msgspec.structs import replace
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QApplication

from eduamvm_core.base.messages import msg
from eduamvm_core.base.status import Status
from eduamvm_gui.dialogs.meanings import MEANS, READ_AS
from eduamvm_gui.tabs.check.column_list import ESTIMATED, LEARNED, NAME
from eduamvm_gui.tabs.check.question_card import QuestionCard
from tests.project import rounds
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
    family, *_ = dialog.table.findItems("With family", Qt.MatchFlag.MatchExactly)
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


def test_the_cards_have_their_full_height_before_they_are_first_painted(user, tmp_path, monkeypatch):
    spare = []

    def paint(card, event):
        spare.append(card.height() - card.heightForWidth(card.width()))

    monkeypatch.setattr(QuestionCard, "paintEvent", paint)
    user.window.resize(1280, 480)
    user.open(forms.write(tmp_path / "form.csv"))
    user.until(lambda: spare)
    assert min(spare) >= 0


def test_the_second_half_of_a_double_click_does_not_answer_the_next_question(user, check):
    user.click(check.cards[0].buttons[0])
    user.settle()
    button, left = check.cards[0].buttons[0], Qt.MouseButton.LeftButton
    middle = QPointF(button.rect().center())
    for kind, held in ((QEvent.Type.MouseButtonDblClick, left), (QEvent.Type.MouseButtonRelease, Qt.NoButton)):
        QApplication.sendEvent(button, QMouseEvent(kind, middle, middle, left, held, Qt.NoModifier))
    user.settle()
    assert user.document.undo.count() == 1


def test_undo_during_an_answer_takes_back_that_answer_alone(user, check):
    press(user, "Highest prize", "None")
    settings = user.document.settings
    check.cards[0].buttons[0].click()
    assert user.document.busy
    user.window.menus.undo.trigger()
    user.settle()
    assert (user.document.settings, check.last_step.text()) == (settings, "Answer on Highest prize: None")
    user.click(check.undo)
    assert not user.document.settings.columns
    assert (check.undo.isEnabled(), user.window.menus.undo.isEnabled()) == (False, False)


@pytest.mark.parametrize("parts", [(ESTIMATED, LEARNED), (LEARNED, ESTIMATED)])
def test_quick_ticks_show_at_once_and_both_count(user, tmp_path, parts):
    rows = [[20 + n % 17, "" if n % 9 == 0 else ("Male", "Female")[n % 2]] for n in range(60)]
    user.open(rounds.write(tmp_path / "sex.csv", rows, ["Age", "Sex"]))
    model = user.window.check.columns.model
    for part in parts:
        model.setData(model.index(1, part), Qt.CheckState.Checked)
        assert model.data(model.index(1, part), Qt.ItemDataRole.CheckStateRole) == Qt.CheckState.Checked
    user.settle()
    column = user.document.now.profile.columns[1]
    assert (column.estimated, column.learned_from) == (True, True)


def test_a_short_name_may_not_be_another_column_s(user, check):
    model = check.columns.model
    assert not model.setData(model.index(GPA, NAME), "housing")
    assert "already called" in user.window.banner.label.text()
    assert not user.document.settings.columns


def test_the_frozen_column_follows_who_is_who(user, check):
    user.document.revise(msg("Choose"), replace(user.document.settings, naming=("Name",)))
    user.settle()
    assert user.window.table.view.columns_in_view()[0] == forms.HEADINGS.index("Name")


def test_the_meanings_show_how_each_answer_is_read_now(user, check):
    check.columns.view.setCurrentIndex(check.columns.model.index(PRIZE, NAME))
    for expected in ("Blank", "None"):
        user.click(check.columns.meanings)
        dialog = QApplication.activeModalWidget()
        assert dialog.table.item(0, READ_AS).text() == expected
        header = dialog.table.horizontalHeader()
        assert all(header.sectionSize(part) >= header.sectionSizeHint(part) for part in range(header.count()))
        dialog.reject()
        if expected == "Blank":
            press(user, "Highest prize", "None")


def test_a_selected_cell_says_what_was_done_to_it(user, check):
    table = user.window.table

    def said_of(row, column):
        table.view.go_to(row, column)
        return table.inspector.reason.text()

    row = int(np.argmax(table.model.content.statuses[:, PRIZE] == Status.BLANK))
    assert said_of(row, PRIZE) == str(user.document.now.profile.columns[PRIZE].waits.why)
    press(user, "Highest prize", "None")
    assert said_of(row, PRIZE) == "This cell is empty in the file, which in this column means None."
    first, second = (table.model.content.shown(row, HOUSING) for row in (20, 21))
    other = "Owned" if second == "Rented" else "Rented"
    table.model.enter(msg("Paste"), {(20, HOUSING): None, (21, HOUSING): other})
    user.settle()
    assert said_of(20, HOUSING) == f"“{first}” was taken out as not true."
    assert said_of(21, HOUSING) == f"Entered as the true value, in place of “{second}”."


def test_typing_an_answer_that_the_column_lacks_says_how_to_add_it(user, check):
    assert not user.window.table.model.enter(msg("Paste"), {(20, HOUSING): "Dormitory"})
    assert "What its answers mean" in user.window.banner.label.text()


def test_delete_on_a_known_cell_says_how_to_blank_it(user, check):
    table = user.window.table
    user.window.tabs.setCurrentWidget(table)
    table.view.go_to(20, HOUSING)
    next(action for action in table.tools.edit_actions if "Take back" in action.text()).trigger()
    assert "Make blank" in user.window.banner.label.text()
    assert not user.document.corrections


def test_last_year_s_answers_do_not_undo_this_year_s(user, check, tmp_path):
    press(user, "Highest prize", "None")
    user.save_project(tmp_path / "this year.eduamvm")
    user.open(forms.write(tmp_path / "next.csv", seed=1))
    press(user, "Housing", "estimate")
    user.will_choose(tmp_path / "this year.eduamvm")
    user.click(check.earlier)
    user.settle()
    assert user.document.settings.columns.keys() == {"Highest prize", "Housing"}
