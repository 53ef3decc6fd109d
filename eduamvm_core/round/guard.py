"""The one guard on every output: without consent, a file replaces only an earlier output of the same kind."""

import re
from codecs import BOM_UTF8
from collections.abc import Callable, Container, Iterable
from contextlib import suppress
from enum import Enum, auto
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple, TypeVar

from eduamvm_core.base.errors import UserError
from eduamvm_core.base.languages import LANGUAGES
from eduamvm_core.base.messages import Message, either, msg, plural
from eduamvm_core.base.progress import Progress
from eduamvm_core.dataset.other_files import EarlierYear
from eduamvm_core.dataset.request_sheet import request_lines
from eduamvm_core.project.storage import SUFFIX, holds_other_work
from eduamvm_core.reports.award_sheets import DECISION_SHEETS, POLICY_SHEET, RANKING_SHEET
from eduamvm_core.reports.completed import HEADINGS as COMPLETED_HEADINGS
from eduamvm_core.reports.pdf.writing import DECISION_MARK
from eduamvm_core.results.round import Round
from eduamvm_core.settings import load_settings
from eduamvm_core.sheets.audit.csv_sidecar import audit_path_beside
from eduamvm_core.sheets.ours import estimates_typed_over, is_audit_csv, is_filled_spreadsheet
from eduamvm_core.sheets.reading import sheet_names
from eduamvm_core.sheets.saving import TEXT_SUFFIXES, check_destination
from eduamvm_core.sheets.source import Source, open_source

T = TypeVar("T")


class Output(Enum):
    """The kinds of file that the program writes."""

    SPREADSHEET = auto()
    AUDIT = auto()
    COMPLETED = auto()
    PROJECT = auto()
    SETTINGS = auto()
    RANKING = auto()
    REQUESTS = auto()
    REPORT = auto()
    DECISION = auto()
    CHART = auto()


ENDINGS = {
    Output.COMPLETED: (".csv",),
    Output.PROJECT: (SUFFIX,),
    Output.RANKING: (".xlsx",),
    Output.REQUESTS: (".xlsx", ".csv"),
    Output.REPORT: (".pdf",),
    Output.DECISION: (".pdf", ".xlsx"),
    Output.CHART: (".png", ".svg", ".pdf"),
}

Destinations = Iterable[tuple[Output, Path | None]]


class WouldLoseWork(UserError):
    """An output would replace a file that holds someone's work. With their consent, it may."""


class Loss(NamedTuple):
    """`WouldLoseWork` as a result, for a front that then asks for consent."""

    message: Message


def unless_work_is_lost(output: Callable[..., T], *arguments: object, progress: Progress) -> T | Loss:
    """Call one of the outputs, and return what it would have lost in place of raising that."""
    try:
        return output(*arguments, progress=progress)
    except WouldLoseWork as error:
        return Loss(error.message)


def check_outputs(now: Round, destinations: Destinations, *, overwrite: bool = False) -> None:
    """Refuse bad names, and unless `overwrite`, whatever would lose work. Call it before any long work, too."""
    outputs = [(kind, path) for kind, path in destinations if path]
    for kind, path in outputs:
        _check_ending(now, kind, path)
    for kind, path in list(outputs):
        if kind is Output.SPREADSHEET and path.suffix.lower() in TEXT_SUFFIXES:
            outputs.append((Output.AUDIT, audit_path_beside(path)))
    kinds: dict[Path, Output] = {}
    for kind, path in outputs:
        if kinds.setdefault(path.resolve(), kind) is not kind:
            raise UserError(msg("Two of the files to be saved are both called {file}.", file=path.name))
    for kind, path in [] if overwrite else outputs:
        if loss := _loss(now, kind, path, kinds.keys()):
            raise WouldLoseWork(loss)


def _check_ending(now: Round, kind: Output, path: Path) -> None:
    if kind is Output.SPREADSHEET:
        check_destination(path, now.table)
    elif kind in ENDINGS and path.suffix.lower() not in ENDINGS[kind]:
        raise UserError(msg("The name {file} has to end in {endings}.", file=path.name, endings=either(ENDINGS[kind])))


