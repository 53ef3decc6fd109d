"""Give another version the gaps of benchmarks/awards.py: python benchmarks/awards_baseline.py TABLES COMMAND

COMMAND is that version's `eduamvm`. It is given each table, and then the table with the first fifth of its own list
to verify typed in.
"""

import argparse
import json
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec
import numpy as np
import pandas as pd
from award_cases import GAPS, Case, cases

FIRST_ROW = 2  # as a spreadsheet numbers it
IN_EVERY_VERSION = ("places", "criteria", "conditions", "group_by", "tie_breaks")  # of a policy


def ranked(command: str, cells: pd.DataFrame, case: Case) -> tuple[pd.DataFrame, list[tuple[int, str]]]:
    """Return the applicants in the table's order, and the rows and columns to verify."""
    policy = {part: getattr(case.policy, part) for part in IN_EVERY_VERSION}
    with TemporaryDirectory() as folder:
        cells.to_csv(table := Path(folder) / "table.csv", index=False)
        (settings := Path(folder) / "settings.json").write_bytes(msgspec.json.encode({"policy": policy}))
        done = subprocess.run(
            [command, "awards", table, "--settings", settings, "--json"], capture_output=True, check=True
        )
    result = json.loads(done.stdout)
    applicants = pd.DataFrame(result["applicants"]).sort_values("row", ignore_index=True)
    return applicants, [(request["row"] - FIRST_ROW, request["column"]) for request in result["verify"]]


def a_fifth_verified(command: str, cells: pd.DataFrame, case: Case, truth: pd.Series) -> dict:
    """Count what is right before any answer, and once a fifth of the applicants with blanks have answered."""
    first, requests = ranked(command, cells, case)
    unverified = (cells[list(case.policy.columns)] == "").any(axis=1)
    asked = list(dict.fromkeys(row for row, _ in requests))[: round(unverified.sum() / 5)]
    answered, unverified[asked] = cells.copy(), False
    for row, column in requests:
        if row in asked:
            answered.loc[row, column] = case.cells.loc[row, column]
    after, _ = ranked(command, answered, case)
    return {
        "wrong": (first["placed"] & ~truth).sum(),
        "wrong after the list's first fifth": (after["placed"] & ~truth).sum(),
        "earned by the unverified": truth[unverified].sum(),
        "chances of the unverified": np.sum(after["chance"][unverified]),
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", type=Path)
    parser.add_argument("command")
    parser.add_argument("--masks", type=int, default=4)
    parser.add_argument("--gaps", nargs="+", choices=GAPS, default=GAPS)
    a = parser.parse_args()
    for gaps in a.gaps:
        runs = []
        for case in cases(a.tables, gaps):
            truth = ranked(a.command, case.cells, case)[0]["placed"]
            for cells, _ in case.masks(a.masks):
                runs.append({"table": case.name, **a_fifth_verified(a.command, cells, case, truth)})
        results = pd.DataFrame(runs).set_index("table")
        means = results.groupby("table", sort=False).mean().T.assign(all=results.mean())
        print(f"\nGaps: {gaps}", means.round(1).to_string(), sep="\n", flush=True)
