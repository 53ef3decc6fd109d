"""The same work done with other libraries."""

import os
from functools import partial

from timing.in_python import time_a_fill
from timing.stopwatch import Stopwatch
from timing.tables import MadeUp, Real

OF_METHOD = {"mean": "SimpleImputer", "knn": "KNNImputer", "mice": "IterativeImputer", "blend": "miceforest"}


def imputer(watch: Stopwatch, table: MadeUp | Real, name: str = "miceforest", numbers_only: bool = False) -> None:
    from peers import PEERS, scikit_learn
    from sklearn.impute import SimpleImputer

    peers = PEERS | {
        "SimpleImputer": scikit_learn(SimpleImputer),
        "miceforest": partial(PEERS["miceforest"], threads=os.cpu_count()),
    }
    time_a_fill(watch, table, peers[name], numbers_only)


def experiment(watch: Stopwatch, table: MadeUp) -> None:
    import numpy as np
    from sklearn.cluster import KMeans
    from sklearn.experimental import enable_iterative_imputer  # noqa: F401
    from sklearn.impute import IterativeImputer, KNNImputer

    numbers, random = table.frames()[0].select_dtypes("number"), np.random.default_rng(0)
    values = ((numbers - numbers.mean()) / numbers.std()).to_numpy()
    with watch.lap("experiment"):
        for rate in [0.1, 0.23] * 30:
            gappy = np.where(random.random(values.shape) < rate, np.nan, values)
            KNNImputer().fit_transform(gappy)
            IterativeImputer(random_state=42).fit_transform(gappy)
            filled, labels = np.nan_to_num(gappy), None
            for _ in range(10):
                clusters = KMeans(3, random_state=42).fit(filled)
                if np.array_equal(labels, clusters.labels_):
                    break
                labels = clusters.labels_
                filled = np.where(np.isnan(gappy), clusters.cluster_centers_[labels], gappy)


def open_and_save(watch: Stopwatch, table: MadeUp) -> None:
    """Its save includes loading the workbook for editing, as ours includes reading the sheet that it patches."""
    import openpyxl
    from openpyxl.styles import PatternFill

    with watch.lap("open"):
        headings, *_ = openpyxl.load_workbook(table.path, read_only=True).worksheets[0].values
    with watch.lap("save"):
        book = openpyxl.load_workbook(table.path)
        sheet, audit, yellow = book.worksheets[0], book.create_sheet("Audit"), PatternFill("solid", fgColor="FFFF00")
        for row in sheet.iter_rows(min_row=2):
            for name, cell in zip(headings, row, strict=True):
                if cell.value is None:
                    cell.value, cell.fill = 70.25, yellow
                    audit.append([cell.row, name, "estimated", 70.25, 55.5, 85.25, "knn", "From similar applicants."])
        book.save(table.path.with_stem("peer"))
