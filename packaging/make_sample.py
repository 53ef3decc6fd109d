"""Write the made-up files in resources/: the sample, the round to practise on, and the self-test's xls file."""

import csv
from datetime import datetime, timedelta
from typing import NamedTuple

import numpy as np
import xlsxwriter
import xlwt  # type: ignore[import-untyped]

from eduamvm_core.base.resources import SAMPLE, SAMPLE_ROUNDS
from eduamvm_gui.self_test.made_up import XLS, made_up_rows

ROWS = 300
ROUND_ROWS = 120


class Wording(NamedTuple):
    """The made-up round in one language."""

    form: str
    registry: str
    notice: str
    headings: str
    person: str
    programmes: tuple[str, ...]
    prizes: tuple[str, ...]
    date_format: str
    money_format: str
    money_step: int


ROUNDS = {
    "en": Wording(
        "made-up-form",
        "made-up-registry",
        "Made-up data for trying the program. No row is a real person.",
        "Submitted|Student ID|Name|Programme|GPA|Dependants|Household income|Monthly rent|Highest prize|Credits",
        "Student",
        ("Biology", "Law", "Nursing"),
        ("Regional", "National"),
        "m/d/yyyy",
        '"$"#,##0',
        500,
    ),
    "id": Wording(
        "formulir-fiktif",
        "data-akademik-fiktif",
        "Data fiktif untuk mencoba program. Tidak ada orang sungguhan.",
        "Tanggal daftar|NIM|Nama|Program studi|IPK|Tanggungan|Penghasilan orang tua|Biaya listrik|Prestasi|SKS",
        "Mahasiswa",
        ("Biologi", "Hukum", "Keperawatan"),
        ("Provinsi", "Nasional"),
        "dd/mm/yyyy",
        '"Rp "#,##0',
        30_000,
    ),
}


def write_sample() -> None:
    """Write the EDU-AMVM paper's five columns, with gaps of every severity."""
    random = np.random.default_rng(2026)
    ability, means = random.normal(size=(2, ROWS))
    semester = random.integers(2, 9, ROWS)
    gpa = np.clip(3.2 + 0.3 * ability + 0.1 * means + random.normal(0, 0.08, ROWS), 2, 4).round(2)
    credits = (semester * (19.5 + 1.7 * ability) + random.normal(0, 2, ROWS)).round()
    dependants = np.clip(2.8 - 1.1 * means + random.normal(0, 0.55, ROWS), 0, 7).round()
    income = (np.exp(10.7 + 0.42 * means + random.normal(0, 0.13, ROWS)) / 500).round() * 500
    columns = [  # heading, values, share blank, number format
        ("Semester", semester, 0.04, "0"),
        ("GPA", gpa, 0.08, "0.00"),
        ("Credits", credits, 0.13, "0"),
        ("Dependants", dependants, 0.15, "0"),
        ("Parental income", income, 0.24, '"$"#,##0'),
    ]
    with xlsxwriter.Workbook(SAMPLE) as book:
        sheet, bold = book.add_worksheet("Made-up applicants"), book.add_format({"bold": True})
        sheet.write(0, 0, "Made-up data for trying the program. No row is a real person.", bold)
        sheet.write_row(2, 0, ["Applicant no", *(column[0] for column in columns)], bold)
        sheet.write_column(3, 0, [f"A{number:03}" for number in range(1, ROWS + 1)])
        sheet.set_column(0, len(columns), 16)
        for j, (_, values, share, number_format) in enumerate(columns, 1):
            style = book.add_format({"num_format": number_format})
            for row in random.permutation(ROWS)[round(share * ROWS) :]:
                sheet.write_number(3 + row, j, values[row], style)


def write_round(code: str, words: Wording) -> None:
    """Write a form with a mistyped GPA and blank prizes to ask about, and a registry with most of the true GPAs."""
    random, folder = np.random.default_rng(2027), SAMPLE_ROUNDS / code
    folder.mkdir(parents=True, exist_ok=True)
    *headings, credits = words.headings.split("|")
    registry: list[list[object]] = [[headings[1], headings[4], credits]]
    with xlsxwriter.Workbook(folder / f"{words.form}.xlsx") as book:
        sheet, bold = book.add_worksheet(words.form), book.add_format({"bold": True})
        formats = {0: words.date_format, 4: "0.00", 6: words.money_format, 7: words.money_format}
        styles = {j: book.add_format({"num_format": own}) for j, own in formats.items()}
        sheet.write(0, 0, words.notice, bold)
        sheet.write_row(2, 0, headings, bold)
        sheet.set_column(0, len(headings), 18)
        for row in range(ROUND_ROWS):
            ability, means, *noise = random.normal(size=6)
            number, gpa = f"0{1002 + 37 * row + random.integers(30)}", round(min(3.2 + 0.3 * ability, 4), 2)
            cells = [
                datetime(2027, 1, 4) + timedelta(days=row // 5),
                number,
                f"{words.person} {chr(65 + row // 26)}{chr(97 + row % 26)}",
                random.choice(words.programmes),
                100 * gpa if row == 7 else gpa,
                max(round(2.8 - 1.1 * means + 0.55 * noise[0]), 0),
                round(90 * np.exp(0.42 * means + 0.1 * noise[1])) * words.money_step,
                round(100 * np.exp(0.35 * means + 0.1 * noise[2])) * words.money_step // 50,
                random.choice(words.prizes),
            ]
            blank = {j for j, share in {4: 0.15, 5: 0.08, 6: 0.15, 8: 0.7}.items() if random.random() < share}
            for j, cell in enumerate(cells):
                if j not in blank or row == 7:
                    sheet.write(3 + row, j, cell, styles.get(j))
            if row % 10 != 7:
                registry.append([number, f"{gpa:.2f}", round(80 + 9 * ability + 4 * noise[3])])
    with (folder / f"{words.registry}.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, lineterminator="\n").writerows(registry)


def write_xls() -> None:
    """Write the self-test's table in Excel 97's format."""
    book = xlwt.Workbook()
    sheet = book.add_sheet("Made-up applicants")
    for row, cells in enumerate(made_up_rows()):
        for column, cell in enumerate(cells):
            sheet.write(row, column, cell)
    book.save(XLS)


if __name__ == "__main__":
    write_sample()
    for code, words in ROUNDS.items():
        write_round(code, words)
    write_xls()
