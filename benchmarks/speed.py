"""Time filling, KNN, the paper's experiment and the window, each beside its peer in the same run.

    python benchmarks/speed.py [--million]

The tables are made up, with 15% of their cells blank. Needs the `bench` extra.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from pathlib import Path

import numpy as np
from made_up import applicants, with_gaps
from peers import mice_forest
from scoring import relative_error
from sklearn.cluster import KMeans
from sklearn.impute import IterativeImputer, KNNImputer

from eduamvm_core import AdaptiveImputer
from eduamvm_core.evaluation.experiment import evaluate
from eduamvm_core.evaluation.result import Design
from eduamvm_core.frames import table_of
from eduamvm_core.profiling.profiler import profile_table
from eduamvm_core.settings import Settings

# Run in a process of its own, so that the imports count.
WINDOW = """
import sys, time
start = time.perf_counter()
from pathlib import Path
from eduamvm_gui.app import create_app
from eduamvm_gui.main_window import MainWindow
app = create_app([])
window = MainWindow()
window.show()

def seconds(condition):
    while app.processEvents() or not condition():
        time.sleep(0.002)
    return f"{time.perf_counter() - start:.2f} s"

launched = seconds(window.isVisible)
window.jobs.warm_up()
seconds(lambda: time.perf_counter() > start + 4)  # as long as it takes to find a file
start = time.perf_counter()
window.document.open(Path(sys.argv[1]))
opened = seconds(lambda: window.document.opened)
start = time.perf_counter()
window.document.fill()
print(f"launch {launched}, open {opened}, fill {seconds(lambda: window.document.fills)}")
window.jobs.shut_down()
"""


def timed(work: Callable[..., object], *arguments: object) -> tuple[float, object]:
    start = time.perf_counter()
    result = work(*arguments)
    return time.perf_counter() - start, result


def default_fill(rows: int, with_peer: bool) -> None:
    truth = applicants(rows, seed=rows)
    gappy = with_gaps(truth)
    seconds, filled = timed(AdaptiveImputer().fit_transform, gappy)
    print(f"Fill {rows:,} x 15\n  Python: {seconds:.2f} s, error {relative_error(truth, gappy, filled):.3f}")
    if with_peer:
        seconds, filled = timed(mice_forest, gappy, os.cpu_count())
        print(f"  miceforest: {seconds:.2f} s, error {relative_error(truth, gappy, filled):.3f}")
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "gappy.csv")
        gappy.to_csv(source, index=False)
        command = [Path(sys.executable).with_name("eduamvm"), "fill", source, "-o", Path(folder, "filled.csv")]
        print(f"  command, from start to saved with its audit: {timed(subprocess.check_output, command)[0]:.2f} s")
        offscreen = os.environ | {"QT_QPA_PLATFORM": "offscreen"}
        window = subprocess.run([sys.executable, "-c", WINDOW, source], env=offscreen, capture_output=True, check=True)
        print("  window:", window.stdout.decode().strip(), flush=True)


def knn() -> None:
    gappy = with_gaps(applicants(20_000, 17).select_dtypes("number"))
    ours = timed(AdaptiveImputer(method="knn").fit_transform, gappy)[0]
    theirs = timed(KNNImputer().fit_transform, (gappy - gappy.mean()) / gappy.std())[0]
    print(f"KNN {len(gappy):,} x {gappy.shape[1]}: {ours:.2f} s, KNNImputer {theirs:.2f} s")


def plain_experiment(values: np.ndarray) -> None:
    random = np.random.default_rng(0)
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


def experiment() -> None:
    table = applicants(300, 6).select_dtypes("number")
    design = Design(methods=("published", "knn", "kmeans", "mice"))
    ours = timed(evaluate, profile_table(table_of(table), Settings()), Settings(), design)[0]
    theirs = timed(plain_experiment, ((table - table.mean()) / table.std()).to_numpy())[0]
    print(f"The paper's experiment, 300 x 5: {ours:.2f} s, a scikit-learn loop {theirs:.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--million", action="store_true", help="also fill a million rows, which takes minutes")
    million = parser.parse_args().million
    warnings.simplefilter("ignore")
    AdaptiveImputer().fit_transform(with_gaps(applicants(200)))  # loads the libraries, as importing has for the peers
    experiment()
    knn()
    for rows in (300, 2000, 100_000, *([1_000_000] if million else [])):
        default_fill(rows, with_peer=rows <= 100_000)


if __name__ == "__main__":
    main()
