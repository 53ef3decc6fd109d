"""Funds, money, shares and priority groups, set in the policy form with real clicks."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QPushButton

from eduamvm_core.awards.award_list import fund_lists
from eduamvm_core.settings.policy import Condition, Fund
from eduamvm_gui.tabs.awards.fields import ColumnButton
from tests.gui.test_awards import LEFT, awards

__all__ = ["awards"]


def tick(awards, box):
    awards.qtbot.mouseClick(box, LEFT, pos=QPoint(8, box.height() // 2))


def choose_answer(awards, adder, column, answer):
    awards.add(adder, column)
    dialog = awards.dialog()
    tick(awards, dialog.answers.controls[answer])
    awards.accept(dialog)


def add_fund(awards, **typed):
    awards.user.click(awards.tab.policy.funds.add_fund)
    dialog = awards.dialog()
    for box, words in typed.items():
        awards.type(getattr(dialog, box), words)
    awards.accept(dialog)


def test_funds_and_a_priority_group_are_set_in_the_form_and_can_be_undone(awards):
    awards.rank()
    form = awards.tab.policy
    add_fund(awards, name="General", amount="1000")
    add_fund(awards, name="Law", amount="2,500", budget="11,000")
    choose_answer(
        awards, [own for own in awards.shown(ColumnButton) if form.funds.isAncestorOf(own)][1], "Faculty", "Law"
    )
    awards.user.click(next(own for own in awards.shown(QPushButton) if own.text() == "Move up"))
    choose_answer(awards, form.add_priority, "Housing", "Owned")
    law = Fund("Law", None, 2500, 11000, (Condition("Faculty", among=("Law",)),))
    assert awards.policy.funds == (law, Fund("General", 20, 1000))
    assert form.funds.total.text() == "Total: 24 awards, 30,000 in all"
    housing = awards.document.dataset.table.columns[3]
    assert {housing.cell(row) for own in fund_lists(awards.decision) for row in own.winners} == {"Owned"}
    for _ in range(5):
        awards.document.undo.undo()
    assert [own.name for own in fund_lists(awards.decision)] == [""]
    assert form.funds.places.isVisible()


def test_awards_are_shared_in_proportion_with_a_running_total(awards):
    awards.rank()
    funds = awards.tab.policy.funds
    awards.qtbot.keyClick(funds.per, Qt.Key.Key_Down)
    assert funds.total.text() == "60 awards"
    awards.qtbot.wait(1)
    tick(awards, funds.shared)
    assert sorted(awards.decision.rules.places) == [6, 7, 7]
    awards.user.click(funds.each_group)
    dialog = awards.dialog()
    awards.type(dialog.places.controls["Law"], "10")
    assert dialog.total.text() == "Total: 23 awards"
    awards.accept(dialog)
    assert sorted(awards.decision.rules.places) == [6, 7, 10]
