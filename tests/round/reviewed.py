"""A made-up list whose applicants were each read by two of four reviewers."""

import numpy as np
import pandas as pd

LEANS = {"Reader A": -9, "Reader B": 0, "Reader C": 3, "Reader D": 6}
PAIRS = [(a, b) for a in range(4) for b in range(a)]


def marked(rows=180, pairs=PAIRS, noise=2.0, leans=LEANS):
    """Returns the table and each applicant's true worth."""
    random = np.random.default_rng(0)
    worth = random.normal(60, 8, rows)
    marks = (worth[:, None] + list(leans.values()) + random.normal(0, noise, (rows, 4))).round()
    read = np.array([np.isin(range(4), pairs[row % len(pairs)]) for row in range(rows)])
    table = pd.DataFrame(np.where(read, marks, np.nan), columns=list(leans))
    table.insert(0, "Student ID", [f"S{7001 + 13 * row}" for row in range(rows)])
    return table.assign(GPA=random.uniform(2.5, 4, rows).round(2)), worth
