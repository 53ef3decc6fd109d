"""Find whom each line of a request sheet is about, in a table that may have been sorted or renumbered since."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from math import prod
from typing import NamedTuple

import numpy as np

from eduamvm_core.base.matching import Listing, Unmatched, is_running_number, match
from eduamvm_core.base.messages import Message, msg
from eduamvm_core.base.progress import Progress
from eduamvm_core.base.status import Status
from eduamvm_core.base.table import Column, Mark, Origin
from eduamvm_core.dataset.dataset import Dataset
from eduamvm_core.profiling.levels import level_key
from eduamvm_core.profiling.naming import cell_texts, names_of
from eduamvm_core.settings import Kind
from eduamvm_core.sheets.shown import as_shown

_COINCIDENCE = 0.01  # the most that it may be chance that every line lands on a cell that is not known


class RequestLine(NamedTuple):
    """One cell that was asked for."""

    texts: Mapping[str, str]  # by the key of each heading
    row_number: str  # where the applicant was when the sheet was made
    check_code: str
    asked: str  # the column
    answer: str | float | None
    origin: Origin  # of the answer


class _Clue(NamedTuple):
    identifier: str
    name: str
    check_code: str
    row: int | None  # of the table: whoever is now where the applicant was


def find_applicants(
    lines: Sequence[RequestLine], asked: Sequence[int | None], dataset: Dataset, progress: Progress
) -> list[int | Message]:
    """For each line, the table's row or why there is none. `asked` has the column of each line."""
    return _Finder(lines, asked, dataset).rows(progress) if lines else []


def _as_stored(column: Column) -> dict[str, str]:
    """A request sheet gives 01002 where the file stores 1002 and only shows the zero, and likewise with dates."""
    return {as_shown(column, row).strip(): text for row, text in enumerate(cell_texts(column))}


class _Finder:
    def __init__(self, lines: Sequence[RequestLine], asked: Sequence[int | None], dataset: Dataset) -> None:
        self._dataset, self._asked = dataset, asked
        table, naming, columns = dataset.table, dataset.profile.naming, dataset.profile.columns
        # The sheet may have been made when other columns named the applicants.
        given = {j: key for j, column in enumerate(columns) if (key := level_key(column.name)) in lines[0].texts}
        identifiers = [naming.identifier, *(j for j in given if columns[j].kind is Kind.IDENTIFIER)]
        self._identifier = next((j for j in identifiers if j in given), None)
        names = [j for j in naming.names if j in given] or [j for j in given if columns[j].kind is Kind.TEXT][:1]
        self._names = names_of(table, names)
        # Without an identifier, an applicant's place in the table stands in as a running number.
        places = [str(row + 1) for row in range(len(table))]
        self._identifiers = places if self._identifier is None else cell_texts(table.columns[self._identifier])
        self._only_counts = is_running_number(self._identifiers)
        at_number = table.rows_by_name()
        self._clues = []
        stored = {j: _as_stored(table.columns[j]) for j in (self._identifier, *names) if j is not None}
        for line in lines:
            texts = {j: own.get(line.texts[given[j]], line.texts[given[j]]) for j, own in stored.items()}
            row = at_number.get(line.row_number)
            place = "" if row is None else places[row]
            identifier = place if self._identifier is None else texts[self._identifier]
            name = " ".join(texts[j] for j in names).strip()
            self._clues.append(_Clue(identifier, name, line.check_code.upper(), row))

    def rows(self, progress: Progress) -> list[int | Message]:
        people = list(dict.fromkeys(self._clues))
        identifiers, names, codes, _ = zip(*people, strict=True)
        count = len(self._names)
        own_codes = self._dataset.identity.check_codes(np.arange(count)) if any(codes) else [""] * count
        still_there = set(own_codes)

        def evidence(a: int, b: int) -> bool | None:
            clue = people[a]
            if clue.check_code:
                return True if clue.check_code == own_codes[b] and clue.row == b else self._despite_code(clue, b)
            in_place = clue.row == b or (
                clue.row is None and self._only_counts and clue.identifier == self._identifiers[b]
            )
            return True if in_place and (not self._only_counts or self._numbering_holds) else None

        sought = Listing(identifiers, names, [code or None for code in codes])
        found = match(sought, Listing(self._identifiers, self._names, own_codes), evidence, progress)
        whose = dict(zip(people, found, strict=True))
        changed = [c for c, row in whose.items() if isinstance(row, int) and c.check_code not in ("", own_codes[row])]
        # Where one applicant is there under another identifier, all that looked real may have been dealt out afresh.
        if elsewhere := [clue for clue in changed if clue.check_code in still_there]:
            whose |= dict.fromkeys([*elsewhere, *(clue for clue in changed if not clue.name)], Unmatched.OTHER_NAME)
        rows = {clue: row if isinstance(row, int) else self._explain(clue, row) for clue, row in whose.items()}
        return [rows[clue] for clue in self._clues]

    @staticmethod
    def _despite_code(clue: _Clue, row: int) -> bool | None:
        """A row that has changed may still be the applicant's. One that has also moved could be a namesake's."""
        return None if clue.row == row else False

    @cached_property
    def _numbering_holds(self) -> bool:
        """Whether every line's number leads to a cell that could have been asked for, and too many do for chance."""
        by_number = {text: row for row, text in enumerate(self._identifiers)}
        cells = {
            (by_number.get(clue.identifier), j)
            for clue, j in zip(self._clues, self._asked, strict=True)
            if j is not None and clue.identifier
        }
        table, columns = self._dataset.table, self._dataset.profile.columns
        askable = {
            j: (columns[j].states != Status.KNOWN) | (table.columns[j].marks & Mark.VERIFIED.value > 0)
            for j in {j for _, j in cells}
        }
        shares = {j: own.mean() for j, own in askable.items()}
        landed = all(row is not None and askable[j][row] for row, j in cells)
        return bool(landed and prod(shares[j] for _, j in cells) < _COINCIDENCE)

    def _explain(self, clue: _Clue, why: Unmatched) -> Message:
        if why is Unmatched.ONLY_A_NUMBER:
            return msg(
                "Only a row or running number says whose this is, and those change. Type the value in the table."
            )
        if self._identifier is None or (self._only_counts and clue.name):
            if why is Unmatched.SEVERAL:
                return msg("Several applicants are called “{name}”.", name=clue.name)
            if clue.name:
                return msg("No applicant is surely “{name}”.", name=clue.name)
            return msg("The table has no applicant in that row.")
        about = {"heading": self._dataset.table.columns[self._identifier].name, "id": clue.identifier}
        if not clue.identifier:
            return msg("It gives no {heading}.", heading=about["heading"])
        if why is Unmatched.OTHER_NAME:
            return msg("{heading} “{id}” now belongs to someone else.", **about)
        if why is Unmatched.SEVERAL:
            return msg("Several applicants have {heading} “{id}”.", **about)
        return msg("No applicant has {heading} “{id}”.", **about)
