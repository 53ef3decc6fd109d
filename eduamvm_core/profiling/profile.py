"""What profiling finds. Plain values, cheap to import and to pass between processes."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, auto

import numpy as np

from eduamvm_core.base.arrays import Bools, Floats, Ints
from eduamvm_core.base.formula import Formula
from eduamvm_core.base.messages import Message, msg, spoken
from eduamvm_core.base.numerals import NumberStyle
from eduamvm_core.base.status import Status
from eduamvm_core.base.table import Cell
from eduamvm_core.profiling.faults import Fault, Suspect
from eduamvm_core.profiling.questions import Question
from eduamvm_core.profiling.tally import Quantity
from eduamvm_core.settings import Category, Kind, Meaning, Severity

_TAKEN_OUT = msg("You left this row out, so it is neither filled nor learned from.")


@dataclass(frozen=True)
class Level:
    """One of the answers that a column holds."""

    label: str
    cell: Cell  # its commonest spelling, which a fill copies
    keys: tuple[str | float, ...]  # every spelling, as `levels.level_key` reduces it
    ticks: tuple[str, ...] = ()  # where a cell can hold several answers ("KIP, PKH"), the label of each in this one


@dataclass(frozen=True)
class Reading:
    """How the cells of a column turn into values, and back. A level's value is its index."""

    kind: Kind
    markers: frozenset[str] = frozenset()  # keys of the texts that mean blank
    meanings: Mapping[str, Meaning] = field(default_factory=dict, hash=False)  # as in `ColumnSettings`
    dashes: str = "blank"  # or "nil", which is 0, or "ask", which leaves them alone
    levels: tuple[Level, ...] = ()
    merge_spellings: bool = True
    style: NumberStyle = field(default_factory=NumberStyle)
    decimal: str | None = None  # the mark that decides texts such as 1.500
    text_scale: float = 1.0  # 0.01 where "85%" is typed among cells that store 0.85
    stored: bool = False  # whether the file stores these numbers as numbers
    decimals: int = 0  # the precision: 2 for hundredths, -3 for whole thousands
    shown_decimals: int | None = None  # of calculated numbers, which have more than anyone wants to read
    quantity: Quantity = Quantity.OTHER
    zeros: frozenset[str] = frozenset()  # keys of the words that are 0, such as "no income"
    odd: Mapping[float, Suspect] = field(default_factory=dict, hash=False)  # the numbers that look wrong
    usual: tuple[float, float] = (-np.inf, np.inf)  # a number beyond is suspect, though it may be true
    possible: tuple[float, float] = (-np.inf, np.inf)  # the column's scale: no true value is beyond
    suspects_are_blank: bool = False
    suspects_are_known: bool = False  # then `possible` binds only the fills

    @property
    def codes(self) -> tuple[float, ...]:
        """The numbers that seem to stand for "unknown", such as 999."""
        return tuple(number for number, suspect in self.odd.items() if suspect.fault is Fault.CODE)

    def cell(self, value: float) -> Cell:
        """Returns the value as its neighbours in the file are written."""
        if self.levels:
            return self.levels[int(value)].cell
        return value if self.stored else self.style.spell(value / self.text_scale)

    def show(self, value: float) -> str:
        """Returns the value for reading in a sentence."""
        value = value if self.shown_decimals is None else round(value, self.shown_decimals)
        return self.levels[int(value)].label if self.levels else self._readable(value).spell(value / self.text_scale)

    def show_amount(self, amount: float, digits: int = 2) -> str:
        """Returns a typical error or a difference, to a few significant digits."""
        style = self._readable(amount)
        rounded = float(f"{amount / self.text_scale:.{digits}g}")
        return NumberStyle(style.decimal, style.grouping, style.prefix, style.suffix, 0, style.scale).spell(rounded)

    @property
    def typed_decimal(self) -> str | None:
        """The mark that decides what the user types, which has to be the one that `show` writes."""
        return spoken().decimal if self._in_users_marks else self.decimal

    @property
    def _in_users_marks(self) -> bool:
        """Stored numbers have no marks of their own, unless a rupiah format has given them some."""
        return self.stored and self.style.decimal == "." != spoken().decimal

    def _readable(self, value: float) -> NumberStyle:
        style = self.style
        grouping = style.grouping or ("" if abs(value) < 10_000 else "." if style.decimal == "," else ",")
        decimal = style.decimal
        if self._in_users_marks:
            decimal, grouping = spoken().decimal, grouping and spoken().grouping
        places = min(max(self.decimals, 0), 2) if self.text_scale == style.scale == 1 else style.places
        return NumberStyle(decimal, grouping, style.prefix, style.suffix, places, style.scale)


