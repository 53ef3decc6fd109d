"""What a report is made of, before it has a size or pages."""

from dataclasses import dataclass
from enum import Enum, auto

from matplotlib.figure import Figure

from eduamvm_core.reports.result_table import ResultTable


class Role(Enum):
    """The part that a text plays on the page, which decides its style."""

    TITLE = auto()
    HEADING = auto()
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


Block = str | Text | Facts | ResultTable | Figure
