"""A source, read, corrected and profiled: all that is known of the applicants before anything is estimated."""

from dataclasses import dataclass, replace
from functools import cached_property

from eduamvm_core.base.arrays import Ints
from eduamvm_core.base.errors import UserError
from eduamvm_core.base.messages import Message, msg
from eduamvm_core.base.progress import SILENT, Progress
from eduamvm_core.base.status import Status
from eduamvm_core.base.table import ADDED, Mark, Origin, Table
from eduamvm_core.dataset.answered import answered_profile, misfits
from eduamvm_core.dataset.corrections import CellKey, Correction, Corrections, corrected, under_headings_of
from eduamvm_core.dataset.derived import with_derived, with_derived_cells, with_workbook_formulas
from eduamvm_core.dataset.earlier_rows import with_earlier_rows
from eduamvm_core.dataset.identity import Identity
from eduamvm_core.dataset.joining.joined import (
    Joined,
    link_files,
    with_further_columns,
    with_pairs,
    with_presence_settings,
    with_true_values,
)
from eduamvm_core.dataset.joining.questions import with_join_questions
from eduamvm_core.dataset.roster import Roster
from eduamvm_core.profiling.profile import Profile
from eduamvm_core.profiling.profiler import profile_table
from eduamvm_core.profiling.rows.as_above import copied_down
from eduamvm_core.profiling.typed import typed_cell
from eduamvm_core.settings import Kind, Settings
from eduamvm_core.sheets.reading import read_table
from eduamvm_core.sheets.source import Source


@dataclass(frozen=True, eq=False)
class Dataset:
    """The applicants' cells. Rows and columns are the table's, from 0."""

    source: Source
    as_read: Table
    roster: Roster
    corrections: Corrections
    table: Table  # with the corrections
    profile: Profile  # of that table
    unanswered: Profile  # as if no blank had been answered, which is what estimates are learned from
    misfits: frozenset[CellKey]  # answers that change how the table is read, and so are in `unanswered` too
    # Set where the profiles are not what the settings give, but what a project's stored fills need. It says how.
    read_as_stored: Message | None = None
    joins: tuple[Joined, ...] = ()

    @cached_property
    def applicants(self) -> Ints:
        """Each row's number in the roster."""
        return self.roster.applicants_in(self.table)

    @property
    def identity(self) -> Identity:
        """How the table's applicants are named."""
        return Identity(self.table, self.profile)

    def key(self, row: int, j: int) -> CellKey:
        """The name of a cell that stays true when the table is read again."""
        return CellKey(int(self.applicants[row]), self.table.columns[j].name)

    def origin(self, row: int, j: int) -> Origin | None:
        """Where a cell's value was read from; None if it was entered in the window or worked out."""
        column = self.table.columns[j]
        if column.marks[row] & Mark.VERIFIED.value or self.table.lacks(row, j):
            return column.origins.get(row)
        if column.position == ADDED:
            return next(filter(None, (joined.origin(row, column.name) for joined in self.joins)), None)
        part = self.table.part_of(row)
        return Origin(self.source.path.name, *self.table.place(row), (part.columns[j] if part else column).position)

    def is_formula(self, row: int, j: int) -> bool:
        """Whether the file calculates a cell."""
        return bool(self.table.columns[j].marks[row] & Mark.FORMULA.value)

    def why_locked(self, row: int, j: int) -> Message | None:
        """Why a cell may not be corrected, or None if it may."""
        column, marks = self.profile.columns[j], self.table.columns[j].marks[row]
        if column.derived_from:
            return msg("{column} is worked out from other columns. Give the cells of those.", column=column.name)
        if self.table.layout and column.name == self.table.layout.sheet_column:
            return msg("This is the name of the applicant’s sheet. To change it, move their row in Excel.")
        if self.is_formula(row, j):
            return msg(
                "{column} is a formula here, and is never replaced. Give the cells that it is calculated from.",
                column=column.name,
            )
        # Identifiers are locked because answers and newer exports are matched by them.
        if (marks & Mark.COVERED.value and not self.table.lacks(row, j)) or column.kind in (Kind.IDENTIFIER, Kind.DATE):
            return msg("Identifiers, dates and merged cells are changed in Excel, not here.")
        return None

    def correction(self, row: int, j: int, typed: str | float | None, origin: Origin | None = None) -> Correction:
        """Check what the user gave for a cell against its column, and return it as a correction. None blanks it."""
        if why := self.why_locked(row, j):
            raise UserError(why)
        if typed is None:  # with the origin of a joined value, so that the join does not put it back
            return Correction(None, origin or self.table.columns[j].origins.get(row))
        earlier = self.corrections.cells.get(self.key(row, j))
        is_answer = (
            earlier.is_answer
            if earlier
            else self.unanswered.columns[j].states[row] in (Status.BLANK, Status.NOT_APPLICABLE)
        )
        return Correction(typed_cell(self.profile.columns[j], typed), origin, is_answer)


