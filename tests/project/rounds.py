"""A small made-up award round."""

import csv

import numpy as np

from eduamvm_core.base.messages import Message
from eduamvm_core.dataset.corrections import rows_of
from eduamvm_core.evaluation.result import Design
from eduamvm_core.round.actions import fill, measure, open_round, revise, typed_corrections, with_evaluation
from eduamvm_core.settings import Settings, Strategy
from eduamvm_core.settings.policy import Criterion, Policy

HEADINGS = ["Applicant ID", "GPA", "Income", "Housing", "Fees", "Books", "Total cost"]
POLICY = Policy(places=10, criteria=(Criterion("GPA"), Criterion("Income", better="lower")))
SETTINGS = Settings(strategy=Strategy.PUBLISHED, policy=POLICY)
VERIFIED = {(2, "Income"): "4321"}  # of A001, whose income is blank


def applicants(count=60):
    """A longer list begins with the shorter one."""
    rows = []
    for n in range(count):
        random = np.random.default_rng(n)
        income, fees, books = (int(random.integers(low, high)) for low, high in ((900, 9000), (100, 900), (10, 90)))
        housing = "Owned" if income + random.normal(0, 1500) > 5000 else "Rented"
        row = [f"A{n + 1:03}", f"{random.uniform(2, 4):.2f}", income, housing, fees, books, fees + books]
        for column, every, first in ((1, 11, 3), (2, 7, 0), (3, 9, 4), (5, 13, 5)):
            row[column] = "" if n % every == first else row[column]
        rows.append(row)
    return rows


def write(path, rows, headings=HEADINGS):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([headings, *rows])
    return path


def verified_in(now):
    """The corrected values that are in the table, by row number and column."""
    rows = rows_of(now.corrections.applicants, now.dataset.applicants)
    cells = now.corrections.cells.items()
    return {(now.table.row_numbers[rows[a]].item(), name): own.value for (a, name), own in cells if a in rows}


def verifying(now, verified):
    """The corrections that give these values, by row number and column."""
    names, numbers = [column.name for column in now.table.columns], now.table.row_numbers.tolist()
    typed = {(numbers.index(number), names.index(name)): value for (number, name), value in verified.items()}
    return now.corrections.with_cells(typed_corrections(now.dataset, typed))


def begun(path, verified=VERIFIED, settings=SETTINGS):
    now = open_round(path, settings)
    return revise(now, Message("Verify"), corrections=verifying(now, verified))


def finished(path):
    now = fill(begun(path))
    return with_evaluation(now, now, measure(now, Design(repeats=2, methods=("published", "knn", "mean"))))
