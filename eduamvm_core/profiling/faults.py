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


_REASONS = {
    Fault.CODE: msg("This looks like a code for “unknown”."),
    Fault.NO_MARK: msg("This 0 is far below all other marks, so it may mean “no mark yet”."),
    Fault.LOST_DECIMAL: msg("This seems to have lost its decimal mark."),
    Fault.UNITS: msg("This seems to be in other units than the rest of its column."),
    Fault.PERIOD: msg("This seems to be for another length of time than the rest of its column."),
    Fault.YEAR: msg("This is not a year like the rest of its column."),
    Fault.IMPOSSIBLE: msg("This is outside the possible values of its column."),
    Fault.FAR: msg("This is far from all other values of its column."),
    Fault.UNLIKELY: msg("The applicant's other cells make this very unlikely."),
    Fault.WORD: msg("This is not a number like the rest of its column."),
    Fault.STRAY: msg("This is not like the other answers in its column."),
    Fault.RANGE: msg("This gives a range, not one value."),
}


@dataclass(frozen=True)
class Suspect:
    """What is known of a cell that is left as typed and not learned from. Numbers are in the column's units."""

    fault: Fault
    proposed: float = math.nan  # the likely reading, if there is one
    bounds: tuple[float, float] = (-math.inf, math.inf)  # what the cell itself says of its value, as "1-2 jt" does

    @property
    def reason(self) -> Message:
        """Why the cell is flagged, in whole sentences."""
        return msg("{fault} It is left as typed and not learned from.", fault=_REASONS[self.fault])
