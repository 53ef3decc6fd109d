"""Which columns' estimates can be trusted, and by how much, in their own units."""

from enum import IntEnum
from typing import NamedTuple

from eduamvm_core.base.messages import figure, listing, msg, plural, tr
from eduamvm_core.evaluation.result import MAE, RMSE, Evaluated, Evaluation
from eduamvm_core.methods.registry import METHODS
from eduamvm_core.reports.result_table import ResultTable
from eduamvm_core.results.round import Round
from eduamvm_core.settings import Settings

_GOOD = 0.5  # of the miss that the average makes: the other columns then explain three quarters of the variation
_ROUGH = 0.85  # beyond, they explain only about a quarter of it
_NONE = "–"


class Trust(IntEnum):
    """How a column's estimates did on its known cells, from best to worst."""

    GOOD = 0
    ROUGH = 1
    WEAK = 2
    UNMEASURED = 3


class ColumnTrust(NamedTuple):
    """One column's line: its grade, and its typical miss beside that of the average, in words."""

    trust: Trust
    column: str
    cells: int
    miss: str = _NONE
    miss_of_average: str = _NONE


def method_used(settings: Settings, column: str) -> str:
    """Return the method or strategy that fills a column."""
    chosen = settings.column(column).method or settings.method
    return chosen if chosen and chosen in METHODS else settings.strategy


def column_trust(now: Round, evaluation: Evaluation) -> list[ColumnTrust]:
    """Grade each column that has estimates, the best first. Before a fill, grade those that would have some."""
    columns, methods, errors = now.profile.columns, evaluation.design.methods, evaluation.by_column()
    if now.fills:
        counts = {j: len(part.rows) for j, part in now.fills.estimated.items()}
    else:
        counts = {j: column.missing for j, column in enumerate(columns) if column.estimated}
    places, lines = {column.name: c for c, column in enumerate(evaluation.columns)}, []
    for j in sorted(j for j in counts if counts[j]):
        c, method = places.get(columns[j].name), method_used(now.settings, columns[j].name)
        line = ColumnTrust(Trust.UNMEASURED, columns[j].label, counts[j])
        if c is not None and {method, "mean"} <= set(methods):
            column = evaluation.columns[c]
            misses = errors[_nearest_scenario(column), :, c, MAE if column.reading.levels else RMSE]
            own, plain = misses[methods.index(method)], misses[methods.index("mean")]
            if own >= 0:  # or no cell of it could be hidden
                trust = Trust.GOOD if own <= _GOOD * plain else Trust.ROUGH if own <= _ROUGH * plain else Trust.WEAK
                line = line._replace(trust=trust, miss=_miss(column, own), miss_of_average=_miss(column, plain))
        lines.append(line)
    return sorted(lines, key=lambda line: line.trust)


def trust_summary(lines: list[ColumnTrust]) -> str:
    """Say in how many columns the estimates are good, rough and weak."""
    if not lines:
        return tr("No cell is estimated, so there is nothing to take on trust.")
    good, rough, weak, unmeasured = (sum(line.trust is trust for line in lines) for trust in Trust)
    parts = [
        (good, plural("good in {count:,} column", "good in {count:,} columns", good)),
        (rough, plural("rough in {count:,} column", "rough in {count:,} columns", rough)),
        (weak, plural("weak in {count:,} column", "weak in {count:,} columns", weak)),
        (unmeasured, plural("not measured in {count:,} column", "not measured in {count:,} columns", unmeasured)),
    ]
    return tr("The estimates are {grades}.", grades=listing(words for count, words in parts if count))


def trust_table(lines: list[ColumnTrust]) -> ResultTable:
    """Tabulate each column's grade and typical miss."""
    grades = {
        Trust.GOOD: msg("Good: far closer than the average"),
        Trust.ROUGH: msg("Rough: verify where it matters"),
        Trust.WEAK: msg("Weak: about as far off as the average"),
        Trust.UNMEASURED: msg("Not measured"),
    }
    explained = {
        tr("Typically off by"): tr("How far the estimates were from known cells that had been hidden."),
        tr("With the average"): tr("The same, if everyone were given the column’s average or commonest answer."),
    }
    rows = [[own.column, str(grades[own.trust]), own.miss, own.miss_of_average, figure(own.cells)] for own in lines]
    headings = [tr("Column"), tr("Trust"), *explained, tr("Estimated cells")]
    caption = tr("Real blanks may be harder to estimate than hidden cells.")
    return ResultTable(tr("How far to trust each column"), headings, rows, 2, caption, explained)


def _nearest_scenario(column: Evaluated) -> int:
    """The one that hid about as much of the column as is really blank."""
    gaps = [abs(case.share - column.as_it_is.share) for case in column.scenarios]
    return gaps.index(min(gaps))


def _miss(column: Evaluated, error: float) -> str:
    if column.reading.levels:
        return tr("{share} wrong", share=figure(error, ".0%"))
    return column.reading.show_amount(error)
