"""Time opening and saving beside openpyxl and pandas, on made-up tables: python benchmarks/files.py

Each case runs in a process of its own, so that its peak memory is its own. Needs Linux or macOS.
"""

import argparse
import csv
import resource
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import pairwise
from multiprocessing import get_context
from pathlib import Path

import numpy as np

from eduamvm_core.progress import Progress
from eduamvm_core.sheets.changes import HIGHLIGHT, AuditLine, Changes, ColumnChanges
from eduamvm_core.sheets.reading import read_table
from eduamvm_core.sheets.saving import save
from eduamvm_core.sheets.source import open_source
from eduamvm_core.table import Cell

HEADINGS = ["Student no", *(f"{kind} {i}" for kind in ("Score", "Count") for i in range(1, 6)), "Income", "A", "B", "C"]
BLANK = 0.15 * 15 / 14  # 15% of all cells, none of them a student number
REASON = "Estimated from the 5 most similar applicants."

Work = Callable[[Progress], object]  # what is timed; whatever a case does before returning it is not


def made_up_rows(count: int) -> Iterator[list[Cell]]:
    draw = np.random.default_rng(0)
    yield list(HEADINGS)
    for start in range(0, count, 1000):
        size = min(1000, count - start)
        blocks = [
            draw.normal(70, 10, (size, 5)).round(2),
            draw.integers(0, 150, (size, 5)),
            draw.integers(10, 400, (size, 1)) * 50_000,
            draw.choice(["Farmer", "Trader", "Civil servant", "Labourer"], (size, 3)),
        ]
        cells = np.hstack([block.astype(object) for block in blocks])
        cells[draw.random(cells.shape) < BLANK] = None
        yield from ([f"S{start + i:07}", *row] for i, row in enumerate(cells.tolist()))


def write_made_up(path: Path, count: int) -> None:
    if path.suffix == ".csv":
        with path.open("w", newline="") as file:
            csv.writer(file).writerows(made_up_rows(count))
        return
    import xlsxwriter

    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        for i, row in enumerate(made_up_rows(count)):
            sheet.write_row(i, 0, row)


def open_ours(path: Path) -> Work:
    return lambda progress: read_table(open_source(path), progress=progress)


def open_openpyxl(path: Path) -> Work:
    import openpyxl

    return lambda _: list(openpyxl.load_workbook(path, read_only=True).worksheets[0].values)


def open_pandas(path: Path) -> Work:
    import pandas as pd

    return lambda _: pd.read_csv(path, dtype=str, keep_default_na=False)


def save_ours(path: Path) -> Work:
    source = open_source(path)
    table = read_table(source)
    draw = np.random.default_rng(1)
    columns = []
    for i, column in enumerate(table.columns):
        rows = np.flatnonzero(np.isnan(column.numbers) & (column.text_codes < 0))
        columns.append(ColumnChanges(i, rows, draw.normal(70, 10, len(rows)).round(2).tolist()))

    def audit() -> Iterator[AuditLine]:
        for change in columns:
            name = table.columns[change.column].name
            for row, cell in zip(table.row_numbers[change.rows].tolist(), change.cells, strict=True):
                yield AuditLine(row, name, "estimated", cell, 55.5, 85.25, "knn", REASON)

    return lambda progress: save(source, table, Changes(tuple(columns), audit), saved(path), progress)


def save_openpyxl(path: Path) -> Work:
    import openpyxl
    from openpyxl.styles import PatternFill

    def work(_: Progress) -> None:
        book = openpyxl.load_workbook(path)
        sheet, audit, yellow = book.worksheets[0], book.create_sheet("Audit"), PatternFill("solid", fgColor=HIGHLIGHT)
        for row in sheet.iter_rows(min_row=2):
            for name, cell in zip(HEADINGS, row, strict=True):
                if cell.value is None:
                    cell.value, cell.fill = 70.25, yellow
                    audit.append([cell.row, name, "estimated", 70.25, 55.5, 85.25, "knn", REASON])
        book.save(path.with_stem("peer"))

    return work


def saved(path: Path) -> Path:
    return path.with_stem(f"{path.stem}-filled")


def measure(case: Callable[[Path], Work], path: Path) -> str:
    work = case(path)
    moments = [time.perf_counter()]
    work(Progress(lambda *_: moments.append(time.perf_counter())))
    moments.append(time.perf_counter())
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    silence = f"{max(after - before for before, after in pairwise(moments)):.2f} s" if len(moments) > 2 else ""
    return f"{moments[-1] - moments[0]:.1f} s | {peak:.0f} MB | {silence}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=100_000, help="the larger CSV file has ten times as many")
    parser.add_argument("--no-peers", action="store_true")
    arguments = parser.parse_args()
    print("| File | Work | Time | Peak memory | Longest wait to cancel |\n|---|---|---|---|---|")
    with (
        tempfile.TemporaryDirectory() as folder,
        ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool,
    ):
        for suffix, rows in ((".xlsx", arguments.rows), (".csv", arguments.rows), (".csv", 10 * arguments.rows)):
            path = Path(folder, f"{rows}{suffix}")
            pool.submit(write_made_up, path, rows).result()
            cases = {"open": (open_ours, path), "save": (save_ours, path), "reopen": (open_ours, saved(path))}
            if not arguments.no_peers and suffix == ".xlsx":
                cases |= {"open, openpyxl": (open_openpyxl, path), "save, openpyxl": (save_openpyxl, path)}
            elif not arguments.no_peers:
                cases["open, pandas"] = open_pandas, path
            for name, case in cases.items():
                print(f"| {suffix[1:]}, {rows:,} x 15 | {name} | {pool.submit(measure, *case).result()} |", flush=True)


if __name__ == "__main__":
    main()
