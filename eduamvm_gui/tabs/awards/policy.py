"""The policy as a form. Each change is one undoable step of the document."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from msgspec.structs import replace
from PySide6.QtCore import QEvent, QSignalBlocker
from PySide6.QtWidgets import QFrame, QLayout, QSpinBox, QToolButton, QWidget

from eduamvm_core.awards.scoring import can_be_used, find_column, floor_and_cap, has_order, holds_numbers
from eduamvm_core.base.errors import UserError
from eduamvm_core.base.messages import figure, msg, tr
from eduamvm_core.base.status import Status
from eduamvm_core.profiling.headings import Hint, hints
from eduamvm_core.profiling.profile import ColumnProfile, Profile
from eduamvm_core.reports.policy import DIRECTIONS, requirement, scale, scoring
from eduamvm_core.settings.policy import Condition, Criterion, Direction, Policy, TieBreak
from eduamvm_gui import theme
from eduamvm_gui.dialogs.form import FormDialog
from eduamvm_gui.tabs.awards.dialogs import ConditionDialog, CriterionDialog, GroupPlacesDialog
from eduamvm_gui.tabs.awards.fields import ColumnButton, WeightBox
from eduamvm_gui.tabs.awards.session import Session
from eduamvm_gui.theme import GAP
from eduamvm_gui.widgets.basic import (
    DropDown,
    OneLine,
    button,
    clear,
    frame,
    row,
    scrolling,
    stack,
    text,
    tip,
    with_role,
)

_USUAL_WEIGHT = 50.0
_MOST_GROUPS = 200


class PolicyForm(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._shown: tuple[Profile, Policy] | None = None
        self.places = QSpinBox(maximum=10**6)
        self.places.setKeyboardTracking(False)
        self.places.setAccessibleName(tr("Places"))
        self.places.valueChanged.connect(lambda places: self._set(replace(self._policy, places=places), shown=True))
        self.per = DropDown([], name=tr("Places are counted"))
        self.per.setSizeAdjustPolicy(DropDown.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.per.activated.connect(self._choose_groups)
        self.each_group = button("", self._edit_groups, "link")
        self.add_criterion = ColumnButton(tr("Add a criterion"), self._new_criterion)
        self.add_condition = ColumnButton(tr("Add a condition"), self._new_condition)
        self.add_tie_break = ColumnButton(tr("Add a tie-break"), self._new_tie_break)
        self._lists = {field: stack(gap=GAP // 2) for field in ("criteria", "conditions", "tie_breaks")}

        page, places = QWidget(), row(self.places, self.per)
        places.setStretch(1, 1)
        sections = (
            stack(row(text(tr("Places"), "strong"), None, self.each_group), places, gap=GAP // 2),
            self._section(tr("Rank by"), self.add_criterion, "criteria"),
            self._section(tr("Eligible only if"), self.add_condition, "conditions"),
            self._section(tr("Ties"), self.add_tie_break, "tie_breaks"),
        )
        sections[-1].addWidget(text(tr("What is still tied goes to the earlier row."), "muted"))
        page.setLayout(stack(*sections, None, gap=GAP + 4, margin=GAP))
        area = scrolling(page)
        for part in (page, area.viewport()):
            part.setAutoFillBackground(False)
        self.setLayout(stack(area, margin=2))
        self.setFixedWidth(350)
        with_role(self, "card")

    def follow(self) -> None:
        dataset = self._session.document.dataset
        if dataset and (dataset.profile, self._policy) != self._shown:
            self._shown = dataset.profile, self._policy
            self._rebuild(*self._shown)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.StyleChange:
            for remove in self.findChildren(QToolButton):
                remove.setIcon(theme.icon("close"))

    @property
    def _policy(self) -> Policy:
        """An untouched policy starts with places for a tenth of the applicants."""
        document = self._session.document
        policy = document.settings.policy
        return Policy(max(len(document.dataset.table) // 10, 1)) if policy == Policy() and document.dataset else policy

    def _set(self, policy: Policy, shown: bool = False) -> None:
        """A change that the form has `shown` already does not rebuild it, which would take away the focus."""
        if shown and self._shown:
            self._shown = self._shown[0], policy
        self._session.set_policy(msg("Change the policy"), policy)
        self.follow()

    def _put(self, field: str, place: int | None, part: object, shown: bool = False) -> None:
        """Without a place, the part is added. Without a part, the place is emptied."""
        parts = list(getattr(self._policy, field))
        parts[slice(len(parts), None) if place is None else slice(place, place + 1)] = [part] if part else []
        self._set(replace(self._policy, **{field: tuple(parts)}), shown)

    def _adjust(self, field: str, place: int, **changes: object) -> None:
        self._put(field, place, replace(getattr(self._policy, field)[place], **changes), shown=True)

    def _section(self, title: str, adder: ColumnButton, field: str) -> QLayout:
        return stack(row(text(title, "strong", wrap=False), None, adder), self._lists[field], gap=GAP // 2)

    def _rebuild(self, profile: Profile, policy: Policy) -> None:
        usable = [column for column in profile.columns if can_be_used(column)]
        self.add_criterion.columns = self.add_condition.columns = usable
        self.add_tie_break.columns = [column for column in usable if has_order(column)]
        groupings = [column.name for column in usable if 1 < len(column.reading.levels) <= _MOST_GROUPS]
        names = dict.fromkeys([*groupings, *filter(None, [policy.group_by])])
        self.per.offer([(None, tr("in all")), *((name, tr("in each {column}", column=name)) for name in names)])
        self.per.choose(policy.group_by)
        self.each_group.setVisible(policy.group_by in groupings)
        self.each_group.setText(tr("Some have their own number…") if policy.group_places else tr("Vary by group…"))
        with QSignalBlocker(self.places):
            self.places.setValue(min(policy.places, self.places.maximum()))
        for field, make in (("criteria", self._criterion), ("conditions", self._condition), ("tie_breaks", self._tie)):
            clear(self._lists[field])
            for place, part in enumerate(getattr(policy, field)):
                self._lists[field].addWidget(frame(make(place, part), "aside"))

    def _column(self, name: str) -> ColumnProfile | None:
        """None where a policy from another year names one that this file lacks."""
        assert self._shown
        with suppress(UserError):
            return self._shown[0].columns[find_column(self._shown[0], name)]
        return None

    def _criterion(self, place: int, criterion: Criterion) -> QLayout:
        column, remove = self._column(criterion.column), self._remover("criteria", place, criterion.column)
        name = OneLine(criterion.column, "strong")
        if not column:
            return _block(row(name, remove), text(tr("This file has no such column to go by."), "muted"))
        edit = button(tr("Change…"), lambda: self._ask_criterion(column, self._policy.criteria[place], place), "link")
        if criterion.points or criterion.bands or not has_order(column):
            points = scoring(column, criterion) if criterion.points or criterion.bands else tr("none yet")
            times = "" if criterion.weight == 1 else f"{figure(criterion.weight, 'g')} × "
            return _block(row(name, edit, remove), OneLine(times + tr("Points: {points}", points=points), "muted"))
        weight = WeightBox(criterion.weight, tr("Weight of {column}", column=column.name))
        weight.valueChanged.connect(lambda value: self._adjust("criteria", place, weight=value))
        controls = row(
            self._direction("criteria", place, criterion.better), None, text(tr("Weight"), wrap=False), weight
        )
        return _block(row(name, edit, remove), controls, OneLine(_capital(scale(column, criterion)), "muted"))

    def _condition(self, place: int, condition: Condition) -> QLayout:
        column, remove = self._column(condition.column), self._remover("conditions", place, condition.column)
        if not column:
            return _block(row(OneLine(condition.column), remove))
        edit = button(tr("Change…"), partial(self._new_condition, column, condition, place), "link")
        line = row(text(requirement(column, condition)), edit, remove)
        line.setStretch(0, 1)
        return _block(line)

    def _tie(self, place: int, part: TieBreak) -> QLayout:
        remove = self._remover("tie_breaks", place, part.column)
        return _block(row(OneLine(part.column), self._direction("tie_breaks", place, part.better), remove))

    def _direction(self, field: str, place: int, better: Direction) -> DropDown:
        choice = DropDown(((way, _capital(str(words))) for way, words in DIRECTIONS.items()), better, tr("Direction"))
        choice.activated.connect(lambda: self._adjust(field, place, better=choice.value))
        return choice

    def _remover(self, field: str, place: int, name: str) -> QToolButton:
        remove = QToolButton()
        remove.setIcon(theme.icon("close"))
        remove.setAccessibleName(tr("Remove {column}", column=name))
        remove.setToolTip(tip(remove.accessibleName()))
        remove.clicked.connect(lambda: self._put(field, place, None))
        return remove

    def _new_criterion(self, column: ColumnProfile) -> None:
        criterion = Criterion(column.name, _USUAL_WEIGHT, _usual_direction(column))
        if holds_numbers(column):
            floor, cap = floor_and_cap(column, criterion)
            criterion = replace(criterion, floor=floor, cap=cap)
        if has_order(column) and not column.count(Status.NOT_APPLICABLE):
            self._put("criteria", None, criterion)
        else:
            self._ask_criterion(column, criterion, None)

    def _ask_criterion(self, column: ColumnProfile, criterion: Criterion, place: int | None) -> None:
        _ask(CriterionDialog(self, column, criterion), partial(self._put, "criteria", place))

    def _new_condition(self, column: ColumnProfile, old: Condition | None = None, place: int | None = None) -> None:
        dialog = ConditionDialog(self, column, old, "<=" if _usual_direction(column) == "lower" else ">=")
        _ask(dialog, partial(self._put, "conditions", place))

    def _new_tie_break(self, column: ColumnProfile) -> None:
        self._put("tie_breaks", None, TieBreak(column.name, _usual_direction(column)))

    def _choose_groups(self) -> None:
        if self.per.value != self._policy.group_by:
            self._set(replace(self._policy, group_by=self.per.value, group_places={}))

    def _edit_groups(self) -> None:
        if column := self._column(self._policy.group_by or ""):
            dialog = GroupPlacesDialog(self, column, self._policy)
            _ask(dialog, lambda places: self._set(replace(self._policy, group_places=places)))


def _usual_direction(column: ColumnProfile) -> Direction:
    """Scholarships go to low incomes and high marks."""
    return "lower" if Hint.MONEY in hints(column.name) else "higher"


def _ask(dialog: FormDialog, chosen: Callable[[Any], object]) -> None:
    dialog.chosen.connect(chosen)
    dialog.open()


def _block(*lines: QWidget | QLayout) -> QLayout:
    return stack(*lines, gap=2, margin=GAP - 2)


def _capital(words: str) -> str:
    return words[:1].upper() + words[1:]
