"""Other imputers, each with the preparation that it needs to do well. Each takes and returns a DataFrame."""

from collections.abc import Callable

import miceforest
import pandas as pd
from scoring import is_category
from sklearn.experimental import enable_iterative_imputer  # noqa: F401
from sklearn.impute import IterativeImputer, KNNImputer


def scikit_learn(make: Callable[[], object]) -> Callable[[pd.DataFrame], pd.DataFrame]:
    """On standardised numbers and one indicator for each level."""

    def fill(table: pd.DataFrame) -> pd.DataFrame:
        parts = {
            name: pd.get_dummies(column, dtype=float).where(column.notna(), axis=0)
            if is_category(column)
            else column.to_frame()
            for name, column in table.items()
        }
        wide = pd.concat(parts, axis=1).astype(float)
        mean, spread = wide.mean(), wide.std(ddof=0).replace(0, 1)
        wide[:] = make().fit_transform(((wide - mean) / spread).to_numpy())
        wide = wide * spread + mean
        return pd.DataFrame(
            {n: wide[n].idxmax(axis=1) if is_category(c) else wide[n].iloc[:, 0] for n, c in table.items()}
        )

    return fill


def mice_forest(table: pd.DataFrame, threads: int = 1) -> pd.DataFrame:
    """Three rounds without mean matching, which is its most accurate setting."""
    levels = {name: column.astype("category").cat for name, column in table.items() if is_category(column)}
    plain = {
        f"x{j}": levels[name].codes.where(column.notna()).astype("category") if name in levels else column.astype(float)
        for j, (name, column) in enumerate(table.items())
    }
    kernel = miceforest.ImputationKernel(pd.DataFrame(plain), mean_match_candidates=0, random_state=0)
    kernel.mice(3, num_threads=threads)
    filled = kernel.complete_data().set_axis(table.columns, axis=1)
    return filled.assign(**{name: own.categories[filled[name].astype(int)] for name, own in levels.items()})


PEERS = {
    "KNNImputer": scikit_learn(KNNImputer),
    "IterativeImputer": scikit_learn(lambda: IterativeImputer(random_state=42)),
    "miceforest": mice_forest,
}
