"""Put the times at which forms were sent in order, however they are written."""

import re

import numpy as np

from eduamvm_core.base.arrays import Floats, Ints
from eduamvm_core.base.table import Column
from eduamvm_core.profiling.naming import cell_texts
from eduamvm_core.sheets.dates import day_count

_MOMENT = re.compile(
    r"(\d{1,4})[-/.] ?(\d\d?)[-/.] ?(\d{1,4})(?:[T, ]+(\d\d?)[:.](\d\d)(?:[:.](\d\d))?[.\d]*\s*([ap])?.*)?",
    re.IGNORECASE | re.ASCII,
)
_SAMPLE = 2000  # rows, which show whether the day or the month comes first
_YEAR_FIRST, _DAY_FIRST, _MONTH_FIRST = (0, 1, 2), (2, 1, 0), (2, 0, 1)  # the places of the year, month and day
_MONTHS, _DAYS = 12, 31
_FIRST_SHORT_YEAR = 50  # a year written as 50 is 1950, and 49 is 2049
_SECONDS_A_DAY = 86_400


def times_of(column: Column, rows: Ints, holds_dates: bool) -> Floats:
    """Return each row's date and time as Excel's count of days, or NaN where that cannot be read."""
    sample = _parts(cell_texts(column, slice(None, None, 1 + len(column.marks) // _SAMPLE)))
    sample = sample[~np.isnan(sample[:, 0])]
    if not len(sample):  # Excel's day counts, or 20260131
        texts = cell_texts(column, rows) if holds_dates else [""] * len(rows)
        return np.array([float(text) if text.replace(".", "", 1).isdecimal() else np.nan for text in texts])

    def merit(order: tuple[int, int, int]) -> tuple[int, float]:
        """3/4 can be read both ways. Forms arrive close together, so the reading with the smaller steps wins."""
        times = _times(sample, order)
        return int(np.count_nonzero(~np.isnan(times))), -float(np.nansum(np.abs(np.diff(times))))

    return _times(_parts(cell_texts(column, rows)), max((_DAY_FIRST, _MONTH_FIRST, _YEAR_FIRST), key=merit))


def _parts(texts: list[str]) -> Floats:
    """The three numbers of each date, and the share of the day that has passed."""
    parts = np.full((len(texts), 4), np.nan)
    for i, match in enumerate(map(_MOMENT.fullmatch, texts)):
        if match:
            *date, hour, minute, second = (int(part or 0) for part in match.groups()[:-1])
            if half := match[7]:
                hour = hour % 12 + 12 * (half.lower() == "p")
            parts[i] = *date, (3600 * hour + 60 * minute + second) / _SECONDS_A_DAY
    return parts


def _times(parts: Floats, order: tuple[int, int, int]) -> Floats:
    year, month, day = parts[:, order].T
    year = year + np.select([year < _FIRST_SHORT_YEAR, year < 100], [2000, 1900])
    return np.where((month <= _MONTHS) & (day <= _DAYS), day_count(year, month, day) + parts[:, -1], np.nan)
