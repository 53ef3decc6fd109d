"""Headings as a formula names them, in brackets. Settings need these without a parser."""

import re
from collections.abc import Callable

HEADING, TEXT = r"\[(?:[^\]]|\]\])+\]", r'"(?:[^"]|"")*"|“[^”]*”'
QUOTED = re.compile(f"({TEXT})|({HEADING})")


def bracketed(heading: str) -> str:
    """Return a heading as a formula names it."""
    return f"[{heading.replace(']', ']]')}]"


def unbracketed(written: str) -> str:
    """Return the heading that a formula names so."""
    return written[1:-1].replace("]]", "]")


def renamed(formula: str, new_name: Callable[[str], str]) -> str:
    """Return the formula with each heading replaced. It need not be a valid one."""
    return QUOTED.sub(lambda found: found[1] or bracketed(new_name(unbracketed(found[2]))), formula)


def headings_in(formula: str) -> list[str]:
    """Return the headings that a formula names, each once."""
    return list(dict.fromkeys(unbracketed(heading) for _, heading in QUOTED.findall(formula) if heading))
