"""The row above the lists: search them, open the selected applicant, decide on them, and close the round."""

from collections.abc import Callable, Iterable
from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QLineEdit, QMenu, QPushButton, QWidget

from eduamvm_core.base.errors import UserError
from eduamvm_core.base.messages import msg, tr
from eduamvm_core.base.rulings import RULING_WORDS, RulingKind
from eduamvm_core.base.shortening import short
from eduamvm_gui.tabs.awards.applicant_dialog import ApplicantDialog
from eduamvm_gui.tabs.awards.applicant_list import ApplicantList
from eduamvm_gui.tabs.awards.ruling_dialogs import ReopenDialog, RulingDialog, record
from eduamvm_gui.tabs.awards.session import Session
from eduamvm_gui.widgets.basic import button, row

_LONGEST_NAME = 32  # letters, so that the row fits a small window


class DecidingBar(QWidget):
    """Its `menu` has the same commands for the menu bar, where they also serve the Table tab's selection."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._document = session, session.document
        self.search = QLineEdit(placeholderText=tr("Find a name or an identifier"), clearButtonEnabled=True)
        self.search.setAccessibleName(self.search.placeholderText())
        self.search.setMaximumWidth(260)
        self.menu, self._decisions = QMenu(tr("&Round"), self), QMenu(self)
        self.view_action = _action(self.menu, "", self._view)
        self.view_action.setShortcut("Ctrl+I")
        self.rulings = {
            kind: _action(self._decisions, f"{words}…", partial(self._decide_on_selected, kind))
            for kind, words in RULING_WORDS.items()
        }
        self.take_back = _action(self._decisions, tr("Take the decision back"), partial(self._decide_on_selected, None))
        self.menu.addMenu(self._decisions)
        self.menu.addSeparator()
        self.close_action = _action(self.menu, "", self._close_or_reopen)
        self.view, self.closing = button("", self.view_action.trigger), button("", self.close_action.trigger)
        self.decide = QPushButton(tr("Record a decision"))
        self.decide.setMenu(self._decisions)
        self.setLayout(row(self.search, self.view, self.decide, None, self.closing))
        self.layout().setStretchFactor(self.search, 2)  # type: ignore[union-attr]
        for signal in (self._document.changed, self._document.selection.changed, self._document.jobs.changed):
            signal.connect(self._refresh)
        session.changed.connect(self._refresh)
        self._document.replaced.connect(self.search.clear)
        self._refresh()

    def serve(self, lists: Iterable[ApplicantList]) -> None:
        """Search these lists, and give each the double click and the menu of the right button."""
        for each in lists:
            self.search.textChanged.connect(each.search)
            each.doubleClicked.connect(self.view_action.trigger)
            each.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
            each.customContextMenuRequested.connect(partial(self._pop_up, each))

    def _pop_up(self, over: ApplicantList, at: QPoint) -> None:
        if over.indexAt(at).isValid():
            menu = QMenu(over)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            menu.addActions([self.view_action, *self._decisions.actions()])
            menu.popup(over.viewport().mapToGlobal(at))

    @property
    def _is_ranked(self) -> bool:
        session = self._session
        return session.words is not None and not session.working and session.is_current

    def _refresh(self) -> None:
        now, at = self._document.round, self._document.selected
        view, decide, closed = tr("View the selected applicant…"), tr("Record a decision"), bool(now and now.closed)
        if now and at is not None:
            who = short(now.dataset.identity.label(at), _LONGEST_NAME).replace("&", "&&")
            view, decide = tr("View {who}…", who=who), tr("Record a decision on {who}", who=who)
        self.view_action.setText(view)
        self.view_action.setEnabled(at is not None)
        self._decisions.setTitle(decide)
        may_decide = at is not None and not closed
        self.decide.setEnabled(may_decide)
        for part in (self._decisions.menuAction(), *self.rulings.values()):
            part.setEnabled(may_decide)
        self.take_back.setEnabled(bool(may_decide and now and at in now.rulings))
        self.close_action.setText(tr("Reopen the round…") if closed else tr("Close the round"))
        self.close_action.setEnabled(closed or self._is_ranked)
        for each, action in ((self.view, self.view_action), (self.closing, self.close_action)):
            each.setText(action.text())
            each.setEnabled(action.isEnabled())

    def _view(self) -> None:
        if (at := self._document.selected) is not None:
            ApplicantDialog(self.window(), self._session, at, self._decide).open()

    def _decide_on_selected(self, kind: RulingKind | None) -> None:
        if (at := self._document.selected) is not None:
            self._decide(self.window(), at, kind)

    def _decide(self, parent: QWidget, at: int, kind: RulingKind | None) -> None:
        if kind:
            RulingDialog(parent, self._document, at, kind).open()
        else:
            record(self._document, int(self._document.now.dataset.applicants[at]), None)

    def _close_or_reopen(self) -> None:
        document, words = self._document, self._session.words
        if document.now.closed:
            ReopenDialog(self.window(), document).open()
        elif words and self._is_ranked:
            try:
                document.close_round(words.decision)
            except UserError as error:
                document.failed.emit(error.message)
            else:
                document.said.emit(msg("The round is closed and locked. Save the project to keep it so."))


def _action(menu: QMenu, words: str, act: Callable[[], object]) -> QAction:
    action = menu.addAction(words)
    action.setMenuRole(QAction.MenuRole.NoRole)
    action.triggered.connect(lambda: act())
    return action
