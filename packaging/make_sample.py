"""Write the made-up files in resources/: the sample, and the xls file that the self-test reads."""

import numpy as np
import xlsxwriter
import xlwt  # type: ignore[import-untyped]

from eduamvm_core.base.resources import SAMPLE
from eduamvm_gui.self_test.made_up import XLS, made_up_rows

ROWS = 300


def write_sample() -> None:
    """Write the EDU-AMVM paper's five columns, with gaps of every severity."""
    random = np.random.default_rng(2026)
    ability, means = random.normal(size=(2, ROWS))
    semester = random.integers(2, 9, ROWS)
    gpa = np.clip(3.2 + 0.3 * ability + 0.1 * means + random.normal(0, 0.08, ROWS), 2, 4).round(2)
    credits = (semester * (19.5 + 1.7 * ability) + random.normal(0, 2, ROWS)).round()
    dependants = np.clip(2.8 - 1.1 * means + random.normal(0, 0.55, ROWS), 0, 7).round()
    income = (np.exp(14.75 + 0.42 * means + random.normal(0, 0.13, ROWS)) / 50_000).round() * 50_000
    columns = [  # heading, values, share blank, number format
        ("Semester", semester, 0.04, "0"),
        ("GPA", gpa, 0.08, "0.00"),
        ("Credits", credits, 0.13, "0"),
        ("Dependants", dependants, 0.15, "0"),
        ("Parental income", income, 0.24, '"Rp "#,##0'),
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
    write_xls()
