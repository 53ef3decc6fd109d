"""Whether a cell still holds the value that its mark records, though a spreadsheet may have spelled it anew."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from eduamvm_core.base.arrays import Bools, Floats, Ints
from eduamvm_core.base.numerals import is_numeral, read_numerals
from eduamvm_core.base.progress import READING, Progress, chunks
from eduamvm_core.base.table import Cell, Column, Mark
from eduamvm_core.sheets.marks.spelling import label

_SAMPLE = 500  # cells, that show how a column is written
_NEARLY_ALL = 0.9  # of its known values have so few decimals, if a format has rounded a column
_MOST_DECIMALS = 12
_AROUND_DIGITS = re.compile(r"([^0-9-]*).*[0-9]([^0-9]*)", re.DOTALL)


class _Numbers(NamedTuple):
    """What some cells may mean. 85% may be 85 or 0.85, so there is a row for each."""

    values: Floats
    units: Floats  # what a written 1 is worth in each row


def holds(column: Column, rows: Ints, recorded: Sequence[str], progress: Progress) -> Bools:
    """For each of the rows, whether its cell has the recorded value. A formula never has."""
    cells = column.cells(rows).tolist()
    held = np.zeros(len(rows), bool)
    for some in chunks(len(rows), 1, progress, READING):
        held[some] = list(map(is_same_text, cells[some], recorded[some]))
    if not held.all():
        held |= _same_numbers(column, rows, recorded, progress)
    return np.asarray(held & (column.marks[rows] & Mark.FORMULA.value == 0))


def is_same_text(cell: Cell, recorded: str) -> bool:
    """Whether a cell reads as recorded, apart from case and spacing."""
    return cell == recorded or label(cell).casefold() == recorded.casefold()


def _same_numbers(column: Column, rows: Ints, recorded: Sequence[str], progress: Progress) -> Bools:
    others = np.delete(np.arange(len(column.marks)), rows)
    others = others[:: 1 + len(others) // _SAMPLE]
    before, after = _words_around(column.cells(np.concatenate([others, rows[:_SAMPLE]])).tolist())

    def bare(some: Ints) -> list[Cell]:
        return [
            cell.removeprefix(before).removesuffix(after) if isinstance(cell, str) else cell
            for cell in column.cells(some).tolist()
        ]

    # 1.500 has two readings, and the spreadsheet's may be the other one.
    cells, known = bare(rows), bare(others)
    now = [_numbers(cells, decimal, progress) for decimal in ".,"]
    then = [_numbers(recorded, decimal, progress) for decimal in ".,"]
    exact = _near(np.vstack([each.values for each in now]), np.vstack([each.values for each in then]), 0)
    same = exact.copy()
    for decimal, shown, written in zip(".,", now, then, strict=True):
        for values, neighbours, unit in zip(shown.values, *_numbers(known, decimal, progress), strict=True):
            different = np.unique(neighbours[~np.isnan(neighbours)])
            step = _step(different, unit)
            coarse = _is_multiple(values, step)
            rounded = ~exact & coarse & _near(values[None], written.values, step / 2)
            # A format rounds all of its column. If as many finer values are still there, these were typed over.
            if rounded.sum() > (exact & ~coarse).sum() + (~_is_multiple(different, step)).sum():
                same |= rounded
    return same


def _words_around(cells: list[Cell]) -> tuple[str, str]:
    """What a number format such as `0 "points"` has put before and after most of a column's numbers."""
    given = [cell for cell in cells if cell is not None]
    texts = [cell for cell in given if isinstance(cell, str)]
    around = Counter(match.groups() for text in texts if not is_numeral(text) and (match := _AROUND_DIGITS.match(text)))
    return next(((before, after) for (before, after), times in around.items() if times > len(given) / 2), ("", ""))


def _numbers(cells: Sequence[Cell], decimal: str, progress: Progress) -> _Numbers:
    texts = list({cell: None for cell in cells if isinstance(cell, str)})
    numerals = read_numerals(texts, decimal=decimal, progress=progress.cancel_only())
    of_text = dict(zip(texts, numerals.values.tolist(), strict=True))
    values = np.array([of_text[cell] if isinstance(cell, str) else cell for cell in cells], float)
    percent = np.array([isinstance(cell, str) and "%" in cell for cell in cells], bool)
    units = np.array([1, 0.01 if percent.any() else 1]) * numerals.style.scale
    return _Numbers(np.vstack([values, np.where(percent, values / 100, values)]), units)


def _step(different: Floats, unit: float) -> float:
    """The last digit that a column shows: 0.1 where nearly all its different values have one decimal."""
    steps = [unit / 10**decimals for decimals in range(_MOST_DECIMALS)]
    fitting = (step for step in steps if _is_multiple(different, step).sum() > _NEARLY_ALL * len(different))
    return float(next(fitting, steps[-1]))


def _is_multiple(values: Floats, step: float) -> Bools:
    with np.errstate(over="ignore", invalid="ignore"):
        return np.isclose(np.round(values / step) * step, values, rtol=1e-12, atol=0)


def _near(some: Floats, others: Floats, within: float) -> Bools:
    """For each column, whether any row of the one is near any row of the other, the last digits of arithmetic apart."""
    with np.errstate(over="ignore"):
        return np.asarray(np.isclose(some[:, None], others[None], rtol=1e-12, atol=within).any(axis=(0, 1)))
