"""Papers show cells as the file does, keep columns apart, and carry nothing over that belongs to one decision."""

from datetime import datetime

import openpyxl
import pytest
from msgspec import structs

from eduamvm_core.dataset.request_sheet import read_answers
from eduamvm_core.reports.applicant_view import ApplicantView
from eduamvm_core.round import outputs
from eduamvm_core.round.actions import fill, open_round, settings_from
from eduamvm_core.round.earlier_answers import carry_over
from eduamvm_core.round.papers import save_decision
from eduamvm_core.round.ranking import ranking_if_any
from eduamvm_core.settings import Calculation, Panel, Settings
from eduamvm_core.settings.papers import Papers
from eduamvm_core.settings.policy import Criterion, Policy
from tests.awards.applicants import write_rows
from tests.reports.test_papers import BY_GPA, OFFICE, all_text, people, round_of, with_gaps, with_homes
from tests.reports.test_pdf import words_of

ALIKE = [f"Monthly income in dollars of {who} after tax" for who in ("father", "mother")]


def formatted_round(tmp_path, rows, policy, blind=False):
    book = openpyxl.Workbook()
    book.active.append(["Student no", "Name", "Born", "Income", "GPA", "Home"])
    for i, row in enumerate(rows):
        figures = [float(row[name]) if row[name] else None for name in ("Income", "GPA")]
        book.active.append([1002 + 7 * i, row["Name"], datetime(2004, 3, 1 + i % 28), *figures, row["Home"] or None])
        for column, shown in (("A", "00000"), ("C", "dd/mm/yyyy"), ("D", '"$"#,##0')):
            book.active[f"{column}{i + 2}"].number_format = shown
    book.save(tmp_path / "made up.xlsx")
    papers = Papers(carried=("Born", "Income"), blind=blind)
    return fill(
        open_round(tmp_path / "made up.xlsx", Settings(method="knn", estimate_all=True, policy=policy, papers=papers))
    )


def test_leading_zeros_dates_and_money_print_as_the_file_shows_them(tmp_path):
    now = formatted_round(tmp_path, people(), BY_GPA)
    words, best = ranking_if_any(now), "01275 Hadi Sari 12/03/2004 $5,290"
    save_decision(now, tmp_path / "d.pdf")
    save_decision(now, tmp_path / "d.xlsx")
    outputs.save_ranking(now, tmp_path / "list.xlsx", words)
    assert best in words_of(tmp_path / "d.pdf")
    assert best in all_text(tmp_path / "d.xlsx")
    assert best in all_text(tmp_path / "list.xlsx")
    assert best in " ".join(line[1] for line in ApplicantView(now, words, 39).tables()[-1].rows)


@pytest.mark.parametrize("blind", [False, True])
def test_a_request_sheet_with_leading_zeros_is_merged(tmp_path, blind):
    now, sheet = formatted_round(tmp_path, with_gaps(), with_homes(), blind), tmp_path / "requests.xlsx"
    outputs.save_requests(now, sheet, ranking_if_any(now), 9)
    book = openpyxl.load_workbook(sheet)
    headings = [cell.value for cell in book.active[1]]
    line = next(row for row in book.active if row[headings.index("Column to verify")].value == "Home")
    line[headings.index("True value")].value = "Owned"
    book.active.delete_cols(len(headings))  # the check code, so that the identifier has to find the row
    book.save(sheet)
    assert line[0].value.startswith("01")
    assert list(read_answers(sheet, now.dataset).cells) == [now.dataset.key((int(line[0].value) - 1002) // 7, 5)]


def test_a_carried_calculated_column_has_its_values(tmp_path):
    settings = Settings(
        policy=BY_GPA, calculations=(Calculation("Half", "[Income] / 2"),), papers=Papers(carried=("Half",))
    )
    now = fill(open_round(write_rows(tmp_path / "made up.csv", people()), settings))
    save_decision(now, tmp_path / "d.pdf")
    assert "Hadi Sari 2645" in words_of(tmp_path / "d.pdf").replace(",", "")


@pytest.mark.parametrize(("name", "save"), [("r.eduamvm", outputs.save_project), ("r.json", outputs.save_settings)])
def test_next_year_takes_the_office_but_keeps_its_own_number_and_date(tmp_path, name, save):
    save(round_of(tmp_path), tmp_path / name)
    earlier, current = settings_from(tmp_path / name), Settings(papers=Papers(number="3/2028"))
    assert earlier.papers == structs.replace(OFFICE, number="", date="")
    wanted = structs.replace(OFFICE, number="3/2028", date="")
    assert settings_from(tmp_path / name, current).papers == carry_over(earlier, current).papers == wanted


@pytest.mark.parametrize("form", ["minutes", "attachment"])
def test_a_decrees_attachment_names_no_reviewer(tmp_path, form):
    rows = [
        row | {"Dr Quist": str(50 + i * 7 % 31), "Dr Zorn": str(48 + i * 7 % 31 + i % 4)}
        for i, row in enumerate(people())
    ]
    settings = Settings(
        panels=(Panel("Interview", ("Dr Quist", "Dr Zorn")),),
        policy=Policy(5, (Criterion("Interview"), Criterion("Dr Quist"))),
        papers=Papers(form=form),
    )
    save_decision(fill(open_round(write_rows(tmp_path / "made up.csv", rows), settings)), tmp_path / "d.pdf")
    assert ("Quist" in words_of(tmp_path / "d.pdf")) == (form == "minutes")


def test_the_list_to_verify_keeps_two_long_headings_apart(tmp_path):
    rows = [row | {ALIKE[0]: row["Income"], ALIKE[1]: str(900 + i * 11 % 40 * 90)} for i, row in enumerate(people())]
    for row in rows[::4]:
        row[ALIKE[0]] = row[ALIKE[1]] = row["Income"] = ""
    words = ranking_if_any(round_of(tmp_path, rows, Policy(15, tuple(map(Criterion, ALIKE)))))
    assert len({line[1] for line in words.request_table(words.decision.requests).rows}) == 2


@pytest.mark.parametrize("papers", [Papers(blind=True), Papers(form="attachment")])
@pytest.mark.parametrize(
    ("heading", "pattern"), [("Phone", "81255{}"), ("Applicant ID", "+62 812 555 {}"), ("NIK", "990101010101{}")]
)
def test_a_personal_number_is_neither_a_blind_identifier_nor_published(tmp_path, papers, heading, pattern):
    numbers = [pattern.format(1000 + i * 37 % 101) for i in range(40)]
    rows = [{heading: own, "Name": row["Name"], "GPA": row["GPA"]} for own, row in zip(numbers, people(), strict=True)]
    now = round_of(tmp_path, rows, papers=papers)
    save_decision(now, tmp_path / "d.pdf")
    assert now.profile.naming.identifier == 0
    assert numbers[39] not in words_of(tmp_path / "d.pdf")
    assert ("No. Row Score 1 41" if papers.blind else "1 Hadi Sari") in words_of(tmp_path / "d.pdf")


def test_blind_review_withholds_a_name_in_one_identifier_or_in_a_suspect_cell(tmp_path):
    rows = people()
    rows[0]["Student no"], rows[39]["GPA"] = "lubis77", "Hadi Sari"
    now = round_of(tmp_path, rows, papers=Papers(blind=True))
    outputs.save_ranking(now, tmp_path / "list.xlsx", ranking_if_any(now))
    outputs.save_requests(now, tmp_path / "requests.xlsx", ranking_if_any(now), 9)
    assert "lubis" not in all_text(tmp_path / "list.xlsx")
    assert "Suspect: Withheld" in all_text(tmp_path / "requests.xlsx")
