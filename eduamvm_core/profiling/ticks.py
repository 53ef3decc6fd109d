"""Cells that hold several answers, as a form's tick boxes give them: `KIP, PKH`."""

import re
from collections import defaultdict
from collections.abc import Sequence

from eduamvm_core.profiling.levels import level_key
from eduamvm_core.profiling.profile import Level

MOST_COMBINATIONS = 2000
_MOST_TICKS = 40
_FREE = 2 / 3  # of the parts must stand alone or in any place, unlike those of "Bandung, Jawa Barat" or "Yes, often"
_SEPARATOR = re.compile(r"(?:[;|\n]|,(?!\d)|\s\+\s)(?![^(]*\))")  # not inside a number or brackets


def hold_ticks(labels: Sequence[str]) -> bool:
    """Returns whether these different answers are combinations of a few ticks."""
    if len(labels) > MOST_COMBINATIONS:
        return False
    answers = [list(ticks_in(label)) for label in labels]
    several = [ticks for ticks in answers if len(ticks) > 1]
    first, later = {ticks[0] for ticks in several}, {tick for ticks in several for tick in ticks[1:]}
    free = {ticks[0] for ticks in answers if len(ticks) == 1} | (first & later)
    parts = [tick in free for ticks in several for tick in ticks]
    return len(first | later) <= _MOST_TICKS and sum(parts) > _FREE * len(parts)


def with_ticks(levels: Sequence[Level], merge: bool) -> tuple[Level, ...]:
    """Returns the levels with their ticks. With `merge`, those with the same ticks in another order become one."""
    if not hold_ticks([level.label for level in levels]):
        return tuple(levels)
    spelling: dict[str, str] = {}
    for level in sorted(levels, key=lambda level: len(ticks_in(level.label))):  # as it is typed alone, if it ever is
        spelling = ticks_in(level.label) | spelling
    same: dict[object, list[Level]] = defaultdict(list)
    for level in levels:
        same[frozenset(ticks_in(level.label)) if merge else level].append(level)
    return tuple(
        Level(
            first.label,
            first.cell,
            tuple(key for level in (first, *others) for key in level.keys),
            tuple(spelling[key] for key in sorted(ticks_in(first.label))),
        )
        for first, *others in same.values()
    )


def ticks_in(label: str) -> dict[str, str]:
    """Each part as it is typed, by its key."""
    return {level_key(part): part.strip() for part in _SEPARATOR.split(label) if part.strip()}
