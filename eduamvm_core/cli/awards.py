"""Rank applicants for awards, and show whose award depends on an estimate and whom to ask."""

import argparse
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from eduamvm_core.awards.award_list import fund_lists
from eduamvm_core.awards.columns import find_column
from eduamvm_core.awards.fairness import Fairness, fairness, try_known_cells
from eduamvm_core.awards.what_if import USUAL_CHANGE, WhatIf, what_if
from eduamvm_core.base.messages import Message, msg, plural, tr
from eduamvm_core.base.progress import Progress
from eduamvm_core.charts.awards import around_cut_off, cut_off_chart
from eduamvm_core.cli import common
from eduamvm_core.cli.awards_json import fairness_data, ranking_data, what_if_data
from eduamvm_core.cli.common import Outcome
from eduamvm_core.cli.deciding import add_deciding_options, deciding_data, project_to_save, with_rulings
from eduamvm_core.cli.papers import add_papers_options, with_papers
from eduamvm_core.cli.policy import add_policy_options, policy_from
from eduamvm_core.dataset.request_sheet import read_answers
from eduamvm_core.reports.award_summary import at_the_deadline, cautions, conclusion, left_unasked
from eduamvm_core.reports.awards import AwardWords
from eduamvm_core.reports.fairness import fairness_table
from eduamvm_core.reports.panel import ranked_panels
from eduamvm_core.reports.policy import policy_lines
from eduamvm_core.results.round import Round
from eduamvm_core.round import outputs
from eduamvm_core.round.actions import fill, revise
from eduamvm_core.round.closing import close_round
from eduamvm_core.round.guard import Output, check_outputs
from eduamvm_core.round.papers import save_decision
from eduamvm_core.round.ranking import in_words, rank, scoring_rules

_LINES = 20  # of each table in the text; the JSON and the exports have all


def describe(parser: argparse.ArgumentParser) -> None:
    """Add the command's options."""
    common.add_reading_options(parser)
    add_policy_options(parser)
    add_deciding_options(parser)
    add, change = parser.add_argument, common.whole_number(1, 100)
    add("--answers", type=Path, action="append", default=[], metavar="FILE", help=tr("a request sheet, filled in"))
    add("--what-if", action="append", default=[], metavar="COL", help=tr("suppose its blanks are higher, and lower"))
    add("--change", type=change, default=round(100 * USUAL_CHANGE), metavar="PERCENT", help=tr("by (default: 30)"))
    add("--fairness", action="append", nargs="?", default=[], metavar="COL", help=tr("compare these groups"))
    add("-o", "--export", type=Path, metavar="XLSX", help=tr("save the ranked list here"))
    add("--requests", type=Path, metavar="XLSX", help=tr("save the request sheet here"))
    add("--ask", type=common.whole_number(1), metavar="N", help=tr("how many applicants the request sheet asks"))
    add("--chart", type=Path, metavar="PNG", help=tr("save the chart here as PNG, SVG or PDF"))
    add("--save-settings", type=Path, metavar="FILE", help=tr("save the settings, with the policy, for next time"))
    add("--decision", type=Path, metavar="OUT.pdf", help=tr("save the decision to sign here, as PDF or XLSX"))
    add_papers_options(parser)
    common.add_overwrite_option(parser)


