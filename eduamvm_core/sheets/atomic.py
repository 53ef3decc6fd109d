"""Write a file whole or not at all."""

import errno
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import BinaryIO

from eduamvm_core.base.errors import UserError
from eduamvm_core.base.messages import Message, msg
from eduamvm_core.base.progress import SAVING, SILENT, Progress
from eduamvm_core.sheets.limits import MB

_PENDING = ".eduamvm-{}.tmp"
_ABANDONED = 300  # seconds since such a file was last written to
_STRIDE = 16 * MB  # what goes to the disk between two chances to cancel


def make_folder(path: Path) -> None:
    """Make a folder and those above it, unless it is there."""
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UserError(
            msg("The folder {folder} cannot be made: {cause}", folder=path, cause=error.strerror)
        ) from error


class PendingFile:
    """A file that is being written, and has not yet taken its destination's place.

    What is written to `file` has no name, so the system removes it if the program is killed. Only a whole file is
    copied to a name beside its destination, for the moment before it is renamed.
    """

    def __init__(self, file: BinaryIO, target: Path) -> None:
        self.file, self._target = file, target
        self.path = target.with_name(_PENDING.format(secrets.token_hex(6)))

    def seal(self, progress: Progress) -> None:
        """Copy the file to the disk beside its destination.

        This is all that takes time or room. Several files are all sealed before any is published.
        """
        with _explaining(self._target), self.path.open("xb") as named:
            with suppress(OSError):  # the file may be new, and some network drives keep no permissions
                shutil.copymode(self._target, self.path)
            size = self.file.seek(0, os.SEEK_END)
            self.file.seek(0)
            for _ in progress.over(range(0, size, _STRIDE), SAVING):
                named.write(self.file.read(_STRIDE))
                named.flush()
                os.fsync(named.fileno())

    def publish(self) -> None:
        """Put the sealed file in its destination's place."""
        with _explaining(self._target):
            self.path.replace(self._target)


@contextmanager
def pending_file(destination: Path) -> Iterator[PendingFile]:
    """A file to write, of which nothing is left unless it is sealed and published."""
    target = Path(os.path.realpath(destination))  # through a link, so that the link stays one
    with _explaining(target):
        _check_replaceable(target)
        with TemporaryFile(dir=target.parent) as file:
            _remove_abandoned(target.parent, now=os.fstat(file.fileno()).st_mtime)  # by the disk's own clock
            pending = PendingFile(file, target)
            try:
                yield pending
            finally:
                with suppress(OSError):
                    pending.path.unlink()


@contextmanager
def write_atomically(destination: Path, progress: Progress = SILENT) -> Iterator[BinaryIO]:
    """A file that takes the destination's place only when the block ends without an error."""
    with pending_file(destination) as pending:
        yield pending.file
        pending.seal(progress)
        pending.publish()


def _remove_abandoned(folder: Path, now: float) -> None:
    for pending in folder.glob(_PENDING.format("*")):
        with suppress(OSError):
            if pending.stat().st_mtime < now - _ABANDONED:
                pending.unlink()


@contextmanager
def _explaining(target: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UserError(_explain(error, target)) from error


def _check_replaceable(target: Path) -> None:
    """Renaming over a file asks no permission of the file itself, so ask before the work is done."""
    if target.is_file():
        target.open("r+b").close()
    elif target.exists():
        raise UserError(msg("{file} is a folder or a device. Give the file a name of its own.", file=str(target)))


def _explain(error: OSError, target: Path) -> Message:
    file, folder = target.name, str(target.parent)
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return msg("{file} was not saved, because the disk is full. Free some space or save elsewhere.", file=file)
    if error.errno in (errno.ENOENT, errno.ENOTDIR):
        return msg("{file} was not saved, because there is no folder {folder}.", file=file, folder=folder)
    if isinstance(error, PermissionError) and str(target) in (str(error.filename), str(error.filename2)):
        return msg(
            "{file} was not saved, because it is open in Excel or another program, or is read-only. "
            "Close it, or save under another name.",
            file=file,
        )
    if isinstance(error, PermissionError) or error.errno == errno.EROFS:
        return msg("{file} was not saved, because {folder} is read-only. Save elsewhere.", file=file, folder=folder)
    return msg("{file} was not saved: {cause}.", file=file, cause=error.strerror or str(error))
