"""The report for the committee, who read its first page, and the auditor, who reads the rest."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from msgspec import structs

from eduamvm_core.awards.ranking import Verdict
from eduamvm_core.base.messages import Message, figure, msg, plural, tr
from eduamvm_core.base.progress import Progress
from eduamvm_core.base.status import Status
from eduamvm_core.base.table import ADDED
from eduamvm_core.charts.awards import around_cut_off, cut_off_chart
from eduamvm_core.charts.diagnostics import distributions_chart, map_chart
from eduamvm_core.diagnostics.diagnosis import Diagnosis, diagnose
from eduamvm_core.methods.registry import METHODS, label
from eduamvm_core.reports import award_summary, diagnostics
from eduamvm_core.reports.answer_checks import explained_plan
from eduamvm_core.reports.awards import NONE, AwardWords
from eduamvm_core.reports.panel import ranked_panels
from eduamvm_core.reports.pdf.accuracy import accuracy
from eduamvm_core.reports.pdf.blocks import Block, Role, Text
from eduamvm_core.reports.pdf.decision import AwardLists
from eduamvm_core.reports.pdf.record import MOST_LINES, at_most, identification, record
from eduamvm_core.reports.policy import policy_lines
from eduamvm_core.reports.result_table import ResultTable
from eduamvm_core.reports.summary import fill_summary, gaps_summary
from eduamvm_core.results.round import Round
from eduamvm_core.settings.terms import title
from eduamvm_core.sheets.addresses import letters

_PANELS = 6  # of known against filled values, in one picture
_MOST_PANELS, _MOST_REQUESTS = 36, 20
_MOST_LISTED = 3000  # in all groups together


def title_of(words: AwardWords | Message | None) -> Message:
    """Return the report's title, which is about the awards once there are some."""
    return msg("Report for the committee") if isinstance(words, AwardWords) else msg("Report on missing data")


def committee_report(now: Round, words: AwardWords | Message | None, progress: Progress) -> list[Block]:
    """Return the report's blocks. `words` is the ranking, or why there is none, or None without a policy."""
    profile, fills = now.profile, now.filled
    diagnosis = diagnose(profile, now.table.row_numbers, fills, now.table.layout, progress.part(0, 0.15))
    how_accurate, measured = accuracy(now, progress.part(0.15, 1))
    findings = [f"{gaps_summary(profile)} {fill_summary(profile, fills)}" if profile.missing else gaps_summary(profile)]
    findings += [diagnostics.conclusion(diagnosis)] if diagnosis.patterns else []
    findings += [how_accurate]
    if profile.questions:
        findings.append(
            plural(
                "{count:,} question about this file has not been answered, so what it concerns was left as it is.",
                "{count:,} questions about this file have not been answered, so what they concern was left as it is.",
                len(profile.questions),
            )
        )
    if words:
        findings.insert(0, award_summary.conclusion(words.decision) if isinstance(words, AwardWords) else str(words))
    return [
        Text(title_of(words), Role.TITLE),
        identification(now),
        Text(tr("In short"), Role.HEADING),
        *(Text(finding, Role.BULLET) for finding in findings),
        Text(tr("An estimate is not a fact. Verify it before it decides anyone’s award."), Role.BULLET),
        *_awards(now, words),
        *_missing(now, diagnosis),
        *_done(now, diagnosis),
        *measured,
        *record(now),
    ]


def _name(now: Round, j: int) -> str:
    """Name a column with its letter, by which an auditor finds it whatever script the heading is in."""
    column = now.table.columns[j]
    return column.name if column.position == ADDED or now.table.parts else f"{letters(column.position)} · {column.name}"


def _missing(now: Round, diagnosis: Diagnosis) -> Iterator[Block]:
    columns, layout = now.profile.columns, now.table.layout
    yield Text(tr("What was missing"), Role.HEADING)
    yield f"{layout.summary} {gaps_summary(now.profile)}" if layout else str(gaps_summary(now.profile))
    counted = {tr("Blank"): Status.BLANK, tr("Does not apply"): Status.NOT_APPLICABLE, tr("Suspect"): Status.SUSPECT}
    counted = {name: state for name, state in counted.items() if any(c.count(state) for c in columns)}
    rows = [
        [
            *(_name(now, j), title(c.kind), title(c.severity)),
            figure(c.share_missing, ".1%"),
            *(figure(c.count(state)) for state in counted.values()),
        ]
        for j, c in enumerate(columns)
        if not c.derived_from  # whose gaps are those of the columns that it is worked out from
    ]
    yield ResultTable("", [tr("Column"), tr("Kind"), tr("Severity"), tr("Missing"), *counted], rows, 3)
    if diagnosis.patterns:
        yield map_chart(diagnosis)
        yield Text(tr("Do the blanks fall by chance?"), Role.HEADING)
        yield Text(diagnostics.conclusion(diagnosis), Role.LEAD)
        yield diagnostics.explanation(diagnosis)
        for table in (diagnostics.patterns_table, diagnostics.links_table, diagnostics.little_table):
            if (made := table(diagnosis)).rows:
                yield at_most(made, 15)


