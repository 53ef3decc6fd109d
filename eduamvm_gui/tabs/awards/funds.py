"""The top of the policy form: how many awards there are, for how much, from which funds and for which groups."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QLayout, QSpinBox, QWidget

from eduamvm_core.awards.columns import can_be_used, find_column
from eduamvm_core.awards.sharing import awards_by_group, number_of_awards
from eduamvm_core.base.errors import UserError
from eduamvm_core.base.messages import tr
from eduamvm_core.profiling.profile import ColumnProfile, Profile
from eduamvm_core.reports.policy import awards_total, requirement, show_money
from eduamvm_core.settings.policy import Condition, Fund, Policy
from eduamvm_gui.tabs.awards.dialogs import ConditionDialog, ask
from eduamvm_gui.tabs.awards.fields import ColumnButton, block, remover, spliced
from eduamvm_gui.tabs.awards.fund_dialogs import MOST_AWARDS, FundDialog, GroupPlacesDialog
from eduamvm_gui.theme import GAP
from eduamvm_gui.widgets.basic import DropDown, OneLine, button, check_box, clear, frame, row, stack, text

_MOST_GROUPS = 200


class FundsSection(QWidget):
    """Shows a policy's awards, and hands each change to `changed` as a new policy."""

    def __init__(self, policy: Callable[[], Policy], changed: Callable[[Policy], object]) -> None:
        super().__init__()
        self._policy, self._changed = policy, changed
        self._profile: Profile | None = None
        self.places = QSpinBox(maximum=MOST_AWARDS)
        self.places.setKeyboardTracking(False)
        self.places.setAccessibleName(tr("Number of awards"))
        self.places.valueChanged.connect(lambda places: self._change(places=places))
        self.per = DropDown([], name=tr("Awards are counted"))
        self.per.setSizeAdjustPolicy(DropDown.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.per.activated.connect(self._choose_groups)
        self.shared = check_box(tr("Share in proportion to applicants"))
        self.shared.clicked.connect(lambda on: self._change(shared=on, group_places={}))
        self.several = check_box(tr("One person may get several awards"))
        self.several.clicked.connect(lambda on: self._change(several_awards=on))
        self.money = button(tr("Amount and budget…"), self._edit_money, "link")
        self.each_group = button("", self._edit_groups, "link")
        self.add_fund = button("+ " + tr("Add a fund"), lambda: self._edit_fund(None), "link")
        self.total, self._funds = text(role="muted"), stack(gap=GAP // 2)
        number, title = row(self.places, self.per), row(text(tr("Awards"), "strong", wrap=False), None, self.add_fund)
        number.setStretch(1, 1)
        links = row(self.money, None, self.each_group)
        self.setLayout(stack(title, self._funds, number, self.shared, self.several, self.total, links, gap=GAP // 2))

    def show_policy(self, profile: Profile, policy: Policy) -> None:
        """Show a policy as it reads against a table."""
        self._profile, funds = profile, policy.funds_in_full
        usable = [column for column in profile.columns if can_be_used(column)]
        groupings = [column.name for column in usable if 1 < len(column.reading.levels) <= _MOST_GROUPS]
        budgeted = all(fund.budget for fund in funds)

        def counted(name: str) -> str:
            label = column.label if (column := self._column(name)) else name
            return (
                tr("shared by {column}", column=label)
                if policy.shared or budgeted
                else tr("in each {column}", column=label)
            )

        names = dict.fromkeys([*groupings, *filter(None, [policy.group_by])])
        self.per.offer([(None, tr("in all")), *((name, counted(name)) for name in names)])
        self.per.choose(policy.group_by)
        with QSignalBlocker(self.places):
            self.places.setValue(min(policy.places, MOST_AWARDS))
        self.places.setVisible(not policy.funds and bool(policy.places or not policy.budget))
        self.money.setVisible(not policy.funds)
        self.shared.setVisible(bool(policy.group_by) and not budgeted)
        self.shared.setChecked(policy.shared)
        self.several.setVisible(len(funds) > 1)
        self.several.setChecked(policy.several_awards)
        self.each_group.setVisible(policy.group_by in groupings and not policy.funds)
        self.each_group.setText(tr("Some have their own number…") if policy.group_places else tr("Vary by group…"))
        self.total.setText(self._total(funds))
        self.total.setVisible(len(funds) > 1 or (not policy.funds and bool(policy.amount or policy.group_by)))
        clear(self._funds)
        for place, fund in enumerate(funds if policy.funds else ()):
            self._funds.addWidget(frame(self._card(place, fund, usable), "aside"))

    def _change(self, **changes: object) -> None:
        self._changed(replace(self._policy(), **changes))

    def _column(self, name: str | None) -> ColumnProfile | None:
        if self._profile and name:
            with suppress(UserError):
                return self._profile.columns[find_column(self._profile, name)]
        return None

    def _number(self, fund: Fund) -> int:
        if self._profile and (column := self._column(self._policy().group_by)):
            return int(awards_by_group(self._profile, column, self._policy(), fund).sum())
        return number_of_awards(fund)

    def _total(self, funds: tuple[Fund, ...]) -> str:
        try:
            numbers = list(map(self._number, funds))
        except UserError as error:
            return str(error.message)
        if len(funds) == 1:
            return awards_total(funds[0], numbers[0])
        awards = awards_total(Fund(""), sum(numbers))
        if money := sum((fund.amount or 0) * number for fund, number in zip(funds, numbers, strict=True)):
            awards = tr("{awards}, {total} in all", awards=awards, total=show_money(money))
        return tr("Total: {awards}", awards=awards)

    def _card(self, place: int, fund: Fund, usable: list[ColumnProfile]) -> QLayout:
        earlier = [button(tr("Move up"), partial(self._move_up, place), "link")] if place else []
        edit = button(tr("Change…"), partial(self._edit_fund, place), "link")
        remove = remover(fund.name, partial(self._put_fund, place, None))
        lines: list[QWidget | QLayout] = [row(OneLine(f"{place + 1}. {fund.name}", "strong"), *earlier, edit, remove)]
        lines.append(text(self._total((fund,)), "muted"))
        for k, condition in enumerate(fund.conditions):
            column = self._column(condition.column)
            line = row(text(requirement(column, condition)) if column else OneLine(condition.column))
            if column:
                line.addWidget(button(tr("Change…"), partial(self._edit_condition, place, column, k), "link"))
            line.addWidget(
                remover(column.label if column else condition.column, partial(self._put_condition, place, k, None))
            )
            line.setStretch(0, 1)
            lines.append(line)
        adder = ColumnButton(tr("Add a condition"), lambda column, _: self._edit_condition(place, column, None))
        adder.columns = usable
        return block(*lines, row(adder, None))

    def _edit_money(self) -> None:
        dialog = FundDialog(self, self._policy().funds_in_full[0], None)
        ask(dialog, lambda fund: self._change(places=fund.places or 0, amount=fund.amount, budget=fund.budget))

    def _edit_fund(self, place: int | None) -> None:
        """The first fund starts from the awards as they were stated without one."""
        policy = self._policy()
        fund = Fund("", 1) if place is None and policy.funds else policy.funds_in_full[place or 0]
        ask(FundDialog(self, fund, spliced(policy.funds, place, None)), partial(self._put_fund, place))

    def _put_fund(self, place: int | None, fund: Fund | None) -> None:
        """Each fund then states its own money, so that what its card shows is all there is to it."""
        policy = self._policy()
        funds = spliced(policy.funds_in_full if policy.funds else (), place, fund)
        self._change(funds=funds, amount=None, budget=None, group_places={})

    def _move_up(self, place: int) -> None:
        funds = self._policy().funds
        self._change(funds=(*funds[: place - 1], funds[place], funds[place - 1], *funds[place + 1 :]))

    def _edit_condition(self, place: int, column: ColumnProfile, k: int | None) -> None:
        old = None if k is None else self._policy().funds[place].conditions[k]
        ask(ConditionDialog(self, column, old), partial(self._put_condition, place, k))

    def _put_condition(self, place: int, k: int | None, condition: Condition | None) -> None:
        funds = self._policy().funds
        fund = replace(funds[place], conditions=spliced(funds[place].conditions, k, condition))
        self._change(funds=spliced(funds, place, fund))

    def _choose_groups(self) -> None:
        if self.per.value != self._policy().group_by:
            self._change(group_by=self.per.value, group_places={})

    def _edit_groups(self) -> None:
        if self._profile and (column := self._column(self._policy().group_by)):
            ask(GroupPlacesDialog(self, self._profile, column, self._policy()), self._changed)
