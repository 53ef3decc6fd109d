"""A pandas frame as a table, and fills back into a copy of it."""

from collections.abc import Iterable
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from eduamvm_core.sheets.changes import ColumnChanges
from eduamvm_core.table import Column, Mark, Table


def table_of(frame: pd.DataFrame) -> Table:
    columns = tuple(_column(str(name), j, series) for j, (name, series) in enumerate(frame.items()))
    return Table(columns, np.arange(len(frame)) + 2)


def with_changes(frame: pd.DataFrame, changes: Iterable[ColumnChanges]) -> pd.DataFrame:
    filled = frame.copy()
    for change in changes:
        series = frame.iloc[:, change.column]
        cells = pd.Series(np.array(change.cells, object), dtype=object)
        try:
            updated = series.copy()
            updated.iloc[change.rows] = cells.astype(series.dtype if _can_hold(series, cells) else object).array
        except (TypeError, ValueError):  # new rows, whose column was all blank or lacks this level
            updated = series.astype(object)
            updated.iloc[change.rows] = cells.to_numpy()
        filled.isetitem(change.column, updated.array)
    return filled


def _can_hold(series: "pd.Series[Any]", cells: "pd.Series[Any]") -> bool:
    if isinstance(series.dtype, pd.CategoricalDtype):
        return bool(cells.isin(series.dtype.categories).all())
    return pd.api.types.is_numeric_dtype(series) != isinstance(cells.iloc[0], str)


def _column(name: str, position: int, series: "pd.Series[Any]") -> Column:
    marks = np.zeros(len(series), np.uint8)
    if pd.api.types.is_numeric_dtype(series) and not pd.api.types.is_bool_dtype(series):
        numbers = series.to_numpy(float, na_value=np.nan)
        if series.dtype == np.float32:  # or 3.38 would have eight decimals
            numbers = series.to_numpy().astype(str).astype(float)
        return Column(name, position, numbers, np.full(len(series), -1, np.int32), np.empty(0, object), marks)

    codes, found = pd.factorize(series)
    cells = [*found.tolist(), None]  # the last stands for the missing, whose code is -1
    is_boolean = np.array([isinstance(cell, bool | np.bool_) for cell in cells])
    is_number = np.array([isinstance(cell, Real) for cell in cells]) & ~is_boolean
    is_date = np.array([hasattr(cell, "isoformat") for cell in cells])
    is_text = ~is_number & np.array([cell not in (None, "") for cell in cells])
    numbers = np.array([cell if number else np.nan for cell, number in zip(cells, is_number, strict=True)], float)
    texts = [str(cells[i]).upper() if is_boolean[i] else str(cells[i]) for i in np.flatnonzero(is_text)]
    marks = (is_boolean * Mark.BOOLEAN.value + is_date * Mark.DATE.value).astype(np.uint8)[codes]
    text_codes = np.where(is_text, np.cumsum(is_text) - 1, -1).astype(np.int32)[codes]
    return Column(name, position, numbers[codes], text_codes, np.array(texts, object), marks)
