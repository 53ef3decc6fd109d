"""Count the wrong awards of a panel's score and of the plain average, on made-up marks: python benchmarks/panel.py"""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from eduamvm_core.round.actions import open_round
from eduamvm_core.settings import Panel, Settings

REPEATS, NOISE, MERIT = 30, 4, 10  # the last two are deviations, of one mark and of applicants' true worth
# Applicants, places, reviewers, readings of each applicant, and the deviation of reviewers' leans.
DESIGNS = [(600, 60, 5, 2, 8), (600, 60, 5, 2, 4), (600, 60, 5, 2, 0), (60, 10, 6, 2, 8), (2000, 100, 30, 3, 8)]


def wrong_awards(seed: int, applicants: int, places: int, reviewers: int, readings: int, lean: float) -> list[int]:
    """How many of the truly best miss a place: by the plain average, and by the panel's score."""
    random = np.random.default_rng(seed)
    worth = random.normal(60, MERIT, applicants)
    marks = worth[:, None] + random.normal(0, lean, reviewers) + random.normal(0, NOISE, (applicants, reviewers))
    read = np.argsort(random.random(marks.shape)) < readings
    table = pd.DataFrame(np.where(read, marks.round(), np.nan)).add_prefix("Reader ")
    with TemporaryDirectory() as folder:
        table.to_csv(path := Path(folder) / "marks.csv", index_label="Application")
        score = open_round(path, Settings(panels=(Panel("Panel", tuple(table)),))).profile.columns[-1].values
    best = set(np.argsort(-worth)[:places])
    return [len(best - set(np.argsort(-each)[:places])) for each in (table.mean(axis=1).to_numpy(), score)]


if __name__ == "__main__":
    print("| Applicants | Places | Reviewers | Readings | Leans | Plain average | Panel | Fewer |")
    for design in DESIGNS:
        plain, panel = np.mean([wrong_awards(seed, *design) for seed in range(REPEATS)], axis=0)
        print("|", " | ".join(map(str, design)), f"| {plain:.1f} | {panel:.1f} | {1 - panel / plain:.0%} |")
