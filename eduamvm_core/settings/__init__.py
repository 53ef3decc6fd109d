"""Everything the user can decide. An unset value leaves the decision to the program."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec.structs import replace

from eduamvm_core.base.errors import UserError
from eduamvm_core.base.messages import msg
from eduamvm_core.settings.choices import Choices
from eduamvm_core.settings.migrations import VERSION, migrated
from eduamvm_core.settings.papers import Papers
from eduamvm_core.settings.policy import Policy

LEAVE_BLANK = "leave-blank"  # stands wherever a method's id can

Share = Annotated[float, msgspec.Meta(ge=0, le=1)]
DecimalMark = Literal[".", ","]
Meaning = float | str | None  # of something typed: a number, another answer, or blank


class Kind(StrEnum):
    """What a column holds."""

    NUMBER = "number"
    INTEGER = "integer"
    CATEGORY = "category"
    ORDERED = "ordered"
    DATE = "date"
    IDENTIFIER = "identifier"
    TEXT = "text"
    EMPTY = "empty"

    @property
    def is_numeric(self) -> bool:
        """Whether its values are amounts."""
        return self in (Kind.NUMBER, Kind.INTEGER)

    @property
    def has_levels(self) -> bool:
        """Whether its values come from a fixed set of answers."""
        return self in (Kind.CATEGORY, Kind.ORDERED)


class Severity(StrEnum):
    """How large a column's share of blanks is, by the cut-offs in `Rules`."""

    NONE = "none"
    LOW = "low"
    MEDIUM = "medium"
    HIGH = "high"


class Category(StrEnum):
    """The subject of a column, which picks its row of the rule table."""

    ACADEMIC = "academic"
    SOCIO_ECONOMIC = "socio-economic"


class Strategy(StrEnum):
    """How each column's method is chosen: by testing on known cells, or by the published rules."""

    TESTED = "tested"
    PUBLISHED = "published"


class ReadOptions(Choices, frozen=True):
    """Where a file's table lies and how it is written. Whatever is unset is detected."""

    sheet: str | None = None
    all_sheets: bool = False  # with every other sheet that has its headings, as one table
    header_row: Annotated[int, msgspec.Meta(ge=1)] | None = None  # the first row of headings
    header_depth: Annotated[int, msgspec.Meta(ge=0, le=5)] | None = None
    cell_range: str | None = None  # the data below the headings, such as A6:G245
    encoding: str | None = None
    separator: str | None = None
    decimal: DecimalMark | None = None
    # Of the rows that were left out of the table in doubt, as in `Table.row_numbers`:
    rows_taken: tuple[int, ...] = ()  # those that are applicants
    rows_passed: tuple[int, ...] = ()  # and those that are not


class MethodBySeverity(Choices, frozen=True):
    """One row of the rule table: a method's id for each severity."""

    low: str
    medium: str
    high: str


class Rules(Choices, frozen=True):
    """Table 1 of the EDU-AMVM paper. The cut-offs are reconstructed: they fit all ten labels in its Tables 2-4."""

    low_below: Share = 0.10
    high_above: Share = 0.20
    academic: MethodBySeverity = MethodBySeverity("knn", "kmeans", "kmeans")
    socio_economic: MethodBySeverity = MethodBySeverity("knn", "kmeans", "mice")

    def __post_init__(self) -> None:
        if self.low_below > self.high_above:
            raise UserError(msg("The cut-off for low severity cannot be above the one for high severity."))

    def severity(self, share_missing: float) -> Severity:
        """Return the severity of a column with this share of blanks."""
        if share_missing == 0:
            return Severity.NONE
        if share_missing < self.low_below:
            return Severity.LOW
        return Severity.HIGH if share_missing > self.high_above else Severity.MEDIUM

    def method(self, category: Category, severity: Severity) -> str:
        """Return the id of the method that the rules give.

        A column without blanks has the method for few, in case new rows bring some.
        """
        row = self.academic if category is Category.ACADEMIC else self.socio_economic
        return {Severity.MEDIUM: row.medium, Severity.HIGH: row.high}.get(severity, row.low)


