"""Find the same applicants in two exports. Whoever cannot be told for sure is left unmatched."""

from collections import defaultdict
from collections.abc import Hashable, Iterable

import numpy as np

from eduamvm_core.arrays import Texts
from eduamvm_core.awards.identity import Identity
from eduamvm_core.profiling.levels import level_key
from eduamvm_core.profiling.profile import State
from eduamvm_core.sheets.grid import display
from eduamvm_core.use_cases import Opened

_MOSTLY = 0.7  # of their cells, that two rows under one running number must share


class Export:
    """A table's cells by what they mean, so that 1.500 in a CSV file equals 1500 in a workbook."""

    def __init__(self, opened: Opened, identifier: str | None = None) -> None:
        self.opened = opened
        self.places = {column.name: j for j, column in enumerate(opened.table.columns)}
        self.identity = Identity(opened.table, opened.profile, self.places.get(identifier or ""))
        self.meanings = {name: _meanings(opened, j) for name, j in self.places.items()}

    def __len__(self) -> int:
        return len(self.opened.table)

    @property
    def identifier(self) -> str | None:
        return None if self.identity.column is None else self.identity.headings[0]

    def text(self, row: int, name: str) -> str:
        return display(self.opened.table.columns[self.places[name]].cell(row)).strip()

    def counts_rows(self, name: str) -> bool:
        return all(self.text(row, name) == str(row + 1) for row in range(len(self)))


def match_rows(old: Export, new: Export) -> dict[int, int]:
    """The new row of each old one: by identifier, and where that is blank, repeated or a mere count, by contents."""
    identifier = old.identifier if old.identifier == new.identifier else None
    by_id = _by_identifier(old, new, identifier) if identifier else {}
    counted = bool(identifier) and old.identity.is_running_number
    pairs = {} if counted else by_id
    shared = [name for name in old.meanings if name in new.meanings and not (counted and name == identifier)]
    # An applicant keeps their identifier, but not their place in a column that merely counts the rows.
    shared = [name for name in shared if name == identifier or not old.counts_rows(name)]
    before, after = _by_contents(old, shared, pairs.keys()), _by_contents(new, shared, pairs.values())
    for contents, rows in before.items():
        if len(rows) == len(after.get(contents, ())):
            pairs |= dict(zip(rows, after[contents], strict=True))
    if counted:  # such numbers are typed afresh when a list is sorted, so the rest of the row has to bear them out
        taken = set(pairs.values())
        pairs |= {
            a: b for a, b in by_id.items() if a not in pairs and b not in taken and _alike(old, a, new, b, shared)
        }
    return pairs


def _by_identifier(old: Export, new: Export, identifier: str) -> dict[int, int]:
    pairs = {}
    for row in range(len(old)):
        if text := old.text(row, identifier):
            found = new.identity.rows_of(text)
            if len(found) == 1 and old.identity.rows_of(new.text(found[0], identifier)) == [row]:
                pairs[row] = found[0]
    return pairs


def _by_contents(export: Export, names: list[str], taken: Iterable[int]) -> dict[Hashable, list[int]]:
    rows = defaultdict(list)
    for row in sorted(set(range(len(export))).difference(taken)):
        rows[tuple(export.meanings[name][row] for name in names)].append(row)
    return dict(rows.items())


def _alike(old: Export, a: int, new: Export, b: int, names: list[str]) -> bool:
    cells = [(old.meanings[name][a], new.meanings[name][b]) for name in names]
    agreeing = [before == after for before, after in cells if "" not in (before, after)]
    same_name = old.identity.cells(a)[1:] == new.identity.cells(b)[1:]
    return same_name and sum(agreeing) > _MOSTLY * len(agreeing)


def _meanings(opened: Opened, j: int) -> Texts:
    """A number, the key of a text, or "" for a blank."""
    cells, column = opened.table.columns[j], opened.profile.columns[j]
    if column.kind.is_numeric:
        meanings = column.values.round(9).astype(object)
        others = np.isnan(column.values)
    else:
        meanings, others = np.empty(len(column.values), object), np.ones(len(column.values), bool)
    rows = np.flatnonzero(others).tolist()
    texts = [display(cells.cell(row)) for row in rows]
    keys = {text: _number_or_key(text) for text in set(texts)}
    meanings[rows] = [keys[text] for text in texts]
    meanings[np.isin(column.states, (State.BLANK, State.NOT_APPLICABLE))] = ""
    return meanings


def _number_or_key(text: str) -> float | str:
    """Long runs of digits stay text, since a number would round them."""
    return float(text) if text.isdecimal() and len(text) < 16 else level_key(text)
