"""The steps of an award round, each taken through the window's own widgets."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication, QDialogButtonBox, QMenu

from eduamvm_core.base.messages import tr
from eduamvm_gui.tabs.awards.fields import ColumnButton

LEFT = Qt.MouseButton.LeftButton
MOST_STEPS = 30  # so that a step which changes nothing fails, and does not repeat for ever


class Officer:
    """Clicks and types. Only the system's file dialogs are answered for them."""

    def __init__(self, user):
        self.user, self.qtbot, self.window, self.document = user, user.qtbot, user.window, user.document
        self.awards, self.form = user.window.awards, user.window.awards.policy

    @property
    def dialog(self):
        self.user.until(QApplication.activeModalWidget)
        return QApplication.activeModalWidget()

    @property
    def decision(self):
        session = self.awards.session
        self.user.settle()
        self.user.until(lambda: session.trouble or (session.words and session.is_current and not session.working))
        assert not session.trouble
        return session.words.decision

    def go_to(self, page, tabs=None):
        tabs = tabs or self.window.tabs
        self.qtbot.mouseClick(tabs.tabBar(), LEFT, pos=tabs.tabBar().tabRect(tabs.indexOf(page)).center())

    def press(self, menu, words):
        """Click the item of an open menu that starts with these words."""
        action = next(each for each in menu.actions() if each.text().startswith(words))
        assert action.isEnabled()
        self.qtbot.mouseClick(menu, LEFT, pos=menu.actionGeometry(action).center())

    def command(self, english):
        """Choose an item of the menu bar."""
        bar, words = self.window.menuBar(), tr(english)
        menu = next(each for each in bar.findChildren(QMenu) if words in [own.text() for own in each.actions()])
        self.qtbot.mouseClick(bar, LEFT, pos=bar.actionGeometry(menu.menuAction()).center())
        self.user.until(menu.isVisible)
        self.press(menu, words)

    def type(self, box, words, key=Qt.Key.Key_Tab):
        box.selectAll()
        self.qtbot.keyClicks(box, words)
        self.qtbot.keyClick(box, key)

    def tick(self, box):
        self.user.until(box.isVisible)
        self.qtbot.mouseClick(box, LEFT, pos=QPoint(8, box.height() // 2))

    def pick(self, drop_down, value):
        drop_down.choose(value)  # only highlights it, as the arrow keys do in the open list
        self.user.click(drop_down)
        self.qtbot.keyClick(drop_down.view(), Qt.Key.Key_Return)
        assert drop_down.value == value

    def confirm(self, **typed):
        """Type into the open dialog's boxes, and press its OK."""
        dialog = self.dialog
        for box, words in typed.items():
            self.type(getattr(dialog, box), words)
        ok = dialog.buttons.button(QDialogButtonBox.StandardButton.Ok)
        self.user.until(ok.isEnabled)
        self.user.click(ok)
        self.user.until(lambda: QApplication.activeModalWidget() is not dialog or dialog.banner.isVisible())
        assert QApplication.activeModalWidget() is not dialog, dialog.banner.label.text()
        self.user.settle()

    def answer_questions(self):
        """Give each question its first answer, and return how many there were."""
        self.go_to(self.window.check)
        answered = 0
        while self.document.now.profile.questions:
            assert answered < MOST_STEPS, self.document.last_step
            self.user.click(self.window.check.cards[0].buttons[0])
            self.user.settle()
            answered += 1
        return answered

    def join(self, path):
        self.user.will_choose(path)
        self.command("&Join a file…")
        self.confirm()

    def calculate(self, name, formula):
        self.command("&Calculated columns…")
        if self.dialog.name.text():
            self.user.click(self.dialog.add)
        self.confirm(name=name, formula=formula)

    def add(self, adder, column, better=None):
        """Choose a column under one of the policy's links, and then its direction."""
        self.user.click(adder)
        self.press(adder.choices, column)
        if better:
            self.user.until(lambda: any(each.isVisible() for each in adder.choices.findChildren(QMenu)))
            menu = next(each for each in adder.choices.findChildren(QMenu) if each.isVisible())
            self.press(menu, menu.actions()[("higher", "lower").index(better)].text())

    def require(self, adder, column, *answers, limit=None):
        self.add(adder, column)
        for answer in answers:
            self.tick(self.dialog.answers.controls[answer])
        self.confirm(**({"limit": limit} if limit else {}))

    def add_fund(self, **typed):
        """Add a fund, and return the link that gives it a condition."""
        self.user.click(self.form.funds.add_fund)
        self.confirm(**typed)
        return [each for each in self.form.funds.findChildren(ColumnButton) if each.isVisible()][-1]

    def verify(self, truth):
        """Type the first cell to verify from the true rows, until there is none. Return how many were typed."""
        page, typed = self.awards.verify, 0
        while requests := (decision := self.decision).requests:
            assert typed < MOST_STEPS, self.document.last_step
            self.go_to(page, self.awards.pages)
            self.click_line(page.view, 0)
            identifier = self.document.now.dataset.identity.cells(requests[0].row)[0]
            true = next(row for row in truth if identifier in row.values())
            self.type(page.answer, str(list(true.values())[requests[0].column]))
            self.user.click(page.enter)
            self.user.until(lambda before=decision: self.decision is not before)
            typed += 1
        return typed

    def click_line(self, view, line):
        self.qtbot.mouseClick(view.viewport(), LEFT, pos=view.visualRect(view.model().index(line, 1)).center())

    def record(self, who, kind, reason):
        """Find an applicant in the ranking, and record a decision on them."""
        bar = self.awards.deciding
        self.go_to(self.awards.ranking, self.awards.pages)
        self.type(bar.search, who)
        self.click_line(self.awards.ranking, 0)
        assert who in bar.view.text()
        bar.decide.menu().popup(bar.decide.mapToGlobal(QPoint()))  # a click would wait until the menu has closed
        self.press(bar.decide.menu(), bar.rulings[kind].text())
        self.confirm(reason=reason)
        bar.search.clear()

    def save(self, english, path):
        self.user.settle()
        self.user.will_choose(path)
        self.command(english)
        self.user.until(path.exists)
        self.user.settle()
        return path
