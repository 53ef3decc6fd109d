"""Rank applicants for awards, and show whose place depends on an estimate and whom to ask."""

import argparse
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from msgspec.structs import replace

from eduamvm_core.awards.answers import read_answers
from eduamvm_core.awards.columns import amounts, find_column, holds_numbers
from eduamvm_core.awards.decision import Decision, decide
from eduamvm_core.awards.draws import draw_applicants
from eduamvm_core.awards.fairness import Fairness, fairness, try_known_cells
from eduamvm_core.awards.identity import Identity
from eduamvm_core.awards.ranking import Verdict
from eduamvm_core.awards.scoring import ScoringRules
from eduamvm_core.awards.verify import Request
from eduamvm_core.awards.what_if import USUAL_CHANGE, WhatIf, what_if
from eduamvm_core.base.errors import UserError
from eduamvm_core.base.messages import Message, msg, plural, tr
from eduamvm_core.base.progress import Progress
from eduamvm_core.base.status import Status
from eduamvm_core.charts.awards import around_cut_off, cut_off_chart
from eduamvm_core.charts.figures import save_figure
from eduamvm_core.cli import common
from eduamvm_core.cli.common import Outcome
from eduamvm_core.cli.policy import add_policy_options, policy_from
from eduamvm_core.profiling.verified import Verified
from eduamvm_core.reports.award_sheets import export_ranking, export_requests
from eduamvm_core.reports.award_summary import cautions, conclusion
from eduamvm_core.reports.awards import AwardWords
from eduamvm_core.reports.fairness import fairness_table
from eduamvm_core.reports.policy import policy_lines
from eduamvm_core.settings import Settings
from eduamvm_core.sheets.atomic import refuse_to_overwrite, write_atomically
from eduamvm_core.use_cases import Opened, fill_blanks, profile_again

_LINES = 20  # of each table in the text; the JSON and the exports have all


def describe(parser: argparse.ArgumentParser) -> None:
    common.add_reading_options(parser)
    add_policy_options(parser)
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


def run(arguments: argparse.Namespace) -> Outcome:
    a, progress = arguments, common.console_progress()
    start = common.project_from(a)
    opened, settings = start.opened, start.settings
    for source in (a.file, *filter(Path.exists, a.answers)):
        refuse_to_overwrite(source, a.export, a.requests, a.chart, a.save_settings)
    if a.export and a.requests and a.export.resolve() == a.requests.resolve():
        raise UserError(msg("The ranked list and the request sheet need names of their own."))
    # Floors and caps are set before the answers come in, so that an answer moves nobody else's score.
    settings = replace(
        settings, policy=ScoringRules(opened.profile, policy_from(a, settings.policy, opened.profile)).policy
    )
    opened, mismatches = _with_answers(opened, settings, start.verified, a.answers)
    profile, rules = opened.profile, ScoringRules(opened.profile, settings.policy)
    shifted = [find_column(profile, name) for name in a.what_if]
    groupings = [None, *(find_column(profile, name) for name in a.fairness if name)] if a.fairness else []

    fills = start.fills if start.fills and opened is start.opened else fill_blanks(profile, settings, progress)
    draws = draw_applicants(
        opened.source, opened.table, profile, fills, settings.policy.columns, settings.seed, progress
    )
    decision = decide(draws, rules, progress)
    cases = [what_if(decision, j, sign * a.change / 100, progress) for j in shifted for sign in (1, -1)]
    trials = try_known_cells(profile, settings, fills, rules.columns if groupings else (), progress)
    compared = [fairness(decision, trials, j) for j in groupings]
    words = AwardWords(decision, opened.table, Identity(opened.table, profile))
    saved = _save(a, words, settings, progress)

    if not a.json:  # which has an entry for every applicant
        saved_lines = "\n".join(tr("Saved {file}", file=path) for path in saved)
        return Outcome({}, "\n\n".join(filter(None, [*_text(words, cases, compared), saved_lines])))
    data = _data(words) | {"mismatches": mismatches, "saved": saved}
    data["what_if"] = [_what_if_data(words, case) for case in cases]
    data["fairness"] = [_fairness_data(decision, each) for each in compared]
    return Outcome(data, "")


def _with_answers(opened: Opened, settings: Settings, earlier: Verified, paths: list[Path]) -> tuple[Opened, list[str]]:
    """A later sheet corrects an earlier one."""
    sheets = [read_answers(path, opened.table, opened.profile) for path in paths]
    mismatches: list[Message] = []
    for path, sheet in zip(paths, sheets, strict=True):
        count, file = len(sheet.verified), path.name
        common.warn(plural("{file}: {count:,} answer taken.", "{file}: {count:,} answers taken.", count, file=file))
        for mismatch in sheet.mismatches:
            mismatches.append(msg("{file}: {problem}", file=file, problem=mismatch))
            common.warn(mismatches[-1])
    if verified := {key: cell for sheet in sheets for key, cell in sheet.verified.items()}:
        opened = profile_again(opened.source, opened.as_read, settings, {**earlier, **verified})
    return opened, list(map(str, mismatches))


