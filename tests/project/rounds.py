"""A small made-up award round."""

import csv

import numpy as np

from eduamvm_core.evaluation.experiment import evaluate
from eduamvm_core.evaluation.result import Design
from eduamvm_core.project import Project
from eduamvm_core.results.history import opening
from eduamvm_core.settings import Settings, Strategy
from eduamvm_core.settings.policy import Criterion, Policy
from eduamvm_core.sheets.source import open_source
from eduamvm_core.round.actions import fill_blanks, read_source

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


def begun(path, verified=VERIFIED, settings=SETTINGS):
    opened = read_source(open_source(path), settings, verified)
    return Project(opened, settings, verified, history=(opening(path, settings),))


def finished(path):
    start = begun(path)
    profile = start.opened.profile
    evaluation = evaluate(profile, SETTINGS, Design(repeats=2, methods=("published", "knn", "mean")))
    return Project(start.opened, SETTINGS, VERIFIED, fill_blanks(profile, SETTINGS), evaluation, history=start.history)
