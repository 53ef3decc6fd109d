"""Made-up tables, and short ways to profile and fill them."""

import csv
import json
from dataclasses import dataclass
from itertools import islice

import numpy as np
import pandas as pd

from eduamvm_core.cli import main
from eduamvm_core.dataset.frames import table_of
from eduamvm_core.imputation.draws import plausible_values
from eduamvm_core.imputation.fills import Fills
from eduamvm_core.imputation.reasons import Reasons
from eduamvm_core.profiling.profile import Profile
from eduamvm_core.profiling.profiler import profile_table
from eduamvm_core.round.changes import fill_blanks
from eduamvm_core.settings import ColumnSettings, Settings

PAPER_COLUMNS = ["Semester", "GPA", "Credits", "Dependants", "Parental income"]
PAPER_BLANKS = {"low": (20, 24, 29, 40, 45), "high": (51, 50, 72, 79, 87)}


def applicants(rows=120, seed=0):
    """The paper's five columns, complete. Credits follow the semester, and income the dependants and the GPA."""
    random = np.random.default_rng(seed)
    means, semester = random.normal(size=rows), random.integers(1, 9, rows)
    return pd.DataFrame(
        {
            "Semester": semester,
            "GPA": np.clip(3.2 + 0.2 * means + random.normal(0, 0.2, rows), 2, 4).round(2),
            "Credits": 18 * semester + random.integers(-6, 7, rows),
            "Dependants": np.clip(np.round(3 - means + random.normal(0, 0.7, rows)), 0, 7),
            "Parental income": np.round(250 * np.exp(0.4 * means + random.normal(0, 0.2, rows))) * 10_000,
        },
        dtype=float,
    )


def mixed(rows=120, seed=0):
    """With a category that follows the income, and ordered bands that follow the GPA."""
    table = applicants(rows, seed)
    table["Housing"] = pd.qcut(table["Parental income"], 3, ["Shared", "Rented", "Owned"]).astype(object)
    table["Motivation"] = pd.qcut(table["GPA"], 3, ["Low", "Medium", "High"]).astype(object)
    return table


def with_gaps(table, share=0.15, columns=None, seed=1):
    """By default the first column stays complete, so that every applicant has something to go on."""
    hidden = np.random.default_rng(seed).random(table.shape) < share
    return table.mask(hidden & table.columns.isin(table.columns[1:] if columns is None else columns))


def blanked(table, rows, *columns):
    table = table.copy()
    table.loc[rows, list(columns)] = np.nan
    return table


def like_the_paper(scenario):
    """300 rows with the paper's count of blanks in each column. The runs of blanks never cover a whole row."""
    table = applicants(300)
    for k, (name, count) in enumerate(zip(PAPER_COLUMNS, PAPER_BLANKS[scenario], strict=True)):
        table = blanked(table, range(40 * k, 40 * k + count), name)
    return table


def settings_for(name, **own):
    return Settings(columns={name: ColumnSettings(**own)})


def profiled(table, settings=None):
    return profile_table(table_of(pd.DataFrame(table)), settings or Settings())


def column_of(cells, name="Answer", **own):
    """The profile of these cells, as the only column of a table."""
    return profiled({name: pd.Series(list(cells), dtype=object)}, settings_for(name, **own)).columns[0]


@dataclass
class Filled:
    source: pd.DataFrame
    profile: Profile
    fills: Fills

    def index(self, name):
        return self.source.columns.get_loc(name)

    @property
    def table(self):
        return self._with({j: self.fills.of_column(j) for j in range(self.source.shape[1])})

    def column(self, name):
        return self.profile.columns[self.index(name)]

    def choice(self, name):
        return self.fills.plan[self.index(name)]

    def estimated(self, name):
        return self.fills.estimated[self.index(name)]

    def account(self, row, name):
        return Reasons(self.profile, self.fills).account(row, self.index(name))

    def drawn(self, count, seed=0):
        """Completed tables."""
        deduced = {j: (part.rows, part.values) for j, part in self.fills.deduced.items()}
        return [
            self._with({j: (self.fills.estimated[j].rows, values) for j, values in draw.items()}, self._with(deduced))
            for draw in islice(plausible_values(self.profile, self.fills, seed), count)
        ]

    def coverage(self, name, truth):
        """The share of true values inside their ranges."""
        estimated = self.estimated(name)
        true = truth[name].to_numpy()[estimated.rows]
        return np.mean((estimated.uncertainty.low <= true) & (true <= estimated.uncertainty.high))

    def _with(self, cells, table=None):
        table = (self.source if table is None else table).copy()
        for j, (rows, values) in cells.items():
            if len(rows):
                table.iloc[rows, j] = [self.profile.columns[j].reading.cell(value) for value in values.tolist()]
        return table


def filled(table, settings=None, **general):
    table, settings = pd.DataFrame(table), settings or Settings(**general)
    profile = profiled(table, settings)
    return Filled(table, profile, fill_blanks(profile, settings))


def csv_of(folder, table, name="list.csv", **options):
    pd.DataFrame(table).to_csv(folder / name, index=False, **{"float_format": "%.15g", **options})
    return folder / name


def lines_of(path, **dialect):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, **dialect))


def command(capsys, *words):
    """The JSON result of a command that has to succeed."""
    code = main([*map(str, words), "--json"])
    printed = capsys.readouterr()
    assert code == 0, printed.err
    return json.loads(printed.out)
