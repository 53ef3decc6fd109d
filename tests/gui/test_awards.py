import openpyxl
import pytest
from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialogButtonBox, QLabel, QMenu, QToolButton

from eduamvm_core.base.messages import Message
from eduamvm_core.settings.policy import Band, Condition, Criterion, Policy
from eduamvm_gui.dialogs.form import FormDialog
from eduamvm_gui.tabs.awards import answer_list
from eduamvm_gui.tabs.awards.fields import WeightBox
from tests.awards.applicants import NEED_AND_MERIT, made_up, write_rows
from tests.project.rounds import verified_in, verifying

LEFT = Qt.MouseButton.LeftButton


class Round:
    """The user, in the Awards tab."""

    def __init__(self, user):
        self.user, self.qtbot, self.document, self.tab = user, user.qtbot, user.document, user.window.awards

    @property
    def policy(self):
        return self.document.settings.policy

    @property
    def decision(self):
        self.user.until(lambda: not self.tab.session.working)
        return self.tab.session.words.decision

    def go_to(self, tabs, page):
        self.qtbot.mouseClick(tabs.tabBar(), LEFT, pos=tabs.tabBar().tabRect(tabs.indexOf(page)).center())

    def add(self, adder, name, direction=None):
        self.user.click(adder)
        action = next(action for action in adder.choices.actions() if action.text() == name)
        self.qtbot.mouseClick(adder.choices, LEFT, pos=adder.choices.actionGeometry(action).center())
        if direction:
            menu = self.submenu(adder)
            action = next(action for action in menu.actions() if action.text().startswith(direction))
            self.qtbot.mouseClick(menu, LEFT, pos=menu.actionGeometry(action).center())

    def submenu(self, adder):
        self.user.until(lambda: any(each.isVisible() for each in adder.choices.findChildren(QMenu)))
        return next(each for each in adder.choices.findChildren(QMenu) if each.isVisible())

    def type(self, box, words, key=Qt.Key.Key_Tab):
        box.selectAll()
        self.qtbot.keyClicks(box, words)
        self.qtbot.keyClick(box, key)

    def dialog(self):
        self.user.until(lambda: any(each.isVisible() for each in self.tab.findChildren(FormDialog)))
        return next(each for each in self.tab.findChildren(FormDialog) if each.isVisible())

    def accept(self, dialog):
        self.user.click(dialog.buttons.button(QDialogButtonBox.StandardButton.Ok))

    def shown(self, kind):
        self.qtbot.wait(1)
        return [each for each in self.tab.policy.findChildren(kind) if each.isVisible()]

    def rank(self, policy=NEED_AND_MERIT):
        self.document.revise(Message("Load settings"), replace(self.document.settings, policy=policy))
        self.user.click(self.tab.start)
        return self.decision


@pytest.fixture
def awards(user, tmp_path, monkeypatch):
    monkeypatch.setattr(user.window.results, "_start", lambda **_: None)  # the evaluation would only take up time
    user.open(write_rows(tmp_path / "a.csv", [row | {"<b>Extra</b>": i % 17} for i, row in enumerate(made_up())]))
    user.document.revise(Message("Method"), replace(user.document.settings, method="knn"))
    awards = Round(user)
    awards.go_to(user.window.tabs, awards.tab)
    return awards


def test_a_policy_is_set_in_the_form_and_a_weight_reranks_without_drawing_again(awards):
    tab, form = awards.tab, awards.tab.policy
    awards.type(form.funds.places, "20", Qt.Key.Key_Return)
    for name, direction in (("Income", "Lower"), ("GPA", "Higher"), ("<b>Extra</b>", "Higher")):
        awards.add(form.add_criterion, name, direction)
    assert awards.policy.criteria[:2] == (Criterion("Income", 50, "lower"), Criterion("GPA", 50, "higher"))
    assert {label.textFormat() for label in tab.findChildren(QLabel)} == {Qt.TextFormat.PlainText}
    awards.user.click(awards.shown(QToolButton)[2])
    awards.user.click(tab.start)
    first, fills = awards.decision, awards.document.fills
    assert tab.headline.text().startswith(f"{first.ranking.settled} of 20 awards are settled")

    awards.type(awards.shown(WeightBox)[0], "5", Qt.Key.Key_Return)
    assert {"9%", "91%"} <= {label.text() for label in awards.shown(QLabel)}
    assert (awards.decision.draws, awards.document.fills) == (first.draws, fills)
    assert (awards.decision.ranking.order != first.ranking.order).any()
    awards.document.undo.undo()
    assert (awards.decision.ranking.order == first.ranking.order).all()
    assert awards.shown(WeightBox)[0].value() == 50