@dataclass(frozen=True)
class AppliesUnless:
    """A column applies only to some applicants: not where the column `by` holds one of `values`."""

    by: int
    values: tuple[float, ...]
    certain: bool = True  # or else only likely, and the user is asked


class Cause(Enum):
    """Why the blanks of a column are not estimated."""

    CHOSEN = auto()  # the user said to leave them
    SHARED_OUT = auto()  # each applicant has only some of several like columns
    SECTION = auto()  # the same applicants left several columns blank
    NOT_DONE = auto()  # some applicants lack many of several like columns
    MAYBE_NONE = auto()  # a blank may mean none
    MUCH_BLANK = auto()  # many lack it, and it is no amount that could be 0
    GROUP = auto()  # who left it blank follows another column
    CODE = auto()  # its numbers may be codes
    ANSWER = auto()  # its answers have no order


@dataclass(frozen=True)
class Wait:
    """Why a column's blanks stay, until the user says otherwise. Its known cells are as good as any."""

    cause: Cause
    why: Message
    columns: tuple[int, ...] = ()  # those that share the cause, or the one that the blanks follow
    shared_out: bool = False  # the user has agreed that each applicant has only some of several like columns


@dataclass(frozen=True)
class Note:
    """Something that was decided about a column, with the settings that would overrule it."""

    text: Message
    remedies: tuple[tuple[Message, Mapping[str, object]], ...] = ()  # a button's label, and column settings


@dataclass(frozen=True, eq=False)
class ColumnProfile:
    """A column as it was read, and what was decided about it."""

    name: str
    reading: Reading
    values: Floats  # NaN wherever the state is not KNOWN, and throughout dates, identifiers and text
    states: Ints
    category: Category
    category_is_guess: bool  # no word of the heading spoke for it
    sensitive: bool
    set_aside: Message | None  # why the column is neither filled nor learned from
    severity: Severity = Severity.NONE
    applies_unless: AppliesUnless | None = None
    waits: Wait | None = None
    may_teach: bool = True  # see `learned_from`
    idle: bool = False  # knowing it says nothing about an applicant
    notes: tuple[Note, ...] = ()
    suspects: Mapping[int, Suspect] = field(default_factory=dict)  # by row, for each cell whose state is SUSPECT
    short_name: str | None = None
    cut_heading: str | None = None  # of a long one, unlike any other column's
    meant: Ints = field(default_factory=lambda: np.empty(0, int))  # the rows whose value the user's `meanings` give
    answered: tuple[int, ...] = ()  # the rows that were blank until a verified answer came
    derived_from: tuple[int, ...] = ()  # the columns that it is worked out from, if it is
    is_panel: bool = False  # those are then its reviewers'
    formula: Formula | None = None  # how. A column of the workbook's own formulas has one, and is not derived
    without_place: int = 0  # how many applicants' sheets lack the column, so that they were never asked
    _counts: list[int] = field(init=False, repr=False)

    def __post_init__(self) -> None:
        counts = [int(np.count_nonzero(self.states == state.value)) for state in Status]
        object.__setattr__(self, "_counts", counts)  # now, so that the window is sent them and need not count

    @property
    def kind(self) -> Kind:
        return self.reading.kind

    @property
    def learned_from(self) -> bool:
        """Whether it helps to estimate other columns."""
        return self.may_teach and not self.set_aside

    @property
    def estimated(self) -> bool:
        """Whether its blanks are estimated, where they apply."""
        return not self.set_aside and not self.waits

    @property
    def label(self) -> str:
        """What the user knows it by: the short name that they gave it, or its heading, cut if it is long."""
        return self.short_name or self.cut_heading or self.name

    @property
    def could_be_used(self) -> bool:
        """Whether it is, or with the user's leave would be, estimated and learned from."""
        return not self.set_aside or (self.sensitive and (self.kind.is_numeric or self.kind.has_levels))

    def count(self, state: Status) -> int:
        """Returns how many of its cells are in a state."""
        return self._counts[state]

    @property
    def applicants(self) -> int:
        """How many rows there are, less those that are left out."""
        return len(self.states) - self.count(Status.LEFT_OUT)

    @property
    def asked(self) -> int:
        """How many applicants have a cell in it."""
        return self.applicants - self.without_place

    @property
    def missing(self) -> int:
        return self.count(Status.BLANK) + self.count(Status.NOT_APPLICABLE)

    @property
    def share_missing(self) -> float:
        """Among the applicants to whom the column applies."""
        return self.count(Status.BLANK) / max(self.asked - self.count(Status.NOT_APPLICABLE), 1)

    @property
    def blank(self) -> Bools:
        blank: Bools = (self.states == Status.BLANK) | (self.states == Status.NOT_APPLICABLE)
        return blank


