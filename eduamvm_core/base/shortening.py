"""Users' text, cut to the room that a chart or a page has for it."""

from collections.abc import Sequence

from eduamvm_core.base.messages import listing, msg


def short(text: str, most: int) -> str:
    """Cut a text to one line of `most` letters. The middle goes, since long headings often differ at their ends."""
    text, tail = " ".join(text.split()), most // 4
    return text if len(text) <= most else f"{text[: most - tail - 1]}…{text[len(text) - tail :]}"


def some_of(names: Sequence[str], most: int) -> str:
    """List the first few names, and say how many more there are."""
    more = [msg("{count:,} more", count=len(names) - most)] if len(names) > most else []
    return str(listing([*names[:most], *more]))
