"""All of a project's results into the schema and out again."""

from dataclasses import replace

import numpy as np

from eduamvm_core.awards.ranking import Verdict
from eduamvm_core.base.messages import msg
from eduamvm_core.base.status import Status
from eduamvm_core.evaluation.masking import Masking, Scenario
from eduamvm_core.evaluation.result import Case, Design, Evaluated, Evaluation, Test
from eduamvm_core.profiling.profile import Profile
from eduamvm_core.project import schema
from eduamvm_core.project.schema import checked, or_nan
from eduamvm_core.project.stored_fills import restored_fills, stored_fills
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
        schema.Awarded(a.rank, a.chance, a.verdict, a.placed) if a else None,
    )


def with_results(now: Round, results: schema.Results) -> Round:
    """Results are placed by row and column, so they are left out where the source is now read otherwise."""
    now, profile = replace(now, program=results.program), now.dataset.unanswered
    misread = msg(
        "This version reads the spreadsheet differently from version {version}, which saved the project, so the "
        "stored results are not shown. The settings, verified values and history are kept.",
        version=now.program,
    )
    if results.columns != _columns(profile) or not np.array_equal(results.row_numbers, now.table.row_numbers):
        return replace(now, caveat=misread)
    fills = restored_fills(results.fills, profile) if results.fills else None
    if fills and any((c.states[fills.of_column(j)[0]] != Status.BLANK).any() for j, c in enumerate(profile.columns)):
        return replace(now, caveat=misread)
    return replace(
        now,
        first_fills=fills,
        evaluation=_restored_evaluation(results.evaluation, profile) if results.evaluation else None,
        outcome=_restored_awards(results.awards, len(profile)) if results.awards else None,
    )


def _columns(profile: Profile) -> list[tuple[str, tuple[str, ...]]]:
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


def _restored_evaluation(m: schema.Measured, profile: Profile) -> Evaluation:
    def case(gaps: schema.Gaps) -> Case:
        return Case(gaps.blanks, gaps.share, Severity(gaps.severity), gaps.method)

    readings = {column.name: column.reading for column in profile.columns}
    columns = tuple(
        Evaluated(c.name, Category(c.category), readings[c.name], case(c.as_it_is), tuple(map(case, c.scenarios)))
        for c in m.columns
    )
    return Evaluation(
        Design(m.repeats, m.methods, Masking(m.masking), m.most_rows),
        m.rows,
        len(profile),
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
    return AwardOutcome(
        checked(a.rank, "iu", rows), checked(a.chance, "f", rows), verdict, checked(a.placed, "b", rows)
    )
