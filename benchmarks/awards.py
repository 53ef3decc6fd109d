"""Hide values in complete tables, rank, and compare with the true awards: python benchmarks/awards.py TABLES

TABLES is a folder that holds law_school.csv, vietnam_households.csv and gpa2.csv.
"""

import argparse
import csv
import io
from collections import defaultdict
from itertools import chain
from pathlib import Path

import numpy as np

from eduamvm_core.awards.decision import Decision, decide
from eduamvm_core.awards.draws import draw_applicants
from eduamvm_core.awards.scoring import ScoringRules
from eduamvm_core.awards.verify import first_applicants
from eduamvm_core.round.actions import fill_blanks, read_source
from eduamvm_core.settings import Settings
from eduamvm_core.settings.policy import Condition, Criterion, Policy, TieBreak
from eduamvm_core.sheets.source import Source

Rows = list[list[str]]  # the first is the headings


def policy(places: int, lower: dict[str, float], higher: dict[str, float], **more: object) -> Policy:
    criteria = [Criterion(name, weight, "lower") for name, weight in lower.items()]
    return Policy(places, (*criteria, *(Criterion(name, weight) for name, weight in higher.items())), **more)


# In each, the first criterion loses 25% of its values and the others 10%.
POLICIES = {
    "law_school": [
        policy(150, {"fam_inc": 0.6}, {"lsat": 0.4}, tie_breaks=(TieBreak("ugpa"),)),
        policy(150, {}, {"lsat": 0.5, "ugpa": 0.5}),
        policy(300, {}, {"zgpa": 0.6, "lsat": 0.4}, conditions=(Condition("ugpa", ">=", 3.0),)),
    ],
    "vietnam_households": [
        policy(150, {"lntotal": 0.6}, {"educyr": 0.4}),
        policy(150, {"lnrlfood": 0.7}, {"hhsize": 0.3}),
        policy(100, {"lntotal": 0.5}, {"lnmed": 0.3, "hhsize": 0.2}, group_by="urban"),
    ],
    "gpa2": [
        policy(150, {}, {"colgpa": 0.6, "sat": 0.4}),
        policy(150, {"hsperc": 0.5}, {"sat": 0.5}),
        policy(300, {}, {"sat": 0.4, "colgpa": 0.4, "tothrs": 0.2}),
    ],
}
CHANCE_BINS = (0.05, 0.2, 0.4, 0.6, 0.8, 0.95)


def decided(rows: Rows, rules: Policy) -> Decision:
    """From the bytes of a CSV file, as the command does."""
    text, settings = io.StringIO(), Settings()
    csv.writer(text).writerows(rows)
    opened = read_source(Source(Path("table.csv"), text.getvalue().encode()), settings, {})
    fills = fill_blanks(opened.profile, settings)
    draws = draw_applicants(opened.source, opened.table, opened.profile, fills, rules.columns, settings.seed)
    return decide(draws, ScoringRules(opened.profile, rules))


def masked(rows: Rows, rules: Policy, random: np.random.Generator) -> Rows:
    copy = [list(row) for row in rows]
    for i, criterion in enumerate(rules.criteria):
        for row in np.flatnonzero(random.random(len(rows) - 1) < (0.10 if i else 0.25)):
            copy[row + 1][rows[0].index(criterion.column)] = ""
    return copy


def trial(rows: Rows, rules: Policy, truth: np.ndarray, seed: int) -> tuple[dict[str, float], np.ndarray]:
    """Counts for one mask; and the stated chance, the truth and whether there was a blank, for each applicant."""
    random = np.random.default_rng(seed)
    gappy = masked(rows, rules, random)
    decision = decided(gappy, rules)
    ranking, blanks = decision.ranking, decision.ranking.open_cells > 0
    fifth = round(blanks.sum() / 5)

    def wrong_after(cells: list[tuple[int, int]]) -> int:
        answered = [list(row) for row in gappy]
        for row, j in cells:
            answered[row + 1][j] = rows[row + 1][j]
        return (decided(answered, rules).ranking.placed & ~truth).sum()

    anyone = random.choice(np.flatnonzero(blanks), fifth, replace=False)
    counts = {
        "earned": truth[blanks].sum(),
        "chances": ranking.chance[blanks].sum(),
        "given": ranking.placed[blanks].sum(),
        "wrong": (ranking.placed & ~truth).sum(),
        "by list": wrong_after([(r.row, r.column) for r in first_applicants(decision.requests, fifth)]),
        "at random": wrong_after([(row, j) for row in anyone for j in range(len(rows[0]))]),
    }
    return counts, np.column_stack([ranking.chance, truth, blanks])


def show(name: str, trials: list[dict[str, float]]) -> None:
    mean = {key: np.mean([counts[key] for counts in trials]) for key in trials[0]}
    shares = mean["chances"] / mean["earned"], mean["given"] / mean["earned"], mean["by list"] / mean["wrong"]
    print(f"{name:24}", *(f"{n:9.1f}" for n in mean.values()), *(f"{share:14.0%}" for share in shares), flush=True)


def accuracy(folder: Path, masks: int) -> None:
    headings = ("earned", "chances", "given", "wrong", "by list", "at random")
    print(" " * 24, *(f"{h:>9}" for h in headings), "chances/earned", "  given/earned", " by list/wrong")
    results, stated = defaultdict(list), []
    for name, policies in POLICIES.items():
        with (folder / f"{name}.csv").open(newline="") as file:
            rows = list(csv.reader(file))
        for i, rules in enumerate(policies):
            complete = decided(rows, rules)  # its floors and caps are kept, so that only the blanks differ
            trials = [trial(rows, complete.rules.policy, complete.ranking.placed, 100 * i + m) for m in range(masks)]
            show(f"{name} {i + 1}", [counts for counts, _ in trials])
            results[name] += [counts for counts, _ in trials]
            stated += [applicants for _, applicants in trials]
    for name, trials_of_table in results.items():
        show(name, trials_of_table)
    show("all", list(chain(*results.values())))
    chance, won, blanks = np.concatenate(stated).T
    for title, among in (("With blanks", blanks == 1), ("Complete", blanks == 0)):
        print(f"\n{title}: applicants, mean stated chance, share who truly earn a place")
        for b in range(len(CHANCE_BINS) + 1):
            rows_in = among & (np.digitize(chance, CHANCE_BINS) == b)
            print(f"{rows_in.sum():8,} {chance[rows_in].mean():7.1%} {won[rows_in].mean():7.1%}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", type=Path)
    parser.add_argument("--masks", type=int, default=5)
    arguments = parser.parse_args()
    accuracy(arguments.tables, arguments.masks)
