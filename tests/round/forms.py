"""A made-up export of an application form, untidy in the usual ways."""

import numpy as np

from tests.project import rounds
from tests.round.test_matching import NAMES

HEADINGS = ["Timestamp", "Student ID", "Name", "GPA", "Income", "Housing", "Highest prize"]
REPEATS = 3
WITHOUT_DECIMAL_MARK = (5, 17)  # rows


def write(path, seed=0):
    random, rows = np.random.default_rng(seed), []
    for n, name in enumerate(NAMES):
        gpa, income = f"{random.uniform(2.5, 4):.2f}", int(random.integers(90, 900)) * 10
        gpa = gpa.replace(".", "") if n in WITHOUT_DECIMAL_MARK else "" if n % 10 == 3 else gpa
        housing = "" if n % 12 == 7 else random.choice(["Owned", "Rented", "With family"])
        prize = random.choice(["District", "Province", "National"]) if random.random() < 0.3 else ""
        rows.append([f"2026-12-01 {n // 6:02}:{n % 6}0", f"S{seed}{4001 + 7 * n}", name, gpa, income, housing, prize])
    rows += [[f"2026-12-09 10:{n}0", *rows[n][1:4], rows[n][4] + 100, *rows[n][5:]] for n in range(REPEATS)]
    return rounds.write(path, rows, HEADINGS)
