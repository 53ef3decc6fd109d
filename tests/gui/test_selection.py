"""One applicant is selected in the whole window, and their sheet is theirs alone."""

import pypdf
from msgspec import structs

from eduamvm_core.base.messages import Message
from eduamvm_core.settings import Panel
from eduamvm_core.settings.policy import Criterion, Policy
from eduamvm_gui.dialogs import files
from tests.core.tables import blanked, csv_of
from tests.round.reviewed import LEANS, marked


def test_the_sheet_is_for_whoever_was_selected_last_and_names_no_reviewer(user, tmp_path, monkeypatch):
    window, document, (table, worth) = user.window, user.document, marked()
    table["GPA"] = (worth / 25).clip(max=4).round(2)
    user.open(csv_of(tmp_path, blanked(table, range(0, 180, 6), "GPA")))
    policy = Policy(30, (Criterion("Panel"), Criterion("GPA")))
    settings = structs.replace(document.settings, panels=(Panel("Panel", tuple(LEANS)),), policy=policy)
    document.revise(Message(""), structs.replace(settings, method="regression"))
    user.settle()
    user.fill()
    window.table.view.go_to(1, 0)
    assert table["Student ID"][1] in window.menus.applicant_sheet.text()

    window.tabs.setCurrentWidget(window.awards)
    user.until(lambda: window.awards.session.words)
    decision = window.awards.session.words.decision
    row = int(decision.requests.rows[-1])
    window.awards.pages.setCurrentWidget(window.awards.ranking)
    window.awards.ranking.selectRow(int(decision.ranking.rank[row]) - 1)
    monkeypatch.setattr(files, "choose_destination", lambda parent, title, stem, endings: tmp_path / f"{stem}.pdf")
    window.menus.applicant_sheet.trigger()
    path = tmp_path / f"{table['Student ID'][row]}.pdf"
    user.until(path.exists)
    page = " ".join(pypdf.PdfReader(path).pages[0].extract_text().split())
    assert table["Student ID"][row] in page
    assert "The true value of GPA could change it" in page
    assert "Reader" not in page
    assert "place if it is" not in page

    window.tabs.setCurrentWidget(window.table)
    assert window.table.view.current_cell()[0] == row
