"""The error on a small list with and without an earlier year to learn from, on one thread.

    python benchmarks/earlier_year.py TABLES [--masks 2] [--first-mask 0] [--cases same,drifted,unrelated,itself]

Of each CSV file in TABLES, 60 rows are this year and up to 500 others the earlier one. This year loses 7-29% of every
column but the first, in every second column more often where the first is high. The earlier year is:

    same       those rows as they are
    drifted    each number column in turn 15% higher, in thousandths, or half a deviation lower
    unrelated  each column shuffled by itself
    reversed   every second column sorted against its values, so that its trends run the other way
    itself     this year's file again
"""

import os

os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"

import argparse
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from scoring import as_frame, is_category, relative_error

from eduamvm_core.imputation.fills import NumberUncertainty
from eduamvm_core.results.round import Round
from eduamvm_core.round.actions import fill, open_round
from eduamvm_core.round.earlier_year import learn_from
from eduamvm_core.settings import Settings

THIS_YEAR, EARLIER = 60, 500
CASES = ("same", "drifted", "unrelated", "reversed", "itself")


def with_blanks(truth: pd.DataFrame, random: np.random.Generator) -> pd.DataFrame:
    chance = np.tile(random.uniform(0.07, 0.29, truth.shape[1]), (len(truth), 1))
    chance[:, 1::2] *= 0.3 + 1.4 * truth.iloc[:, :1].rank(pct=True).to_numpy(float)
    chance[:, 0] = 0
    return truth.mask(random.random(truth.shape) < chance)


def earlier_year(case: str, rows: pd.DataFrame, gappy: pd.DataFrame, random: np.random.Generator) -> pd.DataFrame:
    if case == "itself":
        return gappy
    changed = rows.copy()
    for j, (name, column) in enumerate(rows.items()):
        if case == "drifted" and not is_category(column):
            changed[name] = (column * 1.15, column * 1000, column - column.std() / 2)[j % 3].round(6)
        elif case == "unrelated":
            changed[name] = random.permutation(column)
        elif case == "reversed" and j % 2:
            changed[name] = np.sort(column)[::-1][column.rank(method="first").astype(int) - 1]
    return changed


def measured(truth: pd.DataFrame, gappy: pd.DataFrame, now: Round) -> dict[str, float]:
    held = cells = 0
    for j, estimated in now.filled.estimated.items():
        if isinstance(doubt := estimated.uncertainty, NumberUncertainty):
            true = truth.iloc[estimated.rows, j].to_numpy(float)
            held, cells = held + np.count_nonzero((doubt.low <= true) & (true <= doubt.high)), cells + len(true)
    reasons = [str(now.filled.plan[j].why) for j in now.filled.estimated]
    return {
        "error": relative_error(truth, gappy, as_frame(gappy, now.profile, now.filled)),
        "held": held,
        "cells": cells,
        "used": sum("also learned from" in reason for reason in reasons),
        "columns": len(reasons),
    }


def runs_on(table: pd.DataFrame, mask: int, cases: list[str], folder: Path) -> dict[str, dict[str, float]]:
    random = np.random.default_rng([mask, *table.shape])
    table = table.sample(frac=1, random_state=random).reset_index(drop=True)
    truth, others = table[:THIS_YEAR], table[THIS_YEAR : THIS_YEAR + EARLIER].reset_index(drop=True)
    gappy = with_blanks(truth, random)
    gappy.to_csv(folder / "now.csv", index=False, float_format="%.15g")
    opened = open_round(folder / "now.csv", Settings(use_sensitive=True, estimate_all=True))
    runs = {"without": measured(truth, gappy, fill(opened))}
    for case in cases:
        earlier = earlier_year(case, others, gappy, np.random.default_rng(mask))
        earlier.to_csv(folder / "earlier.csv", index=False, float_format="%.15g")
        runs[case] = measured(truth, gappy, fill(learn_from(opened, [folder / "earlier.csv"])))
    return runs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("tables", type=Path)
    parser.add_argument("--masks", type=int, default=2)
    parser.add_argument("--first-mask", type=int, default=0)
    parser.add_argument("--cases", default=",".join(CASES))
    a, lines = parser.parse_args(), []
    with tempfile.TemporaryDirectory() as folder:
        for path in sorted(a.tables.glob("*.csv")):
            table = pd.read_csv(path, keep_default_na=False, na_values=[""]).dropna()
            for mask in range(a.first_mask, a.first_mask + a.masks):
                runs = runs_on(table, mask, a.cases.split(","), Path(folder))
                for case, run in runs.items():
                    lines.append(
                        {"table": path.stem, "case": case, "ratio": run["error"] / runs["without"]["error"]} | run
                    )

    results = pd.DataFrame(lines)
    errors = results.pivot_table("error", "table", "case", sort=False)
    ratios, by_case = errors.div(errors["without"], axis=0), results.groupby("case", sort=False)
    totals = by_case.sum(numeric_only=True)
    summary = {
        "geometric mean": np.exp(np.log(ratios).mean()),
        "worst single run": by_case["ratio"].max(),
        "runs over 1.01": by_case["ratio"].agg(lambda ratio: (ratio > 1.01).mean()),
        "90% ranges hold": totals["held"] / totals["cells"],
        "columns that use it": totals["used"] / totals["columns"],
    }
    print("Error, as a share of that without an earlier year")
    print(pd.concat([ratios, pd.DataFrame(summary).T]).round(3).to_string())


if __name__ == "__main__":
    main()
