"""Check formulas against a table's columns, and turn them into steps."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from eduamvm_core.base.arrays import Bools, Floats, Ints
from eduamvm_core.base.errors import UserError
from eduamvm_core.base.formula import Formula, Step
from eduamvm_core.base.messages import Message, msg
from eduamvm_core.base.status import Status
from eduamvm_core.base.table import Column, Mark, Table
from eduamvm_core.calculation.functions import call
from eduamvm_core.calculation.operations import LAST_DAY
from eduamvm_core.calculation.syntax import Node, parse, too_long
from eduamvm_core.calculation.terms import Sort, Steps, Term
from eduamvm_core.profiling.levels import level_key
from eduamvm_core.profiling.naming import cell_texts
from eduamvm_core.profiling.profile import Level, Profile
from eduamvm_core.profiling.rows.timestamps import times_of
from eduamvm_core.profiling.typed import column_named
from eduamvm_core.settings import Kind

_MOSTLY = 0.5  # of a column's cells. Fewer formulas are sums that someone typed, such as =12*500
_TRUTHS = (Level("FALSE", False, (0.0, "false", "0", "no")), Level("TRUE", True, (1.0, "true", "1", "yes")))


class Written(NamedTuple):
    """The formula of a column."""

    text: str
    in_workbook: bool = False
    typed_over: Floats | None = None  # by row: a number that stands in place of the formula, or NaN


class Bound(NamedTuple):
    """A formula that fits the table."""

    formula: Formula
    kind: Kind
    levels: tuple[Level, ...]
    warnings: tuple[Message, ...]


class FormulaError(UserError):
    """A fault in the formula of one column, which `why` gives without naming the column."""

    def __init__(self, message: Message, why: Message | None = None) -> None:
        super().__init__(message)
        self.why = why or message


class Binder:
    """Checks the formulas of some of a profile's columns, which may name each other in any order."""

    def __init__(self, profile: Profile, table: Table, formulas: Mapping[int, Written]) -> None:
        self._profile, self._table, self._formulas = profile, table, formulas
        self._steps = Steps()
        self._results: dict[int, Term] = {}
        self._warnings: dict[int, list[Message]] = {}
        self._own_values: dict[int, Floats] = {}
        self._begun: list[int] = []

    def bind(self, j: int) -> Bound:
        """Return the formula of column `j`, or raise a `FormulaError`."""
        self._begun = []
        term = self._result(j)
        # A lone number has no order to rank by, and is no category either.
        few = term.choices is not None and (len(term.choices) > 1 or term.sort is Sort.TEXT)
        choices = sorted(term.choices or ()) if few else []
        formula = Formula(self._formulas[j].text, self._steps.leading_to(term.step), np.array(choices) if few else None)
        own_values = {k: self._own_values[k] for k in formula.inputs if k in self._own_values}
        kind = Kind.CATEGORY if term.sort is Sort.TEXT else Kind.ORDERED if few else Kind.NUMBER
        levels = tuple(self._level(term.sort, choice) for choice in choices)
        return Bound(replace(formula, own_values=own_values), kind, levels, tuple(dict.fromkeys(self._warnings[j])))

    def _level(self, sort: Sort, choice: float) -> Level:
        if sort is Sort.TRUTH:
            return _TRUTHS[int(choice)]
        if sort is Sort.TEXT:
            text = self._steps.texts[int(choice)]
            return Level(text, text, (level_key(text),))
        return Level(f"{choice:.15g}", choice, (choice,))

    def _result(self, j: int) -> Term:
        if j in self._results:
            return self._results[j]
        if j in self._begun:
            circle = " → ".join(self._profile.columns[k].label for k in (*self._begun[self._begun.index(j) :], j))
            raise FormulaError(msg("A column cannot be calculated from itself: {circle}.", circle=circle))
        self._begun.append(j)
        outer, self._steps.warnings = self._steps.warnings, []
        try:
            self._results[j] = self._whole(self._formulas[j])
        except FormulaError:
            raise
        except (UserError, RecursionError) as error:
            why, name = (error if isinstance(error, UserError) else too_long()).message, self._profile.columns[j].label
            raise FormulaError(msg("{column} cannot be calculated. {why}", column=name, why=why), why) from None
        self._warnings[j], self._steps.warnings = self._steps.warnings, outer
        self._begun.pop()
        return self._results[j]

    def _whole(self, written: Written) -> Term:
        steps, term = self._steps, self._term(parse(written.text), written.in_workbook)
        if written.typed_over is not None:
            typed = steps.fixed(~np.isnan(written.typed_over)), steps.fixed(written.typed_over)
            return Term(Sort.NUMBER, steps.do("if", *typed, steps.number(term)))
        if term.sort is Sort.ANSWER and not all(isinstance(level.keys[0], float) for level in term.levels):
            return steps.text(term)
        if term.sort not in (Sort.TRUTH, Sort.TEXT):
            return Term(Sort.NUMBER, steps.number(term), term.choices)
        return Term(term.sort, term.step, term.choices)

    def _term(self, node: Node, in_workbook: bool) -> Term:
        steps = self._steps
        if node.kind == "number":
            return self._number(float(node.word))
        if node.kind == "text":
            code = steps.code(node.word)
            return Term(Sort.TEXT, steps.fixed(code), frozenset([code]), node.word.strip())
        if node.kind == "column":
            j = column_named(self._profile, node.word)
            return self._result(j) if j in self._formulas else self._cell(j, in_workbook)
        arguments = [self._term(argument, in_workbook) for argument in node.arguments]
        if node.word == "%" and isinstance(arguments[0].literal, float):
            return replace(self._number(arguments[0].literal / 100), is_percentage=True)
        if node.word == "%":
            return call(steps, "/", [*arguments, self._number(100.0)])
        if node.word == "-" and arguments[0].literal == 0 and isinstance(arguments[1].literal, float):
            return self._number(-arguments[1].literal)
        return call(steps, node.word, arguments)

    def _number(self, value: float) -> Term:
        return Term(Sort.NUMBER, self._steps.fixed(value), frozenset([value]), value)

    def _cell(self, j: int, in_workbook: bool) -> Term:
        column = self._profile.columns[j]
        if column.formula:  # a panel's score
            step = self._steps.include(column.formula.steps)
            return Term(Sort.NUMBER, step, answered=column.states != Status.BLANK)
        cells, none = self._table.columns[j], means_none(self._profile, j)
        if (cells.marks & Mark.FORMULA.value > 0).mean() > _MOSTLY:
            self._steps.warnings.append(
                msg(
                    "{column} holds the results that the workbook has stored, which may have taken a blank for 0. "
                    "Awards allow for that, but the values shown here do not.",
                    column=column.label,
                )
            )
        # A workbook's test for a blank only guards its formula. Taken as a fact, it would make the unknown a 0.
        held = _holds_something(cells)
        answered = held & ~column.blank & (column.states != Status.NIL)
        answered = ~none & (held | (column.states != Status.KNOWN)) if in_workbook else answered
        term = Term(Sort.ANSWER, column=j, label=column.label, none=none, answered=answered)
        if not column.count(Status.KNOWN):
            return replace(term, sort=Sort.UNREADABLE)
        if column.kind.has_levels:
            return replace(term, levels=column.reading.levels, ordered=column.kind is Kind.ORDERED)
        if column.kind in (Kind.TEXT, Kind.IDENTIFIER):
            texts, codes = np.unique(np.array(cell_texts(cells, slice(None)), object), return_inverse=True)
            self._own_values[j] = np.where(column.states == Status.KNOWN, codes, np.nan)
            return replace(term, levels=tuple(Level(text, text, (level_key(text),)) for text in texts.tolist()))
        if column.kind is Kind.DATE and j not in self._own_values:
            days = times_of(cells, np.arange(len(none)), holds_dates=True)
            days[(column.states != Status.KNOWN) | (days > LAST_DAY)] = np.nan
            if np.isnan(days).all():
                return replace(term, sort=Sort.UNREADABLE)
            self._own_values[j] = days
        if column.kind.is_numeric:
            term = replace(term, values=column.values, is_percentage=column.reading.text_scale != 1)
        return replace(term, sort=Sort.NUMBER, step=self._steps.add(Step("cell", column=j)))


def means_none(profile: Profile, j: int) -> Bools:
    """Return the blanks of column `j` that surely hide no value. One that the user is still asked about may."""
    column = profile.columns[j]
    if column.waits and column.waits.shared_out:
        return column.blank
    rule = column.applies_unless
    if not rule or (column.waits and not rule.certain):
        return np.zeros(len(profile), bool)
    return np.asarray((column.states == Status.NOT_APPLICABLE) & ~np.isnan(profile.columns[rule.by].values))


def _holds_something(cells: Column) -> Bools:
    typed: Ints = np.array([*(bool(text.strip()) for text in cells.texts.tolist()), False])[cells.text_codes]
    return np.asarray((typed | ~np.isnan(cells.numbers)) & (cells.marks & Mark.ESTIMATE.value == 0))
