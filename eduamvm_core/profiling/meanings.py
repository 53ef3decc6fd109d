"""What the user says that an answer means. It changes how cells are read, and never the cells."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from eduamvm_core.base.arrays import Bools
from eduamvm_core.base.numerals import read_numerals
from eduamvm_core.base.table import Mark
from eduamvm_core.profiling.distinct_values import DistinctValues
from eduamvm_core.profiling.levels import level_key
from eduamvm_core.profiling.markers import blank_markers
from eduamvm_core.settings import ColumnSettings, Meaning


def as_user_means(distinct: DistinctValues, own: ColumnSettings) -> DistinctValues:
    """Returns the values with the column's `meanings` in place of what was typed."""
    if not own.meanings:
        return distinct
    return with_meanings(distinct, own.meanings, blank_markers(distinct, own, distinct.mostly_numbers))


def with_meanings(distinct: DistinctValues, meanings: Mapping[str, Meaning], markers: frozenset[str]) -> DistinctValues:
    """Returns the values with each row that has a meaning pointed at it. `markers` say what else is blank.

    Meanings are not followed in a chain, so two answers can swap, and "unknown" can be blank while blanks are 0.
    """
    if not meanings:
        return distinct
    meant = tuple(dict.fromkeys(meaning for meaning in meanings.values() if meaning is not None))
    places: dict[Meaning, int] = {meaning: len(distinct.counts) + i for i, meaning in enumerate(meant)}
    of_row = distinct.of_row.copy()
    # Blanks come first, so that a marker with a meaning of its own keeps that.
    for typed, meaning in sorted(meanings.items(), key=lambda pair: level_key(pair[0])):
        rows = _rows_saying(distinct, typed, meaning) if level_key(typed) else _blank_rows(distinct, markers)
        of_row[rows] = places.get(meaning, -1)
    numbers = np.array([_number(distinct, each) if isinstance(each, str) else each for each in meant], float)
    words = [level_key(str(each)) if np.isnan(number) else None for each, number in zip(meant, numbers, strict=True)]
    return replace(
        distinct,
        of_row=of_row,
        counts=np.bincount(of_row + 1, minlength=len(distinct.counts) + len(meant) + 1)[1:],
        numbers=np.append(distinct.numbers, numbers),
        words=np.append(distinct.words, np.array(words, object)),
        meant=meant,
    )


def _rows_saying(distinct: DistinctValues, typed: str, meaning: Meaning) -> Bools:
    """A verified cell is the truth already: only another name for its answer applies to it."""
    number = _number(distinct, typed)
    is_word = bool(np.isnan(number))
    rows = distinct.rows_of(distinct.words == level_key(typed) if is_word else distinct.numbers == number)
    return rows if is_word and meaning is not None else rows & ~distinct.marked(Mark.VERIFIED)


def _blank_rows(distinct: DistinctValues, markers: frozenset[str]) -> Bools:
    """An earlier estimate and a cell that the user has blanked stand for a value that is unknown."""
    blank = (distinct.of_row < 0) | distinct.rows_of(distinct.among(markers))
    return blank & ~distinct.locked & ~distinct.marked(Mark.ESTIMATE | Mark.VERIFIED)


def _number(distinct: DistinctValues, text: str) -> float:
    return float(read_numerals([text], decimal=distinct.numerals.style.decimal).values[0])
