"""Calculated columns are added, changed and removed in the window."""

from msgspec import structs
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from eduamvm_core.base.messages import Message
from eduamvm_core.base.status import Status
from eduamvm_core.settings import Calculation
from eduamvm_core.settings.policy import Criterion, Policy
from eduamvm_gui.data.calculations import edit_calculations
from eduamvm_gui.panels.cells.content import Content
from tests.awards.applicants import made_up, write_rows


def test_a_column_is_made_with_the_picker_previewed_renamed_and_removed(user, tmp_path):
    document, rows = user.document, made_up()

    def opened():
        edit_calculations(user.window, document)
        return QApplication.activeModalWidget()

    def confirm(dialog):
        dialog.accept()
        user.until(lambda: not QApplication.activeModalWidget())
        user.settle()

    user.open(write_rows(tmp_path / "a.csv", rows))
    user.fill()
    dialog = opened()
    user.qtbot.keyClicks(dialog.name, "Half")
    for picker, words in ((dialog.functions, "ABS"), (dialog.columns, "Income")):
        picker.setCurrentItem(picker.findItems(words, Qt.MatchFlag.MatchStartsWith)[0])
        user.qtbot.keyClick(picker, Qt.Key.Key_Return)
    user.qtbot.keyClicks(dialog.formula, "/")
    dialog.accept()
    user.until(lambda: "cannot be read" in dialog.banner.label.text())
    user.qtbot.keyClicks(dialog.formula, "2")
    user.until(lambda: "Estimated: " in dialog.summary.text())
    assert dialog.preview.model().table.rows[0] == ["2", f"{rows[0]['Income'] // 2:,}", f"{rows[0]['Income']:,}"]
    confirm(dialog)
    assert document.settings.calculations == (Calculation("Half", "ABS([Income]/2)"),)
    content, blank = Content(document.now), [row["Income"] for row in rows].index("")
    assert (content.status(blank, 8), content.value(blank, 8)) == (Status.ESTIMATED, content.value(blank, 7) / 2)

    document.revise(Message(""), structs.replace(document.settings, policy=Policy(5, (Criterion("Half"),))))
    dialog = opened()
    user.qtbot.keyClicks(dialog.name, " pay")
    confirm(dialog)
    assert document.settings.policy.criteria[0].column == document.now.table.columns[-1].name == "Half pay"

    dialog = opened()
    user.click(dialog.remove)
    dialog.accept()
    assert "policy uses Half pay" in dialog.banner.label.text()
    document.revise(Message(""), structs.replace(document.settings, policy=Policy()))
    confirm(dialog)
    assert len(document.now.table.columns) == 8
    document.undo.undo()
    assert document.now.table.columns[-1].name == "Half pay"
