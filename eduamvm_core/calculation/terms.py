"""The parts of a formula while it is checked: what sort of thing each gives, and the steps that work it out."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum

import numpy as np

from eduamvm_core.base.arrays import Bools, Floats
from eduamvm_core.base.errors import UserError
from eduamvm_core.base.formula import Step
from eduamvm_core.base.messages import Message, msg
from eduamvm_core.profiling.levels import level_key
from eduamvm_core.profiling.profile import Level

_NUMBERED = re.compile(r"([^\W\d]+\W*)([0-9]+)")  # as in "Decile 4"


class Sort(Enum):
    """What a part of a formula gives."""

    NUMBER = "number"
    TRUTH = "truth"
    TEXT = "text"
    ANSWER = "answer"  # a cell that holds a level or free text. What it stands for depends on its use
    UNREADABLE = "unreadable"  # a cell of a column without values, of which one can only ask if it is answered


@dataclass(frozen=True, eq=False)
class Term:
    """A checked part of a formula."""

    sort: Sort
    step: int = -1  # an answer has none until it is used
    choices: frozenset[float] | None = None  # all that it can give, if that is only a few things
    literal: str | float | None = None  # if it is written out
    is_percentage: bool = False  # written or shown as 80%, which stands for 0.8
    # Of a bare column:
    column: int = -1
    label: str = ""
    none: Bools | None = None  # the rows whose blank means none
    answered: Bools | None = None
    levels: tuple[Level, ...] = ()
    ordered: bool = False
    values: Floats | None = None  # if it holds numbers; NaN where they are not known


class Steps:
    """Collects the steps of all the formulas of a table, so that one can use another."""

    def __init__(self) -> None:
        self.texts: list[str] = []  # by code
        self.warnings: list[Message] = []
        self._codes: dict[str, float] = {}
        self._steps: list[Step] = []

    def add(self, step: Step) -> int:
        """Add a step, and return its number."""
        self._steps.append(step)
        return len(self._steps) - 1

    def include(self, steps: Sequence[Step]) -> int:
        """Add the steps of a finished formula, and return the number of its result."""
        start = len(self._steps)
        self._steps += [step._replace(arguments=tuple(start + i for i in step.arguments)) for step in steps]
        return len(self._steps) - 1

    def do(self, operation: str, *arguments: int) -> int:
        """Add an operation on earlier steps."""
        return self.add(Step(operation, arguments))

    def fixed(self, value: float | Floats | Bools) -> int:
        """Add a number, or one for each row."""
        return self.add(Step("fixed", fixed=np.asarray(value)))

    def negated(self, truth: int) -> int:
        """Add the opposite of a truth."""
        return self.do("-", self.fixed(1), truth)

    def equal(self, a: int, b: int) -> int:
        """Add whether two steps give the same."""
        return self.do("and", self.do(">=", a, b), self.do(">=", b, a))

    def unless_none(self, term: Term, step: int, instead: float) -> int:
        """Add what gives `step`, but `instead` where the term's blank means none."""
        if term.none is None or not term.none.any():
            return step
        return self.do("if", self.fixed(term.none), self.fixed(instead), step)

    def looked_up(self, term: Term, table: Sequence[float], span: tuple[float, float], none: float) -> int:
        """Add what each of a column's answers stands for. `span` also allows for answers that nobody has given."""
        cell = self.add(Step("cell", fixed=np.array(table, float), column=term.column, span=span))
        return self.unless_none(term, cell, none)

    def code(self, text: str) -> float:
        """Return the number that stands for a text, whatever its capitals and spaces."""
        if (key := level_key(text)) not in self._codes:
            self._codes[key] = float(len(self.texts))
            self.texts.append(text)
        return self._codes[key]

    def number(self, term: Term, none: float = 0) -> int:
        """Return the step that gives a term as a number."""
        if term.sort is Sort.ANSWER and (numbers := numbers_of(term.levels)):
            # Where nobody has said "Decile 9", a blank may still hide it.
            is_truth = all(isinstance(level.cell, bool) for level in term.levels)
            return self.looked_up(term, numbers, (0 if min(numbers) >= 0 else -np.inf, 1 if is_truth else np.inf), none)
        if term.sort is Sort.ANSWER:
            raise UserError(
                msg("{column} holds words, not numbers. Compare it with one of its answers.", column=term.label)
            )
        if term.sort is Sort.UNREADABLE:
            raise _unreadable(term)
        if term.sort is Sort.TEXT:
            raise UserError(msg("A text stands where a number is needed."))
        return self.unless_none(term, term.step, none)

    def truth(self, term: Term) -> int:
        """Return the step that gives a term as 1 or 0. Any number but 0 is true."""
        if term.sort is Sort.TRUTH:
            return term.step
        return self.do(">", self.do("abs", self.number(term)), self.fixed(0))

    def text(self, term: Term) -> Term:
        """Return an answer or a text as a text."""
        if term.sort is Sort.TEXT:
            return term
        if term.sort is Sort.UNREADABLE:
            raise _unreadable(term)
        if term.sort is not Sort.ANSWER:
            raise UserError(msg("A number stands where a text is needed."))
        codes, none = [self.code(level.label) for level in term.levels], self.code("")
        choices = frozenset([*codes, *[none] * bool(term.none is not None and term.none.any())])
        return Term(Sort.TEXT, self.looked_up(term, codes, (-np.inf, np.inf), none), choices)

    def leading_to(self, last: int) -> tuple[Step, ...]:
        """Return just the steps that one needs, numbered afresh."""
        used = {last}
        for i in range(last, -1, -1):
            if i in used:
                used.update(self._steps[i].arguments)
        places = {old: new for new, old in enumerate(sorted(used))}
        steps = (self._steps[i] for i in places)
        return tuple(step._replace(arguments=tuple(places[i] for i in step.arguments)) for step in steps)


def truth_term(step: int) -> Term:
    """Return the term of a step that gives 1 or 0."""
    return Term(Sort.TRUTH, step, frozenset((0.0, 1.0)))


def numbers_of(levels: Sequence[Level]) -> list[float]:
    """Return the number in each answer, if they are all numbers, TRUE or FALSE, or one word with a number."""
    if all(isinstance(level.keys[0], float) or isinstance(level.cell, bool) for level in levels):
        return [float(level.cell if isinstance(level.cell, bool) else level.keys[0]) for level in levels]
    found = [match for level in levels if (match := _NUMBERED.fullmatch(level.label))]
    alike = len(found) == len(levels) and len({level_key(match[1]) for match in found}) == 1
    return [float(match[2]) for match in found] if alike else []


def _unreadable(term: Term) -> UserError:
    return UserError(msg("{column} holds nothing that can be read as a number or a date.", column=term.label))
