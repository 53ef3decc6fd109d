"""The answers in a category column: which spellings are one answer, and whether the answers have an order."""

import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence

from eduamvm_core.base.numerals import CURRENCY, MULTIPLIERS, UNITS, read_numerals
from eduamvm_core.base.table import Cell
from eduamvm_core.profiling.profile import Level

MOST_BANDS = 40

_PUNCTUATION = str.maketrans("‐‑‒–—−‘’“”", "------''\"\"", "\0\u200b\ufeff")

# Each scale runs from lowest to highest, and "/" joins words of one rank.
_SCALES = (
    "none/tidakada verylow/sangatrendah low/rendah lowermiddle/menengahbawah "
    "medium/middle/mid/moderate/average/sedang/menengah uppermiddle/menengahatas high/tinggi veryhigh/sangattinggi",
    "verypoor/sangatburuk/sangatkurang poor/bad/buruk/kurang fair/average/cukup/sedang good/baik "
    "verygood/sangatbaik/baiksekali excellent/istimewa/unggul",
    "sangatmiskin miskin tidakmampu kurangmampu/rentanmiskin cukup/cukupmampu mampu sangatmampu/kaya",
    "small/kecil medium/sedang large/besar",
    "near/dekat medium/sedang far/jauh veryfar/sangatjauh",
    "never/tidakpernah rarely/jarang sometimes/kadang-kadang often/sering always/selalu",
    "stronglydisagree/sangattidaksetuju disagree/tidaksetuju neutral/netral agree/setuju stronglyagree/sangatsetuju",
    "tidaksekolah tk putussd sd smp sma/smk d1 d2 d3 d4 s1 s2 s3",
    "none primary secondary/highschool diploma bachelor master doctorate/phd",
)
_LETTER_GRADES = "f e d- d d+ c- c c+ bc b- b b+ ab a- a a+"

_AMOUNT = re.compile(rf"(\d[\d.,]*\d|\d)({'|'.join(sorted(MULTIPLIERS, key=len, reverse=True))})?")
_BELOW = r"^<=?|^≤|lessthan|under|below|upto|orless|kurangdari|dibawah|kebawah|maks"
_ABOVE = r"^>=?|^≥|\+$|<=?$|morethan|over|above|ormore|andup|lebihdari|diatas|keatas"
_FILLER = re.compile(rf"{_BELOW}|{_ABOVE}|{CURRENCY}|sampai|hingga|s[./]?d\.?|to|and|{UNITS}|[-<>=,.]")
_NOTHING = {"none", "noincome", "tidakada", "tidakberpenghasilan", "tidakadapenghasilan"}


def level_key(text: str) -> str:
    """What is left of a text without case, spaces, typographic punctuation and a closing full stop."""
    if not text.isascii() or "\0" in text:
        text = unicodedata.normalize("NFKC", text).translate(_PUNCTUATION)
    key = "".join(text.casefold().split())
    return key.rstrip(".") or key


def group_levels(spellings: Iterable[tuple[str | float, Cell, int]]) -> tuple[Level, ...]:
    """One level for each key, from (key, cell, count). Their order depends on the keys alone."""
    by_key: dict[str | float, list[tuple[int, Cell]]] = defaultdict(list)
    for key, cell, count in spellings:
        by_key[key].append((count, cell))
    levels = []
    for key in sorted(by_key, key=lambda key: (isinstance(key, str), key)):
        _, cell = min(by_key[key], key=lambda seen: (str(seen[1]) != str(seen[1]).strip(), -seen[0], str(seen[1])))
        label = f"{key:.15g}" if isinstance(key, float) else str(cell).upper() if isinstance(cell, bool) else str(cell)
        levels.append(Level(label.strip(), cell, (key,)))
    return tuple(levels)


def added_levels(levels: Sequence[Level], labels: Sequence[str]) -> tuple[Level, ...]:
    """Returns a level for each label that is not yet one of `levels`."""
    numbers = read_numerals(labels).values.tolist()
    keys = [level_key(label) if math.isnan(number) else number for label, number in zip(labels, numbers, strict=True)]
    taken = {"", *(key for level in levels for key in (*level.keys, level_key(level.label)))}
    return group_levels((key, label, 0) for key, label in zip(keys, labels, strict=True) if key not in taken)


def natural_order(levels: Sequence[Level], letter_grades: bool = False) -> tuple[Level, ...] | None:
    """The levels from lowest to highest, if they are bands or words of one scale."""
    if not 2 <= len(levels) <= MOST_BANDS:
        return None
    keys = [level_key(level.label) for level in levels]
    for scale in (*_SCALES, *([_LETTER_GRADES] if letter_grades else [])):
        rank = {word: i for i, words in enumerate(scale.split()) for word in words.split("/")}
        ranks = [rank.get(key.removesuffix("/sederajat"), -1) for key in keys]
        if min(ranks) >= 0:
            return tuple(levels[i] for i in sorted(range(len(levels)), key=ranks.__getitem__))
    bands = [band for key in keys if (band := _band(key))]
    if len(bands) < len(levels) or (all(low == high for low, high in bands) and not any("(" in key for key in keys)):
        return None
    # One band may be spelled in several ways, such as "1 - 2 jt" and "1.000.000 s.d. 2.000.000".
    same: dict[tuple[float, float], list[Level]] = defaultdict(list)
    for band, level in zip(bands, levels, strict=True):
        same[band].append(level)
    return tuple(
        Level(same[band][0].label, same[band][0].cell, tuple(key for level in same[band] for key in level.keys))
        for band in sorted(same)
    )


def is_band(level: Level) -> bool:
    return _band(level_key(level.label)) is not None


def in_order(levels: Sequence[Level], labels: Sequence[str]) -> tuple[Level, ...]:
    """The levels in the user's order; any that it does not name come last."""
    rank = {level_key(label): i for i, label in enumerate(labels)}
    return tuple(sorted(levels, key=lambda level: rank.get(level_key(level.label), len(rank))))


def _band(key: str) -> tuple[float, float] | None:
    """The two ends of "<1jt", "rp.500,000-rp.999,999", "3+" or "2(semester3-4)"."""
    if key in _NOTHING:
        return -math.inf, 0.0
    key = re.sub(r"(?<=\d)\(.*\)$", "", key)
    found = _AMOUNT.findall(key)
    if not 1 <= len(found) <= 2 or _FILLER.sub("", _AMOUNT.sub("#", key)).strip("#"):
        return None
    ends = [_amount(digits, unit) for digits, unit in found]
    if len(ends) == 2:
        shared_unit = ends[0] * MULTIPLIERS.get(found[1][1], 1)  # as in "1-2 jt"
        low = shared_unit if not found[0][1] and shared_unit <= ends[1] else ends[0]
        return (low, ends[1]) if low <= ends[1] else None
    if math.isnan(ends[0]):
        return None
    if re.search(_BELOW, key):
        return -math.inf, ends[0]
    return ends[0], math.inf if re.search(_ABOVE, key) else ends[0]


def _amount(digits: str, unit: str) -> float:
    # Read as money, so that 500,000 and 500.000 are both half a million.
    return float(read_numerals([f"${digits}{unit}"]).values[0])
