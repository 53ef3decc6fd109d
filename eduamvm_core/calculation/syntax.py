"""Read a formula in Excel's syntax, with headings in brackets, into a tree. Nothing in it is ever run as Python."""

import re
from functools import cache, lru_cache
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from eduamvm_core.base.brackets import HEADING, QUOTED, TEXT, unbracketed
from eduamvm_core.base.errors import UserError
from eduamvm_core.base.messages import msg
from eduamvm_core.base.shortening import short

if TYPE_CHECKING:
    from lark import Lark, Token, Tree, UnexpectedInput

# As in Excel, a sign binds tighter than a power: -2^2 is 4.
_GRAMMAR = r"""
?start: sum | sum (COMPARISON sum)+ -> test
?sum: product | sum SIGN product -> infix
?product: power | product TIMES power -> infix
?power: signed | power POWER signed -> infix
?signed: share | SIGN signed
?share: atom | share "%" -> percent
?atom: NUMBER -> number | TEXT -> text | HEADING -> column | NAME -> word | "(" start ")"
     | NAME "(" (start ("{separator}" start)*)? ")" -> call
COMPARISON: "<=" | ">=" | "<>" | "=" | "<" | ">"
SIGN: "+" | "-"
TIMES: "*" | "/"
POWER: "^"
NUMBER: /([0-9]+([{marks}][0-9]+)*|[{marks}][0-9]+)(e[+-]?[0-9]+)?/i
NAME: /[A-Za-z_][A-Za-z0-9_.]*/
TEXT: /{text}/
HEADING: /{heading}/
%ignore /\s+/
"""
_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}\.[0-9]{3}")
_BARE_DATE = re.compile(r"\b(?:[0-9]{1,2}([/-])[0-9]{1,2}\1[0-9]{4}|[0-9]{4}([/-])[0-9]{1,2}\2[0-9]{1,2})\b")
_OF_TESTS, _OF_NUMBERS = ("AND", "OR"), ("SUM", "AVERAGE", "MIN", "MAX")  # which take any number of arguments
_LONGEST = 8192  # characters, as in Excel
_SHOWN = 24  # letters from where a formula goes wrong


class Node(NamedTuple):
    """A number, a text, a column, or a call. Operators are calls too."""

    kind: str
    word: str  # the number with a decimal point, the text, the heading, or the function in capitals
    arguments: tuple["Node", ...] = ()


@lru_cache(256)
def parse(formula: str) -> Node:
    """Return a formula's tree. With ; between arguments, a comma is the decimal mark."""
    from lark import UnexpectedInput

    text = formula.strip().removeprefix("=").strip()
    if not text:
        raise UserError(msg("The formula is empty."))
    if len(text) > _LONGEST:
        raise too_long()
    bare = QUOTED.sub("", text)
    if date := _BARE_DATE.search(bare):
        raise UserError(msg("{date} would be worked out as a sum. Write a date like DATE(2027,1,31).", date=date[0]))
    outside_calls = "," in bare and not re.search(r"[A-Za-z]\s*\(", bare)
    separator = ";" if ";" in bare or outside_calls else ","
    try:
        return _node(_parser(separator).parse(text), separator)
    except UnexpectedInput as error:
        raise _unreadable(text, bare, error) from None
    except RecursionError:
        raise too_long() from None


def too_long() -> UserError:
    """Return the refusal of a formula that is too long or too deeply nested."""
    return UserError(msg("The formula is too long. Split it into several calculated columns."))


@cache
def _parser(separator: str) -> "Lark":
    from lark import Lark

    marks = "." if separator == "," else ".,"
    return Lark(_GRAMMAR.format(separator=separator, marks=marks, text=TEXT, heading=HEADING), parser="lalr")


def _node(tree: "Tree[Token]", separator: str) -> Node:
    words = [str(child) for child in tree.children if isinstance(child, str)]
    parts = tuple(_node(child, separator) for child in tree.children if not isinstance(child, str))
    match tree.data:
        case "number":
            return Node("number", _number(words[0], separator))
        case "text":
            return Node("text", words[0][1:-1].replace('""', '"'))
        case "column":
            return Node("column", unbracketed(words[0]))
        case "percent":
            return Node("call", "%", parts)
        case "test" if len(words) > 1:
            raise UserError(msg("A test has one sign. Join two with AND, like AND([A]>2,[A]<5)."))
        case "call" if separator == ",":
            _check_commas(words[0].upper(), parts)
        case "signed":
            return Node("call", words[0], (Node("number", "0"), *parts))
        case "word" if words[0].upper() not in ("TRUE", "FALSE"):
            raise UserError(
                msg("“{word}” is not understood. Put a heading in [brackets], and a text in quotes.", word=words[0])
            )
    return Node("call", words[0].upper().removeprefix("_XLFN."), parts)  # which files put before newer functions


def _number(written: str, separator: str) -> str:
    """750.000 is a thousand times more in Jakarta than in London, so it is refused and not guessed."""
    number = written.replace(",", ".")
    grouped = _THOUSANDS.fullmatch(number) and (number.endswith("0") or (separator == ";" and "." in written))
    if grouped or number.count(".") > 1 or re.fullmatch("0[0-9]{2}", number):
        raise _has_thousands(written)
    return number


def _check_commas(function: str, arguments: tuple[Node, ...]) -> None:
    """In OR([A]<=1,500) and MIN([A],2,500), the 500 would pass for one more argument."""
    for before, after in pairwise(arguments):
        while function in _OF_TESTS and before.arguments:
            before = before.arguments[-1]
        split = before.kind == after.kind == "number" and re.fullmatch("[0-9]{3}", after.word)
        if split and function in _OF_TESTS + _OF_NUMBERS:
            raise _has_thousands(f"{before.word},{after.word}")


def _has_thousands(number: str) -> UserError:
    return UserError(msg("“{number}” seems to have marks between thousands. Write numbers like 750000.", number=number))


def _unreadable(text: str, bare: str, error: "UnexpectedInput") -> UserError:
    if "[" in bare or "]" in bare:
        return UserError(msg("A heading lacks one of its [brackets]. Write a ] inside a heading as ]]."))
    if '"' in bare:
        return UserError(msg("A text lacks its closing quote."))
    if bare.count("(") != bare.count(")"):
        return UserError(msg("A round bracket is missing: each ( needs its )."))
    if getattr(getattr(error, "token", None), "type", "") == "$END":
        return UserError(msg("The formula ends too soon."))
    return UserError(
        msg("The formula cannot be read from “{rest}” on.", rest=short(text[error.pos_in_stream :], _SHOWN))
    )
