from PySide6.QtGui import QAction
from PySide6.QtWidgets import QLabel

from eduamvm_gui.data.earlier_years import EarlierYearsDialog
from tests.core.tables import csv_of
from tests.core.test_earlier_year import EARLIER, NOW, USED


def test_an_earlier_year_is_added_seen_removed_and_brought_back(user, tmp_path):
    document = user.document
    user.open(csv_of(tmp_path, NOW))
    document.revise(document.now.history[0].what, document.settings.with_column("Family income", blanks="estimate"))
    user.settle()
    user.fill()
    next(a for a in user.window.findChildren(QAction) if "earlier year" in a.text()).trigger()
    dialog = user.window.findChild(EarlierYearsDialog)

    user.will_choose(csv_of(tmp_path, {"Height": range(20), "Weight": range(20, 60, 2)}, "other.csv"))
    user.click(dialog.add)
    user.until(dialog.banner.isVisible)
    assert not document.corrections.files

    user.will_choose(csv_of(tmp_path, EARLIER, "2026.csv"))
    user.click(dialog.add)
    user.until(lambda: dialog.remove and dialog.remove[0].isEnabled())
    assert any("of 400 rows can be learned from" in label.text() for label in dialog.findChildren(QLabel))
    assert USED in str(document.now.plan[4].why)
    assert len(document.now.table) == len(NOW)

    user.click(dialog.remove[0])
    user.settle()
    assert not dialog.remove
    assert USED not in str(document.now.plan[4].why)
    dialog.reject()
    document.undo.undo()
    assert USED in str(document.now.plan[4].why)
