"""The further files that a round draws on. Later changes on disk do not reach them."""

from dataclasses import dataclass, field
from enum import StrEnum

from msgspec import structs

from eduamvm_core.base.messages import msg
from eduamvm_core.settings import ReadOptions
from eduamvm_core.settings.choices import Choices
from eduamvm_core.sheets.source import Source


class Winner(StrEnum):
    """Whose value counts where the table and a joined file both have one."""

    UNDECIDED = "undecided"  # ours, and the user is asked
    OURS = "ours"
    SUSPECTS = "suspects"  # theirs, but only for our suspect cells
    THEIRS = "theirs"


WINNERS = {
    Winner.UNDECIDED: msg("Keep this table’s, and ask later"),
    Winner.OURS: msg("Keep this table’s"),
    Winner.SUSPECTS: msg("Take the file’s for suspect cells"),
    Winner.THEIRS: msg("Take the file’s"),
}


class Key(Choices, frozen=True):
    """The headings of the columns that say who is who. Without identifiers, names alone do."""

    ours: str
    theirs: str
    our_names: tuple[str, ...] = ()
    their_names: tuple[str, ...] = ()


class Pair(Choices, frozen=True):
    """A column of the table and one of a joined file that hold the same thing."""

    ours: str
    theirs: str
    wins: Winner = Winner.UNDECIDED

    def with_ours(self, heading: str) -> "Pair":
        """The pair with another column of the table."""
        return Pair(heading, self.theirs, self.wins)


class Further(Choices, frozen=True):
    """A column of a joined file that comes along, and its name in the table."""

    theirs: str
    name: str


class Join(Choices, frozen=True, tag="join"):
    """The file holds more about the same applicants."""

    reading: ReadOptions = ReadOptions()
    key: Key | None = None  # until it has one, the join does nothing
    pairs: tuple[Pair, ...] = ()
    further: tuple[Further, ...] = ()
    presence: str = ""  # the name of a column that says who is in the file, if there is to be one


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

    def with_winner(self, digest: str, theirs: str, wins: str) -> "OtherFile":
        """The file with another winner for one of its columns, if it is the joined file with that digest."""
        if digest != self.digest or not isinstance(self.use, Join):
            return self
        pairs = (Pair(pair.ours, theirs, Winner(wins)) if pair.theirs == theirs else pair for pair in self.use.pairs)
        return OtherFile(self.source, structs.replace(self.use, pairs=tuple(pairs)))