def run(arguments: argparse.Namespace) -> Outcome:
    """Rank the applicants, save what was asked for, and return the text or the JSON."""
    a, progress = arguments, common.console_progress()
    project = project_to_save(a)
    now = with_papers(common.round_from(a, a.reopen), a)
    files = {
        Output.RANKING: a.export,
        Output.REQUESTS: a.requests,
        Output.DECISION: a.decision,
        Output.CHART: a.chart,
        Output.SETTINGS: a.save_settings,
        Output.PROJECT: project,
    }
    check_outputs(now, files.items(), overwrite=a.overwrite)
    now = revise(
        now, msg("Change the policy"), replace(now.settings, policy=policy_from(a, now.settings.policy, now.profile))
    )
    now, mismatches = _with_answers(now, a.answers)
    now = with_rulings(now, a)
    rules = scoring_rules(now)
    shifted = [find_column(now.profile, name) for name in a.what_if]
    groupings = [None, *(find_column(now.profile, name) for name in a.fairness if name)] if a.fairness else []
    now = fill(now, progress)
    decision = rank(now, progress=progress)
    now = close_round(now, decision) if a.close else now
    cases = [what_if(decision, j, sign * a.change / 100, progress) for j in shifted for sign in (1, -1)]
    trials = try_known_cells(now.profile, now.settings, now.filled, rules.columns if groupings else (), progress)
    compared = [fairness(decision, trials, j) for j in groupings]
    words = in_words(now, decision)
    _save(a, now, words, progress)
    if project:
        outputs.save_project(now, project, overwrite=a.overwrite, progress=progress)
    saved = [path for path in files.values() if path]
    if not a.json:  # which has an entry for every applicant
        saved_lines = "\n".join(common.saved_lines(saved))
        return Outcome(
            {}, "\n\n".join(filter(None, [*_text(words, cases, compared, now.settings.papers.currency), saved_lines]))
        )
    data = ranking_data(words) | {"mismatches": mismatches, "saved": saved}
    data["panels"] = [panel.data() for panel in ranked_panels(words)]
    data |= deciding_data(now)
    data["what_if"] = [what_if_data(words, case) for case in cases]
    data["fairness"] = [fairness_data(decision, each) for each in compared]
    return Outcome(data, "")


def _with_answers(now: Round, paths: list[Path]) -> tuple[Round, list[str]]:
    """A later sheet corrects an earlier one."""
    corrections, mismatches = now.corrections, list[Message]()
    for path, sheet in [(path, read_answers(path, now.dataset)) for path in paths]:
        corrections, count, file = corrections.with_cells(sheet.cells), len(sheet.cells), path.name
        common.warn(plural("{file}: {count:,} answer taken.", "{file}: {count:,} answers taken.", count, file=file))
        for mismatch in sheet.mismatches:
            mismatches.append(msg("{file}: {problem}", file=file, problem=mismatch))
            common.warn(mismatches[-1])
    return revise(now, msg("Merge answers"), corrections=corrections), list(map(str, mismatches))


def _save(a: argparse.Namespace, now: Round, words: AwardWords, progress: Progress) -> None:
    decision = words.decision
    if a.export:
        outputs.save_ranking(now, a.export, words, overwrite=a.overwrite, progress=progress)
    if a.requests:
        count = a.ask or decision.worth_asking
        outputs.save_requests(now, a.requests, words, count, overwrite=a.overwrite, progress=progress)
        if warning := left_unasked(decision, count):
            common.warn(warning)
    if a.chart:
        chart = partial(cut_off_chart, around_cut_off(decision, decision.most_open_group))
        outputs.save_chart(now, a.chart, chart, overwrite=a.overwrite)
    if a.save_settings:
        outputs.save_settings(now, a.save_settings, overwrite=a.overwrite)
    if a.decision:  # last, since the request sheet is wanted most when this is refused
        save_decision(now, a.decision, words, overwrite=a.overwrite, progress=progress)


def _text(words: AwardWords, cases: list[WhatIf], compared: list[Fairness], currency: str) -> Iterator[str]:
    decision, ranking = words.decision, words.decision.ranking
    yield "\n".join(filter(None, [conclusion(decision), at_the_deadline(decision), *cautions(decision)]))
    yield "\n".join(policy_lines(decision.rules, currency=currency))
    for fund in fund_lists(decision) if len(ranking.funds) > 1 else ():
        yield words.ranking_table(fund.winners[-_LINES:], fund.name).as_text() if len(fund.winners) else ""
    for group, (name, places) in enumerate(zip(decision.rules.groups, decision.rules.places.tolist(), strict=True)):
        rows = ranking.of_group(group)
        near = rows[max(min(places, len(rows)) - _LINES // 2, 0) :][:_LINES]
        title = tr("Around the cut-off: {group}", group=name) if name else tr("Around the cut-off")
        yield words.ranking_table(near, title).as_text() if places else ""
    if decision.requests:
        yield words.request_table(decision.requests[:_LINES]).as_text()
    for panel in ranked_panels(words):
        yield panel.leans().as_text()
        yield panel.readings(_LINES).as_text()
    for case in cases:
        table = words.what_if_table(case, case.changed[:_LINES])
        yield table.as_text() if table.rows else table.title
    for each in compared:
        yield fairness_table(decision, each).as_text()
