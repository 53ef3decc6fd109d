"""Numbers as people type them: `Rp 1.500.000`, `$1,200.50`, `3,57`, `85%`, `1,5 jt`, `± 700.000`."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import numpy as np

from eduamvm_core.base.arrays import Floats, Ints
from eduamvm_core.base.messages import msg
from eduamvm_core.base.progress import SILENT, Progress

MULTIPLIERS = {"rb": 1e3, "ribu": 1e3, "k": 1e3, "jt": 1e6, "juta": 1e6}
CURRENCY = r"(?:rp\.?|idr|usd|eur|gbp|myr|rm|sgd|aud|inr|rs\.?|php|(?:us|a|s|r)?\$|[€£¥₹₱₫₦])"
UNITS = r"%|km|kg|cm|m|va|watt|sks|orang|org|anak|tahun|thn|th|bulan|years?|yrs?|months?|credits?|hours?|jam"
_ABOUT = r"(?:[±~≈]|\+/?-|sekitar|kurang\s?lebih|kira(?:[-\s]kira|9)|about|around|approx(?:\.|imately)?|circa|ca\.)"
_NUMERAL = re.compile(
    rf"""\s*(?:{_ABOUT}\s*)?(?P<bracket>\()?(?P<sign>[-+−])?(?P<prefix>{CURRENCY}\s*)?(?P<late_sign>[-−])?
    (?P<digits>9{{1,3}}(?:[\s'’]999)+(?:[.,]9+)?|9[9.,]*(?<![.,])|[.,]9+)(?P<exponent>e[-+]?9{{1,3}})?
    (?P<suffix>(?:[.,]-)?\s*(?P<unit>{CURRENCY}|{UNITS}|{"|".join(MULTIPLIERS)})|[.,]-)?
    (?P<last_sign>-)?(?(bracket)\))\s*""",
    re.IGNORECASE | re.VERBOSE,
)
_GROUPED = re.compile(r"9{1,3}(?:[^9]999)+|9{1,2}(?:,99)+,999")  # the second is the Indian lakh
_TO_SHAPE = str.maketrans("012345678０１２３４５６７８９．，", "9" * 19 + ".,")
READING_CELLS = msg("Reading the cells")
_STRIDE = 50_000  # texts between two reports of progress
_OTHER_MARK = {".": ",", ",": "."}


@dataclass(frozen=True)
class NumberStyle:
    """How a column spells its numbers."""

    decimal: str = "."
    grouping: str = ""
    prefix: str = ""
    suffix: str = ""
    places: int = 0  # decimals that are written even when they are zeros
    scale: float = 1.0  # what a written 1 is worth: a million under "jt"

    def spell(self, value: float) -> str:
        """Returns the value written in this style."""
        whole, _, fraction = np.format_float_positional(abs(value) / self.scale, 14, fractional=False).partition(".")
        fraction = fraction.rstrip("0").ljust(self.places, "0")
        digits = f"{int(whole):,}".replace(",", self.grouping) + (self.decimal + fraction if fraction else "")
        return f"{'-' if value < 0 else ''}{self.prefix}{digits}{self.suffix}"


@dataclass(frozen=True, eq=False)
class Numerals:
    """A column's different texts, read as numbers."""

    values: Floats  # one for each text; NaN where it is no number
    style: NumberStyle
    shown_decimal: str | None  # the decimal mark, where these texts themselves prove it
    ambiguous: str | None  # a text such as 1.500 that nothing settled, and that was guessed


@dataclass(frozen=True)
class _Shape:
    """What is common to all texts that differ only in their digits."""

    digits: slice
    whole_digits: int
    negative: bool
    style: NumberStyle  # an empty `decimal` or `grouping` means that the text shows none
    doubtful_mark: str  # the lone mark in 1.500, which could be either
    currency: str

    def settled(self, decimal: str) -> NumberStyle:
        """Returns the style of these texts in a column with this decimal mark."""
        if not self.doubtful_mark:
            return self.style
        if self.doubtful_mark == decimal:
            return replace(self.style, decimal=decimal, places=3)
        return replace(self.style, grouping=self.doubtful_mark)


def is_numeral(text: str) -> bool:
    """Returns whether a text is spelled like a number."""
    return _shape(text.translate(_TO_SHAPE)) is not None


def read_numerals(
    texts: Sequence[str],
    counts: Ints | None = None,
    *,
    decimal: str | None = None,
    usual_decimal: str | None = None,
    progress: Progress = SILENT,
) -> Numerals:
    """Read the different texts of one column, each seen `counts` times.

    A text that can mean only one number means that number. For the rest, such as 1.500, the decimal
    mark is `decimal` if given, else what the column shows, else `usual_decimal`, the rest of the file's.
    """
    groups = _by_shape(texts, progress.part(0, 0.5))
    weights = [len(members) if counts is None else int(counts[members].sum()) for _, members in groups]
    shapes = [shape for shape, _ in groups]
    doubtful = [texts[i][shape.digits] for shape, members in groups if shape.doubtful_mark for i in members]

    shown = _shown_decimal(shapes, weights, doubtful)
    guess, sure = _guess_decimal(shapes, doubtful, usual_decimal)
    mark = decimal or shown or guess
    currency = _commonest([shape.currency for shape in shapes], weights)
    values = np.full(len(texts), np.nan)
    for shape, members in groups:
        if shape.currency in ("", currency):  # dollars among rupiah are not the same kind of number
            for start in progress.cancel_only().over(range(0, len(members), _STRIDE), READING_CELLS):
                some = members[start : start + _STRIDE]
                values[some] = _values([texts[i] for i in some], shape, mark)
    values[np.isinf(values)] = np.nan
    style = _column_style([shape.settled(mark) for shape in shapes], weights, mark)
    return Numerals(values, style, shown, None if decimal or shown or sure else doubtful[0])


def _by_shape(texts: Sequence[str], progress: Progress) -> list[tuple[_Shape, list[int]]]:
    """The places of the texts that are numbers."""
    by_outline: dict[str, list[int]] = defaultdict(list)
    for start in progress.over(range(0, len(texts), _STRIDE), READING_CELLS):
        for i, outline in enumerate(_each_translated(texts[start : start + _STRIDE], _TO_SHAPE), start):
            if outline in by_outline or ("9" in outline and _shape(outline)):
                by_outline[outline].append(i)
    return [(shape, members) for outline, members in by_outline.items() if (shape := _shape(outline))]


def _each_translated(texts: Sequence[str], table: Mapping[int, Any]) -> list[str]:
    """All in one call, which is five times as fast, unless a text holds the character that joins them."""
    joined = "\x1f".join(texts).translate(table).split("\x1f")
    return joined if len(joined) == len(texts) else [text.translate(table) for text in texts]


@lru_cache(4096)
def _shape(outline: str) -> _Shape | None:
    match = _NUMERAL.fullmatch(outline) if len(outline) < 60 else None
    if not match:
        return None
    digits, unit = match["digits"], (match["unit"] or "").lower()
    marks = [character for character in digits if character != "9"]
    whole, decimal, fraction = digits, "", ""
    if marks and marks[-1] in ".," and marks.count(marks[-1]) == 1:
        whole, decimal, fraction = digits.partition(marks[-1])
        marks.pop()
    if marks and (len(set(marks)) > 1 or not _GROUPED.fullmatch(whole)):
        return None
    doubtful = decimal if not marks and not match["exponent"] and _GROUPED.fullmatch(digits) else ""
    style = NumberStyle(
        decimal="" if doubtful else decimal,
        grouping=marks[0] if marks else "",
        prefix=match["prefix"] or "",
        suffix=match["suffix"] or "",
        places=0 if doubtful or match["exponent"] else len(fraction),
        scale=MULTIPLIERS.get(unit, 1.0),
    )
    money = (match["prefix"] or (unit if re.fullmatch(CURRENCY, unit) else "")).strip().lower().rstrip(".")
    return _Shape(
        digits=slice(match.start("digits"), max(match.end("digits"), match.end("exponent"))),
        whole_digits=whole.count("9"),
        negative=bool(match["bracket"] or match["late_sign"] or match["last_sign"] or match["sign"] in ("-", "−")),
        style=style,
        doubtful_mark=doubtful,
        currency={"idr": "rp", "usd": "$", "us$": "$", "eur": "€", "gbp": "£"}.get(money, money),
    )


def _values(texts: list[str], shape: _Shape, mark: str) -> Floats:
    style = shape.settled(mark)
    digits = [text[shape.digits] for text in texts]
    if style.grouping or not texts[0].isascii() or style.decimal == ",":
        plain = str.maketrans({",": ".", "，": ".", "．": "."} | ({style.grouping: None} if style.grouping else {}))
        digits = [unicodedata.normalize("NFKC", text) for text in _each_translated(digits, plain)]
    values = np.fromiter(map(float, digits), float, len(digits))
    if shape.doubtful_mark and style.grouping and shape.whole_digits == 1:
        values[values < 1000] /= 1000  # nobody writes 167 as 0.167
    if style.scale != 1:
        values = np.round(values * style.scale, 6)
    return -values if shape.negative else values


def _shown_decimal(shapes: list[_Shape], weights: list[int], doubtful: list[str]) -> str | None:
    shown = [shape.style.decimal or _OTHER_MARK.get(shape.style.grouping, "") for shape in shapes]
    marks = {shape.doubtful_mark for shape in shapes} - {""}
    if len(marks) == 1 and any(shown):
        # 750,000 among 1.500.000, or 3.125 among 3,57, was typed by someone with the other habit,
        # but is the same kind of number as its neighbours.
        (mark,) = marks
        if not any(shape.style.decimal for shape in shapes):
            return _OTHER_MARK[mark]
        if all(shape.whole_digits < 3 and not shape.currency for shape in shapes):
            return mark
    return _commonest(shown, weights) or next((text[1] for text in doubtful if text[:2] in ("0.", "0,")), None)


def _guess_decimal(shapes: list[_Shape], doubtful: list[str], usual: str | None) -> tuple[str, bool]:
    """The decimal mark of a column that does not show one, and whether the guess is safe."""
    if not doubtful:
        return usual or ".", True
    mark = doubtful[0][-4]
    if any(shape.currency for shape in shapes) or (usual and usual != mark):
        return _OTHER_MARK[mark], True  # money has no third decimal
    if all(text.endswith("0") for text in doubtful):
        return _OTHER_MARK[mark], False  # a third decimal that is always 0 would hardly be typed
    return usual or ".", usual is not None


def _column_style(styles: list[NumberStyle], weights: list[int], mark: str) -> NumberStyle:
    usual: Counter[tuple[str, str, float]] = Counter()
    for style, weight in zip(styles, weights, strict=True):
        usual[style.prefix, style.suffix, style.scale] += weight
    prefix, suffix, scale = max(sorted(usual), key=usual.__getitem__, default=("", "", 1.0))
    decimal = _commonest([style.decimal for style in styles], weights) or mark
    grouping = _commonest([style.grouping for style in styles], weights)
    if grouping == decimal:
        decimal = _OTHER_MARK[grouping]
    return NumberStyle(decimal, grouping, prefix, suffix, min((style.places for style in styles), default=0), scale)


def _commonest(choices: list[str], weights: list[int]) -> str:
    """The weightiest choice that is not empty, whatever the order they come in."""
    tally: Counter[str] = Counter()
    for choice, weight in zip(choices, weights, strict=True):
        if choice:
            tally[choice] += weight
    return max(sorted(tally), key=tally.__getitem__, default="")
