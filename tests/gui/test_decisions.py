"""Overruling the program, and taking it back."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QDialogButtonBox, QLabel, QLineEdit, QPushButton

from eduamvm_core.base.messages import Message
from eduamvm_core.base.status import Status
from eduamvm_core.settings import LEAVE_BLANK, Category, Severity, Strategy
from eduamvm_gui.dialogs.column import ColumnDialog
from eduamvm_gui.dialogs.reading import ReadingDialog
from eduamvm_gui.dialogs.rules import RulesDialog

GPA, INCOME = 2, 5


def link(parent, words):
    QApplication.processEvents()  # which shows what has just been laid out
    return next(b for b in parent.findChildren(QPushButton) if b.text().startswith(words) and b.isVisible())


def confirm(user, dialog):
    user.click(dialog.buttons.button(QDialogButtonBox.StandardButton.Ok))
    user.settle()


def select(user, row, column):
    view = user.window.table.view
    view.scrollTo(index := view.model().index(row, column))
    user.qtbot.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=view.visualRect(index).center())


def test_switching_strategy_fills_again_and_undo_brings_the_first_fills_back(user):
    user.open()
    user.fill()
    tested = user.document.fills
    user.click(user.window.table.columns.strategies[Strategy.PUBLISHED])
    user.settle()
    assert [choice.method for choice in user.document.fills.plan[1:]] == ["knn", "knn", "kmeans", "kmeans", "mice"]
    user.document.undo.undo()
    assert user.document.fills is tested
    assert user.window.table.columns.strategies[Strategy.TESTED].isChecked()


def test_a_column_can_be_left_blank(user):
    user.open()
    panel = user.window.table.columns
    user.click(panel.cards[INCOME].toggle)
    method = panel.cards[INCOME].method
    user.qtbot.keyClick(method, Qt.Key.Key_End)
    assert user.document.settings.column("Parental income").method == LEAVE_BLANK
    user.settle()
    user.fill()
    assert user.document.fills.count(INCOME) == 0
    assert user.document.fills.count(GPA) == 24


def test_a_code_is_flagged_and_the_inspector_says_why(user, tmp_path):
    rows = [f"{2 + n % 7},{999 if n % 9 == 0 else n % 5}" for n in range(1, 61)]
    (tmp_path / "coded.csv").write_text("\n".join(["Semester,Dependants", *rows]))
    user.open(tmp_path / "coded.csv")
    model = user.window.table.model
    assert (model.content.statuses == Status.SUSPECT).sum() == 6
    select(user, 8, 1)
    assert any("a code for “unknown”" in label.text() for label in user.window.table.inspector.findChildren(QLabel))


def test_a_similar_applicant_is_one_click_away(user):
    user.open()
    user.document.revise(Message("KNN"), user.document.settings.with_column("Parental income", method="knn"))
    user.settle()
    user.fill()
    estimated = user.document.fills.estimated[INCOME]
    select(user, int(estimated.rows[0]), INCOME)
    user.click(link(user.window.table.inspector, "row "))
    here = user.window.table.view.currentIndex()
    assert (here.row(), here.column()) == (estimated.donors[0, 0], INCOME)


def test_a_true_value_is_checked_and_then_counts_as_known(user):
    user.open()
    table = user.window.table
    row = int(np.argmax(table.model.content.statuses[:, GPA] == Status.BLANK))
    select(user, row, GPA)
    for typed, status in (("7", Status.BLANK), ("3,5", Status.VERIFIED)):
        table.view.edit(table.view.currentIndex())
        editor = next(field for field in table.view.findChildren(QLineEdit) if field.isVisible())
        user.qtbot.keyClicks(editor, typed)
        user.qtbot.keyClick(editor, Qt.Key.Key_Return)
        user.until(lambda: table.view.state() != table.view.State.EditingState)
        user.settle()
        assert table.model.content.status(row, GPA) is status
    assert user.document.dataset.profile.columns[GPA].values[row] == 3.5
    assert not table.model.flags(table.model.index(row, 0)) & Qt.ItemFlag.ItemIsEditable


def test_bounds_set_in_the_column_dialog_hold_for_fills(user):
    user.open()
    panel = user.window.table.columns
    user.click(panel.cards[GPA].toggle)
    user.click(link(panel.cards[GPA], "Kind"))
    dialog = user.window.findChild(ColumnDialog)
    user.qtbot.keyClicks(dialog.most, "high")
    confirm(user, dialog)
    assert "takes a number" in dialog.banner.label.text()
    dialog.most.setText("3.3")
    confirm(user, dialog)
    user.fill()
    assert user.document.fills.estimated[GPA].values.max() <= 3.3


def test_edited_rules_choose_the_method_and_survive_a_settings_file(user, tmp_path):
    user.open()
    user.window.commands.edit_rules()
    dialog = user.window.findChild(RulesDialog)
    dialog.methods[Category.ACADEMIC, Severity.LOW].choose("median")
    confirm(user, dialog)
    assert user.document.now.plan[GPA].method == "median"

    user.will_choose(tmp_path / "settings.json")
    user.window.outputs.settings()
    user.will_answer("Discard it")
    user.open()
    assert user.document.now.plan[GPA].method == "knn"
    user.will_choose(tmp_path / "settings.json")
    user.window.commands.load_settings()
    user.settle()
    assert user.document.now.plan[GPA].method == "median"


def test_the_range_can_be_corrected_and_a_wrong_one_changes_nothing(user):
    user.open()
    for cell_range in ("A4:F103", "nonsense"):
        user.click(user.window.table.change_reading)
        dialog = next(each for each in user.window.findChildren(ReadingDialog) if each.isVisible())
        user.until(dialog.grid.rowCount)
        assert dialog.grid.item(2, 0).font().bold()
        dialog.cell_range.setText(cell_range)
        confirm(user, dialog)
        assert user.window.table.model.rowCount() == 100
    assert user.document.settings.reading.cell_range == "A4:F103"
    assert user.window.banner.isVisible()