def _save(a: argparse.Namespace, words: AwardWords, settings: Settings, progress: Progress) -> list[Path]:
    decision = words.decision
    if a.export:
        export_ranking(a.export, words, progress)
    if a.requests:
        export_requests(a.requests, words, a.ask or decision.worth_asking, progress)
    if a.chart:
        save_figure(cut_off_chart(around_cut_off(decision, decision.most_open_group)), a.chart)
    if a.save_settings:
        with write_atomically(a.save_settings) as file:
            file.write(settings.to_json())
    return [path for path in (a.export, a.requests, a.chart, a.save_settings) if path]


def _text(words: AwardWords, cases: list[WhatIf], compared: list[Fairness]) -> Iterator[str]:
    decision, ranking = words.decision, words.decision.ranking
    yield "\n".join([conclusion(decision), *cautions(decision)])
    yield "\n".join(policy_lines(decision.rules))
    for group, (name, places) in enumerate(zip(decision.rules.groups, decision.rules.places.tolist(), strict=True)):
        rows = ranking.of_group(group)
        near = rows[max(min(places, len(rows)) - _LINES // 2, 0) :][:_LINES]
        title = tr("Around the cut-off: {group}", group=name) if name else tr("Around the cut-off")
        yield words.ranking_table(near, title).as_text() if places else ""
    if decision.requests:
        yield words.request_table(decision.requests[:_LINES]).as_text()
    for case in cases:
        table = words.what_if_table(case, case.changed[:_LINES])
        yield table.as_text() if table.rows else table.title
    for each in compared:
        yield fairness_table(decision, each).as_text()


def _data(words: AwardWords) -> dict[str, Any]:
    decision, ranking = words.decision, words.decision.ranking
    incomplete = ranking.verdict == Verdict.INCOMPLETE
    columns = {
        "row": words.table.row_numbers,
        "rank": ranking.rank,
        "chance": ranking.chance,
        "verdict": np.array([verdict.name.lower() for verdict in Verdict])[ranking.verdict],
        "placed": ranking.placed,
        "eligible": ~ranking.ineligible,
        "rests_on_estimate": ((ranking.open_cells > 0) | ranking.rests_on_others) & ~ranking.ineligible,
        **{key: np.where(incomplete, np.nan, getattr(ranking, key)) for key in ("score", "low", "high")},
    }
    if decision.rules.group_by is not None:
        columns["group"] = np.array([words.group(row) for row in range(len(words.table))], object)
    lines = zip(*(column[ranking.order].tolist() for column in columns.values()), strict=True)
    return {
        "conclusion": conclusion(decision),
        "cautions": cautions(decision),
        "places": ranking.places,
        "settled": ranking.settled,
        "draws": decision.draws.count,
        "policy": msgspec.to_builtins(decision.rules.policy),
        "applicants": [dict(zip(columns, line, strict=True)) for line in lines],
        "verify": [_request_data(words, request) for request in decision.requests],
    }


def _request_data(words: AwardWords, request: Request) -> dict[str, Any]:
    column = words.decision.rules.profile.columns[request.column]
    value: float | str | None = request.tipping.value if request.tipping else None
    if isinstance(value, float) and column.reading.levels:
        value = float(amounts(column, np.array([value]))[0]) if holds_numbers(column) else column.reading.show(value)
    return {
        "row": int(words.table.row_numbers[request.row]),
        "column": column.name,
        "tipping_value": value,
        "decides": words.what_it_decides(request),
        "basis": "left blank" if request.status is Status.BLANK else request.status.name.lower().replace("_", " "),
        "usefulness": request.usefulness,
    }


def _what_if_data(words: AwardWords, case: WhatIf) -> dict[str, Any]:
    before, after = words.decision.ranking, case.ranking
    changed = [
        {
            "row": words.table.row_numbers[row],
            "verdict": Verdict(before.verdict[row]).name.lower(),
            "new_verdict": Verdict(after.verdict[row]).name.lower(),
            "new_chance": after.chance[row],
            "new_placed": after.placed[row],
        }
        for row in case.changed.tolist()
    ]
    name = words.table.columns[case.column].name
    return {"column": name, "change": case.change, "places_moved": case.places_moved, "changed": changed}


def _fairness_data(decision: Decision, compared: Fairness) -> dict[str, Any]:
    names = [column.name for column in decision.rules.profile.columns]
    groups = [
        vars(group) | {"name": str(group.name), "bias": {names[j]: asdict(bias) for j, bias in group.bias.items()}}
        for group in compared.groups
    ]
    column = None if compared.column is None else names[compared.column]
    return {"column": column, "groups": groups, "suppressed": compared.suppressed}
