"""What is kept of an earlier year's list: its known and verified values, and nobody's name or identifier."""

from collections.abc import Iterable
from hashlib import blake2b

import msgspec
import numpy as np

from eduamvm_core.base.arrays import Ints
from eduamvm_core.base.errors import UserError
from eduamvm_core.base.matching import identifier_key, is_running_number, name_key
from eduamvm_core.base.messages import msg
from eduamvm_core.base.table import Table
from eduamvm_core.dataset.other_files import OtherFile
from eduamvm_core.profiling.naming import cell_texts, names_of
from eduamvm_core.profiling.profile import ColumnProfile, Level, Profile
from eduamvm_core.settings import Settings

MOST_ROWS = 3000  # of one earlier list: more add little, and each is compared with each of this year's
_DIGEST_BYTES = 6


class FactColumn(msgspec.Struct, frozen=True):
    """One column of an earlier list."""

    name: str
    sensitive: bool
    levels: tuple[Level, ...]  # none in a column of numbers
    values: list[float | None]  # numbers, or places in `levels`

    def __post_init__(self) -> None:
        if self.levels and not set(self.values) <= {None, *range(len(self.levels))}:
            raise ValueError("a value that is no level")


class Facts(msgspec.Struct, frozen=True):
    """The columns of an earlier list that could be learned from."""

    applicants: int  # in the list, of which at most `MOST_ROWS` are kept
    columns: list[FactColumn]
    identifiers: list[int]  # digests, by which someone who applies again is recognised; 0 for none
    names: list[int]
    dropped: tuple[str, ...] = ()  # the headings of columns that are not kept, since this year has no use for them

    def __post_init__(self) -> None:
        if {len(self.names), *(len(column.values) for column in self.columns)} != {len(self.identifiers)}:
            raise ValueError("columns of different lengths")

    @property
    def headings(self) -> list[str]:
        """Those of the columns that are kept, and then of the others."""
        return [*(column.name for column in self.columns), *self.dropped]


def facts_of(table: Table, profile: Profile, settings: Settings) -> Facts:
    """Return the facts of a list. Estimates and suspect cells have no value in a profile, and so none here."""
    unnamed = (column for j, column in enumerate(profile.columns) if j not in profile.naming.columns)
    columns = [c for c in unnamed if _holds_facts(c) and settings.column(c.name).learn is not False]
    applicants = profile.applicants_among(np.arange(len(profile)))
    rows = np.random.default_rng(0).permutation(applicants)[:MOST_ROWS]
    kept = [
        FactColumn(c.name, c.sensitive, c.reading.levels, [None if np.isnan(v) else v for v in c.values[rows].tolist()])
        for c in columns
    ]
    identifiers, names = person_digests(table, profile)
    return Facts(len(applicants), kept, identifiers[rows].tolist(), names[rows].tolist())


def facts_in(file: OtherFile) -> Facts:
    """Return the facts that a round keeps in place of an earlier year's file."""
    try:
        return msgspec.json.decode(file.source.data, type=Facts)
    except msgspec.DecodeError as error:
        raise UserError(msg("What the project keeps of {file} is damaged.", file=file.name)) from error


def person_digests(table: Table, profile: Profile) -> tuple[Ints, Ints]:
    """Return a digest of each row's identifier, and one of its name. A running number identifies nobody."""
    j, nothing = profile.naming.identifier, [""] * len(table)
    identifiers = nothing if j is None else cell_texts(table.columns[j])
    identifiers = nothing if is_running_number(identifiers) else identifiers
    names = (" ".join(sorted(name_key(name))) for name in names_of(table, profile.naming.names))
    return _digests(map(identifier_key, identifiers)), _digests(names)


def _holds_facts(column: ColumnProfile) -> bool:
    return column.could_be_used and not column.derived_from and not np.isnan(column.values).all()


def _digests(keys: Iterable[str]) -> Ints:
    digests = (
        blake2b(key.encode(errors="replace"), digest_size=_DIGEST_BYTES).digest() if key else b"" for key in keys
    )
    return np.array([int.from_bytes(digest) for digest in digests], np.int64)
