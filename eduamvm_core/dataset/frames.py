"""A pandas frame as a table, and fills back into a copy of it."""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from eduamvm_core.base.table import Cell, Column, Mark, Table
from eduamvm_core.settings import ColumnSettings, Kind
from eduamvm_core.sheets.changes import ColumnChanges


def table_of(frame: pd.DataFrame) -> Table:
    """Turn a frame into a table, with its rows numbered as in a sheet with one row of headings."""
    columns = tuple(_column(str(name), j, series) for j, (name, series) in enumerate(frame.items()))
    return Table(columns, np.arange(len(frame)) + 2)


def declared(frame: pd.DataFrame) -> dict[str, ColumnSettings]:
    """Return the settings that categorical dtypes imply: an order, or that numbers are codes."""
    settings = {}
    for name, dtype in frame.dtypes[~frame.columns.duplicated(keep=False)].items():
        if isinstance(dtype, pd.CategoricalDtype) and dtype.ordered:
            order = (f"{level:.15g}" if isinstance(level, float) else str(level) for level in dtype.categories)
            settings[str(name)] = ColumnSettings(order=tuple(order))
        elif isinstance(dtype, pd.CategoricalDtype) and pd.api.types.is_numeric_dtype(dtype.categories):
            settings[str(name)] = ColumnSettings(kind=Kind.CATEGORY)
    return settings


def with_changes(frame: pd.DataFrame, changes: Iterable[ColumnChanges]) -> pd.DataFrame:
    """Return a copy of the frame with the changes made, keeping each dtype where it can hold them."""
    filled = frame.copy()
    for change in changes:
        series = frame.iloc[:, change.column].copy()
        try:
            series.iloc[change.rows] = _typed(change.cells, series)
        except (TypeError, ValueError):  # new rows, whose column was all blank or lacks this level
            series = series.astype(object)
            series.iloc[change.rows] = np.array(change.cells, object)
        filled.isetitem(change.column, series)  # type: ignore[arg-type]  # an array of objects would be re-typed
    return filled


def _typed(cells: Sequence[Cell], series: "pd.Series[Any]") -> Any:
    """The cells in the column's own dtype, and each level as the very object that the column holds it by."""
    if not _is_numeric(series):
        held = series.cat.categories if isinstance(series.dtype, pd.CategoricalDtype) else series.dropna().unique()
        by_cell = {_cell(value): value for value in held}
        cells = [by_cell.get(cell, cell) for cell in cells]
    elif not isinstance(cells[0], float):
        raise TypeError("not a number")
    values = pd.Series(np.array(cells, object), dtype=object)
    return values.to_numpy() if isinstance(series.dtype, pd.CategoricalDtype) else values.astype(series.dtype).array


def _is_numeric(series: "pd.Series[Any]") -> bool:
    return pd.api.types.is_numeric_dtype(series) and not pd.api.types.is_bool_dtype(series)


def _cell(value: object) -> Cell:
    if isinstance(value, bool | np.bool_):
        return bool(value)
    return float(value) if isinstance(value, Real | Decimal) else str(value) or None


def _column(name: str, position: int, series: "pd.Series[Any]") -> Column:
    marks = np.zeros(len(series), np.uint8)
    if _is_numeric(series):
        numbers = series.to_numpy(float, na_value=np.nan)
        if str(series.dtype).lower() in ("float32", "float[pyarrow]"):  # or 3.38 would have eight decimals
            numbers = numbers.astype(np.float32).astype(str).astype(float)
        return Column(name, position, numbers, np.full(len(series), -1, np.int32), np.empty(0, object), marks)

    codes, found = pd.factorize(series)
    cells = [*map(_cell, found), None]  # the last stands for the missing, whose code is -1
    is_boolean = np.array([isinstance(cell, bool) for cell in cells])
    is_text = np.array([isinstance(cell, str | bool) for cell in cells])
    is_date = np.array([*(hasattr(value, "isoformat") for value in found), False])
    numbers = np.array([cell if isinstance(cell, float) else np.nan for cell in cells])
    texts = [str(cells[i]).upper() if is_boolean[i] else cells[i] for i in np.flatnonzero(is_text)]
    marks = (is_boolean * Mark.BOOLEAN.value + is_date * Mark.DATE.value).astype(np.uint8)[codes]
    text_codes = np.where(is_text, np.cumsum(is_text) - 1, -1).astype(np.int32)[codes]
    return Column(name, position, numbers[codes], text_codes, np.array(texts, object), marks)