def _loss(now: Round, kind: Output, path: Path, written: Container[Path]) -> Message | None:
    try:
        size = path.stat().st_size if path.is_file() else 0
    except OSError:  # writing will fail too, and say why
        return None
    if not size:
        return None
    with suppress(UserError, OSError):  # what cannot be read as the kind is something else
        if _is_earlier_year(now, path, size):
            return msg("That would overwrite {file}, an earlier year that this round learns from.", file=path.name)
        if any(_is_source(file.source, path) for file in now.corrections.files):
            return msg("That would overwrite {file}, a file that this round takes values from.", file=path.name)
        if _is_source(now.source, path):
            return msg("That would overwrite {file}, the spreadsheet that this round is read from.", file=path.name)
        if kind is Output.PROJECT:
            other = msg("That would overwrite {file}, a project with other work in it.", file=path.name)
            return other if holds_other_work(path, now) else None
        if kind is Output.REQUESTS:
            return _typed_answers(path)
        if _IS_KIND[kind](path):
            if kind is Output.AUDIT:
                return _anothers_audit(path, written)
            return _typed_over(path) if kind is Output.SPREADSHEET else None
    return msg("That would overwrite {file}, which is another kind of file than the one being saved.", file=path.name)


def _is_source(source: Source, path: Path) -> bool:
    """A project's source that does not lie beside it may be anywhere, and is known by its bytes."""
    if source.path.exists() and path.samefile(source.path):
        return True

    def holds_it(file: Path) -> bool:
        return file.is_file() and file.stat().st_size == len(source.data) and file.read_bytes() == source.data

    return holds_it(path) and not holds_it(source.path)


def _is_earlier_year(now: Round, path: Path, size: int) -> bool:
    """It is known by where it lay, and by its bytes wherever it lies now."""
    return any(
        (file.source.path.exists() and path.samefile(file.source.path))
        or (size == file.use.size and sha256(path.read_bytes()).hexdigest() == file.use.sha256)
        for file in now.corrections.files
        if isinstance(file.use, EarlierYear)
    )


def _typed_answers(path: Path) -> Message | None:
    count = sum(line.answer is not None for line in request_lines(path))
    typed = plural(
        "That would overwrite {file}, a request sheet with {count:,} answer typed in.",
        "That would overwrite {file}, a request sheet with {count:,} answers typed in.",
        count,
        file=path.name,
    )
    return typed if count else None


def _typed_over(path: Path) -> Message | None:
    count = estimates_typed_over(path)
    typed = plural(
        "That would overwrite {file}, in which someone has typed over {count:,} estimate.",
        "That would overwrite {file}, in which someone has typed over {count:,} estimates.",
        count,
        file=path.name,
    )
    return typed if count else None


def _anothers_audit(path: Path, written: Container[Path]) -> Message | None:
    """An audit may be all that tells the estimates of the file beside it from facts."""
    for ending in TEXT_SUFFIXES:
        owner = Path(path.parent, Path(path.stem).stem + ending)
        if audit_path_beside(owner) == path and owner.resolve() not in written and is_filled_spreadsheet(owner):
            return msg("That would overwrite {file}, the audit of {owner}.", file=path.name, owner=owner.name)
    return None


def _is_completed_tables(path: Path) -> bool:
    start = ",".join(COMPLETED_HEADINGS).encode()
    with path.open("rb") as file:
        return file.read(len(BOM_UTF8 + start)).removeprefix(BOM_UTF8).startswith(start)


def _made_by(pattern: bytes) -> Callable[[Path], bool]:
    return lambda path: bool(re.search(pattern, path.read_bytes()))


def _has_sheets(path: Path, *names: Message) -> bool:
    sheets = sheet_names(open_source(path))
    return any(sheets == tuple(name.in_language(own) for name in names) for own in LANGUAGES.values())


_is_our_pdf, _is_decision_pdf = _made_by(rb"/Creator \(EDU-AMVM"), _made_by(rf"/Subject \({DECISION_MARK}\)".encode())


def _is_decision(path: Path) -> bool:
    return _is_decision_pdf(path) if path.suffix.lower() == ".pdf" else _has_sheets(path, *DECISION_SHEETS)


_IS_KIND: dict[Output, Callable[[Path], bool]] = {
    Output.SPREADSHEET: is_filled_spreadsheet,
    Output.AUDIT: is_audit_csv,
    Output.COMPLETED: _is_completed_tables,
    Output.SETTINGS: lambda path: bool(load_settings(path)),
    Output.RANKING: lambda path: _has_sheets(path, RANKING_SHEET, POLICY_SHEET),
    Output.REPORT: lambda path: _is_our_pdf(path) and not _is_decision_pdf(path),
    Output.DECISION: _is_decision,
    Output.CHART: _made_by(rb"Matplotlib v"),
}
