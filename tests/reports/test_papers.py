"""The decision, the columns that exports carry, and the batch of sheets."""

import json
import shutil
import subprocess
from dataclasses import replace

import msgspec
import openpyxl
import pytest
from msgspec import structs
from pypdf import PdfReader

from eduamvm_core.base.languages import LANGUAGES
from eduamvm_core.base.messages import Message, msg, speak
from eduamvm_core.base.rulings import Ruling, RulingKind
from eduamvm_core.cli import main
from eduamvm_core.dataset.request_sheet import read_answers
from eduamvm_core.results.history import settings_changes
from eduamvm_core.results.setting_words import NAMES, in_plain_words
from eduamvm_core.round import outputs
from eduamvm_core.round.actions import fill, open_round, revise
from eduamvm_core.round.closing import close_round
from eduamvm_core.round.guard import WouldLoseWork
from eduamvm_core.round.papers import save_applicant_sheets, save_decision
from eduamvm_core.round.ranking import ranking_if_any
from eduamvm_core.settings import Settings
from eduamvm_core.settings.papers import Papers, Signatory
from eduamvm_core.settings.policy import Band, Criterion, Fund, Policy
from tests.awards.applicants import write_rows
from tests.reports.test_pdf import words_of

FIRST, LAST = (
    ["Ani", "Budi", "Citra", "Dewi", "Eko", "Fajar", "Gita", "Hadi"],
    ["Lubis", "Putra", "Wijaya", "Halim", "Sari"],
)
HOMES = ["Rented, shared", "Owned", "Dorm*"]
BY_GPA = Policy(5, (Criterion("GPA"),))
OFFICE = Papers(
    heading=("Made-up University", "1 Example Road"),
    number="7/2027",
    town="Exampleton",
    date="4 May 2027",
    signatories=(Signatory("Rector", "=Dr Example", "NIP 001"),),
)


def people():
    """Made up. The later someone's row, the better their GPA."""
    return [
        {
            "Email Address": f"{FIRST[i % 8]}.{LAST[i % 5]}@example.org".lower(),
            "Name": f"{FIRST[i % 8]} {LAST[i % 5]}",
            "Student no": f"0{7000 + i * 37 % 101}",
            "Phone": f"0812-555-{1000 + i * 13}",
            "GPA": f"{2 + i / 21:.2f}",
            "Income": str(1000 + i * 7 % 40 * 130),
            "Home": HOMES[i % 3],
        }
        for i in range(40)
    ]


def round_of(tmp_path, rows=None, policy=BY_GPA, papers=OFFICE):
    settings = Settings(method="knn", estimate_all=True, policy=policy, papers=papers)
    return fill(open_round(write_rows(tmp_path / "made up.csv", rows or people()), settings))


def with_gaps():
    rows = people()
    for i in (20, 30, 36):
        rows[i]["Home"] = rows[i + 1]["GPA"] = ""
    return rows


def with_homes():
    return Policy(5, (Criterion("GPA"), Criterion("Home", points=dict(zip(HOMES, (3, 0, 1), strict=True)))))


def all_text(path):
    return " ".join(str(cell) for sheet in openpyxl.load_workbook(path) for row in sheet.values for cell in row)


@pytest.mark.parametrize(("size", "width"), [("a4", 595), ("letter", 612)])
def test_the_first_page_has_the_office_the_winners_and_the_reserves(tmp_path, size, width):
    save_decision(round_of(tmp_path, papers=structs.replace(OFFICE, size=size, reserves=2)), tmp_path / "d.pdf")
    page = PdfReader(tmp_path / "d.pdf").pages[0]
    text, names = " ".join(page.extract_text().split()), [row["Name"] for row in people()[::-1]]
    wanted = [
        "Made-up University",
        "Number: 7/2027",
        *names[:5],
        "Reserves",
        *names[5:7],
        "Exampleton, 4 May 2027",
        "NIP 001",
    ]
    assert [text.index(each) for each in wanted] == sorted(text.index(each) for each in wanted)
    assert names[7] not in text
    assert round(page.mediabox.width) == width


@pytest.mark.parametrize("form", ["minutes", "attachment"])
def test_who_is_out_and_why_is_in_the_minutes_but_not_in_a_decrees_attachment(tmp_path, form):
    now = round_of(tmp_path, papers=structs.replace(OFFICE, form=form))
    rulings = {int(now.dataset.applicants[39]): Ruling(RulingKind.DECLINED, "Moved abroad")}
    now = revise(now, Message(""), corrections=replace(now.corrections, rulings=rulings))
    speak(LANGUAGES["id"])
    save_decision(now, tmp_path / "d.pdf")
    text = words_of(tmp_path / "d.pdf")
    assert ("Lampiran Surat Keputusan Nomor 7/2027" in text) == (form == "attachment")
    assert ("Moved abroad" in text) == (people()[39]["Name"] in text) == (form == "minutes")


