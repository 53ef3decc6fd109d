"""An award round: the applicants, what the user decided, and what follows from the two."""

from dataclasses import dataclass
from datetime import datetime

from eduamvm_core import __version__
from eduamvm_core.base.arrays import Bools, Floats, Ints
from eduamvm_core.base.messages import Message
from eduamvm_core.base.rulings import Ruling
from eduamvm_core.base.table import Table
from eduamvm_core.dataset.corrections import Corrections, rows_of
from eduamvm_core.dataset.dataset import Dataset
from eduamvm_core.evaluation.result import Evaluation
from eduamvm_core.imputation.fills import Fills
from eduamvm_core.imputation.plan import Plan
from eduamvm_core.imputation.statuses import column_statuses
from eduamvm_core.profiling.profile import Profile
from eduamvm_core.results.history import Entry
from eduamvm_core.selection.rules import plan_by_rules
from eduamvm_core.settings import Settings
from eduamvm_core.sheets.source import Source


@dataclass(frozen=True, eq=False)
class AwardOutcome:
    """The part of a ranking that is stored, for an auditor to compare. Each array has an entry for each row."""

    rank: Ints
    chance: Floats
    verdict: Ints
    placed: Bools
    fund: Ints  # the first from which each gets an award, counted from 0; 0 too without one


@dataclass(frozen=True)
class Closing:
    """Who closed a round and when, and the list that it was closed with."""

    when: datetime
    who: str
    program: str  # the version that ranked
    awards: frozenset[tuple[int, int]]  # each a fund, counted from 0, and a winner as in `Table.row_numbers`


@dataclass(frozen=True, eq=False)
class Round:
    """All the work on one list of applicants. Only the functions in `eduamvm_core.round` make a new one.

    Each result follows from the dataset and the settings, or is None. A part that a change leaves valid stays the same
    object, so `is` tells whether something that was made from it still holds.
    """

    dataset: Dataset
    settings: Settings
    history: tuple[Entry, ...] = ()
    first_fills: Fills | None = None  # of the blanks before any was answered
    fills: Fills | None = None  # those that are left, as the answers have taught them
    evaluation: Evaluation | None = None
    outcome: AwardOutcome | None = None
    program: str = __version__  # the version that worked out the fills
    caveat: Message | None = None  # why a project's stored results were left out
    outcome_caveat: Message | None = None  # why ranking again may not give a project's stored outcome
    closed: Closing | None = None

    @property
    def source(self) -> Source:
        return self.dataset.source

    @property
    def table(self) -> Table:
        return self.dataset.table

    @property
    def profile(self) -> Profile:
        return self.dataset.profile

    @property
    def corrections(self) -> Corrections:
        return self.dataset.corrections

    @property
    def rulings(self) -> dict[int, Ruling]:
        """What has been decided about particular applicants, by their row."""
        rulings = self.corrections.rulings
        return {row: rulings[applicant] for applicant, row in rows_of(rulings, self.dataset.applicants).items()}

    @property
    def filled(self) -> Fills:
        """The fills of a round that is known to have them."""
        if self.fills is None:
            raise ValueError("the round has not been filled")
        return self.fills

    @property
    def plan(self) -> Plan:
        """Each column's method: the one that was used, or else the one that the rules give."""
        return self.fills.plan if self.fills else plan_by_rules(self.profile, self.settings)

    def statuses(self, j: int, rows: slice = slice(None)) -> Ints:
        """The `Status` of a column's cells."""
        return column_statuses(self.table, self.profile, self.fills, j, rows)