def test_points_bands_conditions_and_groups_are_set_in_the_form(awards, monkeypatch):
    monkeypatch.setattr(answer_list, "_BATCH", 1)
    form = awards.tab.policy
    awards.add(form.add_criterion, "Housing")
    dialog = awards.dialog()
    awards.type(dialog.points.controls["Rented"], "10")
    awards.accept(dialog)
    assert "“Owned” has no points yet" in dialog.banner.label.text()
    awards.type(dialog.points.controls["Owned"], "0")
    awards.accept(dialog)

    awards.add(form.add_criterion, "Dependants", "Higher")
    awards.user.click([each for each in awards.shown(type(form.funds.each_group)) if each.text() == "Change…"][1])
    dialog = awards.dialog()
    awards.qtbot.keyClick(dialog.way, Qt.Key.Key_Down)
    for box, words in zip((*dialog.bands[0], dialog.rest), ("3", "0", "2,5"), strict=True):
        awards.type(box, words)
    awards.accept(dialog)

    awards.add(form.add_condition, "GPA")
    awards.type(awards.dialog().limit, "3", Qt.Key.Key_Return)
    awards.add(form.add_tie_break, "Test", "Lower")
    awards.qtbot.keyClick(form.funds.per, Qt.Key.Key_Down)
    awards.user.click(form.funds.each_group)
    awards.type(awards.dialog().places.controls["Law"], "2", Qt.Key.Key_Return)
    assert awards.policy.criteria[0].points == {"Owned": 0, "Rented": 10}
    assert awards.policy.criteria[1] == Criterion("Dependants", bands=(Band(3, 0), Band(None, 2.5)))
    assert awards.policy.conditions == (Condition("GPA", ">=", 3),)
    awards.user.click(awards.tab.start)
    assert awards.decision.rules.places.tolist() == [12, 2, 12]
    assert awards.tab.group.isVisible()


def test_a_criterion_is_not_added_until_its_direction_is_chosen(awards):
    adder = awards.tab.policy.add_criterion
    awards.add(adder, "Income")
    menu = awards.submenu(adder)
    incomes = [row["Income"] for row in made_up() if row["Income"]]
    assert [action.text() for action in menu.actions()] == [
        f"Higher is better: {max(incomes):,} comes first",
        f"Lower is better: {min(incomes):,} comes first",
    ]
    assert not awards.policy.criteria
    menu.close()
    adder.choices.close()


def test_a_tie_is_settled_by_a_lot_that_the_policy_records(awards):
    awards.rank(Policy(5, (Criterion("Housing", points={"Rented": 1, "Owned": 0}),)))
    assert awards.tab.headline.text() == "0 of 5 awards are settled; 5 are tied."
    awards.user.click(awards.tab.policy.lot)
    assert awards.decision.ranking.settled == 5
    assert any(f"lot number {awards.policy.lot}" in label.text() for label in awards.shown(QLabel))


def test_saw_and_the_deadline_rule_are_chosen_in_the_form(awards):
    tab = awards.tab
    awards.rank()
    assert tab.detail.isVisible()
    assert tab.detail.text().startswith("If no more answers come, an unanswered cell scores lowest")
    assert "At the deadline" in tab.ranking.model().table.headings
    for choice in (tab.policy.scaling, tab.policy.deadline):
        awards.qtbot.keyClick(choice, Qt.Key.Key_Down)
        policy = awards.decision.rules.policy
    assert (policy.scaling, policy.deadline) == ("saw", "estimate")
    assert "the estimates stand" in tab.detail.text()


def test_a_typed_answer_becomes_a_verified_cell_and_can_be_undone(awards):
    request = awards.rank().requests[0]
    page, name = awards.tab.verify, awards.document.dataset.table.columns[request.column].name
    awards.type(page.answer, "plenty", Qt.Key.Key_Return)
    assert "takes a number" in awards.user.window.banner.label.text()
    awards.type(page.answer, "4" if name == "GPA" else "500000", Qt.Key.Key_Return)
    assert awards.decision.ranking.chance[request.row] > 0.9
    assert list(verified_in(awards.document.now)) == [(request.row + 2, name)]
    awards.document.undo.undo()
    assert awards.decision.requests[0] == request