def test_an_estimate_in_the_score_of_the_committees_choice_is_stated(tmp_path):
    rows = people()
    rows[10]["GPA"] = ""
    now = round_of(tmp_path, rows, structs.replace(BY_GPA, deadline="estimate"))
    rulings = {int(now.dataset.applicants[10]): Ruling(RulingKind.CHOSEN, "Home visit")}
    save_decision(revise(now, Message(""), corrections=replace(now.corrections, rulings=rulings)), tmp_path / "d.pdf")
    wanted = ["Home visit", "allows estimates to stand", f"{rows[10]['Name']} GPA (estimated)"]
    assert not [text for text in wanted if text not in words_of(tmp_path / "d.pdf")]


def test_a_closed_round_still_takes_its_number_and_its_funds_add_up(tmp_path):
    now = round_of(
        tmp_path, policy=Policy(0, BY_GPA.criteria, funds=(Fund("Oak", 2, 1500), Fund("Elm", None, 400, 1300)))
    )
    project, out = tmp_path / "r.eduamvm", tmp_path / "d.pdf"
    outputs.save_project(close_round(now, ranking_if_any(now).decision), project)
    options = ["--number", "9/2027", "--currency", "$", "-o", str(tmp_path / "list.xlsx")]
    assert main(["awards", str(project), "--decision", str(out), *options]) == 0
    wanted = ["Number: 9/2027", "The total is $4,200.", "Elm 3 $400 $1,200 $1,300 $100", "Total $3,000"]
    wanted += ["3 awards of $400 each, $1,200 in all, from a budget of $1,300"]
    assert not [text for text in wanted if text not in words_of(out)]
    assert all_text(tmp_path / "list.xlsx").count("Elm 400") == 3
    assert "$1,500 each" in all_text(tmp_path / "list.xlsx")


def test_the_command_refuses_a_decision_while_an_award_is_open(tmp_path, capsys):
    rows, out = people(), tmp_path / "d.pdf"
    options = ["--places", "5", "--higher", "GPA=1", "--decision", str(out), "--signed-by", "Dean;Dr Example"]
    assert main(["awards", str(write_rows(tmp_path / "a.csv", rows)), *options, "--carry", "phone"]) == 0
    assert rows[-1]["Phone"] in words_of(out)
    assert "Dean Dr Example" in words_of(out)
    out.unlink()
    rows[34]["GPA"] = rows[35]["GPA"]
    assert main(["awards", str(write_rows(tmp_path / "a.csv", rows)), *options]) == 2
    assert "1 award is not settled. In doubt: " in capsys.readouterr().err
    assert not out.exists()


@pytest.mark.parametrize("name", ["d.pdf", "d.xlsx"])
def test_a_decision_and_another_output_never_replace_each_other_unasked(tmp_path, name):
    now, path = round_of(tmp_path), tmp_path / name
    other = (outputs.save_report, 0) if name.endswith("pdf") else (outputs.save_ranking, ranking_if_any(now))
    save_decision(now, path)
    save_decision(now, path)
    with pytest.raises(WouldLoseWork):
        other[0](now, path, other[1])
    other[0](now, path, other[1], overwrite=True)
    with pytest.raises(WouldLoseWork):
        save_decision(now, path)


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
@pytest.mark.parametrize("scaling", ["sliding", "saw"])
def test_the_workbooks_formulas_give_our_scores_when_calculated_again(tmp_path, scaling):
    rows = people()
    rows[39]["Name"], rows[38]["Name"], rows[0]["Income"], rows[1]["Income"] = "=1+1", "<r>x</r>", "0", ""
    rows[2]["Income"] = "10500"
    criteria = (
        Criterion("GPA", 60, floor=2.2, cap=3.8),
        Criterion("GPA", 2, bands=(Band(2.5, 0), Band(3.0, 1), Band(None, 4))),
        Criterion("Income", 3, "lower"),
        with_homes().criteria[1],
    )
    now = round_of(tmp_path, rows, Policy(5, criteria, scaling=scaling), structs.replace(OFFICE, carried=("Name",)))
    save_decision(now, tmp_path / "d.xlsx")
    book = openpyxl.load_workbook(tmp_path / "d.xlsx")
    typed = [c for sheet in book for row in sheet for c in row if c.value in ("=1+1", "<r>x</r>", "=Dr Example")]
    assert [cell.data_type for cell in typed] == ["s"] * 5
    book.save(tmp_path / "bare.xlsx")  # which drops every stored result
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "xlsx", "--outdir", "again", "bare.xlsx"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, timeout=120)
    stored, again = (openpyxl.load_workbook(tmp_path / own, data_only=True) for own in ("d.xlsx", "again/bare.xlsx"))
    formulas = [
        (s.title, c.coordinate) for s in book for row in s for c in row if c.data_type == "f" and c not in typed
    ]
    assert len(formulas) >= 40 * 4 + 15
    assert [again[s][at].value for s, at in formulas] == pytest.approx([stored[s][at].value for s, at in formulas])
    headings, *lines = again["Scores"].values
    ours = ranking_if_any(now).decision.ranking.score
    assert sorted(line[headings.index("Score")] for line in lines) == pytest.approx(sorted(ours))


