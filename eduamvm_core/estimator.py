"""The engine as a scikit-learn transformer."""

from typing import Any, Self

import msgspec
import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from eduamvm_core.dataset.frames import declared, table_of, with_changes
from eduamvm_core.imputation.engine import EncodedTable, Engine
from eduamvm_core.imputation.filling import fill_values, final_plan
from eduamvm_core.imputation.plan import MethodChoice, Plan
from eduamvm_core.profiling.profile import Profile
from eduamvm_core.profiling.profiler import profile_table, read_like
from eduamvm_core.reports.audit import spelled
from eduamvm_core.selection.rules import plan_by_rules
from eduamvm_core.selection.tested import tested
from eduamvm_core.settings import Settings, Strategy
from eduamvm_core.sheets.changes import ColumnChanges


class AdaptiveImputer(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Fills each column of a DataFrame by the method that suits it. Known cells never change.

    The result has the input's index and dtypes. A numpy array comes back as an array.
    Every NaN is taken for a gap, so no column waits for an answer as it would in the window.
    Identifiers, dates, free text, blanks that do not apply and rows with nothing to go on stay blank.

    Parameters
    ----------
    strategy : "tested" or "published"
        "published" follows the EDU-AMVM paper's rules. "tested" replaces a rule's method with a better one.
    method : str or None
        One method's id for every column, such as "knn", in place of the strategy.
    use_sensitive : bool
        Whether to fill, and learn from, sex, ethnicity, religion and disability.
    random_state : int or None
        None is the same as the default: the result never depends on the run.
    settings : Settings or None
        The rules and per-column choices. The parameters above replace its own.

    Attributes
    ----------
    plan_ : dict of column name to MethodChoice
        Each column's method, and why.
    """

    def __init__(
        self,
        strategy: str = "tested",
        method: str | None = None,
        use_sensitive: bool = False,
        random_state: int | None = 42,
        settings: Settings | None = None,
    ) -> None:
        self.strategy = strategy
        self.method = method
        self.use_sensitive = use_sensitive
        self.random_state = random_state
        self.settings = settings

    def fit(self, X: Any, y: object = None) -> Self:
        """Learns from a table, and chooses each column's method."""
        by_rules = self._prepare(pd.DataFrame(X))
        self._plan = final_plan(self._engine, by_rules, tested)
        return self

    def fit_transform(self, X: Any, y: object = None) -> Any:
        """Learns from a table, and returns it filled."""
        frame = pd.DataFrame(X)
        by_rules = self._prepare(frame)
        self._plan, filled = self._filled(frame, self._engine.encoded, by_rules)
        return _like(X, filled)

    def transform(self, X: Any) -> Any:
        """Fill new rows from what `fit` learned. They teach it nothing."""
        check_is_fitted(self)
        frame = X if isinstance(X, pd.DataFrame) else pd.DataFrame(X, columns=self._labels)
        if not frame.columns.equals(self._labels):
            different = frame.columns.symmetric_difference(self._labels, sort=False).tolist()
            if different or frame.columns.has_duplicates or self._labels.has_duplicates:
                raise ValueError(f"The columns differ from those seen in fit: {different or frame.columns.tolist()}")
            frame = frame[self._labels]
        if frame.empty:
            return _like(X, frame.copy())
        engine = self._engine
        encoded = engine.encode(read_like(engine.profile, table_of(frame)))
        # A column that was complete in `fit` is tested, on the rows of `fit`, only once it needs filling.
        return _like(X, self._filled(frame, encoded, self._plan)[1])

    @property
    def plan_(self) -> dict[Any, MethodChoice]:
        """Each column's method, and why."""
        return dict(zip(self._labels, self._plan, strict=True))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = tags.input_tags.categorical = True
        return tags

    def _prepare(self, frame: pd.DataFrame) -> Plan:
        if frame.empty:
            raise ValueError(f"There is nothing to learn from in a table of shape {frame.shape}.")
        given = self.settings or Settings()
        settings = msgspec.structs.replace(
            given,
            columns=declared(frame) | given.columns,
            strategy=Strategy(self.strategy),
            method=self.method,
            use_sensitive=self.use_sensitive,
            blanks_are_gaps=True,
            seed=given.seed if self.random_state is None else int(self.random_state),
        )
        # Each row by itself, as `transform` takes it, even where several are one person's.
        profile = Profile(profile_table(table_of(frame), settings).columns)
        self._engine, self._labels = Engine(profile, settings), frame.columns
        self.n_features_in_ = frame.shape[1]
        if all(isinstance(name, str) for name in frame.columns):
            self.feature_names_in_ = np.array(frame.columns, object)
        return plan_by_rules(profile, settings)

    def _filled(self, frame: pd.DataFrame, encoded: EncodedTable, plan: Plan) -> tuple[Plan, pd.DataFrame]:
        columns = self._engine.profile.columns
        plan, filled = fill_values(self._engine, plan, encoded, tested)
        changes = (ColumnChanges(j, rows, spelled(columns[j].reading, values)) for j, (rows, values) in filled.items())
        return plan, with_changes(frame, (change for change in changes if change.cells))


def _like(given: object, frame: pd.DataFrame) -> Any:
    return frame.to_numpy(copy=True) if isinstance(given, np.ndarray) else frame
