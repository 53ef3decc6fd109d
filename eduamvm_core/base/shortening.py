"""Users' text, cut to the room that a chart or a page has for it."""

import re
from collections.abc import Sequence

from eduamvm_core.base.messages import listing, msg

_LONGEST_FILE_NAME = 120  # bytes, which leaves room for a row and an ending
_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.IGNORECASE)  # names that Windows keeps for itself


def short(text: str, most: int) -> str:
    """Cut a text to one line of `most` letters. The middle goes, since long headings often differ at their ends."""
    text, tail = " ".join(text.split()), most // 4
    return text if len(text) <= most else f"{text[: most - tail - 1]}…{text[len(text) - tail :]}"


def some_of(names: Sequence[str], most: int) -> str:
    """List the first few names, and say how many more there are."""
    more = [msg("{count:,} more", count=len(names) - most)] if len(names) > most else []
    return str(listing([*names[:most], *more]))


def as_file_name(words: str) -> str:
    """Return a name's letters and digits in a form that every system takes as a file's name."""
    name = " ".join(re.findall(r"[\w-]+", words)).encode()[:_LONGEST_FILE_NAME].decode(errors="ignore").strip()
    return f"{name}_" if _DEVICE.fullmatch(name) else name
