"""Two made-up rounds, from their raw files to a closed round and its papers, through the window alone."""

import numpy as np
import openpyxl
import pypdf
import pytest
from msgspec.structs import replace
from PySide6.QtCore import QSettings, Qt

from eduamvm_core.awards.award_list import fund_lists
from eduamvm_core.base.messages import Message
from eduamvm_core.base.rulings import RulingKind
from eduamvm_gui import preferences
from tests.awards.applicants import write_rows
from tests.gui.officer import Officer
from tests.reports.test_pdf import words_of

GIVEN = ("Adi", "Bunga", "Citra", "Dimas", "Endah", "Farid", "Gita", "Hasan", "Intan", "Joko")
FAMILY = ("Rekaan", "Contoh", "Umpama", "Misal", "Andai", "Kiasan")
REVIEWERS = ("Reviewer: Ash", "Reviewer: Birch", "Reviewer: Cedar", "Reviewer: Damson")
KIP_RULE = 'OR([Kartu KIP]="Ya";[Penghasilan]<=4000000;[Penghasilan]/[Anggota keluarga]<=750000)'
OTHER_AWARD = "Apakah Anda sedang menerima beasiswa lain pada semester ini?"
A4, LETTER = (595, 842), (612, 792)


def workbook(path, rows):
    book = openpyxl.Workbook()
    for line in (rows[0], *(row.values() for row in rows)):
        book.active.append(list(line))
    book.save(path)
    return path


def students(year):
    """The truth about 60 students, two thirds of them in one programme."""
    random = np.random.default_rng(year)
    return [
        {
            "Timestamp": f"{year - 1}-12-01 10:{i:02}:00",
            "NIM": f"0{year}{7 * i:03}",
            "Nama": f"{GIVEN[i % 10]} {FAMILY[i // 10]}",
            "Program Studi": "Manajemen" if i % 3 else "Hukum",
            "IPK": int(random.integers(270, 400)) / 100,
            "Penghasilan": int(random.integers(8, 70)) * 100_000,
            "Anggota keluarga": int(random.integers(2, 9)),
            "Kartu KIP": "Tidak" if i % 10 else "Ya",
            OTHER_AWARD: "Tidak" if i % 7 else "Ya",
        }
        for i in range(60)
    ]


def form_export(path, truth, grade_heading):
    """With typed rupiah, decimal commas, blanks and a resubmission."""
    rows = []
    for i, row in enumerate(truth):
        income = f"Rp {row['Penghasilan']:,}".replace(",", ".") if i % 8 != 2 else None
        typed = row | {"Penghasilan": income, "IPK": f"{row['IPK']:.2f}".replace(".", ",") if i % 9 != 4 else None}
        rows.append({grade_heading if name == "IPK" else name: cell for name, cell in typed.items()})
    return workbook(path, [*rows, rows[5] | {"Timestamp": rows[5]["Timestamp"].replace("-01 ", "-09 ")}])


def kip_order(truth, programme):
    """The rule worked by hand: a programme's eligible students, card holders first and then by SAW."""
    eligible = [
        row
        for row in truth
        if row["IPK"] >= 3
        and row[OTHER_AWARD] == "Tidak"
        and (row["Kartu KIP"] == "Ya" or row["Penghasilan"] <= max(4_000_000, 750_000 * row["Anggota keluarga"]))
    ]
    least, best = min(row["Penghasilan"] for row in truth), max(row["IPK"] for row in truth)
    eligible.sort(key=lambda row: (row["Kartu KIP"] != "Ya", -least / row["Penghasilan"] - row["IPK"] / best))
    return [row["NIM"] for row in eligible if row["Program Studi"] == programme]


