"""Compare two exports of one list: who is who, and what their cells mean."""

from collections import Counter
from functools import lru_cache
from math import prod

import numpy as np

from eduamvm_core.base.arrays import Texts
from eduamvm_core.base.matching import Listing, match, one_to_one, were_dealt_afresh
from eduamvm_core.base.messages import msg
from eduamvm_core.base.progress import Progress, chunks
from eduamvm_core.base.table import Cell
from eduamvm_core.dataset.dataset import Dataset
from eduamvm_core.profiling.levels import level_key
from eduamvm_core.profiling.naming import cell_texts, counts_rows, names_of
from eduamvm_core.settings import Kind
from eduamvm_core.sheets.grid import display

COMPARING = msg("Comparing the two files")
_MOSTLY = 0.7  # of their cells, that two rows must share to be one person without an identifier that says so
_HARDLY = 0.5  # sharing fewer than this, namesakes are two people
_COINCIDENCE = 0.05  # how many other rows may be expected to share those cells by chance
_LONGEST_NUMBER = 15  # digits that a float holds exactly


class Export:
    """A table's cells by what they mean, so that 1.500 in a CSV file equals 1500 in a workbook."""

    def __init__(self, dataset: Dataset, progress: Progress) -> None:
        self.dataset, self.identity = dataset, dataset.identity
        self.places = {column.name: j for j, column in enumerate(dataset.table.columns)}
        self._meanings: dict[str, Texts] = {}
        self._progress = progress

    def __len__(self) -> int:
        return len(self.dataset.table)

    def meanings(self, name: str) -> Texts:
        """Return what each cell of a column means: a number, the key of a text, or "" for a blank."""
        if name not in self._meanings:
            self._meanings[name] = _meanings(self.dataset, self.places[name], self._progress)
        return self._meanings[name]

    def text(self, row: int, name: str) -> str:
        """A cell as it is written."""
        return display(self.dataset.table.columns[self.places[name]].cell(row)).strip()

    def texts(self, name: str | None) -> list[str]:
        """Return a column's cells as they are written, or "" for each row if `name` is None."""
        return cell_texts(self.dataset.table.columns[self.places[name]]) if name else [""] * len(self)

    def counts_rows(self, name: str) -> bool:
        """Whether a column is a running number."""
        j = self.places[name]
        return self.dataset.profile.columns[j].kind is Kind.IDENTIFIER and counts_rows(self.dataset.table.columns[j])


def shared_identifier(old: Export, new: Export) -> str | None:
    """The heading of the older export's identifier, if the newer one has that column too."""
    j = old.dataset.profile.naming.identifier
    name = None if j is None else old.dataset.table.columns[j].name
    return name if name in new.places else None


def compared_columns(old: Export, new: Export) -> list[str]:
    """Return the headings that both exports have, but for running numbers, in which nobody keeps a place."""
    return sorted(name for name in old.places if name in new.places and not old.counts_rows(name))


def match_rows(old: Export, new: Export, progress: Progress) -> dict[int, int]:
    """The new row of each old one that surely has one."""
    identifier, columns = shared_identifier(old, new), compared_columns(old, new)
    naming = [old.dataset.table.columns[j].name for j in old.dataset.profile.naming.names]
    naming = [name for name in naming if name in new.places]
    others = [name for name in columns if name != identifier]
    sought, among = (
        Listing(
            export.texts(identifier),
            names_of(export.dataset.table, [export.places[name] for name in naming]),
            _contents(export, others, progress),
        )
        for export in (old, new)
    )
    if identifier in columns and were_dealt_afresh(sought, among):
        columns = others
        sought, among = (own._replace(identifiers=[""] * len(own.names)) for own in (sought, among))
    elif identifier in columns:
        sought, among = (
            own._replace(contents=list(map(hash, zip(export.meanings(identifier).tolist(), own.contents, strict=True))))
            for own, export in ((sought, old), (among, new))
        )
    tally = lru_cache(None)(lambda name: Counter(new.meanings(name).tolist()))

    def evidence(a: int, b: int) -> bool | None:
        cells = [(name, old.meanings(name)[a], new.meanings(name)[b]) for name in columns]
        known = [(name, before == after, after) for name, before, after in cells if "" not in (before, after)]
        shares = [tally(name)[cell] / len(new) for name, agrees, cell in known if agrees]
        if len(shares) < _HARDLY * len(known):
            return False
        return True if len(shares) > _MOSTLY * len(known) and len(new) * prod(shares) < _COINCIDENCE else None

    return one_to_one(match(sought, among, evidence, progress), sought, among)


def _contents(export: Export, columns: list[str], progress: Progress) -> list[int | None]:
    """A hash of each row, since a million tuples would take a gigabyte."""
    contents: list[int | None] = [] if columns else [None] * len(export)
    for some in chunks(len(export), len(columns), progress, COMPARING):
        contents += map(hash, map(repr, zip(*(export.meanings(name)[some].tolist() for name in columns), strict=True)))
    return contents


def _meanings(dataset: Dataset, j: int, progress: Progress) -> Texts:
    cells, column = dataset.table.columns[j], dataset.profile.columns[j]
    numbers = column.values.round(9) + 0.0 if column.kind.is_numeric else np.full(len(column.values), np.nan)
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
    return float(text) if text.isdecimal() and len(text) <= _LONGEST_NUMBER else level_key(text)
