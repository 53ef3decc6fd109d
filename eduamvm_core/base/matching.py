"""Find the same applicants in two lists. Whoever cannot be told for sure is left unmatched.

Request sheets, newer exports and reopened files all come through `match`, which goes by texts alone so that any layer
can call it. It never trusts a running number, which is typed afresh when a list is sorted or cut, nor an identifier
that the name contradicts.
"""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

from eduamvm_core.base.messages import msg
from eduamvm_core.base.progress import SILENT, Progress, chunks

MATCHING = msg("Matching the applicants")

_COUNTING = re.compile(r"\s*([0-9]{1,7})[.)]?\s*")
_MOSTLY = 0.9  # of a column's cells, that have to count for it to be a running number
_SLACK = 2  # a running number may reach this many times the list's length, since rows get deleted
_MOST_COMPARED = 50  # rows of one name or identifier that are still told apart by their other cells


class Listing(NamedTuple):
    """What a list says of who is in each of its rows. An empty text, or None, says nothing."""

    identifiers: Sequence[str]
    names: Sequence[str]
    contents: Sequence[Hashable]  # equal for two rows only if all their cells are


class Unmatched(Enum):
    """Why an applicant was not found."""

    NOBODY = auto()
    SEVERAL = auto()
    OTHER_NAME = auto()  # the identifier is there, under someone else's name
    ONLY_A_NUMBER = auto()  # nothing but a running number speaks for any row


# For a row of each list: whether whatever else the caller knows shows them to be one person (True), or two (False).
Evidence = Callable[[int, int], bool | None]


def match(
    sought: Listing, among: Listing, evidence: Evidence = lambda a, b: None, progress: Progress = SILENT
) -> list[int | Unmatched]:
    """For each row of `sought`, its row in `among`, or why it has none. Several may find the same row."""
    search = _Search(sought, among, evidence)
    rows = range(len(sought.identifiers))
    return [search.find(row) for some in chunks(len(rows), 1, progress, MATCHING) for row in rows[some]]


def one_to_one(found: Sequence[int | Unmatched], sought: Listing, among: Listing) -> dict[int, int]:
    """The matches as pairs of rows. Of several that found one row, only an unchanged one keeps it."""
    pairs = {a: b for a, b in enumerate(found) if isinstance(b, int)}
    claims = Counter(pairs.values())
    pairs = {a: b for a, b in pairs.items() if claims[b] == 1 or sought.contents[a] == among.contents[b]}
    claims = Counter(pairs.values())
    return {a: b for a, b in pairs.items() if claims[b] == 1}


def is_running_number(identifiers: Sequence[str], rows: int = 0) -> bool:
    """Whether a column only counts its rows, in any order. For a sample of a column, `rows` is the whole's length."""
    most = _SLACK * (rows or len(identifiers))
    given = [text for text in identifiers[:: 1 + len(identifiers) // 2000] if text]
    counting = sum(bool((number := _COUNTING.fullmatch(text)) and int(number[1]) <= most) for text in given)
    return counting > _MOSTLY * len(given)


def were_dealt_afresh(sought: Listing, among: Listing) -> bool:
    """Whether identifiers such as B-101, B-102 only count the rows after all. `contents` must leave them out.

    They do if most of those whose identifier now leads to other contents are there unchanged under another one.
    """
    now = dict(zip(map(identifier_key, among.identifiers), among.contents, strict=True))
    before, after = Counter(sought.contents), Counter(among.contents)
    changed = [
        contents
        for identifier, contents in zip(sought.identifiers, sought.contents, strict=True)
        if identifier and before[contents] == 1 and now.get(identifier_key(identifier), contents) != contents
    ]
    return sum(after[contents] == 1 for contents in changed) > len(changed) / 2


def identifier_key(identifier: str) -> str:
    """An identifier without case, spaces, and the leading zeros that Excel drops from what looks like a number."""
    key = "".join(identifier.casefold().split())
    return key.lstrip("0") or key[:1]


def name_key(name: str) -> frozenset[str]:
    """The words of a name, without case, accents, punctuation or order."""
    plain = name if name.isascii() else re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name))
    return frozenset(re.split(r"[\s.,;:()/-]+", re.sub("['’`]", "", plain.casefold()))) - {""}


