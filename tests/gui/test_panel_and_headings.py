"""A panel is made and ranked on with clicks, and serves next year's file under other headings."""

from msgspec import structs
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from eduamvm_core.base.messages import Message
from eduamvm_core.settings import Calculation, Panel, Settings
from eduamvm_core.settings.policy import Criterion, Policy
from eduamvm_gui.data.panel import edit_panel
from tests.core.tables import csv_of
from tests.round.reviewed import LEANS, marked


def test_a_panel_is_made_ranked_on_and_removed(user, tmp_path):
    document, awards = user.document, user.window.awards
    user.open(csv_of(tmp_path, marked()[0]))
    edit_panel(user.window, document)
    dialog = QApplication.activeModalWidget()
    assert "Reader D marks the same applicants" in dialog.summary.text()
    dialog.columns.item(3).setCheckState(Qt.CheckState.Unchecked)
    assert "Reader C marks the same applicants" in dialog.summary.text()
    dialog.accept()
    user.settle()
    assert document.settings.panels == (Panel("Panel score", tuple(LEANS)[:3]),)

    user.fill()
    document.revise(Message(""), structs.replace(document.settings, policy=Policy(20, (Criterion("Panel score"),))))
    user.window.tabs.setCurrentWidget(awards)
    user.until(lambda: awards.session.words)
    awards.pages.setCurrentWidget(awards.reviewers)
    user.until(lambda: "one more reading" in awards.reviewers.sentence.text())
    user.qtbot.keyClick(awards.reviewers.shown, Qt.Key.Key_Down)
    assert awards.reviewers.view.model().rowCount() == 3

    edit_panel(user.window, document)
    user.click(QApplication.activeModalWidget().remove)
    user.settle()
    assert not any(column.is_panel for column in document.now.profile.columns)
    document.undo.undo()
    assert document.now.profile.columns[-1].is_panel


def test_a_panel_from_the_command_line_is_shown_ticked_and_its_new_name_reaches_formulas_and_the_policy(user, tmp_path):
    def named(name, reviewers):
        made = {"panels": (Panel(name, reviewers),), "calculations": (Calculation("Half", f"[{name}]/2"),)}
        return structs.replace(user.document.settings, policy=Policy(5, (Criterion(name),)), **made)

    user.open(csv_of(tmp_path, marked()[0]))
    user.document.revise(Message(""), named("Panel", tuple(name.lower() for name in LEANS)))
    user.settle()
    edit_panel(user.window, user.document)
    dialog = QApplication.activeModalWidget()
    dialog.name.setText("gpa")
    dialog.accept()
    assert "already a column called gpa" in dialog.banner.label.text()
    dialog.name.setText("Jury")
    dialog.accept()
    user.settle()
    assert user.document.settings == named("Jury", tuple(LEANS))


def test_next_years_headings_are_mapped_in_one_dialog(user, tmp_path):
    saved = Settings(panels=(Panel("Panel", tuple(LEANS)),), policy=Policy(5, (Criterion("GPA"), Criterion("Panel"))))
    (tmp_path / "last year.json").write_bytes(saved.to_json())
    user.open(csv_of(tmp_path, marked()[0].rename(columns={"GPA": "GPA (out of 4)", "Reader D": "Substitute"})))
    user.will_choose(tmp_path / "last year.json")
    user.window.commands.load_settings()
    dialog = QApplication.activeModalWidget()
    assert {old: choice.value for old, choice in dialog.choices.items()} == {"GPA": "GPA (out of 4)", "Reader D": None}
    dialog.choices["Reader D"].choose("GPA (out of 4)")
    dialog.accept()
    assert dialog.isVisible()
    dialog.choices["Reader D"].choose("Substitute")
    dialog.accept()
    user.settle()
    assert user.document.settings.policy.criteria[0].column == "GPA (out of 4)"
    assert user.document.settings.panels[0].columns[-1] == "Substitute"
