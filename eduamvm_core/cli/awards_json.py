"""The JSON document of the `awards` command."""

from dataclasses import asdict
from typing import Any

import msgspec
import numpy as np

from eduamvm_core.awards.award_list import FundList, fund_lists
from eduamvm_core.awards.columns import amounts, holds_numbers
from eduamvm_core.awards.decision import Decision
from eduamvm_core.awards.fairness import Fairness
from eduamvm_core.awards.people import NOBODY
from eduamvm_core.awards.ranking import Verdict
from eduamvm_core.awards.scores import DECIMALS
from eduamvm_core.awards.scoring import weight_shares
from eduamvm_core.awards.verify import Request
from eduamvm_core.awards.what_if import WhatIf
from eduamvm_core.base.status import Status
from eduamvm_core.base.table import SHEET_SPAN
from eduamvm_core.imputation.answer_checks import AnswerCheck
from eduamvm_core.profiling.profile import ColumnProfile
from eduamvm_core.reports.answer_checks import describe_check
from eduamvm_core.reports.award_summary import at_the_deadline, cautions, conclusion
from eduamvm_core.reports.awards import AwardWords
from eduamvm_core.reports.questions import questions_data, row_data

_VERDICTS = np.array([verdict.name.lower() for verdict in Verdict])


def ranking_data(words: AwardWords) -> dict[str, Any]:
    """Return the summary, every row of the table, and the list to verify."""
    decision, ranking, policy = words.decision, words.decision.ranking, words.decision.rules.policy
    return {
        "conclusion": conclusion(decision),
        "cautions": cautions(decision),
        "answer_checks": [_check(words, j, check) for j, check in decision.draws.checks.items()],
        "places": ranking.places,
        "settled": ranking.settled,
        "round_settled": decision.is_settled,
        "questions": _questions(words),
        "deadline": {"rule": policy.deadline, "conclusion": at_the_deadline(decision)},
        "draws": decision.draws.count,
        "policy": msgspec.to_builtins(decision.rules.policy_in_use),
        "weight_shares": weight_shares(policy),
        "funds": [_fund(words, own) for own in fund_lists(decision)],
        "applicants": _applicants(words),
        "verify": [_request(words, request) for request in decision.requests],
        "worth_asking": decision.worth_asking,
    }


def what_if_data(words: AwardWords, case: WhatIf) -> dict[str, Any]:
    """Return the outcomes that a supposition changes."""
    before, after = words.decision.ranking, case.ranking
    changed = [
        {
            **row_data(words.table, row),
            "verdict": str(_VERDICTS[before.verdict[row]]),
            "new_verdict": str(_VERDICTS[after.verdict[row]]),
            "new_chance": after.chance[row],
            "new_placed": after.placed[row],
        }
        for row in case.changed.tolist()
    ]
    name = words.table.columns[case.column].name
    return {"column": name, "change": case.change, "places_moved": case.places_moved, "changed": changed}


def fairness_data(decision: Decision, compared: Fairness) -> dict[str, Any]:
    """Return the figures of the groups that were compared."""
    names = [column.name for column in decision.rules.profile.columns]
    groups = [
        vars(group) | {"name": str(group.name), "bias": {names[j]: asdict(bias) for j, bias in group.bias.items()}}
        for group in compared.groups
    ]
    column = None if compared.column is None else names[compared.column]
    return {"column": column, "groups": groups, "suppressed": compared.suppressed}


def _fund(words: AwardWords, fund: FundList) -> dict[str, Any]:
    numbers = words.table.row_numbers % SHEET_SPAN
    rows = {"winners": numbers[fund.winners].tolist(), "reserves": numbers[fund.reserves].tolist()}
    return vars(fund) | rows | {"name": fund.name or None, "total": fund.total}


def _questions(words: AwardWords) -> list[dict[str, Any]]:
    profile, bearing = words.decision.rules.profile, words.decision.open_questions
    pairs = zip(profile.questions, questions_data(words.table, profile), strict=True)
    return [data | {"could_change_places": question in bearing} for question, data in pairs]


def _applicants(words: AwardWords) -> list[dict[str, Any]]:
    draws, ranking, numbers = words.decision.draws, words.decision.ranking, words.table.row_numbers % SHEET_SPAN
    left_out = draws.counted == NOBODY
    columns = {
        "row": numbers,
        "rank": ranking.rank,
        "chance": ranking.chance,
        "verdict": _VERDICTS[ranking.verdict],
        "placed": ranking.placed,
        "eligible": ~ranking.ineligible & ~draws.absent,
        "rests_on_estimate": ((ranking.open_cells > 0) | ranking.rests_on_others) & ~ranking.ineligible,
        **{key: getattr(ranking, key) for key in ("score", "low", "high")},
        "at_deadline": np.select([ranking.deadline.won, ranking.deadline.tied], ["in", "tied"], "out"),
        "deadline_score": ranking.deadline.score,
        "left_out": left_out,
        "held_back": np.isin(np.arange(len(numbers)), list(words.decision.rules.profile.held_back)),
        "rests_on_question": ranking.questioned,
        "same_as": np.where(draws.absent & ~left_out, numbers[draws.counted].astype(object), None),  # type: ignore[call-overload]
    }
    for key in ("fund", "amount", "ruling"):
        columns[key] = np.full(len(numbers), None)
    for row in np.flatnonzero(ranking.placed).tolist():
        columns["fund"][row], columns["amount"][row] = words.fund(row) or None, words.decision.amount_of(row)
    for row, ruling in words.decision.rulings.items():
        columns["ruling"][row] = ruling.kind.value
    if words.table.parts:
        columns["sheet"] = sheets = np.array([words.table.place(row)[0] for row in range(len(numbers))], object)
        columns["same_as_sheet"] = np.where(draws.absent & ~left_out, sheets[draws.counted], np.array(None))
    if words.decision.rules.group_by is not None:
        columns["group"] = np.array([words.group(row) for row in range(len(words.table))], object)
    names = [words.table.columns[j].name for j in ranking.points]
    points = np.column_stack(list(ranking.points.values()))[ranking.order].round(DECIMALS).tolist()
    lines = zip(*(column[ranking.order].tolist() for column in columns.values()), strict=True)
    return [
        dict(zip(columns, line, strict=True), points=dict(zip(names, own, strict=True)))
        for line, own in zip(lines, points, strict=True)
    ]


def _request(words: AwardWords, request: Request) -> dict[str, Any]:
    column = words.decision.rules.profile.columns[request.column]
    tipping = request.tipping if request.column == request.decides else None
    return {
        **row_data(words.table, request.row),
        "column": column.name,
        "tipping_value": _plain(column, tipping.value if tipping else None),
        "decides": words.what_it_decides(request),
        "basis": "left blank" if request.status is Status.BLANK else request.status.name.lower().replace("_", " "),
        "proposed": _plain(column, words.proposed(request)),
        "usefulness": request.usefulness,
        "fund": words.decision.rules.funds[request.fund].fund.name or None,
    }


def _plain(column: ColumnProfile, value: float | None) -> float | str | None:
    if value is None or not column.reading.levels:
        return value
    return float(amounts(column, np.array([value]))[0]) if holds_numbers(column) else column.reading.show(value)


def _check(words: AwardWords, j: int, check: AnswerCheck) -> dict[str, Any]:
    column = words.decision.rules.profile.columns[j]
    conclusion = str(describe_check(column, check))
    return {"column": column.name, "answers": check.answers, "right": check.right, "conclusion": conclusion}
