"""Why a known cell is not trusted, and what it probably means."""

import math
from dataclasses import dataclass
from enum import Enum, auto

from eduamvm_core.base.messages import Message, msg


class Fault(Enum):
    """What looks wrong with a cell."""

    CODE = auto()
    NO_MARK = auto()
    LOST_DECIMAL = auto()
    UNITS = auto()
    PERIOD = auto()
    YEAR = auto()
    IMPOSSIBLE = auto()
    FAR = auto()
    UNLIKELY = auto()
    WORD = auto()
    STRAY = auto()
    RANGE = auto()

    @property
    def described(self) -> Message:
        """The fault in a few words, as in "3 cells hold a year that cannot be right"."""
        return _DESCRIBED[self]


_DESCRIBED = {
    Fault.CODE: msg("what looks like a code for “unknown”"),
    Fault.NO_MARK: msg("a 0 that may mean “no mark yet”"),
    Fault.LOST_DECIMAL: msg("a number that seems to have lost its decimal mark"),
    Fault.UNITS: msg("a number that seems to be in other units"),
    Fault.PERIOD: msg("an amount that seems to be for another period, such as a year instead of a month"),
    Fault.YEAR: msg("a year that cannot be right"),
    Fault.IMPOSSIBLE: msg("a value outside the column’s possible values"),
    Fault.FAR: msg("a value far from all the others"),
    Fault.UNLIKELY: msg("a value that the applicant’s other cells make very unlikely"),
    Fault.WORD: msg("something that cannot be used as a number"),
    Fault.STRAY: msg("an answer unlike the others"),
    Fault.RANGE: msg("a range instead of one value"),
}


@dataclass(frozen=True)
class Suspect:
    """What is known of a cell that is left as typed and not learned from. Numbers are in the column's units."""

    fault: Fault
    proposed: float = math.nan  # the likely reading, if there is one
    bounds: tuple[float, float] = (-math.inf, math.inf)  # what the cell itself says of its value, as "1-2 jt" does
    contradicted_by: int | None = None  # the column that makes it unlikely

    @property
    def reason(self) -> Message:
        """Why the cell is flagged, in whole sentences."""
        return msg("This cell holds {fault}. It is left as typed and not learned from.", fault=self.fault.described)
