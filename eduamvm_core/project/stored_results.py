"""All of a project's results into the schema and out again."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from eduamvm_core.awards.ranking import Verdict
from eduamvm_core.base.messages import msg
from eduamvm_core.base.progress import Progress
from eduamvm_core.base.status import Status
from eduamvm_core.dataset.dataset import Dataset
from eduamvm_core.evaluation.masking import Masking, Scenario
from eduamvm_core.evaluation.result import Case, Design, Evaluated, Evaluation, Test
from eduamvm_core.imputation.fills import Fills
from eduamvm_core.profiling.profile import Level, Profile, Reading
from eduamvm_core.project import schema
from eduamvm_core.project.renumbering import fills_in_levels, fills_in_rows, outcome_in_rows
from eduamvm_core.project.schema import checked, or_nan
from eduamvm_core.project.stored_fills import restored_fills, stored_fills
from eduamvm_core.project.stored_reading import Labels, read_for_fills
from eduamvm_core.results.round import AwardOutcome, Round
from eduamvm_core.settings import Category, Severity


def stored_results(now: Round) -> schema.Results | None:
    fills, evaluation, a = now.first_fills, now.evaluation, now.outcome
    if not fills and not evaluation:
        return None
    return schema.Results(
        now.program,
        now.table.row_numbers,
        _columns(now.dataset.unanswered),
        stored_fills(fills) if fills else None,
        _stored_evaluation(evaluation) if evaluation else None,
        schema.Awarded(a.rank, a.chance, a.verdict, a.placed, a.fund) if a else None,
    )


def with_results(now: Round, results: schema.Results, progress: Progress) -> Round:
    """The round with its stored results, unless the source as it is now read lacks one of their rows or columns."""
    now, numbers = replace(now, program=results.program), now.table.row_numbers
    stored_numbers, labels = checked(results.row_numbers, "iu", None), [own for _, own in results.columns]
    is_stored = np.isin(numbers, stored_numbers)
    same_columns = [name for name, _ in results.columns] == [column.name for column in now.table.columns]
    if not same_columns or not np.array_equal(numbers[is_stored], stored_numbers):
        return _without_results(now)
    rows, new_rows = np.flatnonzero(is_stored), np.flatnonzero(~is_stored)
    if results.fills:
        fills = fills_in_rows(restored_fills(results.fills, len(rows), list(map(len, labels))), rows, new_rows)
        if _are_of_another_sheet(fills, now.dataset):
            return _without_results(now)
        dataset = read_for_fills(now.dataset, now.settings, fills, labels, new_rows, progress)
        now = replace(now, dataset=dataset, first_fills=fills_in_levels(fills, labels, dataset.unanswered))
    if results.evaluation:
        readings = {c.name: _like(c.reading, own) for c, own in zip(now.profile.columns, labels, strict=True)}
        now = replace(now, evaluation=_restored_evaluation(results.evaluation, readings, now.profile, len(rows)))
    if results.awards:
        now = replace(now, outcome=outcome_in_rows(_restored_awards(results.awards, len(rows)), rows, new_rows))
    return now


def _without_results(now: Round) -> Round:
    misread = msg(
        "This version reads the spreadsheet differently from version {version}, which saved the project, so the "
        "stored results are not shown. The settings, verified values and history are kept.",
        version=now.program,
    )
    return replace(now, caveat=misread)


def _are_of_another_sheet(fills: Fills, dataset: Dataset) -> bool:
    """A sheet for each faculty may have the same rows and columns. Most fills would then cover known cells."""
    under = [column.states[fills.of_column(j)[0]] for j, column in enumerate(dataset.unanswered.columns)]
    several = dataset.table.layout is not None and len(dataset.table.layout.sheets) > 1
    return several and 2 * int(np.count_nonzero(np.concatenate(under) == Status.KNOWN)) > fills.total


def _like(reading: Reading, labels: Labels) -> Reading:
    """Errors were measured as amounts or as shares of wrong answers, and have to be shown as such."""
    return replace(reading, levels=tuple(Level(label, label, ()) for label in labels))


def _columns(profile: Profile) -> list[tuple[str, Labels]]:
    return [(column.name, tuple(level.label for level in column.reading.levels)) for column in profile.columns]


def _stored_evaluation(e: Evaluation) -> schema.Measured:
    def gaps(case: Case) -> schema.Gaps:
        return schema.Gaps(case.blanks, case.share, case.severity, case.method)

    d = e.design
    columns = [
        schema.MeasuredColumn(c.name, c.category, gaps(c.as_it_is), (gaps(c.scenarios[0]), gaps(c.scenarios[1])))
        for c in e.columns
    ]
    tests = [schema.Comparison(t.scenario, t.method, t.against, t.p, t.p_adjusted, t.effect) for t in e.tests]
    arrays = e.errors, e.yardsticks, e.zeros, e.left_blank
    return schema.Measured(d.repeats, d.methods, d.masking, d.most_rows, e.rows, columns, *arrays, tests)


def _restored_evaluation(
    m: schema.Measured, readings: Mapping[str, Reading], profile: Profile, rows: int
) -> Evaluation:
    def case(gaps: schema.Gaps) -> Case:
        return Case(gaps.blanks, gaps.share, Severity(gaps.severity), gaps.method)

    known_as = {column.name: column.label for column in profile.columns}
    columns = tuple(
        Evaluated(
            c.name,
            Category(c.category),
            readings[c.name],
            case(c.as_it_is),
            tuple(map(case, c.scenarios)),
            known_as.get(c.name, c.name),
        )
        for c in m.columns
    )
    return Evaluation(
        Design(m.repeats, m.methods, Masking(m.masking), m.most_rows),
        m.rows,
        rows,
        columns,
        checked(m.errors, "f", 2, len(m.methods), m.repeats, len(columns), 3),
        checked(m.yardsticks, "f", len(columns), 3),
        checked(m.zeros, "iu", 2, len(columns)),
        checked(m.left_blank, "iu", 3),
        tuple(
            Test(Scenario(t.scenario), t.method, t.against, or_nan(t.p), or_nan(t.p_adjusted), or_nan(t.effect))
            for t in m.tests
        ),
    )


def _restored_awards(a: schema.Awarded, rows: int) -> AwardOutcome:
    verdict = checked(a.verdict, "iu", rows, within=range(len(Verdict)))
    fund = np.zeros(rows, int) if a.fund is None else checked(a.fund, "iu", rows)
    return AwardOutcome(
        checked(a.rank, "iu", rows), checked(a.chance, "f", rows), verdict, checked(a.placed, "b", rows), fund
    )