def _done(now: Round, diagnosis: Diagnosis) -> Iterator[Block]:
    profile, fills, settings = now.profile, now.filled, now.settings
    yield Text(tr("What was done, and why"), Role.HEADING)
    yield Text(fill_summary(profile, fills), Role.LEAD)
    rows, methods = [], {}
    for j, (column, choice) in enumerate(zip(profile.columns, explained_plan(now), strict=True)):
        estimated, deduced = (len(part.rows) if part else 0 for part in (fills.estimated.get(j), fills.deduced.get(j)))
        if estimated:
            methods[choice.method] = METHODS[choice.method].about
        if column.missing:
            counts = map(figure, (estimated, deduced, column.missing - estimated - deduced))
            rows.append([_name(now, j), str(label(choice.method)) if estimated else NONE, str(choice.why), *counts])
    if rows:
        headings = [tr("Column"), tr("Method"), tr("Why"), tr("Estimated"), tr("Deduced"), tr("Left blank")]
        yield ResultTable("", headings, rows, 3, " ".join(f"{label(name)}: {about}" for name, about in methods.items()))
    notes = [[_name(now, j), str(note.text)] for j, column in enumerate(profile.columns) for note in column.notes]
    notes += [
        [_name(now, j), str(column.set_aside)]
        for j, column in enumerate(profile.columns)
        if column.set_aside and not column.missing
    ]
    if notes:
        yield ResultTable(tr("How the columns were read"), [tr("Column"), tr("What was decided")], notes, 2)
    if settings.use_sensitive and (names := [c.name for c in profile.columns if c.sensitive and not c.set_aside]):
        yield tr("Sensitive columns were filled and learned from: {columns}.", columns=", ".join(names))
    if comparisons := diagnosis.comparisons:
        for start in range(0, min(len(comparisons), _MOST_PANELS), _PANELS):
            yield distributions_chart(comparisons[start : start + _PANELS])
        yield Text(diagnostics.WHY_FILLS_DIFFER, Role.NOTE)
        yield replace(diagnostics.comparison_table(diagnosis), title="")


def _awards(now: Round, words: AwardWords | Message | None) -> Iterator[Block]:
    if not words:
        return
    yield Text(tr("Awards"), Role.HEADING)
    if isinstance(words, Message):
        yield str(words)
        return
    decision, ranking = words.decision, words.decision.ranking
    lists = AwardLists(now, words, structs.replace(now.settings.papers, carried=(), blind=False))
    if not decision.is_settled:
        yield tr("This is the list as it stands. It is not final.")
    yield from (*lists.totals(), *lists.lists(), *lists.rulings(), *lists.estimates())
    yield Text(tr("How the awards were decided"), Role.HEADING)
    yield Text(award_summary.conclusion(decision), Role.LEAD)
    yield from filter(None, [award_summary.at_the_deadline(decision)])
    yield from award_summary.cautions(decision)
    yield from (Text(line, Role.BULLET) for line in policy_lines(decision.rules, currency=now.settings.papers.currency))
    yield award_summary.how_ranked(decision)
    if ranking.places:
        yield cut_off_chart(around_cut_off(decision, decision.most_open_group))
    hopeless = (ranking.verdict == Verdict.INCOMPLETE) & ~ranking.undecided & ~ranking.placed
    listed = ~np.isin(ranking.verdict, (Verdict.IN, Verdict.OUT)) & ~hopeless
    groups = [rows[listed[rows]] for rows in map(ranking.of_group, range(len(decision.rules.groups)))]
    longest = _longest_list([len(rows) for rows in groups])
    for name, rows in zip(decision.rules.groups, groups, strict=True):
        if len(rows):
            heading = tr("Whose award is still open")
            yield at_most(words.ranking_table(rows, f"{heading}: {name}" if name else heading), longest)
    if decision.requests:
        yield at_most(words.request_table(decision.requests), _MOST_REQUESTS)
    for panel in ranked_panels(words):
        yield panel.leans()
        if (readings := panel.readings()).rows:
            yield at_most(readings, _MOST_REQUESTS)


def _longest_list(lengths: list[int]) -> int:
    """Where to cut the groups' lists, so that the report does not grow with the table."""
    return next((most for most in range(MOST_LINES, 1, -1) if np.minimum(lengths, most).sum() <= _MOST_LISTED), 1)
