"""Make the column that a formula gives, from the known cells alone."""

from dataclasses import replace
from math import floor, log10

import numpy as np

from eduamvm_core.base.arrays import Floats, Ints
from eduamvm_core.base.brackets import renamed
from eduamvm_core.base.formula import Formula
from eduamvm_core.base.messages import Message, msg, plural
from eduamvm_core.base.numerals import NumberStyle
from eduamvm_core.base.shortening import short, some_of
from eduamvm_core.base.status import Status
from eduamvm_core.base.table import Table
from eduamvm_core.calculation.binding import Bound
from eduamvm_core.calculation.evaluation import Input, divides_by_zero, input_column, input_of, limits, work_out
from eduamvm_core.profiling.profile import ColumnProfile, Note, Profile, Reading
from eduamvm_core.profiling.reading import precision_of, style_of_format
from eduamvm_core.profiling.tally import Quantity
from eduamvm_core.settings import Kind

_ROWS_NAMED = 5
_LETTERS = 40  # of a heading in a formula that is shown
_DIGITS_SHOWN = 4  # of a usual result, at least
_LARGE = 10_000  # amounts from here on are shown without decimals


def calculated_column(profile: Profile, table: Table, j: int, bound: Bound) -> ColumnProfile:
    """Return column `j` with the formula's results. A cell that rests on one that is not known has no value yet."""
    formula, count = bound.formula, len(profile)
    columns = {k: input_column(profile, formula, k) for k in formula.inputs}
    inputs = {k: input_of(own, own.states, own.values) for k, own in columns.items()}
    results = work_out(formula, inputs, count)
    states, values = results.status, results.best
    states[profile.columns[0].states == Status.LEFT_OUT] = Status.LEFT_OUT
    values[states != Status.KNOWN] = np.nan

    reading = Reading(bound.kind, levels=bound.levels, stored=True)
    if not bound.levels:
        reading = _number_reading(values, list(columns.values()), limits(formula, profile))
        if j < len(table.columns) and "%" in (shown_as := table.columns[j].number_format):  # a workbook's own column
            reading = replace(reading, style=style_of_format(shown_as), text_scale=0.01)
    failed = np.flatnonzero(states == Status.LOCKED)
    notes = [*bound.warnings, *_without_value(formula, inputs, failed, table)]
    labels = {own.name: short(own.label, _LETTERS) for own in profile.columns}
    text = renamed(formula.text, lambda name: labels.get(name, name)).removeprefix("=")
    return replace(
        profile.columns[j],
        reading=reading,
        values=values,
        states=states,
        set_aside=msg("Calculated as {formula}.", formula=text),
        notes=tuple(map(Note, notes)),
        formula=formula,
    )


def _number_reading(values: Floats, inputs: list[ColumnProfile], possible: tuple[float, float]) -> Reading:
    """Amounts are written like the money that they come from."""
    known = np.unique(values[~np.isnan(values)])
    usual = float(np.median(np.abs(known[known != 0]))) if known.any() else 1.0
    large = usual >= _LARGE
    money = [own.reading.style for own in inputs if own.reading.quantity is Quantity.AMOUNT and large]
    style = NumberStyle(money[0].decimal, money[0].grouping, money[0].prefix) if money else NumberStyle()
    shown = 0 if large else max(_DIGITS_SHOWN - 1 - floor(log10(usual)), 2)
    decimals = min(max(precision_of(known), 0), shown)
    return Reading(Kind.NUMBER, style=style, stored=True, decimals=decimals, shown_decimals=shown, possible=possible)


def _without_value(formula: Formula, inputs: dict[int, Input], rows: Ints, table: Table) -> list[Message]:
    zero, notes = divides_by_zero(formula, inputs, rows), []
    if zero.any():
        notes.append(
            plural(
                "The formula divides by zero in row {rows}, which has no value. IF or IFERROR can give it one.",
                "The formula divides by zero in rows {rows}, which have no value. IF or IFERROR can give them one.",
                zero.sum(),
                rows=some_of(list(map(table.row_name, rows[zero].tolist())), _ROWS_NAMED),
            )
        )
    if not zero.all():
        notes.append(
            plural(
                "The formula gives no value in row {rows}.",
                "The formula gives no value in rows {rows}.",
                (~zero).sum(),
                rows=some_of(list(map(table.row_name, rows[~zero].tolist())), _ROWS_NAMED),
            )
        )
    return notes
