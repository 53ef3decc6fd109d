"""The parts of a policy that need more room than the form has."""

from collections.abc import Callable, Iterable
from itertools import chain, pairwise
from typing import Any, get_args

from msgspec.structs import replace
from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from eduamvm_core.awards.columns import by_level, has_order, holds_numbers, plain_number
from eduamvm_core.awards.scales import usual_ends
from eduamvm_core.base.errors import UserError
from eduamvm_core.base.messages import figure, msg, spoken, tr
from eduamvm_core.base.status import Status
from eduamvm_core.profiling.headings import Hint, hints
from eduamvm_core.profiling.profile import ColumnProfile
from eduamvm_core.reports.policy import COMPARISONS, direction_by_example, show_number
from eduamvm_core.settings.policy import Band, Condition, Criterion, Direction, Scaling
from eduamvm_gui.dialogs.form import FormDialog
from eduamvm_gui.tabs.awards.answer_list import AnswerList, named
from eduamvm_gui.tabs.awards.fields import LimitBox
from eduamvm_gui.widgets.basic import DropDown, button, check_box, row, stack, text


class CriterionDialog(FormDialog):
    """Asks how a column's values are scored."""

    def __init__(self, parent: QWidget, column: ColumnProfile, criterion: Criterion, scaling: Scaling) -> None:
        super().__init__(parent, tr("Rank by {column}", column=column.label))
        self._column, self._criterion, self._scaling = column, criterion, scaling
        self._first_way = "points" if criterion.points else "bands" if criterion.bands else "scale"
        self._pages: dict[str, QWidget] = {}
        ways = []
        if has_order(column):
            ways.append(("scale", tr("By SAW") if scaling == "saw" else tr("On a sliding scale")))
            self._pages["scale"] = self._scale_page()
        if column.reading.levels:
            ways.append(("points", tr("By points for each answer")))
            self._pages["points"] = self._points_page()
        if holds_numbers(column):
            ways.append(("bands", tr("By points for bands")))
            self._pages["bands"] = self._bands_page()
        self.way = DropDown(ways, self._first_way)
        self.way.activated.connect(self._show_page)
        self.form.addRow(tr("Scored"), self.way)
        for page in self._pages.values():
            self.form.addRow(page)
        shares = [(0.0, tr("Scores the least")), (0.5, tr("Scores halfway")), (1.0, tr("Scores the most"))]
        if criterion.not_applicable not in (None, *dict(shares)):
            shares.append((criterion.not_applicable or 0, f"{criterion.not_applicable:.0%}"))
        self.not_applicable = _not_applicable(self, column, shares, criterion.not_applicable)
        self._show_page()
        if box := self._pages[self.way.value].findChild(QLineEdit):
            box.setFocus()

    def value(self) -> Criterion:
        column, old, way = self._column, self._criterion, self.way.value
        # Points count as they are typed, so a weight is kept only with the way of scoring that it was given for.
        most = old.weight * max([*old.points.values(), *(band.points for band in old.bands)], default=1)
        weight = old.weight if way == self._first_way else max(most, 1) if way == "scale" else 1
        new = Criterion(old.column, weight, old.better, not_applicable=self.not_applicable.value)
        if way == "points":
            return replace(new, points={label: _points(edit) for label, edit in self.points.controls.items()})
        if way == "bands":
            used = [(limit, points) for limit, points in self.bands if (limit.text() + points.text()).strip()]
            bands = [Band(limit.value, _points(points)) for limit, points in used]
            return replace(new, bands=(*bands, Band(None, _points(self.rest))))
        if self.better.value is None:
            raise UserError(msg("Choose whether higher or lower is better."))
        new = replace(new, better=self.better.value)
        if not holds_numbers(column):
            return new
        floor, cap = (box.value if box.text().strip() else None for box in (self.floor, self.cap))
        return replace(new, floor=floor, cap=cap)

    def _show_page(self) -> None:
        for way, page in self._pages.items():
            self.form.setRowVisible(page, way == self.way.value)
        self.form.activate()
        self.adjustSize()

    def _scale_page(self) -> QWidget:
        column, criterion, page = self._column, self._criterion, QWidget()
        ways: list[tuple[object, str]] = [(way, direction_by_example(column, way)) for way in get_args(Direction)]
        if self._first_way == "scale":
            self.better = DropDown(ways, criterion.better, tr("Direction"))
        else:  # points have no direction, so none has been chosen yet
            self.better = DropDown([(None, tr("Choose which is better")), *ways], name=tr("Direction"))
        if not holds_numbers(column):
            order = " < ".join(level.label for level in column.reading.levels)
            about = tr("The answers are equal steps apart, in this order: {order}", order=order)
            page.setLayout(stack(self.better, text(about, "muted")))
            return page
        self.floor, self.cap = LimitBox(column, criterion.floor), LimitBox(column, criterion.cap)
        for box, end in zip((self.floor, self.cap), usual_ends(column), strict=True):
            box.setPlaceholderText(tr("None") if self._scaling == "saw" else show_number(column, end))
        about = tr(
            "Values beyond a floor or cap that you type all score the same. "
            "With the boxes empty, the scale follows the column, and a better value always scores higher."
        )
        ends = named(tr("Floor"), self.floor), named(tr("Cap"), self.cap)
        page.setLayout(stack(self.better, *ends, text(about, "muted")))
        return page

    def _points_page(self) -> QWidget:
        given = by_level(self._column, self._criterion.points)
        self.points = AnswerList(self._column.reading.levels, lambda i, label: _points_box(given.get(i), label))
        return self.points

    def _bands_page(self) -> QWidget:
        *bands, last = self._criterion.bands or (None,)
        self.bands: list[tuple[LimitBox, QLineEdit]] = []
        self.rest, self._band_rows = _points_box(last.points if last else None, tr("Above that")), stack()
        for band in bands or (None, None):
            self._add_band(band)
        page, self.more = QWidget(), button(tr("Add a band"), self._add_band, "link")
        page.setLayout(stack(self._band_rows, row(text(tr("Above that")), None, self.rest), row(self.more, None)))
        return page

    def _add_band(self, band: Band | None = None) -> None:
        limit = LimitBox(self._column, band.up_to if band else None)
        limit.setAccessibleName(tr("Up to and including"))
        self.bands.append((limit, _points_box(band.points if band else None, tr("Band {n}", n=len(self.bands) + 1))))
        self._band_rows.addLayout(row(text(tr("Up to and including"), wrap=False), *self.bands[-1]))
        if self.isVisible():  # a later band would otherwise come after the buttons
            for first, second in pairwise([*chain(*self.bands), self.rest]):
                self.setTabOrder(first, second)
            limit.setFocus()


