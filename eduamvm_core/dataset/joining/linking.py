"""Find each applicant's row in a joined file, and bring its cells into the applicants' order."""

import re
import unicodedata
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from enum import IntEnum
from weakref import WeakKeyDictionary

import numpy as np

from eduamvm_core.base.arrays import Bools, Ints
from eduamvm_core.base.errors import UserError
from eduamvm_core.base.matching import (
    Listing,
    Unmatched,
    identifier_key,
    is_running_number,
    match,
    name_key,
    names_agree,
)
from eduamvm_core.base.messages import msg
from eduamvm_core.base.progress import SILENT, Progress
from eduamvm_core.base.status import Status
from eduamvm_core.base.table import ADDED, Column, Table
from eduamvm_core.dataset.joining.other_table import OtherTable, find_column, their_column
from eduamvm_core.dataset.other_files import Key
from eduamvm_core.profiling.naming import cell_texts, names_of

_NOBODYS = frozenset({"", "0", "-", "--", "---", "?", "n/a", "na", "none", "#n/a"})  # typed for want of an identifier
_AS_AN_AMOUNT = re.compile(r"(\d+|\d{1,3}([.,])\d{3}(?:\2\d{3})*)(?:[.,]00?)?")  # 4240172.00 and 4.240.172


class Found(IntEnum):
    """What a joined file has of an applicant."""

    BY_IDENTIFIER = 0
    BY_NAME = 1  # where one of the two lists has no identifier for them
    SEVERAL_ROWS = 2  # they are in the file, but nothing shows which of its rows is theirs
    OTHER_NAME = 3
    NAMESAKE = 4  # only the name is there, and it is not theirs alone
    NO_IDENTIFIER = 5  # so nothing shows whether they are in the file
    SHARED_IDENTIFIER = 6  # with another applicant, and the file does not say which of them it means
    NOT_THERE = 7


@dataclass(frozen=True, eq=False)
class Link:
    """Who is who in the table and in a joined file."""

    rows: Ints  # for each applicant, their first row in the file, or -1
    found: Ints  # for each applicant, a `Found`
    first: Ints  # for each of the file's rows, the first one of the same person

    @property
    def present(self) -> Bools:
        """For each applicant, whether they are in the file."""
        return self.found <= Found.SEVERAL_ROWS

    @property
    def unsure(self) -> Bools:
        """For each applicant, whether identifier and name leave it open that they are in the file."""
        return np.asarray(~self.present & (self.found != Found.NOT_THERE))

    @property
    def strangers(self) -> Ints:
        """The file's rows that are no applicant's."""
        return np.flatnonzero(~np.isin(self.first, self.rows))


@dataclass(frozen=True, eq=False)
class Offer:
    """The true values of one column of a joined file, by applicant."""

    cells: Column
    rows: Ints  # of the file, from which each came; -1 where there is none
    conflicting: Bools  # the applicant has several rows there, and they disagree


# A join is proposed, previewed and applied on the same two lists. Each file's latest link lasts as long as its table.
_latest: WeakKeyDictionary[OtherTable, tuple[tuple[Listing, Listing], Link]] = WeakKeyDictionary()


def identifiers_in(column: Column, rows: Ints | slice = slice(None)) -> list[str]:
    """A column's identifiers as they are compared, without what other programs put around a number."""
    keys = (
        identifier_key(text if text.isascii() and text.isalnum() else _bare(text)) for text in cell_texts(column, rows)
    )
    return ["" if key in _NOBODYS else key for key in keys]


def _bare(identifier: str) -> str:
    identifier = unicodedata.normalize("NFKC", identifier).removeprefix("'")
    return re.sub("[.,]", "", number[1]) if (number := _AS_AN_AMOUNT.fullmatch(identifier)) else identifier


def link(table: Table, other: OtherTable, key: Key, file: str, progress: Progress = SILENT) -> Link:
    """Match the applicants to a file's rows. One person's rows there count as one."""
    listings, latest = _listings(table, other, key, file), _latest.get(other)
    if latest is None or latest[0] != listings:
        latest = _latest[other] = listings, _linked(*listings, progress)
    return latest[1]