@dataclass(frozen=True)
class Naming:
    """The columns that say who an applicant is."""

    identifier: int | None = None
    names: tuple[int, ...] = ()

    @property
    def columns(self) -> tuple[int, ...]:
        """The identifier, if there is one, and then the names."""
        return self.names if self.identifier is None else (self.identifier, *self.names)


@dataclass(frozen=True, eq=False)
class EarlierRows:
    """An earlier year's facts under this year's columns. They are learned from, and never filled, ranked or named."""

    file: str
    applicants: int  # in that file
    returning: int  # its rows that were dropped, since they may be this year's people
    headings: Mapping[int, str]  # by this year's column: its heading in that file
    unused: tuple[str, ...]  # that file's other headings
    values: Floats  # (rows, headings): numbers in that file's units, or this year's levels


@dataclass(frozen=True, eq=False)
class Profile:
    """A table as it was read, with the questions that it raises."""

    columns: tuple[ColumnProfile, ...]
    naming: Naming = field(default_factory=Naming)
    questions: tuple[Question, ...] = ()  # the most consequential first
    person: Ints = field(default_factory=lambda: np.empty(0, int))  # for each row, the first row of the same person
    held_back: Mapping[int, Message] = field(default_factory=dict)  # why each is left out until the user answers
    earlier: tuple[EarlierRows, ...] = ()

    def __post_init__(self) -> None:
        if self.columns and not len(self.person):
            object.__setattr__(self, "person", np.arange(len(self), dtype=np.int32))

    def __len__(self) -> int:
        return len(self.columns[0].states)

    def of_rows(self, rows: Ints) -> "Profile":
        """Returns the columns for some rows, each taken as a person of its own."""
        return Profile(
            tuple(replace(c, values=c.values[rows], states=c.states[rows], suspects={}) for c in self.columns)
        )

    def applicants_among(self, rows: Ints) -> Ints:
        """Return those of the rows that are not left out, in the same order."""
        return np.asarray(rows[self.columns[0].states[rows] != Status.LEFT_OUT])

    def why_left_out(self, row: int) -> Message:
        """Say why a row whose cells are `LEFT_OUT` is so."""
        return self.held_back.get(row, _TAKEN_OUT)

    @property
    def usable(self) -> list[int]:
        """The columns that hold numbers or answers, and are not set aside."""
        return [j for j, column in enumerate(self.columns) if not column.set_aside]

    @property
    def has_something_to_go_on(self) -> Bools:
        """For each row, whether it has a known cell that is learned from and says something about the applicant."""
        known = np.zeros(len(self), bool)
        for column in self.columns:
            if column.learned_from and not column.idle:
                known |= column.states == Status.KNOWN
        return known

    @property
    def missing(self) -> int:
        return sum(column.missing for column in self.columns if not column.derived_from)
