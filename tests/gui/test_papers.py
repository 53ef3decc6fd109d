"""The decision and the batch of sheets, from the File menu."""

from msgspec import structs
from PySide6.QtWidgets import QDialogButtonBox, QInputDialog

from eduamvm_core.base.messages import Message
from eduamvm_core.settings.papers import Papers
from eduamvm_gui.dialogs import files
from eduamvm_gui.dialogs.papers import PapersDialog
from tests.awards.applicants import write_rows
from tests.reports.test_papers import BY_GPA, people
from tests.reports.test_pdf import words_of


def test_the_decision_waits_for_every_award_and_keeps_its_heading(user, tmp_path, monkeypatch, qtbot):
    window, document, rows, complaints = user.window, user.document, people(), []
    rows[34]["GPA"] = rows[35]["GPA"]
    user.open(write_rows(tmp_path / "made up.csv", rows))
    user.fill()
    document.revise(Message(""), structs.replace(document.settings, policy=BY_GPA))
    document.failed.connect(complaints.append)
    window.menus.decision.trigger()
    user.until(lambda: complaints)
    assert "cannot be signed yet" in str(complaints[0])

    document.revise(Message(""), structs.replace(document.settings, policy=structs.replace(BY_GPA, places=4)))
    fills = document.fills
    window.menus.decision.trigger()
    user.until(lambda: window.findChild(PapersDialog))
    dialog = window.findChild(PapersDialog)
    qtbot.keyClicks(dialog.number, "12/2027")
    qtbot.keyClicks(dialog.signatories[0][1], "Dr Example")
    user.will_choose(path := tmp_path / "decision.pdf")
    user.click(dialog.buttons.button(QDialogButtonBox.StandardButton.Ok))
    user.until(path.exists)
    assert all(text in words_of(path) for text in ("12/2027", "Dr Example", rows[39]["Name"]))
    assert document.settings.papers.number == "12/2027"
    assert document.fills is fills
    document.take_back()
    assert document.settings.papers == Papers()

    monkeypatch.setattr(QInputDialog, "getItem", lambda *_: ("The winners", True))
    monkeypatch.setattr(files, "choose_folder", lambda *_: tmp_path / "sheets")
    window.menus.applicant_sheets.trigger()
    user.until(lambda: len(list(tmp_path.glob("sheets/[0-9]*.pdf"))) == 4)
    assert (tmp_path / "sheets" / f"{rows[39]['Student no']} {rows[39]['Name']}.pdf").exists()
