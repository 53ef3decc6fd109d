"""Hide values in complete tables, rank, ask, and compare with the true awards: python benchmarks/awards.py TABLES

TABLES is a folder that holds law_school.csv, vietnam_households.csv and gpa2.csv.
"""

import argparse
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from award_cases import GAPS, Case, cases

from eduamvm_core.awards.decision import Decision
from eduamvm_core.awards.verify import first_applicants
from eduamvm_core.base.messages import msg
from eduamvm_core.results.round import Round
from eduamvm_core.round.actions import fill, open_round, revise, typed_corrections
from eduamvm_core.round.ranking import rank
from eduamvm_core.settings import Settings

CHANCE_BINS = (0, 0.05, 0.2, 0.4, 0.6, 0.8, 0.95, 1.01)
ROUNDS_OF_ASKING = 3


def filled(cells: pd.DataFrame, case: Case) -> Round:
    """Open and fill a CSV file, telling the program that the blanks hide values wherever it would ask."""
    with TemporaryDirectory() as folder:
        cells.to_csv(path := Path(folder) / "table.csv", index=False)
        return fill(open_round(path, Settings(policy=case.policy, estimate_all=True)))


def answered(now: Round, case: Case, cells: Iterable[tuple[int, int]]) -> Round:
    """Type in the true values of these rows and columns."""
    typed = typed_corrections(now.dataset, {(row, j): case.cells.iat[row, j] for row, j in cells})
    return revise(now, msg("Verify"), corrections=now.corrections.with_cells(typed))


def requested(decision: Decision, applicants: int) -> list[tuple[int, int]]:
    """Return the cells on a request sheet for so many applicants."""
    return [(request.row, request.column) for request in first_applicants(decision.requests, applicants)]


def a_fifth_verified(now: Round, first: Decision, case: Case, truth: np.ndarray, random: np.random.Generator) -> dict:
    """Count what is right before any answer, and once a fifth of the applicants with blanks have answered."""
    ranking, blanks = first.ranking, first.ranking.open_cells > 0
    fifth, unverified = round(blanks.sum() / 5), blanks.copy()
    cells = requested(first, fifth)
    unverified[[row for row, _ in cells]] = False
    by_list = rank(answered(now, case, cells)).ranking
    anyone = random.choice(np.flatnonzero(blanks), fifth, replace=False).tolist()
    any_cells = [(row, j) for j, own in ranking.deciding.items() for row in anyone if own[row]]
    return {
        "with blanks": blanks.sum(),
        "earned": truth[blanks].sum(),
        "chances": ranking.chance[blanks].sum(),
        "given": ranking.placed[blanks].sum(),
        "wrong": (ranking.placed & ~truth).sum(),
        "wrong after a fifth at random": (rank(answered(now, case, any_cells)).ranking.placed & ~truth).sum(),
        "wrong after the list's first fifth": (by_list.placed & ~truth).sum(),
        "earned by the unverified": truth[unverified].sum(),
        "chances of the unverified": by_list.chance[unverified].sum(),
    }


def every_request_answered(now: Round, decision: Decision, case: Case, truth: np.ndarray) -> dict:
    """Count what is right after a few rounds, in each of which the whole request sheet comes back."""
    asked, rounds = set(), 0
    while decision.requests and rounds < ROUNDS_OF_ASKING:
        cells = requested(decision, decision.worth_asking)
        now = answered(now, case, cells)
        decision, asked, rounds = rank(now), asked | {row for row, _ in cells}, rounds + 1
    return {
        "rounds of asking": rounds,
        "applicants asked": len(asked),
        "runs with the true winners, %": 100 * (decision.ranking.placed == truth).all(),
        "runs with nothing left to ask, %": 100 * (not decision.requests),
    }


def measure(folder: Path, gaps: str, masks: int) -> None:
    """Print the means for each table and the honesty of the first chances."""
    runs, stated = [], []
    for case in cases(folder, gaps):
        truth = rank(filled(case.cells, case)).ranking.placed
        for cells, random in case.masks(masks):
            now = filled(cells, case)
            first = rank(now)
            counts = a_fifth_verified(now, first, case, truth, random) | every_request_answered(now, first, case, truth)
            runs.append({"table": case.name, **counts})
            blanks = first.ranking.open_cells > 0
            stated.append(pd.DataFrame({"blanks": blanks, "chance": first.ranking.chance, "won": truth}))
    results, applicants = pd.DataFrame(runs).set_index("table"), pd.concat(stated)
    means = results.groupby("table", sort=False).mean().T.assign(all=results.mean())
    bins = applicants.groupby(["blanks", pd.cut(applicants["chance"], CHANCE_BINS, right=False)], observed=True)
    honesty = bins.agg(cases=("won", "size"), stated=("chance", "mean"), won=("won", "mean"))
    print(f"\nGaps: {gaps}", means.round(1).to_string(), honesty.round(3).to_string(), sep="\n", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", type=Path)
    parser.add_argument("--masks", type=int, default=4)
    parser.add_argument("--gaps", nargs="+", choices=GAPS, default=GAPS)
    arguments = parser.parse_args()
    for kind in arguments.gaps:
        measure(arguments.tables, kind, arguments.masks)
