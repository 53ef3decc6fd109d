"""Excel keeps a date as a count of days, and only its number format says that it is one."""

import re
from datetime import MAXYEAR, datetime, timedelta
from functools import cache

import numpy as np

from eduamvm_core.base.arrays import Floats

_EPOCH = datetime(1899, 12, 30)
_DAYS_TO_1904 = 1462
_DAY = 86_400
_LITERALS = re.compile(r'"[^"]*"|[\\_*].|\[(?![hms]+\])[^\]]*\]|general', re.IGNORECASE)


@cache
def is_date_format(number_format: str) -> bool:
    """Whether a number format shows a date or a time."""
    code = _LITERALS.sub("", number_format).partition(";")[0]
    return bool(re.search("[dmyhs]", code, re.IGNORECASE)) and not re.search(r"#|(?<![.0])0", code)


def to_iso(days: float, number_format: str, from_1904: bool) -> str | None:
    """A count of days in ISO form. None where the number is no possible date."""
    if not 0 <= days < 2_950_000:
        return None
    seconds = round(days * _DAY)
    if days < 1 or not re.search("[dy]|mmm", _LITERALS.sub("", number_format), re.IGNORECASE):
        return clock(seconds)
    # Excel counts a 29 February 1900 that never was.
    moment = _EPOCH + timedelta(_DAYS_TO_1904 if from_1904 else int(days < 60), seconds)
    return moment.isoformat().removesuffix("T00:00:00")


def day_count(year: Floats, month: Floats, day: Floats) -> Floats:
    """Return the counts of days of some dates. A month or a day past the last runs on into the next."""
    months = (np.trunc(year) - 1970) * 12 + np.trunc(month) - 1
    real = np.abs(months) < 12 * MAXYEAR
    firsts = np.where(real, months, 0).astype(int).astype("datetime64[M]") - np.datetime64(_EPOCH, "D")
    return np.where(real, firsts.astype(int) + np.trunc(day) - 1, np.nan)


def clock(seconds: int) -> str:
    """A count of seconds as hours, minutes and seconds."""
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}"


def from_iso(text: str) -> tuple[float, str] | None:
    """The count of days, and a format that shows it. None where Excel has no such date."""
    if time := re.fullmatch(r"(\d+):(\d\d):(\d\d)", text):
        return (int(time[1]) * 3600 + int(time[2]) * 60 + int(time[3])) / _DAY, "[h]:mm:ss"
    try:
        days = (datetime.fromisoformat(text).replace(tzinfo=None) - _EPOCH) / timedelta(1)
    except ValueError:
        return None
    return (days, "yyyy-mm-dd hh:mm:ss" if "T" in text else "yyyy-mm-dd") if days > 60 else None
