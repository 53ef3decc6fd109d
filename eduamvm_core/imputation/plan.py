"""Which method fills each column, and why."""

from dataclasses import dataclass

from eduamvm_core.base.messages import Message
from eduamvm_core.settings import LEAVE_BLANK


@dataclass(frozen=True)
class MethodChoice:
    """The method for one column, and why."""

    method: str  # a method's id, or LEAVE_BLANK
    rule_method: str | None  # what the rule table says; None for a column that is never filled
    why: Message
    open_to_test: bool = False  # whether "Best tested" may still replace the method
    # Each tested method's id and error on known cells: root mean square in the column's units, or the share wrong.
    evidence: tuple[tuple[str, float], ...] = ()

    @property
    def fills(self) -> bool:
        return self.method != LEAVE_BLANK


Plan = tuple[MethodChoice, ...]  # one for each column of the table
