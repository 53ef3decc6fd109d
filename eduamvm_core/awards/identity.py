"""How applicants are named on lists, and found again when a list comes back."""

from collections import defaultdict
from functools import cached_property

from eduamvm_core.messages import tr
from eduamvm_core.profiling.headings import Hint, hints
from eduamvm_core.profiling.profile import Profile
from eduamvm_core.settings import Kind
from eduamvm_core.sheets.grid import display
from eduamvm_core.table import Table


class Identity:
    """By the best identifier that the table has, and by the sheet's row if it has none."""

    def __init__(self, table: Table, profile: Profile, column: int | None = None) -> None:
        self._table = table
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
        return [row for row in exact if self.cells(row)[0] == identifier.strip()] or exact

    @cached_property
    def _rows(self) -> dict[str, list[int]]:
        rows = defaultdict(list)
        for row in range(len(self._table) if self.column is not None else 0):
            rows[_key(self.cells(row)[0])].append(row)
        return dict(rows)

    def _text(self, j: int, row: int) -> str:
        return display(self._table.columns[j].cell(row)).strip()

    def _merit(self, j: int) -> tuple[bool, bool, int]:
        """A running number comes last: it is typed afresh when the list is sorted or added to."""
        texts = [self._text(j, row) for row in range(min(len(self._table), 2000))]
        running = set(texts) <= {str(number) for number in range(len(self._table) + 1)}
        return len(set(texts) - {""}) > 0.9 * len(texts), not running, -j


def _key(identifier: str) -> str:
    return identifier.strip().casefold().lstrip("0")
