"""What a ranking comes to, and what the officer has to know before relying on it."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate

import numpy as np

from eduamvm_core.awards.award_list import fund_lists
from eduamvm_core.awards.decision import Decision
from eduamvm_core.awards.people import NOBODY
from eduamvm_core.awards.ranking import Verdict
from eduamvm_core.base.messages import Message, listing, msg, plural, sentences, tr
from eduamvm_core.base.status import Status
from eduamvm_core.profiling.questions import Topic
from eduamvm_core.reports.answer_checks import what_answers_showed
from eduamvm_core.reports.policy import show_money

CHOICES_DO_NOT_FIT = msg("The committee’s choices do not fit the policy.")
_ABOUT_ROWS = (Topic.ROWS, Topic.DUPLICATES, Topic.SHEETS)
_MOST_QUESTIONS = 5  # that are spelled out
_REMEDIES = {
    Status.NOT_APPLICABLE: msg("{column} does not apply to {applicants}. Say in the policy what that counts as."),
    Status.BLANK: msg("{column} was left blank for {applicants}."),
    Status.SUSPECT: msg("{column} looks like a code or a mistake for {applicants}."),
    Status.NIL: msg("{column} is a dash for {applicants}. Say in the column’s settings what dashes mean."),
    Status.LOCKED: msg("{column} is an error, has no result or is not in the sheet for {applicants}."),
    Status.CALCULATED: msg("{column} was calculated from a blank or an estimate for {applicants}."),
    Status.DISPUTED: msg("{column} differs between the entries of {applicants}."),
}


def conclusion(decision: Decision) -> str:
    """Say in one sentence how many awards are settled, and why the others are not."""
    ranking = decision.ranking
    if not ranking.places:
        return tr("Nobody is eligible for an award.")
    if not decision.choices_fit:
        return str(CHOICES_DO_NOT_FIT)
    if decision.is_settled and ranking.chosen.any():
        return tr("Every award is settled or decided: {count:,} in all.", count=ranking.places)
    if decision.is_settled:
        return str(plural("The only award is settled.", "All {count:,} awards are settled.", ranking.places))
    if ranking.settled == ranking.places:
        return str(
            plural(
                "Every award is given, but {count:,} open question could change who gets one.",
                "Every award is given, but {count:,} open questions could change who gets one.",
                len(decision.open_questions),
            )
        )
    settled = plural(
        "{count:,} of {places:,} awards is settled",
        "{count:,} of {places:,} awards are settled",
        ranking.settled,
        places=ranking.places,
    )
    provisional, tied = ranking.count(Verdict.PROVISIONAL), np.sum(ranking.placed & (ranking.verdict == Verdict.TIED))
    questioned = np.sum(ranking.placed & ranking.questioned & (ranking.verdict == Verdict.DEPENDS))
    others = ranking.places - ranking.settled - provisional - tied - questioned
    parts = [
        plural("{count:,} is provisional", "{count:,} are provisional", provisional),
        plural("{count:,} is tied", "{count:,} are tied", tied),
        plural("{count:,} depends on an open question", "{count:,} depend on an open question", questioned),
        plural("{count:,} depends on a tie", "{count:,} depend on a tie", others)
        if tied and not ranking.open_cells[~ranking.ineligible].any()
        else plural("{count:,} depends on missing data", "{count:,} depend on missing data", others),
    ]
    return tr("{settled}; {rest}.", settled=settled, rest=listing(part for part in parts if part.params["count"]))


def at_the_deadline(decision: Decision) -> str:
    """Say what becomes of the list if no more answers come. Empty where no cell that decides is open."""
    ranking = decision.ranking
    if not ranking.open_cells[~ranking.ineligible].any():
        return ""
    if decision.rules.policy.deadline == "estimate":
        rule = msg("If no more answers come, the estimates stand, but none meets a condition.")
    else:
        rule = msg("If no more answers come, an unanswered cell scores lowest or fails.")
    lost = np.sum(ranking.placed & ~ranking.deadline.won & ~ranking.deadline.tied)
    outcome = plural("{count:,} on the list then loses the award.", "{count:,} on the list then lose the award.", lost)
    left = np.any([fund.placed & ~fund.deadline.won for fund in ranking.funds], axis=0)
    moved = np.sum(left & ranking.deadline.won & (not decision.rules.policy.several_awards))
    moves = plural("{count:,} then moves to another fund.", "{count:,} then move to another fund.", moved)
    outcome = outcome if lost else msg("Nobody on the list then loses the award.")
    return str(sentences([rule, outcome, *[moves] * bool(moved)]))


def cautions(decision: Decision) -> list[str]:
    """List what the officer has to know before relying on the list."""
    return [str(message) for message in (*_about_questions(decision), *_about_the_list(decision))]


def first_cautions(decision: Decision, letters: int) -> str:
    """Return the first cautions that fit in so many letters, and at least one. Open questions are only counted."""
    count = len(decision.open_questions)
    questions = plural(
        "{count:,} open question could change who gets an award.",
        "{count:,} open questions could change who gets an award.",
        count,
    )
    texts = [str(message) for message in (*[questions] * bool(count), *_about_the_list(decision))]
    fitting = sum(end <= letters for end in accumulate(len(text) + 1 for text in texts))
    return " ".join(texts[: max(fitting, 1)])


def left_unasked(decision: Decision, asked: int) -> Message | None:
    """Return a warning if a request sheet for so few applicants leaves out someone whose verdict is open."""
    if asked >= decision.pressing:
        return None
    return msg(
        "The request sheet asks {asked:,} of the {needed:,} applicants whose answers the open awards need.",
        asked=asked,
        needed=decision.pressing,
    )


def how_ranked(decision: Decision) -> str:
    """Explain the draws and the verdicts."""
    return tr(
        "Every blank was given {draws:,} plausible values, and the awards were given each time. "
        "In means a chance of 95% or more even if the applicant’s own unverified cells turn out as badly as they can. "
        "An award that such a cell could cost is Provisional. "
        "Out means a chance of 5% or less, and no award at the deadline.",
        draws=decision.draws.count,
    )


def _about_the_list(decision: Decision) -> Iterator[Message]:
    yield from _about_the_budget(decision)
    for part in (_about_choices, _about_ties, what_answers_showed, _about_incomplete, _about_places, _about_people):
        yield from part(decision)


def _about_the_budget(decision: Decision) -> Iterator[Message]:
    """A budget that is stated once for several funds is easily taken for their joint limit."""
    policy = decision.rules.policy
    if policy.budget is None or len(policy.funds) < 2:
        return
    if (total := round(sum(fund.total or 0 for fund in fund_lists(decision)), 2)) > policy.budget:
        yield msg(
            "The awards come to {total}. The common budget of {budget} holds for each fund, not for all together.",
            total=show_money(total),
            budget=show_money(policy.budget),
        )


def _about_questions(decision: Decision) -> Iterator[Message]:
    """Those that could change an award come first. Any other is stated only if it is about rows."""
    about_rows = [each for each in decision.rules.profile.questions if each.topic in _ABOUT_ROWS]
    questions = list(dict.fromkeys([*decision.open_questions, *about_rows]))
    for question in questions[:_MOST_QUESTIONS]:
        held = np.sum(decision.ranking.placed[question.rows])
        stake = plural("It concerns {count:,} award.", "It concerns {count:,} awards.", held)
        yield sentences([msg("Open question: {question}", question=question.text), *[stake] * bool(held)])
    if more := len(questions[_MOST_QUESTIONS:]):
        yield plural("{count:,} more question is open.", "{count:,} more questions are open.", more)


def _about_people(decision: Decision) -> Iterator[Message]:
    draws = decision.draws
    if people := len(np.unique(draws.counted[draws.absent & (draws.counted != NOBODY)])):
        yield plural(
            "{count:,} applicant is entered more than once, and competes only once.",
            "{count:,} applicants are entered more than once, and each competes only once.",
            people,
        )


def why_choices_do_not_fit(decision: Decision) -> Iterator[Message]:
    """Say what about the committee's choices keeps the round open."""
    if count := decision.chosen_too_many:
        yield plural(
            "The committee has chosen {count:,} applicant more than there are awards for.",
            "The committee has chosen {count:,} applicants more than there are awards for.",
            count,
        )
    if count := decision.chosen_without_fund:
        yield plural(
            "{count:,} choice of the committee names none of the funds. Record it again.",
            "{count:,} choices of the committee name none of the funds. Record them again.",
            count,
        )
    if (j := decision.rules.group_by) is not None and (count := decision.chosen_without_group):
        yield plural(
            "{column} is not known for {count:,} applicant whom the committee chose. Enter it, since they take one "
            "of their group’s awards.",
            "{column} is not known for {count:,} applicants whom the committee chose. Enter it, since each takes one "
            "of their group’s awards.",
            count,
            column=decision.rules.columns[j].column.label,
        )