def test_a_request_sheet_is_merged_with_its_mismatches_shown_and_the_list_is_exported(awards, tmp_path):
    before, user, path = awards.rank().ranking.settled, awards.user, tmp_path / "requests.xlsx"
    user.will_choose(path)
    user.click(awards.tab.verify.request)
    user.until(path.exists)
    book, truth = openpyxl.load_workbook(path), {row["Student no"]: row for row in made_up(blanks=0)}
    for identifier, _, column, answer, *_ in book.active.iter_rows(min_row=2):
        answer.value = truth[identifier.value][column.value]
    book.active.append(["<i>7</i>", 2, "Income", 1])
    book.save(path)
    user.click(awards.tab.verify.merge)
    assert "No applicant has Student no “<i>7</i>”" in awards.dialog().lines.toPlainText()
    awards.accept(awards.dialog())
    assert awards.decision.ranking.settled > before
    assert "are now verified cells" in user.window.banner.label.text()

    user.will_choose(tmp_path / "list.xlsx")
    user.click(awards.tab.export)
    user.until((tmp_path / "list.xlsx").exists)
    assert "verified" in {
        cell for line in openpyxl.load_workbook(tmp_path / "list.xlsx").active.values for cell in line
    }


def test_a_ranking_is_listed_and_checked(awards):
    tab = awards.tab
    awards.rank()
    assert tab.ranking.model().rowCount() == 120
    awards.go_to(tab.pages, tab.what_if)
    awards.user.until(lambda: "Income are really 30% higher" in tab.what_if.sentence.text())
    awards.go_to(tab.pages, tab.fairness)
    awards.user.until(lambda: "Error in Income" in tab.fairness.view.model().table.headings)
    assert tab.fairness.view.model().rowCount() == 2
    assert awards.user.window.minimumSizeHint().width() <= 1280


def test_last_years_policy_says_which_column_is_lacking(awards):
    policy = Policy(5, (Criterion("GPA"), Criterion("Interview")))
    awards.document.revise(Message("Load settings"), replace(awards.document.settings, policy=policy))
    assert "no column called “Interview”" in awards.tab.detail.text()
    awards.user.click(awards.shown(QToolButton)[1])
    assert awards.tab.start.isVisible()


def test_what_answers_showed_stands_with_the_ranking_and_on_the_column(awards):
    awards.rank()
    truth = enumerate(zip(made_up(), made_up(blanks=0), strict=True), 2)
    answers = {(number, "Income"): str(true["Income"]) for number, (given, true) in truth if given["Income"] == ""}
    answers.popitem()
    awards.document.revise(Message("Verify"), corrections=verifying(awards.document.now, answers))
    said = f"of {len(answers)} answers for Income fell in their estimated range"
    awards.user.until(lambda: said in awards.tab.caution.text())
    awards.user.until(lambda: sum(said in each.text() for each in awards.user.window.findChildren(QLabel)) == 2)


def test_many_cautions_stay_short_and_lead_to_the_questions(user, tmp_path, monkeypatch):
    monkeypatch.setattr(user.window.results, "_start", lambda **_: None)
    heading, rows = "How much do your parents earn in a month? (digits only, such as 1500000)", made_up()
    rows[0]["GPA"], rows[1]["Income"] = 399, 2.5
    rows = [{heading if name == "Income" else name: cell for name, cell in row.items()} for row in [*rows, rows[0]]]
    user.open(write_rows(tmp_path / "a.csv", rows))
    awards = Round(user)
    tab = awards.tab
    awards.go_to(user.window.tabs, tab)
    awards.rank(Policy(20, (Criterion(heading, 60, "lower"), Criterion("GPA", 40))))
    assert tab.caution.text().startswith("3 open questions could change who gets an award.")
    assert tab.notes.toPlainText().count("Open question: ") == 3
    assert tab.chart.geometry().bottom() < tab.pages.y()
    assert tab.verify.merge.visibleRegion().boundingRect() == tab.verify.merge.rect()

    awards.document.revise(Message("Name"), awards.document.settings.with_column(heading, short_name="Means"))
    user.until(lambda: "Means" in {label.text() for label in awards.shown(QLabel)})
    user.click(tab.to_questions)
    assert user.window.tabs.currentWidget() is user.window.check
