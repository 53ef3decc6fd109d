"""Write a file whole or not at all."""

import errno
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from eduamvm_core.errors import UserError
from eduamvm_core.messages import Message, msg


def refuse_to_overwrite(source: Path, *destinations: Path | None) -> None:
    """The source may have been moved or deleted since it was read."""
    if source.exists() and any(path and path.exists() and path.samefile(source) for path in destinations):
        raise UserError(msg("That would overwrite {file}, the file being read. Choose another name.", file=source.name))


@contextmanager
def write_atomically(destination: Path) -> Iterator[BinaryIO]:
    """A file beside the destination, which takes its place only when the block ends without an error."""
    target = Path(os.path.realpath(destination))  # through a link, so that the link stays one
    draft = target.parent / f".eduamvm-{secrets.token_hex(6)}.tmp"
    try:
        _check_replaceable(target)
        with draft.open("xb") as file:
            if target.exists():
                with suppress(OSError):  # some network drives keep no permissions
                    shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise UserError(_explain(error, target)) from error
    finally:
        with suppress(OSError):
            draft.unlink()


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
