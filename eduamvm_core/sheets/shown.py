"""A cell as a spreadsheet program shows it, for the user to recognise."""

import re
from datetime import datetime

from eduamvm_core.base.messages import tr, with_local_marks
from eduamvm_core.base.table import Column, Mark
from eduamvm_core.sheets.grid import display

_DATE_PARTS = re.compile(r'"[^"]*"|\[[^\]]*\]|\\.|AM/PM|y+|m+|d+|h+|s+|.', re.IGNORECASE)


def as_shown(column: Column, row: int) -> str:
    """Return a cell's text, with its column's format if it is a date or a number with leading zeros."""
    cell, number_format = column.cell(row), column.number_format
    if isinstance(cell, str) and column.marks[row] & Mark.DATE.value:
        return shown_date(cell, column.date_format)
    if isinstance(cell, float) and cell.is_integer():
        return f"{cell:0{len(number_format) if set(number_format) == {'0'} else 1}.0f}"
    return with_local_marks(f"{cell:.15g}") if isinstance(cell, float) else display(cell)


def shown_date(iso: str, number_format: str) -> str:
    """Write a date by an Excel format. Without a format that has its year, write it as 2027-01-31 14:30:00."""
    parts = _DATE_PARTS.findall(number_format.split(";")[0])
    codes = [(i, part.lower()) for i, part in enumerate(parts) if part[0].lower() in "ymdhs"]
    try:
        when = datetime.fromisoformat(iso)
    except ValueError:  # a time of day or a duration
        return iso
    if not any(code[0] == "y" for _, code in codes):
        return iso.replace("T", " ")
    hour = (when.hour % 12 or 12) if "AM/PM" in number_format.upper() else when.hour
    numbers = {"y": when.year % 100, "m": when.month, "d": when.day, "h": hour, "s": when.second}
    shown = [_literal(part, when) for part in parts]
    letters = " " + "".join(code[0] for _, code in codes) + " "
    for k, (i, code) in enumerate(codes):
        is_minute = code[0] == "m" and (letters[k] == "h" or letters[k + 2] == "s")
        shown[i] = (
            _long_part(code, when)
            if len(code) > 2
            else f"{when.minute if is_minute else numbers[code[0]]:0{len(code)}}"
        )
    return "".join(shown).strip(" ,")


def _literal(part: str, when: datetime) -> str:
    if part.upper() == "AM/PM":
        return "AM" if when.hour < 12 else "PM"
    return "" if part[0] == "[" else part.strip('"').removeprefix("\\")


def _long_part(code: str, when: datetime) -> str:
    """The whole year, or the month's name. A weekday is left out."""
    if code[0] != "m":
        return str(when.year) if code[0] == "y" else ""
    months = tr("January February March April May June July August September October November December")
    return months.split()[when.month - 1][: 3 if len(code) == 3 else None]
