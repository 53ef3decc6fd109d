"""Find the columns of an earlier file among a newer one's, where some headings have been reworded."""

import re
from collections.abc import Iterable
from difflib import SequenceMatcher

_ALIKE = 0.5  # from which two headings may be one column's
_CLEAR = 0.05  # by which a heading has to be more alike than the next


def likely_headings(old_names: Iterable[str], new_names: Iterable[str]) -> dict[str, str]:
    """Return the new heading of each old one that has a likely one. No new heading is given twice.

    Headings that are equal, or differ only in case, spacing and punctuation, are paired first.
    """
    old, new = ({name: _words(name) for name in names} for names in (old_names, new_names))
    pairs = {name: name for name in old if name in new}
    for likeness in (_sameness, _likeness):
        taken = set(pairs.values())
        left = [name for name in new if name not in taken]
        scores = {a: {b: likeness(old[a], new[b]) for b in left} for a in old if a not in pairs}
        for a, own in scores.items():
            if (b := _clear_best(own)) and _clear_best({other: row[b] for other, row in scores.items()}) == a:
                pairs[a] = b
    return pairs


def is_short_for(short: str, full: str) -> bool:
    """Whether a heading has no word that another lacks."""
    return set(_words(short)) <= set(_words(full))


def _words(heading: str) -> tuple[str, ...]:
    return tuple(re.findall(r"\w+", heading.casefold()))


def _sameness(one: tuple[str, ...], other: tuple[str, ...]) -> float:
    return float("".join(one) == "".join(other))


def _likeness(one: tuple[str, ...], other: tuple[str, ...]) -> float:
    """Shared words count as much as shared spelling, so that a long hint added to a short heading hides nothing."""
    if not (shared := len(set(one) & set(other))) and min(len(one), len(other)) != 1:
        return 0.0
    spelling = SequenceMatcher(None, " ".join(one), " ".join(other)).ratio()
    return (spelling + shared / min(len(set(one)), len(set(other)))) / 2 if shared else spelling**2


def _clear_best(scores: dict[str, float]) -> str | None:
    first, second, *_ = [*sorted(scores.values(), reverse=True), 0.0, 0.0]
    return max(scores, key=scores.__getitem__) if first >= max(_ALIKE, second + _CLEAR) else None
