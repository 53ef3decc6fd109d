"""Record what the office or the committee has decided about an applicant, or take it back."""

from dataclasses import replace

import numpy as np

from eduamvm_core.base.errors import UserError
from eduamvm_core.base.messages import either, msg
from eduamvm_core.base.rulings import RULING_WORDS, Ruling, RulingKind
from eduamvm_core.dataset.corrections import Corrections
from eduamvm_core.results.round import Round
from eduamvm_core.round.changes import Change
from eduamvm_core.round.lock import refuse_if_closed


def fund_names(now: Round) -> list[str]:
    """Return the funds among which a choice has to say which, or none where there is only one."""
    names = [fund.name for fund in now.settings.policy.funds]
    return names if len(names) > 1 else []


def ruling_on(now: Round, row: int, ruling: Ruling | None, over: Corrections | None = None) -> Change:
    """Return the change that records a ruling on the person in a row. None takes theirs back.

    It is laid on all their rows, so that it holds whichever of them comes to count. `over` is for corrections that are
    newer than the round's.
    """
    refuse_if_closed(now)
    who, corrections = now.dataset.identity.label(row), now.corrections if over is None else over
    rows = np.flatnonzero(now.profile.person == now.profile.person[row])
    theirs = now.dataset.applicants[rows].tolist()
    rulings = {applicant: own for applicant, own in corrections.rulings.items() if applicant not in theirs}
    step = msg("Take back the decision on {who}", who=who)
    if ruling:
        ruling = _checked(now, ruling)
        if ruling.kind is RulingKind.CHOSEN and all(own in now.table.left_out for own in rows.tolist()):
            raise UserError(msg("{who} is left out of the round, and so cannot be chosen.", who=who))
        rulings |= dict.fromkeys(theirs, ruling)
        step = msg("{decision}: {who}", decision=RULING_WORDS[ruling.kind], who=who)
    return Change(step, now.settings, replace(corrections, rulings=rulings), now.fills is not None)


def _checked(now: Round, ruling: Ruling) -> Ruling:
    reason = " ".join(ruling.reason.split())
    if ruling.kind is not RulingKind.CHOSEN:
        return Ruling(ruling.kind, reason)
    if not reason:
        raise UserError(msg("The committee’s own choice needs a reason."))
    names, typed = [own.name for own in now.settings.policy.funds], ruling.fund.strip()
    fund = next((name for name in names if name.casefold() == typed.casefold()), "")
    if not fund and (typed or fund_names(now)):
        if not names:
            raise UserError(msg("The policy has no fund called “{name}”.", name=typed))
        raise UserError(msg("Say which fund gives the award: {funds}.", funds=either(names)))
    return Ruling(ruling.kind, reason, fund)
