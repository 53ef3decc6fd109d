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
_SAME_ROWS = 0.8  # the overlap from which two columns' dashes are a block


def blank_markers(answers: DistinctValues, own: ColumnSettings, among_numbers: bool) -> frozenset[str]:
    if own.blank_markers is not None:
        return frozenset(map(level_key, ("", *own.blank_markers)))
    seen = answers.counts > 0
    if among_numbers:
        # Where counting starts at 1, "none" is the missing 0 and no blank.
        counts_from_one = np.min(answers.numbers[answers.is_number & seen], initial=np.inf) == 1
        return _ANYWHERE | _AMONG_NUMBERS | (set() if counts_from_one else {"none"})
    others = answers.words[~answers.is_number & seen & ~answers.among(_ANYWHERE | {"na", "no", "ya"})]
    among_codes = any(word.isalpha() for word in others.tolist() if len(word) == 2)
    return _ANYWHERE if among_codes else _ANYWHERE | {"na"}


def nil_dash_columns(columns: Sequence[DistinctValues]) -> set[int]:
    """Number columns that never hold a 0 and have their dashes in the same rows as another such column.

    Reports print a whole block of dashes where nothing happened; unreported answers are scattered.
    """
    dashes = {}
    for j, answers in enumerate(columns):
        is_dash = answers.among(DASHES)
        numbers = answers.numbers[answers.is_number & (answers.counts > 0)]
        if answers.counts[is_dash].sum() >= 3 and len(numbers) and (numbers != 0).all():
            dashes[j] = np.append(is_dash, False)[answers.of_row]
    if len(dashes) < 2:
        return set()
    rows = np.array(list(dashes.values()), np.float32)  # which counts exactly, up to 16 million
    both = (rows @ rows.T).astype(float)
    either = both.diagonal() + both.diagonal()[:, None] - both
    return set(compress(dashes, (both >= _SAME_ROWS * either).sum(axis=1) > 1))  # each is like itself
