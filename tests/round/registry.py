"""Made-up applicants, and the registry that knows their true GPAs."""

import numpy as np

from tests.project import rounds
from tests.round.test_matching import NAMES

HEADINGS = ["Application ID", "Student ID", "Name", "GPA (for example 3.50)", "Income"]
THEIRS = ["Mahasiswa", "Nama", "IPK", "Credits"]
GPA = HEADINGS[3]
BLANK = range(3, len(NAMES), 10)
SUSPECT, OVERSTATED, ABSENT = 5, 8, (13, 20)  # rows; the first of the absent has a blank GPA

_random = np.random.default_rng(0)
TRUE = _random.uniform(2.5, 3.8, len(NAMES)).round(2).tolist()
NUMBERS = (100_000 + _random.choice(800_000, len(NAMES), replace=False)).tolist()


def applicants():
    rows = [
        [f"APP-{5001 + 3 * n}", f"00{NUMBERS[n]}", name, f"{TRUE[n]:.2f}", 1000 + 370 * (n * 7 % 23)]
        for n, name in enumerate(NAMES)
    ]
    for n in BLANK:
        rows[n][3] = ""
    rows[SUSPECT][3], rows[OVERSTATED][3] = "350", "3.95"
    return rows


def students():
    """By row of the applicants. Zeros are lost, names are in capitals, and the decimal mark is a comma."""
    return {
        n: [NUMBERS[n], name.upper(), f"{TRUE[n]:.2f}".replace(".", ","), 20 + n * 11 % 97]
        for n, name in enumerate(NAMES)
        if n not in ABSENT
    }


def write(folder, ours=None, theirs=None):
    """The two files. The registry is in the opposite order."""
    theirs = list(students().values()) if theirs is None else theirs
    return (
        rounds.write(folder / "list.csv", ours or applicants(), HEADINGS),
        rounds.write(folder / "registry.csv", theirs[::-1], THEIRS),
    )
