"""Which of an applicant's cells leave the program on a list: some more than the name, or not even that."""

from eduamvm_core.base.table import Mark, Table
from eduamvm_core.dataset.identity import Identity
from eduamvm_core.profiling.naming import is_anonymous
from eduamvm_core.profiling.profile import Profile
from eduamvm_core.settings.papers import Papers
from eduamvm_core.sheets.grid import display


class Shown(Identity):
    """Names applicants as the settings for papers ask. A carried column that the table lacks is passed over."""

    def __init__(self, table: Table, profile: Profile, papers: Papers) -> None:
        super().__init__(table, profile)
        self.blind, identifier = papers.blind, profile.naming.identifier
        if papers.blind:
            self._shown = [identifier] if identifier is not None and is_anonymous(table.columns[identifier]) else []
        else:
            places = {column.name: j for j, column in enumerate(table.columns)}
            carried = [places[name] for name in papers.carried if name in places]
            self._shown = list(dict.fromkeys([*profile.naming.columns, *carried]))
        self.labels = [profile.columns[j].label for j in self._shown]

    @property
    def headings(self) -> list[str]:
        return [self._table.columns[j].name for j in self._shown]

    def cells(self, row: int) -> list[str]:
        """An estimate in a reopened file is left out, since here it would pass as a fact."""
        columns = (self._table.columns[j] for j in self._shown)
        return ["" if own.marks[row] & Mark.ESTIMATE.value else display(own.cell(row)).strip() for own in columns]
