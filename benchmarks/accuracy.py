"""Error, ranges and time against other imputers, side by side on one thread.

    python benchmarks/accuracy.py FOLDER [--masks 3]

Takes the complete rows of each CSV file in FOLDER, and hides 5-30% of each column: in half of them at random,
and in the rest more often where another column is high. Needs the `bench` extra.
"""

import os

os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"

import argparse
import time
import warnings
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from peers import PEERS
from scoring import as_frame, relative_error

from eduamvm_core.dataset.frames import table_of
from eduamvm_core.imputation.fills import Fills, NumberUncertainty
from eduamvm_core.profiling.profile import Profile
from eduamvm_core.profiling.profiler import profile_table
from eduamvm_core.round.changes import fill_blanks
from eduamvm_core.settings import Settings, Strategy

MOST_ROWS = 1500


def hidden_cells(truth: pd.DataFrame, seed: int) -> np.ndarray:
    random, ranks = np.random.default_rng([seed, *truth.shape]), truth.rank(pct=True).to_numpy(float)
    chance = np.tile(random.uniform(0.05, 0.3, truth.shape[1]), (len(truth), 1))
    for j in random.permutation(truth.shape[1])[::2]:
        chance[:, j] *= 0.25 + 1.5 * ranks[:, (j + random.integers(1, truth.shape[1])) % truth.shape[1]]
    return random.random(truth.shape) < chance


def ours(gappy: pd.DataFrame, strategy: Strategy) -> tuple[Profile, Fills]:
    """Everything that the window's Fill does: profiling, selection, fills, ranges and reasons."""
    settings = Settings(strategy=strategy, use_sensitive=True, estimate_all=True)
    profile = profile_table(table_of(gappy), settings)
    return profile, fill_blanks(profile, settings)


def ranges(truth: pd.DataFrame, fills: Fills) -> Iterator[dict[str, object]]:
    for j, estimated in fills.estimated.items():
        if isinstance(doubt := estimated.uncertainty, NumberUncertainty):
            column = truth.iloc[:, j].to_numpy(float)
            true, usual = column[estimated.rows], np.ptp(np.quantile(column, [0.05, 0.95]))
            yield {
                "columns": "over 20 values" if len(set(column)) > 20 else "coarser",
                "held": np.mean((doubt.low <= true) & (true <= doubt.high)),
                "width": np.mean(doubt.high - doubt.low) / usual if usual else np.nan,
            }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--masks", type=int, default=3)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    runs, spans = [], []
    for path in sorted(arguments.folder.glob("*.csv")):
        truth = pd.read_csv(path, keep_default_na=False, na_values=[""]).dropna().drop_duplicates()
        truth = truth.sample(min(len(truth), MOST_ROWS), random_state=0).reset_index(drop=True)
        for seed in range(arguments.masks):
            gappy = truth.mask(hidden_cells(truth, seed))
            for name in (*Strategy, *PEERS):
                if not runs:
                    ours(gappy, Strategy.TESTED)  # loads the libraries, as importing has for the peers
                start = time.process_time()
                result = PEERS[name](gappy) if name in PEERS else ours(gappy, name)
                seconds = time.process_time() - start
                error = relative_error(truth, gappy, result if name in PEERS else as_frame(gappy, *result))
                runs.append({"table": path.stem, "method": str(name), "error": error, "seconds": seconds})
                if name not in PEERS:
                    spans += [{"strategy": str(name)} | span for span in ranges(truth, result[1])]

    means = pd.DataFrame(runs).pivot_table(index="table", columns="method", sort=False)
    errors, seconds = means["error"], means["seconds"]
    report = errors.assign(
        over_best_peer=errors["tested"] / errors[list(PEERS)].min(axis=1),
        seconds=seconds["tested"],
        over_miceforest=seconds["tested"] / seconds["miceforest"],
    )
    report.loc["geometric mean"] = np.exp(np.log(report).mean())
    print(report.round(3).to_string(), end="\n\n")
    print(pd.DataFrame(spans).groupby(["strategy", "columns"]).mean().round(3).to_string())


if __name__ == "__main__":
    main()
