"""A made-up workbook with a sheet for each faculty, each laid out in its own way."""

import openpyxl
import xlwt

from tests.sheets import files

HEADINGS = ["No", "NIM", "Name", "GPA", "Credits", "Income"]
SIZES = {"Law": 24, "Arts": 20, "Law (2)": 16}
FIRST_ROWS = {"Law": 2, "Arts": 4, "Law (2)": 2}
BLANKS = {"Law": (2, 9), "Arts": (0, 5), "Law (2)": (2,)}  # applicants without a GPA


def sheets():
    """Arts has a title, and its headings in another order and spelling. Law (2) has Age in place of Credits."""
    people = {
        sheet: [
            [i + 1, nim, name, None if i in BLANKS[sheet] else gpa, credits, income]
            for i, (nim, name, _, gpa, credits, income) in enumerate(files.applicants(size, seed))
        ]
        for seed, (sheet, size) in enumerate(SIZES.items(), 1)
    }
    arts = [["No.", "nim", "NAME", "g p a ", "Credits", "Income"], *people["Arts"]]
    return {
        "Law": [list(HEADINGS), *people["Law"]],
        "Notes": [["Point", "Text"], *([i, "Please read"] for i in range(5))],
        "Arts": [["Proposed by Arts"], [], *([row[j] for j in (0, 2, 1, 5, 3, 4)] for row in arts)],
        "Law (2)": [
            [*HEADINGS[:4], "Income", "Age"],
            *([*row[:4], row[5], 18 + row[4] % 7] for row in people["Law (2)"]),
        ],
    }


def write(path, content=None):
    content = content or sheets()
    if path.suffix == ".ods":
        tables = "".join(
            f'<table:table table:name="{name}"><table:table-column/>'
            + "".join(
                f"<table:table-row>{''.join(map(files.ods_cell, row or [None]))}</table:table-row>" for row in rows
            )
            + "</table:table>"
            for name, rows in content.items()
        )
        return files.ods_file(path.parent, [["Cover"]], path.name, after=tables)
    if path.suffix == ".xls":
        book = xlwt.Workbook()
        for name, rows in content.items():
            sheet = book.add_sheet(name)
            for i, row in enumerate(rows):
                for j, cell in enumerate(row):
                    sheet.write(i, j, cell)
    else:
        book = openpyxl.Workbook()
        book.remove(book.active)
        for name, rows in content.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
    book.save(path)
    return path
