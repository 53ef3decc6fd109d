"""What a report is made of, before it has a size or pages."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from matplotlib.figure import Figure

from eduamvm_core.reports.result_table import ResultTable
from eduamvm_core.settings.papers import Signatory


class Role(Enum):
    """The part that a text plays on the page, which decides its style."""

    TITLE = auto()
    HEADING = auto()
    SUBHEADING = auto()
    CENTRED_TITLE = auto()
    CENTRED = auto()
    LEAD = auto()  # a conclusion
    BULLET = auto()
    NOTE = auto()


@dataclass(frozen=True)
class Text:
    """A paragraph with a role."""

    words: object
    role: Role


@dataclass(frozen=True)
class Facts:
    """A list of labels, each with its value."""

    pairs: dict[str, str]


@dataclass(frozen=True)
class Letterhead:
    """An office's name and address, over a rule."""

    lines: Sequence[str]


@dataclass(frozen=True)
class AwardTable(ResultTable):
    """A numbered list of applicants, whose figures are the score and any amount."""

    amount: float | None = None
    currency: str = ""


@dataclass(frozen=True)
class Signatures:
    """Where and when a paper is signed, and room for each signature."""

    when: str
    people: Sequence[Signatory]

    def pairs(self) -> list[tuple[Signatory | None, Signatory | None]]:
        """Return the people two abreast. One who is left over signs on the right."""
        people: list[Signatory | None] = [*self.people]
        if len(people) % 2:
            people.insert(-1, None)
        return list(zip(people[::2], people[1::2], strict=True))

    @staticmethod
    def lines(person: Signatory | None) -> tuple[str, str, str]:
        """Return the line above a signature, and the two below it."""
        return (person.role, person.name or f"({'.' * 40})", person.staff_number) if person else ("", "", "")


Block = str | Text | Facts | Letterhead | Signatures | ResultTable | Figure
