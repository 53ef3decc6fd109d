"""One column in the side panel: how bad its gaps are, what will fill them and why, and the means to overrule that."""

from collections.abc import Mapping
from functools import partial

from msgspec.structs import asdict
from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QFormLayout, QFrame, QLayout, QToolButton, QWidget

from eduamvm_core.base.messages import figure, msg, tr
from eduamvm_core.base.status import Status
from eduamvm_core.imputation.plan import MethodChoice
from eduamvm_core.methods.registry import METHODS, label
from eduamvm_core.profiling.profile import ColumnProfile, Note
from eduamvm_core.selection.tested import describe_error
from eduamvm_core.settings import LEAVE_BLANK, Category, Severity
from eduamvm_core.settings.terms import title
from eduamvm_gui import theme
from eduamvm_gui.dialogs.column import ColumnDialog
from eduamvm_gui.document import Document
from eduamvm_gui.widgets.basic import DropDown, OneLine, button, frame, row, stack, text, tip, with_role


class _Severity(QWidget):
    """A bar of the share missing, then the share and the severity in words."""

    def __init__(self, column: ColumnProfile) -> None:
        super().__init__()
        self._column = column
        self._words = f"{figure(column.share_missing, '.1%')}  {title(column.severity)}"
        self.setAccessibleName(self._words)
        self.setToolTip(tip(tr("{count:,} blanks", count=column.count(Status.BLANK))))
        self.setFixedSize(64 + self.fontMetrics().horizontalAdvance(f"00.0%   {title(Severity.MEDIUM)}"), 18)

    def paintEvent(self, event: QPaintEvent) -> None:
        palette = theme.current()
        colour = {Severity.HIGH: palette.bad, Severity.MEDIUM: palette.caution}.get(self._column.severity, palette.good)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            for fill, share in ((palette.line, 1), (colour, max(self._column.share_missing, 0.05))):
                painter.setBrush(QColor(fill))
                painter.drawRoundedRect(QRectF(0, 6, 56 * share, 6), 2, 2)
            painter.setPen(QColor(colour))
            painter.drawText(self.rect().adjusted(64, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, self._words)


class ColumnCard(QFrame):
    """Shows one column's share of blanks and its method, and when expanded the means to change them."""

    toggled = Signal()

    def __init__(self, document: Document, column: ColumnProfile, choice: MethodChoice, expanded: bool) -> None:
        super().__init__()
        self._document, self.column, self._choice = document, column, choice
        self.toggle = QToolButton()
        self.toggle.setIcon(theme.icon("collapse" if expanded else "expand", theme.current().muted))
        self.toggle.setAccessibleName(tr("Options for {column}", column=column.name))
        self.toggle.clicked.connect(self.toggled)
        title_label = text(column.label, "strong")
        heading = row(title_label, gap=2)
        title_label.setToolTip(tip(column.name))
        title_label.setMinimumWidth(1)  # it wraps, since cut short, two columns could read alike
        heading.setStretch(0, 1)
        gappy = column.count(Status.BLANK) > 0
        heading.addWidget(_Severity(column) if gappy else text(title(column.kind), "muted", wrap=False))
        heading.addWidget(self.toggle)

        layout = stack(heading, gap=theme.GAP // 2)
        layout.setContentsMargins(theme.GAP + 2, theme.GAP - 2, theme.GAP // 2, theme.GAP - 2)
        if gappy:
            layout.addWidget(OneLine(self._summary()))
        if gappy or expanded:
            layout.addWidget(text(choice.why, "muted"))
        for note in column.notes:
            if expanded or (column.applies_unless and note.remedies):
                layout.addWidget(self._note(note))
        if expanded:
            layout.addLayout(self._options())
        self.setLayout(layout)
        with_role(self, "card")

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.toggled.emit()

    def _summary(self) -> str:
        column, choice = self.column, self._choice
        if column.set_aside:
            return f"{title(column.kind)}  ·  {label(choice.method)}"
        category = title(column.category)
        category = tr("{category} (a guess)", category=category) if column.category_is_guess else category
        if choice.rule_method and choice.method != choice.rule_method:
            return f"{category}  ·  {label(choice.rule_method)} → {label(choice.method)}"
        if choice.open_to_test and not self._document.fills:
            return f"{category}  ·  {tr('{method}, to be tested', method=label(choice.method))}"
        return f"{category}  ·  {label(choice.method)}"

    def _note(self, note: Note) -> QFrame:
        remedies = (button(words, partial(self._change, changes), "link") for words, changes in note.remedies)
        return frame(stack(text(note.text), row(*remedies, None), gap=2, margin=6), "aside")

    def _options(self) -> QLayout:
        column, own = self.column, self._document.settings.column(self.column.name)
        form = QFormLayout()
        form.setContentsMargins(0, 0, theme.GAP // 2, 0)
        if not column.set_aside:
            errors = {name: f" ({describe_error(column, error)})" for name, error in self._choice.evidence}
            names = ((name, f"{label(name)}{errors.get(name, '')}") for name in (*METHODS, LEAVE_BLANK))
            self.method = DropDown([(None, tr("Automatic")), *names], own.method, tr("Method"))
            self.method.setSizeAdjustPolicy(DropDown.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
            self.method.view().setMinimumWidth(self.method.view().sizeHintForColumn(0) + 3 * theme.GAP)
            for place, method in enumerate(METHODS.values(), 1):
                self.method.setItemData(place, tip(method.about), Qt.ItemDataRole.ToolTipRole)
            self.method.activated.connect(lambda: self._change({"method": self.method.value}))
            category = DropDown(((each, title(each)) for each in Category), column.category, tr("Category"))
            category.activated.connect(lambda: self._change({"category": category.value}))
            form.addRow(tr("Method"), self.method)
            form.addRow(tr("Category"), category)
        links = row(button(tr("Kind, blanks and bounds…"), self._open_dialog, "link"), None)
        if column.sensitive and column.set_aside and not self._document.settings.use_sensitive:
            links.addWidget(button(tr("Use it anyway"), partial(self._change, {"sensitive": False}), "link"))
        form.addRow(links)
        return form

    def _change(self, changes: Mapping[str, object]) -> None:
        _change(self._document, self.column.name, changes)

    def _open_dialog(self) -> None:
        # The card may be rebuilt while the dialog is open, so nothing below uses it.
        document, name = self._document, self.column.name
        dialog = ColumnDialog(self.window(), self.column, document.settings.column(name))
        dialog.chosen.connect(lambda own: _change(document, name, asdict(own)))
        dialog.open()


def _change(document: Document, name: str, changes: Mapping[str, object]) -> None:
    document.revise(
        msg("Change {column}", column=document.settings.column(name).short_name or name),
        document.settings.with_column(name, **changes),
    )
