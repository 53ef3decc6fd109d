"""What a closed round refuses. Every change asks `why_locked`, and every ranking passes `refuse_another_list`."""

from eduamvm_core.awards.award_list import fund_lists
from eduamvm_core.awards.decision import Decision
from eduamvm_core.base.errors import UserError
from eduamvm_core.base.messages import Message, msg, plural
from eduamvm_core.results.round import Round


def why_locked(now: Round) -> Message | None:
    """Say why nothing may be changed, or return None for an open round."""
    if not now.closed:
        return None
    return msg(
        "The round was closed on {date}, so nothing in it can be changed. Reopen it first.",
        date=now.closed.when.date().isoformat(),
    )


def refuse_if_closed(now: Round) -> None:
    """Raise a `UserError` for a closed round."""
    if why := why_locked(now):
        raise UserError(why)


def awards_given(now: Round, decision: Decision) -> frozenset[tuple[int, int]]:
    """Return each award as the number of its fund and of its winner's row in the source."""
    numbers = now.table.row_numbers
    each = enumerate(fund_lists(decision))
    return frozenset((fund, number) for fund, own in each for number in numbers[own.winners].tolist())


def refuse_another_list(now: Round, decision: Decision) -> Decision:
    """Return the decision, unless the round was closed with other winners, as another version might find."""
    if now.closed and (moved := now.closed.awards ^ awards_given(now, decision)):
        raise UserError(
            plural(
                "Ranking again changes the outcome of {count:,} applicant since the round was closed, so it is not "
                "shown. The history lists the winners as closed. Use version {version}, or reopen the round.",
                "Ranking again changes the outcome of {count:,} applicants since the round was closed, so it is not "
                "shown. The history lists the winners as closed. Use version {version}, or reopen the round.",
                len({number for _, number in moved}),
                version=now.closed.program,
            )
        )
    return decision
