"""Compare the CPU time of ranking on a plain column with that of ranking on calculated ones, on made-up lists."""

import tempfile
import time
import timeit
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from msgspec import structs

from eduamvm_core.results.round import Round
from eduamvm_core.round.actions import fill, open_round
from eduamvm_core.round.ranking import rank
from eduamvm_core.settings import Calculation, Settings
from eduamvm_core.settings.policy import Condition, Criterion, Policy

CALCULATIONS = (
    Calculation("Per head", "[Income]/([Dependants]+1)"),
    Calculation("Poor", "OR([Income]<=4000000,[Per head]<=750000)"),
)
POLICIES = {
    "On income": ("Income", ()),
    "On income per head": ("Per head", ()),
    "And with an either-or condition": ("Per head", (Condition("Poor", among=("TRUE",)),)),
}
BLANK = {"Income": 0.15, "Dependants": 0.05, "GPA": 0.05}


def applicants(count: int) -> pd.DataFrame:
    """Return a list in which income goes with dependants and rent."""
    random = np.random.default_rng(0)
    wealth, *noise = random.normal(size=(4, count))
    table = pd.DataFrame(
        {
            "ID": [f"S{100_000 + 7 * i}" for i in range(count)],
            "Income": np.exp(14.7 + 0.45 * wealth).round(-4),
            "Dependants": (3 - wealth + noise[0]).round().clip(0, 8),
            "GPA": (3.1 + 0.3 * noise[1]).clip(2, 4).round(2),
            "Rent": (900 + 100 * (wealth + noise[2])).round(),
        }
    )
    for name, share in BLANK.items():
        table.loc[random.random(count) < share, name] = np.nan
    return table


def seconds_to_rank(now: Round, need: str, conditions: tuple[Condition, ...]) -> float:
    """Return the least CPU time of three rankings, draws and the list to verify included."""
    policy = Policy(len(now.table) // 10, (Criterion(need, 60, "lower"), Criterion("GPA", 40)), conditions)
    ranked = replace(now, settings=structs.replace(now.settings, policy=policy))
    return min(timeit.repeat(lambda: rank(ranked), timer=time.process_time, repeat=3, number=1))


def main() -> None:
    """Print a table in Markdown."""
    print(f"| Applicants | {' | '.join(POLICIES)} |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for count in (300, 10_000, 100_000):
            applicants(count).to_csv(path := Path(folder) / "list.csv", index=False)
            now = fill(open_round(path, Settings(method="mice", estimate_all=True, calculations=CALCULATIONS)))
            times = (f"{seconds_to_rank(now, *policy):.2f}" for policy in POLICIES.values())
            print(f"| {count:,} | {' | '.join(times)} |")


if __name__ == "__main__":
    main()
