"""The table behaves like a spreadsheet."""

import numpy as np
from PySide6.QtCore import QItemSelection, QItemSelectionModel, QPoint, Qt
from PySide6.QtGui import QGuiApplication

from eduamvm_core.base.status import Status
from eduamvm_core.reports.audit import audit_lines
from eduamvm_gui.panels.cells import model
from tests.project.rounds import verified_in

NUMBER, GPA, CREDITS, INCOME = 0, 2, 3, 5


def click_heading(user, column):
    header = user.window.table.view.horizontalHeader()
    middle = QPoint(header.sectionViewportPosition(column) + header.sectionSize(column) // 2, 5)
    user.qtbot.mouseClick(header.viewport(), Qt.MouseButton.LeftButton, pos=middle)


def choose_filter(user, name):
    tools = user.window.table.tools
    tools.filter.choose(name)
    tools.filter.activated.emit(tools.filter.currentIndex())


def select_block(table, top, left, bottom, right):
    block = QItemSelection(table.model.index(top, left), table.model.index(bottom, right))
    table.view.selectionModel().select(block, QItemSelectionModel.SelectionFlag.ClearAndSelect)


def test_a_heading_sorts_up_then_down_then_back_with_blanks_last(user):
    user.open()
    model, gpa = user.window.table.model, user.document.dataset.profile.columns[GPA].values
    for sign in (1, -1):
        click_heading(user, GPA)
        assert (np.diff(sign * gpa[model.rows[:-24]]) >= 0).all()
        assert np.isnan(gpa[model.rows[-24:]]).all()
    click_heading(user, GPA)
    assert (model.rows == np.arange(300)).all()


def test_an_edit_in_a_sorted_view_lands_on_the_right_applicant(user):
    user.open()
    table = user.window.table
    click_heading(user, GPA)
    row = int(table.model.rows[-1])
    assert table.model.setData(table.model.index(299, GPA), "2.5")
    user.settle()
    assert user.document.dataset.profile.columns[GPA].values[row] == 2.5
    assert table.model.rows[-1] == row


def test_a_filter_shows_only_its_rows_and_lifts_for_a_link(user):
    user.open()
    user.fill()
    table = user.window.table
    choose_filter(user, "estimated")
    estimated = (table.model.content.statuses == Status.ESTIMATED).any(axis=1)
    assert table.model.rows.tolist() == np.flatnonzero(estimated).tolist()
    assert table.tools.count.text() == f"{estimated.sum()} of 300 rows"
    table.view.go_to(int(np.argmin(estimated)), GPA)
    assert (table.model.rowCount(), table.view.current_cell()[0]) == (300, np.argmin(estimated))


def test_find_goes_through_the_matches_and_says_when_there_are_none(user):
    user.open()
    table, found = user.window.table, []
    user.qtbot.keyClicks(table.tools.search, "a29")
    for _ in range(11):
        user.qtbot.keyClick(table.tools.search, Qt.Key.Key_Return)
        found.append(table.view.current_cell()[0])
    assert found == [*range(289, 299), 289]
    user.qtbot.keyClicks(table.tools.search, "x\r")
    assert "not in the rows shown" in table.tools.count.text()


def test_a_worker_sorts_and_searches_a_large_table_to_the_same_effect(user, monkeypatch):
    user.open()
    user.fill()
    table, seen = user.window.table, []
    for at_once, sought in ((10**6, "a29"), (0, "A29")):
        monkeypatch.setattr(model, "_AT_ONCE", at_once)
        table.view.heading_clicked.emit(GPA)
        user.until(lambda: table.model.sorting)
        table.view.setCurrentIndex(table.model.index(0, GPA))
        table.tools.search.setText(sought)
        table.tools.search.returnPressed.emit()
        assert user.window.jobs.is_running("table") == (not at_once)
        user.until(lambda: not user.window.jobs.is_running("table"))
        seen.append((table.model.rows.tolist(), table.view.current_cell()))
        while table.model.sorting:
            table.view.heading_clicked.emit(GPA)
            user.until(lambda: not user.window.jobs.is_running("table"))
    assert seen[0] == seen[1]


def test_the_identifier_is_frozen_and_running_numbers_sort_as_numbers(user, tmp_path):
    rows = [f"{n},{n % 4},S{1000 + n * 7}" for n in range(1, 41)]
    (tmp_path / "list.csv").write_text("\n".join(["No,Dependants,Student ID", *rows]))
    user.open(tmp_path / "list.csv")
    table = user.window.table
    assert table.view.columns_in_view() == [2, 0, 1]
    assert [table.view.frozen.isColumnHidden(j) for j in range(3)] == [True, True, False]
    click_heading(user, 0)
    click_heading(user, 0)
    assert table.model.rows.tolist() == list(range(39, -1, -1))


def test_a_pasted_block_is_all_taken_or_all_refused_and_undone_in_one_step(user):
    user.open()
    table = user.window.table
    select_block(table, 0, GPA, 0, GPA)
    QGuiApplication.clipboard().setText("3.11\t101\r\n9.5\t102\r\n")
    table.tools.paste.trigger()
    assert "Row 5" in user.window.banner.label.text()
    assert not verified_in(user.document.now)

    QGuiApplication.clipboard().setText("3.11\t101\r\n3,12\t102\r\n")
    table.tools.paste.trigger()
    user.settle()
    assert verified_in(user.document.now) == {
        (4, "GPA"): 3.11,
        (4, "Credits"): 101,
        (5, "GPA"): 3.12,
        (5, "Credits"): 102,
    }
    user.document.undo.undo()
    assert not verified_in(user.document.now)


def test_a_corrected_cell_is_audited_with_what_it_replaced(user):
    user.open()
    table = user.window.table
    row = int(np.argmax(table.model.content.statuses[:, CREDITS] == Status.KNOWN))
    before = table.model.content.shown(row, CREDITS)
    table.model.setData(table.model.index(row, CREDITS), "7")
    user.settle()
    user.fill()
    opened = user.document.dataset
    (line,) = [
        line for line in audit_lines(opened.table, opened.profile, user.document.fills) if line.status == "verified"
    ]
    assert line.value == 7
    assert f"in place of “{before}”" in line.reason


def test_copied_estimates_stay_marked_and_cannot_be_pasted_back(user):
    user.open()
    user.fill()
    table = user.window.table
    row = int(user.document.fills.estimated[INCOME].rows[0])
    select_block(table, row, NUMBER, row, INCOME)
    table.tools.copy.trigger()
    data = QGuiApplication.clipboard().mimeData()
    assert data.text().split("\t") == [table.model.content.shown(row, j) for j in range(6)]
    assert "FFF2CC" in data.html().split("<td")[-1]
    table.tools.paste.trigger()
    assert "holds estimates" in user.window.banner.label.text()
    QGuiApplication.clipboard().clear()
