"""How applicants are named on lists, and found again when a list comes back."""

import re
from collections import defaultdict
from functools import cached_property

from eduamvm_core.base.messages import msg, tr
from eduamvm_core.base.progress import SILENT, Progress
from eduamvm_core.base.table import Table
from eduamvm_core.profiling.headings import Hint, hints
from eduamvm_core.profiling.profile import Profile
from eduamvm_core.settings import Kind
from eduamvm_core.sheets.grid import display

_COUNTING = re.compile("0|[1-9][0-9]{0,9}")


class Identity:
    """By the best identifier that the table has, and by the sheet's row if it has none."""

    def __init__(self, table: Table, profile: Profile, column: int | None = None, progress: Progress = SILENT) -> None:
        """`progress` hears of the first search, which reads every identifier."""
        self._table, self._progress = table, progress
        identifiers = [j for j, column in enumerate(profile.columns) if column.kind is Kind.IDENTIFIER]
        self.column = max(identifiers, key=self._merit, default=None) if column is None else column
        named = [j for j, c in enumerate(profile.columns) if Hint.NAME in hints(c.name) and not c.kind.is_numeric]
        self._name = next((j for j in named if j != self.column and profile.columns[j].set_aside), None)

    @property
    def headings(self) -> list[str]:
        return [self._table.columns[j].name for j in (self.column, self._name) if j is not None]

    @property
    def is_running_number(self) -> bool:
        return self.column is not None and not self._merit(self.column)[1]

    def cells(self, row: int) -> list[str]:
        return [self._text(j, row) for j in (self.column, self._name) if j is not None]

    def label(self, row: int) -> str:
        return " · ".join(filter(None, self.cells(row))) or tr("Row {row}", row=self._table.row_numbers[row])

    def rows_of(self, identifier: str) -> list[int]:
        """Excel drops the leading zeros of a number that is typed or read from CSV, so those may be lacking."""
        exact = self._rows.get(_key(identifier), [])
        return [row for row in exact if self.is_at(row, identifier)] or exact

    def is_at(self, row: int, identifier: str) -> bool:
        return self.cells(row)[0] == identifier.strip()

    @cached_property
    def _rows(self) -> dict[str, list[int]]:
        rows = defaultdict(list)
        if self.column is not None:
            for row in self._progress.over(range(len(self._table)), msg("Reading the answers")):
                rows[_key(self._text(self.column, row))].append(row)
        return dict(rows)

    def _text(self, j: int, row: int) -> str:
        return display(self._table.columns[j].cell(row)).strip()

    def _merit(self, j: int) -> tuple[bool, bool, int]:
        """A running number comes last: it is typed afresh when the list is sorted or added to."""
        texts = [self._text(j, row) for row in range(min(len(self._table), 2000))]
        running = all(_COUNTING.fullmatch(text) and int(text) <= len(self._table) for text in texts)
        return len(set(texts) - {""}) > 0.9 * len(texts), not running, -j


def _key(identifier: str) -> str:
    return identifier.strip().casefold().lstrip("0")
