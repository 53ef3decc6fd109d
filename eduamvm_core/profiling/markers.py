"""Texts that mean "no answer". They differ by column: NA is also Namibia, and None also an answer."""

from collections.abc import Sequence
from itertools import compress

import numpy as np

from eduamvm_core.profiling.distinct_values import DASHES, DistinctValues
from eduamvm_core.profiling.levels import level_key
from eduamvm_core.settings import ColumnSettings


def _keys(words: str) -> frozenset[str]:
    return frozenset(map(level_key, words.split("|")))


_ANYWHERE = DASHES | _keys("|.|n/a|n.a.|?|??|???|null|nan|<na>|missing|no data|(blank)|tidak ada data|data tidak ada")
_AMONG_NUMBERS = _keys(
    "na|x|*|_|unknown|not available|not known|not reported|tbd|blank|kosong|tidak diketahui|tidak tahu|tidak diisi"
    "|belum diisi|belum ada|belum ada data"
)
MAY_BE_ZERO = _keys("none|belum ada")  # among amounts and counts, where they are asked about
_NO_INCOME = _keys(
    "no income|no earnings|no salary|tidak berpenghasilan|tidak ada penghasilan|tidak punya penghasilan"
    "|tidak memiliki penghasilan|belum berpenghasilan|tanpa penghasilan|tdk berpenghasilan|zero|nol"
)
_NO_AMOUNT = _keys(
    "nil|nothing|unemployed|not working|not employed|no job|does not work|deceased|nihil|tidak ada|tdk ada"
    "|tidak bekerja|tdk bekerja|tidak kerja|belum bekerja|almarhum|almarhumah|alm|meninggal|sudah meninggal"
    "|meninggal dunia|wafat"
)
_SAME_ROWS = 0.8  # the overlap from which two columns' dashes are a block


def blank_markers(distinct: DistinctValues, own: ColumnSettings, among_numbers: bool) -> frozenset[str]:
    """Returns the keys of the texts that count as blank in this column."""
    if own.blank_markers is not None:
        return frozenset(map(level_key, ("", *own.blank_markers)))
    seen = distinct.counts > 0
    if among_numbers:
        # Where counting starts at 1, "none" is the missing 0 and no blank.
        counts_from_one = np.min(distinct.numbers[distinct.is_number & seen], initial=np.inf) == 1
        return _ANYWHERE | _AMONG_NUMBERS | (set() if counts_from_one else {"none"})
    others = distinct.words[~distinct.is_number & seen & ~distinct.among(_ANYWHERE | {"na", "no", "ya"})]
    among_codes = any(word.isalpha() for word in others.tolist() if len(word) == 2)
    return _ANYWHERE if among_codes else _ANYWHERE | {"na"}


def words_for_zero(among_amounts: bool) -> frozenset[str]:
    """Returns the keys of the words that are 0 in a number column."""
    return _NO_INCOME | _NO_AMOUNT if among_amounts else _NO_INCOME


def nil_dash_columns(columns: Sequence[DistinctValues]) -> set[int]:
    """Returns the number columns that never hold a 0 and have their dashes in the same rows as another.

    Reports print a whole block of dashes where nothing happened; unreported answers are scattered.
    """
    dashes = {}
    for j, distinct in enumerate(columns):
        is_dash = distinct.among(DASHES)
        numbers = distinct.numbers[distinct.is_number & (distinct.counts > 0)]
        if distinct.counts[is_dash].sum() >= 3 and len(numbers) and (numbers != 0).all():
            dashes[j] = distinct.rows_of(is_dash)
    if len(dashes) < 2:
        return set()
    rows = np.array(list(dashes.values()), np.float32)  # which counts exactly, up to 16 million
    both = (rows @ rows.T).astype(float)
    either = both.diagonal() + both.diagonal()[:, None] - both
    return set(compress(dashes, (both >= _SAME_ROWS * either).sum(axis=1) > 1))  # each is like itself