def applications():
    """The truth about 60 applications. Two of four reviewers read each, and Ash is harsh."""
    random, rows = np.random.default_rng(5), []
    for i in range(60):
        merit, readers = int(random.integers(55, 95)), (i % 4, (i + 1 + i // 4 % 3) % 4)
        rows.append(
            {
                "Application ID": f"APP-{100 + 3 * i}",
                "Student ID": f"0{7000 + 11 * i}",
                "First Name": GIVEN[i % 10],
                "Last Name": FAMILY[i // 10],
                "Status": {3: "Draft", 7: "Withdrawn"}.get(i % 10, "Submitted"),
                "County": "Lake" if i % 3 else "Hill",
                "GPA": int(random.integers(250, 400)) / 100,
                "Income": int(random.integers(150, 900)) * 100,
            }
            | {name: merit - 12 * (k == 0) if k in readers else None for k, name in enumerate(REVIEWERS)}
        )
    return rows


def winners(officer):
    """Each fund's winners, by their identifiers."""
    lists, identity = fund_lists(officer.decision), officer.document.now.dataset.identity
    return [[identity.cells(int(row))[0] for row in own.winners] for own in lists]


def page_size(path):
    box = pypdf.PdfReader(path).pages[0].mediabox
    return round(box.width), round(box.height)


def open_quickly(user, path):
    """The fast method is the one setting that is not made with a click."""
    user.open(path)
    user.document.revise(Message("Method"), replace(user.document.settings, method="knn"))
    user.settle()


@pytest.fixture
def indonesian(qapp, idle_workers):
    QSettings().setValue("language", "id")
    preferences.apply_language(qapp)
    yield
    QSettings().remove("language")
    preferences.apply_language(qapp)


@pytest.fixture
def officer(user, monkeypatch):
    monkeypatch.setattr(user.window.results, "_start", lambda **_: None)  # the evaluation would only take up time
    return Officer(user)


def test_an_indonesian_round_ends_in_a_decree_and_next_year_reuses_its_settings(indonesian, officer, tmp_path):
    user, form, awards, truth = officer.user, officer.form, officer.awards, students(2027)
    open_quickly(user, form_export(tmp_path / "2027.xlsx", truth, "IPK (contoh: 3.50)"))
    assert officer.answer_questions()
    registry = [{name: row[name] for name in ("NIM", "Nama", "IPK")} for row in truth[::-1]]
    officer.join(workbook(tmp_path / "siakad.xlsx", registry))
    officer.calculate("Layak KIP", KIP_RULE)

    officer.go_to(awards)
    officer.type(form.funds.places, "9", Qt.Key.Key_Return)
    officer.pick(form.funds.per, "Program Studi")
    officer.tick(form.funds.shared)
    user.click(form.funds.money)
    officer.confirm(amount="Rp 4.800.000")
    officer.add(form.add_criterion, "Penghasilan", "lower")
    officer.add(form.add_criterion, "IPK", "higher")
    officer.pick(form.scaling, "saw")
    officer.require(form.add_condition, "IPK", limit="3,00")
    officer.require(form.add_condition, "Apakah Anda", "Tidak")
    officer.require(form.add_condition, "Layak KIP", "TRUE")
    officer.require(form.add_priority, "Kartu KIP", "Ya")
    user.click(awards.start)
    assert not officer.decision.is_settled
    user.click(awards.deciding.closing)
    assert "belum dapat ditutup" in user.window.banner.label.text()

    law, management = kip_order(truth, "Hukum"), kip_order(truth, "Manajemen")
    assert officer.verify(truth)
    assert set(*winners(officer)) == {*law[:3], *management[:6]}
    officer.go_to(user.window.table)
    user.window.table.view.go_to(5, 0)  # the earlier of two submissions
    awards.deciding.rulings[RulingKind.DECLINED].trigger()
    officer.dialog.accept()
    assert "baris yang dipakai" in officer.dialog.banner.label.text()
    officer.dialog.reject()
    officer.go_to(awards)
    officer.record(law[0], RulingKind.DECLINED, "Pindah kampus")
    officer.verify(truth)
    assert set(*winners(officer)) == (final := {*law[1:4], *management[:6]})
    user.click(awards.deciding.closing)
    user.until(lambda: user.document.now.closed)
    assert not form.add_criterion.isEnabled()

    user.will_choose(decree := tmp_path / "sk.pdf")
    user.click(awards.to_sign)
    officer.pick(officer.dialog.serves_as, "attachment")
    officer.type(officer.dialog.signatories[0][0], "Rektor")
    officer.confirm(number="12/KM/2027", currency="Rp")
    user.until(decree.exists)
    words = words_of(decree)
    assert all(each in words for each in ("Lampiran", "12/KM/2027", "Rp 43.200.000", "Rektor", *final))
    assert law[0] not in words
    assert all(each in words for each in ("berapa pun skornya", OTHER_AWARD))
    last_page = pypdf.PdfReader(decree).pages[-1].extract_text()
    assert all(each in last_page for each in ("batas waktu", "Rektor", "SHA-256"))
    assert page_size(decree) == A4

    project, policy = officer.save("Save &project", tmp_path / "2027.eduamvm"), user.document.settings.policy
    user.open(form_export(tmp_path / "2028.xlsx", truth := students(2028), "IPK (contoh: 3.25)"))
    user.will_choose(project)
    officer.command("&Load settings…")
    officer.confirm()
    officer.answer_questions()
    officer.go_to(awards)
    user.click(awards.start)
    officer.verify(truth)
    assert (user.document.settings.policy.amount, user.document.now.closed) == (policy.amount, None)
    assert (user.document.settings.papers.form, user.document.settings.papers.number) == ("attachment", "")
    assert set(*winners(officer)) == {*kip_order(truth, "Hukum")[:3], *kip_order(truth, "Manajemen")[:6]}


def test_an_american_round_gives_out_two_funds_and_stays_closed_in_its_project(officer, tmp_path):
    user, form, awards, truth = officer.user, officer.form, officer.awards, applications()
    typed = [
        row | {name: None for name, at in (("GPA", 1), ("Income", 4)) if i % 7 == at} for i, row in enumerate(truth)
    ]
    open_quickly(user, workbook(tmp_path / "portal.xlsx", typed))
    assert officer.answer_questions()
    registrar = [{name: row[name] for name in ("Student ID", "GPA")} for row in truth[5:]]
    officer.join(write_rows(tmp_path / "registrar.csv", registrar))
    officer.command("&Panel of reviewers…")
    officer.confirm()
    assert user.document.settings.panels[0].columns == REVIEWERS

    officer.go_to(awards)
    officer.require(officer.add_fund(name="Hill Fund", amount="$5,000", budget="$15,000"), "County", "Hill")
    officer.add_fund(name="General Fund", amount="$2,500", budget="$13,000")
    for column, better in (("Income", "lower"), ("GPA", "higher"), ("Panel score", "higher")):
        officer.add(form.add_criterion, column, better)
    officer.require(form.add_condition, "Status", "Submitted")
    user.click(awards.start)
    assert officer.verify(truth)
    hill, general = winners(officer)
    alternate = truth[fund_lists(officer.decision)[1].reserves[0]]["Application ID"]
    officer.record(general[0], RulingKind.DECLINED, "Going elsewhere")
    officer.verify(truth)
    assert winners(officer) == (final := [hill, [*general[1:], alternate]])
    assert user.document.now.dataset.identity.label(0) == "APP-100 · Adi Rekaan"
    by_id = {row["Application ID"]: row for row in truth}
    assert [by_id[each]["County"] for each in hill] == ["Hill"] * 3
    assert [by_id[each]["Status"] for each in {*hill, *final[1]}] == ["Submitted"] * 8
    user.click(awards.deciding.closing)
    user.until(lambda: user.document.now.closed)

    user.will_choose(minutes := tmp_path / "decision.pdf")
    officer.command("The decisio&n to sign…")
    officer.pick(officer.dialog.paper, "letter")
    officer.confirm(currency="$")
    user.until(minutes.exists)
    words = words_of(minutes)
    assert all(each in words for each in ("$27,500", "Reserves: General Fund", "Going elsewhere", *hill, *final[1]))
    assert page_size(minutes) == LETTER

    project = officer.save("Save &project", tmp_path / "round.eduamvm")
    user.open()
    user.open(project)
    officer.go_to(awards)
    assert winners(officer) == final
    assert user.document.now.closed
    assert user.document.selected == officer.decision.ranking.order[0]
