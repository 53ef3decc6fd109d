"""Close a round whose awards are all settled or decided, and reopen it. `lock.py` says what closing forbids."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from eduamvm_core import __version__
from eduamvm_core.awards.award_list import fund_lists
from eduamvm_core.awards.decision import Decision
from eduamvm_core.awards.ranking import Verdict
from eduamvm_core.base.errors import UserError
from eduamvm_core.base.messages import Message, msg, plural, sentences
from eduamvm_core.base.shortening import some_of
from eduamvm_core.reports.award_summary import CHOICES_DO_NOT_FIT, why_choices_do_not_fit
from eduamvm_core.results.history import applicant_in
from eduamvm_core.results.round import Closing, Round
from eduamvm_core.round.changes import noted
from eduamvm_core.round.lock import awards_given, refuse_if_closed

_MOST_NAMED = 3  # so that what is open fits a banner


def what_is_open(now: Round, decision: Decision) -> Message | None:
    """Say what keeps the round from being closed, or return None if nothing does."""
    if decision.is_settled:
        return None
    return sentences([msg("The round cannot be closed yet."), *open_points(now, decision)])


def open_points(now: Round, decision: Decision) -> list[Message]:
    """List what is neither settled nor decided."""
    ranking, parts = decision.ranking, list[Message]()
    if (count := ranking.places - ranking.settled) > 0:
        parts.append(plural("{count:,} award is not settled.", "{count:,} awards are not settled.", count))
        rows = np.flatnonzero(ranking.placed & (ranking.verdict != Verdict.IN)).tolist()
        if names := list(map(now.dataset.identity.label, rows)):
            parts.append(msg("In doubt: {names}.", names=some_of(names, _MOST_NAMED)))
        parts.append(msg("Enter the true values, break any tie, or record a decision on those applicants."))
    if questions := decision.open_questions:
        parts.append(
            plural(
                "{count:,} question on the Check tab could change who gets an award.",
                "{count:,} questions on the Check tab could change who gets an award.",
                len(questions),
            )
        )
    if not decision.choices_fit:
        parts += [CHOICES_DO_NOT_FIT, *why_choices_do_not_fit(decision)]
    return parts


def close_round(now: Round, decision: Decision) -> Round:
    """Return the round closed on this ranking of it. The history lists the winners."""
    refuse_if_closed(now)
    if why := what_is_open(now, decision):
        raise UserError(why)
    after = noted(now, msg("Close the round"), _winners(now, decision))
    event = after.history[-1]
    return replace(after, outcome=None, closed=Closing(event.when, event.who, __version__, awards_given(now, decision)))


def reopen_round(now: Round, reason: str) -> Round:
    """Return the round open again. The history records who reopened it, when and why."""
    if not now.closed:
        raise UserError(msg("The round is not closed."))
    if not (reason := " ".join(reason.split())):
        raise UserError(msg("Say why the round is reopened. The history keeps the reason."))
    return replace(noted(now, msg("Reopen the round: {reason}", reason=reason)), closed=None)


def _winners(now: Round, decision: Decision) -> Iterator[Message]:
    for fund in fund_lists(decision):
        for row in fund.winners.tolist():
            who = applicant_in(now.dataset, row)
            if fund.name:
                yield msg("{who} gets an award from {fund}.", who=who, fund=fund.name)
            else:
                yield msg("{who} gets an award.", who=who)
