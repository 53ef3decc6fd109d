"""An evaluation in words and tables. The tables are numbered as in the EDU-AMVM paper."""

from collections import Counter
from itertools import compress
from typing import SupportsFloat

import numpy as np

from eduamvm_core.base.messages import figure, listing, plural, tr
from eduamvm_core.base.shortening import some_of
from eduamvm_core.evaluation.masking import Masking, Scenario
from eduamvm_core.evaluation.result import CLEAR_GAIN, MAE, MAPE, RMSE, SCENARIOS, Case, Evaluated, Evaluation, Test
from eduamvm_core.methods.registry import label
from eduamvm_core.reports.result_table import ResultTable
from eduamvm_core.settings.terms import title

_NONE = "–"
_SIGNIFICANT = 0.05


def conclusion(evaluation: Evaluation) -> str:
    """Say which methods are the most accurate, and by how much they beat the average."""
    methods, errors = evaluation.design.methods, evaluation.pooled()[..., RMSE].mean(axis=0)
    leaders = [methods[m] for m in np.flatnonzero(errors <= errors.min() * (1 + CLEAR_GAIN))]
    # Complete columns that are easy to predict would flatter the fills.
    gappy = [c for c, column in enumerate(evaluation.columns) if column.as_it_is.blanks]
    gain = evaluation.gain(dict.fromkeys(gappy or range(len(evaluation.columns)), leaders[0]))
    if gain < CLEAR_GAIN:
        return tr("On this file no method does clearly better than filling with each column's average.")
    winners = plural(
        "{methods} is the most accurate on this file.",
        "{methods} are about equally accurate on this file.",
        len(leaders),
        methods=listing(map(label, leaders)),
    )
    if gappy:
        return tr(
            "{winners} In the columns with blanks, errors are {gain:.0%} smaller than filling with the average.",
            winners=winners,
            gain=gain,
        )
    return tr("{winners} Errors are {gain:.0%} smaller than filling with the average.", winners=winners, gain=gain)


def how_measured(evaluation: Evaluation) -> str:
    """Say how many times cells were hidden, and in which rows and columns."""
    design = evaluation.design
    hiding = plural(
        "Known cells were hidden and filled again {count} time with few gaps, and as often with many.",
        "Known cells were hidden and filled again {count} times with few gaps, and as often with many.",
        design.repeats,
    )
    parts = [str(hiding)]
    if evaluation.rows < evaluation.all_rows:
        parts.append(
            tr("A sample of {rows:,} of the {all:,} rows was used.", rows=evaluation.rows, all=evaluation.all_rows)
        )
    if len(evaluation.columns) == design.most_columns:
        parts.append(tr("The {count:,} columns with most blanks were measured.", count=design.most_columns))
    if design.masking is Masking.DEPENDENT:
        parts.append(tr("Which cells were hidden depended on another column."))
    return " ".join(parts)


def scenario_name(scenario: Scenario) -> str:
    """Return a scenario's name in the user's words."""
    return tr("Few gaps") if scenario is Scenario.LOW else tr("Many gaps")


def evaluation_tables(evaluation: Evaluation) -> list[ResultTable]:
    """Return all of an evaluation's tables, with the errors over all columns first."""
    return [
        _pooled(evaluation),
        *(_by_column(evaluation, s) for s in range(len(SCENARIOS))),
        _tests(evaluation),
        _distribution(evaluation),
        _selection(evaluation),
        _before_and_after(evaluation),
        _utilisation(evaluation),
    ]


def _situations() -> list[str]:
    return [tr("This file"), *map(scenario_name, SCENARIOS)]


def _cases(column: Evaluated) -> tuple[Case, ...]:
    return column.as_it_is, *column.scenarios


def _metric_explanations() -> dict[str, str]:
    return {
        "RMSE": tr("Root mean squared error: the typical miss, with large misses counting more."),
        "MAE": tr("Mean absolute error: the average miss."),
        "MAPE": tr("Mean absolute percentage error: the average miss as a percentage of the true value."),
    }


def _percent(value: float) -> str:
    return _NONE if np.isnan(value) else figure(value, ",.1f") + "%"


def _without_mape(evaluation: Evaluation) -> str:
    names = [column.label for column in compress(evaluation.columns, evaluation.has_wild_mape())]
    if not names:
        return ""
    return tr("MAPE leaves out {columns}: values near 0 make a percentage meaningless.", columns=some_of(names, 3))


def _pooled(evaluation: Evaluation) -> ResultTable:
    pooled, change = evaluation.pooled(), evaluation.change()
    explained = {
        f"{metric}, {scenario_name(scenario).lower()}": explanation
        for metric, explanation in _metric_explanations().items()
        for scenario in SCENARIOS
    } | {tr("RMSE change"): tr("How much the error grows, or with a minus sign shrinks, from few gaps to many.")}
    rows = [
        [
            str(label(method)),
            *(figure(value, ".3f") for value in pooled[:, m, [RMSE, MAE]].T.ravel()),
            *map(_percent, pooled[:, m, MAPE]),
            figure(change[m], "+.1f") + "%",
        ]
        for m, method in enumerate(evaluation.design.methods)
    ]
    caption = tr("Lower is better. Every column counts equally, and an error of 1 is that of filling with the average.")
    caption = f"{caption} {_without_mape(evaluation)}".strip()
    return ResultTable(tr("Errors over all columns (Table 7)"), [tr("Method"), *explained], rows, 1, caption, explained)