@pytest.mark.parametrize("identifier", ["Student no", None])
def test_a_blind_request_sheet_names_nobody_and_is_still_merged(tmp_path, identifier):
    rows = [{k: v for k, v in row.items() if identifier or k not in ("Student no", "Phone")} for row in with_gaps()]
    now = round_of(tmp_path, [*rows, rows[3]], with_homes(), Papers(blind=True, carried=("Name",)))
    words, sheet = ranking_if_any(now), tmp_path / "requests.xlsx"
    outputs.save_ranking(now, tmp_path / "list.xlsx", words)
    outputs.save_requests(now, sheet, words, 9)
    text = (all_text(sheet) + all_text(tmp_path / "list.xlsx")).lower()
    assert not [name for name in LAST if name.lower() in text]
    book = openpyxl.load_workbook(sheet)
    headings = [cell.value for cell in book.active[1]]
    line = next(row for row in book.active if row[headings.index("Column to verify")].value == "Home")
    line[headings.index("True value")].value = "Owned"
    book.save(sheet)
    answers = read_answers(sheet, now.dataset)
    assert list(answers.cells) == [now.dataset.key(int(line[headings.index("Sheet row")].value) - 2, len(rows[0]) - 1)]


def test_a_request_sheet_carries_chosen_columns_and_offers_a_categorys_answers(tmp_path):
    now = round_of(tmp_path, with_gaps(), with_homes(), Papers(carried=("Phone", "Email Address", "Gone")))
    outputs.save_requests(now, tmp_path / "requests.xlsx", ranking_if_any(now), 9)
    sheet, offered = openpyxl.load_workbook(tmp_path / "requests.xlsx")
    headings, *lines = sheet.values
    assert headings[:5] == ("Student no", "Name", "Phone", "Email Address", "Sheet row")
    assert {rule.sqref.ranges.pop().min_row for rule in sheet.data_validations.dataValidation} == {
        number for number, line in enumerate(lines, 2) if line[5] == "Home"
    }
    assert sorted(answer for (answer,) in offered.values) == sorted(HOMES)


def test_a_batch_has_a_file_for_each_applicant_and_spares_other_files(tmp_path, capsys):
    rows = [{"Name": row["Name"], "GPA": row["GPA"]} for row in people()]
    rows[39]["Name"], rows[38]["Name"] = "Ani/Lubis Sari", "Ani Lubis/Sari"
    now, folder = round_of(tmp_path, rows), tmp_path / "sheets"
    outputs.save_project(now, tmp_path / "r.eduamvm")
    assert main(["report", str(tmp_path / "r.eduamvm"), "--sheets", str(folder), "--only", "winners", "--json"]) == 0
    assert len(json.loads(capsys.readouterr().out)["saved"]) == len(list(folder.iterdir())) == 5
    assert rows[39]["Name"] in words_of(folder / "Ani Lubis Sari (Row 41).pdf")
    (folder / f"{rows[37]['Name']}.pdf").write_text("Someone's notes")
    with pytest.raises(WouldLoseWork):
        save_applicant_sheets(now, folder)
    assert len(list(folder.iterdir())) == 5


def test_every_setting_has_words():
    _, definitions = msgspec.json.schema_components([Settings])
    keys = {key for name, own in definitions.items() if name != "GivenAnswer" for key in own.get("properties", ())}
    assert keys - NAMES.keys() == {"answers"}  # which the history leaves out


def test_the_history_prints_no_key_not_even_one_that_an_older_project_stored():
    changed = Settings(use_sensitive=True).with_column("kind", blanks="estimate-if-applies", method="mice-knn")
    lines = list(map(str, settings_changes(Settings(), changed)))
    assert "Use sensitive columns: changed from no to yes." in lines
    assert "Columns › “kind” › Blanks: set to estimated where they apply." in lines
    assert "mice-knn" not in " ".join(lines)
    old = msg("{setting}: set to {new}.", setting="policy › criteria › GPA › not_applicable", new="0.5")
    assert str(in_plain_words(old)) == "Policy › Criteria › “GPA” › Does not apply: set to 0.5."
