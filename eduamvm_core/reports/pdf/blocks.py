"""What a report is made of, before it has a size or pages."""

from dataclasses import dataclass
from enum import Enum, auto

from matplotlib.figure import Figure

from eduamvm_core.reports.result_table import ResultTable


class Role(Enum):
    TITLE = auto()
    HEADING = auto()
    LEAD = auto()  # a conclusion
    BULLET = auto()
    NOTE = auto()


@dataclass(frozen=True)
class Text:
    words: object
    role: Role


@dataclass(frozen=True)
class Facts:
    """Labels, and what they stand for."""

    pairs: dict[str, str]


Block = str | Text | Facts | ResultTable | Figure
