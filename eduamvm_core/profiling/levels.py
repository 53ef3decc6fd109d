"""The answers in a category column: which spellings are one answer, and whether the answers have an order."""

import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from eduamvm_core.base.numerals import read_numerals
from eduamvm_core.base.table import Cell
from eduamvm_core.profiling.bands import Band, bands_of
from eduamvm_core.profiling.profile import Level
from eduamvm_core.profiling.scales import ranks_on_a_scale

MOST_BANDS = 40

_PUNCTUATION = str.maketrans("‐‑‒–—−‘’“”", "------''\"\"", "\0\u200b\ufeff")

_IN_ORDER = 0.6  # of the cells at least are bands or on the scale, where a few other answers stand beside them
_MOST_OTHERS = 2  # different ones, unless they are rare
_RARE = 0.1
_REFUSAL = re.compile(
    "prefer|rathernot|decline|refuse|notsure|unsure|don'?tknow|donotknow|^others?$|^lainnya$|^lain-lain$|menjawab|rahasia"
)


def level_key(text: str) -> str:
    """Returns what is left of a text without case, spaces, typographic punctuation and a closing full stop."""
    if not text.isascii() or "\0" in text:
        text = unicodedata.normalize("NFKC", text).translate(_PUNCTUATION)
    key = "".join(text.casefold().split())
    return key.rstrip(".") or key


def group_levels(spellings: Iterable[tuple[str | float, Cell, int]]) -> tuple[Level, ...]:
    """Returns one level for each key, from (key, cell, count). Their order depends on the keys alone."""
    by_key: dict[str | float, list[tuple[int, Cell]]] = defaultdict(list)
    for key, cell, count in spellings:
        by_key[key].append((count, cell))
    levels = []
    for key in sorted(by_key, key=lambda key: (isinstance(key, str), key)):
        _, cell = min(by_key[key], key=lambda seen: (str(seen[1]) != str(seen[1]).strip(), -seen[0], str(seen[1])))
        label = f"{key:.15g}" if isinstance(key, float) else str(cell).upper() if isinstance(cell, bool) else str(cell)
        levels.append(Level(label.strip(), cell, (key,)))
    return tuple(levels)


def added_levels(levels: Sequence[Level], more: Sequence[Level], labels: Sequence[str]) -> tuple[Level, ...]:
    """Returns those of `more`, and a level for each of the labels, that are not yet among `levels`."""
    numbers = read_numerals(labels).values.tolist()
    keys = [level_key(label) if math.isnan(number) else number for label, number in zip(labels, numbers, strict=True)]
    spellings = [*zip(keys, labels, strict=True), *((level.keys[0], level.cell) for level in more)]
    taken = {"", *(key for level in levels for key in (*level.keys, level_key(level.label)))}
    return group_levels((key, cell, 0) for key, cell in spellings if key not in taken)


def natural_order(levels: Sequence[Level], letter_grades: bool = False) -> tuple[Level, ...] | None:
    """Returns the levels from lowest to highest, if they are bands or words of one scale."""
    if not 2 <= len(levels) <= MOST_BANDS:
        return None
    keys = [level_key(level.label) for level in levels]
    if ranks := ranks_on_a_scale(keys, letter_grades):
        return tuple(levels[i] for i in sorted(range(len(levels)), key=ranks.__getitem__))
    bands = [band for band in bands_of(keys) if band]
    if len(bands) < len(levels) or (all(low == high for low, high in bands) and not any("(" in key for key in keys)):
        return None
    # One band may be spelled in several ways, such as "1 - 2 jt" and "1.000.000 s.d. 2.000.000".
    same: dict[Band, list[Level]] = defaultdict(list)
    for band, level in zip(bands, levels, strict=True):
        same[band].append(level)
    return tuple(
        Level(same[band][0].label, same[band][0].cell, tuple(key for level in same[band] for key in level.keys))
        for band in sorted(same)
    )


def order_of_most(levels: Sequence[Level], counts: Mapping[str | float, int], graded: bool) -> tuple[Level, ...] | None:
    """Returns the levels that have an order, where the others are few, as "Prefer not to say" is. Counts are by key.

    Among bands, any answer without a number is such another. Among words only a known refusal is, since an unknown
    word may belong to the scale.
    """
    keys = [level_key(level.label) for level in levels]
    bands = [level for level, band in zip(levels, bands_of(keys), strict=True) if band]
    answers = [level for level, key in zip(levels, keys, strict=True) if not _REFUSAL.search(key)]
    for most in (bands, answers):
        share = sum(counts[key] for level in most for key in level.keys) / max(sum(counts.values()), 1)
        others = [level.label for level in levels if level not in most]
        few = len(others) <= _MOST_OTHERS < len(most) and not re.search(r"\d", "".join(others))
        if (share >= 1 - _RARE or (share >= _IN_ORDER and few)) and (ordered := natural_order(most, graded)):
            return ordered
    return None


def in_order(levels: Sequence[Level], labels: Sequence[str]) -> tuple[Level, ...]:
    """Returns the levels in the user's order; any that it does not name come last."""
    rank = {level_key(label): i for i, label in enumerate(labels)}
    return tuple(sorted(levels, key=lambda level: rank.get(level_key(level.label), len(rank))))
