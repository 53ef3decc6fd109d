"""The one status of a cell, which the table, the audit, the ranking and the reports all go by."""

from enum import IntEnum


class Status(IntEnum):
    """What a cell's value rests on. Below ESTIMATED it is a fact, and above it there is no value to use.

    Profiling gives what the file alone shows. `imputation.statuses` adds what was verified and filled.
    """

    KNOWN = 0
    VERIFIED = 1  # the user entered it as the true value
    DEDUCED = 2  # it follows exactly from other cells
    ESTIMATED = 3
    NOT_APPLICABLE = 4  # empty for a reason that another cell gives
    BLANK = 5  # empty, a blank marker, or an estimate of an earlier save
    SUSPECT = 6  # a likely code, an impossible value or a stray word
    NIL = 7  # a dash that probably means "none"
    LOCKED = 8  # an error, a formula with no result, or the hidden part of a merged cell
    CALCULATED = 9  # a formula whose stored result took a gap for a value
    LEFT_OUT = 10  # the user has taken its applicant out of the round
    DISPUTED = 11  # another row of the same person gives another value

    @property
    def in_audit(self) -> str:
        """The audit's word for it, which is part of a file format and never translated."""
        return self.name.lower() if Status.VERIFIED <= self <= Status.ESTIMATED else "left blank"