def read_dataset(
    source: Source,
    settings: Settings,
    roster: Roster | None = None,
    corrections: Corrections | None = None,
    progress: Progress = SILENT,
) -> Dataset:
    """Find the table in a source, correct it and profile it."""
    table = read_table(source, settings.reading, progress.part(0, 0.6))
    roster = (roster or Roster()).including(table)
    corrections = under_headings_of(table, roster.applicants_in(table), corrections or Corrections())
    return profiled(source, table, roster, corrections, settings, progress.part(0.6, 1))


def profiled(
    source: Source, as_read: Table, roster: Roster, corrections: Corrections, settings: Settings, progress: Progress
) -> Dataset:
    """Correct and profile a table that has been read."""
    applicants = roster.applicants_in(as_read)
    said = corrections.without_answers()
    joins = link_files(corrected(as_read, applicants, said), corrections.files, progress.cancel_only(0))
    whole, settings = with_further_columns(as_read, joins), with_presence_settings(settings, joins)
    plain = copied_down(corrected(whole, applicants, said), settings)
    unanswered = _profile(plain, settings, progress)
    joins = with_pairs(joins, plain, unanswered)
    laid = with_true_values(corrections, joins, applicants)
    table = copied_down(corrected(whole, applicants, laid), settings)
    odd = misfits(unanswered, table, applicants, laid)
    if (learned := laid.without_answers(but=odd)) != said:
        plain = copied_down(corrected(whole, applicants, learned), settings)
        unanswered = _profile(plain, settings, progress.cancel_only())
    unanswered = with_derived(with_join_questions(unanswered, table, joins), plain, settings)
    unanswered = with_earlier_rows(unanswered, table, corrections)
    profile = answered_profile(unanswered, table, settings)
    table = with_derived_cells(table, profile)
    return Dataset(source, as_read, roster, corrections, table, profile, unanswered, odd, joins=joins)


def with_answers(dataset: Dataset, corrections: Corrections, settings: Settings) -> Dataset | None:
    """The dataset under corrections that differ only in answers to blanks; None if it has to be profiled again."""
    old, odd = dataset.corrections, dataset.misfits
    if corrections.without_answers(but=odd) != old.without_answers(but=odd):
        return None
    if dataset.joins and old.cells.keys() - corrections.cells.keys():  # a joined value may come to light
        return None
    laid = with_true_values(corrections, dataset.joins, dataset.applicants)
    table = copied_down(
        corrected(with_further_columns(dataset.as_read, dataset.joins), dataset.applicants, laid), settings
    )
    new = replace(corrections, cells={key: own for key, own in corrections.cells.items() if old.cells.get(key) != own})
    if new.cells and (odd or misfits(dataset.unanswered, table, dataset.applicants, new)):
        return None
    profile = answered_profile(dataset.unanswered, table, settings)
    return replace(dataset, corrections=corrections, table=with_derived_cells(table, profile), profile=profile)


def _profile(table: Table, settings: Settings, progress: Progress) -> Profile:
    progress = progress.forwards_only()
    return with_workbook_formulas(table, settings, lambda cells: profile_table(cells, settings, progress))
