"""A formula as a clause, for papers that are read by people who write none."""

from collections.abc import Callable
from dataclasses import replace
from decimal import Decimal
from functools import partial, reduce

from eduamvm_core.base.messages import Message, figure, msg, tr
from eduamvm_core.calculation.syntax import Node, parse

_TESTS = {
    ">=": msg("{a} is at least {b}"),
    ">": msg("{a} is above {b}"),
    "<=": msg("{a} is at most {b}"),
    "<": msg("{a} is below {b}"),
    "=": msg("{a} is {b}"),
    "<>": msg("{a} is not {b}"),
    "INCLUDES": msg("{a} includes {b}"),
}
_JOINED = {"AND": msg("{a}, and {b}"), "OR": msg("{a}, or {b}")}
_SIGNS = {"+": "+", "-": "−", "*": "×", "/": "÷", "^": "^"}
_BINDING = {"OR": 1, "AND": 1, "IF": 1, "+": 3, "-": 3, "*": 4, "/": 4, "^": 5} | dict.fromkeys(_TESTS, 2)
_GROUPED_FROM = 10_000  # so that a year gets no mark between thousands
_WHOLE = 6  # how tightly a number, a heading or any other function holds together


def formula_in_words(formula: str, label: Callable[[str], str]) -> str:
    """Write a formula with words for its tests. `label` gives what to call the column with a heading."""
    return _words(label, parse(formula), 0)


def _words(label: Callable[[str], str], node: Node, around: int) -> str:
    """A part goes in brackets unless it binds tighter than what is `around` it."""
    if node.kind == "column":
        return f"“{label(node.word)}”"
    if node.kind != "call":
        return f"“{node.word}”" if node.kind == "text" else _number(node.word)
    binding = _BINDING.get(node.word, _WHOLE)
    text = _call(node, partial(_words, label), binding)
    return f"({text})" if binding <= around else text


def _call(node: Node, words: Callable[[Node, int], str], binding: int) -> str:
    name, parts = node.word, [words(part, binding % _WHOLE) for part in node.arguments]
    if name in _SIGNS:
        return f"{words(node.arguments[0], binding - 1)} {_SIGNS[name]} {parts[1]}"
    if name in _TESTS and len(parts) == 2:
        return _clause(_TESTS[name], *parts)
    if name in _JOINED:
        return reduce(lambda a, b: _clause(_JOINED[name], a, b), parts)
    if name == "IF" and len(parts) == 3:
        return tr("{then} if {test}, and otherwise {other}", test=parts[0], then=parts[1], other=parts[2])
    if name == "%":
        return f"{words(node.arguments[0], _WHOLE - 1)}%"
    return f"{name}({'; '.join(parts)})" if parts else name


def _number(written: str) -> str:
    number = Decimal(written).normalize()
    decimals = max(-int(number.as_tuple().exponent), 0)
    return figure(float(number), f"{',' * (number >= _GROUPED_FROM)}.{decimals}f")


def _clause(template: Message, a: str, b: str) -> str:
    return str(replace(template, params={"a": a, "b": b}))
