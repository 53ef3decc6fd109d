"""Users' text, cut to the room that a chart or a page has for it."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from eduamvm_core.base.messages import listing, msg

_ASIDE = re.compile(r"\s*\([^()]*\)")
_LONGEST_FILE_NAME = 120  # bytes, which leaves room for a row and an ending
_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.IGNORECASE)  # names that Windows keeps for itself


def short(text: str, most: int) -> str:
    """Cut a text to one line of `most` letters. The middle goes, since long headings often differ at their ends."""
    text, tail = " ".join(text.split()), most // 4
    return text if len(text) <= most else f"{text[: most - tail - 1]}…{text[len(text) - tail :]}"


def short_labels(headings: Sequence[str], most: int) -> list[str]:
    """Cut different headings to about `most` letters, so that they stay different.

    A long one loses what it has in brackets, and then its end. Those that would then read alike show where they
    differ instead, and one that still reads like another stays whole.
    """
    whole = [" ".join(heading.split()) for heading in headings]
    labels = [text if len(text) <= most else _opening(_ASIDE.sub("", text).strip() or text, most) for text in whole]
    alike = defaultdict(list)
    for j, label in enumerate(labels):
        alike[label.casefold()].append(j)
    for group in (group for group in alike.values() if len(group) > 1):
        shared = _parting([whole[j] for j in group], most // 4)
        for j in group:
            if len(whole[j]) > most and shared:
                start = _opening(whole[j][:shared].strip(), most // 2)
                labels[j] = f"{start} {_opening(whole[j][shared:], most - len(start) - 1)}"
    uses = Counter(label.casefold() for pair in zip(labels, whole, strict=True) for label in set(pair))
    return [label if uses[label.casefold()] == 1 else text for label, text in zip(labels, whole, strict=True)]


def _parting(texts: list[str], reach: int) -> int:
    """Where the word begins in which the texts first differ, if that is within `reach` letters."""
    same = next((i for i, own in enumerate(zip(*texts, strict=False)) if len(set(own)) > 1), min(map(len, texts)))
    return max(texts[0].rfind(" ", 0, same) + 1, same - reach)


def _opening(text: str, most: int) -> str:
    """As many whole words as fit, unless that would leave less than half."""
    if len(text) <= most:
        return text
    end = text.rfind(" ", most // 2, most)
    return text[: end if end > 0 else most - 1].rstrip(" ,;:") + "…"


def some_of(names: Sequence[str], most: int) -> str:
    """List the first few names, and say how many more there are."""
    more = [msg("{count:,} more", count=len(names) - most)] if len(names) > most else []
    return str(listing([*names[:most], *more]))


def as_file_name(words: str) -> str:
    """Return a name's letters and digits in a form that every system takes as a file's name."""
    name = " ".join(re.findall(r"[\w-]+", words)).encode()[:_LONGEST_FILE_NAME].decode(errors="ignore").strip()
    return f"{name}_" if _DEVICE.fullmatch(name) else name
