"""A file's bytes, kept from the moment of opening, so that later changes on disk cannot reach them."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from eduamvm_core.base.errors import UserError
from eduamvm_core.base.messages import msg
from eduamvm_core.sheets import limits
from eduamvm_core.sheets.audit.csv_sidecar import find_audit

ZIP_SIGNATURE = b"PK\x03\x04"
OLE_SIGNATURE = b"\xd0\xcf\x11\xe0"  # xls, and any Office file with a password
_WORKBOOKS = ZIP_SIGNATURE, OLE_SIGNATURE
_START = limits.MB  # of a text file: thousands of rows


@dataclass(frozen=True, eq=False)
class Source:
    """A file as it was when it was opened."""

    path: Path
    data: bytes
    audit_beside: bytes | None = None  # the audit that an earlier save left next to a CSV file

    @property
    def sha256(self) -> str:
        return hashlib.sha256(self.data).hexdigest()

    @property
    def is_text(self) -> bool:
        """Whether it is anything but a workbook."""
        return not self.data.startswith(_WORKBOOKS)

    def refuse_to_undo_edits(self, destination: Path) -> None:
        """Refuse to save over the source once its file has changed.

        A save is made from the bytes that were opened, so saving over their file would lose what came since.
        """
        if destination.resolve() == self.path.resolve() and self.path.is_file() and _read(self.path) != self.data:
            raise UserError(
                msg(
                    "{file} has changed since it was opened. Save under another name, or open it again.",
                    file=destination.name,
                )
            )


def open_source(path: Path) -> Source:
    """Read a file, with the audit that lies beside it if it is text."""
    data = _with_content(path)
    audit = None if data.startswith(_WORKBOOKS) else find_audit(path)
    return Source(path, data, _read(audit) if audit else None)


def open_start(path: Path) -> Source:
    """The first lines of a text file. A workbook comes whole, since its index is at its end."""
    data = _with_content(path, _START)
    if data.startswith(_WORKBOOKS):
        return Source(path, _read(path))
    return Source(path, data if len(data) < _START else data[: data.rfind(b"\n") + 1] or data)


def _with_content(path: Path, most: int = -1) -> bytes:
    if data := _read(path, most):
        return data
    raise UserError(msg("{file} is empty.", file=path.name))


def _read(path: Path, most: int = -1) -> bytes:
    try:
        if path.is_dir():
            raise UserError(msg("{file} is a folder. Choose a spreadsheet inside it.", file=path.name or str(path)))
        size = path.stat().st_size
        if size > limits.FILE_BYTES:
            most = limits.FILE_BYTES // limits.MB
            raise UserError(
                msg("{file} is larger than {limit:,} MB. Split it into smaller files.", file=path.name, limit=most)
            )
        if not size:  # a device has none, and may never end
            return b""
        with path.open("rb") as file:
            return file.read(most)
    except (FileNotFoundError, NotADirectoryError) as error:
        raise UserError(msg("{file} was not found. It may have been moved or renamed.", file=str(path))) from error
    except PermissionError as error:
        raise UserError(
            msg("{file} cannot be read. Another program has locked it, or you lack permission.", file=path.name)
        ) from error
    except OSError as error:
        raise UserError(msg("{file} cannot be read: {cause}.", file=path.name, cause=error.strerror)) from error