def _about_choices(decision: Decision) -> Iterator[Message]:
    yield from why_choices_do_not_fit(decision)
    if count := sum(int(np.sum(fund.chosen & fund.ineligible)) for fund in decision.ranking.funds):
        yield plural(
            "{count:,} applicant whom the committee chose does not meet the conditions.",
            "{count:,} applicants whom the committee chose do not meet the conditions.",
            count,
        )


def _about_ties(decision: Decision) -> Iterator[Message]:
    if tied := decision.ranking.count(Verdict.TIED):
        yield plural(
            "{count:,} applicant ties for the last award. Add a tie-break, or draw lots.",
            "{count:,} applicants tie for the last awards. Add a tie-break, or draw lots.",
            tied,
        )


def _about_incomplete(decision: Decision) -> Iterator[Message]:
    ranking = decision.ranking
    incomplete = (ranking.verdict == Verdict.INCOMPLETE) & ~decision.draws.absent
    if count := incomplete.sum():
        yield plural("{count:,} applicant is incomplete.", "{count:,} applicants are incomplete.", count)
    for j, rule in decision.rules.columns.items():
        cells = decision.draws.columns[j].cells
        statuses = cells.status[incomplete & ranking.deciding[j]]
        for status, remedy in _REMEDIES.items():
            if count := np.count_nonzero(statuses == status):
                applicants = plural("{count:,} applicant", "{count:,} applicants", count)
                yield replace(remedy, params={"column": rule.column.label, "applicants": applicants})
        nothing_to_ask = ~np.any([~cells.is_calculated, *cells.missing_inputs.values()], axis=0)
        if count := np.sum(nothing_to_ask & ranking.undecided & ranking.deciding[j] & (not rule.column.formula)):
            yield plural(
                "{column} has to be calculated again for {count:,} applicant. Save the table, let Excel "
                "recalculate it, and open that.",
                "{column} has to be calculated again for {count:,} applicants. Save the table, let Excel "
                "recalculate it, and open that.",
                count,
                column=rule.column.label,
            )


def _about_places(decision: Decision) -> Iterator[Message]:
    ranking = decision.ranking
    if ranking.places and (spare := int(decision.rules.places.sum()) + decision.chosen_too_many - ranking.places):
        yield plural(
            "{count:,} award has no eligible applicant.", "{count:,} awards have no eligible applicant.", spare
        )
    long_shots = np.sum(ranking.undecided & (ranking.verdict == Verdict.OUT))
    if long_shots and ranking.settled == ranking.places:
        yield plural(
            "{count:,} applicant could still win an award with an unlikely answer, and is on the list to verify.",
            "{count:,} applicants could still win an award with an unlikely answer, and are on the list to verify.",
            long_shots,
        )