def _linked(sought: Listing, among: Listing, progress: Progress) -> Link:
    first = _first_rows(among)
    people = np.flatnonzero(first == np.arange(len(first)))
    if len(people) < len(first):
        among = Listing(*([own[row] for row in people.tolist()] for own in among))  # type: ignore[arg-type]
    results = match(sought, among, progress=progress)
    places = np.array([result if isinstance(result, int) else -1 for result in results], int)
    identified = np.array(list(map(bool, sought.identifiers)))
    by_identifier = identified & np.append(list(map(bool, among.identifiers)), False)[places]
    found = np.where(by_identifier, Found.BY_IDENTIFIER, Found.BY_NAME).astype(np.uint8)
    theirs = set(among.identifiers) - {""}
    for row in np.flatnonzero(places < 0).tolist():
        if results[row] is Unmatched.OTHER_NAME:
            found[row] = Found.OTHER_NAME
        elif results[row] is Unmatched.SEVERAL:
            found[row] = Found.SEVERAL_ROWS if sought.identifiers[row] in theirs else Found.NAMESAKE
        else:
            unseen = not identified[row] and (theirs or not sought.names[row])
            found[row] = Found.NO_IDENTIFIER if unseen else Found.NOT_THERE
    shared = np.bincount(places + 1)[places + 1] > 1
    found[(found == Found.BY_NAME) & shared] = Found.NAMESAKE
    found[_rivals(np.flatnonzero((found == Found.BY_IDENTIFIER) & shared), places, sought)] = Found.SHARED_IDENTIFIER
    return Link(np.where(found <= Found.BY_NAME, people[places], -1), found, first)


def _rivals(rows: Ints, places: Ints, sought: Listing) -> list[int]:
    """Of rows that share a row of the file, those of different people: siblings, or one who mistyped a number."""
    claims = defaultdict(list)
    for row in rows.tolist():
        claims[places[row]].append(row)

    def one_person(some: list[int]) -> bool:
        names = [sought.names[row] for row in some]
        fullest = max(names, key=len)
        return all(names_agree(name, fullest) for name in names)

    return [row for some in claims.values() if not one_person(some) for row in some]


def offer(other: OtherTable, j: int, linked: Link) -> Offer:
    """What a file's column says of each applicant. Rows of one person that disagree say nothing."""
    cells, column, first = other.true_cells(j), other.profile.columns[j], linked.first
    giving = np.flatnonzero(cells.holds_something)[::-1]
    source = np.full(len(first) + 1, -1)
    source[first[giving]] = giving
    same = source[first[giving]]
    if column.kind.is_numeric or column.kind.has_levels:
        differs = column.values[giving] != column.values[same]
    else:
        differs = cells.cells(giving) != cells.cells(same)
    conflicting = np.zeros(len(source), bool)
    conflicting[first[giving[differs]]] = True
    rows = np.where(conflicting, -1, source)[linked.rows]
    with_a_blank = replace(
        cells,
        position=ADDED,
        numbers=np.append(cells.numbers, np.nan),
        text_codes=np.append(cells.text_codes, -1),
        marks=np.append(cells.marks, np.uint8(0)),
    )
    return Offer(with_a_blank.of_rows(rows), rows, conflicting[linked.rows])


def _listings(table: Table, other: OtherTable, key: Key, file: str) -> tuple[Listing, Listing]:
    """Names are in lower case, since equal ones are told at a tenth of the cost."""
    ours = {heading: _our_column(table, heading, file) for heading in filter(None, (key.ours, *key.our_names))}
    names = [ours[name] for name in key.our_names], [their_column(other.table, n, file) for n in key.their_names]
    identifiers = [""] * len(table), [""] * len(other.table)
    if key.ours:
        j = their_column(other.table, key.theirs, file)
        identifiers = identifiers_in(table.columns[ours[key.ours]]), identifiers_in(other.table.columns[j])
        for row in np.flatnonzero(other.profile.columns[j].states == Status.BLANK).tolist():
            identifiers[1][row] = ""
        for heading, own in zip((key.ours, key.theirs), identifiers, strict=True):
            if is_running_number(own):
                why = msg("{column} only numbers the rows, so it cannot say who is who in two files.", column=heading)
                raise UserError(why)
    sought, among = (
        Listing(own, [name.casefold() for name in names_of(each, columns)], [None] * len(each))
        for each, own, columns in zip((table, other.table), identifiers, names, strict=True)
    )
    return sought, among


def _our_column(table: Table, heading: str, file: str) -> int:
    if (j := find_column(table, heading)) is None:
        raise UserError(
            msg(
                "{file} is joined by “{column}”, which this table lacks. Change or remove that join first.",
                file=file,
                column=heading,
            )
        )
    return j


def _first_rows(listing: Listing) -> Ints:
    """Rows are one person's if they have one identifier and one name. A name alone may be several people's."""
    first, counts = np.arange(len(listing.names)), Counter(listing.identifiers)
    seen: dict[object, int] = {}
    for row, identifier in enumerate(listing.identifiers):
        if identifier and counts[identifier] > 1:
            first[row] = seen.setdefault((identifier, name_key(listing.names[row])), row)
    return first
