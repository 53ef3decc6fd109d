"""Take in an earlier year's spreadsheet or project, to learn from."""

from collections.abc import Iterable
from dataclasses import replace
from hashlib import sha256
from pathlib import Path

import msgspec

from eduamvm_core.base.errors import UserError
from eduamvm_core.base.messages import msg, sentences
from eduamvm_core.base.progress import SILENT, Progress
from eduamvm_core.dataset.corrections import Corrections
from eduamvm_core.dataset.earlier_facts import facts_of
from eduamvm_core.dataset.earlier_rows import earlier_rows, needed_facts
from eduamvm_core.dataset.other_files import EarlierYear, OtherFile
from eduamvm_core.results.round import Round
from eduamvm_core.round.actions import open_round, revise
from eduamvm_core.settings import ColumnSettings, ReadOptions, Settings
from eduamvm_core.sheets.source import Source, open_source

LEARN = msg("Learn from an earlier year")


def earlier_file(now: Round, path: Path, progress: Progress = SILENT) -> OtherFile:
    """Read the facts of an earlier list. One that shares no column with this year's is refused."""
    data = open_source(path).data
    try:
        earlier = open_round(path, _how_to_read(now.settings), progress)
    except UserError as error:  # whose message may not say which of the two files it is about
        raise UserError(sentences([msg("{file} cannot be learned from.", file=path.name), error.message])) from error
    facts = needed_facts(facts_of(earlier.table, earlier.profile, earlier.settings), now.dataset.unanswered)
    file = OtherFile(Source(path, msgspec.json.encode(facts)), EarlierYear(sha256(data).hexdigest(), len(data)))
    if not earlier_rows(file, now.table, now.dataset.unanswered).headings:
        raise UserError(msg("{file} has none of the columns that are learned from in this list.", file=path.name))
    return file


def with_earlier_file(corrections: Corrections, file: OtherFile) -> Corrections:
    """Return the corrections with an earlier year, which takes the place of the same file as it was given before."""
    if file in corrections.files:
        return corrections
    others = (own for own in corrections.files if not _is_same_year(own, file))
    return replace(corrections, files=(*others, file))


def learn_from(before: Round, paths: Iterable[Path], progress: Progress = SILENT) -> Round:
    """Return the round that also learns from these files."""
    corrections = before.corrections
    for path in paths:
        corrections = with_earlier_file(corrections, earlier_file(before, path, progress))
    return revise(before, LEARN, corrections=corrections, progress=progress)


def _is_same_year(one: OtherFile, other: OtherFile) -> bool:
    same_file = one.use == other.use or one.source.path.resolve() == other.source.path.resolve()
    return isinstance(one.use, EarlierYear) and (same_file or one.digest == other.digest)


def _how_to_read(settings: Settings) -> Settings:
    """What a word or a column is carries over to an earlier spreadsheet. Bounds and what blanks mean may not."""
    columns = {
        name: ColumnSettings(kind=own.kind, meanings={typed: meant for typed, meant in own.meanings.items() if typed})
        for name, own in settings.columns.items()
    }
    return Settings(reading=ReadOptions(all_sheets=settings.reading.all_sheets), columns=columns)
