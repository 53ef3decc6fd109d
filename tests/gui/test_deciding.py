"""Search and sort the lists, decide on an applicant in their view, and close the round, with real clicks."""

import numpy as np
import pytest
from msgspec import structs
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QDialogButtonBox

from eduamvm_core.base.messages import Message
from eduamvm_core.base.rulings import RulingKind
from eduamvm_core.settings.papers import Papers
from eduamvm_gui.tabs.awards.applicant_dialog import ApplicantDialog
from eduamvm_gui.tabs.awards.ruling_dialogs import ReopenDialog, RulingDialog
from tests.awards.applicants import NEED_AND_MERIT, QUICK, made_up, write_rows

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def ranked(user, tmp_path):
    def rank(blanks):
        user.open(write_rows(tmp_path / "a.csv", made_up(60, blanks)))
        user.document.revise(Message("Set"), structs.replace(QUICK, policy=NEED_AND_MERIT))
        user.settle()
        user.fill()
        user.window.tabs.setCurrentWidget(user.window.awards)
        wait(user)
        return user.window.awards

    return rank


def wait(user):
    session = user.window.awards.session
    user.until(lambda: session.words and session.is_current and not session.working)
    return session.words.decision.ranking


def shown(user, kind):
    return next(each for each in user.window.findChildren(kind) if each.isVisible())


def give_reason(user, kind, reason):
    dialog = shown(user, kind)
    user.qtbot.keyClicks(dialog.reason, reason)
    user.click(dialog.buttons.button(QDialogButtonBox.StandardButton.Ok))
    return dialog


def click_line(user, view, line, twice=False):
    at = view.visualRect(view.model().index(line, 1)).center()
    user.qtbot.mouseClick(view.viewport(), LEFT, pos=at)
    if twice:
        user.qtbot.mouseDClick(view.viewport(), LEFT, pos=at)


def click_heading(user, view, heading):
    header = view.horizontalHeader()
    left = header.sectionViewportPosition(view.model().table.headings.index(heading))
    user.qtbot.mouseClick(header.viewport(), LEFT, pos=QPoint(left + 15, 8))


def test_sorting_and_searching_keep_the_selection_and_an_answer_goes_to_its_applicant(user, ranked):
    tab, document = ranked(0.2), user.document
    user.click(tab.deciding.closing)
    assert "cannot be closed yet" in user.window.banner.label.text()
    view, requests = tab.verify.view, tab.session.words.decision.requests
    first = document.selected
    for _ in range(2):
        click_heading(user, view, "Applicant")
    assert view.model().table.applicants.tolist() == sorted(requests.rows.tolist(), reverse=True)
    assert document.selected == first == requests[view.position].row

    last = requests[len(requests) - 1]
    who = document.dataset.identity.label(last.row)
    user.qtbot.keyClicks(tab.deciding.search, who)
    assert set(view.model().table.applicants) == {last.row}
    click_line(user, view, view.model().rowCount() - 1)
    assert who in tab.deciding.view.text()
    user.click(tab.deciding.view)
    page = shown(user, ApplicantDialog).page.toPlainText()
    assert all(part in page for part in ("What to ask them", "(estimated)", "Likely range", "a.csv"))
    shown(user, ApplicantDialog).reject()
    column = document.dataset.table.columns[last.column].name
    user.qtbot.keyClicks(tab.verify.answer, {"GPA": "3.5", "Income": "2000000"}[column])
    user.click(tab.verify.enter)
    user.settle()
    assert list(document.corrections.cells) == [document.dataset.key(last.row, last.column)]


def test_a_winner_declines_the_reserve_moves_up_and_the_closed_round_is_locked(user, ranked, tmp_path):
    tab, document = ranked(0), user.document
    before, reserve = wait(user), tab.reserves.model().table.applicants[0]
    click_line(user, tab.ranking, 0, twice=True)
    winner, view = document.selected, shown(user, ApplicantDialog)
    user.click(view.rulings[RulingKind.CHOSEN])
    refused = give_reason(user, RulingDialog, "")
    assert "needs a reason" in refused.banner.label.text()
    refused.reject()
    user.click(view.rulings[RulingKind.DECLINED])
    give_reason(user, RulingDialog, "<b>Abroad</b>")
    assert np.flatnonzero(wait(user).placed != before.placed).tolist() == sorted([winner, reserve])
    assert "Declined. Reason: <b>Abroad</b>" in view.page.toPlainText()
    user.click(view.take_back)
    assert (wait(user).placed == before.placed).all()
    view.reject()
    user.window.menus.undo.trigger()
    assert not wait(user).placed[winner]
    assert (document.selected, tab.decisions.model().rowCount()) == (winner, 1)

    user.click(tab.deciding.closing)
    assert not any(each.isEnabled() for each in (user.window.menus.undo, tab.policy.fields, tab.deciding.decide))
    user.save_project(tmp_path / "p.eduamvm")
    user.open(tmp_path / "p.eduamvm")
    closed = document.now
    document.revise(Message("Change"), structs.replace(document.settings, seed=1))
    assert "was closed on" in user.window.banner.label.text()
    assert (document.settings, document.busy) == (closed.settings, False)
    user.window.tabs.setCurrentWidget(tab)
    assert wait(user).placed[reserve]
    document.set_papers(Papers(number="12/2027"))
    assert (document.settings.papers.number, document.now.closed) == ("12/2027", closed.closed)
    user.window.menus.undo.trigger()
    assert (document.settings.papers.number, document.now.closed) == ("", closed.closed)
    user.click(tab.deciding.closing)
    give_reason(user, ReopenDialog, "An appeal")
    assert (document.now.closed, str(document.now.history[-1].what)) == (None, "Reopen the round: An appeal")
    assert document.has_unsaved_work
    assert tab.policy.fields.isEnabled()
