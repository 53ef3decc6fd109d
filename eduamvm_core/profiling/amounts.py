"""Tell amounts from codes among numbers, by heading, form and other columns."""

from collections.abc import Mapping

import numpy as np

from eduamvm_core.base.arrays import Floats
from eduamvm_core.profiling import number_forms as forms
from eduamvm_core.profiling.headings import Hint, hints, legend_of
from eduamvm_core.profiling.profile import ColumnProfile
from eduamvm_core.profiling.tally import Quantity, Tally
from eduamvm_core.settings import Kind

_NAMES_AN_AMOUNT = {Hint.COUNT, Hint.MONEY, Hint.SCORE, Hint.GPA, Hint.PERCENT, Hint.AGE, Hint.MEASURE}
_LAST_YEAR = 2050  # numbers that run on past it are likelier postcodes
_FEWEST_ANSWERS = 8  # among fewer, any count may happen to have only two values
_RELATED = 0.3  # the rank correlation from which a column counts as predictable
_MOST_SUMMED, _SUM_ROWS = 60, 500  # the columns and rows in which a sum is looked for
_SPARE_ROWS = 5  # beyond those that any columns could be made to fit
_EXACT = 1e-8
_SURE = 3.5  # standard errors, which chance rarely reaches even over dozens of columns


def possible_codes(columns: Mapping[int, ColumnProfile]) -> set[int]:
    """Returns the columns of numbers that neither heading, form nor other columns show to be amounts."""
    codes, unproven = set(), []
    for j, column in columns.items():
        if not column.kind.is_numeric or not len(tally := _tally(column)) or _holds_years(column, tally):
            continue
        if _holds_answers(column, tally):
            codes.add(j)
        elif _says_amount(column, tally):
            continue
        elif forms.are_labels(tally) or forms.are_coordinates(tally, column.reading.decimals):
            codes.add(j)
        elif forms.have_one_right_answer(tally) if column.kind is Kind.NUMBER else not forms.look_measured(tally):
            unproven.append(j)
    ranked = [j for j, column in columns.items() if j not in codes and column.kind is not Kind.CATEGORY]
    unproven = sorted(set(unproven) - predictable(unproven, {j: columns[j].values for j in ranked}))
    return codes | (set(unproven) - _parts_of_a_sum(unproven, {j: columns[j] for j in ranked}))


def kind_of_labels(column: ColumnProfile) -> Kind | None:
    """Returns the kind of numbers that can only be labels: student numbers, and classes such as 10.1 and 11.3."""
    if not column.kind.is_numeric or not len(tally := _tally(column)) or _says_amount(column, tally):
        return None
    if column.kind is Kind.NUMBER:
        return Kind.CATEGORY if forms.are_subdivisions(tally) else None
    return Kind.IDENTIFIER if forms.are_issued(tally) and not column.reading.style.grouping else None


def _tally(column: ColumnProfile) -> Tally:
    return Tally(*np.unique(column.values[~np.isnan(column.values)], return_counts=True))


def _holds_years(column: ColumnProfile, tally: Tally) -> bool:
    return bool(column.reading.quantity is Quantity.YEAR and tally.numbers[-1] <= _LAST_YEAR)


def _holds_answers(column: ColumnProfile, tally: Tally) -> bool:
    """A yes or no, or numbers that the heading explains one by one, whatever else it says."""
    if column.kind is not Kind.INTEGER:
        return False
    explained = np.count_nonzero(np.isin(tally.numbers, legend_of(column.name)))
    return bool((len(tally) == 2 and tally.total >= _FEWEST_ANSWERS) or explained > max(len(tally) / 2, 1))


def _says_amount(column: ColumnProfile, tally: Tally) -> bool:
    """By a word of the heading or by the cells' spelling, where the numbers could be what that names."""
    heading, style = hints(column.name), column.reading.style
    named = set() if Hint.CODE in heading else heading & _NAMES_AN_AMOUNT  # "Fee type" names no fee
    if forms.are_a_short_list(tally):
        named -= {Hint.MONEY}
    if forms.fill_blocks_of_hundreds(tally):
        named -= {Hint.MEASURE, Hint.SCORE}
    has_unit = bool(style.prefix or style.suffix) and not ("%" in style.suffix and forms.are_mostly_none(tally))
    has_thousands = style.grouping and np.abs(tally.numbers).max() >= 1000
    return bool(named or has_unit or (has_thousands and not forms.fill_a_short_run(tally)))


def predictable(asked: list[int], columns: Mapping[int, Floats]) -> set[int]:
    """Those of the `asked` columns that rise or fall with another."""
    if not asked:
        return set()
    places = {j: place for place, j in enumerate(columns)}
    own = [places[j] for j in asked]
    ranks = np.array([_ranks(values) for values in columns.values()])
    known = (~np.isnan(ranks)).astype(np.float32)
    ranks = np.nan_to_num(ranks, copy=False)
    rows = np.maximum(known[own] @ known.T, 1)
    related = np.abs(ranks[own] @ ranks.T) / rows
    related[np.arange(len(own)), own] = 0
    found = ((related >= _RELATED) & (related * np.sqrt(rows) >= _SURE)).any(axis=1)
    return {j for j, predicted in zip(asked, found, strict=True) if predicted}


def _parts_of_a_sum(asked: list[int], columns: Mapping[int, ColumnProfile]) -> set[int]:
    """Those of the `asked` columns that others give exactly. A small part hardly correlates with its total."""
    full = [j for j, column in columns.items() if column.kind.is_numeric and column.missing <= column.applicants / 2]
    if not asked or not 2 < len(full) <= _MOST_SUMMED:
        return set()
    complete = np.flatnonzero(~np.any([np.isnan(columns[j].values) for j in full], axis=0))[:_SUM_ROWS]
    rows = np.unique(np.column_stack([columns[j].values[complete] for j in full]), axis=0)
    if len(rows) < len(full) + _SPARE_ROWS:
        return set()
    rows = (rows - rows.mean(axis=0)) / np.where(rows.std(axis=0) > 0, rows.std(axis=0), np.inf)
    _, sizes, directions = np.linalg.svd(rows, full_matrices=False)
    tied = (np.abs(directions[sizes < _EXACT * sizes[0]]) > _EXACT).any(axis=0) & rows.any(axis=0)
    return set(asked).intersection(np.array(full)[tied].tolist())


def _ranks(values: Floats) -> Floats:
    """With a mean of 0 and a deviation of 1."""
    known = ~np.isnan(values)
    _, which, counts = np.unique(values[known], return_inverse=True, return_counts=True)
    middles = (counts.cumsum() - counts / 2)[which]
    ranks = np.full(len(values), np.nan, np.float32)
    ranks[known] = (middles - middles.mean()) / (middles.std() or 1)
    return ranks
