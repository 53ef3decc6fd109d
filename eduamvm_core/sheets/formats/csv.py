"""CSV and TSV: reading the cells, and putting edits into the original text."""

import codecs
import csv
import io
import re
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Mapping
from itertools import chain, filterfalse, islice
from typing import BinaryIO

import chardet
import numpy as np

from eduamvm_core.base.errors import UserError
from eduamvm_core.base.messages import msg
from eduamvm_core.base.numerals import is_numeral
from eduamvm_core.base.progress import BATCH, READING, SAVING, SILENT, Progress
from eduamvm_core.base.table import Cell
from eduamvm_core.sheets import limits
from eduamvm_core.sheets.edits import CellEdits, MarksEdits
from eduamvm_core.sheets.exports import guarded, quoted, unguarded
from eduamvm_core.sheets.grid import Batch, Grid, GridBuilder, display
from eduamvm_core.sheets.source import Source

ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
SEPARATORS = "\t;|,"  # on a tie, the one least likely to be part of a value wins
_BOM = "\ufeff"
_SAMPLE_BYTES = 2**17
_DECLARATION = re.compile(r'"?sep=(.)"?[,;\t]*(?:\r\n?|\n)', re.IGNORECASE)
_UNSPLIT = re.compile(r"[\t;|\"]|,(?! )")
_ANY_SEPARATOR = re.compile(rf'[{SEPARATORS}"\r\n]')


