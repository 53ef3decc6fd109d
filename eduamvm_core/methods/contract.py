"""What every method promises. tests/core/test_methods.py holds each one in the registry to it."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

from eduamvm_core.base.arrays import Floats, Ints
from eduamvm_core.base.messages import Message
from eduamvm_core.methods.training import SAMPLE_ROWS, Memo, Training

FEWEST_KNOWN = 5  # only the mean and the median work with fewer known cells, or with no other column


@dataclass(frozen=True, eq=False)
class Estimates:
    """A method's answers for some rows, and what they rest on."""

    values: Floats  # (rows, 1) of standardised numbers, or (rows, levels) of probabilities
    influence: Floats | None = None  # (rows, columns): how much each known cell counted; None if none did
    donors: Ints | None = None  # (rows, a few): training rows whose values were used, nearest first, or -1


class Query(Memo):
    """Rows to estimate, shaped like `Training.values`, with the target column blank."""

    def __init__(self, values: Floats) -> None:
        super().__init__()
        self.values = values


class Method(ABC):
    """Estimates one column from the others. Scaling, rounding and bounds are the engine's job.

    Make one with `training.once(TheMethod, target)`, so that methods which build on each other share the work.
    """

    id: ClassVar[str]
    label: ClassVar[Message]
    about: ClassVar[Message]  # what it does, in a sentence for someone who knows no statistics
    most_rows: ClassVar[int | None] = SAMPLE_ROWS  # of a longer table, it learns from a sample

    def __init__(self, training: Training, target: int) -> None:
        self.training, self.target = training, target

    @abstractmethod
    def estimate(self, query: Query) -> Estimates:
        """Estimate the target for each row of the query, from that row alone."""

    @cached_property
    def held_out(self) -> Floats:
        """What it would answer for the known cells of `training.trial(target)` if it had not seen them.

        Hiding the cell is enough for a method with few parameters; any other must do more.
        """
        return self.estimate(Query(self.training.without(self.target, self.training.trial(self.target)))).values
