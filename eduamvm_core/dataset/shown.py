"""How an applicant's cells are written, and which of them leave the program on a list."""

from math import isfinite, isnan

from eduamvm_core.base.table import ADDED, Column, Mark, Table
from eduamvm_core.dataset.identity import Identity
from eduamvm_core.profiling.naming import is_anonymous, is_personal
from eduamvm_core.profiling.profile import ColumnProfile, Profile
from eduamvm_core.settings.papers import Papers
from eduamvm_core.sheets.shown import as_shown


def known_text(cells: Column, column: ColumnProfile, row: int) -> str:
    """Return a cell as the file shows it, with its date format, currency or leading zeros.

    An estimate in a reopened file is left out, since it would pass as a fact. So is a formula's stored result,
    which may have taken a blank for 0.
    """
    cell = None if column.formula or cells.marks[row] & Mark.ESTIMATE.value else cells.cell(row)
    if cell is None:  # it still has a value if it is calculated, or if the user has said what a blank means
        return "" if isnan(value := float(column.values[row])) else column.reading.show(value)
    if isinstance(cell, float) and column.kind.is_numeric and isfinite(cell) and not _is_bare(cells, row):
        return column.reading.show(cell)
    return " ".join(as_shown(cells, row).split())


def _is_bare(cells: Column, row: int) -> bool:
    """Whether the file shows a whole number as nothing but its digits."""
    in_file = cells.position != ADDED and not cells.marks[row] & Mark.VERIFIED.value
    return in_file and set(cells.number_format) <= {"0"} and float(cells.numbers[row]).is_integer()


class Shown(Identity):
    """Names applicants as the settings for papers ask. A carried column that the table lacks is passed over.

    A `public` list gives a personal identifier only if it is carried. `naming` counts the columns that say who it is.
    """

    def __init__(self, table: Table, profile: Profile, papers: Papers, *, public: bool = False) -> None:
        super().__init__(table, profile)
        self.papers, self._columns, identifier = papers, profile.columns, profile.naming.identifier
        places = {column.name: j for j, column in enumerate(table.columns)}
        naming, carried = list(profile.naming.columns), [places[name] for name in papers.carried if name in places]
        if papers.blind:
            naming, carried = [j for j in naming if j == identifier and is_anonymous(table.columns[j])], []
        elif public:
            naming = [j for j in naming if j != identifier or not is_personal(table.columns[j])]
        self.naming, self._shown = len(naming), list(dict.fromkeys([*naming, *carried]))
        self.labels = [profile.columns[j].label for j in self._shown]

    @property
    def headings(self) -> list[str]:
        return [self._table.columns[j].name for j in self._shown]

    def cells(self, row: int) -> list[str]:
        return [known_text(self._table.columns[j], self._columns[j], row) for j in self._shown]
