"""Find the same applicants in two exports. Whoever cannot be told for sure is left unmatched."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from functools import lru_cache

import numpy as np

from eduamvm_core.awards.identity import Identity
from eduamvm_core.base.arrays import Ints, Texts
from eduamvm_core.base.messages import msg
from eduamvm_core.base.progress import Progress, chunks
from eduamvm_core.base.table import Cell
from eduamvm_core.profiling.levels import level_key
from eduamvm_core.sheets.grid import display
from eduamvm_core.use_cases import Opened

COMPARING = msg("Comparing the two files")
_MOSTLY = 0.7  # of their cells, that two rows under one running number must share


class Export:
    """A table's cells by what they mean, so that 1.500 in a CSV file equals 1500 in a workbook."""

    def __init__(self, opened: Opened, identifier: str | None, progress: Progress) -> None:
        self.opened = opened
        self.places = {column.name: j for j, column in enumerate(opened.table.columns)}
        self.identity = Identity(opened.table, opened.profile, self.places.get(identifier or ""))
        self._meanings: dict[str, Texts] = {}
        self._progress = progress

    def meanings(self, name: str) -> Texts:
        if name not in self._meanings:
            self._meanings[name] = _meanings(self.opened, self.places[name], self._progress)
        return self._meanings[name]

    def texts(self, name: str) -> Iterator[str]:
        column = self.opened.table.columns[self.places[name]]
        for some in chunks(len(self), 1, self._progress, COMPARING):
            yield from map(str.strip, map(display, column.cells(some).tolist()))

    def __len__(self) -> int:
        return len(self.opened.table)

    @property
    def identifier(self) -> str | None:
        return None if self.identity.column is None else self.identity.headings[0]

    def text(self, row: int, name: str) -> str:
        return display(self.opened.table.columns[self.places[name]].cell(row)).strip()

    def counts_rows(self, name: str) -> bool:
        return self.text(0, name) == "1" and all(text == str(row) for row, text in enumerate(self.texts(name), 1))


def match_rows(old: Export, new: Export, progress: Progress) -> dict[int, int]:
    """The new row of each old one: by identifier, and where that is blank, repeated or a mere count, by contents."""
    identifier = old.identifier if old.identifier == new.identifier else None
    by_id = _by_identifier(old, new, identifier, progress) if identifier else {}
    counted = bool(identifier) and old.identity.is_running_number
    pairs = {} if counted else by_id
    shared = [name for name in old.places if name in new.places and not (counted and name == identifier)]
    # An applicant keeps their identifier, but not their place in a column that merely counts the rows.
    shared = [name for name in shared if name == identifier or not old.counts_rows(name)]
    before, after = (
        _by_contents(old, shared, pairs.keys(), progress),
        _by_contents(new, shared, pairs.values(), progress),
    )
    for contents, rows in progress.over(list(before.items()), COMPARING):
        if len(rows) == len(same := after.get(contents, ())):
            pairs.update(zip(rows, same, strict=True))
    if counted:  # such numbers are typed afresh when a list is sorted, so the rest of the row has to bear them out
        taken = set(pairs.values())
        pairs |= {
            a: b
            for a, b in progress.over(list(by_id.items()), COMPARING)
            if a not in pairs and b not in taken and _alike(old, a, new, b, shared)
        }
    return pairs


def _by_identifier(old: Export, new: Export, identifier: str, progress: Progress) -> dict[int, int]:
    before, after = _only_rows(old.texts(identifier)), _only_rows(new.texts(identifier))
    pairs = {}
    for text, row in progress.over(list(before.items()), COMPARING):
        if text in after:
            pairs[row] = after[text]
            continue
        found = new.identity.rows_of(text)  # it may be spelled otherwise
        if len(found) == 1 and old.identity.rows_of(new.text(found[0], identifier)) == [row]:
            pairs[row] = found[0]
    return pairs


def _only_rows(texts: Iterable[str]) -> dict[str, int]:
    """The row of each text that is there once."""
    rows: dict[str, int] = {}
    repeated = {""}
    for row, text in enumerate(texts):
        if rows.setdefault(text, row) != row:
            repeated.add(text)
    for text in repeated:
        rows.pop(text, None)
    return rows


def other_rows(export: Export, taken: Iterable[int]) -> Ints:
    free = np.ones(len(export), bool)
    free[np.fromiter(taken, int)] = False
    return np.flatnonzero(free)


def _by_contents(
    export: Export, names: list[str], taken: Iterable[int], progress: Progress
) -> dict[Hashable, list[int]]:
    rows, free = defaultdict(list), other_rows(export, taken)
    for some in chunks(len(free), len(names), progress, COMPARING):
        for row, *contents in zip(
            free[some].tolist(), *(export.meanings(name)[free[some]] for name in names), strict=True
        ):
            rows[tuple(contents)].append(row)
    return dict(rows.items())


def _alike(old: Export, a: int, new: Export, b: int, names: list[str]) -> bool:
    cells = [(old.meanings(name)[a], new.meanings(name)[b]) for name in names]
    agreeing = [before == after for before, after in cells if "" not in (before, after)]
    same_name = old.identity.cells(a)[1:] == new.identity.cells(b)[1:]
    return same_name and sum(agreeing) > _MOSTLY * len(agreeing)


def _meanings(opened: Opened, j: int, progress: Progress) -> Texts:
    """A number, the key of a text, or "" for a blank."""
    cells, column = opened.table.columns[j], opened.profile.columns[j]
    numbers = column.values.round(9) if column.kind.is_numeric else np.full(len(column.values), np.nan)
    different, which = np.unique(numbers, return_inverse=True)
    meanings: Texts = different.astype(object)[which]  # equal numbers share one object
    rows, meaning = np.flatnonzero(np.isnan(numbers) & ~column.blank), lru_cache(4096, typed=True)(_number_or_key)
    for some in chunks(len(rows), 1, progress, COMPARING):
        meanings[rows[some]] = list(map(meaning, cells.cells(rows[some]).tolist()))
    meanings[column.blank] = ""
    return meanings


def _number_or_key(cell: Cell) -> float | str:
    """Long runs of digits stay text, since a number would round them."""
    text = display(cell)
    return float(text) if text.isdecimal() and len(text) < 16 else level_key(text)
