"""The report's section on measured accuracy."""

from collections.abc import Iterator
from dataclasses import replace

from eduamvm_core.base.errors import UserError
from eduamvm_core.base.messages import figure, tr
from eduamvm_core.base.progress import Progress
from eduamvm_core.charts.evaluation import degradation_chart
from eduamvm_core.evaluation.experiment import evaluate, quick_design
from eduamvm_core.evaluation.result import CLEAR_GAIN, MAE, RMSE, SCENARIOS, Design, Evaluation
from eduamvm_core.methods.registry import label
from eduamvm_core.reports.evaluation import evaluation_tables, how_measured, scenario_name
from eduamvm_core.reports.pdf.blocks import Block, Role, Text
from eduamvm_core.reports.result_table import ResultTable
from eduamvm_core.reports.trust import method_used
from eduamvm_core.results.round import Round


def accuracy(now: Round, progress: Progress) -> tuple[str, list[Block]]:
    """Return the finding on accuracy in a sentence, and the report's section on it."""
    heading = Text(tr("Measured accuracy"), Role.HEADING)
    try:
        evaluation = _evaluation(now, progress)
    except UserError as error:
        return str(error.message), [heading, str(error.message)]
    how = how_measured(evaluation)
    if evaluation is not now.evaluation:
        how = tr("A quick check was run for this report. {how}", how=how)
    elif evaluation.design.repeats < Design().repeats:
        how = tr("A quick check. {how}", how=how)
    pooled = evaluation_tables(evaluation)[0]
    used = _estimated_by(now, evaluation)
    finding = _finding(evaluation, used)
    return finding, [
        heading,
        Text(finding, Role.LEAD),
        f"{how} {tr('Real blanks may be harder to estimate than hidden cells.')}",
        _by_column(evaluation, used),
        _every_method(pooled),
        degradation_chart(evaluation),
    ]


def _evaluation(now: Round, progress: Progress) -> Evaluation:
    """Return an evaluation of the methods that were really used, running a quick one if need be."""
    used = sorted({method_used(now.settings, column.name) for column in now.profile.columns} | {"mean"})
    if now.evaluation and set(used) <= set(now.evaluation.design.methods):
        return now.evaluation
    design = quick_design(now.profile)
    design = replace(design, methods=tuple(dict.fromkeys([*design.methods, *used])))
    return evaluate(now.profile, now.settings, design, progress)


def _estimated_by(now: Round, evaluation: Evaluation) -> dict[int, str]:
    """Return the method used for each evaluated column that has estimates.

    By the evaluation's column. Complete columns that are easy to predict would flatter the estimates.
    """
    estimated = {now.profile.columns[j].name for j, part in now.filled.estimated.items() if len(part.rows)}
    used = {c: method_used(now.settings, column.name) for c, column in enumerate(evaluation.columns)}
    return {c: method for c, method in used.items() if evaluation.columns[c].name in estimated} or used


def _finding(evaluation: Evaluation, used: dict[int, str]) -> str:
    """Say how accurate the methods that were used are. They need not be those that did best."""
    gain = evaluation.gain(used)
    if gain < CLEAR_GAIN:
        return tr("Tried on known cells, the estimates were no better than filling with each column’s average.")
    return tr(
        "Tried on known cells, the estimates’ errors were {gain:.0%} smaller than when filling with the average.",
        gain=gain,
    )


def _by_column(evaluation: Evaluation, used: dict[int, str]) -> ResultTable:
    errors, methods = evaluation.by_column(), evaluation.design.methods

    def lines() -> Iterator[list[str]]:
        for c, method in used.items():
            column = evaluation.columns[c]
            misses = [*errors[:, methods.index(method), c], errors[:, methods.index("mean"), c].mean(axis=0)]
            if column.reading.levels:
                shown = [tr("{share} wrong", share=figure(miss[MAE], ".0%")) for miss in misses]
            else:
                shown = [column.reading.show_amount(miss[RMSE]) for miss in misses]
            yield [column.label, str(label(method)), *shown]

    headings = [tr("Column"), tr("Method"), *map(scenario_name, SCENARIOS), tr("With the average")]
    caption = tr("The typical miss (RMSE) in the column’s own units, beside that of giving everyone the average.")
    return ResultTable(tr("How far off an estimate typically is"), headings, list(lines()), 2, caption)


def _every_method(pooled: ResultTable) -> ResultTable:
    """Title the table of all methods, and explain each measure once.

    The window explains each heading on hover. On paper, once for each measure is enough.
    """
    once = {meaning: heading.partition(", ")[0] for heading, meaning in pooled.explanations.items()}
    explanations = {heading: meaning for meaning, heading in once.items()}
    return replace(pooled, title=tr("Every method, over all columns"), explanations=explanations)
