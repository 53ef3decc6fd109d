"""How far a filled table is from the truth."""

import numpy as np
import pandas as pd

from eduamvm_core.imputation.fills import Fills
from eduamvm_core.profiling.profile import Profile
from eduamvm_core.reports.audit import spelled


def is_category(column: pd.Series) -> bool:
    return not pd.api.types.is_numeric_dtype(column) or column.nunique() <= 2


def as_frame(gappy: pd.DataFrame, profile: Profile, fills: Fills) -> pd.DataFrame:
    filled = gappy.astype(object)
    for j, column in enumerate(profile.columns):
        rows, values = fills.of_column(j)
        filled.iloc[rows, j] = spelled(column.reading, values)
    return filled


def relative_error(truth: pd.DataFrame, gappy: pd.DataFrame, filled: pd.DataFrame) -> float:
    """The mean over columns of the error, where that of the mean or the commonest answer is 1."""
    ratios = []
    for name, column in truth.items():
        blank = gappy[name].isna()
        if not blank.any():
            continue
        plain = gappy[name].mode()[0] if is_category(column) else gappy[name].mean()
        guesses = filled[name][blank].astype(object).where(filled[name][blank].notna(), plain), plain
        if is_category(column):  # the tenth keeps a few cells of a nearly constant column from deciding
            ours, theirs = ((column[blank] != guess).mean() + 0.1 for guess in guesses)
        else:
            decimals = 0 if pd.api.types.is_integer_dtype(column) else 12
            misses = (column[blank].to_numpy() - np.round(np.asarray(guess, float), decimals) for guess in guesses)
            ours, theirs = (np.sqrt(np.mean(miss**2)) for miss in misses)
        if theirs:
            ratios.append(ours / theirs)
    return float(np.mean(ratios))
