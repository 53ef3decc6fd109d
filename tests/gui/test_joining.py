"""Joining a file in the window."""

from PySide6.QtCore import Qt

from eduamvm_gui.data.join import JoinDialog
from eduamvm_gui.data.join_columns import LEFT_OUT
from eduamvm_gui.data.update import UpdateDialog
from eduamvm_gui.panels.inspector import Inspector
from tests.round import registry
from tests.round.registry import ABSENT, BLANK, HEADINGS, SUSPECT, TRUE
from tests.round.test_joining import FILLED, verified


def previewed(user):
    dialog = next(each for each in user.window.findChildren(JoinDialog) if each.isVisible())
    user.until(lambda: not user.document.jobs.is_running("join"))
    return dialog


def pick(drop_down, value):
    drop_down.choose(value)
    drop_down.activated.emit(drop_down.currentIndex())


def test_a_file_is_previewed_joined_changed_removed_and_undone(user, tmp_path):
    source, other = registry.write(tmp_path)
    document, menus = user.document, user.window.menus
    user.open(source)
    user.will_choose(other)
    menus.join.trigger()
    dialog = previewed(user)
    assert (dialog.ours.value, dialog.theirs.value) == ("Student ID", "Mahasiswa")
    assert dialog.focusWidget() is dialog.ours
    titles = [dialog.lists.tabText(place) for place in range(3)]
    assert titles == ["Disagreements (2)", f"Blanks filled ({len(FILLED)})", f"Not matched ({len(ABSENT)})"]
    pick(dialog.ours, "Application ID")
    assert previewed(user).summary.text().startswith("0 of")
    pick(dialog.ours, "Student ID")
    user.click(previewed(user).join)
    user.settle()
    assert verified(document.now) == FILLED

    user.window.tabs.setCurrentWidget(user.window.table)
    user.window.table.view.go_to(BLANK[0], 3)
    assert "of registry.csv" in user.window.table.findChild(Inspector).reason.text()
    assert user.window.table.view.currentIndex().data(Qt.ItemDataRole.DisplayRole).endswith(f"{TRUE[BLANK[0]]:.2f}")

    menus.joined.actions()[0].trigger()
    pick(previewed(user).columns.winners["IPK"], "suspects")
    pick(previewed(user).columns.uses["Credits"], LEFT_OUT)
    user.click(previewed(user).join)
    user.settle()
    assert verified(document.now) == sorted([SUSPECT, *FILLED])
    assert [column.name for column in document.now.table.columns] == [*HEADINGS, "In registry.csv"]

    menus.joined.actions()[0].trigger()
    user.click(previewed(user).remove)
    user.settle()
    assert (verified(document.now), menus.joined.isEnabled()) == ([], False)
    document.undo.undo()
    assert verified(document.now) == sorted([SUSPECT, *FILLED])


def test_an_update_from_another_table_offers_a_join(user, tmp_path):
    source, other = registry.write(tmp_path)
    user.open(source)
    before = user.document.dataset
    user.will_choose(other)
    user.window.menus.update.trigger()
    user.settle()
    assert user.document.dataset is before
    dialog = user.window.findChild(UpdateDialog)
    assert dialog.focusWidget() is dialog.proceed
    user.click(dialog.proceed)
    user.click(previewed(user).join)
    user.settle()
    assert (user.document.now.source, verified(user.document.now)) == (before.source, FILLED)
