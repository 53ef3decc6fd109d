"""The policy as a form. Each change is one undoable step of the document."""

import secrets
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from msgspec.structs import replace
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QBoxLayout, QFrame, QLabel, QLayout, QToolButton, QWidget

from eduamvm_core.awards.columns import can_be_used, find_column, has_order
from eduamvm_core.awards.scoring import weight_shares
from eduamvm_core.base.errors import UserError
from eduamvm_core.base.messages import figure, msg, tr
from eduamvm_core.base.status import Status
from eduamvm_core.profiling.profile import ColumnProfile, Profile
from eduamvm_core.reports.policy import DEADLINES, DIRECTIONS, SCALINGS, requirement, scale, scoring
from eduamvm_core.settings.policy import Condition, Criterion, Direction, Policy, TieBreak
from eduamvm_gui import theme
from eduamvm_gui.tabs.awards.dialogs import ConditionDialog, CriterionDialog, ask
from eduamvm_gui.tabs.awards.fields import ColumnButton, WeightBox, block, remover, spliced
from eduamvm_gui.tabs.awards.funds import FundsSection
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
_LOTS = range(100_000, 1_000_000)  # six digits are easy to read out and to put in the minutes


class PolicyForm(QFrame):
    """The awards, criteria, conditions, ties and deadline rule of the document's policy."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._shown: tuple[Profile, Policy] | None = None
        self.funds = FundsSection(lambda: self._policy, self._set)
        self.add_criterion = ColumnButton(tr("Add a criterion"), self._new_criterion, directed=True)
        self.add_condition = ColumnButton(
            tr("Add a condition"), lambda column, _: self._ask_condition("conditions", column)
        )
        self.add_priority = ColumnButton(
            tr("Add a priority group"), lambda column, _: self._ask_condition("priority", column)
        )
        self.add_tie_break = ColumnButton(tr("Add a tie-break"), self._new_tie_break, directed=True)
        self.scaling = self._choice("scaling", [(way, str(name)) for way, name in SCALINGS.items()], tr("Scoring"))
        rules = [("lowest", tr("Scores lowest, or fails")), ("estimate", tr("Keeps its estimate"))]
        self.deadline = self._choice("deadline", rules, tr("A cell still unanswered at the deadline"))
        self.lot, self._lot_note = button("", self._draw_lots, "link"), text(role="muted")
        self._shares: dict[int, QLabel] = {}  # by the criterion's place
        self._lists = {field: stack(gap=GAP // 2) for field in ("criteria", "conditions", "priority", "tie_breaks")}

        page = QWidget()
        sections = (
            stack(self.funds),
            self._section(tr("Rank by"), self.add_criterion, "criteria"),
            self._section(tr("Eligible only if"), self.add_condition, "conditions"),
            self._section(tr("Comes first if"), self.add_priority, "priority"),
            self._section(tr("Ties"), self.add_tie_break, "tie_breaks"),
            stack(text(self.deadline.accessibleName(), "strong"), self.deadline, gap=GAP // 2),
        )
        sections[1].addWidget(self.scaling)
        lots = row(self._lot_note, self.lot)
        lots.setStretch(0, 1)
        sections[4].addLayout(lots)
        page.setLayout(stack(*sections, None, gap=GAP + 4, margin=GAP))
        self.fields, area = page, scrolling(page)  # a closed round disables the fields, and can still scroll
        for part in (page, area.viewport()):
            part.setAutoFillBackground(False)
        self.setLayout(stack(area, margin=2))
        self.setFixedWidth(350)
        with_role(self, "card")

    def follow(self) -> None:
        """Show the document's policy."""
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
            self._show_shares(policy)
        self._session.set_policy(msg("Change the policy"), policy)
        self.follow()

    def _put(self, field: str, place: int | None, part: object, shown: bool = False) -> None:
        """Without a place, the part is added. Without a part, the place is emptied."""
        self._set(replace(self._policy, **{field: spliced(getattr(self._policy, field), place, part)}), shown)

    def _adjust(self, field: str, place: int, **changes: object) -> None:
        self._put(field, place, replace(getattr(self._policy, field)[place], **changes), shown=True)

    def _choice(self, field: str, options: list[tuple[str, str]], name: str) -> DropDown:
        choice = DropDown(options, name=name)
        choice.activated.connect(lambda: self._set(replace(self._policy, **{field: choice.value})))
        return choice

    def _section(self, title: str, adder: ColumnButton, field: str) -> QBoxLayout:
        return stack(row(text(title, "strong", wrap=False), None, adder), self._lists[field], gap=GAP // 2)

    def _rebuild(self, profile: Profile, policy: Policy) -> None:
        usable = [column for column in profile.columns if can_be_used(column)]
        self.add_criterion.columns = self.add_condition.columns = self.add_priority.columns = usable
        self.add_tie_break.columns = [column for column in usable if has_order(column)]
        self.funds.show_policy(profile, policy)
        self.scaling.choose(policy.scaling)
        self.scaling.setVisible(bool(policy.criteria))
        self.deadline.choose(policy.deadline)
        self.deadline.setToolTip(tip(str(DEADLINES[policy.deadline])))
        self.lot.setText(tr("Draw lots") if policy.lot is None else tr("Remove"))
        by_lot = tr("Any tie that remains goes by lot number {lot}.", lot=str(policy.lot))
        self._lot_note.setText(tr("What is still tied stays open.") if policy.lot is None else by_lot)
        self._shares.clear()
        makers: dict[str, Callable[[int, Any], QLayout]] = {"criteria": self._criterion, "tie_breaks": self._tie}
        makers |= {field: partial(self._condition, field) for field in ("conditions", "priority")}
        for field, make in makers.items():
            clear(self._lists[field])
            for place, part in enumerate(getattr(policy, field)):
                self._lists[field].addWidget(frame(make(place, part), "aside"))
        self._show_shares(policy)

    def _show_shares(self, policy: Policy) -> None:
        shares = weight_shares(policy)
        for place, label in self._shares.items():
            label.setText(figure(shares[place], ".0%"))

    def _column(self, name: str) -> ColumnProfile | None:
        """None where a policy from another year names one that this file lacks."""
        assert self._shown
        with suppress(UserError):
            return self._shown[0].columns[find_column(self._shown[0], name)]
        return None

    def _label(self, name: str) -> str:
        column = self._column(name)
        return column.label if column else name

    def _criterion(self, place: int, criterion: Criterion) -> QLayout:
        column, remove = self._column(criterion.column), self._remover("criteria", place, criterion.column)
        name = OneLine(self._label(criterion.column), "strong")
        if not column:
            return block(row(name, remove), text(tr("This file has no such column to go by."), "muted"))
        edit = button(tr("Change…"), lambda: self._ask_criterion(column, self._policy.criteria[place], place), "link")
        share = self._shares[place] = text(role="strong", wrap=False)
        share.setToolTip(tip(tr("This criterion’s share of all the weights.")))
        title, scaling = row(name, share, edit, remove), self._policy.scaling
        if criterion.points or criterion.bands or not has_order(column):
            points = scoring(column, criterion, scaling) if criterion.points or criterion.bands else tr("none yet")
            times = "" if criterion.weight == 1 else f"{figure(criterion.weight, 'g')} × "
            return block(title, OneLine(times + tr("Points: {points}", points=points), "muted"))
        weight = WeightBox(criterion.weight, tr("Weight of {column}", column=column.label))
        weight.valueChanged.connect(lambda value: self._adjust("criteria", place, weight=value))
        controls = row(
            self._direction("criteria", place, criterion.better), None, text(tr("Weight"), wrap=False), weight
        )
        try:
            how = _capital(scale(column, criterion, scaling))
        except UserError as error:
            how = str(error.message)
        return block(title, controls, OneLine(how, "muted"))

    def _condition(self, field: str, place: int, condition: Condition) -> QLayout:
        column, remove = self._column(condition.column), self._remover(field, place, condition.column)
        if not column:
            return block(row(OneLine(condition.column), remove))
        edit = button(tr("Change…"), partial(self._ask_condition, field, column, condition, place), "link")
        line = row(text(requirement(column, condition)), edit, remove)
        line.setStretch(0, 1)
        return block(line)

    def _tie(self, place: int, part: TieBreak) -> QLayout:
        remove = self._remover("tie_breaks", place, part.column)
        return block(row(OneLine(self._label(part.column)), self._direction("tie_breaks", place, part.better), remove))

    def _direction(self, field: str, place: int, better: Direction) -> DropDown:
        choice = DropDown(((way, _capital(str(words))) for way, words in DIRECTIONS.items()), better, tr("Direction"))
        choice.activated.connect(lambda: self._adjust(field, place, better=choice.value))
        return choice

    def _remover(self, field: str, place: int, name: str) -> QToolButton:
        return remover(self._label(name), partial(self._put, field, place, None))

    def _new_criterion(self, column: ColumnProfile, better: Direction | None) -> None:
        """Answers without an order have no direction, and are given points."""
        criterion = Criterion(column.name, _USUAL_WEIGHT, better) if better else Criterion(column.name, _USUAL_WEIGHT)
        if has_order(column) and not column.count(Status.NOT_APPLICABLE):
            self._put("criteria", None, criterion)
        else:
            self._ask_criterion(column, criterion, None)

    def _ask_criterion(self, column: ColumnProfile, criterion: Criterion, place: int | None) -> None:
        ask(CriterionDialog(self, column, criterion, self._policy.scaling), partial(self._put, "criteria", place))

    def _ask_condition(
        self, field: str, column: ColumnProfile, old: Condition | None = None, place: int | None = None
    ) -> None:
        ask(ConditionDialog(self, column, old, priority=field == "priority"), partial(self._put, field, place))

    def _new_tie_break(self, column: ColumnProfile, better: Direction | None) -> None:
        assert better  # only columns with an order are offered
        self._put("tie_breaks", None, TieBreak(column.name, better))

    def _draw_lots(self) -> None:
        lot = secrets.choice(_LOTS) if self._policy.lot is None else None
        step = msg("Remove the lot") if lot is None else msg("Draw lot number {lot}", lot=str(lot))
        self._session.set_policy(step, replace(self._policy, lot=lot))
        self.follow()


def _capital(words: str) -> str:
    return words[:1].upper() + words[1:]
