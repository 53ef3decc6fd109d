"""One applicant's view, with the buttons that record a decision on them."""

from collections.abc import Callable, Sequence
from functools import partial
from html import escape

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QTextBrowser, QWidget

from eduamvm_core.base.messages import tr
from eduamvm_core.base.rulings import RULING_WORDS, RulingKind
from eduamvm_core.dataset.corrections import rows_of
from eduamvm_core.reports.applicant_view import ApplicantView
from eduamvm_core.reports.result_table import ResultTable
from eduamvm_gui import theme
from eduamvm_gui.tabs.awards.session import Session
from eduamvm_gui.theme import GAP
from eduamvm_gui.widgets.basic import OneLine, button, row, stack, text

Decide = Callable[[QWidget, int, RulingKind | None], object]  # over which widget, on which row, and what


class ApplicantDialog(QDialog):
    """Stays with its applicant, and shows what each decision does to them."""

    def __init__(self, parent: QWidget, session: Session, at: int, decide: Decide) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._session, self._document, self._decide = session, session.document, decide
        self._applicant, self._row = int(self._document.now.dataset.applicants[at]), at
        self.name, self.standing, self.page = OneLine(role="headline"), text(role="strong"), QTextBrowser()
        self.page.setAccessibleName(tr("Details"))
        self.page.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.page.document().setDocumentMargin(GAP)
        self.rulings = {kind: button(f"{words}…", partial(self._rule, kind)) for kind, words in RULING_WORDS.items()}
        self.take_back = button(tr("Take the decision back"), partial(self._rule, None))
        close = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        close.rejected.connect(self.reject)
        buttons = row(*self.rulings.values(), self.take_back, None, close)
        self.setLayout(stack(self.name, self.standing, self.page, buttons, margin=2 * GAP))
        self.resize(960, 620)
        self._document.changed.connect(self._rank)
        session.changed.connect(self._refresh)
        self._rank()

    def _rank(self) -> None:
        self._session.follow()  # the view can be opened while the Awards tab is not in sight

    def _rule(self, kind: RulingKind | None) -> None:
        self._decide(self, self._row, kind)

    def _refresh(self) -> None:
        now, session = self._document.now, self._session
        at = rows_of([self._applicant], now.dataset.applicants).get(self._applicant)
        if at is None:
            self.reject()
            return
        self._row, who = at, now.dataset.identity.label(at)
        view = ApplicantView(now, None if session.working or session.ranked is not now.dataset else session.words, at)
        self.setWindowTitle(who)
        self.name.setText(who)
        self.standing.setText("  ·  ".join([*view.standing(), *[tr("Ranking…")] * session.working]))
        self.page.setHtml("".join(map(_as_html, view.tables())))
        for each in self.rulings.values():
            each.setEnabled(not now.closed)
        self.take_back.setVisible(at in now.rulings)
        self.take_back.setEnabled(not now.closed)


def _as_html(table: ResultTable) -> str:
    colours = theme.current()

    def line(cells: Sequence[str], style: str = "") -> str:
        each = (
            f'<td align="{"left" if at < table.text_columns else "right"}" '
            f'style="border-bottom: 1px solid {colours.line}; {style}">{escape(cell)}</td>'
            for at, cell in enumerate(cells)
        )
        return f"<tr>{''.join(each)}</tr>"

    lines = line(table.headings, f"color: {colours.muted}") + "".join(map(line, table.rows))
    caption = f'<p style="color: {colours.muted}; margin-top: 4px">{escape(table.caption)}</p>' if table.caption else ""
    grid = f'<table width="99%" cellpadding="4" style="border-collapse: collapse">{lines}</table>'
    return f'<h3 style="margin-bottom: 2px">{escape(table.title)}</h3>{grid}{caption}'
