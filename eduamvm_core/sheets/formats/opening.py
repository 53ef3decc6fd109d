"""Open a file as what its bytes are, whatever its name says."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from eduamvm_core.base.errors import UserError
from eduamvm_core.base.messages import msg
from eduamvm_core.base.progress import SILENT, Cancelled, Progress
from eduamvm_core.settings import ReadOptions
from eduamvm_core.sheets.formats.csv import DelimitedBook, not_a_spreadsheet
from eduamvm_core.sheets.formats.ods.book import OdsBook
from eduamvm_core.sheets.formats.package import Package
from eduamvm_core.sheets.formats.xls import XlsBook
from eduamvm_core.sheets.formats.xlsx.book import XlsxBook, workbook_part
from eduamvm_core.sheets.grid import Book
from eduamvm_core.sheets.source import OLE_SIGNATURE, ZIP_SIGNATURE, Source

_MARKUP = re.compile(
    rb"(?:\xef\xbb\xbf)?\s*(?:<(?:\?xml|!doctype|html|table|head|meta|style|div)\b|MIME-Version)", re.I
)


def open_book(source: Source, options: ReadOptions, progress: Progress = SILENT, *, lenient: bool = False) -> Book:
    """Open a file in the format that its bytes have."""
    data = source.data
    if data.startswith(ZIP_SIGNATURE):
        return _open_zip(source, progress)
    if data.startswith(OLE_SIGNATURE):
        return _open_ole(source)
    if data.startswith((b"%PDF", b"{\\rtf")):
        raise not_a_spreadsheet(source)
    if _MARKUP.match(data):
        raise UserError(
            msg("{file} is a web page or XML inside. Open it in Excel and save it as .xlsx.", file=source.path.name)
        )
    return DelimitedBook(source, options.encoding, options.separator, lenient=lenient)


@contextmanager
def explaining_damage(source: Source) -> Iterator[None]:
    """Turn any failure to read a workbook into a message.

    A damaged workbook can fail anywhere in zipfile, zlib, lxml or xlrd, with any kind of error.
    """
    try:
        yield
    except (UserError, Cancelled):
        raise
    except MemoryError as error:
        raise UserError(msg("There is not enough memory for {file}.", file=source.path.name)) from error
    except Exception as error:
        if source.is_text:
            raise
        raise UserError(
            msg("{file} is damaged. If Excel can open it, save a new copy from there.", file=source.path.name)
        ) from error


def _open_zip(source: Source, progress: Progress) -> Book:
    package = Package(source.data)
    if "mimetype" in package and b"opendocument.spreadsheet" in package.read("mimetype"):
        if b"encryption-data" in package.read("META-INF/manifest.xml"):
            raise _protected(source)
        return OdsBook(package, progress)
    part = workbook_part(package)
    if part.endswith(".bin"):
        raise UserError(
            msg("{file} is a binary workbook (xlsb). Open it in Excel and save it as .xlsx.", file=source.path.name)
        )
    if not part or not package.tree(part).tag.endswith("}workbook"):
        raise not_a_spreadsheet(source)
    return XlsxBook(package)


def _open_ole(source: Source) -> Book:
    def has_stream(name: str) -> bool:
        return name.encode("utf-16-le") in source.data

    if has_stream("EncryptedPackage"):
        raise _protected(source)
    if not has_stream("Workbook") and (has_stream("WordDocument") or has_stream("PowerPoint Document")):
        raise not_a_spreadsheet(source)
    try:
        return XlsBook(source.data)
    except Exception as error:
        if "encrypted" in str(error):
            raise _protected(source) from error
        raise


def _protected(source: Source) -> UserError:
    return UserError(
        msg("{file} is protected by a password. Save a copy without the password and open that.", file=source.path.name)
    )
