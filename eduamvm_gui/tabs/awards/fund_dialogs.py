"""Ask for a fund's size and money, and for each group's awards, with a running total."""

from msgspec.structs import replace
from PySide6.QtWidgets import QLineEdit, QSpinBox, QWidget

from eduamvm_core.awards.columns import typed_money
from eduamvm_core.awards.sharing import awards_by_group, number_of_awards
from eduamvm_core.base.errors import UserError
from eduamvm_core.base.messages import msg, tr
from eduamvm_core.profiling.profile import ColumnProfile, Profile
from eduamvm_core.reports.policy import awards_total, show_money
from eduamvm_core.settings.policy import Fund, Policy
from eduamvm_gui.dialogs.form import FormDialog
from eduamvm_gui.tabs.awards.answer_list import AnswerList
from eduamvm_gui.widgets.basic import text

MOST_AWARDS = 10**6


class FundDialog(FormDialog):
    """Asks for the amount, and the number of awards or the budget. `others` are the other funds, if it has a name."""

    def __init__(self, parent: QWidget, fund: Fund, others: tuple[Fund, ...] | None) -> None:
        super().__init__(parent, tr("Amount and budget") if others is None else tr("Fund"))
        self._fund, self._others = fund, others
        self.name = QLineEdit(fund.name)
        self.amount, self.budget = (QLineEdit(show_money(own) if own else "") for own in (fund.amount, fund.budget))
        self.places = QSpinBox(maximum=MOST_AWARDS)
        self.places.setSpecialValueText(tr("As many as the budget allows"))
        self.places.setValue(min(fund.places or 0, MOST_AWARDS))
        self.total = text(role="strong")
        if others is not None:
            self.form.addRow(tr("Name of the fund"), self.name)
        self.form.addRow(tr("Amount of one award"), self.amount)
        self.form.addRow(tr("Budget"), self.budget)
        self.form.addRow(tr("Number of awards"), self.places)
        self.form.addRow(self.total)
        self.budget.setPlaceholderText(tr("None"))
        if not fund.budget:  # a first budget takes the place of the number
            self.budget.textEdited.connect(lambda typed: self.places.setValue(0 if typed else fund.places or 0))
        for changed in (self.amount.textChanged, self.budget.textChanged, self.places.valueChanged):
            changed.connect(self._show_total)
        self._show_total()

    def value(self) -> Fund:
        fund = self._typed()
        if not number_of_awards(fund):
            raise UserError(msg("Say how many awards there are."))
        if self._others is not None:
            Policy(funds=(*self._others, fund))  # refuses a name that is empty or taken
        return fund

    def _typed(self) -> Fund:
        amount, budget = (typed_money(box.text()) if box.text().strip() else None for box in (self.amount, self.budget))
        return Fund(self.name.text().strip(), self.places.value() or None, amount, budget, self._fund.conditions)

    def _show_total(self) -> None:
        try:
            self.total.setText(awards_total(fund := self._typed(), number_of_awards(fund)))
        except UserError as error:
            self.total.setText(str(error.message))


class GroupPlacesDialog(FormDialog):
    """Asks for each group's own number of awards, and hands back the policy."""

    def __init__(self, parent: QWidget, profile: Profile, column: ColumnProfile, policy: Policy) -> None:
        super().__init__(parent, tr("Awards in each {column}", column=column.label))
        self._profile, self._column, self._policy = profile, column, policy
        self._fund = policy.funds_in_full[0]
        try:
            self._first = awards_by_group(profile, column, policy, self._fund).tolist()
        except UserError:  # the stored numbers do not fit this file, so they are typed anew
            self._first = [0] * len(column.reading.levels)
        self._numbers, self.total = list(self._first), text(role="strong")
        self.places = AnswerList(column.reading.levels, self._box)
        self.form.addRow(self.places)
        self.form.addRow(self.total)
        self._count(0, self._first[0])

    def value(self) -> Policy:
        policy, numbers = self._policy, dict(zip(self.places.controls, self._numbers, strict=True))
        if self._numbers == self._first:
            return policy
        if self._fund.budget is None and not policy.shared:
            usual = number_of_awards(self._fund)
            return replace(policy, group_places={label: own for label, own in numbers.items() if own != usual})
        policy = replace(policy, group_places=numbers, places=policy.places if policy.budget else sum(self._numbers))
        awards_by_group(self._profile, self._column, policy, policy.funds_in_full[0])  # refuses more than the budget
        return policy

    def _box(self, group: int, _: str) -> QSpinBox:
        box = QSpinBox(maximum=MOST_AWARDS, value=min(self._first[group], MOST_AWARDS))
        box.valueChanged.connect(lambda number: self._count(group, number))
        return box

    def _count(self, group: int, number: int) -> None:
        self._numbers[group] = number
        self.total.setText(tr("Total: {awards}", awards=awards_total(self._fund, sum(self._numbers))))
