"""What an evaluation measured."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from eduamvm_core.base.arrays import Bools, Floats, Ints
from eduamvm_core.evaluation.masking import Masking, Scenario
from eduamvm_core.profiling.profile import Reading
from eduamvm_core.settings import Category, Severity, Strategy

RMSE, MAE, MAPE = range(3)
SCENARIOS = tuple(Scenario)
CLEAR_GAIN = 0.02  # smaller differences in error are not worth a claim
_WILD_MAPE = 500  # percent. Only true values near 0 give more, and it then says nothing about a method


@dataclass(frozen=True)
class Design:
    """What an evaluation is asked to do."""

    repeats: int = 30
    methods: tuple[str, ...] = (Strategy.TESTED, Strategy.PUBLISHED, "knn", "kmeans", "mice", "mean", "median")
    masking: Masking = Masking.RANDOM
    most_rows: int = 5000

    @property
    def most_columns(self) -> int:
        """How many columns are scored, so that a wide table stays quick. Cells are still hidden in all."""
        return max(self.most_rows // 10, 16)


@dataclass(frozen=True)
class Case:
    """A column under one set of gaps, and what the rules make of it."""

    blanks: int
    share: float
    severity: Severity
    method: str


@dataclass(frozen=True)
class Evaluated:
    """A column that was scored, as it is in the file and under each scenario."""

    name: str
    category: Category
    reading: Reading
    as_it_is: Case
    scenarios: tuple[Case, ...]
    label: str  # what the user knows it by


@dataclass(frozen=True)
class Test:
    """Wilcoxon's signed-rank test on the pooled RMSE of the same maskings."""

    scenario: Scenario
    method: str
    against: str
    p: float
    p_adjusted: float  # by Holm's method, over all the tests
    effect: float  # rank-biserial: 1 where `method` had the lower error every time, -1 where `against` had


@dataclass(frozen=True, eq=False)
class Evaluation:
    """The errors of each method on each column, in every repeat of both scenarios."""

    design: Design
    rows: int  # evaluated on
    all_rows: int
    columns: tuple[Evaluated, ...]
    # (scenario, method, repeat, column, metric). A wrong level is an error of 1, and has no MAPE.
    errors: Floats
    yardsticks: Floats  # (column, metric): the error of giving everyone the column's average
    zeros: Ints  # (scenario, column): hidden cells that MAPE leaves out because they are 0
    left_blank: Ints  # after the rules fill the file as it is, and then each scenario
    tests: tuple[Test, ...] = ()

    def by_column(self) -> Floats:
        """Average the errors over the repeats, as (scenario, method, column, metric)."""
        return _mean(self.errors, axis=2)

    def has_wild_mape(self) -> Bools:
        """Return for each column whether values near 0 make its MAPE meaningless. It is then not pooled or shown."""
        return np.asarray((self.by_column()[..., MAPE] > _WILD_MAPE).any(axis=(0, 1)))

    def pooled_repeats(self) -> Floats:
        """Average over the columns, equally whatever their units, as (scenario, method, repeat, metric)."""
        errors = self.errors / self.yardsticks
        errors[..., self.has_wild_mape(), MAPE] = np.nan
        return _mean(errors, axis=3)

    def pooled(self) -> Floats:
        """Average the errors over the columns and the repeats, as (scenario, method, metric)."""
        return _mean(self.pooled_repeats(), axis=2)

    def gain(self, used: Mapping[int, str]) -> float:
        """The share by which RMSE is below the average's, in these columns with these methods."""
        methods, errors = self.design.methods, self.by_column()[..., RMSE].mean(axis=0) / self.yardsticks[:, RMSE]
        plain = errors[methods.index("mean"), list(used)].sum() if "mean" in methods else len(used)
        return float(1 - sum(errors[methods.index(method), c] for c, method in used.items()) / max(plain, 1e-12))

    def change(self) -> Floats:
        """Each method's signed change in pooled RMSE from the low to the high scenario, in percent."""
        return _percent_change(self.pooled()[..., RMSE])

    def change_spread(self) -> Floats:
        """Return the ends of the middle 80% of the repeats' own changes, as (2, method)."""
        return np.quantile(_percent_change(self.pooled_repeats()[..., RMSE]), [0.1, 0.9], axis=1)


def _percent_change(errors: Floats) -> Floats:
    low, high = errors
    change: Floats = 100 * np.divide(high - low, low, out=np.zeros_like(low), where=low > 0)
    return change


def _mean(values: Floats, axis: int) -> Floats:
    """Of those that are defined; NaN where none is."""
    counts = np.count_nonzero(~np.isnan(values), axis=axis)
    return np.where(counts, np.nansum(values, axis=axis) / np.maximum(counts, 1), np.nan)
