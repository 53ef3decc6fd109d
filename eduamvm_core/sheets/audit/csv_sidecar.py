"""The audit that lies beside a CSV file, without which its estimates would pass as facts."""

import glob
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_KEPT = ".{file}.{state}.audit"


def audit_path_beside(path: Path) -> Path:
    """Where the audit of a CSV file goes."""
    return path.with_name(f"{path.stem}.audit.csv")


def find_audit(path: Path) -> Path | None:
    """The audit of a CSV file, if it has one."""
    # Unlike Path.is_file, this takes a name that is too long for the disk as absent.
    return next(filter(os.path.isfile, (_kept(path), audit_path_beside(path))), None)


@contextmanager
def keeping_audit(path: Path) -> Iterator[None]:
    """Keep a CSV file's old audit until the file has been replaced.

    The two cannot be replaced in one step. The old audit waits under a
    name that fits only the old file, so whichever file a kill leaves has its own.
    """
    audit, kept = Path(os.path.realpath(audit_path_beside(path))), _kept(path)
    with suppress(OSError):  # there is none yet, or replacing it will fail too and say why
        if not kept.exists():
            audit.replace(kept)
    try:
        yield
    except BaseException:
        with suppress(OSError):
            if _kept(path) == kept:  # the file was not replaced
                kept.replace(audit)
        raise
    with suppress(OSError):
        for outdated in path.parent.glob(_KEPT.format(file=glob.escape(path.name), state="*-*")):
            outdated.unlink()


def _kept(path: Path) -> Path:
    state = "0-0"
    with suppress(OSError):
        status = path.stat()
        state = f"{status.st_size}-{status.st_mtime_ns}"
    return path.with_name(_KEPT.format(file=path.name, state=state))