def _by_column(evaluation: Evaluation, s: int) -> ResultTable:
    errors, wild, rows = evaluation.by_column()[s], evaluation.has_wild_mape(), []
    for c, column in enumerate(evaluation.columns):
        for m, method in enumerate(evaluation.design.methods):
            rmse, mae, mape = errors[m, c]
            if column.reading.levels:
                figures = [_NONE, _NONE, _NONE, figure(mae, ".1%")]
            else:
                figures = [
                    column.reading.show_amount(rmse, 3),
                    column.reading.show_amount(mae, 3),
                    _NONE if wild[c] else _percent(mape),
                    _NONE,
                ]
            rows.append([column.label, str(label(method)), *figures])
    explained = _metric_explanations() | {tr("Wrong"): tr("For categories: how often the answer was not the true one.")}
    zeros = plural(
        "MAPE leaves out {count:,} hidden cell whose true value is 0.",
        "MAPE leaves out {count:,} hidden cells whose true value is 0.",
        evaluation.zeros[s].sum(),
    )
    name = tr("Errors in each column's own units, {scenario}", scenario=scenario_name(SCENARIOS[s]).lower())
    caption = f"{zeros if evaluation.zeros[s].any() else ''} {_without_mape(evaluation)}".strip()
    return ResultTable(name, [tr("Column"), tr("Method"), *explained], rows, 2, caption, explained)


def _tests(evaluation: Evaluation) -> ResultTable:
    def verdict(test: Test) -> str:
        return tr("Not clear") if test.p_adjusted >= _SIGNIFICANT else tr("Better") if test.effect > 0 else tr("Worse")

    def p(value: float) -> str:
        return "<" + figure(0.001) if value < 0.001 else figure(value, ".3f")

    explained = {
        tr("Effect"): tr("1 if the method won every repeat, -1 if it lost every one, and 0 if they were even."),
        "p": tr("The chance of so one-sided a result if the two were equally good (Wilcoxon signed-rank test)."),
        tr("Corrected p"): tr("The same, allowing for the number of tests (Holm). Below 0.05 counts as clear."),
    }
    rows = [
        [
            scenario_name(t.scenario),
            str(label(t.method)),
            str(label(t.against)),
            verdict(t),
            figure(t.effect, "+.2f"),
            p(t.p),
            p(t.p_adjusted),
        ]
        for t in evaluation.tests
    ]
    too_few = len(rows) * 2.0 ** (1 - evaluation.design.repeats) >= _SIGNIFICANT
    caption = tr("There were too few repeats for any difference to count as clear.") if too_few else ""
    headings = [tr("Scenario"), tr("Method"), tr("Against"), tr("Verdict"), *explained]
    return ResultTable(tr("Are the differences real?"), headings, rows, 4, caption, explained)


def _distribution(evaluation: Evaluation) -> ResultTable:
    rows = [
        [c.label, title(c.category), *(figure(case.share, ".2%") for case in _cases(c))] for c in evaluation.columns
    ]
    return ResultTable(tr("Share missing (Table 2)"), [tr("Column"), tr("Category"), *_situations()], rows, 2)


def _selection(evaluation: Evaluation) -> ResultTable:
    rows = [
        [
            c.label,
            title(c.category),
            *(f"{title(k.severity)}: {label(k.method)}" if k.blanks else _NONE for k in _cases(c)),
        ]
        for c in evaluation.columns
    ]
    headings = [tr("Column"), tr("Category"), *_situations()]
    return ResultTable(tr("Severity and the rule's method (Tables 3 and 4)"), headings, rows, len(headings))


def _before_and_after(evaluation: Evaluation) -> ResultTable:
    rows = []
    for k, (name, left) in enumerate(zip(_situations(), evaluation.left_blank, strict=True)):
        blanks = [_cases(column)[k].blanks for column in evaluation.columns]
        counts: tuple[SupportsFloat, ...] = (
            evaluation.rows if k else evaluation.all_rows,
            np.count_nonzero(blanks),
            sum(blanks),
            left,
        )
        rows.append([name, *map(figure, counts)])
    headings = [tr("Scenario"), tr("Rows"), tr("Columns with blanks"), tr("Blanks before"), tr("Blanks after")]
    return ResultTable(tr("Blanks before and after (Table 5)"), headings, rows)


def _utilisation(evaluation: Evaluation) -> ResultTable:
    uses = [
        Counter(case.method for case in cases if case.blanks)
        for cases in zip(*map(_cases, evaluation.columns), strict=True)
    ]
    methods = list(dict.fromkeys(["knn", "kmeans", "mice", *(method for use in uses for method in use)]))
    rows = [[name, *(str(use[method]) for method in methods)] for name, use in zip(_situations(), uses, strict=True)]
    headings = [tr("Scenario"), *(str(label(method)) for method in methods)]
    return ResultTable(tr("Columns that the rules give to each method (Table 6)"), headings, rows)
