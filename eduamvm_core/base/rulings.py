"""What the office or the committee has decided about one applicant, whatever their rank."""

from enum import StrEnum
from typing import NamedTuple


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