def names_agree(one: str, other: str) -> bool:
    """Whether two names can be one person's: all the words of one are in the other, as when a title was added."""
    return one == other or (a := name_key(one)) <= (b := name_key(other)) or b <= a


class _Search:
    def __init__(self, sought: Listing, among: Listing, evidence: Evidence) -> None:
        self._sought, self._among, self._evidence = sought, among, evidence
        self._only_counts = is_running_number(sought.identifiers) or is_running_number(among.identifiers)
        self._by_identifier = _rows_by(map(identifier_key, among.identifiers))

    def find(self, row: int) -> int | Unmatched:
        identifier = self._sought.identifiers[row]
        numbered = self._by_identifier.get(identifier_key(identifier), []) if identifier else []
        if numbered and not self._only_counts:
            if len(numbered) > _MOST_COMPARED:  # a placeholder, such as 0
                return self._without_identifier(row, [])
            candidates = [b for b in numbered if names_agree(self._sought.names[row], self._among.names[b])]
            candidates = [b for b in candidates if self._among.identifiers[b] == identifier] or candidates
            return self._one_of(row, candidates) if candidates else Unmatched.OTHER_NAME
        return self._without_identifier(row, numbered)

    def _without_identifier(self, row: int, numbered: list[int]) -> int | Unmatched:
        if (twin := self._unchanged(row)) is not None:
            return twin
        if name := name_key(self._sought.names[row]):
            namesakes = self._by_name.get(name, [])
            if len(namesakes) > _MOST_COMPARED:
                return Unmatched.SEVERAL
            namesakes = [b for b in namesakes if self._may_be_same(row, b)]
            return self._one_of(row, namesakes) if namesakes else Unmatched.NOBODY
        borne_out = [b for b in numbered[:_MOST_COMPARED] if self._evidence(row, b)]
        return borne_out[0] if len(borne_out) == 1 else Unmatched.ONLY_A_NUMBER if numbered else Unmatched.NOBODY

    def _one_of(self, row: int, candidates: list[int]) -> int | Unmatched:
        if len(candidates) == 1:
            return candidates[0]
        if (twin := self._unchanged(row)) in candidates:
            return twin
        borne_out = [b for b in candidates if self._evidence(row, b)]
        return borne_out[0] if len(borne_out) == 1 else Unmatched.SEVERAL

    def _unchanged(self, row: int) -> int | None:
        """The row with the same contents. Rows that are all alike are paired in order, if both lists have as many."""
        contents = self._sought.contents[row]
        if contents is None or (twins := self._by_contents.get(contents)) is None:
            return None
        turn, count = self._turns[row]
        agrees = count == len(twins) and names_agree(self._sought.names[row], self._among.names[twins[turn]])
        return twins[turn] if agrees else None

    def _may_be_same(self, a: int, b: int) -> bool:
        """Namesakes are two people if each has an identifier of their own, or their other cells say so."""
        both_issued = not self._only_counts and self._sought.identifiers[a] and self._among.identifiers[b]
        if both_issued and identifier_key(self._sought.identifiers[a]) != identifier_key(self._among.identifiers[b]):
            return False
        return self._evidence(a, b) is not False

    @cached_property
    def _by_name(self) -> dict[Hashable, list[int]]:
        return _rows_by(map(name_key, self._among.names))

    @cached_property
    def _by_contents(self) -> dict[Hashable, list[int]]:
        return _rows_by(self._among.contents)

    @cached_property
    def _turns(self) -> dict[int, tuple[int, int]]:
        """Each sought row's place among those with the same contents, and how many they are."""
        alike = _rows_by(self._sought.contents).values()
        return {row: (turn, len(rows)) for rows in alike for turn, row in enumerate(rows)}


def _rows_by(keys: Iterable[Hashable]) -> dict[Hashable, list[int]]:
    rows = defaultdict(list)
    for row, key in enumerate(keys):
        rows[key].append(row)
    return dict(rows)
