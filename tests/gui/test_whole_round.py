"""A whole award round in the window: an untidy office list, a verified award list, reports and a reopened project."""

import openpyxl
import pypdf
from PySide6.QtCore import Qt

from eduamvm_core.base.status import Status
from tests.awards.applicants import made_up
from tests.gui.test_awards import Round
from tests.project.rounds import verified_in


def rupiah(amount):
    return "Rp " + f"{amount:,.0f}".replace(",", ".")


def office_list(path):
    """Made up, with instructions first, titles, two rows of headings, typed money, dashes, a total and a note."""
    book = openpyxl.Workbook()
    book.active.append(["Isi data pada lembar berikutnya."])
    sheet = book.create_sheet("Pendaftar")
    for line in (["DAFTAR PENDAFTAR (DATA REKAAN)"], [], ["NIM", "Akademik", None, "Ekonomi"]):
        sheet.append(line)
    sheet.append([None, "IPK", "Nilai Tes", "Tanggungan", "Penghasilan"])
    for cells in ("A3:A4", "B3:C3", "D3:E3"):
        sheet.merge_cells(cells)
    for row in made_up():
        income = rupiah(float(row["Income"])) if row["Income"] else "-"
        sheet.append([row["Student no"], row["GPA"] or None, row["Test"], row["Dependants"], income])
    sheet.append(["Jumlah", None, None, sum(row["Dependants"] for row in made_up())])
    sheet.append(["Catatan: tanda - berarti belum dilaporkan."])
    book.save(path)
    return path


def test_from_an_office_list_to_a_reopened_project(user, tmp_path):
    window, awards = user.window, Round(user)

    def saved(name, act):
        user.will_choose(tmp_path / name)
        act()
        user.until((tmp_path / name).exists)
        return tmp_path / name

    user.open(office_list(tmp_path / "pendaftar.xlsx"))
    assert (window.table.model.rowCount(), window.table.model.columnCount()) == (120, 5)
    user.fill()

    awards.go_to(window.tabs, awards.tab)
    awards.type(awards.tab.policy.funds.places, "20", Qt.Key.Key_Return)
    for name, direction in (("Penghasilan", "Lower"), ("IPK", "Higher")):
        awards.add(awards.tab.policy.add_criterion, name, direction)
    before = awards.decision.ranking.settled
    assert before < 20

    requests = saved("requests.xlsx", lambda: user.click(awards.tab.verify.request))
    book, truth = openpyxl.load_workbook(requests), {row["Student no"]: row for row in made_up(blanks=0)}
    for identifier, _, column, answer, *_ in book.active.iter_rows(min_row=2):
        answer.value = truth[identifier.value]["GPA" if column.value == "IPK" else "Income"]
    book.save(requests)
    user.click(awards.tab.verify.merge)
    user.until(lambda: verified_in(user.document.now))
    ranking, verified = awards.decision.ranking, dict(verified_in(user.document.now))
    assert len(verified) == book.active.max_row - 1
    assert ranking.settled > before

    window.tabs.setCurrentWidget(window.table)
    window.table.tools.filter.choose("depends")
    window.table.tools.filter.activated.emit(0)
    assert window.table.model.rowCount() == ((ranking.chance > 0.05) & (ranking.chance < 0.95)).sum()
    window.tabs.setCurrentWidget(awards.tab)

    ranked = openpyxl.load_workbook(saved("list.xlsx", lambda: user.click(awards.tab.export))).active
    assert ranked.max_row == 121
    report = pypdf.PdfReader(saved("report.pdf", window.menus.report.trigger))
    assert f"{ranking.settled} of 20 awards" in " ".join(page.extract_text() for page in report.pages)
    window.table.view.go_to(int(ranking.order[19]), 0)
    assert len(pypdf.PdfReader(saved("appeal.pdf", window.menus.applicant_sheet.trigger)).pages) == 1
    user.save(tmp_path / "filled.xlsx")
    incomes = [cell.value for cell in openpyxl.load_workbook(tmp_path / "filled.xlsx")["Pendaftar"]["E"][4:124]]
    assert all(income.startswith("Rp ") for income in incomes)

    user.save_project(tmp_path / "round.eduamvm")
    user.open()
    user.open(tmp_path / "round.eduamvm")
    assert verified_in(user.document.now) == verified
    assert (window.table.model.content.statuses == Status.VERIFIED).sum() == len(verified)
    awards.go_to(window.tabs, awards.tab)
    assert (awards.decision.ranking.order == ranking.order).all()
    assert not user.document.has_unsaved_work
