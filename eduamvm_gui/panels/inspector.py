"""The selected cell: its value, how far to trust it, and why."""

import math
from functools import partial

from PySide6.QtWidgets import QFrame

from eduamvm_core.base.messages import msg, sentences, tr
from eduamvm_core.base.status import Status
from eduamvm_core.base.table import Column, Mark
from eduamvm_core.imputation.reasons import Account, Reasons, percent
from eduamvm_core.profiling.notes import not_applicable_reason
from eduamvm_core.profiling.profile import ColumnProfile
from eduamvm_core.profiling.rows.as_above import COPIED
from eduamvm_core.reports.audit import NO_PLACE
from eduamvm_core.sheets.addresses import describe_origin
from eduamvm_core.sheets.grid import display
from eduamvm_gui.panels.cells.content import Content
from eduamvm_gui.panels.cells.model import CellModel
from eduamvm_gui.panels.cells.view import CellView
from eduamvm_gui.theme import GAP
from eduamvm_gui.widgets.basic import OneLine, button, clear, row, stack, text, with_role
from eduamvm_gui.widgets.looks import NAMES

_CHANCES_SHOWN = 3


class Inspector(QFrame):
    """Explains the selected cell: its value, its range and its reason."""

    def __init__(self, model: CellModel, view: CellView) -> None:
        super().__init__()
        self._model, self._view = model, view
        self.title, self.trust, self.reason, self.links = (
            OneLine(role="strong"),
            OneLine(),
            text(role="muted"),
            row(gap=2),
        )
        self.setLayout(stack(self.title, self.trust, self.reason, None, self.links, gap=2, margin=GAP + 2))
        self.setMinimumHeight(5 * self.fontMetrics().height() + 4 * GAP)
        with_role(self, "card")
        view.selectionModel().currentChanged.connect(self._refresh)
        model.dataChanged.connect(self._refresh)
        model.modelReset.connect(self._refresh)

    def _refresh(self) -> None:
        clear(self.links)
        index, content = self._view.currentIndex(), self._model.content
        if not content or not index.isValid():
            self._say(tr("Select a cell"), "", tr("A filled cell shows its range and its reason here."))
            return
        (at, j), dataset = self._model.cell_at(index), content.dataset
        column, status, shown = dataset.profile.columns[j], content.status(at, j), content.shown(at, j)
        place = tr("{column}, row {row}", column=column.label, row=dataset.table.row_name(at))
        title = f"{place}: {shown}" if shown else place
        title = f"{title}  ·  {NAMES[status]}" if status in NAMES else title
        if content.fills and column.states[at] in (Status.BLANK, Status.NOT_APPLICABLE, Status.CALCULATED):
            reasons = Reasons(dataset.profile, content.fills)
            account = reasons.account(at, j)
            self._say(title, _trust(account, column), account.reason)
            if account.status is Status.ESTIMATED and not column.formula:
                self._link_rows(content, account.donors or reasons.similar_rows(at, j), j, used=bool(account.donors))
        else:
            self._say(title, "", _about(content, at, j))
        self.links.addStretch(1)
        if status is not Status.LEFT_OUT and not content.is_locked(at, j):
            words = tr("Correct it") if status is Status.KNOWN else tr("Enter the true value")
            self.links.addWidget(button(words, partial(self._view.edit, index), "link"))

    def _say(self, title: str, trust: str, reason: object) -> None:
        self.title.setText(title)
        self.trust.setText(trust)
        self.trust.setVisible(bool(trust))
        self.reason.setText(str(reason))

    def _link_rows(self, content: Content, rows: tuple[int, ...], column: int, used: bool) -> None:
        if rows:
            words = tr("Most similar applicants:") if used else tr("Similar applicants, for comparison only:")
            self.links.addWidget(text(words, "muted", wrap=False))
        for other in rows:
            name = tr("row {row}", row=content.dataset.table.row_name(other))
            self.links.addWidget(button(name, partial(self._view.go_to, other, column), "link"))


def _about(content: Content, at: int, j: int) -> object:
    """A cell that was not filled."""
    dataset = content.dataset
    column, cells = dataset.profile.columns[j], dataset.table.columns[j]
    if column.states[at] == Status.LEFT_OUT:
        return dataset.profile.why_left_out(at)
    if column.formula:
        return _about_calculated(column, at)
    if at in cells.copied:
        return COPIED
    if column.states[at] == Status.LOCKED and dataset.table.lacks(at, j):
        return NO_PLACE
    if dataset.table.layout and column.name == dataset.table.layout.sheet_column:
        return dataset.why_locked(at, j)
    if not (origin := dataset.origin(at, j)) or (cells.replaced.get(at) is not None and cells.cell(at) is None):
        return _about_unread(cells, column, at)
    if content.status(at, j) is Status.VERIFIED:
        return tr("The true value, from {place}. It counts as a known cell.", place=describe_origin(origin))
    if column.states[at] == Status.SUSPECT:
        return _about_suspect(column, at)
    if column.states[at] == Status.NOT_APPLICABLE:
        return not_applicable_reason(column, dataset.profile.columns)
    if cells.marks[at] & Mark.ESTIMATE.value:
        return tr("An earlier save estimated this cell, so it counts as blank and not as a fact.")
    if cells.cell(at) is None and not math.isnan(column.values[at]):
        return tr("This cell is empty in the file, which in this column means {value}.", value=content.shown(at, j))
    return {
        Status.BLANK: column.set_aside or (column.waits and column.waits.why) or tr("Press Fill to estimate it."),
        Status.NIL: tr("This dash probably means nil, so it is not filled."),
        Status.LOCKED: tr("Formulas, errors and merged cells are never overwritten."),
    }.get(
        Status(column.states[at]),
        tr("As it is in {place}. Filling never changes a known cell.", place=describe_origin(origin)),
    )


def _about_calculated(column: ColumnProfile, at: int) -> object:
    why = [msg("It rests on a cell that is not known.")] if column.states[at] == Status.CALCULATED else []
    notes = [note.text for note in column.notes if column.states[at] == Status.LOCKED]
    return sentences(filter(None, [*why, *notes, column.set_aside]))


def _about_suspect(column: ColumnProfile, at: int) -> object:
    suspect = column.suspects[at]
    if math.isnan(suspect.proposed):
        return suspect.reason
    return tr("{reason} It is probably {value}.", reason=suspect.reason, value=column.reading.show(suspect.proposed))


def _about_unread(cells: Column, column: ColumnProfile, at: int) -> str:
    """A cell whose value was not read from any file."""
    before = display(cells.replaced.get(at)).strip()
    if not cells.marks[at] & Mark.VERIFIED.value:
        if column.states[at] == Status.KNOWN:
            return tr("It follows from who is in the joined file.")
        return tr("The joined file has no true value for this applicant.")
    if before and cells.cell(at) is None:
        return tr("“{before}” was taken out as not true.", before=before)
    if before:
        return tr("Entered as the true value, in place of “{before}”.", before=before)
    return tr("You entered this as the true value. It counts as a known cell.")


def _trust(account: Account, column: ColumnProfile) -> str:
    show = column.reading.show
    if account.range and account.range[0] == account.range[1]:
        return tr("9 times in 10 this is the true value.")
    if account.range:
        return tr(
            "9 times in 10 the true value is from {low} to {high}.",
            low=show(account.range[0]),
            high=show(account.range[1]),
        )
    return "  ·  ".join(f"{percent(chance)} {show(level)}" for level, chance in account.chances[:_CHANCES_SHOWN])
