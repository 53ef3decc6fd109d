"""The further files that a round draws on. Later changes on disk do not reach them."""

from dataclasses import dataclass, field

from eduamvm_core.settings import ReadOptions
from eduamvm_core.settings.choices import Choices
from eduamvm_core.sheets.source import Source


class Join(Choices, frozen=True, tag="join"):
    """The file holds more about the same applicants."""

    reading: ReadOptions = ReadOptions()


class EarlierYear(Choices, frozen=True, tag="earlier-year"):
    """The file holds other applicants, who are learned from but neither filled nor ranked.

    Its source holds only the file's `Facts`, which name nobody.
    """

    sha256: str = ""  # of the file itself, by which the guard knows it
    size: int = 0


Use = Join | EarlierYear


@dataclass(frozen=True)
class OtherFile:
    """A file, and what it is used for. Two are equal if their bytes and their use are."""

    source: Source = field(compare=False)
    use: Use
    digest: str = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "digest", self.source.sha256)

    @property
    def name(self) -> str:
        """The file's name, without its folder."""
        return self.source.path.name
