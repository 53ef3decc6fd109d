"""Made-up lists as files, and a short way to open one and answer its questions."""

import random
from dataclasses import dataclass, field, replace

from msgspec import structs

from eduamvm_core.dataset.corrections import Correction, Corrections
from eduamvm_core.dataset.dataset import read_dataset
from eduamvm_core.reports.audit import audit_lines
from eduamvm_core.round.changes import fill_blanks
from eduamvm_core.settings import Settings
from eduamvm_core.sheets.source import open_source

# In German, which no word list of the program knows.
HEADINGS = ["Kennung", "Person", "Ort", "Note", "Punkte", "Einkommen", "Kinder"]
NAME, TOWN, MARK, POINTS, INCOME, CHILDREN = range(1, 7)


def people(count=40, seed=0):
    draw = random.Random(seed)

    def word():
        return "".join(draw.sample("abdefgiklmnoprstu", 6)).title()

    return [
        [
            f"K{seed}{7 * i + 1000}",
            f"{word()} {word()}",
            ["Ahr", "Belm", "Celle"][draw.randrange(3)],
            draw.randint(200, 399) / 100,
            draw.randint(50, 99),
            draw.randint(20, 90) * 50_000,
            draw.randint(1, 5),
        ]
        for i in range(count)
    ]


def changed(row, cells):
    return [cells.get(j, cell) for j, cell in enumerate(row)]


@dataclass
class Opened:
    path: object
    settings: Settings = field(default_factory=Settings)
    corrections: Corrections = field(default_factory=Corrections)

    def __post_init__(self):
        self.dataset = read_dataset(open_source(self.path), self.settings, corrections=self.corrections)
        self.table, self.profile = self.dataset.table, self.dataset.profile

    def questions(self, *topics):
        return [each for each in self.profile.questions if each.topic in (topics or ("rows", "duplicates", "sheets"))]

    def question(self, *topics):
        (only,) = self.questions(*topics)
        return only

    def choosing(self, option):
        settings, numbers = structs.replace(self.settings, **option.general), self.dataset.applicants
        for j, own in option.columns.items():
            settings = settings.with_column(self.table.columns[j].name, **own)
        cells = {self.dataset.key(*place): Correction(cell) for place, cell in option.cells.items()}
        corrections = self.corrections.with_cells(cells).with_applicants(
            left_out=numbers[list(option.leave_out)].tolist(), kept=numbers[list(option.keep)].tolist()
        )
        return replace(self, settings=settings, corrections=corrections)

    def leaving_out(self, *rows):
        return replace(self, corrections=self.corrections.with_applicants(left_out=self.dataset.applicants[list(rows)]))

    def is_closed_by_every_option(self, question):
        return all(
            str(question.text) not in [str(each.text) for each in self.choosing(option).profile.questions]
            for option in question.options
        )

    def fills(self):
        return fill_blanks(self.profile, self.settings)

    def audit(self):
        return list(audit_lines(self.table, self.profile, self.fills()))

    def twins(self):
        return {row: int(first) for row, first in enumerate(self.profile.person) if row != first}

    def cells(self, row):
        return [column.cell(row) for column in self.table.columns]
