"""Made-up applicants of any size, for timing."""

import numpy as np
import pandas as pd


def applicants(rows: int, columns: int = 15, seed: int = 0) -> pd.DataFrame:
    """Scores, counts, money and categories that depend on four hidden traits, not all of them in straight lines."""
    random = np.random.default_rng(seed)
    traits = random.normal(size=(rows, 4))
    table = {}
    for j in range(columns):
        mix = traits @ random.normal(size=4) / 2
        signal = mix + 0.4 * np.tanh(2 * traits[:, j % 4]) * traits[:, (j + 1) % 4] + random.normal(0, 0.4, rows)
        if j % 5 == 2:
            table[f"Count {j}"] = np.clip(3 + 1.5 * signal, 0, 12).round().astype(int)
        elif j % 5 == 3:
            table[f"Income {j}"] = (np.exp(14.7 + 0.4 * signal) / 1000).round().astype(int) * 1000
        elif j % 10 == 4:
            table[f"Housing {j}"] = np.array(["Rented", "Family", "Dormitory", "Owned"])[
                np.digitize(signal, [-0.8, 0, 0.8])
            ]
        else:
            table[f"Measure {j}"] = (60 + 10 * signal).round(2)
    return pd.DataFrame(table)


def with_gaps(table: pd.DataFrame, share: float = 0.15, seed: int = 0) -> pd.DataFrame:
    return table.mask(np.random.default_rng(seed + 1).random(table.shape) < share)
