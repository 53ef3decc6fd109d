"""How far a filled table is from the truth."""

import numpy as np
import pandas as pd
from peers import is_category


def relative_error(truth: pd.DataFrame, gappy: pd.DataFrame, filled: pd.DataFrame) -> float:
    """The mean over columns of the error, where that of the mean or the commonest answer is 1."""
    ratios = []
    for name, column in truth.items():
        blank = gappy[name].isna()
        plain = gappy[name].mode()[0] if is_category(column) else gappy[name].mean()
        guesses = filled[name][blank].astype(object).where(filled[name][blank].notna(), plain), plain
        if is_category(column):  # the tenth keeps a few cells of a nearly constant column from deciding
            ours, theirs = ((column[blank] != guess).mean() + 0.1 for guess in guesses)
        else:
            decimals = 0 if pd.api.types.is_integer_dtype(column) else 12
            misses = (column[blank].to_numpy() - np.round(np.asarray(guess, float), decimals) for guess in guesses)
            ours, theirs = (np.sqrt(np.mean(miss**2)) for miss in misses)
        if blank.any() and theirs:
            ratios.append(ours / theirs)
    return float(np.mean(ratios))