class ColumnSettings(Choices, frozen=True, omit_defaults=True):
    """What the user has decided about one column."""

    method: str | None = None
    short_name: str | None = None  # shown in place of a long heading
    category: Category | None = None
    kind: Kind | None = None
    sensitive: bool | None = None
    decimal: DecimalMark | None = None
    order: tuple[str, ...] | None = None  # an ordered column's levels, lowest first
    levels: tuple[str, ...] = ()  # answers that the column can hold, though nobody may have given them
    meanings: dict[str, Meaning] = msgspec.field(default_factory=dict)  # by what is typed; "" stands for blanks
    merge_spellings: bool = True
    blank_markers: tuple[str, ...] | None = None
    dashes: Literal["blank", "nil"] | None = None
    suspects: Literal["flag", "blank", "accept"] = "flag"
    left_as_typed: tuple[str, ...] = ()  # suspect values that the user has seen, and is not asked about again
    blanks: Literal["estimate", "estimate-if-applies", "leave"] | None = None  # "estimate" also learns from the column
    learn: bool | None = None  # whether it may help to estimate other columns
    always_applies: bool = False
    use_relations: bool = True
    as_above: bool | None = None  # whether an empty cell repeats the one above it
    lower: float | None = None
    upper: float | None = None

    def __post_init__(self) -> None:
        if self.lower is not None and self.upper is not None and self.lower > self.upper:
            raise UserError(msg("A column's lowest value cannot be above its highest."))


class Panel(Choices, frozen=True):
    """One score from the columns of several reviewers."""

    name: str
    columns: tuple[str, ...]


class Calculation(Choices, frozen=True):
    """A column that a formula gives."""

    name: str
    formula: str  # in Excel's syntax, with headings in brackets


class GivenAnswer(Choices, frozen=True):
    """How a question about particular applicants was answered, so that it can be offered for the next file."""

    topic: str
    columns: tuple[str, ...]
    answer: str  # its label in English


class Settings(Choices, frozen=True):
    """All that the user has decided, apart from corrections to particular applicants."""

    version: Annotated[int, msgspec.Meta(ge=VERSION, le=VERSION)] = VERSION
    strategy: Strategy = Strategy.TESTED
    method: str | None = None  # for every column that has none of its own
    use_sensitive: bool = False
    estimate_all: bool = False  # every column that waits for an answer is estimated and learned from
    blanks_are_gaps: bool = False  # the caller vouches for every blank, so only the surest objections count
    fill_empty_rows: bool = False
    seed: Annotated[int, msgspec.Meta(ge=0, lt=2**32)] = 42
    naming: tuple[str, ...] = ()  # the columns that say who an applicant is
    keep_hidden_rows: bool = False  # without asking
    keep_repeated_rows: bool = False  # without asking
    ignore_other_sheets: bool = False  # without asking
    rules: Rules = Rules()
    reading: ReadOptions = ReadOptions()
    columns: dict[str, ColumnSettings] = msgspec.field(default_factory=dict)
    panels: tuple[Panel, ...] = ()
    calculations: tuple[Calculation, ...] = ()
    answers: tuple[GivenAnswer, ...] = ()
    policy: Policy = Policy()
    papers: Papers = Papers()

    def column(self, name: str) -> ColumnSettings:
        """Return the settings of the column with this heading, or the usual ones."""
        return self.columns.get(name, ColumnSettings())

    def with_column(self, name: str, **changes: object) -> "Settings":
        """Return these settings with some fields of one column changed."""
        columns = self.columns | {name: replace(self.column(name), **changes)}
        return replace(self, columns={name: own for name, own in columns.items() if own != ColumnSettings()})

    def with_panel(self, panel: Panel) -> "Settings":
        """Return these settings with a panel, in place of any of the same name."""
        return replace(self, panels=(*(other for other in self.panels if other.name != panel.name), panel))

    def with_calculation(self, new: Calculation) -> "Settings":
        """Return these settings with a calculated column, in place of any of the same name."""
        by_name = {own.name: own for own in (*self.calculations, new)}
        return replace(self, calculations=tuple(by_name.values()))

    def to_json(self) -> bytes:
        """Return the contents of a settings file."""
        return msgspec.json.format(msgspec.json.encode(self))


def load_settings(path: Path, over: Settings | None = None) -> Settings:
    """Read a settings file of any released version. The fields that it leaves out are those of `over`, or the usual."""
    try:
        stated = migrated(msgspec.json.decode(path.read_text("utf-8-sig"), type=dict[str, Any]))
        return msgspec.convert(msgspec.to_builtins(over or Settings()) | stated, Settings)
    except (OSError, UnicodeError, UserError, msgspec.DecodeError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise UserError(msg("The settings in {file} cannot be used: {cause}", file=path.name, cause=cause)) from error
