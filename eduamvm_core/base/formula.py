"""A formula that has been checked against a table: a list of steps on numbers, each of which uses earlier ones."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from eduamvm_core.base.arrays import Floats


class Step(NamedTuple):
    """One operation. TRUE is 1, a date is Excel's count of days, a text has a code, and NaN is "no value"."""

    operation: str  # "fixed", "cell", or a key of `calculation.operations.OPERATIONS`
    arguments: tuple[int, ...] = ()  # earlier steps
    fixed: Floats | None = None  # a number for all rows or one for each. For a cell: what each answer stands for
    column: int = -1  # of a cell
    span: tuple[float, float] | None = None  # of what an answer that is not known can stand for


@dataclass(frozen=True, eq=False)
class Formula:
    """How a column follows from others. Calculated columns that it names are written out in it."""

    text: str  # for showing
    steps: tuple[Step, ...]  # the last is the result
    choices: Floats | None = None  # ascending, if only these can come out. They are then the column's levels
    own_values: Mapping[int, Floats] = field(default_factory=dict)  # of dates and texts, which a profile lacks

    @property
    def inputs(self) -> tuple[int, ...]:
        """The columns whose values it reads."""
        return tuple(sorted({step.column for step in self.steps if step.operation == "cell"}))

    @property
    def by_row(self) -> list[Floats]:
        """The facts in it that differ between rows, such as who answered a question."""
        return [s.fixed for s in self.steps if s.operation == "fixed" and s.fixed is not None and s.fixed.ndim]

    @property
    def numbers(self) -> list[float]:
        """The numbers that are written in it."""
        return [float(step.fixed) for step in self.steps if step.fixed is not None and not step.fixed.ndim]