class ConditionDialog(FormDialog):
    """Asks which values of a column are eligible, or with `priority` come first."""

    def __init__(self, parent: QWidget, column: ColumnProfile, old: Condition | None, priority: bool = False) -> None:
        super().__init__(parent, tr("Priority group") if priority else tr("Eligibility"))
        usual = "<=" if Hint.MONEY in hints(column.name) else ">="
        title = (
            tr("Comes first if {column} is", column=column.label)
            if priority
            else tr("Eligible only if {column} is", column=column.label)
        )
        self._column = column
        self.form.addRow(text(title, "strong"))
        self.test = DropDown(COMPARISONS.items(), old.test if old else usual, tr("Comparison"))
        self.limit = LimitBox(column, old.value if old else None)
        self.limit.setAccessibleName(tr("Limit"))
        self.answers: AnswerList[QCheckBox] | None = None
        if column.reading.levels:
            ticked = by_level(column, dict.fromkeys(old.among if old else (), 1))
            self.answers = AnswerList(column.reading.levels, lambda i, label: check_box(label, i in ticked))
            self.form.addRow(self.answers)
        else:
            self.form.addRow(row(self.test, self.limit))
            self.limit.setFocus()
        outcomes = [(True, tr("Is eligible")), (False, tr("Is not eligible"))]
        if priority:
            outcomes = [(False, tr("Does not come first")), (True, tr("Comes first"))]
        self.not_applicable = _not_applicable(self, column, outcomes, old and old.not_applicable)
        if priority:  # where nothing is said, they simply do not come first
            self.not_applicable.offer([(None, outcomes[0][1]), outcomes[1]])
            self.not_applicable.choose((old and old.not_applicable) or None)

    def value(self) -> Condition:
        name, not_applicable = self._column.name, self.not_applicable.value
        if not self.answers:
            return Condition(name, self.test.value, self.limit.value, (), not_applicable)
        if among := tuple(label for label, box in self.answers.controls.items() if box.isChecked()):
            return Condition(name, among=among, not_applicable=not_applicable)
        raise UserError(msg("Tick at least one answer."))


def ask(dialog: FormDialog, chosen: Callable[[Any], object]) -> None:
    """Open a dialog, and hand its value to `chosen` if it is accepted."""
    dialog.chosen.connect(chosen)
    dialog.open()


def _not_applicable(
    dialog: FormDialog, column: ColumnProfile, options: Iterable[tuple[object, str]], chosen: object
) -> DropDown:
    """Asked only of a column that has such cells."""
    choice = DropDown([(None, tr("Is incomplete, and listed to verify")), *options], chosen)
    if column.count(Status.NOT_APPLICABLE) or chosen is not None:
        dialog.form.addRow(tr("Someone to whom it does not apply"), choice)
    return choice


def _points_box(points: float | None, name: str) -> QLineEdit:
    box = QLineEdit("" if points is None else figure(points, ".12g"), placeholderText=tr("Points"))
    box.setAccessibleName(name)
    box.setFixedWidth(140)
    return box


def _points(box: QLineEdit) -> float:
    if not box.text().strip():
        raise UserError(msg("“{name}” has no points yet. Type 0 for none.", name=box.accessibleName()))
    return plain_number(box.text(), spoken().decimal)
