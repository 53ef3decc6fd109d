"""What the office or the committee has decided about one applicant, whatever their rank."""

from enum import StrEnum
from typing import NamedTuple

from eduamvm_core.base.messages import Message, msg


class RulingKind(StrEnum):
    """Projects store these values."""

    DECLINED = "declined"
    NO_REPLY = "no-reply"
    EXCLUDED = "excluded"
    CHOSEN = "chosen"  # the committee gives them an award


class Ruling(NamedTuple):
    """A decision with its reason. Only a choice names a fund, and only where there are several."""

    kind: RulingKind
    reason: str = ""
    fund: str = ""

    @property
    def words(self) -> Message:
        """The decision as a sentence, with its fund and its reason."""
        what = RULING_WORDS[self.kind]
        if self.fund:
            what = msg("{decision} ({fund})", decision=what, fund=self.fund)
        return msg("{decision}. Reason: {reason}", decision=what, reason=self.reason) if self.reason else what


RULING_WORDS = {
    RulingKind.DECLINED: msg("Declined"),
    RulingKind.NO_REPLY: msg("Did not reply"),
    RulingKind.EXCLUDED: msg("Excluded"),
    RulingKind.CHOSEN: msg("Committee’s choice"),
}
