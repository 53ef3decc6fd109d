"""What the office puts on its papers, and which of an applicant's columns its exports carry."""

from typing import Annotated, Literal

import msgspec

from eduamvm_core.base.messages import msg
from eduamvm_core.settings.choices import Choices

PaperSize = Literal["a4", "letter"]
Form = Literal["minutes", "attachment"]
SIZES = {"a4": msg("A4"), "letter": msg("Letter")}
FORMS = {"minutes": msg("The committee’s minutes"), "attachment": msg("The attachment to a decree")}


class Signatory(Choices, frozen=True):
    """One signature block."""

    role: str = ""
    name: str = ""
    staff_number: str = ""  # printed as typed, such as "NIP 1970…"


class Papers(Choices, frozen=True):
    """No result depends on these. A number or date that is left empty prints as a line to write on."""

    size: PaperSize = "a4"
    form: Form = "minutes"
    heading: tuple[str, ...] = ()  # the office's name and address, a line each
    subject: str = ""  # the scholarship and its year
    number: str = ""
    town: str = ""
    date: str = ""  # as typed
    currency: str = ""  # printed before each amount, such as Rp or $
    signatories: tuple[Signatory, ...] = ()
    reserves: Annotated[int, msgspec.Meta(ge=0)] = 10  # listed for each fund
    carried: tuple[str, ...] = ()  # columns beside the identifier and the name
    blind: bool = False  # only the identifier, whatever `carried` says

    def dated_as(self, other: "Papers") -> "Papers":
        """Return these with another's number and date, which belong to one decision and to no later one."""
        return msgspec.structs.replace(self, number=other.number, date=other.date)
