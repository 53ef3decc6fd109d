"""Several sheets as one table, through the window."""

from PySide6.QtCore import Qt

from eduamvm_gui.dialogs.reading import ReadingDialog
from tests.gui.test_check import press
from tests.round import faculties
from tests.round.test_all_sheets import WITHOUT_GPA, estimates
from tests.sheets import files

EVERYONE = sum(faculties.SIZES.values())


def test_one_answer_reads_them_all_and_a_save_fills_each(user, tmp_path):
    user.open(faculties.write(tmp_path / "list.xlsx"))
    press(user, "Only the sheet", "as one table")
    assert user.window.table.model.headerData(faculties.SIZES["Law"], Qt.Orientation.Vertical) == "Arts!4"
    user.document.undo.undo()
    assert len(user.document.now.table) == faculties.SIZES["Law"]
    user.document.undo.redo()
    user.fill()
    user.save(tmp_path / "filled.xlsx")
    assert {name for name, _ in estimates(files.read(tmp_path / "filled.xlsx", all_sheets=True))} == WITHOUT_GPA


def test_it_is_a_choice_in_where_is_the_table(user, tmp_path):
    user.open(faculties.write(tmp_path / "list.xlsx"))
    user.window.commands.correct_reading()
    dialog = user.window.findChild(ReadingDialog)
    dialog.all_sheets.click()
    user.until(lambda: f"{EVERYONE} rows" in dialog.understood.text())
    dialog.accept()
    user.until(lambda: len(user.document.now.table) == EVERYONE)
    assert user.document.settings.reading.all_sheets
