"""Compare two parts of a formula: numbers, dates, texts, or a column's answers with one of them."""

from collections.abc import Sequence

import numpy as np

from eduamvm_core.base.errors import UserError
from eduamvm_core.base.messages import msg
from eduamvm_core.calculation.terms import Sort, Steps, Term, numbers_of, truth_term
from eduamvm_core.profiling.levels import level_key
from eduamvm_core.profiling.profile import Level
from eduamvm_core.profiling.ticks import ticks_in
from eduamvm_core.sheets.dates import from_iso

MIRRORED = {"=": "=", "<>": "<>", "<": ">", ">": "<", "<=": ">=", ">=": "<="}
_LARGEST_SHARE = 2  # 200%. A larger number is hardly meant as a share of 1


def compare(steps: Steps, sign: str, a: Term, b: Term) -> Term:
    """Return whether `a` stands to `b` as the sign says."""
    if sign == "<>":
        return truth_term(steps.negated(compare(steps, "=", a, b).step))
    if a.literal is not None and b.literal is None:
        return compare(steps, MIRRORED[sign], b, a)
    if b.literal == "" and a.answered is not None and sign == "=":
        return truth_term(steps.fixed(~a.answered))
    if a.sort is Sort.ANSWER and isinstance(b.literal, str):
        return _with_answer(steps, sign, a, b.literal)
    _check_percentage(a, b)
    if a.sort is Sort.NUMBER and isinstance(b.literal, str) and (date := from_iso(b.literal)):
        b = Term(Sort.NUMBER, steps.fixed(date[0]))
    if sign == "=" and (_is_words(a) or _is_words(b)):
        return truth_term(steps.equal(steps.text(a).step, steps.text(b).step))
    holds = _in_order(steps, sign, steps.number(a), steps.number(b))
    for term in (a, b):  # among answers, none is not the lowest of them
        holds = steps.unless_none(term, holds, 0) if term.sort is Sort.ANSWER else holds
    return truth_term(holds)


def includes(steps: Steps, cell: Term, *answers: Term) -> Term:
    """Return whether any of the answers is among those ticked in a cell."""
    wanted = [term.literal for term in answers if isinstance(term.literal, str)]
    if cell.sort is not Sort.ANSWER or len(wanted) < len(answers):
        raise UserError(msg("INCLUDES takes a column of answers, and then answers in quotes."))
    ticked = [{*level.keys, *ticks_in(level.label)} for level in cell.levels]
    found = [_checked(steps, cell, answer, [level_key(answer) in own for own in ticked]) for answer in wanted]
    return _whether(steps, cell, np.any(found, axis=0).tolist())


def _check_percentage(cell: Term, limit: Term) -> None:
    """Files hold 85% as 85 or as 0.85. A limit on the other scale would give everyone the same answer."""
    if cell.values is None or not isinstance(limit.literal, float) or cell.is_percentage == limit.is_percentage:
        return
    if limit.is_percentage and np.nanmedian(cell.values) > _LARGEST_SHARE:
        raise UserError(msg("{column} does not hold shares of 1. Write its limit like 80, not 80%.", column=cell.label))
    if cell.is_percentage and limit.literal > np.nanmax(cell.values, initial=_LARGEST_SHARE):
        raise UserError(msg("{column} holds percentages. Write its limit like 80%, not 80.", column=cell.label))


def _with_answer(steps: Steps, sign: str, cell: Term, answer: str) -> Term:
    same = [_is_called(level, answer) for level in cell.levels]
    if sign == "=":
        return _whether(steps, cell, _checked(steps, cell, answer, same))
    if not cell.ordered:
        raise UserError(msg("The answers in {column} have no order. Compare them with = or <>.", column=cell.label))
    if not any(same):
        raise UserError(msg("Nobody’s {column} is {answers}.", column=cell.label, answers=f"“{answer}”"))
    apart = (np.arange(len(same)) - same.index(True)) * (1 if ">" in sign else -1)
    return _whether(steps, cell, (apart >= 0 if "=" in sign else apart > 0).tolist())


def _is_called(level: Level, answer: str) -> bool:
    return level_key(answer) in (level_key(level.label), *level.keys)


def _checked(steps: Steps, cell: Term, answer: str, found: list[bool]) -> list[bool]:
    """An answer that nobody gave is likely a slip, but may just be absent this year."""
    if not any(found):
        steps.warnings.append(msg("Nobody’s {column} is {answers}.", column=cell.label, answers=f"“{answer}”"))
    return found


def _whether(steps: Steps, cell: Term, holds: Sequence[bool]) -> Term:
    return truth_term(steps.looked_up(cell, holds, (0, 1), 0))


def _is_words(term: Term) -> bool:
    return term.sort is Sort.TEXT or (term.sort is Sort.ANSWER and not numbers_of(term.levels))


def _in_order(steps: Steps, sign: str, a: int, b: int) -> int:
    if sign == "=":
        return steps.equal(a, b)
    return steps.do(sign, a, b) if ">" in sign else steps.do(MIRRORED[sign], b, a)