class DelimitedBook:
    """A CSV or TSV file, as a book of one sheet."""

    format = "csv"
    sheets: tuple[str, ...] = ("",)
    hidden: frozenset[str] = frozenset()

    def __init__(self, source: Source, encoding: str | None, separator: str | None, *, lenient: bool = False) -> None:
        """A lenient book shows what it can of text that it would otherwise refuse."""
        self._source, self._lenient = source, lenient
        self.encoding = encoding or _detect_encoding(source)
        self._codec = _exact_codec(self.encoding, source.data)
        sample = source.data[:_SAMPLE_BYTES].decode(self._codec, "replace")
        body = sample.lstrip(_BOM)
        declared = _DECLARATION.match(body)
        body = body[declared.end() :] if declared else body
        self._preamble = sample[: len(sample) - len(body)]  # Excel shows neither a BOM nor a sep= line
        self.separator = _checked(separator) if separator else _checked(declared[1]) if declared else _guess(body)
        self._spaced = _is_spaced(body, self.separator)
        apart, indent = re.escape(self.separator), " *" if self._spaced else ""
        self._field = re.compile(rf'((?:{indent}"[^"]*(?:""[^"]*)*")?[^{apart}]*){apart}')
        self._needs_quotes = re.compile(rf'[{apart}"\r\n]')

    def grid(self, sheet: str = "", progress: Progress = SILENT, first_rows: int | None = None) -> Grid:
        builder = GridBuilder()
        done = 0
        for records in _batches(islice(self.records(progress), first_rows)):
            lengths = np.fromiter(map(len, records), int, len(records))
            limits.check_width(int(lengths.max(initial=0)))
            codes = builder.codes(chain.from_iterable(records))
            rows = np.repeat(np.arange(len(records)), lengths)
            columns = np.arange(len(codes)) - (lengths.cumsum() - lengths)[rows]
            plain = np.zeros(len(codes), np.uint8)
            builder.add(Batch(rows + done, columns, np.full(len(codes), np.nan), codes, plain, plain))
            done += len(records)
            limits.check_size(rows=done - 1)
        return builder.finish(progress=progress)

    def records(self, progress: Progress = SILENT) -> Iterator[list[str]]:
        """The fields of each row."""
        # One more empty line comes out as a record of its own, unless an open quotation swallows it.
        reader = self._reader(chain(self._lines(progress), ["\n"]))
        row, record = 0, list[str]()
        try:
            for row, record in enumerate(reader, 1):  # noqa: B007 - the last row is wanted after the loop
                yield record
        except csv.Error:
            row, record = row + 1, ["longer than any cell"]
        if record and not self._lenient:
            raise UserError(
                msg(
                    'Row {row} of {file} has a quotation mark (") that is never closed, or text too long for a cell.',
                    row=row,
                    file=self._source.path.name,
                )
            )

    @property
    def is_unicode(self) -> bool:
        """Whether any character can be added. Excel would misread one in a file that was plain ASCII till then."""
        return self._codec.startswith("utf") and not self._source.data.isascii()

    def write(self, file: BinaryIO, edits: CellEdits, progress: Progress) -> None:
        """Write the same bytes, but for the edited cells and the fields that new marks add."""
        marks = edits.marks
        taken: list[str] = []

        def lines() -> Iterator[str]:
            for line in self._lines(progress, saving=True):
                taken.append(line)
                yield line

        file.write(self._preamble.encode(self._codec))
        for row, fields in enumerate(self._reader(lines())):
            record = "".join(taken)
            taken.clear()
            if marks and marks.added and len(fields) > marks.table.right:
                record = self._with_room(record, len(fields), marks)
            if row in edits.cells:
                record = self._edited(record, edits.cells[row], marks.cells if marks else ())
            try:
                file.write(record.encode(self._codec))
            except UnicodeEncodeError as error:
                raise UserError(
                    msg("Row {row} needs letters that this file's encoding lacks. Save it as .xlsx.", row=row + 1)
                ) from error

    def _reader(self, lines: Iterable[str]) -> Iterator[list[str]]:
        return csv.reader(lines, delimiter=self.separator, skipinitialspace=self._spaced)

    def _lines(self, progress: Progress, *, saving: bool = False) -> Iterator[str]:
        data = io.BytesIO(self._source.data)
        text = io.TextIOWrapper(data, self._codec, "replace" if self._lenient else "strict", newline="")
        try:
            text.read(len(self._preamble))
            while lines := text.readlines(_SAMPLE_BYTES):
                limits.check_width(lines[-1].count(self.separator) // 100)  # too many even if most are in quotes
                progress.report(data.tell() / len(self._source.data), SAVING if saving else READING)
                yield from lines
        except UnicodeError as error:
            raise UserError(
                msg(
                    "{file} is not text in the encoding {encoding}. Choose another encoding.",
                    file=self._source.path.name,
                    encoding=self.encoding,
                )
            ) from error

    def _fields(self, body: str) -> list[str]:
        """As they are written, quotes and all."""
        return self._field.findall(body + self.separator) if '"' in body else body.split(self.separator)

    def _with_room(self, record: str, length: int, marks: MarksEdits) -> str:
        """Rows stay equally long, and whatever stands beside the table keeps its distance."""
        body = record.rstrip("\r\n")
        if marks.crowded and length > marks.right:
            fields = self._fields(body)
            fields.insert(marks.right + 1, "")
            return self.separator.join(fields) + record[len(body) :]
        return body + self.separator * (marks.right + 1 - length) + record[len(body) :]

    def _edited(self, record: str, cells: Mapping[int, Cell], marked: Container[int]) -> str:
        body = record.rstrip("\r\n")
        fields = self._fields(body)
        fields += [""] * (max(cells) + 1 - len(fields))
        for column, cell in cells.items():
            text = guarded(unguarded(display(cell))) if column in marked else display(cell)
            # LibreOffice offers to split a file at commas and semicolons alike.
            needs_quotes = (_ANY_SEPARATOR if column in marked else self._needs_quotes).search(text)
            if needs_quotes or fields[column].startswith('"') or self.separator in text:
                text = quoted(text)
            fields[column] = text
        return self.separator.join(fields) + record[len(body) :]


def _batches(records: Iterator[list[str]]) -> Iterator[list[list[str]]]:
    batch, cells = [], 0
    for record in records:
        batch.append(record)
        cells += len(record) + 1
        if cells > BATCH // 5:  # small enough to stay in the processor's cache
            yield batch
            batch, cells = [], 0
    yield batch


def _detect_encoding(source: Source) -> str:
    """From the start of the file and the stretches with accents: the rest says nothing, and takes seconds."""
    stretches = (source.data[at : at + _SAMPLE_BYTES] for at in range(0, len(source.data), _SAMPLE_BYTES))
    sample = b"".join([next(stretches, b""), *islice(filterfalse(bytes.isascii, stretches), 30)])
    found = chardet.detect(sample, max_bytes=len(sample), include_encodings=ENCODINGS)["encoding"]
    if not found:
        raise not_a_spreadsheet(source)
    return found.lower().replace("ascii", "utf-8")  # so that a fill may have accents


def not_a_spreadsheet(source: Source) -> UserError:
    """The error for a file of another kind."""
    return UserError(
        msg("{file} is not a spreadsheet. Open an xlsx, xlsm, xls, ods, CSV or TSV file.", file=source.path.name)
    )


def _exact_codec(encoding: str, data: bytes) -> str:
    """A codec that neither drops nor adds a byte-order mark, so that text goes back to the same bytes."""
    try:
        "a".encode(encoding)
    except (LookupError, ValueError) as error:
        raise UserError(
            msg("There is no encoding called {name}. Try utf-8, utf-16 or windows-1252.", name=encoding)
        ) from error
    name = codecs.lookup(encoding).name
    if name in ("utf-16", "utf-32"):
        return f"{name}-be" if data.startswith(_BOM.encode(f"{name}-be")) else f"{name}-le"
    return name.removesuffix("-sig")


def _checked(separator: str) -> str:
    separator = "\t" if separator.lower() in ("tab", r"\t") else separator
    if len(separator) != 1 or separator in '"\r\n':
        raise UserError(msg("The separator must be one character, such as a comma, a semicolon or a tab."))
    return separator


def _is_spaced(sample: str, separator: str) -> bool:
    """Whether quoted values follow a space, as in: 1, "Lee, Ann"."""
    return f'{separator} "' in sample and f'{separator}"' not in sample


def _guess(sample: str) -> str:
    lines = [line for line in islice(io.StringIO(sample[: _SAMPLE_BYTES - 1], newline=""), 200) if line.strip()]
    if not any(separator in "".join(lines[:1]) for separator in SEPARATORS) and all(map(is_numeral, lines[1:])):
        return ";" if "," in sample else ","  # one column, in which any comma is part of a number
    return max(SEPARATORS, key=lambda separator: _fit(lines, separator))


def _fit(lines: list[str], separator: str) -> float:
    """The right separator splits most lines, into equally many fields, and leaves no other separator in them."""
    records = list(csv.reader(lines, delimiter=separator))
    split = [record for record in records if len(record) > 1]
    if not split:
        return 0.5 if separator == "," else 0
    fields = list(chain.from_iterable(split))
    clean = sum(not _UNSPLIT.search(field) or is_numeral(field) for field in fields) / len(fields)
    alike = Counter(map(len, split)).most_common(1)[0][1] / len(split)
    return len(split) / len(records) * (1 + alike + 2 * clean)
