"""A small log of unexpected errors: their kinds and places in the code. Their text may quote an applicant."""

import sys
import traceback
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from eduamvm_core import __version__

_MOST_BYTES = 100_000  # in the log, and in the one before it


def outline(error: BaseException) -> str:
    """Describe an error by its kinds and places in the code.

    Its text, its values and the folders above the code are left out, since they may name people.
    """
    lines, seen = [], set()
    link: BaseException | None = error
    while link and id(link) not in seen:
        seen.add(id(link))
        lines.append(f"{type(link).__module__}.{type(link).__qualname__}")
        for frame, line in list(traceback.walk_tb(link.__traceback__))[-30:]:
            lines.append(f"  {frame.f_globals.get('__name__')}:{line} in {frame.f_code.co_name}")
        link = link.__cause__ or link.__context__
    return "\n".join(lines)


def record(log: Path | None, place: str, outlined: str) -> None:
    """Add an outlined error to the log, or print it if there is no log."""
    if not log:
        print(outlined, file=sys.stderr)
        return
    with suppress(OSError):  # a full disk must not turn one error into two
        log.parent.mkdir(parents=True, exist_ok=True)
        if log.exists() and log.stat().st_size > _MOST_BYTES:
            log.replace(log.with_suffix(".old.log"))
        with log.open("a", encoding="utf-8") as file:
            file.write(f"{datetime.now(UTC):%Y-%m-%d %H:%M:%S} UTC, version {__version__}, {place}\n{outlined}\n\n")
