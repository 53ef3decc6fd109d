"""Propose the columns by which two lists are joined, from the values that they share."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from eduamvm_core.base.arrays import Ints
from eduamvm_core.base.errors import UserError
from eduamvm_core.base.headings import likely_headings
from eduamvm_core.base.matching import is_running_number, names_agree
from eduamvm_core.base.messages import msg
from eduamvm_core.base.table import Table
from eduamvm_core.dataset.joining.linking import identifiers_in
from eduamvm_core.dataset.joining.other_table import OtherTable
from eduamvm_core.dataset.other_files import Key
from eduamvm_core.profiling.naming import holds_addresses, names_of
from eduamvm_core.profiling.profile import Profile
from eduamvm_core.settings import Kind

_SAMPLE = 2000  # of our rows, unless that shows nobody
_ROWS_PER_PERSON = 8  # at most, as with a row for each semester
_LONG = 6  # characters, from which two series of identifiers seldom meet by chance
_MOSTLY = 0.5
_NEARLY_AS_MANY = 0.9  # of the most matches, from which a key's other merits decide


class _Candidate(NamedTuple):
    ours: int
    theirs: int
    our_rows: Ints  # those that have an identifier in common,
    their_rows: Ints  # and with whom
    same_heading: bool


def propose_key(table: Table, profile: Profile, other: OtherTable, file: str) -> Key:
    """The identifiers that find the most applicants, among those that their names do not contradict."""
    candidates = list(_candidates(table, profile, other))
    keyed = [(own, names) for own in candidates if (names := _their_names(table, profile, other, own)) is not None]
    if not keyed and candidates:
        own = max(candidates, key=lambda each: len(each.our_rows))
        raise UserError(
            msg(
                "{theirs} in {file} has the identifiers of {ours}, but under other names. They seem to be others.",
                file=file,
                ours=table.columns[own.ours].name,
                theirs=other.table.columns[own.theirs].name,
            )
        )
    if not keyed:
        raise UserError(
            msg(
                "{file} shares no identifier with this table. A running number is never used, and names alone only "
                "if you choose them as the key.",
                file=file,
            )
        )
    most = max(len(own.our_rows) for own, _ in keyed)

    def merit(own: _Candidate) -> tuple[object, ...]:
        """Of keys that find about as many, one that each person has to themselves is safer than a household's."""
        alone = len(np.unique(own.their_rows)) >= _NEARLY_AS_MANY * len(own.our_rows)
        return len(own.our_rows) >= _NEARLY_AS_MANY * most, alone, own.same_heading, len(own.our_rows)

    best, names = max(keyed, key=lambda each: merit(each[0]))
    return _key(table, profile, other, best.ours, best.theirs, names)


def key_of(table: Table, profile: Profile, other: OtherTable, ours: int, theirs: int) -> Key:
    """The key of two columns that the user chose. Our column of names stands for the whole name."""
    names = other.profile.naming.names
    if ours in profile.naming.names:
        return _key(table, profile, other, None, None, names if theirs in names else (theirs,))
    rows = np.arange(len(table))
    shared = _shared(identifiers_in(table.columns[ours]), rows, _rows_by_identifier(other.table, theirs))
    agreeing = _their_names(table, profile, other, _Candidate(ours, theirs, *shared, False))
    return _key(table, profile, other, ours, theirs, names if agreeing is None else agreeing)


def _key(
    table: Table, profile: Profile, other: OtherTable, ours: int | None, theirs: int | None, names: tuple[int, ...]
) -> Key:
    our_names = tuple(table.columns[j].name for j in profile.naming.names)
    their_names = tuple(other.table.columns[j].name for j in names)
    if ours is None or theirs is None:
        return Key("", "", our_names, their_names)
    # Names that only one list has still show where two of its people share an identifier.
    return Key(table.columns[ours].name, other.table.columns[theirs].name, our_names, their_names)


def _candidates(table: Table, profile: Profile, other: OtherTable) -> Iterator[_Candidate]:
    """A few people of a long list may all be missed by a sample, so the whole is tried next."""
    our_columns, their_columns = dict(_possible_keys(table, profile)), dict(_possible_keys(other.table, other.profile))
    likely = likely_headings(
        (table.columns[j].name for j in our_columns), (other.table.columns[k].name for k in their_columns)
    )
    lookups = {k: _rows_by_identifier(other.table, k) for k in their_columns}
    for step in dict.fromkeys((1 + len(table) // _SAMPLE, 1)):
        rows, found = np.arange(0, len(table), step), False
        for j, surely in our_columns.items():
            identifiers = identifiers_in(table.columns[j], rows)
            for k, lookup in lookups.items():
                same_heading = likely.get(table.columns[j].name) == other.table.columns[k].name
                own = _Candidate(j, k, *_shared(identifiers, rows, lookup), same_heading)
                if not len(own.our_rows) or not (surely or their_columns[k]):
                    continue
                long = np.median([len(identifiers[row // step]) for row in own.our_rows[:_SAMPLE].tolist()]) >= _LONG
                most = len(own.our_rows) > _MOSTLY * min(len(rows), len(lookup) / step)
                if most or (surely and their_columns[k] and long) or same_heading:
                    found = True
                    yield own
        if found:
            return


def _possible_keys(table: Table, profile: Profile) -> Iterator[tuple[int, bool]]:
    """Each with whether it surely is one. Without its zeros and a telling heading, an identifier looks like a count."""
    for j, (cells, column) in enumerate(zip(table.columns, profile.columns, strict=False)):
        if j in profile.naming.names or column.kind in (Kind.NUMBER, Kind.DATE, Kind.EMPTY, Kind.ORDERED):
            continue
        given = list(filter(None, identifiers_in(cells, slice(None, None, 1 + len(table) // _SAMPLE))))
        if not given or len(set(given)) * _ROWS_PER_PERSON < len(given) or is_running_number(given, len(table)):
            continue
        if column.kind is Kind.IDENTIFIER or holds_addresses(cells):
            yield j, True
        elif column.kind is Kind.INTEGER:
            if np.mean([text.endswith("0") for text in given]) < _MOSTLY or len(given) < _ROWS_PER_PERSON:
                yield j, False
        elif np.mean([any(map(str.isdigit, text)) for text in given]) > _MOSTLY:
            yield j, column.kind is Kind.TEXT


def _rows_by_identifier(table: Table, j: int) -> dict[str, int]:
    return {identifier: row for row, identifier in enumerate(identifiers_in(table.columns[j])) if identifier}


def _shared(identifiers: list[str], rows: Ints, lookup: dict[str, int]) -> tuple[Ints, Ints]:
    theirs = np.array([lookup.get(identifier, -1) for identifier in identifiers], int)
    return rows[theirs >= 0], theirs[theirs >= 0]


def _their_names(table: Table, profile: Profile, other: OtherTable, own: _Candidate) -> tuple[int, ...] | None:
    """The file's columns that hold our applicants' names, if any do. None if it names other people."""
    if not profile.naming.names:
        return ()
    ours, usual = names_of(table, profile.naming.names, own.our_rows[:_SAMPLE]), other.profile.naming.names
    worded = [(j,) for j, c in enumerate(other.profile.columns) if c.kind is Kind.TEXT or c.kind.has_levels]
    for columns in filter(None, (usual, *worded)):
        theirs = names_of(other.table, columns, own.their_rows[:_SAMPLE])
        agreeing = [names_agree(*names) for names in zip(ours, theirs, strict=True) if all(names)]
        if sum(agreeing) >= _MOSTLY * len(agreeing) and (agreeing or columns == usual):
            return columns
    return None if usual else ()
