"""Today's format of project.json. Once it is released, a change here needs a new FORMAT and a step in `migrations`.

An `Array` is written as the name of an .npy part of the zip. JSON has no NaN, so null stands for it.
Columns and rows are counted from 0 in the table, except where a field says otherwise.
"""

from datetime import datetime
from typing import TYPE_CHECKING, Annotated, Any, Literal

import numpy as np
from msgspec import Meta, Struct

FORMAT = 2

Number = Annotated[int, Meta(ge=0, lt=2**31)]
FileName = Annotated[str, Meta(pattern=r"^[^/\x00]{1,255}\Z")]

if TYPE_CHECKING:
    Array = np.ndarray[Any, Any]
else:
    Array = np.ndarray


class Stamp(Struct):
    """All that every format promises to have."""

    format: Annotated[int, Meta(ge=1)]
    program: Annotated[str, Meta(max_length=80)]


class Sentence(Struct, omit_defaults=True):
    """In English with its parameters apart, so that it can be shown in any language."""

    template: str
    params: "dict[str, str | int | float | Sentence | None]" = {}
    plural: str = ""


class Event(Struct):
    when: Annotated[datetime, Meta(tz=True)]
    who: str
    what: Sentence
    details: list[Sentence]


class SheetRows(Struct):
    """Which applicant is in which row of the source."""

    sheet: str | None  # None for the one that the settings lead to
    row_numbers: list[Number]  # as the sheet numbers them
    applicants: list[Number]


class Address(Struct):
    file: str
    sheet: str
    row: Number  # as the sheet numbers it
    column: Annotated[int, Meta(ge=0, lt=2**14)]


class CorrectedCell(Struct, omit_defaults=True):
    applicant: Number
    column: str
    value: float | str | bool | None
    origin: Address | None = None
    is_answer: bool = False


class Ruled(Struct):
    applicant: Number
    kind: Literal["declined", "no-reply", "excluded", "chosen"]
    reason: str
    fund: str


class Closed(Struct):
    when: Annotated[datetime, Meta(tz=True)]
    who: str
    program: Annotated[str, Meta(max_length=80)]
    awards: list[tuple[int, int]]  # each a fund, and a winner as in `Results.row_numbers`


class OtherFile(Struct):
    """A joined file or an earlier year, as its bytes."""

    name: FileName
    data: Array
    audit: Array | None  # that lay beside it
    use: dict[str, Any]
    sha256: str = ""  # tells the file without its bytes being read


class Ranges(Struct, tag="ranges"):
    low: Array
    high: Array
    centre: Array
    scale: Array
    # The errors on known cells, from which plausible values are drawn:
    edges: Array
    quantiles: Array
    marks: Array
    usual_doubt: float
    slopes: Array


class Chances(Struct, tag="chances"):
    levels: Array
    chances: Array
    rank: Array


class EstimatedCells(Struct):
    rows: Array
    values: Array
    doubt: Ranges | Chances
    drivers: Array
    donors: Array
    moved_by: Array


class DeducedCells(Struct):
    rows: Array
    values: Array
    relations: Array


class FilledColumn(Struct):
    method: str
    rule_method: str | None
    why: Sentence
    open_to_test: bool
    evidence: dict[str, float | None]
    estimated: EstimatedCells | None
    deduced: DeducedCells | None


class Bounds(Struct):
    decimals: Annotated[int, Meta(ge=-300, le=300)]
    ends: Array  # (3, 2): seen, within reach, possible
    steps: tuple[float, ...] = ()


class Equation(Struct):
    columns: tuple[int, ...]
    weights: tuple[float, ...]
    constant: float
    exact: bool
    slack: tuple[float, float] = (0.0, 0.0)
    shifts: tuple[float, ...] = ()
    skips_blanks: bool = False
    scope: tuple[tuple[float, float], ...] = ()


class Filled(Struct):
    columns: list[FilledColumn]
    column_order: tuple[int, ...]  # the fields below count columns along this
    bounds: dict[int, Bounds]
    relations: list[Equation]
    precision: Array
    row_order: Array


class Gaps(Struct):
    blanks: int
    share: float
    severity: str
    method: str


class MeasuredColumn(Struct):
    name: str
    category: str
    as_it_is: Gaps
    scenarios: tuple[Gaps, Gaps]


class Comparison(Struct):
    scenario: str
    method: str
    against: str
    p: float | None
    p_adjusted: float | None
    effect: float | None


class Measured(Struct):
    repeats: Annotated[int, Meta(ge=1)]
    methods: Annotated[tuple[str, ...], Meta(min_length=1)]
    masking: str
    most_rows: Annotated[int, Meta(ge=1)]
    rows: int
    columns: Annotated[list[MeasuredColumn], Meta(min_length=1)]
    errors: Array  # (scenario, method, repeat, column, metric)
    yardsticks: Array
    zeros: Array
    left_blank: Array
    tests: list[Comparison]


class Awarded(Struct):
    rank: Array
    chance: Array
    verdict: Array  # 0 in, 1 depends, 2 out, 3 incomplete
    placed: Array
    fund: Array | None = None  # files from before there were funds have none


class Results(Struct):
    """With the shape of the table that they were worked out on."""

    program: Annotated[str, Meta(max_length=80)]  # the version that worked out the fills
    row_numbers: Array
    columns: list[tuple[str, tuple[str, ...]]]  # each name, and the answers that a value of 0, 1, ... stands for
    fills: Filled | None
    evaluation: Measured | None
    awards: Awarded | None


class Manifest(Stamp):
    source_name: FileName
    source_sha256: str
    settings: dict[str, Any]  # as in a settings file, which has a version of its own
    roster: list[SheetRows]
    issued: Number  # no applicant has this number or a higher one
    corrections: list[CorrectedCell]
    left_out: list[Number]
    kept: list[Number]
    history: list[Event]
    results: Results | None
    files: list[OtherFile] = []
    rulings: list[Ruled] = []
    closed: Closed | None = None


def checked(array: Array, kinds: str, *shape: int | None, within: range | None = None) -> Array:
    """Raises ValueError unless it has one of these numpy kinds and this shape, in which None is any length."""
    shaped = all(wanted in (None, length) for wanted, length in zip(shape, array.shape, strict=True))
    if array.dtype.kind not in kinds or not shaped:
        raise ValueError("an array of the wrong kind or shape")
    if within is not None and not ((array >= within.start) & (array < within.stop)).all():
        raise ValueError("an index out of range")
    return array


def or_nan(number: float | None) -> float:
    return np.nan if number is None else number
